package learn

import (
	"math"
	"slices"
)

// A Lattice runs a CRF on one sequence at a time, and keeps its memory for the next. Its zero value
// is ready. It is not safe for concurrent use.
type Lattice struct {
	scheme scheme
	chain  *chain
	length int
	// Each of these has a row for each position, and a column for each tag.
	scores                        []float32
	potentials, forward, backward []float64
	previous                      []int32
	// growth holds what each row of forward was divided by, and last the weight of the ways to the end.
	growth []float64
	// summed says that forward and backward are those of the scores.
	summed bool
	best   []float32
	path   []int
}

// Fill scores each tag at each position of a sequence.
func (l *Lattice) Fill(c *CRF, s *Sequence) {
	l.reset(c.scheme, &c.chain, s.Len())
	for i := range s.Len() {
		c.table.addScores(l.Scores(i), s.At(i))
	}
}

func (l *Lattice) reset(s scheme, c *chain, length int) {
	l.scheme, l.chain, l.length = s, c, length
	l.scores, l.summed = resized(l.scores, length*c.tags), false
	clear(l.scores)
}

// Scores returns the score of each tag at position i, which the caller may change before it asks for a result.
// Lowering that of [Outside] finds more spans, and raising it by 1000 keeps spans off the position.
func (l *Lattice) Scores(i int) []float32 {
	l.summed = false
	return row(l.scores, i, l.chain.tags)
}

func row[T any](matrix []T, i, width int) []T { return matrix[i*width:][:width] }

// Path returns the tags of the best path, by Viterbi's algorithm. They last until the lattice is used again.
//
//	best[i][to] = scores[i][to] + max over from of (best[i-1][from] + transition[from][to])
func (l *Lattice) Path() []int {
	const impossible = -math.MaxFloat32
	tags := l.chain.tags
	l.previous, l.best, l.path = resized(l.previous, l.length*tags), resized(l.best, 2*(tags+1)), resized(l.path, l.length)
	before, now := l.best[:tags+1], l.best[tags+1:]
	fill(before, impossible)
	before[tags] = 0
	for i := range l.length {
		fill(now, impossible)
		previous, top := row(l.previous, i, tags), float32(impossible)
		for from, score := range before {
			if score == impossible {
				continue
			}
			next := l.chain.next[from]
			best, came := now[next.lo:next.hi], previous[next.lo:next.hi]
			for to, transition := range row(l.chain.scores, from, tags+1)[next.lo:next.hi] {
				if sum := score + transition; sum > best[to] {
					best[to], came[to] = sum, int32(from)
				}
			}
		}
		for to, score := range row(l.scores, i, tags) {
			if now[to] += score; now[to] > top {
				top = now[to]
			}
		}
		// Sums stay near zero, so a long sequence loses no precision.
		for to := range tags {
			now[to] -= top
		}
		before, now = now, before
	}
	tag, top := 0, float32(impossible)
	for last, score := range before[:tags] {
		if score += l.chain.scores[last*(tags+1)+tags]; l.chain.next[last].final && score > top {
			tag, top = last, score
		}
	}
	for i := l.length - 1; i >= 0; i-- {
		l.path[i], tag = tag, int(l.previous[i*tags+tag])
	}
	return l.path
}

func fill(values []float32, value float32) {
	for i := range values {
		values[i] = value
	}
}

// exponentiate computes the potentials of the scores, over the greatest at each position.
func (l *Lattice) exponentiate() {
	l.potentials = resized(l.potentials, len(l.scores))
	for i := range l.length {
		scores, potentials := row(l.scores, i, l.chain.tags), row(l.potentials, i, l.chain.tags)
		top := scores[0]
		for _, score := range scores {
			if score > top {
				top = score
			}
		}
		for tag, score := range scores {
			potentials[tag] = Exp(score - top)
		}
	}
}

// sum runs the forward-backward algorithm on the potentials, scaled so that forward × backward is a tag's probability.
//
//	forward[i][to]    = potentials[i][to] · Σ forward[i-1][from] · transition[from][to] / growth[i]
//	backward[i][from] = Σ transition[from][to] · potentials[i+1][to] · backward[i+1][to] / growth[i+1]
//
// Unless expected is nil, it adds weight times the expected count of each transition to it.
func (l *Lattice) sum(expected []float64, weight float64) {
	c, tags, last := l.chain, l.chain.tags, l.length-1
	// A spare row of backward holds the ways onward from each tag of the next position.
	l.forward, l.backward, l.growth = resized(l.forward, l.length*tags), resized(l.backward, (l.length+1)*tags), resized(l.growth, l.length+1)
	clear(l.forward)
	for i := range l.length {
		now := row(l.forward, i, tags)
		if i == 0 {
			c.spread(now, tags, 1)
		} else {
			for from, ways := range row(l.forward, i-1, tags) {
				if ways != 0 {
					c.spread(now, from, ways)
				}
			}
		}
		total := 0.0
		for to, potential := range row(l.potentials, i, tags) {
			now[to] *= potential
			total += now[to]
		}
		l.growth[i] = total
		for to, share := 0, 1/total; to < tags; to++ {
			now[to] *= share
		}
	}
	l.growth[l.length] = 0
	for tag, ways := range row(l.forward, last, tags) {
		l.growth[l.length] += ways * c.potential(tag, tags)
	}
	for tag, ways := range row(l.forward, last, tags) {
		if l.backward[last*tags+tag] = c.potential(tag, tags) / l.growth[l.length]; expected != nil {
			expected[tag*(tags+1)+tags] += weight * ways * l.backward[last*tags+tag]
		}
	}
	onward := row(l.backward, l.length, tags)
	for i := last; i >= 0; i-- {
		backward, share := row(l.backward, i, tags), 1/l.growth[i]
		for to, potential := range row(l.potentials, i, tags) {
			onward[to] = potential * backward[to] * share
		}
		if i == 0 {
			c.gather(onward, tags, expected, weight)
			break
		}
		for from, ways := range row(l.forward, i-1, tags) {
			if l.backward[(i-1)*tags+from] = 0; ways != 0 {
				l.backward[(i-1)*tags+from] = c.gather(onward, from, expected, weight*ways)
			}
		}
	}
}

// spread adds the ways that go on from one tag to those of each that may follow it.
func (c *chain) spread(to []float64, from int, ways float64) {
	next := c.next[from]
	to = to[next.lo:next.hi]
	for i, transition := range c.potentials[from*(c.tags+1)+next.lo:][:len(to)] {
		to[i] += ways * transition
	}
}

// gather returns the weight of the ways onward from a tag, and adds weight times that of each to expected.
func (c *chain) gather(onward []float64, from int, expected []float64, weight float64) (total float64) {
	next := c.next[from]
	onward = onward[next.lo:next.hi]
	at := from*(c.tags+1) + next.lo
	transitions := c.potentials[at:][:len(onward)]
	for i, ways := range onward {
		total += ways * transitions[i]
	}
	// Most tags are too unlikely for their transitions to count.
	if expected != nil && math.Abs(weight*total) > 1e-6 {
		for i, ways := range onward {
			expected[at+i] += weight * ways * transitions[i]
		}
	}
	return total
}

// logSum returns the logarithm of the weight of all the paths that sum went through.
func (l *Lattice) logSum() (total float64) {
	for _, growth := range l.growth {
		total += math.Log(growth)
	}
	return total
}

func (l *Lattice) ensureSummed() {
	if !l.summed {
		l.exponentiate()
		l.sum(nil, 0)
		l.summed = true
	}
}

// Probability returns that of a tag at position i, over all paths.
func (l *Lattice) Probability(i, tag int) float64 {
	l.ensureSummed()
	at := i*l.chain.tags + tag
	return min(1, l.forward[at]*l.backward[at])
}

// extended returns the factor by which a path's forward weight grows when it goes on from one tag to another at position i.
func (l *Lattice) extended(i, from, to int) float64 {
	return l.chain.potential(from, to) * l.potentials[i*l.chain.tags+to] / l.growth[i]
}

// AppendSpans appends the spans of the best path, in order. The CRF must be one of [TrainSpans].
func (l *Lattice) AppendSpans(spans []Span) []Span {
	s, tags, path := l.scheme, l.chain.tags, l.Path()
	for start, end := 0, 1; start < len(path); start, end = end, end+1 {
		if path[start] == Outside {
			continue
		}
		l.ensureSummed()
		ways := l.forward[start*tags+path[start]]
		for ; !l.chain.next[path[end-1]].final; end++ {
			ways *= l.extended(end, path[end-1], path[end])
		}
		spans = append(spans, Span{start, end, s.labels[s.labelOf(path[start])], min(1, ways*l.backward[(end-1)*tags+path[end-1]])})
	}
	return spans
}

// AppendLikely appends every span whose probability is at least least, which must be above 0, by start and
// then by end. They may overlap. The CRF must be one of [TrainSpans].
func (l *Lattice) AppendLikely(spans []Span, least float64) []Span {
	s, tags := l.scheme, l.chain.tags
	for start := range l.length {
		first := len(spans)
		for label, name := range s.labels {
			if p := l.Probability(start, s.single(label)); p >= least {
				spans = append(spans, Span{start, start + 1, name, p})
			}
			tag := s.begin(label)
			ways := l.forward[start*tags+tag]
			for i := start + 1; i < l.length && ways*l.backward[(i-1)*tags+tag] >= least; i++ {
				if p := ways * l.extended(i, tag, s.end(label)) * l.backward[i*tags+s.end(label)]; p >= least {
					spans = append(spans, Span{start, i + 1, name, min(1, p)})
				}
				ways, tag = ways*l.extended(i, tag, s.inside(label)), s.inside(label)
			}
		}
		slices.SortStableFunc(spans[first:], func(a, b Span) int { return a.End - b.End })
	}
	return spans
}
