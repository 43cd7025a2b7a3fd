package mention

import (
	"math"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// The lanes of a feature's row of weights. Each says how the feature's unit favours a mention.
const (
	startsAtStart = iota
	endsAtStart
	startsAtEnd
	endsAtEnd
	startsWithin
	endsWithin
	covers // each character of the unit
	lanes
)

// A gap holds one number for each thing that can happen between two characters:
// a mention starts there, ends there, or covers the character that follows.
type gap struct{ start, end, inside float32 }

// spread adds the summed weights of a unit's features to the scores of its gaps.
func spread(scores []gap, u unit, w *[lanes]float32) {
	first, last := &scores[u.start], &scores[u.end]
	first.start += w[startsAtStart]
	first.end += w[endsAtStart]
	first.inside += w[covers]
	last.start += w[startsAtEnd]
	last.end += w[endsAtEnd]
	within := scores[u.start+1 : u.end]
	for i := range within {
		g := &within[i]
		g.start += w[startsWithin]
		g.end += w[endsWithin]
		g.inside += w[covers]
	}
}

// collect is the transpose of spread: it turns the gradient of the gaps into that of a unit's lanes.
func collect(gradient []gap, u unit) (w [lanes]float32) {
	first, last := gradient[u.start], gradient[u.end]
	w[startsAtStart], w[endsAtStart], w[covers] = first.start, first.end, first.inside
	w[startsAtEnd], w[endsAtEnd] = last.start, last.end
	for _, g := range gradient[u.start+1 : u.end] {
		w[startsWithin] += g.start
		w[endsWithin] += g.end
		w[covers] += g.inside
	}
	return w
}

// A lattice is a CRF over the characters of a sentence. A labelling is a set of mentions that do
// not overlap, and scores the sum of their starts, their ends and the characters inside them. That
// is the BIOES scheme with its weights tied, which leaves two states to a gap: open, where a
// mention covers the character before it and may go on, and closed.
type lattice struct {
	cells []cell
}

type cell struct {
	// start, end and inside are the exponentials of the gap's scores.
	start, end, inside float64
	// forward is the weight of all ways to the gap that leave a mention open there, over that of
	// those that leave none open. backward is the same for the ways onward from the gap.
	forward, backward float64
	// growth is the weight of the closed ways to this gap over those to the gap before.
	growth float64
	// begins is the probability that no mention runs across the gap.
	begins float64
}

// run computes the forward and backward weights of scores, which has a gap before each character and one after the last.
//
//	open[i+1]   = (open[i] + closed[i] start[i]) inside[i]
//	closed[i+1] = closed[i] + open[i+1] end[i+1]
func (l *lattice) run(scores []gap) {
	if cap(l.cells) < len(scores) {
		l.cells = make([]cell, 2*len(scores))
	}
	cells := l.cells[:len(scores)]
	l.cells = cells
	open := 0.0
	for i, s := range scores {
		c := &cells[i]
		c.start, c.end, c.inside = learn.Exp(s.start), learn.Exp(s.end), learn.Exp(s.inside)
		c.growth = 1 + open*c.end
		c.forward = open / c.growth
		open = (c.forward + c.start) * c.inside
	}
	// Going back, onward is the weight from an open gap and closed that from a closed one, both scaled so that
	// multiplying by the forward weights gives probabilities.
	last := len(cells) - 1
	cells[last].begins, cells[last].backward = 1, cells[last].end
	for i := last - 1; i >= 0; i-- {
		c, next := &cells[i], &cells[i+1]
		goesOn := c.inside * next.backward / next.growth
		c.begins = next.begins/next.growth + c.start*goesOn
		c.backward = goesOn + c.end*c.begins
	}
}

// marginal returns the probabilities of the three events at gap i.
func (l *lattice) marginal(i int) (start, end, inside float64) {
	c := &l.cells[i]
	end = c.forward * c.end * c.begins
	if i == len(l.cells)-1 {
		return 0, end, 0
	}
	next := &l.cells[i+1]
	goesOn := c.inside * next.backward / next.growth
	return c.start * goesOn, end, (c.start + c.forward) * goesOn
}

// logPartition returns the logarithm of the weight of all labellings.
func (l *lattice) logPartition() float64 {
	sum := 0.0
	for _, c := range l.cells {
		sum += math.Log(c.growth)
	}
	return sum
}

// appendLikely appends every mention whose probability is at least least, by start and then by end.
func (l *lattice) appendLikely(spans []Span, least float64) []Span {
	for i := range len(l.cells) - 1 {
		weight := l.cells[i].start
		for j := i + 1; j < len(l.cells); j++ {
			c := &l.cells[j]
			weight *= l.cells[j-1].inside / c.growth
			if weight*c.backward < least {
				break
			}
			if p := weight * c.end * c.begins; p >= least {
				spans = append(spans, Span{Start: i, End: j, Probability: p})
			}
		}
	}
	return spans
}

// bestScore returns the score of the best labelling with one mention.
func bestScore(scores []gap) float32 {
	best, open := float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	for _, s := range scores {
		if closed := open + s.end; closed > best {
			best = closed
		}
		if s.start > open {
			open = s.start
		}
		open += s.inside
	}
	return best
}
