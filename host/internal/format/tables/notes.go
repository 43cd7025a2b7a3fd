package tables

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

type countingReaderAt struct {
	io.ReaderAt
	count *atomic.Int64
}

func (r countingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, offset)
	r.count.Add(int64(n))
	return n, err
}

func textNames(s *stream.Source) []string {
	if name := s.In.Options.TextColumn; name != "" {
		return []string{name}
	}
	return usualTextColumns
}

// Open returns the rows of a source that is a csv, tsv or xlsx file, with their line ends as they are.
func Open(s *stream.Source) (rows *table.Reader, err error) {
	head, err := s.Head()
	if err != nil {
		return nil, err
	}
	if file := s.File.Load(); table.IsZip(head) && s.Size >= 0 && !s.Packed {
		rows, err = table.NewWorkbookReader(countingReaderAt{file, &s.In.Done}, s.Size, s.Name)
	} else {
		rows, err = table.NewReader(s.Bytes, s.Name, table.Options{
			Encoding: s.In.Options.Encoding,
			Heading:  func(cell string) bool { return table.Row{Cells: []string{cell}}.Column(textNames(s)...) == 0 },
		})
	}
	if err != nil {
		return nil, err
	}
	rows.KeepLineEnds = true
	return rows, nil
}

// A noteReader makes a document of each row under a header, sheet after sheet.
type noteReader struct {
	*stream.Source
	rows      *table.Reader
	textNames []string
	sheets    []*sheet // that are still to come
	// filledSheets counts the visible sheets that are not empty.
	filledSheets int
	count        int
	undecoded    int
	repeats

	// Of the sheet being read:
	*sheet
	id       int      // -1 if there is no such column
	codedIDs bool     // whether most ids are codes, and not words such as names
	names    []string // of the columns, as meta
	ahead    []table.Row
	above    table.Row // the last document's, or the header
	tally    *stream.Sheet
}

// ReadNotes reads a document from each row of a user's table.
func ReadNotes(s *stream.Source, rows *table.Reader) (_ stream.Decoder, err error) {
	r := &noteReader{Source: s, rows: rows, textNames: textNames(s)}
	if r.sheets, err = r.chooseSheets(); err != nil {
		return nil, err
	}
	if len(r.sheets) > 1 {
		if err := r.dropExtracts(); err != nil {
			return nil, err
		}
	}
	if err := r.nextSheet(); err != nil {
		return nil, err
	}
	if s.In.Options.Phrases.Column != "" {
		return r.readPhrases()
	}
	return r.next, nil
}

func (r *noteReader) nextRow() (table.Row, error) {
	row, err := r.rows.Next()
	if n := r.rows.Undecoded(); n > r.undecoded {
		r.In.Note(stream.UndecodedNote, n-r.undecoded, r.rows.Place(row.Line))
		r.undecoded = n
	}
	if errors.Is(err, table.ErrEncoding) {
		err = fmt.Errorf("%w; %s", err, stream.EncodingAdvice)
	}
	return row, err
}

// nextSheet moves to the next sheet of notes, or leaves r.sheet nil after the last.
func (r *noteReader) nextSheet() (err error) {
	if r.sheet = nil; len(r.sheets) == 0 {
		return nil
	}
	r.sheet, r.sheets = r.sheets[0], r.sheets[1:]
	r.above, r.tally = r.header, new(stream.Sheet)
	if r.rows.Sheets() == nil {
		r.ahead = r.below()
	} else {
		r.rows.UseSheet(r.number)
		r.tally = &stream.Sheet{File: r.Name, Name: r.name, Among: r.filledSheets}
		r.In.Sheets = append(r.In.Sheets, r.tally)
	}
	if r.header.Column(r.textNames...) >= 0 {
		if _, err = r.namedColumn(r.sheet, r.textNames...); err != nil {
			return err
		}
	}
	if r.id = -1; r.In.Options.IDColumn != "" || r.header.Column("id") >= 0 {
		r.id, err = r.namedColumn(r.sheet, cmp.Or(r.In.Options.IDColumn, "id"))
	}
	if r.In.Options.TextColumn == "" && IsOwnHeader(r.header) && r.header.Column("sentence") > r.text {
		r.In.Note("tables of earlier results, whose column text holds single spans and not the notes; give the notes' own file or the workbook", 1, r.rows.Place(r.header.Line))
	}
	top := r.below()
	r.codedIDs = 2*len(slices.DeleteFunc(r.below(), func(row table.Row) bool { return !isCode(row.Cell(r.id)) })) >= len(top)
	r.names = nil
	taken := map[string]int{}
	for _, cell := range r.header.Cells {
		name := strings.TrimSpace(cell)
		if taken[name]++; name != "" && taken[name] > 1 {
			name += " (" + strconv.Itoa(taken[name]) + ")"
		}
		r.names = append(r.names, name)
	}
	for r.header.Line == 0 && len(r.names) < r.width() {
		r.names = append(r.names, ColumnName(len(r.names)))
	}
	return err
}

func (r *noteReader) next() (*sdk.Document, error) {
	for r.sheet != nil {
		var row table.Row
		var err error
		if len(r.ahead) > 0 {
			row, r.ahead = r.ahead[0], r.ahead[1:]
		} else if row, err = r.nextRow(); errors.Is(err, io.EOF) {
			if err := r.nextSheet(); err != nil {
				return nil, err
			}
			continue
		} else if err != nil {
			return nil, err
		}
		// Exports repeat the header on each page, and joined files have it twice.
		repeated := len(row.Cells) > 1 && slices.Equal(row.Cells, r.header.Cells)
		secondRowOfHeader := r.above.Line == r.header.Line && r.merged(row, r.above, r.text)
		if row.Line > r.header.Line && !repeated && !secondRowOfHeader {
			return r.document(row), nil
		}
	}
	return nil, io.EOF
}

func (r *noteReader) merged(row, above table.Row, c int) bool {
	return row.Cell(c) == "" && above.Cell(c) != "" && r.rows.MergedWithAbove(row.Line, c)
}

func (r *noteReader) document(row table.Row) *sdk.Document {
	r.count++
	for c := range r.names {
		// A note that is merged over several rows is still one note.
		if c != r.text && r.merged(row, r.above, c) {
			row.CopyCell(r.above, c)
		}
	}
	r.above = row
	d := &sdk.Document{Text: row.Cell(r.text)}
	id := r.id
	if err := r.misalignment(row); err != nil {
		// Any cell may be a part of the note, so none may become an id or a value to group by.
		d.Fail(fmt.Errorf("%s: %w", r.rows.Place(row.Line), err))
		d.Text, row = strings.Join(row.Cells, ","), table.Row{Line: row.Line}
	} else if err := r.fault(row); err != nil {
		d.Fail(fmt.Errorf("%s: %w", r.rows.Place(row.Line), err))
	}
	if row.Kind(r.id) == table.Error {
		id = -1
	}
	if len(d.Text) > sdk.MaxDocumentBytes || row.Kind(r.text) == table.Error {
		d.Text = ""
	}
	for c := range max(len(r.names), len(row.Cells)) {
		switch named := c < len(r.names) && r.names[c] != ""; {
		case c == r.text || c == id:
		case row.Cell(c) == table.Uncalculated && row.Kind(c) == table.Error:
			r.In.Note("formulas with no stored value, read as empty; open the file in Excel and save it again", 1, r.rows.Place(row.Line))
			d.Meta = append(d.Meta, sdk.Field{Name: cmp.Or(table.Row{Cells: r.names}.Cell(c), ColumnName(c)), Value: ""})
		case named:
			d.Meta = append(d.Meta, sdk.Field{Name: r.names[c], Value: CellValue(row, c)})
		case !stream.Blank(row.Cell(c)):
			d.Meta = append(d.Meta, sdk.Field{Name: ColumnName(c), Value: CellValue(row, c)})
		}
	}
	d.ID = strings.TrimSpace(row.Shown(id))
	r.tally.Notes++
	r.flagRepeat(d, row)
	switch {
	case r.id < 0:
		d.ID = r.ID(r.count)
	case d.ID == "":
		if d.ID = "row-" + r.Number(r.count); d.Error == "" {
			r.In.Note("rows with no id, named row-N instead", 1, r.rows.Place(row.Line))
		}
	}
	return d
}

// fault returns why a row is no document, if it is not.
func (r *noteReader) fault(row table.Row) error {
	const noValue = "the %s is an error such as #N/A, or a formula with no stored value; open the file in Excel, mend the cell and save it again"
	switch {
	case len(row.Cell(r.text)) > sdk.MaxDocumentBytes:
		return stream.ErrTooLong
	case row.Kind(r.text) == table.Error:
		return fmt.Errorf(noValue, "text")
	case row.Kind(r.id) == table.Error:
		return fmt.Errorf(noValue, "id")
	}
	return nil
}

// misalignment returns why the cells of a CSV row cannot be matched with the header's, if they cannot.
func (r *noteReader) misalignment(row table.Row) error {
	switch cells, width, missing := len(row.Cells), len(r.names), reach(table.Row{Cells: r.names})-len(row.Cells); {
	case r.rows.Sheets() != nil:
	case reach(row) > width:
		return fmt.Errorf("the row has %d cells and the header %d; a cell that holds the separator needs quotes around it", cells, width)
	case cells == 1 && r.text > 0:
		return fmt.Errorf("the row has 1 cell and the header %d; a cell that holds a line break needs quotes around it", width)
	case missing > 0 && r.textMovedLeft(row, missing):
		return fmt.Errorf("the row has %d cells and the header %d, and its text seems to stand in an earlier column; "+
			"an empty cell needs its separator, and a cell that holds a line break needs quotes around it", cells, width)
	case missing > 0:
		// Some programs leave out empty last cells, so this is no fault for certain.
		r.In.Note("rows with fewer cells than the header, read as if their last cells were empty; check that no other is missing", 1, r.rows.Place(row.Line))
	}
	return nil
}

// textMovedLeft reports whether a row lacks cells before its text, and not after it: one of the cells that would
// then hold the text ends a sentence while the text's own does not, or is an id of another kind than the sheet's.
func (r *noteReader) textMovedLeft(row table.Row, missing int) bool {
	hasSentence := func(cell string) bool { return strings.ContainsAny(cell, "。｡！？") }
	for c := max(0, r.text-missing); c < r.text; c++ {
		if cell := row.Cell(c); hasSentence(cell) && !hasSentence(row.Cell(r.text)) || c == r.id && r.codedIDs && !isCode(cell) {
			return true
		}
	}
	return false
}

// isCode reports whether a cell has only ASCII's characters, in either width.
func isCode(cell string) bool {
	return !strings.ContainsFunc(table.Fold(cell), func(r rune) bool { return r > unicode.MaxASCII })
}

// CellValue returns a cell as a meta value of its own type.
func CellValue(row table.Row, c int) any {
	switch text := row.Cell(c); row.Kind(c) {
	case table.Date:
		return jsonl.Date(text)
	case table.Bool:
		return json.RawMessage(strings.ToLower(text))
	case table.Number:
		if json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
	}
	return row.Cell(c)
}
