// Package score counts precision, recall and F1, for `kaiseki eval` and a trainer's dev set alike.
//
// Any layer is scored by what its spec and schema say:
//
//	NAME                   a span's two ends
//	NAME by overlap        a span overlaps a gold one, where the spans only mark parts of the text
//	NAME VALUE             the spans of one label, where the schema lists the labels
//	NAME with ATTRIBUTE    the span and a string, number, bool or list, unless it is only evidence
//	NAME links [ROLE]      the span, a link's role and its target; for frames, any one answer of a slot
//
// The layers of package layers have lines under the names that their fields use besides, such as "pas", "las" and
// "has now". docs/evaluation.md defines them all. Scoring takes n log n time in a document's spans.
package score

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// Corpus scores system against gold, which hold the same texts in the same order, on their [Shared] layers.
func Corpus(gold, system []*sdk.Document) Table {
	return corpus(gold, system, Shared(Layers(gold), Layers(system)))
}

func corpus(gold, system []*sdk.Document, specs []sdk.LayerSpec) Table {
	if len(gold) != len(system) {
		panic(sdk.Misuse("the gold and system corpora differ in length"))
	}
	table := Table{}
	for i := range gold {
		(&scorer{gold: gold[i], system: system[i], table: table}).score(specs)
	}
	return table
}

// Document scores one document on these layers, and on the attributes that they
// list. A layer that either side lacks counts as empty.
func Document(gold, system *sdk.Document, specs []sdk.LayerSpec) Table {
	s := scorer{gold: gold, system: system, table: Table{}}
	s.score(specs)
	return s.table
}

// Mistakes returns the answers that [Document] counts as missed or wrong, by layer
// and metric. A mistake that several metrics count is listed once, under the first that
// is sensitive to it: a wrong word is not also a wrong tag.
func Mistakes(gold, system *sdk.Document, specs []sdk.LayerSpec) []Mistake {
	s := scorer{gold: gold, system: system, table: Table{}, listing: true}
	s.score(specs)
	return s.mistakes
}

// A Mistake is a gold answer that the system missed, a wrong answer that it gave, or both at one span.
type Mistake struct {
	Metric string
	sdk.Range
	// Gold and System are the two answers as a reader would want them; "" is none.
	Gold, System string
}

// Layers returns each layer that some document has, with every attribute and role that it has in any.
func Layers(docs []*sdk.Document) []sdk.LayerSpec {
	var specs []sdk.LayerSpec
	for _, doc := range docs {
		for _, layer := range doc.Layers() {
			spec := layer.Spec()
			i := find(specs, spec.Name)
			if i < 0 {
				i, specs = len(specs), append(specs, sdk.LayerSpec{Name: spec.Name})
			}
			if specs[i].Standard == "" {
				specs[i].Standard = spec.Standard
			}
			if specs[i].Schema == nil {
				specs[i].Schema = spec.Schema
			}
			specs[i].Attributes = union(specs[i].Attributes, spec.Attributes)
			specs[i].Roles = union(specs[i].Roles, spec.Roles)
		}
	}
	return specs
}

// Shared returns what can be scored: the system's layers, attributes and roles that gold has too.
func Shared(gold, system []sdk.LayerSpec) []sdk.LayerSpec {
	var specs []sdk.LayerSpec
	for _, spec := range system {
		if i := find(gold, spec.Name); i >= 0 {
			spec.Schema = layers.Schema(spec) // while the spec still has all its attributes
			spec.Attributes = sharedAttributes(gold[i], spec)
			spec.Roles = slices.DeleteFunc(slices.Clone(spec.Roles), func(role string) bool { return !slices.Contains(gold[i].Roles, role) })
			specs = append(specs, spec)
		}
	}
	return specs
}

func find(specs []sdk.LayerSpec, name string) int {
	return slices.IndexFunc(specs, func(s sdk.LayerSpec) bool { return s.Name == name })
}

func union[T comparable](a, b []T) []T {
	for _, v := range b {
		if !slices.Contains(a, v) {
			a = append(a, v)
		}
	}
	return a
}

// sharedAttributes returns those of the system's attributes that gold has too. A string and a list can be compared.
func sharedAttributes(gold, system sdk.LayerSpec) (shared []sdk.Attribute) {
	textual := func(a sdk.Attribute) bool { return a.Type == sdk.String || a.Type == sdk.List }
	for _, a := range system.Attributes {
		if other, ok := gold.Attribute(a.Name); ok && (other.Type == a.Type || textual(other) && textual(a)) {
			shared = append(shared, a)
		}
		if single, ok := gold.Attribute(singleLabels[a.Name]); ok {
			shared = union(shared, []sdk.Attribute{single})
		}
	}
	return shared
}
