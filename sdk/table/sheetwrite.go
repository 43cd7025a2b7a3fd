package table

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxCellUnits is the most text that Excel allows in a cell, in units of UTF-16.
const MaxCellUnits = 32767

// maxSheetRows is Excel's limit too. Tests lower it.
var maxSheetRows = 1 << 20

// A Cell is a value to write, spelt as a [Row] spells one of its kind.
type Cell struct {
	Text string
	Kind Kind
}

// A Column is a column of a sheet to write.
type Column struct {
	Name string
	// Width is in narrow characters. 0 is a usual width.
	Width int
	// Text keeps what people type from turning into a number or a date.
	Text bool
	// Choices fill a drop-down list. People may still type something else.
	Choices []string
}

// A SheetWriter writes the rows of a sheet under a frozen header with filters.
// Past Excel's 1,048,576 rows it goes on in another sheet.
type SheetWriter struct {
	// Hidden keeps the sheet out of people's sight.
	Hidden bool

	book        *WorkbookWriter
	name        string
	columns     []Column
	validations string
	parts       []*sheetPart
	rows        int // of the last part
	xml         []byte
}

// Names returns the names of the sheets that hold the rows so far.
func (s *SheetWriter) Names() []string {
	names := make([]string, len(s.parts))
	for i, p := range s.parts {
		names[i] = p.name
	}
	return names
}

// Write adds a row, which has at most a cell for each column. Text stays text, whatever it starts with.
func (s *SheetWriter) Write(cells []Cell) {
	if s.rows == maxSheetRows {
		s.endPart()
		s.startPart()
	}
	s.row(cells, 0)
}

func (s *SheetWriter) startPart() {
	s.parts, s.rows = append(s.parts, s.book.newPart(s.name, s == s.book.sheets[0])), 0
	s.print(xml.Header + `<worksheet` + mainNamespace + `><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	header := make([]Cell, len(s.columns))
	for c, column := range s.columns {
		style := 0
		if header[c].Text = column.Name; column.Text {
			style = textStyle
		}
		s.xml = fmt.Appendf(s.xml, `<col min="%d" max="%[1]d" width="%d" style="%d" customWidth="1"/>`, c+1, cmp.Or(column.Width, 12), style)
	}
	s.print("</cols><sheetData>")
	s.row(header, headerStyle)
}

func (s *SheetWriter) endPart() {
	s.print(`</sheetData><autoFilter ref="A1:`, ColumnLetters(len(s.columns)-1), strconv.Itoa(s.rows), `"/>`, s.validations, "</worksheet>")
	s.flush()
}

func (s *SheetWriter) flush() {
	p := s.parts[len(s.parts)-1]
	s.book.put(p.w, s.xml)
	p.size, s.xml = p.size+uint64(len(s.xml)), s.xml[:0]
}

func (s *SheetWriter) row(cells []Cell, style int) {
	s.rows++
	number := strconv.Itoa(s.rows)
	s.print(`<row r="`, number, `">`)
	for i, c := range cells {
		if c.Text != "" {
			s.print(`<c r="`, ColumnLetters(i), number, `"`)
			s.cell(c, style, s.columns[i])
		}
	}
	if s.print("</row>"); len(s.xml) >= 64<<10 {
		s.flush()
	}
}

func (s *SheetWriter) print(parts ...string) {
	for _, part := range parts {
		s.xml = append(s.xml, part...)
	}
}

// cell writes the rest of a cell, from its attributes on.
func (s *SheetWriter) cell(c Cell, style int, column Column) {
	switch c.Kind {
	case Number:
		s.print("><v>", c.Text, "</v></c>")
		return
	case Bool:
		value := "0"
		if strings.EqualFold(c.Text, "true") {
			value = "1"
		}
		s.print(` t="b"><v>`, value, "</v></c>")
		return
	case Date:
		if serial, style, ok := dateSerial(c.Text); ok {
			s.print(` s="`, strconv.Itoa(style), `"><v>`, strconv.FormatFloat(serial, 'f', -1, 64), "</v></c>")
			return
		}
	}
	text, rest := CutCell(c.Text, MaxCellUnits)
	if rest != "" {
		s.book.Cut++
	}
	switch {
	case style != 0:
	case LooksLikeFormula(text):
		style = quotedStyle
	case column.Text && len(text) <= 255: // an old Excel shows a longer one as ####
		style = textStyle
	}
	if style != 0 {
		s.print(` s="`, strconv.Itoa(style), `"`)
	}
	if s.print(` t="inlineStr"><is><t`); strings.ContainsAny(text, " \t\r\n") {
		s.print(` xml:space="preserve"`)
	}
	s.print(">", escapeXML(text), "</t></is></c>")
}

var (
	// unwritable is what a workbook writes as _xHHHH_: what XML cannot hold, and what looks like such an escape.
	unwritable  = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|_x[0-9A-Fa-f]{4}`)
	xmlEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
)

func outsideXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

func escapeXML(text string) string {
	if strings.Contains(text, "_x") || strings.ContainsFunc(text, outsideXML) {
		text = unwritable.ReplaceAllStringFunc(text, func(found string) string {
			first, size := utf8.DecodeRuneInString(found)
			return fmt.Sprintf("_x%04X_%s", first, found[size:])
		})
	}
	return xmlEntities.Replace(text)
}

// dateSerial returns Excel's number for a date or time, and the style that shows it.
func dateSerial(text string) (serial float64, style int, ok bool) {
	for i, layout := range []string{time.DateOnly, time.DateTime, time.TimeOnly} {
		t, err := time.Parse(layout, text)
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if layout == time.TimeOnly {
			epoch = time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		// Excel has no earlier dates, and gets those before March 1900 wrong.
		if serial = float64(t.Unix()-epoch.Unix()) / 86400; err == nil && (serial >= 61 || layout == time.TimeOnly) {
			return serial, dateStyle + i, true
		}
	}
	return 0, 0, false
}

// CutCell splits text after as many characters as fit in that many units of UTF-16, and never inside a CRLF.
func CutCell(text string, units int) (part, rest string) {
	if len(text) <= units {
		return text, ""
	}
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			if i > 0 && text[i-1] == '\r' && r == '\n' {
				i--
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}

var negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// LooksLikeFormula reports whether a spreadsheet might run text if it were typed into a cell, or read from a CSV file.
func LooksLikeFormula(text string) bool {
	if text == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.IndexByte("\t\r\n", text[0]) >= 0 || strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber.MatchString(text)
}

// ColumnLetters returns a spreadsheet's name for column c, counted from 0.
func ColumnLetters(c int) string {
	letter := "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[c%26:][:1]
	if c < 26 {
		return letter
	}
	return ColumnLetters(c/26-1) + letter
}
