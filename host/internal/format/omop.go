package format

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// writeOMOP writes the NOTE_NLP table of OMOP CDM 5.4, with no byte order mark, which databases would load as data.
func writeOMOP(out *output) (encoder, error) {
	w, err := out.chooseRowWriter("note_nlp", delimitedWriter{out, ",", "\n"}, ".csv")
	if err != nil {
		return encoder{}, err
	}
	w.row(textCells("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id",
		"note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal", "term_modifiers"))
	system, today := strings.TrimSpace("kaiseki "+out.Version), time.Now().Format(time.DateOnly)
	var offsets runeOffsets
	count, warned := 0, false
	return encoder{finish: w.close, encode: func(d *sdk.Document) error {
		if out.warnIfFailed(d) || d.Layer("findings").Len() == 0 {
			return nil
		}
		if _, err := strconv.ParseInt(d.ID, 10, 64); err != nil && !warned {
			out.warn(d, "NOTE_NLP takes only whole numbers as note_id; give the NOTE table's note_id as --id-column")
			warned = true
		}
		offsets = offsets.of(d.Text)
		sentences := contexts{d.Text, sentenceRanges(d)}
		for f := range d.Layer("findings").All() {
			exists := "N"
			if cmp.Or(f.String("certainty"), "positive") == "positive" && cmp.Or(f.String("subject"), "patient") == "patient" {
				exists = "Y"
			}
			snippet := sentences.around(f.Range, 100)
			for _, name := range findingNames(f) {
				count++
				w.row([]cell{
					intCell(count), textCell(d.ID), {}, varchar(snippet, 250), textCell(strconv.Itoa(int(offsets[f.Start]))), varchar(name.name, 250), {}, {},
					varchar(system, 250), textCell(today), {}, textCell(exists), varchar(f.String("time"), 50), varchar(termModifiers(f, name), 2000),
				})
			}
			out.spill()
		}
		return nil
	}}, nil
}

// varchar cuts text to fit a column, with room for the quote that keeps it from being a formula.
func varchar(text string, length int) cell {
	part, _ := cutCell(oneLine.Replace(text), length-1)
	return textCell(part)
}

var modifierValue = strings.NewReplacer(",", "，", "=", "＝")

func termModifiers(f sdk.Span, name findingName) string {
	var modifiers []string
	for _, m := range [][2]string{
		{"certainty", f.String("certainty")}, {"subject", f.String("subject")}, {"section", f.String("section")},
		{"icd10", name.icd10}, {"standard_name", name.standardName},
	} {
		if m[1] != "" {
			modifiers = append(modifiers, m[0]+"="+modifierValue.Replace(m[1]))
		}
	}
	return strings.Join(modifiers, ",")
}

// chooseRowWriter returns the kind of table that the path's extension asks for, or usual, whose extension is ext.
func (out *output) chooseRowWriter(name string, usual rowWriter, ext string) (rowWriter, error) {
	switch extension(out.Path) {
	case ext:
	case ".csv":
		return newCSV(out), nil
	case ".tsv":
		return newTSV(out), nil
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
