// Package tables reads notes from tables, and lays out spans and other rows as csv, tsv or xlsx.
package tables

import (
	"encoding/json"
	"io"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A Cell is a value of an output table.
type Cell = table.Cell

// TextCell returns a cell of text.
func TextCell(text string) Cell { return Cell{Text: text} }

// IntCell returns a cell with a whole number.
func IntCell[T int | int32](n T) Cell {
	return Cell{Text: strconv.Itoa(int(n)), Kind: table.Number}
}

// TextCells returns a row of text cells.
func TextCells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

func metaCell(value any) Cell {
	c := TextCell(jsonl.FieldText(value))
	switch v := value.(type) {
	case jsonl.Date:
		c.Kind = table.Date
	case jsonl.TopLevel:
		return metaCell(jsonl.MetaValue(jsonl.Value(v.RawMessage)))
	case json.RawMessage:
		if c.Text == "true" || c.Text == "false" {
			return Cell{Text: strings.ToUpper(c.Text), Kind: table.Bool}
		}
		// A spreadsheet would round a longer number, which is likely an id.
		if !math.IsNaN(jsonl.Value(v).Number()) && len(strings.Trim(c.Text, "-0.")) <= 15+strings.Count(c.Text, ".") {
			c.Kind = table.Number
		}
	}
	return c
}

// MetaColumns are the meta fields that a table has columns for: those of its first documents.
type MetaColumns struct {
	names []string
	index map[string]int
}

// NewMetaColumns returns a column for each meta field of docs.
func NewMetaColumns(docs []*sdk.Document) MetaColumns {
	m := MetaColumns{index: map[string]int{}}
	for _, d := range docs {
		for _, f := range d.Meta {
			if _, ok := m.index[f.Name]; !ok && len(m.names) < 4*jsonl.MaxNames {
				m.index[f.Name], m.names = len(m.names), append(m.names, f.Name)
			}
		}
	}
	return m
}

// MetaPrefix sets a user's column apart from one of ours with the same name.
const MetaPrefix = "meta."

// Header returns id, the meta columns, and then own.
func (m MetaColumns) Header(own ...string) []Cell {
	ours := table.Row{Cells: slices.Concat(own, []string{"id", "note_no"})}
	names := []string{"id"}
	for _, name := range m.names {
		if ours.Column(name) >= 0 || strings.HasPrefix(name, MetaPrefix) || stream.Blank(name) {
			name = MetaPrefix + name
		}
		names = append(names, name)
	}
	return TextCells(append(names, own...)...)
}

// Cells returns d's id and meta cells, and as JSON members the fields that have no column.
func (m MetaColumns) Cells(d *sdk.Document) (cells []Cell, extra []byte) {
	cells = make([]Cell, 1+len(m.names))
	cells[0].Text = d.ID
	for _, f := range d.Meta {
		if i, ok := m.index[f.Name]; ok && cells[1+i].Text == "" {
			cells[1+i] = metaCell(f.Value)
		} else {
			extra = jsonl.AppendField(append(extra, ','), f)
		}
	}
	return cells, extra
}

// ExtraCell makes an object of JSON members, each with a comma before it.
func ExtraCell(members []byte) Cell {
	if len(members) == 0 {
		return Cell{}
	}
	return TextCell("{" + string(members[1:]) + "}")
}

// A DocTable writes rows for each document, under a header that its first documents decide.
type DocTable struct {
	Begin   func(first []*sdk.Document) error
	Rows    func(*sdk.Document) error
	Decides func(*sdk.Document) bool

	held    []*sdk.Document
	size    int
	started bool
}

func (t *DocTable) encode(d *sdk.Document) error {
	if t.started {
		return t.Rows(d)
	}
	t.held, t.size = append(t.held, d), t.size+len(d.Text)+4096
	if d.Error == "" && t.Decides(d) || t.size > sdk.MaxDocumentBytes {
		return t.start()
	}
	return nil
}

func (t *DocTable) start() error {
	if t.started {
		return nil
	}
	t.started = true
	err := t.Begin(t.held)
	for i := 0; i < len(t.held) && err == nil; i++ {
		err = t.Rows(t.held[i])
	}
	t.held = nil
	return err
}

// Encoder returns the table as an encoder that closes w at the end.
func (t *DocTable) Encoder(w io.Closer) stream.Encoder {
	return stream.Encoder{Encode: t.encode, Finish: func() error {
		if err := t.start(); err != nil {
			return err
		}
		return w.Close()
	}}
}

// Contexts finds the sentence around a span.
type Contexts struct {
	text      string
	sentences []sdk.Range
}

// NewContexts returns the contexts of d.
func NewContexts(d *sdk.Document) Contexts { return Contexts{d.Text, display.SentenceRanges(d)} }

// Around returns the sentences that r touches, cut down to at most reach characters on either side of it.
func (c Contexts) Around(r sdk.Range, reach int) string {
	whole := r
	first := sort.Search(len(c.sentences), func(i int) bool { return c.sentences[i].End > r.Start })
	if first < len(c.sentences) {
		whole.Start = min(r.Start, c.sentences[first].Start)
	}
	if last := sort.Search(len(c.sentences), func(i int) bool { return c.sentences[i].Start >= r.End }) - 1; last >= 0 {
		whole.End = max(r.End, c.sentences[last].End)
	}
	for range reach {
		if r == whole {
			break
		}
		_, before := utf8.DecodeLastRuneInString(c.text[whole.Start:r.Start])
		_, after := utf8.DecodeRuneInString(c.text[r.End:whole.End])
		r.Start, r.End = r.Start-before, r.End+after
	}
	context := c.text[r.Start:r.End]
	if r.Start > whole.Start {
		context = "…" + context
	}
	if r.End < whole.End {
		context += "…"
	}
	return context
}

// SentenceReach keeps a table of one endless sentence from growing with the square of its length.
const SentenceReach = 300
