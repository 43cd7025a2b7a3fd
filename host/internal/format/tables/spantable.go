package tables

import (
	"iter"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A Field is a column of a span table that holds something of the span.
type Field struct {
	Kind FieldKind `json:"kind"`
	Name string    `json:"name"`
	// Heading is the name, with the layer's before it if another column has that.
	Heading string `json:"heading"`
}

// A FieldKind says what a Field's name names.
type FieldKind string

// The kinds of Field.
const (
	AttributeField FieldKind = "attribute"
	RoleField      FieldKind = "role"
	// A NameField is the first of a schema's Parts: one name of a span, or its words if it has a single name.
	NameField FieldKind = "name"
)

// fixedHeadings are those that a span table may have whatever its layer is.
var fixedHeadings = []string{"id", "text", "sentence", "start", "end", "note_no", "part", "extra", "error", "exact"}

// Fields returns the columns for a layer: those that its schema asks for, and then its other attributes and roles.
func Fields(spec sdk.LayerSpec) []Field {
	schema := layers.Schema(spec)
	var fields []Field
	taken := table.Row{Cells: slices.Clone(fixedHeadings)}
	add := func(kind FieldKind, name string) {
		if slices.ContainsFunc(fields, func(f Field) bool { return f.Kind == kind && f.Name == name }) {
			return
		}
		heading := name
		for taken.Column(heading) >= 0 || table.Fold(heading) == "" {
			heading = spec.Name + "." + heading
		}
		fields, taken.Cells = append(fields, Field{kind, name, heading}), append(taken.Cells, heading)
	}
	// Words with no tags need no columns for them.
	if schema.Kind != sdk.Partition || len(spec.Attributes) > 0 {
		for _, name := range schema.Columns {
			_, isAttribute := spec.Attribute(name)
			switch {
			case len(schema.Parts) > 0 && name == schema.Parts[0].One:
				add(NameField, name)
			case !isAttribute && (schema.Targets[name] != "" || slices.Contains(spec.Roles, name)):
				add(RoleField, name)
			default:
				add(AttributeField, name)
			}
		}
	}
	for _, a := range spec.Attributes {
		switch at := slices.IndexFunc(schema.Parts, func(p sdk.Part) bool { return p.Each == a.Name && a.Type == sdk.List }); at {
		case -1:
			add(AttributeField, a.Name)
		case 0:
			add(NameField, schema.Parts[at].One)
		default:
			add(AttributeField, schema.Parts[at].One)
		}
	}
	for _, role := range spec.Roles {
		add(RoleField, role)
	}
	return fields
}

// A SpanTable lays out one layer: a row for each span, or for each name of a span with several, and one for a document with none.
type SpanTable struct {
	// Layer is "" for documents that have none. Each then has a row with its text.
	Layer  string
	Schema *sdk.Schema
	Fields []Field
	Meta   MetaColumns
	Unit   offset.Unit

	offsets offset.Table
	cells   []Cell
}

// NewSpanTable returns the table of a layer.
func NewSpanTable(spec sdk.LayerSpec, meta MetaColumns, unit offset.Unit) *SpanTable {
	return &SpanTable{Layer: spec.Name, Schema: layers.Schema(spec), Fields: Fields(spec), Meta: meta, Unit: unit}
}

// Header names the cells of a SpanRow, and then the last columns, which are the caller's.
func (t *SpanTable) Header(last ...string) []Cell {
	own := []string{"text"}
	for _, f := range t.Fields {
		own = append(own, f.Heading)
	}
	if t.Layer != "" {
		own = append(own, "sentence", "start", "end")
	}
	return t.Meta.Header(append(own, last...)...)
}

// A SpanRow is a row of a SpanTable.
type SpanRow struct {
	// Cells last until the next row. Fields are those of them that the table's Fields have.
	Cells, Fields []Cell
	// Extra holds, as JSON, what the document or span has and the table has no column for.
	Extra Cell
	// Span is nil for a document with none.
	Span *sdk.Span
	// Name counts from 0 among the span's Names, which are 0 unless it has several.
	Name, Names int
}

// Rows yields a document's rows.
func (t *SpanTable) Rows(d *sdk.Document) iter.Seq[SpanRow] {
	return func(yield func(SpanRow) bool) {
		front, extra := t.Meta.Cells(d)
		l := d.Layer(t.Layer)
		switch {
		case t.Layer == "":
			yield(SpanRow{Cells: append(front, TextCell(d.Text)), Extra: ExtraCell(extra)})
			return
		case l.Len() == 0 || d.Error != "":
			empty := make([]Cell, len(t.Fields)+4)
			yield(SpanRow{Cells: append(front, empty...), Fields: empty[:len(t.Fields)], Extra: ExtraCell(extra)})
			return
		}
		t.offsets = t.offsets.In(t.Unit, d.Text)
		sentences, unlisted := NewContexts(d), t.Unlisted(l.Spec())
		for span := range l.All() {
			row := SpanRow{Extra: ExtraCell(appendExtra(extra, d, span, unlisted)), Span: &span, Names: len(display.Names(span, t.Schema))}
			sentence := sentences.Around(span.Range, SentenceReach)
			for row.Name = range max(1, row.Names) {
				t.cells = append(append(t.cells[:0], front...), TextCell(span.Text()))
				for _, f := range t.Fields {
					t.cells = append(t.cells, t.cell(d, l, row, f))
				}
				t.cells = append(t.cells, TextCell(sentence), IntCell(t.offsets[span.Start]), IntCell(t.offsets[span.End]))
				if row.Cells, row.Fields = t.cells, t.cells[len(front)+1:][:len(t.Fields)]; !yield(row) {
					return
				}
			}
		}
	}
}

func (t *SpanTable) cell(d *sdk.Document, l *sdk.Layer, row SpanRow, f Field) Cell {
	switch span := *row.Span; {
	case f.Kind == RoleField:
		return TextCell(display.LinksText(d.Text, span, f.Name, false))
	case f.Kind == NameField && row.Names == 0:
		return TextCell(span.Text())
	}
	c := TextCell(display.PartText(*row.Span, l, t.Schema, f.Name, row.Name))
	if a, _ := l.Spec().Attribute(f.Name); c.Text != "" && (row.Names == 0 || !t.IsPart(f)) {
		c.Kind = [...]table.Kind{sdk.Number: table.Number, sdk.Bool: table.Bool, sdk.List: table.Text}[a.Type]
	}
	return c
}

// IsPart reports whether each name of a span has its own value of a field.
func (t *SpanTable) IsPart(f Field) bool {
	return f.Kind != RoleField && slices.ContainsFunc(t.Schema.Parts, func(p sdk.Part) bool { return p.One == f.Name })
}

// IsCode reports whether a field says what a span's words stand for, and so does not hold for other words.
func (t *SpanTable) IsCode(f Field) bool {
	return f.Kind == AttributeField && (t.IsPart(f) || f.Name != t.Schema.Label && slices.Contains(t.Schema.Count.By, f.Name))
}

// Unlisted returns the attributes and roles of a layer that have no column, since the first documents lacked them.
func (t *SpanTable) Unlisted(spec sdk.LayerSpec) (unlisted sdk.LayerSpec) {
	has := func(name string, kinds ...FieldKind) bool {
		return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Name == name && slices.Contains(kinds, f.Kind) })
	}
	for _, a := range spec.Attributes {
		inParts := slices.ContainsFunc(t.Schema.Parts, func(p sdk.Part) bool { return p.Each == a.Name && has(p.One, AttributeField, NameField) })
		if !inParts && !has(a.Name, AttributeField) {
			unlisted.Attributes = append(unlisted.Attributes, a)
		}
	}
	for _, role := range spec.Roles {
		if !has(role, RoleField) {
			unlisted.Roles = append(unlisted.Roles, role)
		}
	}
	return unlisted
}

// appendExtra appends, as JSON members, what a span has of the unlisted attributes and roles.
func appendExtra(extra []byte, d *sdk.Document, span sdk.Span, unlisted sdk.LayerSpec) []byte {
	add := func(name, value string) {
		if value != "" {
			extra = jsonl.AppendField(append(extra, ','), sdk.Field{Name: name, Value: value})
		}
	}
	for _, a := range unlisted.Attributes {
		add(a.Name, display.AttributeText(span, a))
	}
	for _, role := range unlisted.Roles {
		add(role, display.LinksText(d.Text, span, role, false))
	}
	return extra
}

// WriteSpanTable returns the writer of the shown layer's table in one kind of file.
func WriteSpanTable(newWriter func(*stream.Output) RowWriter) func(*stream.Output) (stream.Encoder, error) {
	return func(out *stream.Output) (stream.Encoder, error) {
		w := newWriter(out)
		var spans *SpanTable
		return (&DocTable{
			// JSON tells nothing of a layer that is empty.
			Decides: func(d *sdk.Document) bool {
				spec, err := display.ShownLayer(out, []*sdk.Document{d})
				return len(out.Makes) > 0 || err != nil || spec.Name == "" || d.Layer(spec.Name).Len() > 0
			},
			Begin: func(first []*sdk.Document) error {
				spec, err := display.ShownLayer(out, first)
				if err == nil {
					spans = NewSpanTable(spec, NewMetaColumns(first), out.Offsets)
					w.Row(spans.Header("extra", "error"))
				}
				return err
			},
			Rows: func(d *sdk.Document) error {
				for row := range spans.Rows(d) {
					w.Row(append(row.Cells, row.Extra, TextCell(d.Error)))
					out.Spill()
				}
				return nil
			},
		}).Encoder(w), nil
	}
}
