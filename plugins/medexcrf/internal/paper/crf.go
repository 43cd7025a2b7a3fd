package paper

import "math"

// The labels of the paper's CRF.
const (
	outside = iota
	beginPositive
	insidePositive
	beginNegative
	insideNegative
	labels
)

type (
	// A vector holds a number for each label.
	vector = [labels]float64
	// transitions holds the weight of each label followed by each label.
	transitions = [labels]vector
)

// viterbi returns the labelling with the highest score, given each position's score for each label.
//
//	best[t][y] = max over x of best[t-1][x] + trans[x][y] + scores[t][y]
func viterbi(scores []vector, trans *transitions) []uint8 {
	from := make([][labels]uint8, len(scores))
	best := scores[0]
	for t := 1; t < len(scores); t++ {
		next := scores[t]
		for y := range labels {
			top := math.Inf(-1)
			for x := range labels {
				if s := best[x] + trans[x][y]; s > top {
					top, from[t][y] = s, uint8(x)
				}
			}
			next[y] += top
		}
		best = next
	}
	path := make([]uint8, len(scores))
	var y uint8
	for x := range uint8(labels) {
		if best[x] > best[y] {
			y = x
		}
	}
	for t := len(scores) - 1; t >= 0; t-- {
		path[t], y = y, from[t][y]
	}
	return path
}

// A posterior is the result of the forward-backward algorithm. Its memory is reused.
type posterior struct {
	trans transitions
	// potential is each position's exponentiated scores, scaled so that forward sums to 1 there.
	potential, forward, backward []vector
	logPartition                 float64
}

func newPosterior(trans *transitions) *posterior {
	p := &posterior{}
	for x := range labels {
		for y := range labels {
			p.trans[x][y] = math.Exp(trans[x][y])
		}
	}
	return p
}

// run computes the posterior of a sequence.
//
//	forward[t][y]  = potential[t][y] Σx forward[t-1][x] trans[x][y]
//	backward[t][x] = Σy trans[x][y] potential[t+1][y] backward[t+1][y]
func (p *posterior) run(scores []vector) {
	p.potential = append(p.potential[:0], scores...)
	p.forward = append(p.forward[:0], scores...)
	p.backward = append(p.backward[:0], make([]vector, len(scores))...)
	p.logPartition = 0
	for t, s := range scores {
		top, total := max(s[0], s[1], s[2], s[3], s[4]), 0.0
		for y := range labels {
			p.potential[t][y] = math.Exp(s[y] - top)
			p.forward[t][y] = p.potential[t][y] * p.arriving(t, y)
			total += p.forward[t][y]
		}
		for y := range labels {
			p.potential[t][y] /= total
			p.forward[t][y] /= total
		}
		p.logPartition += top + math.Log(total)
	}
	p.backward[len(scores)-1] = vector{1, 1, 1, 1, 1}
	for t := len(scores) - 2; t >= 0; t-- {
		for x := range labels {
			for y := range labels {
				p.backward[t][x] += p.step(t+1, x, y) * p.backward[t+1][y]
			}
		}
	}
}

// arriving returns the weight of the ways to label y at position t, before that position's potential.
func (p *posterior) arriving(t, y int) float64 {
	if t == 0 {
		return 1
	}
	sum := 0.0
	for x := range labels {
		sum += p.forward[t-1][x] * p.trans[x][y]
	}
	return sum
}

// step returns the weight of going from label x to label y at position t.
func (p *posterior) step(t, x, y int) float64 { return p.trans[x][y] * p.potential[t][y] }

// mention returns the probability that the positions from start up to end are exactly one mention that begins with this label.
func (p *posterior) mention(start, end, begin int) float64 {
	weight, y := p.forward[start][begin], begin
	for t := start + 1; t < end; t++ {
		weight, y = weight*p.step(t, y, begin+1), begin+1
	}
	onward := p.backward[end-1][y]
	if end < len(p.forward) {
		onward -= p.step(end, y, begin+1) * p.backward[end][begin+1]
	}
	return max(0, min(1, weight*onward))
}
