// Package score counts precision, recall and F1, for `kaiseki eval` and a trainer's dev set alike.
//
// The metrics of each layer are:
//
//	tokens      words, pos, subpos, inflection, lemma, reading
//	phrases     phrases, dependencies
//	predicates  predicates, pas, pas dep, pas zero, pas dep ga (and so on), pas inter
//	findings    findings, findings P, findings N, findings with certainty
//	any other   NAME, NAME with ATTRIBUTE for each string and bool, NAME links
//
// docs/evaluation.md defines them. Scoring takes n log n time in a document's spans.
package score

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Corpus scores system against gold, which hold the same texts in the same order, on their [Shared] layers.
func Corpus(gold, system []*sdk.Document) Table {
	return corpus(gold, system, Shared(Layers(gold), Layers(system)))
}

func corpus(gold, system []*sdk.Document, layers []sdk.LayerSpec) Table {
	if len(gold) != len(system) {
		panic(sdk.Misuse("the gold and system corpora differ in length"))
	}
	table := Table{}
	for i := range gold {
		(&scorer{gold: gold[i], system: system[i], table: table}).score(layers)
	}
	return table
}

// Document scores one document on these layers, and on the attributes that they
// list. A layer that either side lacks counts as empty.
func Document(gold, system *sdk.Document, layers []sdk.LayerSpec) Table {
	s := scorer{gold: gold, system: system, table: Table{}}
	s.score(layers)
	return s.table
}

// Mistakes returns the answers that [Document] counts as missed or wrong, by layer
// and metric. A mistake that several metrics count is listed once, under the first that
// is sensitive to it: a wrong word is not also a wrong tag.
func Mistakes(gold, system *sdk.Document, layers []sdk.LayerSpec) []Mistake {
	s := scorer{gold: gold, system: system, table: Table{}, listing: true}
	s.score(layers)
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
			spec.Attributes = intersection(spec.Attributes, gold[i].Attributes)
			spec.Roles = intersection(spec.Roles, gold[i].Roles)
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

func intersection[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(v T) bool { return !slices.Contains(b, v) })
}
