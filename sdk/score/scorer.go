package score

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A scorer compares one pair of documents.
type scorer struct {
	gold, system *sdk.Document
	table        Table
	listing      bool
	mistakes     []Mistake

	// The rest is about the layer in hand. judged, unless nil, says which spans of either side count at all.
	spec   sdk.LayerSpec
	schema *sdk.Schema
	judged func(sdk.Span) bool
}

// conventions scores the layers whose fields have settled on their own metrics and names.
var conventions = map[string]func(*scorer){
	"tokens":       (*scorer).tokens,
	"phrases":      (*scorer).phrases,
	"predicates":   (*scorer).predicates,
	"entities":     (*scorer).entities,
	"findings":     (*scorer).findings,
	"drugs":        (*scorer).drugs,
	"measurements": (*scorer).measurements,
}

func (s *scorer) score(specs []sdk.LayerSpec) {
	for _, s.spec = range specs {
		s.schema, s.judged = layers.Schema(s.spec), nil
		if s.schema.Kind == sdk.Partition || s.schema.Kind == sdk.Tree {
			s.judged = isWord
		} else if doubtful := locate(s.gold.Layer(s.spec.Name), s.optional); len(doubtful.ranges) > 0 {
			s.judged = func(span sdk.Span) bool { return doubtful.first(span.Range) < 0 }
		}
		if convention, ok := conventions[s.spec.Name]; ok {
			convention(s)
		} else {
			s.any()
		}
	}
}

// optional reports whether gold marks a span as one on which readers may differ, by a bool or, as IREX does, by a label.
func (s *scorer) optional(span sdk.Span) bool {
	marked, _ := span.Bool("optional")
	return marked || span.String(s.schema.Label) == "OPTIONAL"
}

// has reports whether both sides have these attributes.
func (s *scorer) has(attributes ...string) bool {
	return !slices.ContainsFunc(attributes, func(name string) bool {
		_, ok := s.spec.Attribute(name)
		return !ok
	})
}

func (s *scorer) count(counts Counts, metrics ...string) {
	for _, metric := range metrics {
		s.table[metric] = s.table[metric].Plus(counts)
	}
}

// any scores a layer by its schema alone.
func (s *scorer) any() {
	name, label := s.spec.Name, s.schema.Label
	s.tally(name, blameSpans, tagged())
	if s.schema.Kind == sdk.Spans {
		s.overlap(overlapMetric{name: name + " by overlap"})
		if s.schema.Values[label] != nil {
			s.eachLabel()
		}
	}
	s.attributes()
	s.links(s.spec.Roles)
	if s.schema.Kind == sdk.Tree && s.has(label) && len(s.spec.Roles) > 0 {
		s.tally(name+" links with "+label, blameNone, attached(func(span sdk.Span) string { return span.String(label) }))
	}
}

// entities scores a span together with its label, as work on named entities does.
func (s *scorer) entities() {
	name, label := s.spec.Name, s.schema.Label
	if !s.has(label) {
		s.any()
		return
	}
	s.tally(name, blameSpans, tagged(label))
	s.tally(name+" with any "+label, blameNone, tagged())
	s.overlap(overlapMetric{name: name + " by overlap", agree: agreeOn(label)})
	s.eachLabel()
	s.attributes(label)
	s.links(s.spec.Roles)
}

// eachLabel scores the spans of each label that either side gives.
func (s *scorer) eachLabel() {
	if !s.has(s.schema.Label) {
		return
	}
	left := map[answer]int{}
	for _, a := range s.sortedAnswers(s.gold, tagged(s.schema.Label)) {
		if left[a]++; a.tags[0] != "" {
			s.count(Counts{Gold: 1}, s.spec.Name+" "+a.tags[0])
		}
	}
	for _, a := range s.sortedAnswers(s.system, tagged(s.schema.Label)) {
		if right := min(1, left[a]); a.tags[0] != "" {
			left[a] -= right
			s.count(Counts{Right: right, System: 1}, s.spec.Name+" "+a.tags[0])
		}
	}
}

// attributes scores each attribute that is an answer, but for those that other metrics cover.
func (s *scorer) attributes(covered ...string) {
	for _, a := range s.spec.Attributes {
		if a.Name != "optional" && !slices.Contains(covered, a.Name) && !slices.Contains(s.schema.Evidence, a.Name) {
			s.tally(s.spec.Name+" with "+a.Name, blameValues, valued(a))
		}
	}
}

// links scores the links of these roles together and, if there are several, each role apart.
func (s *scorer) links(roles []string) {
	score := func(metric string, b blame, roles ...string) {
		if s.schema.Kind == sdk.Frames {
			s.slots(metric, b, linked(roles...))
		} else {
			s.tally(metric, b, linked(roles...))
		}
	}
	if len(roles) > 0 {
		score(s.spec.Name+" links", blameValues, roles...)
	}
	for _, role := range roles {
		if len(roles) > 1 {
			score(s.spec.Name+" links "+role, blameNone, role)
		}
	}
}
