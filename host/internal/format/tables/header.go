package tables

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// MaxTitleRows is how far down a sheet its header is looked for.
const MaxTitleRows = 50

// usualTextColumns are tried, in order, when no --text-column is given.
var usualTextColumns = []string{"text", "本文", "テキスト"}

// ColumnName returns the name of column c, counted from 0, where the header gives it none.
func ColumnName(c int) string { return "column " + table.ColumnLetters(c) }

// A sheet is the top of one sheet of a table. A CSV file is a single sheet with no name.
type sheet struct {
	number int
	name   string
	hidden bool
	top    []table.Row
	// header is one of top, or has the Line 0 if the sheet has none. text is its text column, or -1 if none was found.
	header table.Row
	text   int
	// given says that the user placed the header, so that a column may also go by its letter.
	given bool
}

// column returns the first of names that the sheet has, or -1.
func (s *sheet) column(names ...string) int {
	if c := s.header.Column(names...); c >= 0 || !s.given {
		return c
	}
	for c := range s.width() {
		if (table.Row{Cells: []string{ColumnName(c), table.ColumnLetters(c)}}).Column(names...) >= 0 {
			return c
		}
	}
	return -1
}

func (s *sheet) width() (cells int) {
	for _, row := range s.top {
		cells = max(cells, len(row.Cells))
	}
	return cells
}

// below returns the rows of top that are under the header.
func (s *sheet) below() []table.Row {
	return slices.DeleteFunc(slices.Clone(s.top), func(row table.Row) bool { return row.Line <= s.header.Line })
}

func filled(row table.Row) (cells int) {
	for _, cell := range row.Cells {
		if !stream.Blank(cell) {
			cells++
		}
	}
	return cells
}

// readTop reads a sheet down to its header, and some rows further.
func (r *noteReader) readTop(s *sheet) error {
	o := r.In.Options
	s.text = -1
	for len(s.top) < MaxTitleRows || s.top[len(s.top)-1].Line < o.HeaderRow {
		row, err := r.nextRow()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if len(s.top) > MaxTitleRows {
			s.top = s.top[:MaxTitleRows] // no row between here and the given header matters
		}
		s.top = append(s.top, row)
		if c := row.Column(r.textNames...); c >= 0 && (s.text < 0 || r.isBetterHeader(row, s.header)) {
			s.header, s.text = row, c
		}
		// Whoever feeds a pipe may be waiting for the answer to this row.
		if r.Size < 0 && s.name == "" && o.HeaderRow == 0 && s.text >= 0 && r.isComplete(s.header) && row.Line > s.header.Line {
			break
		}
	}
	if o.HeaderRow == 0 {
		return nil
	}
	given := sheet{number: s.number, name: s.name, hidden: s.hidden, top: s.top, given: true}
	at := slices.IndexFunc(s.top, func(row table.Row) bool { return row.Line == o.HeaderRow })
	if at >= 0 {
		given.header = s.top[at]
	}
	if given.text = given.column(r.textNames...); o.HeaderRow == stream.NoHeader && o.TextColumn == "" && s.width() == 1 {
		given.text = 0
	}
	if at < 0 && o.HeaderRow != stream.NoHeader {
		given.text = -1
	}
	// Another sheet of the workbook may have more or fewer titles.
	if given.text >= 0 || s.text < 0 || len(r.rows.Sheets()) < 2 || o.Sheet != "" {
		*s = given
	}
	return nil
}

// isComplete reports whether a row that has the text column has what else a header needs.
func (r *noteReader) isComplete(row table.Row) bool {
	id := r.In.Options.IDColumn
	return filled(row) > 1 && (id == "" || row.Column(id) >= 0)
}

// isBetterHeader compares two rows that have the text column. A title may be the same word as that column, alone or beside others.
func (r *noteReader) isBetterHeader(later, earlier table.Row) bool {
	if r.isComplete(later) != r.isComplete(earlier) {
		return r.isComplete(later)
	}
	// A note's own row may hold the word too, but it reaches no further right than its header.
	return filled(later) > filled(earlier) && reach(later) > reach(earlier)
}

func reach(row table.Row) int {
	cells := len(row.Cells)
	for cells > 0 && stream.Blank(row.Cells[cells-1]) {
		cells--
	}
	return cells
}

// chooseSheets returns the sheets that hold notes, and tells of the others.
func (r *noteReader) chooseSheets() ([]*sheet, error) {
	sheets, err := r.readTops()
	if err != nil {
		return nil, err
	}
	var found, chosen []*sheet
	for _, s := range sheets {
		if len(s.top) > 0 && !s.hidden {
			r.filledSheets++
		}
		if s.text >= 0 && !s.hidden {
			found = append(found, s)
		}
	}
	for _, s := range found {
		if id := r.In.Options.IDColumn; (id == "" || s.column(id) >= 0) && !s.isAboutOthers(found) {
			chosen = append(chosen, s)
		}
	}
	if len(chosen) == 0 {
		chosen = found // the first will say what it lacks
	}
	for _, s := range sheets {
		place := fmt.Sprintf("%s, sheet %q", r.Name, s.name)
		switch {
		case slices.Contains(chosen, s) || s.name == "" || len(s.top) == 0:
		case s.hidden && s.text >= 0:
			r.In.Note("hidden sheets of notes skipped, which --sheet reads", 1, place)
		case s.hidden:
		case s.text < 0:
			r.In.Note("sheets skipped because they lack the text column", 1, place)
		case r.In.Options.IDColumn != "" && s.column(r.In.Options.IDColumn) < 0:
			r.In.Note("sheets skipped because they lack the id column", 1, place)
		default:
			r.In.Note("sheets skipped as a legend or totals, which --sheet reads", 1, place)
		}
	}
	if len(chosen) == 0 {
		return nil, r.noTextColumn(sheets)
	}
	return chosen, nil
}

// readTops reads the top of the sheet that was asked for, or of every one.
func (r *noteReader) readTops() (sheets []*sheet, err error) {
	names, wanted := AllSheets(r.rows), r.In.Options.Sheet
	if names == nil {
		s := new(sheet)
		return []*sheet{s}, r.readTop(s)
	}
	only := table.Row{Cells: names}.Column(wanted)
	if wanted != "" && only < 0 {
		return nil, stream.Usagef("%s: no sheet is named %q; the sheets are %q", r.Name, wanted, names)
	}
	for i, name := range names {
		if wanted == "" || i == only {
			s := &sheet{number: i, name: name, hidden: wanted == "" && i >= len(r.rows.Sheets())}
			r.rows.UseSheet(i)
			if err := r.readTop(s); err != nil {
				return nil, err
			}
			sheets = append(sheets, s)
		}
	}
	return sheets, nil
}

// isAboutOthers reports whether a sheet that names the text column is a legend or the totals of one of the others.
func (s *sheet) isAboutOthers(sheets []*sheet) bool {
	numbers, words := 0, 0
	for _, row := range s.below() {
		if row.Kind(s.text) == table.Number {
			numbers++
		} else if row.Kind(s.text) == table.Text && !stream.Blank(row.Cell(s.text)) {
			words++
		}
	}
	// Totals have numbers under the name, or beside it.
	if len(sheets) > 1 && numbers > 0 && words == 0 {
		return true
	}
	return slices.ContainsFunc(sheets, func(other *sheet) bool {
		isOtherColumn := func(cell string) bool {
			return !stream.Blank(cell) && other.header.Column(cell) >= 0 && other.header.Column(cell) != other.text
		}
		if other == s || slices.ContainsFunc(s.header.Cells, isOtherColumn) {
			return false
		}
		// A legend lists the columns downwards, so the name stands in a column of names, or is no header at all.
		return s.header.Kind(s.text+1) == table.Number || slices.ContainsFunc(s.top, func(row table.Row) bool {
			return isOtherColumn(row.Cell(s.text)) || row.Line == s.header.Line-1 && filled(row) > 1 && reach(row) == reach(s.header)
		})
	})
}

// noTextColumn says why no sheet can be read. An empty table is no mistake.
func (r *noteReader) noTextColumn(sheets []*sheet) error {
	o := r.In.Options
	var widest table.Row
	for _, s := range sheets {
		if s.text >= 0 {
			return stream.Usagef("%s: only the hidden sheet %q has the text column; give --sheet to read it", r.Name, s.name)
		}
		for _, row := range s.top {
			if !s.hidden && (o.HeaderRow <= 0 || row.Line == o.HeaderRow) && filled(row) > filled(widest) {
				widest = row
			}
		}
	}
	switch {
	case !slices.ContainsFunc(sheets, func(s *sheet) bool { return len(s.top) > 0 && !s.hidden }):
		return nil
	case widest.Cells == nil:
		return stream.Usagef("%s: row %d, which --header-row names, is empty or is inside another", r.Name, o.HeaderRow)
	case o.HeaderRow == stream.NoHeader:
		return stream.Usagef("%s: with no header, --text-column takes a column's letter, from A to %s", r.Name, table.ColumnLetters(len(widest.Cells)-1))
	case o.TextColumn == "":
		return stream.Usagef("%s: say which column holds the text with --text-column%s", r.Name, listColumns(widest))
	}
	return stream.Usagef("%s: no column is named %q%s", r.Name, o.TextColumn, r.advice(widest))
}

func (r *noteReader) advice(header table.Row) string {
	if r.rows.Undecoded() > 0 {
		return "; the file does not seem to be in the encoding that --encoding names"
	}
	return listColumns(header)
}

// namedColumn returns the column of a sheet that a flag names, which must be its only one of that name.
func (r *noteReader) namedColumn(s *sheet, names ...string) (int, error) {
	c := s.column(names...)
	switch name := s.header.Cell(c); {
	case c < 0:
		return c, stream.Usagef("%s: no column is named %q%s", r.rows.Place(s.header.Line), names[0], r.advice(s.header))
	case s.header.Column(names...) >= 0 && slices.Contains(s.header.Cells[c+1:], name):
		return c, fmt.Errorf("%s: two columns are named %q; rename one", r.rows.Place(s.header.Line), strings.TrimSpace(name))
	}
	return c, nil
}
