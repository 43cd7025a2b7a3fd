// Package count says what the spans of a layer count under, by the layer's schema, and tallies them by groups of documents.
// The command count, the page and the html report all count through it.
package count

import (
	"iter"
	"slices"
	"strconv"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A Mention is a span with the names that it counts under.
type Mention struct {
	sdk.Span
	// Layer holds the span. It is the layer that is counted, or one that counts with it.
	Layer *sdk.Layer
	// Names is never empty.
	Names []string
}

// Mentions yields the spans of a layer, and then those of other layers that count with it.
// It yields them whether or not they count by default; a [Filter] says which do.
func Mentions(d *sdk.Document, layer string) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		counted := d.Layer(layer)
		if counted == nil {
			return
		}
		schema := layers.Schema(counted.Spec())
		for span := range counted.All() {
			if !yield(Mention{span, counted, names(span, counted, schema)}) {
				return
			}
		}
		for _, l := range d.Layers() {
			if len(schema.Count.By) == 0 || layers.Schema(l.Spec()).Count.With != layer {
				continue
			}
			for span := range l.All() {
				if found := Values(span, l, schema.Count.By[0]); len(found) > 0 && !yield(Mention{span, l, found}) {
					return
				}
			}
		}
	}
}

func names(span sdk.Span, l *sdk.Layer, schema *sdk.Schema) []string {
	by := schema.Count.By
	if len(by) == 0 {
		by = []string{schema.Label}
	}
	for _, attribute := range by {
		if found := Values(span, l, attribute); len(found) > 0 {
			return found
		}
	}
	return []string{l.Name()}
}

// Values returns what a span of l has for an attribute of any type, or for [sdk.Words], as [Key] spells it and without repeats.
func Values(span sdk.Span, l *sdk.Layer, attribute string) []string {
	if attribute == sdk.Words {
		return keys(span.Text())
	}
	a, _ := l.Spec().Attribute(attribute)
	switch number, ok := span.Number(attribute); {
	case a.Type == sdk.List:
		return keys(span.List(attribute)...)
	case a.Type == sdk.Bool && ok:
		return []string{strconv.FormatBool(number != 0)}
	case ok:
		return []string{strconv.FormatFloat(number, 'f', -1, 64)}
	}
	return keys(span.String(attribute))
}

func keys(values ...string) []string {
	var kept []string
	for _, value := range values {
		if key := Key(value); key != "" && !slices.Contains(kept, key) {
			kept = append(kept, key)
		}
	}
	return kept
}

// Targets finds the spans that the links of one document point to.
type Targets struct {
	document *sdk.Document
	names    map[string]map[sdk.Range][]string // by layer, filled on first use
}

// NewTargets returns the Targets of a document.
func NewTargets(d *sdk.Document) *Targets {
	return &Targets{document: d, names: map[string]map[sdk.Range][]string{}}
}

// Names returns the names that the targets of a mention's links of one role count under, such as the findings that
// a drug caused. A link that points to no span of the role's layer counts under its words.
func (t *Targets) Names(m Mention, role string) []string {
	var found []string
	for _, link := range m.Links() {
		if link.Role != role {
			continue
		}
		if names, ok := t.in(layers.Schema(m.Layer.Spec()).Targets[role])[link.Range]; ok {
			found = append(found, names...)
		} else {
			found = append(found, t.document.Text[link.Start:link.End])
		}
	}
	return keys(found...)
}

func (t *Targets) in(layer string) map[sdk.Range][]string {
	if t.names[layer] == nil {
		t.names[layer] = map[sdk.Range][]string{}
		for m := range Mentions(t.document, layer) {
			if m.Layer.Name() == layer {
				t.names[layer][m.Range] = m.Names
			}
		}
	}
	return t.names[layer]
}
