// Package table reads the rows of a CSV, TSV or xlsx file as people save them: gzipped or
// not, with any line ends, with commas, tabs, semicolons or bars between cells, and in UTF-8,
// in UTF-16 with a byte order mark, or in an encoding that the user names.
// It also writes xlsx. It makes no temporary file, and its errors name the place and never quote a cell.
package table

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Options say how to read a table. The zero value suits most files.
type Options struct {
	// Encoding names the encoding of a CSV or TSV file with no byte order mark. "" is UTF-8.
	Encoding string
	// Heading, if set, reports whether a cell is the name of a column that the caller expects.
	// The row that has one then settles the separator, and a Reader looks no further ahead.
	Heading func(cell string) bool
}

// A Kind is the type of a workbook's cell.
type Kind uint8

// The kinds of cells, each with the way that a Row spells it.
const (
	Text   Kind = iota
	Number      // 1234.5
	Bool        // TRUE
	Date        // 2025-01-31, 2025-01-31 09:30:00 or 09:30:00
	Error       // #N/A, #REF! and the like, or Uncalculated
)

// Uncalculated stands for the value of a formula that has none stored, as in a workbook that a script wrote.
const Uncalculated = "#UNCALCULATED"

// A Row is a row of a table that has something in it.
type Row struct {
	// Line is the line of the file where the row starts, or its number in a sheet. Both count from 1.
	Line int
	// Cells keep the spaces around them. A line break in one is "\n", unless the Reader keeps line ends.
	// A number whose format makes a code of it, such as 000-0000 or "P"000000, is that code, as Text.
	Cells []string
	kinds []Kind
	shown map[int]string // where it differs from the cell
}

// A cell is what a Row holds of one.
type cell struct {
	text  string
	kind  Kind
	shown string // "" if it is the text
}

// Cell returns cell i, or "" if the row has no such cell.
func (r Row) Cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return r.Cells[i]
}

// Kind returns the kind of cell i. In a CSV or TSV file, every cell is Text.
func (r Row) Kind(i int) Kind {
	if i < 0 || i >= len(r.kinds) {
		return Text
	}
	return r.kinds[i]
}

// Shown returns cell i as Excel shows a whole number or text in its format, such as 1,234 or 7号. That is how to read an id.
func (r Row) Shown(i int) string { return cmp.Or(r.shown[i], r.Cell(i)) }

// CopyCell gives the row cell i of another.
func (r *Row) CopyCell(from Row, i int) { r.set(i, cell{from.Cell(i), from.Kind(i), from.shown[i]}) }

func (r *Row) set(i int, c cell) {
	r.Cells = append(r.Cells, make([]string, max(0, i+1-len(r.Cells)))...)
	r.kinds = append(r.kinds, make([]Kind, max(0, i+1-len(r.kinds)))...)
	r.Cells[i], r.kinds[i] = c.text, c.kind
	if c.shown != "" && c.shown != c.text {
		if r.shown == nil {
			r.shown = map[int]string{}
		}
		r.shown[i] = c.shown
	}
}

// Column returns the index of the cell that is the first of names to be found, as Fold sees them, or -1.
func (r Row) Column(names ...string) int {
	for _, name := range names {
		if i := slices.Index(r.Cells, name); i >= 0 {
			return i
		}
		name = Fold(name)
		if i := slices.IndexFunc(r.Cells, func(cell string) bool { return len(cell) < 8*len(name)+64 && Fold(cell) == name }); i >= 0 {
			return i
		}
	}
	return -1
}

// Fold returns a column's name without the differences that people overlook: letter case, width, spaces, _ and -.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// A Reader yields the rows of a table. Of a workbook, it starts with the first visible sheet.
type Reader struct {
	// KeepLineEnds leaves the CR and CRLF in a cell as they are, so that offsets into it hold in its source too.
	KeepLineEnds bool

	name     string
	text     *delimited
	workbook *workbook
	file     *os.File
}

// Open opens the table at path. Its content, not its extension, says whether it is a workbook.
func Open(path string, o Options) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := NewReader(file, path, o)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

// maxWorkbookBytes bounds a workbook that has to be held in memory.
const maxWorkbookBytes = 256 << 20

// NewReader reads a table from data. The name is for messages; its extension also
// suggests the separator, where the content leaves that open.
func NewReader(data io.Reader, name string, o Options) (*Reader, error) {
	encoding, err := LookupEncoding(o.Encoding)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(data)
	head, err := peek(buffered)
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		var unpacked *gzip.Reader
		if unpacked, err = gzip.NewReader(buffered); err == nil {
			buffered = bufio.NewReader(unpacked)
			head, err = peek(buffered)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if IsZip(head) {
		whole, err := io.ReadAll(io.LimitReader(buffered, maxWorkbookBytes+1))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if len(whole) > maxWorkbookBytes {
			return nil, fmt.Errorf("%s: the workbook is over the limit of %d MiB; save it as CSV", name, maxWorkbookBytes>>20)
		}
		return NewWorkbookReader(bytes.NewReader(whole), int64(len(whole)), name)
	}
	if kind := Foreign(head); kind != "" {
		return nil, fmt.Errorf("%s: this is %s, not a table that can be read; save it as xlsx or CSV, with no password", name, kind)
	}
	text, transcoded := encoding.Decode(buffered)
	return &Reader{name: name, text: newDelimited(text, transcoded, name, o.Heading)}, nil
}

// peek returns the first bytes, as many as have arrived.
func peek(r *bufio.Reader) ([]byte, error) {
	if _, err := r.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return r.Peek(r.Buffered())
}

// IsZip reports whether a file that starts with head is a zip archive, as a workbook is.
func IsZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// Next returns the next row that is not blank, or io.EOF at the end of the file or sheet.
func (r *Reader) Next() (row Row, err error) {
	for {
		if r.workbook != nil {
			row, err = r.workbook.next()
		} else {
			row, err = r.text.next()
		}
		switch {
		case errors.Is(err, io.EOF):
			return Row{}, io.EOF
		case errors.Is(err, ErrMarkup):
			return Row{}, fmt.Errorf("%s: %w", r.name, err)
		case err != nil:
			return Row{}, fmt.Errorf("%s: %w", r.Place(row.Line), err)
		}
		if slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			for i, cell := range row.Cells {
				if !r.KeepLineEnds && strings.Contains(cell, "\r") {
					row.Cells[i] = lineEnds.Replace(cell)
				}
			}
			return row, nil
		}
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Sheets returns the names of a workbook's visible sheets, and nil for any other table.
func (r *Reader) Sheets() []string { return r.sheetNames(false) }

// HiddenSheets returns the names of a workbook's other sheets.
func (r *Reader) HiddenSheets() []string { return r.sheetNames(true) }

func (r *Reader) sheetNames(hidden bool) (names []string) {
	if r.workbook != nil {
		for _, s := range r.workbook.sheets {
			if s.hidden == hidden {
				names = append(names, s.name)
			}
		}
	}
	return names
}

// UseSheet makes Next start at the top of sheet i of Sheets. The hidden sheets are numbered after those.
func (r *Reader) UseSheet(i int) { r.workbook.use(i) }

// EachSheet moves to the top of each visible sheet in turn, and yields its name. Any other table has one sheet, named "".
func (r *Reader) EachSheet() iter.Seq[string] {
	return func(yield func(string) bool) {
		if r.workbook == nil {
			yield("")
		}
		for i, name := range r.Sheets() {
			if r.UseSheet(i); !yield(name) {
				return
			}
		}
	}
}

// Unread describes what a workbook holds that Next has not given: each sheet with rows that was never
// read, hidden ones included, and formulas with no stored value. Call it last, and pass it on to the user.
func (r *Reader) Unread() (warnings []string) {
	w := r.workbook
	if w == nil {
		return nil
	}
	if w.uncalculated > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: formulas with no stored value: %d; open the file in Excel and save it again", r.name, w.uncalculated))
	}
	for i, s := range w.sheets {
		if s.read {
			continue
		}
		r.UseSheet(i)
		if _, err := r.Next(); !errors.Is(err, io.EOF) {
			warnings = append(warnings, fmt.Sprintf("%s: the %ssheet %q is not read", r.name, map[bool]string{true: "hidden "}[s.hidden], s.name))
		}
	}
	return warnings
}

// Place names a row for a message, as "terms.csv:12" or `terms.xlsx, sheet "a", row 12`.
func (r *Reader) Place(line int) string {
	if r.workbook != nil {
		return fmt.Sprintf("%s, sheet %q, row %d", r.name, r.workbook.sheets[r.workbook.current].name, line)
	}
	return fmt.Sprintf("%s:%d", r.name, line)
}

// Undecoded returns how many characters so far were outside the named encoding, and became U+FFFD.
func (r *Reader) Undecoded() int {
	if r.text == nil {
		return 0
	}
	return r.text.undecoded
}

// Close closes the file that Open opened.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
