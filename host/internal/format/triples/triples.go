// Package triples writes a row for each predicate, with its arguments as noun phrases.
package triples

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

const layer = "predicates"

// A writer has the columns predicate, negated and voice, one for each core role, and then any
// further attributes and roles. Those are left out for documents that have none.
type writer struct {
	out                 *stream.Output
	rows                tables.RowWriter
	meta                tables.MetaColumns
	offsets             offset.Table
	attributes, further []string
	columns             []string
}

// Write writes the table of predicates.
func Write(out *stream.Output) (stream.Encoder, error) {
	rows, err := tables.ChooseRowWriter(out, "triples", tables.NewTSV(out), ".tsv")
	if err != nil {
		return stream.Encoder{}, err
	}
	w := &writer{out: out, rows: rows}
	// What a pipeline makes is known from the start. Of a corpus, many documents are read before the columns are chosen.
	known := slices.ContainsFunc(out.Makes, func(spec sdk.LayerSpec) bool { return spec.Name == layer })
	t := &tables.DocTable{Begin: w.begin, Rows: w.document, Decides: func(*sdk.Document) bool { return known }}
	return t.Encoder(rows), nil
}

func (w *writer) begin(first []*sdk.Document) error {
	specs := slices.Clone(w.out.Makes)
	for _, d := range first {
		specs = append(specs, d.Layer(layer).Spec())
	}
	var roles []string
	for _, spec := range specs {
		if spec.Name != layer {
			continue
		}
		roles = append(roles, spec.Roles...)
		for _, a := range spec.Attributes {
			if (a.Name == "modality" || strings.HasPrefix(a.Name, "implied_")) && !slices.Contains(w.attributes, a.Name) {
				w.attributes = append(w.attributes, a.Name)
			}
		}
	}
	roles = slices.DeleteFunc(roles, func(role string) bool { return slices.Contains(corpus.PredicateSpec.Roles, role) })
	// One further role brings all of KNP's, so that the rare ones have their columns too, and in one order.
	if slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(treebank.OtherRoles, role) }) {
		w.further = slices.Clone(treebank.OtherRoles)
	}
	for _, role := range roles {
		if !slices.Contains(w.further, role) {
			w.further = append(w.further, role)
		}
	}
	slices.SortFunc(w.attributes, func(a, b string) int { return strings.Compare(b, a) })
	w.columns = slices.Concat([]string{"predicate", "negated", "voice"}, corpus.PredicateSpec.Roles, w.attributes, w.further,
		[]string{"sentence", "start", "end", "extra", "error"})
	w.meta = tables.NewMetaColumns(first)
	w.rows.Row(w.meta.Header(w.columns...))
	return nil
}

func (w *writer) document(d *sdk.Document) error {
	front, extra := w.meta.Cells(d)
	back := []tables.Cell{tables.ExtraCell(extra), tables.TextCell(d.Error)}
	if d.Error != "" {
		w.rows.Row(slices.Concat(front, make([]tables.Cell, len(w.columns)-len(back)), back))
		return nil
	}
	syntax, err := treebank.NewSyntax(w.out, d)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(d.Layer(layer).Spec().Roles, func(role string) bool { return !slices.Contains(w.columns, role) }) {
		w.out.WarnAbout(d, "it has a role that the first documents lack, and so the table has no column for it")
	}
	g, sentences := juman.NewGrammar(syntax), tables.NewContexts(d)
	w.offsets = w.offsets.In(w.out.Offsets, d.Text)
	for predicate := range d.Layer(layer).All() {
		place := []tables.Cell{
			tables.TextCell(sentences.Around(predicate.Range, tables.SentenceReach)),
			tables.IntCell(w.offsets[predicate.Start]), tables.IntCell(w.offsets[predicate.End]),
		}
		w.rows.Row(slices.Concat(front, tables.TextCells(w.triple(g, predicate)...), place, back))
		w.out.Spill()
	}
	return nil
}

// triple returns the cells before the sentence. What the predicate's attributes do not say is read from the tags.
func (w *writer) triple(g *juman.Grammar, predicate sdk.Span) []string {
	p := juman.Predicate{Lemma: predicate.Text(), Voice: "active"}
	if head, ok := g.TokenAt(predicate.Range); ok {
		p = g.Predicate(head)
	}
	if negated, ok := predicate.Bool("negated"); ok {
		p.Negated = negated
	}
	cells := []string{cmp.Or(predicate.String("lemma"), p.Lemma), strconv.FormatBool(p.Negated), cmp.Or(predicate.String("voice"), p.Voice)}
	for _, role := range corpus.PredicateSpec.Roles {
		cells = append(cells, arguments(g, predicate, role))
	}
	for _, name := range w.attributes {
		cells = append(cells, cmp.Or(predicate.String(name), strings.Join(predicate.List(name), display.ListSeparator)))
	}
	for _, role := range w.further {
		cells = append(cells, arguments(g, predicate, role))
	}
	return cells
}

// arguments returns the noun phrases that fill a role, in the order of the text and each once.
func arguments(g *juman.Grammar, predicate sdk.Span, role string) string {
	var phrases []sdk.Range
	var others []int
	for _, link := range predicate.Links() {
		if t, ok := g.TokenAt(link.Range); ok && link.Role != role {
			others = append(others, t)
		}
	}
	for _, link := range predicate.Links() {
		if link.Role != role {
			continue
		}
		head, known := g.TokenAt(predicate.Range)
		if t, ok := g.TokenAt(link.Range); ok && known {
			link.Range = g.NounPhrase(t, head, others...)
		}
		phrases = append(phrases, link.Range)
	}
	slices.SortFunc(phrases, func(a, b sdk.Range) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var texts []string
	end := 0
	for _, r := range phrases {
		if r.End > end && !slices.Contains(texts, g.Text[r.Start:r.End]) {
			texts, end = append(texts, g.Text[r.Start:r.End]), r.End
		}
	}
	return strings.Join(texts, display.ListSeparator)
}
