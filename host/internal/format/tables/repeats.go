package tables

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// repeats finds the notes that a workbook has on several sheets. A single row proves little, since a short
// note is often written again word for word. So only a whole sheet of repeats is left out, and others are flagged.
type repeats struct {
	// shared names the columns that every sheet has, other than the text.
	shared []string
	// firstSheets holds, by a hash of a note, the sheet where it came first. It is nil if there is only one.
	firstSheets map[uint64]int
}

var seed = maphash.MakeSeed()

type rowSet map[uint64]bool

func (s rowSet) isIn(other rowSet) bool {
	for row := range s {
		if !other[row] {
			return false
		}
	}
	return len(s) > 0
}

// dropExtracts leaves out each sheet whose rows are all on another, with the same cells in the shared columns.
func (r *noteReader) dropExtracts() (err error) {
	r.firstSheets = map[uint64]int{}
	for _, name := range r.sheets[0].header.Cells {
		if !stream.Blank(name) && !slices.ContainsFunc(r.sheets, func(s *sheet) bool { return s.column(name) < 0 || s.column(name) == s.text }) {
			r.shared = append(r.shared, name)
		}
	}
	if r.shared == nil {
		return nil
	}
	// This reading is no progress.
	defer r.In.Done.Store(r.In.Done.Load())
	sets := map[*sheet]rowSet{}
	for _, s := range r.sheets {
		if sets[s], err = r.readSet(s); err != nil {
			return err
		}
	}
	// Of two equal sheets the later goes.
	for i := len(r.sheets) - 1; i >= 0; i-- {
		s := r.sheets[i]
		if slices.ContainsFunc(r.sheets, func(other *sheet) bool { return other != s && sets[s].isIn(sets[other]) }) {
			r.In.Note("rows skipped because their sheet only repeats rows of another, as an extract or a copy does; --sheet reads it",
				len(sets[s]), fmt.Sprintf("%s, sheet %q", r.Name, s.name))
			r.sheets = slices.Delete(r.sheets, i, i+1)
		}
	}
	return nil
}

func (r *noteReader) readSet(s *sheet) (rowSet, error) {
	set, columns := rowSet{}, []int{s.text}
	for _, name := range r.shared {
		columns = append(columns, s.column(name))
	}
	r.rows.UseSheet(s.number)
	for above := s.header; ; {
		row, err := r.rows.Next()
		if errors.Is(err, io.EOF) {
			return set, nil
		} else if err != nil {
			return nil, err
		}
		if row.Line <= s.header.Line {
			continue
		}
		cells := make([]string, len(columns))
		for i, c := range columns {
			if c != s.text && r.merged(row, above, c) {
				row.CopyCell(above, c)
			}
			cells[i] = row.Cell(c)
		}
		// A row with no text is one of totals, unless it holds a marked phrase of the text above.
		if above = row; !stream.Blank(cells[0]) || r.In.Options.Phrases.Column != "" {
			set[maphash.String(seed, strings.Join(cells, "\x00"))] = true
		}
	}
}

// flagRepeat tells of a document with the id, text and dates of one on an earlier sheet. Its ID is still "" unless the table gives it one.
func (r *noteReader) flagRepeat(d *sdk.Document, row table.Row) {
	if r.firstSheets == nil || stream.Blank(d.Text) {
		return
	}
	dates := ""
	for _, name := range r.shared {
		if c := r.column(name); row.Kind(c) == table.Date {
			dates += row.Cell(c)
		}
	}
	key := maphash.Comparable(seed, [3]string{d.ID, d.Text, dates})
	if first, seen := r.firstSheets[key]; !seen {
		r.firstSheets[key] = r.number
	} else if first != r.number {
		r.In.Note("notes that repeat one of an earlier sheet, and so count twice; --sheet reads one sheet alone", 1, r.rows.Place(row.Line))
	}
}
