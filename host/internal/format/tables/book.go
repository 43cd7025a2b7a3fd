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

// Every workbook that kaiseki writes has a hidden sheet that marks it as such. A sheet, unlike a
// property of the file, survives every program that edits workbooks.
const (
	markSheet   = "kaiseki"
	markHeading = "Written by kaiseki, which needs this sheet to read the workbook back"
)

// A Book is a workbook on its way to an output.
type Book struct {
	*table.WorkbookWriter
	out *stream.Output
}

// outputWriter lets a library write to an output.
type outputWriter struct{ out *stream.Output }

func (w outputWriter) Write(p []byte) (int, error) {
	w.out.Buffer = append(w.out.Buffer, p...)
	w.out.Spill()
	return len(p), w.out.Err
}

// NewBook starts a workbook.
func NewBook(out *stream.Output) (*Book, error) {
	if out.Terminal {
		return nil, stream.Usagef("a workbook cannot go to a terminal; give -o and a name that ends in .xlsx")
	}
	if stream.Extension(out.Path) == ".xlsm" {
		return nil, stream.Usagef("%s: kaiseki writes no macros, so Excel would refuse this name; end it in .xlsx", out.Path)
	}
	return &Book{table.NewWorkbookWriter(outputWriter{out}), out}, nil
}

// Close marks the workbook as kaiseki's and finishes it. [ReadMark] gives the content back.
func (b *Book) Close(content string) error {
	mark := b.AddSheet(markSheet, []table.Column{{Name: markHeading, Width: 80}})
	mark.Hidden = true
	for content != "" {
		var part string
		part, content = table.CutCell(content, table.MaxCellUnits)
		mark.Write(TextCells(part))
	}
	if b.Cut > 0 && b.out.Warn != nil {
		b.out.Warn(fmt.Sprintf("cells cut to the %d characters that Excel allows: %d", table.MaxCellUnits, b.Cut))
	}
	return b.WorkbookWriter.Close()
}

// AllSheets returns the names of a workbook's sheets, the hidden ones included, as UseSheet numbers them.
func AllSheets(rows *table.Reader) []string { return slices.Concat(rows.Sheets(), rows.HiddenSheets()) }

// ReadMark returns the number of the sheet that marks a workbook as kaiseki's, or -1, and what it holds.
func ReadMark(rows *table.Reader) (sheet int, content string, err error) {
	for sheet, name := range AllSheets(rows) {
		if !strings.HasPrefix(name, markSheet) {
			continue
		}
		rows.UseSheet(sheet)
		if row, err := rows.Next(); err != nil || row.Cell(0) != markHeading {
			continue
		}
		var joined strings.Builder
		for {
			row, err := rows.Next()
			if errors.Is(err, io.EOF) {
				return sheet, joined.String(), nil
			} else if err != nil {
				return -1, "", err
			}
			joined.WriteString(row.Cell(0))
		}
	}
	return -1, "", nil
}

// IsOwnHeader reports whether a row is the header of a table that kaiseki wrote. CSV has no place
// for a mark, so a span table is known by its exact first and last columns, and so are NOTE_NLP and counts.
func IsOwnHeader(row table.Row) bool {
	cells := "\n" + strings.Join(row.Cells, "\n") + "\n"
	return strings.HasPrefix(cells, "\nid\n") && (strings.HasSuffix(cells, "\nextra\nerror\n") || strings.Contains(cells, "\nextra\nerror\nexact\n")) ||
		strings.HasPrefix(cells, "\nnote_nlp_id\nnote_id\n") || strings.Contains(cells, "\nmentions\ndocuments\nall_documents\n")
}

var columnWidths = map[string]int{"text": 24, "name": 18, "sentence": 60}

// Columns returns the columns of a sheet with that header, which is an id, then the user's columns, and ours from "text" on.
func Columns(header []Cell) []table.Column {
	columns := make([]table.Column, len(header))
	firstOwn := slices.Index(header, TextCell("text"))
	for c, name := range header {
		columns[c] = table.Column{Name: name.Text, Width: columnWidths[name.Text], Text: name.Text == "id" || c == firstOwn}
		if c < firstOwn && name.Text != "id" && name.Text != "note_no" {
			columns[c].Width = 20 // a date and time shows as #### in less
		}
	}
	return columns
}

// oneSheet is the RowWriter of a workbook that holds one table.
type oneSheet struct {
	book  *Book
	name  string
	sheet *table.SheetWriter
}

func (w *oneSheet) Row(cells []Cell) {
	if w.sheet == nil {
		w.sheet = w.book.AddSheet(w.name, Columns(cells))
	} else {
		w.sheet.Write(cells)
	}
}

func (w *oneSheet) Close() error { return w.book.Close("") }
