package tables

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// WriteOMOP writes the NOTE_NLP table of OMOP CDM 5.4, with no byte order mark, which databases would load as data.
func WriteOMOP(out *stream.Output) (stream.Encoder, error) {
	w, err := ChooseRowWriter(out, "note_nlp", delimitedWriter{out, ",", "\n"}, ".csv")
	if err != nil {
		return stream.Encoder{}, err
	}
	w.Row(TextCells("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id",
		"note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal", "term_modifiers"))
	system, today := strings.TrimSpace("kaiseki "+out.Version), time.Now().Format(time.DateOnly)
	var offsets offset.Runes
	count, warned := 0, false
	return stream.Encoder{Finish: w.Close, Encode: func(d *sdk.Document) error {
		if out.WarnIfFailed(d) || d.Layer("findings").Len() == 0 {
			return nil
		}
		if _, err := strconv.ParseInt(d.ID, 10, 64); err != nil && !warned {
			out.WarnAbout(d, "NOTE_NLP takes only whole numbers as note_id; give the NOTE table's note_id as --id-column")
			warned = true
		}
		offsets = offsets.Of(d.Text)
		sentences := NewContexts(d)
		for f := range d.Layer("findings").All() {
			exists := "N"
			if cmp.Or(f.String("certainty"), "positive") == "positive" && cmp.Or(f.String("subject"), "patient") == "patient" {
				exists = "Y"
			}
			snippet := sentences.Around(f.Range, 100)
			for _, name := range display.FindingNames(f) {
				count++
				w.Row([]Cell{
					IntCell(count), TextCell(d.ID), {}, varchar(snippet, 250), TextCell(strconv.Itoa(int(offsets[f.Start]))), varchar(name.Name, 250), {}, {},
					varchar(system, 250), TextCell(today), {}, TextCell(exists), varchar(f.String("time"), 50), varchar(termModifiers(f, name), 2000),
				})
			}
			out.Spill()
		}
		return nil
	}}, nil
}

// varchar cuts text to fit a column, with room for the quote that keeps it from being a formula.
func varchar(text string, length int) Cell {
	part, _ := cutCell(stream.OneLine.Replace(text), length-1)
	return TextCell(part)
}

var modifierValue = strings.NewReplacer(",", "，", "=", "＝")

func termModifiers(f sdk.Span, name display.FindingName) string {
	var modifiers []string
	for _, m := range [][2]string{
		{"certainty", f.String("certainty")}, {"subject", f.String("subject")}, {"section", f.String("section")},
		{"icd10", name.ICD10}, {"standard_name", name.StandardName},
	} {
		if m[1] != "" {
			modifiers = append(modifiers, m[0]+"="+modifierValue.Replace(m[1]))
		}
	}
	return strings.Join(modifiers, ",")
}

// ChooseRowWriter returns the kind of table that the path's extension asks for, or usual, whose extension is ext.
func ChooseRowWriter(out *stream.Output, name string, usual RowWriter, ext string) (RowWriter, error) {
	switch stream.Extension(out.Path) {
	case ext:
	case ".csv":
		return NewCSV(out), nil
	case ".tsv":
		return NewTSV(out), nil
	case ".xlsx":
		book, err := newWorkbook(out)
		if err != nil {
			return nil, err
		}
		book.name = name
		return book, nil
	}
	return usual, nil
}
