package score

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A locator finds, among some ranges, those at a place in the text.
type locator struct {
	ranges  []sdk.Range
	byStart []int // indexes of ranges
	reach   []int // the furthest end among the ranges up to each of those
}

func newLocator(ranges []sdk.Range) locator {
	l := locator{ranges, make([]int, len(ranges)), make([]int, len(ranges))}
	for i := range ranges {
		l.byStart[i] = i
	}
	slices.SortStableFunc(l.byStart, func(a, b int) int { return cmp.Compare(ranges[a].Start, ranges[b].Start) })
	furthest := 0
	for i, at := range l.byStart {
		furthest = max(furthest, ranges[at].End)
		l.reach[i] = furthest
	}
	return l
}

// first returns the index of the earliest range that overlaps r, or -1.
func (l locator) first(r sdk.Range) int {
	if i := sort.SearchInts(l.reach, r.Start+1); i < len(l.reach) && l.ranges[l.byStart[i]].Start < r.End {
		return l.byStart[i]
	}
	return -1
}

// enclosing returns the index of the earliest range that holds the offset, or -1.
func (l locator) enclosing(offset int) int { return l.first(sdk.Range{Start: offset, End: offset + 1}) }

// overlapping returns the indexes of the ranges that overlap r, lowest first.
func (l locator) overlapping(r sdk.Range) (found []int) {
	for _, at := range l.byStart[sort.SearchInts(l.reach, r.Start+1):] {
		if l.ranges[at].Start >= r.End {
			break
		}
		if l.ranges[at].End > r.Start {
			found = append(found, at)
		}
	}
	slices.Sort(found)
	return found
}

// locate returns a locator of the spans of a layer that pass a test.
func locate(layer *sdk.Layer, keep func(sdk.Span) bool) locator {
	var ranges []sdk.Range
	for span := range layer.All() {
		if keep(span) {
			ranges = append(ranges, span.Range)
		}
	}
	return newLocator(ranges)
}
