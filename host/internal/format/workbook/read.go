package workbook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// Read reads a csv, tsv or xlsx file: as documents with their layers if it is one of kaiseki's
// workbooks and no sheet is asked for, and otherwise as a user's table of notes.
func Read(s *stream.Source) (stream.Decoder, error) {
	rows, err := tables.Open(s)
	if err != nil {
		return nil, err
	}
	var b *book
	if s.In.Options.Sheet == "" {
		if b, err = open(rows); err != nil && !strings.HasPrefix(err.Error(), s.Name) {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		} else if err != nil {
			return nil, err
		}
	}
	if b == nil {
		return tables.ReadNotes(s, rows)
	}
	r := &reader{Source: s, book: b, byID: map[string][]*note{}, byNumber: map[string]*note{}}
	if r.unit, err = offset.ParseUnit(b.Offsets); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, errManifest)
	}
	return r.next, r.readSheets()
}

// A reader holds a whole workbook, since people may have sorted its rows in any way.
type reader struct {
	*stream.Source
	*book
	unit     offset.Unit
	layers   []*layer
	notes    []*note
	byID     map[string][]*note
	byNumber map[string]*note
}

// A layer is one whose sheet is still in the workbook.
type layer struct {
	tables.SpanTable
	spec   sdk.LayerSpec
	sheets []*sheet
}

// A note is a document of the notes sheet, with the rows that the other sheets give it.
type note struct {
	*sdk.Document
	exact *exactNote // nil if the workbook has none for it
	// shifted says that the text has changed in length, so that offsets may point to other words.
	shifted bool
	rows    map[*layer][]*spanRow
	unit    offset.Unit
	bytes   offset.Bytes // made when first needed
}

func (r *reader) readSheets() error {
	notes, err := r.takeSheets()
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	if err := r.eachRow(notes, r.addNote); err != nil {
		return err
	}
	for _, n := range r.notes {
		if n.exact != nil {
			var same bool
			n.Text, same = n.exact.restore(n.Text, r.unit)
			n.shifted = !same
		}
	}
	for _, l := range r.layers {
		if err := r.eachRow(l.sheets, func(row namedRow) error { return r.addRow(l, row) }); err != nil {
			return err
		}
	}
	for _, s := range r.sheets {
		// A workbook with no layer has a sheet that repeats the notes.
		if !s.taken && !s.empty && s.number < len(r.rows.Sheets()) && (len(r.layers) > 0 || s.name != "documents") {
			r.In.Note("sheets not read, since they are not those that kaiseki wrote to be corrected", 1, fmt.Sprintf("%s, sheet %q", r.Name, s.name))
		}
	}
	return nil
}

// takeSheets finds the sheets of each layer, and returns those of the notes. A sheet that has lost its name is known by its columns.
func (r *reader) takeSheets() (notes []*sheet, err error) {
	notes = r.take(r.Notes)
	var all []*layer
	for _, e := range r.Layers {
		spec := e.LayerSpec()
		all = append(all, &layer{tables.SpanTable{Layer: e.Name, Schema: layers.Schema(spec), Fields: e.Fields}, spec, r.take(e.Sheets)})
	}
	if notes == nil {
		if notes, err = r.takeRenamed(r.Notes[0], (*sheet).isNotes); err != nil {
			return nil, err
		}
	}
	for i, l := range all {
		if l.sheets == nil {
			l.sheets, err = r.takeRenamed(r.Layers[i].Sheets[0], func(s *sheet) bool {
				return s.has("part") && !slices.ContainsFunc(l.Fields, func(f tables.Field) bool { return !s.has(f.Heading) && !l.isEvidence(f) })
			})
		}
		switch {
		case err != nil:
			return nil, err
		case l.sheets != nil:
			r.layers = append(r.layers, l)
			for _, f := range l.Fields {
				if s := l.sheets[0]; !s.has(f.Heading) && !s.empty && !l.isEvidence(f) {
					r.In.Note("columns that are gone from their sheets, so that no span has that value", 1, fmt.Sprintf("%s, sheet %q, %q", r.Name, s.name, f.Heading))
				}
			}
		case r.Version > 1:
			r.In.Note("layers left out because their sheets are gone", 1, fmt.Sprintf("%s, %q", r.Name, l.Layer))
		}
	}
	return notes, nil
}

func (l *layer) isEvidence(f tables.Field) bool {
	return f.Kind == tables.AttributeField && slices.Contains(l.Schema.Evidence, f.Name)
}

func (r *reader) addNote(row namedRow) error {
	number, id, text := row.get("note_no"), row.get("id"), row.raw("text")
	if n := r.byNumber[number]; n != nil && strings.TrimSpace(n.ID) == id {
		// Only a text that fills its cell goes on in another. It is no shorter than half of one, even if it has lost its CRs.
		switch full := offset.UTF16.Count(n.Text) >= table.MaxCellUnits/2; {
		case full && (n.exact == nil || r.unit.Count(n.Text) < n.exact.Length):
			n.Text += text
		case text == n.Text:
			r.In.Note("rows of the notes sheet skipped as copies of another", 1, r.rows.Place(row.Line))
		default:
			return errors.New("an earlier row has this note_no and id with another text; for a new note leave note_no empty, or else delete one of them")
		}
		if len(n.Text) > sdk.MaxDocumentBytes {
			return stream.ErrTooLong
		}
		return nil
	}
	if len(text) > sdk.MaxDocumentBytes {
		return stream.ErrTooLong
	}
	n := &note{Document: &sdk.Document{ID: row.raw("id"), Text: text, Error: row.raw("error")}, unit: r.unit}
	own := []int{row.column("note_no"), row.column("id"), row.column("text"), row.column("extra"), row.column("error")}
	// In format 1, a column of that name is the user's, and stands before the text.
	if c := row.column("exact"); r.Version > 1 || c > row.column("text") {
		if own = append(own, c); json.Unmarshal([]byte(row.Cell(c)), &n.exact) != nil {
			n.exact = nil
		}
	}
	for c, name := range row.header.Cells {
		if name != "" && !slices.Contains(own, c) {
			n.Meta = append(n.Meta, sdk.Field{Name: strings.TrimPrefix(name, tables.MetaPrefix), Value: tables.CellValue(row.Row, c)})
		}
	}
	if extra := jsonl.Value(row.get("extra")); json.Valid([]byte(extra)) && extra.IsObject() {
		for name, value := range extra.Members() {
			n.Meta = append(n.Meta, sdk.Field{Name: name, Value: jsonl.MetaValue(value)})
		}
	}
	r.notes, r.byID[id] = append(r.notes, n), append(r.byID[id], n)
	// Typed into a cell, the id 007 becomes the number 7.
	if bare := strings.TrimLeft(id, "0"); bare != id {
		r.byID["#"+bare] = append(r.byID["#"+bare], n)
	}
	if number != "" && r.byNumber[number] == nil {
		r.byNumber[number] = n
	}
	return nil
}

// candidates returns the notes that a row may belong to. Ids need not be unique, as when they are patients'.
func (r *reader) candidates(row namedRow) []*note {
	id := row.get("id")
	if numbered := r.byNumber[row.get("note_no")]; numbered != nil && (id == "" || id == strings.TrimSpace(numbered.ID)) {
		return []*note{numbered}
	}
	if r.byID[id] == nil && row.Kind(row.column("id")) == table.Number {
		return r.byID["#"+strings.TrimLeft(id, "0")]
	}
	return r.byID[id]
}

// addRow gives a row of a layer's sheet to its note. A mistake in the row fails that note alone.
func (r *reader) addRow(l *layer, cells namedRow) error {
	row, fault := l.readRow(cells, r.rows.Place(cells.Line), r.In)
	if row == nil {
		return nil
	}
	if number := cells.get("note_no"); number != "" && r.byNumber[number] == nil && cells.get("start") != "" && len(r.byNumber) > 0 {
		r.In.Note("rows skipped because their note is gone from the notes sheet", 1, row.place)
		return nil
	}
	notes := r.candidates(cells)
	if len(notes) > 1 && row.words != "" {
		holders := slices.DeleteFunc(slices.Clone(notes), func(n *note) bool { return tables.Occurrences(n.Text, strings.TrimSpace(row.words)) == nil })
		if len(holders) > 1 {
			fault = fmt.Errorf("the words occur in %d notes with this id; fill in note_no from the notes sheet", len(holders))
		}
		notes = append(holders, notes...)
	}
	if notes == nil {
		return errors.New("no note has this row's id; copy the id from the notes sheet")
	}
	n := notes[0]
	if fault != nil {
		n.Fail(fmt.Errorf("%s: %w", row.place, fault))
		return nil
	}
	if n.rows == nil {
		n.rows = map[*layer][]*spanRow{}
	}
	n.rows[l] = append(n.rows[l], row)
	return nil
}

func (r *reader) next() (*sdk.Document, error) {
	if len(r.notes) == 0 {
		return nil, io.EOF
	}
	n := r.notes[0]
	if r.notes = r.notes[1:]; n.Error == "" {
		if err := n.makeLayers(r.layers, r.In); err != nil {
			n.Fail(err)
			n.RemoveLayers()
		}
	}
	d := n.Document
	*n = note{}
	return d, nil
}
