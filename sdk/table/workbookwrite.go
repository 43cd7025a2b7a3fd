package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The styles of cells, in the order of stylesXML.
const (
	headerStyle = iota + 1
	dateStyle
	dateTimeStyle
	timeStyle
	quotedStyle // stays text even after it is edited
	textStyle   // keeps what is typed as it is, leading zeros included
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

// A WorkbookWriter streams an xlsx file. Its first sheet goes out as it is written. A zip takes one file at a
// time, so the others wait in memory, packed. Excelize will not do: its stream writer spills the text to temporary files.
type WorkbookWriter struct {
	// Cut counts the cells that were longer than MaxCellUnits, and lost their ends.
	Cut int

	archive *zip.Writer
	sheets  []*SheetWriter
	parts   []*sheetPart
	choices *SheetWriter // the drop-down lists that are too long to stand in their sheets
	err     error
}

// A sheetPart is one sheet of the file. A SheetWriter fills several if it has more rows than Excel allows.
type sheetPart struct {
	name   string
	number int
	w      io.Writer
	// A part that waits is packed into held.
	packer *flate.Writer
	held   bytes.Buffer
	crc    hash.Hash32
	size   uint64
}

func (p *sheetPart) path() string { return fmt.Sprintf("xl/worksheets/sheet%d.xml", p.number) }

// NewWorkbookWriter returns a writer of a workbook to w.
func NewWorkbookWriter(w io.Writer) *WorkbookWriter {
	b := &WorkbookWriter{archive: zip.NewWriter(w)}
	b.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return b
}

// AddSheet starts a sheet with a header of these columns. The name is changed if Excel would refuse it, or another sheet has it.
func (b *WorkbookWriter) AddSheet(name string, columns []Column) *SheetWriter {
	s := &SheetWriter{book: b, name: name, columns: columns}
	b.sheets = append(b.sheets, s)
	s.startPart()
	s.validations = b.validations(columns)
	return s
}

var badSheetName = regexp.MustCompile(`[\[\]:*?/\\'[:cntrl:]]`)

func (b *WorkbookWriter) newPart(name string, streamed bool) *sheetPart {
	name, _ = CutCell(badSheetName.ReplaceAllString(name, "_"), 24)
	p := &sheetPart{name: name, number: len(b.parts) + 1}
	taken := func(other *sheetPart) bool { return strings.EqualFold(other.name, p.name) }
	// Excel keeps the name History for itself.
	for n := 2; slices.ContainsFunc(b.parts, taken) || strings.EqualFold(p.name, "History"); n++ {
		p.name = name + " " + strconv.Itoa(n)
	}
	if b.parts = append(b.parts, p); streamed {
		p.w = b.create(p.path())
		return p
	}
	p.packer, _ = flate.NewWriter(&p.held, flate.BestSpeed) // the level is valid
	p.crc = crc32.NewIEEE()
	p.w = io.MultiWriter(p.packer, p.crc)
	return p
}

func (b *WorkbookWriter) create(name string) io.Writer {
	w, err := b.archive.Create(name)
	if b.err = cmp.Or(b.err, err); err != nil {
		return io.Discard
	}
	return w
}

func (b *WorkbookWriter) put(w io.Writer, content []byte) {
	_, err := w.Write(content)
	b.err = cmp.Or(b.err, err)
}

// validations returns the XML of the columns' drop-down lists.
func (b *WorkbookWriter) validations(columns []Column) string {
	var lists []string
	for c, column := range columns {
		if len(column.Choices) == 0 {
			continue
		}
		formula := `"` + strings.Join(column.Choices, ",") + `"`
		if _, rest := CutCell(formula, 255); rest != "" || strings.ContainsFunc(strings.Join(column.Choices, ""), func(r rune) bool { return r == ',' || r == '"' || outsideXML(r) }) {
			formula = b.listChoices(column.Choices)
		}
		lists = append(lists, fmt.Sprintf(`<dataValidation type="list" allowBlank="1" sqref="%s2:%[1]s%d"><formula1>%s</formula1></dataValidation>`,
			ColumnLetters(c), maxSheetRows, escapeXML(formula)))
	}
	if lists == nil {
		return ""
	}
	return fmt.Sprintf(`<dataValidations count="%d">%s</dataValidations>`, len(lists), strings.Join(lists, ""))
}

// listChoices puts choices on a hidden sheet, and returns the range that they fill.
func (b *WorkbookWriter) listChoices(choices []string) string {
	if b.choices == nil {
		b.choices = b.AddSheet("choices", []Column{{Name: "choices"}})
		b.choices.Hidden = true
	}
	first := b.choices.rows + 1
	for _, choice := range choices {
		b.choices.Write([]Cell{{Text: choice}})
	}
	return fmt.Sprintf("'%s'!$A$%d:$A$%d", b.choices.Names()[0], first, b.choices.rows)
}

// Close finishes the workbook, which must have a sheet, and returns the first error in writing it. It leaves the underlying writer open.
func (b *WorkbookWriter) Close() error {
	var types, sheets, relations strings.Builder
	for _, s := range b.sheets {
		s.endPart()
	}
	for _, hidden := range []bool{false, true} {
		for _, s := range b.sheets {
			if s.Hidden != hidden {
				continue
			}
			state := map[bool]string{true: ` state="hidden"`}[hidden]
			for _, p := range s.parts {
				b.release(p)
				fmt.Fprintf(&types, `<Override PartName="/%s" ContentType="%sworksheet+xml"/>`, p.path(), contentType)
				fmt.Fprintf(&sheets, `<sheet name="%s"%s sheetId="%d" r:id="rId%[3]d"/>`, strings.ReplaceAll(escapeXML(p.name), `"`, "&quot;"), state, p.number)
				fmt.Fprintf(&relations, `<Relationship Id="rId%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, p.number, officeSchema)
			}
		}
	}
	const relationships = `<Relationships xmlns="` + packageSchema + `/relationships">`
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `/content-types"><Default Extension="xml" ContentType="application/xml"/>` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` + types.String() + `</Types>`},
		{"_rels/.rels", relationships + `<Relationship Id="rId1" Type="` + officeSchema + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + mainNamespace + ` xmlns:r="` + officeSchema + `"><bookViews><workbookView/></bookViews><sheets>` +
			sheets.String() + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + relations.String() +
			`<Relationship Id="rId0" Type="` + officeSchema + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", stylesXML},
	} {
		b.put(b.create(part[0]), []byte(xml.Header+part[1]))
	}
	return cmp.Or(b.err, b.archive.Close())
}

// release puts a part that has waited into the archive, as it is packed.
func (b *WorkbookWriter) release(p *sheetPart) {
	if p.packer == nil {
		return
	}
	b.err = cmp.Or(b.err, p.packer.Close())
	const deflateVersion = 20
	w, err := b.archive.CreateRaw(&zip.FileHeader{
		Name: p.path(), Method: zip.Deflate, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion,
		CRC32: p.crc.Sum32(), CompressedSize64: uint64(p.held.Len()), UncompressedSize64: p.size,
	})
	if b.err = cmp.Or(b.err, err); err == nil {
		b.put(w, p.held.Bytes())
	}
}
