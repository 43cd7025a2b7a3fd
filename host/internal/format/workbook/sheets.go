package workbook

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A book is one of kaiseki's workbooks, as people have left it.
type book struct {
	*manifest
	rows   *table.Reader
	sheets []*sheet
}

// A sheet is one of a book's.
type sheet struct {
	number int
	name   string
	// header is the first row with the columns id and text. It has no cells if there is none.
	header       table.Row
	empty, taken bool
}

func (s *sheet) has(columns ...string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return s.header.Column(name) < 0 })
}

// isSpans reports whether a sheet has the columns that only the sheet of a layer has, in their places.
func (s *sheet) isSpans() bool {
	return s.has("note_no") && s.header.Column("part") == s.header.Column("note_no")+1 && s.header.Column("text") < s.header.Column("part")
}

func (s *sheet) isNotes() bool { return s.has("note_no", "extra", "error") && !s.isSpans() }

// Is reports whether a table is a workbook that kaiseki wrote and can read back.
func Is(rows *table.Reader) bool {
	b, err := open(rows)
	return b != nil || errors.Is(err, errManifest)
}

// IsResult reports whether a table is any that kaiseki wrote.
func IsResult(rows *table.Reader) bool {
	if mark, _, _ := tables.ReadMark(rows); mark >= 0 || Is(rows) {
		return true
	}
	if rows.Sheets() != nil {
		rows.UseSheet(0)
	}
	first, _ := rows.Next() // whoever reads the file will meet its fault
	return tables.IsOwnHeader(first)
}

// open returns nil, and no error, for a table that is not such a workbook.
func open(rows *table.Reader) (*book, error) {
	mark, content, err := tables.ReadMark(rows)
	if err != nil || rows.Sheets() == nil || mark >= 0 && content == "" {
		return nil, err
	}
	b := &book{manifest: firstManifest(), rows: rows}
	if mark >= 0 {
		if b.manifest, err = parseManifest(content); err != nil {
			return nil, err
		}
	}
	for number, name := range tables.AllSheets(rows) {
		s := &sheet{number: number, name: name, empty: true, taken: number == mark}
		b.sheets = append(b.sheets, s)
		rows.UseSheet(number)
		for range tables.MaxTitleRows {
			row, err := rows.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			if s.empty = false; row.Column("id") >= 0 && row.Column("text") >= 0 {
				s.header = row
				break
			}
		}
	}
	hasNotes, hasSpans := slices.ContainsFunc(b.sheets, (*sheet).isNotes), slices.ContainsFunc(b.sheets, (*sheet).isSpans)
	named := b.named(b.Notes[0])
	switch {
	case mark < 0:
		// Format 1 is known by its two sheets together. People may have renamed one, or deleted some of its columns.
		spans := b.named(b.Layers[0].Name)
		if (hasSpans || spans != nil && spans.has(b.Layers[0].Schema.Label)) && (hasNotes || named != nil && named.has("note_no")) {
			return b, nil
		}
	case hasNotes || named != nil:
		return b, nil
	case hasSpans:
		return nil, errors.New(`the sheet "notes", which held the whole texts, is gone; copy it from the workbook that kaiseki wrote`)
	}
	return nil, nil
}

func (b *book) named(name string) *sheet {
	if at := slices.IndexFunc(b.sheets, func(s *sheet) bool { return strings.EqualFold(s.name, name) }); at >= 0 {
		return b.sheets[at]
	}
	return nil
}

// take returns the sheets of those names that are still there.
func (b *book) take(names []string) (sheets []*sheet) {
	for _, name := range names {
		if s := b.named(name); s != nil && !s.taken {
			s.taken, sheets = true, append(sheets, s)
		}
	}
	return sheets
}

// takeRenamed returns the one sheet that fits among those that are not taken, or none.
func (b *book) takeRenamed(oldName string, fits func(*sheet) bool) ([]*sheet, error) {
	var names []string
	for _, s := range b.sheets {
		if !s.taken && fits(s) {
			names = append(names, s.name)
		}
	}
	if len(names) > 1 {
		return nil, fmt.Errorf("no sheet is named %q, and it could be any of %q; give that name to the one to read", oldName, names)
	}
	return b.take(names), nil
}

// A namedRow is a row whose cells go by their column's name.
type namedRow struct {
	table.Row
	header  table.Row
	columns map[string]int
}

func (r namedRow) column(name string) int {
	c, ok := r.columns[name]
	if !ok {
		c = r.header.Column(name)
		r.columns[name] = c
	}
	return c
}

func (r namedRow) raw(name string) string { return r.Cell(r.column(name)) }

func (r namedRow) get(name string) string { return strings.TrimSpace(r.raw(name)) }

// eachRow visits the rows under the headers of sheets.
func (b *book) eachRow(sheets []*sheet, visit func(namedRow) error) error {
	for len(sheets) > 0 {
		s := sheets[0]
		b.rows.UseSheet(s.number)
		if s.header.Cells == nil && !s.empty {
			return fmt.Errorf(`%s: the header must have the columns "id" and "text"; put them back`, b.rows.Place(1))
		}
		named := namedRow{header: s.header, columns: map[string]int{}}
		for {
			row, err := b.rows.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			if named.Row = row; row.Line > s.header.Line && !slices.Equal(row.Cells, s.header.Cells) {
				if err := visit(named); err != nil {
					return fmt.Errorf("%s: %w", b.rows.Place(row.Line), err)
				}
			}
		}
		// Format 1 does not list the sheets that go on from a full one, and numbers them by their place.
		if sheets = sheets[1:]; b.Version == 1 && named.Line > 1<<19 {
			stem, _, _ := strings.Cut(s.name, " ")
			sheets = b.take([]string{fmt.Sprintf("%s %d", stem, s.number+2)})
		}
	}
	return nil
}
