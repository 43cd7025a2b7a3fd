package workbook

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

type writer struct {
	*stream.Output
	book   *tables.Book
	meta   tables.MetaColumns
	sheets []*layerSheet
	// order lists the layers as the documents have them, and passed those that have been given a sheet or refused one.
	order   []string
	passed  map[string]bool
	notes   *table.SheetWriter
	count   int
	offsets offset.Table
}

// A layerSheet is the sheet of one layer.
type layerSheet struct {
	*tables.SpanTable
	rows *table.SheetWriter
	// spec has every attribute and role that has come so far.
	spec sdk.LayerSpec
}

// Write writes a workbook that can be corrected and read back.
func Write(out *stream.Output) (stream.Encoder, error) {
	book, err := tables.NewBook(out)
	w := &writer{Output: out, book: book, passed: map[string]bool{}}
	// Without a pipeline to declare the columns, as many documents decide them as may be held.
	t := &tables.DocTable{Begin: w.begin, Rows: w.document, Decides: func(*sdk.Document) bool { return len(out.Makes) > 0 }}
	return t.Encoder(w), err
}

func (w *writer) begin(first []*sdk.Document) error {
	w.meta = tables.NewMetaColumns(first)
	specs := display.Layers(w.Output, first)
	for _, spec := range specs {
		w.order = append(w.order, spec.Name)
	}
	for name := range strings.SplitSeq(w.Layer, ",") {
		asked := *w.Output
		asked.Layer = strings.TrimSpace(name)
		spec, err := display.ShownLayer(&asked, first)
		if at := slices.Index(w.order, spec.Name); at >= 0 {
			spec = specs[at]
		} else if len(specs) == 0 && spec.Name != "" {
			// Texts with no layer get an empty sheet, to be filled in by hand.
			spec = tables.LabelledLayer(spec.Name)
			err, w.order = spec.Validate(), append(w.order, spec.Name)
		}
		if err != nil {
			return err
		}
		w.addSheet(spec)
	}
	for _, spec := range specs {
		w.offerSheet(spec)
	}
	header := append(tables.TextCells("note_no"), w.meta.Header("text", "extra", "error", "exact")...)
	w.notes = w.book.AddSheet("notes", tables.Columns(header))
	return nil
}

// offerSheet gives a layer a sheet unless some were asked for by name, or it would have a row for every word of the text.
func (w *writer) offerSheet(spec sdk.LayerSpec) {
	if kind := layers.Schema(spec).Kind; w.Layer == "" && len(w.sheets) < jsonl.MaxNames && (kind == sdk.Spans || kind == sdk.Frames) {
		w.addSheet(spec)
	}
	w.passed[spec.Name] = true
}

func (w *writer) addSheet(spec sdk.LayerSpec) {
	if w.passed[spec.Name] {
		return
	}
	w.passed[spec.Name] = true
	s := &layerSheet{SpanTable: tables.NewSpanTable(spec, w.meta, w.Offsets), spec: spec}
	columns := tables.Columns(s.Header("note_no", "part", "extra", "error", "exact"))
	for _, f := range s.Fields {
		column := &columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == f.Heading })]
		switch a, _ := spec.Attribute(f.Name); {
		case f.Kind != tables.AttributeField:
			column.Text = true
		case a.Type == sdk.Bool:
			column.Choices = []string{"TRUE", "FALSE"}
		case a.Type != sdk.Number:
			column.Text, column.Choices = true, s.Schema.Values[f.Name]
		}
	}
	// A layer of that name must not take the place of the notes' own sheet.
	name := cmp.Or(spec.Name, "documents")
	if strings.EqualFold(name, "notes") {
		name += " layer"
	}
	s.rows, w.sheets = w.book.AddSheet(name, columns), append(w.sheets, s)
}

func (w *writer) document(d *sdk.Document) error {
	w.count++
	w.writeNote(d)
	for _, l := range d.Layers() {
		if !w.passed[l.Name()] && len(w.order) < jsonl.MaxNames {
			w.order = append(w.order, l.Name())
			w.offerSheet(l.Spec())
		}
	}
	w.offsets = w.offsets[:0]
	for _, s := range w.sheets {
		l := d.Layer(s.Layer)
		if l.Len() > 0 {
			s.spec = display.Merge(s.spec, l.Spec())
		}
		unlisted, twins := s.Unlisted(l.Spec()), map[sdk.Range]int{}
		var exact exactSpan
		for row := range s.Rows(d) {
			part := ""
			if row.Names > 0 {
				part = fmt.Sprintf("%d of %d", row.Name+1, row.Names)
			}
			if row.Span != nil && row.Name == 0 {
				exact = w.exact(d, s, row, unlisted, twins[row.Span.Range])
				twins[row.Span.Range]++
			}
			if exact.Codes = codesSum(s.SpanTable, func(i int) string { return row.Fields[i].Text }); exact.Codes == 0 {
				exact.Name = ""
			} else if exact.Name = row.Span.Text(); row.Names > 0 {
				exact.Name = display.Names(*row.Span, s.Schema)[row.Name]
			}
			s.rows.Write(append(row.Cells, tables.IntCell(w.count), tables.TextCell(part), row.Extra, tables.TextCell(d.Error), exact.cell()))
		}
	}
	return nil
}

// writeNote adds d's whole text to the notes sheet, on as many rows as it needs.
func (w *writer) writeNote(d *sdk.Document) {
	cells, extra := w.meta.Cells(d)
	exact := jsonCell(newExactNote(d.Text, w.Offsets))
	for rest, first := d.Text, true; first || rest != ""; first = false {
		var part string
		part, rest = table.CutCell(rest, table.MaxCellUnits)
		w.notes.Write(slices.Concat([]tables.Cell{tables.IntCell(w.count)}, cells,
			[]tables.Cell{tables.TextCell(part), tables.ExtraCell(extra), tables.TextCell(d.Error), exact}))
	}
}

func (w *writer) exact(d *sdk.Document, s *layerSheet, row tables.SpanRow, unlisted sdk.LayerSpec, twin int) exactSpan {
	e, span, spec := exactSpan{Twin: twin}, *row.Span, d.Layer(s.Layer).Spec()
	keep := func(name string, value any) {
		if e.Values == nil {
			e.Values = map[string]any{}
		}
		e.Values[name] = value
	}
	for _, f := range s.Fields {
		if f.Kind != tables.AttributeField || row.Names > 0 && s.IsPart(f) {
			continue
		}
		a, _ := spec.Attribute(f.Name)
		value := valueOf(span, a)
		if a.Name = f.Name; a.Type == sdk.Number || a.Type == sdk.Bool {
			continue
		}
		if read, err := parseValue(valueText(value), a, s.Schema); err != nil || !reflect.DeepEqual(read, value) {
			keep(f.Name, value)
		}
	}
	// Empty cells cannot tell a list of empty items from no list.
	for _, part := range s.Schema.Parts {
		if _, declared := s.spec.Attribute(part.Each); declared && row.Names > 0 && span.List(part.Each) == nil {
			keep(part.Each, nil)
		}
	}
	for _, a := range unlisted.Attributes {
		if value := valueOf(span, a); value != nil {
			keep(a.Name, value)
		}
	}
	for _, link := range span.Links() {
		if len(w.offsets) == 0 {
			w.offsets = w.offsets.In(w.Offsets, d.Text)
		}
		exact := exactLink{Role: link.Role, Start: int(w.offsets[link.Start]), End: int(w.offsets[link.End])}
		if link.Scored {
			exact.Score = &link.Score
		}
		e.Links = append(e.Links, exact)
	}
	return e
}

// Close finishes the workbook with its manifest.
func (w *writer) Close() error {
	m := manifest{Version: version, Offsets: w.Offsets.String(), Notes: w.notes.Names()}
	for _, name := range w.order {
		if at := slices.IndexFunc(w.sheets, func(s *layerSheet) bool { return s.Layer == name }); at >= 0 {
			s := w.sheets[at]
			m.Layers = append(m.Layers, &layerEntry{jsonl.NewSpec(s.spec), s.rows.Names(), s.Fields})
		}
	}
	return w.book.Close(jsonCell(m).Text)
}
