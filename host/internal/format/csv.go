package format

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

type delimitedWriter struct {
	out                *output
	separator, lineEnd string
}

// newCSV writes what Excel does, which takes a file with no byte order mark for CP932.
func newCSV(out *output) rowWriter {
	out.print("\uFEFF")
	return delimitedWriter{out, ",", "\r\n"}
}

func newTSV(out *output) rowWriter { return delimitedWriter{out, "\t", "\n"} }

func (w delimitedWriter) row(cells []cell) {
	for i, c := range cells {
		if i > 0 {
			w.out.print(w.separator)
		}
		switch {
		case c.kind == table.Text && looksLikeFormula(c.text):
			w.out.buffer = appendQuoted(w.out.buffer, "'"+c.text)
		// In some countries Excel splits at semicolons, and what follows one would start a cell.
		case strings.ContainsAny(c.text, "\"\r\n\t;") || strings.Contains(c.text, w.separator):
			w.out.buffer = appendQuoted(w.out.buffer, c.text)
		default:
			w.out.print(c.text)
		}
	}
	w.out.print(w.lineEnd)
}

func (delimitedWriter) close() error { return nil }

var negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// looksLikeFormula reports whether a spreadsheet might run text if it were typed into a cell.
func looksLikeFormula(text string) bool {
	if text == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.IndexByte("\t\r\n", text[0]) >= 0 || strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber.MatchString(text)
}
