package concept

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

var (
	conceptHeadings = []string{"concept", "concepts", "概念", "概念名"}
	broaderHeadings = []string{"broader", "broader concepts", "上位概念", "上位"}
	wordingHeadings = []string{"wordings", "wording", "表現", "表記", "同義語", "synonyms"}
)

// headerReach is how many rows of titles may stand above the header.
const headerReach = 20

// Read reads a user's table, whose text is in that encoding if it has no byte order
// mark. It tells warn of each sheet or column that it does not read.
func Read(path, encoding string, warn func(string)) ([]Row, error) {
	reader, err := table.Open(path, table.Options{Encoding: encoding, Heading: func(cell string) bool {
		return table.Row{Cells: []string{cell}}.Column(conceptHeadings...) == 0
	}})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var rows []Row
	for sheet := range reader.EachSheet() {
		more, err := readSheet(reader, warn)
		if err != nil {
			return nil, err
		}
		if rows = append(rows, more...); len(more) == 0 && len(reader.Sheets()) > 1 {
			warn(fmt.Sprintf("%s: sheet %q has no column headed concept with rows under it, and is not read", path, sheet))
		}
	}
	for _, message := range reader.Unread() {
		warn(message)
	}
	switch n := reader.Undecoded(); {
	case n > 0:
		return nil, fmt.Errorf("%s: %d characters are not in the encoding %s; name the right one", path, n, encoding)
	case len(rows) == 0:
		return nil, fmt.Errorf("%s: found no concept; give a table with the headings concept, wordings, broader and icd10, such as 発熱,熱発 フィーバー,,R509", path)
	}
	return rows, nil
}

// columns says which cells of a row hold what. One that the table lacks is -1.
type columns struct{ concept, code, broader, wordings int }

func readSheet(reader *table.Reader, warn func(string)) (rows []Row, err error) {
	at := columns{concept: -1}
	for seen := 0; at.concept >= 0 || seen <= headerReach; seen++ {
		cells, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, err
		case at.concept < 0:
			at = columns{cells.Column(conceptHeadings...), cells.Column(icd.CodeHeadings...), cells.Column(broaderHeadings...), cells.Column(wordingHeadings...)}
			for i, cell := range cells.Cells {
				if at.concept >= 0 && strings.TrimSpace(cell) != "" && i != at.concept && i != at.code && i != at.broader && i != at.wordings {
					warn(fmt.Sprintf("%s: column %d is not read; those that are have the headings concept, wordings, broader and icd10", reader.Place(cells.Line), i+1))
				}
			}
		case cells.Column(conceptHeadings...) != at.concept:
			row, err := at.row(cells)
			// A merged cell shows its concept beside several rows.
			if row.Concept == "" && len(rows) > 0 && reader.MergedWithAbove(cells.Line, at.concept) {
				row.Concept = rows[len(rows)-1].Concept
			}
			if err == nil && row.Concept == "" {
				err = fmt.Errorf("column %d holds no concept; write one, or delete the row", at.concept+1)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", reader.Place(cells.Line), err)
			}
			rows = append(rows, row)
		}
	}
	return nil, nil
}

func (at columns) row(cells table.Row) (Row, error) {
	row := Row{Concept: strings.TrimSpace(cells.Cell(at.concept)), Broader: items(cells.Cell(at.broader)), Wordings: items(cells.Cell(at.wordings))}
	code, ok := icd.ParseCodes(cells.Cell(at.code))
	if !ok {
		return row, fmt.Errorf("column %d holds no ICD-10 code; write one such as R509 or R50.9, or leave the cell empty", at.code+1)
	}
	if row.Code = code; code == "" && strings.TrimSpace(cells.Cell(at.code)) != "" {
		row.Code = NoCode
	}
	return row, nil
}

func items(cell string) []string {
	return strings.FieldsFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("、，,;；|", r) })
}
