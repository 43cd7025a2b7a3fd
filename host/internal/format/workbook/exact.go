package workbook

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
)

// The last column of every sheet is "exact". It holds, as JSON, what the cells that people read
// cannot say. Each part of it applies only while the cell that it belongs to is unchanged.

// An exactSpan is the column "exact" of a span's row.
type exactSpan struct {
	// Values holds the attributes that would not read back from their cells, such as an item with a semicolon in it.
	Values map[string]any `json:"values,omitempty"`
	// Links holds them all, since their cells have only their words.
	Links []exactLink `json:"links,omitempty"`
	// Twin tells apart spans over the same words. It counts the earlier ones.
	Twin int `json:"twin,omitempty"`
	// Name is the row's name, and Codes the checksum of what else it has for that name. They show when a row has
	// been given other words and still has the codes of the old ones, as a copied row does.
	Name  string `json:"name,omitempty"`
	Codes uint32 `json:"codes,omitempty"`
}

func (e exactSpan) cell() tables.Cell {
	if e.Values == nil && e.Links == nil && e.Twin == 0 && e.Codes == 0 {
		return tables.Cell{}
	}
	return jsonCell(e)
}

type exactLink struct {
	Role  string   `json:"role"`
	Start int      `json:"start"`
	End   int      `json:"end"`
	Score *float64 `json:"score,omitempty"`
}

// codesSum returns the checksum of a row's cells that belong to its name, or 0 if they are empty.
func codesSum(t *tables.SpanTable, cell func(field int) string) (sum uint32) {
	for i, f := range t.Fields {
		if t.IsCode(f) {
			sum = crc32.Update(sum, crc32.IEEETable, []byte(cell(i)))
		}
	}
	return sum
}

// An exactNote is the column "exact" of a note's row.
type exactNote struct {
	// Length shows whether the text still fits the offsets.
	Length int `json:"length"`
	// Breaks has a digit for each line break, its index in lineBreaks, or one digit if they are all alike. It is
	// empty if they are all LF, which is what a spreadsheet program may turn the others into when it saves.
	Breaks string `json:"breaks,omitempty"`
}

var (
	lineBreaks = []string{"\n", "\r\n", "\r"}
	toLF       = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func newExactNote(text string, unit offset.Unit) exactNote {
	note := exactNote{Length: unit.Count(text)}
	if !strings.Contains(text, "\r") {
		return note
	}
	var breaks []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\n':
			breaks = append(breaks, '0')
		case strings.HasPrefix(text[i:], "\r\n"):
			breaks, i = append(breaks, '1'), i+1
		case text[i] == '\r':
			breaks = append(breaks, '2')
		}
	}
	if bytes.Count(breaks, breaks[:1]) == len(breaks) {
		breaks = breaks[:1]
	}
	note.Breaks = string(breaks)
	return note
}

// restore returns a note's text with the line breaks that it was written with, and whether it then has the same length.
func (e exactNote) restore(text string, unit offset.Unit) (string, bool) {
	if e.Breaks == "" || strings.Trim(e.Breaks, "012") != "" || newExactNote(text, unit) == e {
		return text, unit.Count(text) == e.Length
	}
	var restored strings.Builder
	for i, line := range strings.Split(toLF.Replace(text), "\n") {
		if i > 0 {
			restored.WriteString(lineBreaks[e.Breaks[(i-1)%len(e.Breaks)]-'0'])
		}
		restored.WriteString(line)
	}
	if unit.Count(restored.String()) == e.Length {
		return restored.String(), true
	}
	return text, unit.Count(text) == e.Length
}

// jsonCell returns a cell with v as JSON.
func jsonCell(v any) tables.Cell {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return tables.Cell{}
	}
	return tables.TextCell(strings.TrimSpace(text.String()))
}
