package server

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/host/internal/count"
)

// guessRows is how many rows of a sheet its layout is guessed from.
const guessRows = 1000

// A layout says where a sheet seems to have its notes. The page shows it for the user to check.
type layout struct {
	// Header is the header's place among the rows that are not blank, or -1 if there is none.
	Header int `json:"header"`
	Text   int `json:"text"`
	// evidence grows with how much the text column reads like notes: first by its prose, and then by its cells' length.
	evidence [2]int
}

// prose tells sentences from names, addresses and codes, by their punctuation and by how often hiragana follow another script.
// The cap keeps one paragraph on a cover sheet from outweighing a column of short notes.
func prose(cell string) int {
	signs, before := 0, ' '
	for _, r := range cell {
		if strings.ContainsRune("。、｡､", r) || unicode.Is(unicode.Hiragana, r) && unicode.In(before, unicode.Han, unicode.Katakana, unicode.Latin) {
			signs++
		}
		before = r
	}
	return min(signs, 5)
}

// sentence is the prose from which a cell is taken for a note and not a heading or a name.
const sentence = 2

func (r previewRow) cell(column int) string {
	if column < len(r.Cells) {
		return strings.TrimSpace(r.Cells[column])
	}
	return ""
}

func (r previewRow) filled() (cells int) {
	for column := range r.Cells {
		if r.cell(column) != "" {
			cells++
		}
	}
	return cells
}

// hasValue reports whether a cell is a date, a number or an id, as no column's name is.
func (r previewRow) hasValue() bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool {
		key := count.Key(cell)
		_, isDate := count.ParseDate(key)
		return isDate || numberOrID.MatchString(key)
	})
}

var numberOrID = regexp.MustCompile(`^([\d.,:-]*\d|[[:graph:]]*\d{3}[[:graph:]]*)$`)

func guessLayout(rows []previewRow) layout {
	l := layout{Header: -1}
	columns, widest, withValues := 0, 0, 0
	for _, row := range rows {
		columns, widest = max(columns, len(row.Cells)), max(widest, row.filled())
		if row.hasValue() {
			withValues++
		}
	}
	for column := range columns {
		if evidence := weigh(rows, column, widest); slices.Compare(evidence[:], l.evidence[:]) > 0 {
			l.Text, l.evidence = column, evidence
		}
	}
	// The header is the widest row of names above the data. Titles and remarks are mostly narrower than half the table.
	best := 0
	for i, row := range rows {
		text, width := row.cell(l.Text), row.filled()
		isNote := prose(text) >= sentence
		switch {
		case 2*width < widest:
		case isNote || text != "" && row.hasValue() && l.Header >= 0:
			return l
		case row.hasValue():
		// Where the data have values, the lower of two rows without any is the header. Elsewhere it may be a short note.
		case width > best || width == best && 3*withValues >= len(rows):
			l.Header, best = i, width
		}
	}
	return l
}

// weigh returns the evidence that a column holds notes. A narrow row counts for less, since it may be a remark above the table.
func weigh(rows []previewRow, column, widest int) (evidence [2]int) {
	seen := map[string]bool{}
	for _, row := range rows {
		cell := row.cell(column)
		// A stock phrase on every row counts once.
		if signs := prose(cell); signs >= sentence && !seen[cell] {
			evidence[0] += 100 * signs * row.filled() * row.filled() / (widest * widest)
			seen[cell] = true
		}
		for _, r := range cell {
			if r > unicode.MaxASCII {
				evidence[1]++
			}
		}
	}
	evidence[1] = 100 * evidence[1] / len(rows)
	return evidence
}
