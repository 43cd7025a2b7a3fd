package tables

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/markup"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// Excel's limits.
const (
	maxSheetRows = 1 << 20
	maxCellUnits = 32767 // of UTF-16
)

// The styles of cells, in the order of stylesXML.
const (
	headerStyle = iota + 1
	dateStyle
	dateTimeStyle
	timeStyle
	quotedStyle // stays text even after it is edited
	textStyle   // keeps the leading zeros of what is typed
)

const (
	mainNamespace = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	officeSchema  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	packageSchema = "http://schemas.openxmlformats.org/package/2006"
	contentType   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	stylesXML     = `<styleSheet` + mainNamespace + `><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>` +
		`<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>` +
		`<fonts count="2"><font><sz val="11"/><name val="Yu Gothic"/></font><font><b/><sz val="11"/><name val="Yu Gothic"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs count="7"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1" quotePrefix="1"/><xf xfId="0" numFmtId="164" applyNumberFormat="1"/>` +
		`<xf xfId="0" numFmtId="165" applyNumberFormat="1"/><xf xfId="0" numFmtId="21" applyNumberFormat="1"/><xf xfId="0" quotePrefix="1"/>` +
		`<xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

// A workbook streams an xlsx file. Excelize will not do: its stream writer spills the text to temporary files.
type workbook struct {
	out     *stream.Output
	archive *zip.Writer
	name    string // of the first sheet
	sheets  []string
	sheet   *sheetWriter
	// notes is the last sheet. A zip takes one file at a time, so it waits in memory, packed.
	notes       *sheetWriter
	packedNotes bytes.Buffer
	noteCount   int
	err         error
}

// outputWriter lets a library write to an output.
type outputWriter struct{ out *stream.Output }

func (w outputWriter) Write(p []byte) (int, error) {
	w.out.Buffer = append(w.out.Buffer, p...)
	w.out.Spill()
	return len(p), w.out.Err
}

func newWorkbook(out *stream.Output) (*workbook, error) {
	if out.Terminal {
		return nil, stream.Usagef("a workbook cannot go to a terminal; give -o and a name that ends in .xlsx")
	}
	if stream.Extension(out.Path) == ".xlsm" {
		return nil, stream.Usagef("%s: kaiseki writes no macros, so Excel would refuse this name; end it in .xlsx", out.Path)
	}
	b := &workbook{out: out, archive: zip.NewWriter(outputWriter{out})}
	b.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return b, nil
}

// WriteWorkbook writes a workbook that can be corrected and read back.
func WriteWorkbook(out *stream.Output) (stream.Encoder, error) {
	b, err := newWorkbook(out)
	t := &spanTable{Output: out, w: b}
	t.note = b.note
	return t.encoder(), err
}

func (b *workbook) create(name string) io.Writer {
	w, err := b.archive.Create(name)
	if b.err = cmp.Or(b.err, err); err != nil {
		return io.Discard
	}
	return w
}

func (b *workbook) put(w io.Writer, content []byte) {
	_, err := w.Write(content)
	b.err = cmp.Or(b.err, err)
}

var badSheetName = regexp.MustCompile(`[\[\]:*?/\\'[:cntrl:]]`)

func (b *workbook) createSheet(name string) io.Writer {
	name, _ = cutCell(badSheetName.ReplaceAllString(name, "_"), 24)
	if slices.ContainsFunc(b.sheets, func(taken string) bool { return strings.EqualFold(taken, name) }) {
		name += " " + strconv.Itoa(len(b.sheets)+1)
	}
	b.sheets = append(b.sheets, name)
	return b.create(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(b.sheets)))
}

func (b *workbook) Row(cells []Cell) {
	name := cmp.Or(b.name, "documents")
	if b.sheet == nil {
		b.sheet = b.newSheet(b.createSheet(name), cells)
		return
	}
	if b.sheet.rows == maxSheetRows {
		b.sheet.close()
		b.sheet = b.newSheet(b.createSheet(name), b.sheet.header)
	}
	b.sheet.row(cells, 0)
}

// note adds d's whole text to the notes sheet, on as many rows as it needs, and returns its number.
func (b *workbook) note(d *sdk.Document, meta MetaColumns) int {
	if b.notes == nil {
		packer, _ := flate.NewWriter(&b.packedNotes, flate.BestSpeed) // the level is valid
		b.notes = b.newSheet(packer, append(TextCells("note_no"), meta.Header("text", "extra", "error")...))
	}
	b.noteCount++
	cells, extra := meta.Cells(d)
	for rest, first := d.Text, true; first || rest != ""; first = false {
		var part string
		part, rest = cutCell(rest, maxCellUnits)
		b.notes.row(slices.Concat([]Cell{IntCell(b.noteCount)}, cells, []Cell{TextCell(part), ExtraCell(extra), TextCell(d.Error)}), 0)
	}
	if b.notes.rows > maxSheetRows {
		b.out.Err = cmp.Or(b.out.Err, fmt.Errorf("a workbook holds at most %d notes; write csv, or split the input", maxSheetRows-1))
	}
	return b.noteCount
}

// cutCell splits text after as many characters as fit in that many units of UTF-16.
func cutCell(text string, units int) (part, rest string) {
	if len(text) <= units {
		return text, ""
	}
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			if text[i-1] == '\r' {
				i-- // or CRLF would read as two line breaks
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func (b *workbook) Close() error {
	b.sheet.close()
	if b.notes != nil {
		b.notes.close()
		if err := b.notes.w.(io.Closer).Close(); err != nil {
			return err
		}
		if _, err := io.Copy(b.createSheet("notes"), flate.NewReader(&b.packedNotes)); err != nil {
			return err
		}
	}
	var types, sheets, relations string
	for i, name := range b.sheets {
		types += fmt.Sprintf(`<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%sworksheet+xml"/>`, i+1, contentType)
		sheets += fmt.Sprintf(`<sheet%s sheetId="%d" r:id="rId%[2]d"/>`, markup.XMLAttribute("name", name), i+1)
		relations += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, i+1, officeSchema)
	}
	const relationships = `<Relationships xmlns="` + packageSchema + `/relationships">`
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `/content-types"><Default Extension="xml" ContentType="application/xml"/>` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` + types + `</Types>`},
		{"_rels/.rels", relationships + `<Relationship Id="rId1" Type="` + officeSchema + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + mainNamespace + ` xmlns:r="` + officeSchema + `"><bookViews><workbookView/></bookViews><sheets>` + sheets + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + relations + `<Relationship Id="rId0" Type="` + officeSchema + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", stylesXML},
	} {
		b.put(b.create(part[0]), []byte(xml.Header+part[1]))
	}
	return cmp.Or(b.err, b.archive.Close())
}

type sheetWriter struct {
	book   *workbook
	w      io.Writer
	header []Cell
	rows   int
	xml    []byte
}

var columnWidths = map[string]int{"text": 24, "name": 18, "standard_name": 18, "sentence": 60}

func (b *workbook) newSheet(w io.Writer, header []Cell) *sheetWriter {
	s := &sheetWriter{book: b, w: w, header: slices.Clone(header)}
	s.xml = append(s.xml, xml.Header+`<worksheet`+mainNamespace+`><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`...)
	firstOwn := slices.Index(header, TextCell("text"))
	for c, name := range header {
		style, width := 0, cmp.Or(columnWidths[name.Text], 12)
		if name.Text == "id" {
			style = textStyle
		} else if c < firstOwn && name.Text != "note_no" {
			width = 20 // a date and time shows as #### in less
		}
		s.xml = fmt.Appendf(s.xml, `<col min="%d" max="%[1]d" width="%d" style="%d" customWidth="1"/>`, c+1, width, style)
	}
	s.xml = append(s.xml, "</cols><sheetData>"...)
	s.row(header, headerStyle)
	return s
}

func (s *sheetWriter) row(cells []Cell, style int) {
	s.rows++
	number := strconv.Itoa(s.rows)
	s.print(`<row r="`, number, `">`)
	for i, c := range cells {
		if c.Text != "" {
			s.print(`<c r="`, columnLetters(i), number, `"`)
			s.cell(c, style)
		}
	}
	if s.print("</row>"); len(s.xml) >= stream.BufferBytes {
		s.book.put(s.w, s.xml)
		s.xml = s.xml[:0]
	}
}

func (s *sheetWriter) print(parts ...string) {
	for _, part := range parts {
		s.xml = append(s.xml, part...)
	}
}

// workbookEscapes are what a cell writes as _xHHHH_: what XML cannot hold, and what looks like such an escape.
var workbookEscapes = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|_x[0-9A-Fa-f]{4}`)

// cell writes the rest of a cell, from its attributes on.
func (s *sheetWriter) cell(c Cell, style int) {
	switch c.kind {
	case table.Number:
		s.print("><v>", c.Text, "</v></c>")
		return
	case table.Bool:
		s.print(` t="b"><v>`, map[string]string{"TRUE": "1", "FALSE": "0"}[c.Text], "</v></c>")
		return
	case table.Date:
		if serial, style, ok := dateSerial(c.Text); ok {
			s.print(` s="`, strconv.Itoa(style), `"><v>`, strconv.FormatFloat(serial, 'f', -1, 64), "</v></c>")
			return
		}
	}
	text, rest := cutCell(c.Text, maxCellUnits)
	if rest != "" && s.book.out.Warn != nil {
		s.book.out.Warn(fmt.Sprintf("a cell of row %d is cut to the %d characters that Excel allows", s.rows, maxCellUnits))
	}
	if style == 0 && looksLikeFormula(text) {
		style = quotedStyle
	}
	if style != 0 {
		s.print(` s="`, strconv.Itoa(style), `"`)
	}
	if strings.Contains(text, "_x") || strings.ContainsFunc(text, markup.OutsideXML) {
		text = workbookEscapes.ReplaceAllStringFunc(text, func(found string) string {
			runes := []rune(found)
			return fmt.Sprintf("_x%04X_%s", runes[0], string(runes[1:]))
		})
	}
	if s.print(` t="inlineStr"><is><t`); strings.ContainsAny(text, " \t\r\n") {
		s.print(` xml:space="preserve"`)
	}
	s.xml = append(markup.AppendXML(append(s.xml, '>'), text), "</t></is></c>"...)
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

func (s *sheetWriter) close() {
	s.print(`</sheetData><autoFilter ref="A1:`, columnLetters(len(s.header)-1), strconv.Itoa(s.rows), `"/>`)
	if c := slices.Index(s.header, TextCell("certainty")); c >= 0 && s.book.name == "findings" && s != s.book.notes {
		column := columnLetters(c)
		s.print(`<dataValidations count="1"><dataValidation type="list" allowBlank="1" sqref="`, column, "2:", column, strconv.Itoa(maxSheetRows),
			`"><formula1>"positive,negative,suspected,general"</formula1></dataValidation></dataValidations>`)
	}
	s.print("</worksheet>")
	s.book.put(s.w, s.xml)
}
