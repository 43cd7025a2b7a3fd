package tables

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// maxTitleRows is how far down a sheet its header may be.
const maxTitleRows = 50

// usualTextColumns are tried, in order, when no --text-column is given.
var usualTextColumns = []string{"text", "本文", "テキスト"}

// A tableReader makes a document of each row under a header, sheet after sheet.
type tableReader struct {
	*stream.Source
	rows      *table.Reader
	textNames []string
	sheet     int
	only      int // the sheet that was asked for, or -1
	header    table.Row
	text, id  int      // columns; id is -1 if there is none
	names     []string // of the columns, as meta
	ahead     []table.Row
	above     table.Row // the last document's, or the header
	count     int
	undecoded int
}

type countingReaderAt struct {
	io.ReaderAt
	count *atomic.Int64
}

func (r countingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, offset)
	r.count.Add(int64(n))
	return n, err
}

// Read reads notes from a csv, tsv or xlsx file.
func Read(s *stream.Source) (stream.Decoder, error) {
	r := &tableReader{Source: s, textNames: usualTextColumns, only: -1}
	if name := s.In.Options.TextColumn; name != "" {
		r.textNames = []string{name}
	}
	head, err := s.Head()
	if err != nil {
		return nil, err
	}
	if file := s.File.Load(); table.IsZip(head) && s.Size >= 0 && !s.Packed {
		r.rows, err = table.NewWorkbookReader(countingReaderAt{file, &s.In.Done}, s.Size, s.Name)
	} else {
		r.rows, err = table.NewReader(s.Bytes, s.Name, table.Options{
			Encoding: s.In.Options.Encoding,
			Heading:  func(cell string) bool { return table.Row{Cells: []string{cell}}.Column(r.textNames...) == 0 },
		})
	}
	if err != nil {
		return nil, err
	}
	if sheets, name := r.rows.Sheets(), s.In.Options.Sheet; name != "" && sheets != nil {
		if r.only = (table.Row{Cells: sheets}).Column(name); r.only < 0 {
			return nil, stream.Usagef("%s: no sheet is named %q; the sheets are %q", s.Name, name, sheets)
		}
	} else if decode, err := readCorrections(r.rows); decode != nil || err != nil {
		return decode, err
	}
	return r.next, r.findSheet(0)
}

func (r *tableReader) nextRow() (table.Row, error) {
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

// findSheet moves to the first sheet from there on that has the text column, or past the last.
func (r *tableReader) findSheet(from int) error {
	sheets, found := r.rows.Sheets(), r.header.Cells != nil
	var widest table.Row // of those passed over
	for r.sheet = from; r.sheet < max(len(sheets), 1); r.sheet++ {
		if r.only >= 0 && r.sheet != r.only {
			continue
		}
		if sheets != nil {
			r.rows.UseSheet(r.sheet)
		}
		top, header, err := r.findHeader()
		if err != nil {
			return err
		}
		if header >= 0 {
			r.ahead = top[header+1:]
			return r.useHeader(top[header])
		}
		for _, row := range top {
			if filled(row) > filled(widest) {
				widest = row
			}
		}
		if len(top) > 0 && sheets != nil {
			r.In.Note("sheets skipped because they lack the text column", 1, fmt.Sprintf("%s, sheet %q", r.Name, sheets[r.sheet]))
		}
	}
	switch {
	case found || widest.Cells == nil:
		return nil
	case r.In.Options.TextColumn == "":
		return stream.Usagef("%s: say which column holds the text with --text-column%s", r.Name, listColumns(widest))
	}
	return stream.Usagef("%s: no column is named %q%s", r.Name, r.In.Options.TextColumn, r.advice(widest))
}

func filled(row table.Row) (cells int) {
	for _, cell := range row.Cells {
		if !stream.Blank(cell) {
			cells++
		}
	}
	return cells
}

// findHeader returns the top rows of a sheet, and which of them is the header, or -1.
func (r *tableReader) findHeader() (top []table.Row, header int, err error) {
	header = -1
	for len(top) < maxTitleRows {
		row, err := r.nextRow()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, -1, err
		}
		if top = append(top, row); row.Column(r.textNames...) < 0 {
			continue
		}
		// A title may be the same word as the column, or stand beside a date.
		if id := r.In.Options.IDColumn; filled(row) > 1 && (id == "" || row.Column(id) >= 0) {
			return top, len(top) - 1, nil
		}
		if header < 0 || filled(row) > filled(top[header]) {
			header = len(top) - 1
		}
	}
	return top, header, nil
}

func (r *tableReader) advice(header table.Row) string {
	if r.rows.Undecoded() > 0 {
		return "; the file does not seem to be in the encoding that --encoding names"
	}
	return listColumns(header)
}

func (r *tableReader) useHeader(header table.Row) error {
	r.header, r.above, r.text, r.id = header, header, header.Column(r.textNames...), header.Column("id")
	if name := r.In.Options.IDColumn; name != "" {
		if r.id = header.Column(name); r.id < 0 {
			return stream.Usagef("%s: no column is named %q%s", r.rows.Place(header.Line), name, r.advice(header))
		}
	}
	for _, c := range []int{r.text, r.id} {
		if c >= 0 && slices.Contains(header.Cells[c+1:], header.Cells[c]) {
			return fmt.Errorf("%s: two columns are named %q; rename one", r.rows.Place(header.Line), header.Cells[c])
		}
	}
	r.names = nil
	taken := map[string]int{}
	for _, cell := range header.Cells {
		name := strings.TrimSpace(cell)
		if taken[name]++; name != "" && taken[name] > 1 {
			name += " (" + strconv.Itoa(taken[name]) + ")"
		}
		r.names = append(r.names, name)
	}
	return nil
}

func (r *tableReader) next() (*sdk.Document, error) {
	for r.sheet < max(len(r.rows.Sheets()), 1) {
		var row table.Row
		var err error
		if len(r.ahead) > 0 {
			row, r.ahead = r.ahead[0], r.ahead[1:]
		} else if row, err = r.nextRow(); errors.Is(err, io.EOF) {
			if err := r.findSheet(r.sheet + 1); err != nil {
				return nil, err
			}
			continue
		} else if err != nil {
			return nil, err
		}
		// Exports repeat the header on each page, and joined files have it twice.
		repeated := len(row.Cells) > 1 && slices.Equal(row.Cells, r.header.Cells)
		if secondRowOfHeader := r.above.Line == r.header.Line && r.merged(row, r.text); !repeated && !secondRowOfHeader {
			return r.document(row), nil
		}
	}
	return nil, io.EOF
}

func (r *tableReader) merged(row table.Row, c int) bool {
	return row.Cell(c) == "" && r.above.Cell(c) != "" && r.rows.MergedWithAbove(row.Line, c)
}

func (r *tableReader) document(row table.Row) *sdk.Document {
	r.count++
	for c := range r.names {
		// A note that is merged over several rows is still one note.
		if c != r.text && r.merged(row, c) {
			row.CopyCell(r.above, c)
		}
	}
	r.above = row
	d := &sdk.Document{ID: strings.TrimSpace(row.Cell(r.id)), Text: row.Cell(r.text)}
	for c := range max(len(r.names), len(row.Cells)) {
		switch named := c < len(r.names) && r.names[c] != ""; {
		case c == r.text || c == r.id:
		case named:
			d.Meta = append(d.Meta, sdk.Field{Name: r.names[c], Value: cellValue(row, c)})
		case !stream.Blank(row.Cell(c)):
			d.Meta = append(d.Meta, sdk.Field{Name: "column " + columnLetters(c), Value: cellValue(row, c)})
		}
	}
	fail := func(reason error) { d.Fail(fmt.Errorf("%s: %w", r.rows.Place(row.Line), reason)) }
	switch width := len(r.header.Cells); {
	case len(d.Text) > sdk.MaxDocumentBytes:
		d.Text = ""
		fail(stream.ErrTooLong)
	case r.rows.Sheets() != nil:
	case len(row.Cells) > width && filled(table.Row{Cells: row.Cells[width:]}) > 0:
		fail(fmt.Errorf("the row has %d cells and the header %d; a cell that holds the separator needs quotes around it", len(row.Cells), width))
	case len(row.Cells) == 1 && r.text > 0:
		// What stands where the id should be may be the rest of the note above.
		d.ID, d.Text, d.Meta = "", row.Cells[0], nil
		fail(fmt.Errorf("the row has 1 cell and the header %d; a cell that holds a line break needs quotes around it", width))
	}
	switch {
	case r.id < 0:
		d.ID = r.Source.ID(r.count)
	case d.ID == "":
		d.ID = "row-" + r.Source.ID(r.count)
		r.In.Note("rows with no id, named row-N instead", 1, r.rows.Place(row.Line))
	}
	return d
}

// cellValue returns a cell as a meta value of its own type.
func cellValue(row table.Row, c int) any {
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

// columnLetters returns a spreadsheet's name for column c, counted from 0.
func columnLetters(c int) string {
	letter := "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[c%26:][:1]
	if c < 26 {
		return letter
	}
	return columnLetters(c/26-1) + letter
}
