package tables

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A markedText is a document of a table of marked phrases, with those of all its rows.
type markedText struct {
	*sdk.Document
	phrases []phrase
}

type phrase struct{ words, label, place string }

// readPhrases reads a table with a row for each marked phrase. Rows with the same id and
// text make one document, and a row with no text belongs to the one above.
func (r *noteReader) readPhrases() (stream.Decoder, error) {
	o := r.In.Options.Phrases
	var texts []*markedText
	var current *markedText
	known := map[[2]string]*markedText{}
	for {
		d, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		p, columns, err := r.phrase(o)
		if err != nil {
			return nil, err
		}
		key := [2]string{r.above.Cell(r.id), d.Text}
		switch {
		case current != nil && d.Text == "" && d.Error == "":
		case known[key] != nil && d.Error == "":
			current = known[key]
		default:
			d.Meta = slices.DeleteFunc(d.Meta, func(f sdk.Field) bool { return slices.Contains(columns, f.Name) })
			current = &markedText{Document: d}
			texts, known[key] = append(texts, current), current
		}
		if p.words != "" {
			current.phrases = append(current.phrases, p)
		}
	}
	return func() (*sdk.Document, error) {
		if len(texts) == 0 {
			return nil, io.EOF
		}
		t := texts[0]
		if texts = texts[1:]; t.Error == "" {
			t.mark(o.Layer)
		}
		return t.Document, nil
	}, nil
}

// phrase returns that of the last document's row, and the names of the columns that it came from.
func (r *noteReader) phrase(o stream.Phrases) (p phrase, columns []string, err error) {
	p = phrase{label: o.Column, place: r.rows.Place(r.above.Line)}
	for name, into := range map[string]*string{o.Column: &p.words, o.LabelColumn: &p.label} {
		if name == "" {
			continue
		}
		c, err := r.namedColumn(r.sheet, name)
		if err != nil {
			return p, nil, err
		}
		*into, columns = strings.TrimSpace(r.above.Cell(c)), append(columns, r.names[min(c, len(r.names)-1)])
	}
	return p, columns, nil
}

// mark gives the document a span wherever one of its phrases occurs outside a longer one.
func (t *markedText) mark(layer string) {
	type mark struct {
		sdk.Range
		label string
	}
	var marks []mark
	slices.SortStableFunc(t.phrases, func(a, b phrase) int { return len(b.words) - len(a.words) })
	taken, labels := make([]bool, len(t.Text)), map[string]string{}
	for _, p := range t.phrases {
		before := len(marks)
		for _, r := range Occurrences(t.Text, p.words) {
			if !slices.Contains(taken[r.Start:r.End], true) {
				copy(taken[r.Start:], slices.Repeat([]bool{true}, r.End-r.Start))
				marks = append(marks, mark{r, p.label})
			}
		}
		switch earlier, seen := labels[p.words]; {
		case p.label == "":
			t.Fail(fmt.Errorf("%s: the phrase has no label", p.place))
		case seen && earlier != p.label:
			t.Fail(fmt.Errorf("%s: another row gives the same phrase another label; mark this text in a workbook, which can tell the places apart", p.place))
		case !seen && len(marks) == before:
			t.Fail(fmt.Errorf("%s: the phrase does not occur in the text, or only inside another; copy it from the text exactly", p.place))
		}
		labels[p.words] = p.label
	}
	if t.Error != "" {
		return
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.Start - b.Start })
	spec := LabelledLayer(layer)
	l := t.NewLayer(spec)
	for _, m := range marks {
		l.Add(m.Start, m.End).SetString(spec.Attributes[0].Name, m.label)
	}
}

// LabelledLayer returns the spec of a layer of that name whose spans have only their label.
func LabelledLayer(name string) sdk.LayerSpec {
	spec := sdk.LayerSpec{Name: name, Attributes: []sdk.Attribute{{Name: "label"}}}
	if label := layers.Schema(sdk.LayerSpec{Name: name}).Label; label != "" {
		spec.Attributes[0].Name = label
	}
	return spec
}

// Occurrences returns the places of words in text, which do not overlap. A line break that is typed as LF also matches CRLF.
func Occurrences(text, words string) (found []sdk.Range) {
	if strings.Contains(words, "\n") && !strings.Contains(text, words) {
		words = strings.ReplaceAll(strings.ReplaceAll(words, "\r\n", "\n"), "\n", "\r\n")
	}
	for start := 0; words != ""; {
		i := strings.Index(text[start:], words)
		if i < 0 {
			break
		}
		start += i + len(words)
		found = append(found, sdk.Range{Start: start - len(words), End: start})
	}
	return found
}
