package tables

import (
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A spanTable has a row for each span of one layer, and one for a document with none.
type spanTable struct {
	*stream.Output
	w RowWriter
	// note, if set, takes each whole document and returns its number, for a workbook that can be corrected.
	note func(d *sdk.Document, meta MetaColumns) int

	meta     MetaColumns
	spec     sdk.LayerSpec // the attributes and roles that have columns
	findings bool
	width    int
	offsets  offset.Runes
	cells    []Cell
}

// WriteSpanTable returns the writer of span tables in one kind of file.
func WriteSpanTable(newWriter func(*stream.Output) RowWriter) func(*stream.Output) (stream.Encoder, error) {
	return func(out *stream.Output) (stream.Encoder, error) {
		return (&spanTable{Output: out, w: newWriter(out)}).encoder(), nil
	}
}

func (t *spanTable) encoder() stream.Encoder {
	return (&DocTable{Begin: t.begin, Rows: t.rows, Decides: t.decides}).Encoder(t.w)
}

// decides reports whether d shows the columns. JSON tells nothing of a layer that is empty.
func (t *spanTable) decides(d *sdk.Document) bool {
	spec, err := display.ShownLayer(t.Output, []*sdk.Document{d})
	return len(t.Makes) > 0 || err != nil || spec.Name == "" || d.Layer(spec.Name).Len() > 0
}

func (t *spanTable) begin(first []*sdk.Document) error {
	spec, err := display.ShownLayer(t.Output, first)
	if err != nil {
		return err
	}
	t.meta, t.findings, t.spec = NewMetaColumns(first), spec.Name == "findings", sdk.LayerSpec{Name: spec.Name, Roles: spec.Roles}
	own := []string{"text"}
	switch {
	case t.findings:
		t.spec.Attributes = corpus.StringAttributes(display.FindingColumns...)
		own = slices.Concat(own, display.FindingColumns, display.NameColumns)
	case spec.Name == "predicates" && len(spec.Roles) > 0 && corpus.PredicateSpec.Covers(sdk.LayerSpec{Roles: spec.Roles}) == nil:
		t.spec.Roles = corpus.PredicateSpec.Roles
	case spec.Name == "tokens" && len(t.Makes) == 0 && len(spec.Attributes) > 0:
		t.spec.Attributes = corpus.StringAttributes(corpus.MeCabFeatures[:]...)
		own = append(own, corpus.MeCabFeatures[:]...)
	}
	for _, a := range spec.Attributes {
		if !t.hasColumn(a.Name) {
			t.spec.Attributes, own = append(t.spec.Attributes, a), append(own, a.Name)
		}
	}
	if spec.Name != "" {
		own = slices.Concat(own, t.spec.Roles, []string{"sentence", "start", "end"})
	}
	if t.note != nil {
		own = append(own, "note_no", "part")
	}
	header := t.meta.Header(append(own, "extra", "error")...)
	if book, ok := t.w.(*workbook); ok {
		book.name = spec.Name
	}
	t.width = len(header)
	t.w.Row(header)
	return nil
}

func (t *spanTable) hasColumn(attribute string) bool {
	_, ok := t.spec.Attribute(attribute)
	return ok || t.findings && (slices.Contains(display.NameLists, attribute) || slices.Contains(display.NameColumns[1:], attribute))
}

func (t *spanTable) rows(d *sdk.Document) error {
	front, extra := t.meta.Cells(d)
	number := 0
	if t.note != nil {
		number = t.note(d, t.meta)
	}
	finish := func(cells []Cell, part string, extra []byte) {
		back := []Cell{ExtraCell(extra), TextCell(d.Error)}
		if t.note != nil {
			back = append([]Cell{IntCell(number), TextCell(part)}, back...)
		}
		for len(cells)+len(back) < t.width {
			cells = append(cells, Cell{})
		}
		cells = append(cells, back...)
		t.cells = cells
		t.w.Row(t.cells)
		t.Spill()
	}
	l := d.Layer(t.spec.Name)
	switch {
	case t.spec.Name == "":
		finish(append(front, TextCell(d.Text)), "", extra)
		return nil
	case l.Len() == 0 || d.Error != "":
		finish(front, "", extra)
		return nil
	}
	t.offsets = t.offsets.Of(d.Text)
	sentences := NewContexts(d)
	for span := range l.All() {
		names, sentence := []display.FindingName{{}}, sentences.Around(span.Range, SentenceReach)
		if t.findings {
			names = display.FindingNames(span)
		}
		for i, name := range names {
			cells := t.appendValues(append(append(t.cells[:0], front...), TextCell(span.Text())), d, l, span, name)
			part := ""
			if t.findings && len(span.List("names")) > 0 {
				part = fmt.Sprintf("%d of %d", i+1, len(names))
			}
			finish(append(cells, TextCell(sentence), IntCell(t.offsets[span.Start]), IntCell(t.offsets[span.End])), part, t.appendExtra(extra, d, l, span))
		}
	}
	return nil
}

func (t *spanTable) appendValues(cells []Cell, d *sdk.Document, l *sdk.Layer, span sdk.Span, name display.FindingName) []Cell {
	for i, column := range t.spec.Attributes {
		a, _ := l.Spec().Attribute(column.Name)
		c := TextCell(display.AttributeText(span, a))
		if a.Type == sdk.Number && c.Text != "" {
			c.kind = table.Number
		}
		if cells = append(cells, c); t.findings && i == len(display.FindingColumns)-1 {
			cells = append(cells, TextCell(name.Name), TextCell(name.ICD10), TextCell(name.StandardName), TextCell(name.Match))
		}
	}
	for _, role := range t.spec.Roles {
		cells = append(cells, TextCell(display.LinksText(d.Text, span, role, false)))
	}
	return cells
}

// appendExtra appends, as JSON members, what a span has and the table has no column for.
func (t *spanTable) appendExtra(extra []byte, d *sdk.Document, l *sdk.Layer, span sdk.Span) []byte {
	add := func(name, value string) {
		if value != "" {
			extra = jsonl.AppendField(append(extra, ','), sdk.Field{Name: name, Value: value})
		}
	}
	for _, a := range l.Spec().Attributes {
		if !t.hasColumn(a.Name) {
			add(a.Name, display.AttributeText(span, a))
		}
	}
	for _, role := range l.Spec().Roles {
		if !slices.Contains(t.spec.Roles, role) {
			add(role, display.LinksText(d.Text, span, role, false))
		}
	}
	return extra
}
