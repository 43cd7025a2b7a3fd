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
		if w.rows, err = w.openSheet(); err != nil {
			return row, err
		}
	}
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
			w.line = row.Line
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
			text, kind, err := w.cell(e)
			if size += len(text); size > maxRowBytes {
				err = errLongCell
			}
			if err != nil {
				return row, err
			}
			if text != "" {
				row.set(column, text, kind)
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

func (w *workbook) cell(e xml.StartElement) (string, Kind, error) {
	raw, err := w.rows.appendText(nil)
	value := string(raw)
	if err != nil || value == "" {
		return "", Text, err
	}
	switch attribute(e, "t") {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil {
			return "", Text, errDamaged
		}
		value, err = w.strings.at(index)
		return unescape(value), Text, err
	case "b":
		return strings.ToUpper(strconv.FormatBool(value == "1" || value == "true")), Bool, nil
	case "d":
		if t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(value, "Z")); err == nil {
			value = dateText(t)
		}
		return value, Date, nil
	case "", "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
			var format numberFormat
			if style, _ := strconv.Atoi(attribute(e, "s")); 0 <= style && style < len(w.formats) {
				format = w.formats[style]
			}
			text, kind := w.number(value, number, format)
			return text, kind, nil
		}
	}
	return unescape(value), Text, nil
}

var (
	// escapes are how a workbook holds the characters that XML cannot.
	escapes  = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func unescape(text string) string {
	if strings.Contains(text, "_x") {
		text = escapes.ReplaceAllStringFunc(text, func(run string) string {
			var units []uint16
			for ; run != ""; run = run[len("_x0000_"):] {
				unit, _ := strconv.ParseUint(run[2:6], 16, 16)
				units = append(units, uint16(unit))
			}
			return string(utf16.Decode(units))
		})
	}
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	return text
}

// A numberFormat is as much of a cell's format as changes what its number means.
type numberFormat struct {
	date   bool
	digits int // for a format such as 000000, which shows an id with its leading zeros
}

var (
	formatLiterals = regexp.MustCompile(`(?i)"[^"]*"|\\.|_.|\*.|\[[^\]]*\]|General|G/標準|E[+-]`)
	elapsedTime    = regexp.MustCompile(`(?i)\[(?:h+|m+|s+)\]`)
)

func parseFormat(code string) numberFormat {
	bare := formatLiterals.ReplaceAllString(code, "")
	if len(bare) > 1 && len(bare) < 32 && strings.Trim(bare, "0") == "" {
		return numberFormat{digits: len(bare)}
	}
	return numberFormat{date: strings.ContainsAny(strings.ToLower(bare), "ymdhsg") && !elapsedTime.MatchString(code)}
}

func (w *workbook) loadFormats(part string) error {
	custom := map[int]numberFormat{}
	section := ""
	return w.eachElement(part, func(e xml.StartElement, stream *xmlStream) error {
		id, _ := strconv.Atoi(attribute(e, "numFmtId"))
		switch {
		case stream.depth == 2:
			section = e.Name.Local
		case section == "numFmts":
			custom[id] = parseFormat(attribute(e, "formatCode"))
		case section == "cellXfs" && e.Name.Local == "xf":
			format, ok := custom[id]
			if !ok {
				// The built-in dates and times; 27 to 36 and 50 to 58 are those of East Asia.
				format.date = 14 <= id && id <= 22 || 27 <= id && id <= 36 || id == 45 || id == 47 || 50 <= id && id <= 58
			}
			w.formats = append(w.formats, format)
		}
		return nil
	})
}

func (w *workbook) number(source string, number float64, format numberFormat) (string, Kind) {
	const lastDay = 2957003 // the end of the year 9999, counted from 1904
	if format.date && 0 <= number && number < lastDay {
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if w.date1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		} else if number < 61 {
			epoch = epoch.AddDate(0, 0, 1) // Excel takes 1900 for a leap year
		}
		t := time.Unix(epoch.Unix()+int64(math.Round(number*86400)), 0).UTC()
		if number < 1 {
			return t.Format(time.TimeOnly), Date
		}
		return dateText(t), Date
	}
	if strings.Trim(source, "0123456789") != "" {
		// Excel shows 15 digits, and stores 36.6 as 36.600000000000001.
		if shown, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64); err == nil {
			number = shown
		}
		source = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if len(source) < format.digits && number >= 0 && number == math.Trunc(number) {
		return strings.Repeat("0", format.digits-len(source)) + source, Text
	}
	return source, Number
}

func dateText(t time.Time) string { return strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00") }
