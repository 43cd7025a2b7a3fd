// Package triples writes a row for each predicate, with its arguments as noun phrases.
package triples

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

// Write writes the table of predicates.
func Write(out *stream.Output) (stream.Encoder, error) {
	w, err := tables.ChooseRowWriter(out, "triples", tables.NewTSV(out), ".tsv")
	if err != nil {
		return stream.Encoder{}, err
	}
	var meta tables.MetaColumns
	var offsets offset.Runes
	own := []string{"predicate", "negated", "voice", "ga", "wo", "ni", "sentence", "start", "end", "extra", "error"}
	t := &tables.DocTable{Decides: func(*sdk.Document) bool { return true }}
	t.Begin = func(first []*sdk.Document) error {
		meta = tables.NewMetaColumns(first)
		w.Row(meta.Header(own...))
		return nil
	}
	t.Rows = func(d *sdk.Document) error {
		front, extra := meta.Cells(d)
		back := []tables.Cell{tables.ExtraCell(extra), tables.TextCell(d.Error)}
		if d.Error != "" {
			w.Row(slices.Concat(front, make([]tables.Cell, len(own)-len(back)), back))
			return nil
		}
		syntax, err := treebank.NewSyntax(d)
		if err != nil {
			return err
		}
		g := juman.NewGrammar(syntax)
		offsets = offsets.Of(d.Text)
		sentences := tables.NewContexts(d)
		for predicate := range d.Layer("predicates").All() {
			place := []tables.Cell{tables.TextCell(sentences.Around(predicate.Range, tables.SentenceReach)), tables.IntCell(offsets[predicate.Start]), tables.IntCell(offsets[predicate.End])}
			w.Row(slices.Concat(front, triple(g, predicate), place, back))
			out.Spill()
		}
		return nil
	}
	return t.Encoder(w), nil
}

// triple returns the cells from predicate to ni.
func triple(g *juman.Grammar, predicate sdk.Span) []tables.Cell {
	cells := tables.TextCells(predicate.Text(), "false", "active", "", "", "")
	head, known := g.TokenAt(predicate.Range)
	if known {
		p := g.Predicate(head)
		cells[0].Text, cells[1].Text, cells[2].Text = p.Lemma, strconv.FormatBool(p.Negated), p.Voice
	}
	for i, role := range []string{"ga", "wo", "ni"} {
		var phrases []sdk.Range
		for _, link := range predicate.Links() {
			if link.Role != role {
				continue
			}
			if t, ok := g.TokenAt(link.Range); ok && known {
				link.Range = g.NounPhrase(t, head)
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
		cells[3+i].Text = strings.Join(texts, display.ListSeparator)
	}
	return cells
}
