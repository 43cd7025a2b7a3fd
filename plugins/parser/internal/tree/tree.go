// Package tree finds the best dependency tree of a sentence, given a score for every arc.
package tree

import (
	"math"
	"slices"
)

// A Decoder keeps its memory from one sentence to the next. Its zero value is ready.
//
// In a tree, heads[i] is the head of word i, or i itself for the one root.
type Decoder struct {
	// Crossing allows arcs that cross, where each word's best head makes a tree.
	Crossing bool

	n      int
	scores []float32
	// complete[h*n+e] scores the best subtree of h that reaches to e on one side, and
	// open[h*n+d] the best that ends in the arc from h to d. reaching is the transpose of complete.
	complete, reaching, open []float32
	completeSplit, openSplit []int16
}

// Decode fills heads with the best tree in which no arcs cross. scores has a row for each
// word with the score of each head, and on its diagonal that of being the root.
func (d *Decoder) Decode(heads []int, scores []float32) {
	d.n, d.scores = len(heads), scores
	for i := range heads {
		heads[i] = Best(scores[i*d.n:][:d.n])
	}
	if d.n == 0 || IsTree(heads) && (d.Crossing || !Crosses(heads)) {
		return
	}
	d.fillChart()
	root, best := 0, float32(math.Inf(-1))
	for i := range d.n {
		if score := scores[i*d.n+i] + d.complete[i*d.n] + d.complete[i*d.n+d.n-1]; score > best {
			root, best = i, score
		}
	}
	heads[root] = root
	d.trace(heads, root, 0)
	d.trace(heads, root, d.n-1)
}

// Best returns the index of the first highest score.
func Best(scores []float32) int {
	best, top := 0, scores[0]
	for i, score := range scores {
		if score > top {
			best, top = i, score
		}
	}
	return best
}

// fillChart runs Eisner's algorithm (1996). For s < t, and likewise from right to left:
//
//	open[s][t]     = arc(s → t) + max over s ≤ k < t of (complete[s][k] + complete[t][k+1])
//	complete[s][t] = max over s < k ≤ t of (open[s][k] + complete[k][t])
func (d *Decoder) fillChart() {
	n := d.n
	d.complete, d.reaching, d.open = resized(d.complete, n*n), resized(d.reaching, n*n), resized(d.open, n*n)
	d.completeSplit, d.openSplit = resized(d.completeSplit, n*n), resized(d.openSplit, n*n)
	for i := range n {
		d.complete[i*n+i], d.reaching[i*n+i] = 0, 0
	}
	for width := 1; width < n; width++ {
		for s, t := 0, width; t < n; s, t = s+1, t+1 {
			right, left := s*n+t, t*n+s
			score, k := bestSum(d.complete[s*n+s:right], d.complete[left+1:])
			d.open[right], d.openSplit[right] = score+d.scores[left], int16(s+k)
			d.open[left], d.openSplit[left] = score+d.scores[right], int16(s+k)

			score, k = bestSum(d.open[s*n+s+1:right+1], d.reaching[left+1:])
			d.complete[right], d.reaching[left], d.completeSplit[right] = score, score, int16(s+1+k)
			score, k = bestSum(d.open[left:t*n+t], d.reaching[s*n+s:])
			d.complete[left], d.reaching[right], d.completeSplit[left] = score, score, int16(s+k)
		}
	}
}

func resized[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }

// bestSum returns the greatest a[k] + b[k], and that k.
func bestSum(a, b []float32) (best float32, at int) {
	b, best = b[:len(a)], float32(math.Inf(-1))
	for k, x := range a {
		if sum := x + b[k]; sum > best {
			best, at = sum, k
		}
	}
	return best, at
}

// trace sets the heads of the best subtree of head that reaches to end.
func (d *Decoder) trace(heads []int, head, end int) {
	if head == end {
		return
	}
	dependent := int(d.completeSplit[head*d.n+end])
	split := int(d.openSplit[head*d.n+dependent])
	heads[dependent] = head
	d.trace(heads, min(head, dependent), split)
	d.trace(heads, max(head, dependent), split+1)
	d.trace(heads, dependent, end)
}

// IsTree reports whether there is one root, which every word leads up to.
func IsTree(heads []int) bool {
	roots := 0
	for i, head := range heads {
		if head == i {
			roots++
		}
		for steps := 0; heads[head] != head; steps, head = steps+1, heads[head] {
			if steps == len(heads) {
				return false
			}
		}
	}
	return roots == 1
}

// Crosses reports whether an arc crosses another, or passes over the root.
func Crosses(heads []int) bool {
	for i, head := range heads {
		left, right := min(i, head), max(i, head)
		for j := left + 1; j < right; j++ {
			if heads[j] < left || heads[j] > right || heads[j] == j {
				return true
			}
		}
	}
	return false
}
