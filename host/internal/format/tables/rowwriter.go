package tables

import (
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A RowWriter writes a table, header first.
type RowWriter interface {
	Row([]Cell)
	Close() error
}

// ChooseRowWriter returns the kind of table that the path's extension asks for, or usual, whose extension is ext.
// A workbook's sheet gets that name.
func ChooseRowWriter(out *stream.Output, name string, usual RowWriter, ext string) (RowWriter, error) {
	switch extension := stream.Extension(out.Path); extension {
	case ext:
	case ".csv", ".tsv", ".xlsx":
		return newRowWriter(out, extension[1:], name)
	}
	return usual, nil
}

// newRowWriter returns a writer of csv, of tsv, or of an xlsx workbook with one sheet of that name.
func newRowWriter(out *stream.Output, format, name string) (RowWriter, error) {
	switch format {
	case "csv":
		return NewCSV(out), nil
	case "tsv":
		return NewTSV(out), nil
	}
	book, err := NewBook(out)
	return &oneSheet{book: book, name: name}, err
}

// A delimitedWriter writes CSV or TSV. Package csv will not do: it cannot be told to quote a cell,
// and with CRLF between rows it rewrites the line breaks inside them.
type delimitedWriter struct {
	out                *stream.Output
	separator, lineEnd string
}

// NewCSV writes what Excel does, which takes a file with no byte order mark for CP932.
func NewCSV(out *stream.Output) RowWriter {
	out.Print("\uFEFF")
	return delimitedWriter{out, ",", "\r\n"}
}

// NewBareCSV writes CSV with no byte order mark, which a database would load as data.
func NewBareCSV(out *stream.Output) RowWriter { return delimitedWriter{out, ",", "\n"} }

// NewTSV returns a writer of tab-separated rows.
func NewTSV(out *stream.Output) RowWriter { return delimitedWriter{out, "\t", "\n"} }

func (w delimitedWriter) Row(cells []Cell) {
	for i, c := range cells {
		if i > 0 {
			w.out.Print(w.separator)
		}
		switch {
		case c.Kind == table.Text && table.LooksLikeFormula(c.Text):
			w.out.Buffer = corpus.AppendQuoted(w.out.Buffer, "'"+c.Text)
		// In some countries Excel splits at semicolons, and what follows one would start a cell.
		case strings.ContainsAny(c.Text, "\"\r\n\t;") || strings.Contains(c.Text, w.separator):
			w.out.Buffer = corpus.AppendQuoted(w.out.Buffer, c.Text)
		default:
			w.out.Print(c.Text)
		}
	}
	w.out.Print(w.lineEnd)
}

func (delimitedWriter) Close() error { return nil }
