package entities

import (
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// leastEvidence is how many of a label's spans must lie in a corpus before it can be called replaced.
const leastEvidence = 5

// adapted returns the CRF to start from, for a corpus whose labels may not be those of the earlier one.
//
// A new label starts as a copy of the old label that the earlier CRF mostly finds in its place. An old label that
// the corpus does not use is kept, and counts as unmarked there. But if the corpus puts its own labels on most of
// what such a label finds, as 人名 on PERSON, it has a scheme of its own, and only its labels are kept.
func adapted(earlier *learn.CRF, c *corpus) (start *learn.CRF, dropped []string) {
	var lattice learn.Lattice
	found, replaced := map[string]int{}, map[string]int{}
	marked, agreed := map[string]int{}, map[string]map[string]int{}
	for _, label := range c.labels {
		agreed[label] = map[string]int{}
	}
	for i := range c.spans {
		example := &c.spans[i]
		for _, gold := range example.Spans {
			marked[gold.Label]++
		}
		lattice.Fill(earlier, &example.Features)
		for _, span := range lattice.AppendSpans(nil) {
			found[span.Label]++
			if at := slices.IndexFunc(example.Spans, func(gold learn.Span) bool {
				return gold.Label != "" && gold.Start < span.End && span.Start < gold.End
			}); at >= 0 {
				replaced[span.Label]++
				agreed[example.Spans[at].Label][span.Label]++
			}
		}
	}
	labels, sources := slices.Clone(c.labels), map[string]string{}
	for _, label := range c.labels {
		most := marked[label] / 3
		for _, old := range slices.Sorted(maps.Keys(agreed[label])) {
			if count := agreed[label][old]; count > most {
				sources[label], most = old, count
			}
		}
	}
	var unused []string
	for _, old := range earlier.Labels() {
		if sources[old] = old; !slices.Contains(c.labels, old) {
			unused = append(unused, old)
		}
	}
	if slices.ContainsFunc(unused, func(old string) bool { return found[old] >= leastEvidence && 2*replaced[old] > found[old] }) {
		return earlier.Relabelled(labels, sources), unused
	}
	for _, examples := range [][]learn.SpanExample{c.spans, c.disguised} {
		for i := range examples {
			examples[i].Unmarked = slices.Concat(examples[i].Unmarked, unused)
		}
	}
	return earlier.Relabelled(append(labels, unused...), sources), nil
}
