// Package omop writes findings as the NOTE_NLP table of OMOP CDM 5.4.
package omop

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"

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
	rows          tables.RowWriter
	system, today string
	offsets       offset.Table
	count         int
	noteIDs       map[int64]bool
	warned        map[string]bool
}

// Write writes NOTE_NLP as CSV, or as the table that the path's extension asks for.
func Write(out *stream.Output) (stream.Encoder, error) {
	rows, err := tables.ChooseRowWriter(out, "note_nlp", tables.NewBareCSV(out), ".csv")
	if err != nil {
		return stream.Encoder{}, err
	}
	rows.Row(tables.TextCells("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id",
		"note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal", "term_modifiers"))
	w := &writer{
		Output: out, rows: rows, system: strings.TrimSpace("kaiseki " + out.Version), today: time.Now().Format(time.DateOnly),
		noteIDs: map[int64]bool{}, warned: map[string]bool{},
	}
	return stream.Encoder{Encode: w.document, Finish: rows.Close}, nil
}

func (w *writer) document(d *sdk.Document) error {
	findings := d.Layer("findings")
	if w.WarnIfFailed(d) || findings.Len() == 0 {
		return nil
	}
	id, schema, sentences := w.noteID(d), layers.Schema(findings.Spec()), tables.NewContexts(d)
	w.offsets = w.offsets.In(w.Offsets, d.Text)
	for f := range findings.All() {
		exists := "N"
		if cmp.Or(f.String("certainty"), "positive") == "positive" && cmp.Or(f.String("subject"), "patient") == "patient" {
			exists = "Y"
		}
		ranges := []sdk.Range{f.Range}
		if names := display.Names(f, schema); len(names) > 0 {
			ranges = display.NameRanges(d.Text, f.Range, names)
		}
		for i, r := range ranges {
			words := withoutMark(d.Text[r.Start:r.End])
			r.Start = r.End - len(words)
			var modifiers []string
			for _, key := range []string{"certainty", "subject", "section", "icd10", "standard_name", "name", "concepts", "when"} {
				value := display.PartText(f, findings, schema, key, i)
				if key == "name" && value == words {
					continue
				}
				if value != "" {
					modifiers = append(modifiers, key+"="+modifierValue.Replace(value))
				}
			}
			w.count++
			w.rows.Row([]tables.Cell{
				tables.IntCell(w.count), tables.TextCell(id), {}, varchar(withoutMark(stream.OneLine.Replace(sentences.Around(r, 100))), 250),
				tables.TextCell(strconv.Itoa(int(w.offsets[r.Start]))), varchar(words, 250), {}, {}, varchar(w.system, 250), tables.TextCell(w.today), {},
				tables.TextCell(exists), varchar(f.String("time"), 50), varchar(strings.Join(modifiers, ","), 2000),
			})
		}
		w.Spill()
	}
	return nil
}

var modifierValue = strings.NewReplacer(",", "，", "=", "＝", display.ListSeparator, "|", "\r", " ", "\n", " ")

// noteID returns the key of the document's row in the NOTE table, and warns once of each way in which it can be no such key.
func (w *writer) noteID(d *sdk.Document) string {
	id, numbered := d.ID, w.Numbered != nil && w.Numbered()
	for _, f := range d.Meta {
		if !w.IDsChosen && table.Fold(f.Name) == "noteid" {
			id, numbered = strings.TrimSpace(jsonl.FieldText(f.Value)), false
			break
		}
	}
	fault := ""
	switch number, err := strconv.ParseInt(id, 10, 32); {
	case errors.Is(err, strconv.ErrRange):
		fault = "note_id is an integer of 32 bits, up to 2147483647, and this id is larger; the database's column must be a bigint to take it"
	case err != nil:
		fault = "NOTE_NLP takes only whole numbers as note_id; give the NOTE table's note_id as --id-column"
	case numbered:
		fault = "the input has no ids, so note_id is only the number of the row or line; give the NOTE table's note_id as --id-column"
	case w.noteIDs[number]:
		fault = "an earlier note has the same id, so it cannot be the NOTE table's note_id; give that as --id-column"
	default:
		w.noteIDs[number] = true
	}
	if fault != "" && !w.warned[fault] {
		w.WarnAbout(d, fault)
		w.warned[fault] = true
	}
	return id
}

// withoutMark starts text after a bullet or sign such as "- ". With it a spreadsheet would run the cell as a formula,
// and the quote that prevents that would reach the database.
func withoutMark(text string) string {
	if !table.LooksLikeFormula(text) {
		return text
	}
	return cmp.Or(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || table.LooksLikeFormula(string(r)) }), text)
}

// varchar cuts text to fit a column, with room for the quote that a text of nothing but signs needs.
func varchar(text string, length int) tables.Cell {
	part, _ := table.CutCell(text, length-1)
	return tables.TextCell(part)
}
