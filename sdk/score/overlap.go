package score

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A mention is a place in the text, with the span whose attributes describe it.
type mention struct {
	sdk.Range
	span     sdk.Span
	optional bool
	// names is how many gold mentions it may earn.
	names int
}

// An overlapMetric matches mentions one to one by overlap. A wrong one that overlaps an optional one does not count.
type overlapMetric struct {
	name string
	// mentions returns those of one side. By default they are the layer's spans, or those that keep passes.
	mentions func(*sdk.Document) []mention
	keep     func(sdk.Span) bool
	// agree, unless nil, must hold too.
	agree func(gold, system sdk.Span) bool
	// longest, unless 0, is the most characters of a mention that earns anything.
	longest int
	// listed, unless nil, has the mistakes listed with these attributes.
	listed []string
}

// agreeOn returns a test that two spans have the same strings and numbers under these names.
func agreeOn(attributes ...string) func(gold, system sdk.Span) bool {
	return func(gold, system sdk.Span) bool {
		return !slices.ContainsFunc(attributes, func(name string) bool {
			a, _ := gold.Number(name)
			b, _ := system.Number(name)
			return a != b || gold.String(name) != system.String(name)
		})
	}
}

func (s *scorer) mentionsOf(doc *sdk.Document, m overlapMetric) (mentions []mention) {
	if m.mentions != nil {
		return m.mentions(doc)
	}
	for span := range doc.Layer(s.spec.Name).All() {
		if optional := s.optional(span); optional || m.keep == nil || m.keep(span) {
			mentions = append(mentions, mention{span.Range, span, optional, max(1, len(span.List("names")))})
		}
	}
	return mentions
}

func (s *scorer) overlap(m overlapMetric) {
	gold := s.mentionsOf(s.gold, m)
	ranges, earned := make([]sdk.Range, len(gold)), make([]bool, len(gold))
	for i, g := range gold {
		ranges[i] = g.Range
	}
	var counts Counts
	index := newLocator(ranges)
	for _, found := range s.mentionsOf(s.system, m) {
		hits, excused := 0, false
		if m.longest == 0 || utf8.RuneCountInString(s.gold.Text[found.Start:found.End]) <= m.longest {
			for _, i := range index.overlapping(found.Range) {
				if gold[i].optional {
					excused = true
				} else if hits < found.names && !earned[i] && (m.agree == nil || m.agree(gold[i].span, found.span)) {
					hits, earned[i] = hits+1, true
				}
			}
		}
		if hits > 0 {
			counts = counts.Plus(Counts{Right: 1, System: 1, Further: hits - 1})
		} else if !excused {
			counts.System++
			s.listMention(m, found, false)
		}
	}
	for i, g := range gold {
		if g.optional {
			continue
		}
		if counts.Gold++; !earned[i] {
			s.listMention(m, g, true)
		}
	}
	s.count(counts, m.name)
}

func (s *scorer) listMention(m overlapMetric, at mention, missed bool) {
	if !s.listing || m.listed == nil {
		return
	}
	shown := []string{s.gold.Text[at.Start:at.End]}
	for _, name := range m.listed {
		a, _ := s.spec.Attribute(name)
		shown = append(shown, valued(a)(nil, at.span)[0].tags[0])
	}
	mistake := Mistake{Metric: m.name, Range: at.Range, System: strings.TrimSpace(strings.Join(shown, " "))}
	if missed {
		mistake.Gold, mistake.System = mistake.System, ""
	}
	s.mistakes = append(s.mistakes, mistake)
}
