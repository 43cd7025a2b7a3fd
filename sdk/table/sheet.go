package table

import (
	"encoding/xml"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

func (w *workbook) use(i int) { w.current, w.rows, w.line, w.merges = i, nil, 0, nil }

func (w *workbook) openSheet() (*xmlStream, error) {
	return w.open(w.sheets[w.current].part, 128<<20, 200)
}

func (w *workbook) next() (row Row, err error) {
	row.Line = w.line + 1
	if w.rows == nil {
		w.sheets[w.current].read = true
		if w.rows, err = w.openSheet(); err != nil {
			return row, err
		}
	}
	row.Cells, row.kinds = make([]string, 0, w.width), make([]Kind, 0, w.width)
	column, size := -1, 0
	for {
		token, err := w.rows.token()
		if err != nil {
			return row, err
		}
		if e, ok := token.(xml.EndElement); ok && e.Name.Local == "row" {
			if w.allowance -= int64(size + 16*len(row.Cells)); w.allowance < 0 {
				return row, errBomb
			}
			w.line, w.width = row.Line, len(row.Cells)
			return row, nil
		}
		switch e, _ := token.(xml.StartElement); e.Name.Local {
		case "row":
			if n, err := strconv.Atoi(attribute(e, "r")); err == nil {
				row.Line = n
			}
		case "c":
			if column = columnOf(attribute(e, "r"), column+1); column >= maxColumns {
				return row, errWideRow
			}
			c, err := w.cell(e)
			if size += len(c.text) + len(c.shown); size > maxRowBytes {
				err = errLongCell
			}
			if err != nil {
				return row, err
			}
			if c.text != "" {
				row.set(column, c)
			}
		}
	}
}

// columnOf returns the index of the column of a reference such as "AB12", or fallback if it names none.
func columnOf(reference string, fallback int) int {
	number := 0
	for i := 0; i < min(len(reference), 4) && 'A' <= reference[i] && reference[i] <= 'Z'; i++ {
		number = 26*number + int(reference[i]-'A') + 1
	}
	if number == 0 {
		return fallback
	}
	return number - 1
}

func (w *workbook) cell(e xml.StartElement) (cell, error) {
	content, err := w.rows.content()
	if err != nil {
		return cell{}, err
	}
	var format numberFormat
	if style, _ := strconv.Atoi(attribute(e, "s")); 0 <= style && style < len(w.formats) {
		format = w.formats[style]
	}
	kind, value := attribute(e, "t"), string(content.value)
	switch {
	case content.hasInline:
		value = string(content.inline)
	// Only a formula that gives text can have an empty value.
	case content.hasFormula && value == "" && (kind != "str" || !content.hasValue):
		w.uncalculated++
		return cell{text: Uncalculated, kind: Error}, nil
	case value == "":
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil {
			return cell{}, errDamaged
		}
		if value, err = w.strings.at(index); err != nil {
			return cell{}, err
		}
	case kind == "b":
		return cell{text: strings.ToUpper(strconv.FormatBool(value == "1" || value == "true")), kind: Bool}, nil
	case kind == "e":
		return cell{text: value, kind: Error}, nil
	case kind == "d":
		if t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(value, "Z")); err == nil {
			value = dateText(t)
		}
		return cell{text: value, kind: Date}, nil
	case kind == "" || kind == "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
			return w.number(value, number, format), nil
		}
	}
	c := cell{text: unescape(value)}
	if len(format.text) > 1 && len(c.text) <= 255 { // a longer text is no id
		c.shown, _ = format.text.show(c.text)
	}
	return c, nil
}

// escapes are how a workbook holds the characters that XML cannot.
var escapes = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
