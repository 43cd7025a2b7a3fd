package tables

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

type delimitedWriter struct {
	out                *stream.Output
	separator, lineEnd string
}

// NewCSV writes what Excel does, which takes a file with no byte order mark for CP932.
func NewCSV(out *stream.Output) RowWriter {
	out.Print("\uFEFF")
	return delimitedWriter{out, ",", "\r\n"}
}

// NewTSV returns a writer of tab-separated rows.
func NewTSV(out *stream.Output) RowWriter { return delimitedWriter{out, "\t", "\n"} }

func (w delimitedWriter) Row(cells []Cell) {
	for i, c := range cells {
		if i > 0 {
			w.out.Print(w.separator)
		}
		switch {
		case c.kind == table.Text && looksLikeFormula(c.Text):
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

var negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// looksLikeFormula reports whether a spreadsheet might run text if it were typed into a cell.
func looksLikeFormula(text string) bool {
	if text == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.IndexByte("\t\r\n", text[0]) >= 0 || strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber.MatchString(text)
}
