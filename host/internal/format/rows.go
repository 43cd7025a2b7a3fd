package format

import (
	"encoding/json"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A cell is a value of an output table, spelt as a [table.Row] spells one of its kind.
type cell struct {
	text string
	kind table.Kind
}

func textCell(text string) cell { return cell{text: text} }
func intCell[T int | int32](n T) cell {
	return cell{strconv.Itoa(int(n)), table.Number}
}

func textCells(texts ...string) []cell {
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i].text = text
	}
	return cells
}

func metaCell(value any) cell {
	c := textCell(fieldText(value))
	switch v := value.(type) {
	case date:
		c.kind = table.Date
	case topLevel:
		return metaCell(metaValue(jsonValue(v.RawMessage)))
	case json.RawMessage:
		if c.text == "true" || c.text == "false" {
			return cell{strings.ToUpper(c.text), table.Bool}
		}
		// A spreadsheet would round a longer number, which is likely an id.
		if !math.IsNaN(jsonValue(v).number()) && len(strings.Trim(c.text, "-0.")) <= 15+strings.Count(c.text, ".") {
			c.kind = table.Number
		}
	}
	return c
}

// A rowWriter writes a table, header first.
type rowWriter interface {
	row([]cell)
	close() error
}

// metaColumns are the meta fields that a table has columns for: those of its first documents.
type metaColumns struct {
	names []string
	index map[string]int
}

func newMetaColumns(docs []*sdk.Document) metaColumns {
	m := metaColumns{index: map[string]int{}}
	for _, d := range docs {
		for _, f := range d.Meta {
			if _, ok := m.index[f.Name]; !ok && len(m.names) < 4*maxNames {
				m.index[f.Name], m.names = len(m.names), append(m.names, f.Name)
			}
		}
	}
	return m
}

// metaPrefix sets a user's column apart from one of ours with the same name.
const metaPrefix = "meta."

// header returns id, the meta columns, and then own.
func (m metaColumns) header(own ...string) []cell {
	ours := table.Row{Cells: slices.Concat(own, []string{"id", "note_no"})}
	names := []string{"id"}
	for _, name := range m.names {
		if ours.Column(name) >= 0 || strings.HasPrefix(name, metaPrefix) {
			name = metaPrefix + name
		}
		names = append(names, name)
	}
	return textCells(append(names, own...)...)
}

// cells returns d's id and meta cells, and as JSON members the fields that have no column.
func (m metaColumns) cells(d *sdk.Document) (cells []cell, extra []byte) {
	cells = make([]cell, 1+len(m.names))
	cells[0].text = d.ID
	for _, f := range d.Meta {
		if i, ok := m.index[f.Name]; ok && cells[1+i].text == "" {
			cells[1+i] = metaCell(f.Value)
		} else {
			extra = appendField(append(extra, ','), f)
		}
	}
	return cells, extra
}

// extraCell makes an object of JSON members, each with a comma before it.
func extraCell(members []byte) cell {
	if len(members) == 0 {
		return cell{}
	}
	return textCell("{" + string(members[1:]) + "}")
}

// A docTable writes rows for each document, under a header that its first documents decide.
type docTable struct {
	begin   func(first []*sdk.Document) error
	rows    func(*sdk.Document) error
	decides func(*sdk.Document) bool

	held    []*sdk.Document
	size    int
	started bool
}

func (t *docTable) encode(d *sdk.Document) error {
	if t.started {
		return t.rows(d)
	}
	t.held, t.size = append(t.held, d), t.size+len(d.Text)+4096
	if d.Error == "" && t.decides(d) || t.size > MaxDocumentBytes {
		return t.start()
	}
	return nil
}

func (t *docTable) start() error {
	if t.started {
		return nil
	}
	t.started = true
	err := t.begin(t.held)
	for i := 0; i < len(t.held) && err == nil; i++ {
		err = t.rows(t.held[i])
	}
	t.held = nil
	return err
}

func (t *docTable) encoder(w rowWriter) encoder {
	return encoder{t.encode, func() error {
		if err := t.start(); err != nil {
			return err
		}
		return w.close()
	}}
}

// contexts finds the sentence around a span.
type contexts struct {
	text      string
	sentences []sdk.Range
}

// around returns the sentences that r touches, cut down to at most reach characters on either side of it.
func (c contexts) around(r sdk.Range, reach int) string {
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

// sentenceReach keeps a table of one endless sentence from growing with the square of its length.
const sentenceReach = 300

// A findingName is one of the things that a finding names. A coordinated mention has several.
type findingName struct{ name, icd10, standardName, match string }

var (
	// nameLists are the parallel lists of a coordinated mention, in the order of findingName.
	nameLists = []string{"names", "icd10s", "standard_names", "matches"}
	// nameColumns are the same for a row of a table.
	nameColumns = []string{"name", "icd10", "standard_name", "match"}
	// findingColumns come first in a table of findings, in this order.
	findingColumns = []string{"certainty", "subject", "time", "section", "cue", "score"}
)

func findingNames(f sdk.Span) []findingName {
	count := len(f.List("names"))
	if count == 0 {
		return []findingName{{f.Text(), f.String("icd10"), f.String("standard_name"), f.String("match")}}
	}
	names := make([]findingName, count)
	for i := range names {
		at := func(list int) string {
			if values := f.List(nameLists[list]); i < len(values) {
				return values[i]
			}
			return ""
		}
		names[i] = findingName{at(0), at(1), at(2), at(3)}
	}
	return names
}
