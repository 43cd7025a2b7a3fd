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
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/markup"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// This file reads back a workbook that kaiseki wrote, and that someone may have corrected.

// A correctedNote is a row of the notes sheet, with the findings that the other sheets give it.
type correctedNote struct {
	*sdk.Document
	findings []correctedRow
	bytes    offset.Bytes // made when first needed
}

type correctedRow struct {
	sdk.Range
	place  string
	values [6]string // of findingColumns
	name   display.FindingName
	parts  int // how many rows its mention had, if it is coordinated
}

type corrections struct {
	rows     *table.Reader
	notes    []*correctedNote
	byID     map[string][]*correctedNote
	byNumber map[string]*correctedNote
}

// readCorrections returns nil, and no error, unless the table is a workbook with a notes sheet.
func readCorrections(rows *table.Reader) (stream.Decoder, error) {
	c := &corrections{rows: rows, byID: map[string][]*correctedNote{}, byNumber: map[string]*correctedNote{}}
	isFindings := func(header table.Row) bool { return hasColumns(header, "id", "text", "certainty") }
	isNotes := func(header table.Row) bool {
		return hasColumns(header, "note_no", "id", "text") && !hasColumns(header, "part") && !isFindings(header)
	}
	if _, err := c.eachRow(isNotes, c.addNote); err != nil || c.notes == nil {
		return nil, err
	}
	hasFindings, err := c.eachRow(isFindings, c.addFinding)
	return func() (*sdk.Document, error) {
		if len(c.notes) == 0 {
			return nil, io.EOF
		}
		note := c.notes[0]
		if c.notes = c.notes[1:]; hasFindings && note.Error == "" {
			note.makeLayer()
		}
		d := note.Document
		*note = correctedNote{}
		return d, nil
	}, err
}

func hasColumns(header table.Row, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return header.Column(name) < 0 })
}

// A namedRow is a row whose cells go by their column's name.
type namedRow struct {
	table.Row
	header  table.Row
	columns map[string]int
}

func (r namedRow) column(name string) int {
	if _, ok := r.columns[name]; !ok {
		r.columns[name] = r.header.Column(name)
	}
	return r.columns[name]
}

func (r namedRow) raw(name string) string { return r.Cell(r.column(name)) }

func (r namedRow) get(name string) string { return strings.TrimSpace(r.raw(name)) }

// eachRow visits the rows under each header that fits, and reports whether any did.
func (c *corrections) eachRow(fits func(header table.Row) bool, visit func(namedRow) error) (found bool, err error) {
	for sheet := range c.rows.Sheets() {
		c.rows.UseSheet(sheet)
		named := namedRow{columns: map[string]int{}}
		for titles := 0; titles < maxTitleRows; {
			if named.Row, err = c.rows.Next(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return found, err
			}
			switch {
			case named.header.Cells != nil:
				if err := visit(named); err != nil {
					return found, fmt.Errorf("%s: %w", c.rows.Place(named.Line), err)
				}
			case fits(named.Row):
				named.header, found = named.Row, true
			default:
				titles++
			}
		}
	}
	return found, nil
}

func (c *corrections) addNote(row namedRow) error {
	number, id := row.get("note_no"), row.get("id")
	if note := c.byNumber[number]; note != nil && note.ID == id {
		if note.Text += row.raw("text"); len(note.Text) > sdk.MaxDocumentBytes {
			return stream.ErrTooLong
		}
		return nil
	}
	note := &correctedNote{Document: &sdk.Document{ID: id, Text: row.raw("text"), Error: row.get("error")}}
	if len(note.Text) > sdk.MaxDocumentBytes {
		return stream.ErrTooLong
	}
	for i, name := range row.header.Cells {
		if name != "" && !slices.Contains([]string{"noteno", "id", "text", "extra", "error"}, table.Fold(name)) {
			note.Meta = append(note.Meta, sdk.Field{Name: strings.TrimPrefix(name, metaPrefix), Value: cellValue(row.Row, i)})
		}
	}
	if extra := jsonl.Value(row.get("extra")); json.Valid([]byte(extra)) && extra.IsObject() {
		for name, value := range extra.Members() {
			note.Meta = append(note.Meta, sdk.Field{Name: name, Value: jsonl.MetaValue(value)})
		}
	}
	c.notes, c.byID[id] = append(c.notes, note), append(c.byID[id], note)
	// Typed into a cell, the id 007 becomes the number 7.
	if bare := strings.TrimLeft(id, "0"); bare != id {
		c.byID["#"+bare] = append(c.byID["#"+bare], note)
	}
	if number != "" {
		c.byNumber[number] = note
	}
	return nil
}

// candidates returns the notes that a row may belong to. Ids need not be unique, as when they are patients'.
func (c *corrections) candidates(row namedRow) []*correctedNote {
	id := row.get("id")
	notes := c.byID[id]
	if notes == nil && row.Kind(row.column("id")) == table.Number {
		notes = c.byID["#"+strings.TrimLeft(id, "0")]
	}
	if numbered := c.byNumber[row.get("note_no")]; numbered != nil && (id == "" || id == numbered.ID) {
		return []*correctedNote{numbered}
	}
	return notes
}

func (c *corrections) addFinding(row namedRow) error {
	if row.get("text") == "" {
		return nil // the row of a note with no finding
	}
	notes := c.candidates(row)
	if notes == nil {
		return errors.New("no note has this row's id; copy the id from the notes sheet")
	}
	finding := correctedRow{
		place: c.rows.Place(row.Line),
		name:  display.FindingName{Name: row.get("name"), ICD10: row.get("icd10"), StandardName: row.get("standard_name"), Match: row.get("match")},
	}
	for i, name := range display.FindingColumns {
		finding.values[i] = row.get(name)
	}
	note, r, err := locate(notes, row)
	if err == nil {
		finding.values[0], err = markup.ParseCertainty(finding.values[0])
	}
	if err != nil {
		notes[0].Fail(fmt.Errorf("%s: %w", finding.place, err))
		return nil
	}
	finding.Range = r
	if _, parts, ok := strings.Cut(row.get("part"), " of "); ok && note.hasAt(row, r) {
		finding.parts, _ = strconv.Atoi(parts)
	}
	note.findings = append(note.findings, finding)
	return nil
}

// offsets returns the range that a row's start and end name, as far as they fit the note.
func (n *correctedNote) offsets(row namedRow) (sdk.Range, bool) {
	start, err := strconv.Atoi(row.get("start"))
	if err != nil {
		return sdk.Range{}, false
	}
	if n.bytes == nil {
		n.bytes = offset.NewBytes(n.Text)
	}
	end, _ := strconv.Atoi(row.get("end"))
	r, err := n.bytes.Bytes(start, min(max(start, end), len(n.bytes)-1))
	return r, err == nil
}

func (n *correctedNote) hasAt(row namedRow, r sdk.Range) bool {
	at, ok := n.offsets(row)
	return ok && at.End-at.Start == r.End-r.Start
}

// locate finds a row's words: at its offsets; or where they occur only once, in all or by those offsets or in the row's sentence.
func locate(notes []*correctedNote, row namedRow) (*correctedNote, sdk.Range, error) {
	words := row.get("text")
	if at, ok := notes[0].offsets(row); ok && len(notes) == 1 {
		for _, words := range []string{row.raw("text"), words} {
			if strings.HasPrefix(notes[0].Text[at.Start:], words) {
				return notes[0], sdk.Range{Start: at.Start, End: at.Start + len(words)}, nil
			}
		}
	}
	var holders []*correctedNote
	for _, note := range notes {
		if strings.Contains(note.Text, words) {
			holders = append(holders, note)
		}
	}
	switch len(holders) {
	case 0:
		return nil, sdk.Range{}, errors.New("the words under \"text\" do not occur in the note; copy them from the notes sheet exactly")
	case 1:
	default:
		return nil, sdk.Range{}, fmt.Errorf("the words occur in %d notes with this id; fill in note_no from the notes sheet", len(holders))
	}
	note := holders[0]
	found := occurrences(note.Text, words)
	hints := occurrences(note.Text, strings.Trim(row.get("sentence"), "…"))
	if at, ok := note.offsets(row); ok {
		hints = append([]sdk.Range{at}, hints[:min(len(hints), 1)]...)
	} else if len(hints) > 1 {
		hints = nil
	}
	for _, hint := range append(hints, sdk.Range{End: len(note.Text)}) {
		near := slices.DeleteFunc(slices.Clone(found), func(r sdk.Range) bool { return r.End <= hint.Start || r.Start >= hint.End })
		if len(near) == 1 {
			return note, near[0], nil
		}
	}
	var starts []string
	for _, r := range found[:min(len(found), 10)] {
		starts = append(starts, strconv.Itoa(utf8.RuneCountInString(note.Text[:r.Start])))
	}
	return nil, sdk.Range{}, fmt.Errorf("the words occur %d times in the note; say which by filling in start with one of %s", len(found), strings.Join(starts, ", "))
}

func occurrences(text, words string) (found []sdk.Range) {
	for start := 0; words != ""; {
		i := strings.Index(text[start:], words)
		if i < 0 {
			break
		}
		start += i + len(words)
		found = append(found, sdk.Range{Start: start - len(words), End: start})
	}
	return found
}

func sortRows(rows []correctedRow) {
	slices.SortStableFunc(rows, func(a, b correctedRow) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

// sameRange returns the first rows that have one range.
func sameRange(rows []correctedRow) []correctedRow {
	end := 1
	for end < len(rows) && rows[end].Range == rows[0].Range {
		end++
	}
	return rows[:end]
}

func disagrees(rows []correctedRow) int {
	return slices.IndexFunc(rows, func(r correctedRow) bool { return r.values[0] != rows[0].values[0] })
}

// splitMentions narrows each row of a coordinated mention to its own name, where a row was deleted or judged apart.
func (n *correctedNote) splitMentions() {
	sortRows(n.findings)
	for rest := n.findings; len(rest) > 0; {
		rows := sameRange(rest)
		rest = rest[len(rows):]
		if len(rows) >= rows[0].parts && disagrees(rows) < 0 {
			continue
		}
		for i, row := range rows {
			if row.parts == 0 {
				continue
			}
			found := occurrences(n.Text[row.Start:row.End], row.name.Name)
			if len(found) == 0 {
				n.Fail(fmt.Errorf("%s: the row is now apart from the others of its mention; put its own words under \"text\"", row.place))
				return
			}
			rows[i].Range, rows[i].parts = sdk.Range{Start: row.Start + found[0].Start, End: row.Start + found[0].End}, 0
		}
	}
	sortRows(n.findings)
}

func (n *correctedNote) makeLayer() {
	n.splitMentions()
	findings := n.NewLayer(corpus.FindingSpec)
	for rest := n.findings; len(rest) > 0; {
		rows := sameRange(rest)
		rest = rest[len(rows):]
		if i := disagrees(rows); i >= 0 {
			n.Fail(fmt.Errorf("%s: another row gives the same words another certainty; delete one of them", rows[i].place))
		}
		f := findings.Add(rows[0].Start, rows[0].End)
		for i, name := range display.FindingColumns {
			if value := rows[0].values[i]; name == "score" {
				f.SetNumber(name, jsonl.Value(value).Number())
			} else {
				f.SetString(name, value)
			}
		}
		if name := rows[0].name; rows[0].parts == 0 {
			f.SetString("icd10", name.ICD10).SetString("standard_name", name.StandardName).SetString("match", name.Match)
			continue
		}
		for _, row := range rows {
			for i, value := range []string{row.name.Name, row.name.ICD10, row.name.StandardName, row.name.Match} {
				f.SetList(display.NameLists[i], append(f.List(display.NameLists[i]), value))
			}
		}
	}
	if n.Error != "" {
		n.RemoveLayer("findings")
	}
}
