package workbook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A spanRow is a row of a layer's sheet.
type spanRow struct {
	place           string
	words, sentence string
	// start and end are as the row has them, or -1.
	start, end int
	// name is the one that the row stands for, and number its place, from 1, among a mention's count of names.
	// The count is 0 for a span with a single name.
	name          string
	number, count int
	// cells and values have an item for each field of the layer.
	cells  []string
	values []any
	exact  exactSpan

	// Range is where the words were found, and written where start and end point.
	sdk.Range
	written sdk.Range
}

func wholeNumber(cell string) int {
	n, err := strconv.Atoi(norm.NFKC.String(cell))
	if err != nil || n < 0 {
		return -1
	}
	return n
}

// readRow returns nil for the row of a note with no span. With a mistake in the row, it returns what it has read too.
func (l *layer) readRow(cells namedRow, place string, in *stream.Reading) (*spanRow, error) {
	row := &spanRow{
		place: place, words: cells.raw("text"), sentence: strings.Trim(cells.get("sentence"), "…"),
		start: wholeNumber(cells.get("start")), end: wholeNumber(cells.get("end")),
		cells: make([]string, 0, len(l.Fields)),
	}
	for _, f := range l.Fields {
		if row.cells = append(row.cells, cells.raw(f.Heading)); f.Kind == tables.NameField {
			row.name = cells.raw(f.Heading)
		}
	}
	if row.start < 0 && strings.TrimSpace(row.words) == "" {
		if row.words = strings.TrimSpace(row.name); row.words == "" && strings.TrimSpace(strings.Join(row.cells, "")) == "" {
			return nil, nil
		} else if row.words == "" {
			return row, errors.New(`the row has no words; put them under "text", or delete the row`)
		}
	}
	if number, count, ok := strings.Cut(cells.get("part"), " of "); ok && len(l.Schema.Parts) > 0 {
		row.number, row.count = wholeNumber(number), max(0, wholeNumber(count))
	}
	if exact := cells.raw("exact"); exact != "" && json.Unmarshal([]byte(exact), &row.exact) != nil {
		row.exact = exactSpan{}
	}
	row.values = make([]any, len(l.Fields))
	for i, f := range l.Fields {
		if f.Kind != tables.AttributeField || cells.column(f.Heading) < 0 {
			continue
		}
		a := l.attribute(f.Name)
		if decoded, ok := row.exact.Values[f.Name]; ok {
			if value, ok := valueFromJSON(decoded, a.Type); ok && sameCell(valueText(value), row.cells[i]) {
				row.values[i] = value
				continue
			}
		}
		value, err := parseValue(row.cells[i], a, l.Schema)
		switch {
		case err == nil && value == nil && row.start < 0:
			row.values[i] = l.usual(f.Name)
		case err == nil:
			row.values[i] = value
		case row.count > 0 && l.IsPart(f): // it is kept as text, in a list
		case l.isEvidence(f):
			in.Note("cells of evidence, such as a score, left out because they could not be read", 1, place)
		default:
			return row, err
		}
	}
	return row, nil
}

// attribute returns one of the layer's. A column that no span filled holds strings.
func (l *layer) attribute(name string) sdk.Attribute {
	a, _ := l.spec.Attribute(name)
	return sdk.Attribute{Name: name, Type: a.Type}
}

// usual returns what an added span has for an attribute that was left empty: the value that counts by default, if
// the layer lists its values, and otherwise nil. Scoring and training then see the span as counting does.
func (l *layer) usual(name string) any {
	if a, declared := l.spec.Attribute(name); declared && a.Type == sdk.String && isClosed(l.Schema, name) && len(l.Schema.Count.Where[name]) > 0 {
		return l.Schema.Count.Where[name][0]
	}
	return nil
}

// sameCell reports whether two texts differ by no more than a spreadsheet program may change.
func sameCell(a, b string) bool {
	return a == b || strings.TrimSpace(toLF.Replace(a)) == strings.TrimSpace(toLF.Replace(b))
}

// rangeOf converts offsets of the workbook, and reports whether they fit the note.
func (n *note) rangeOf(start, end int) (sdk.Range, bool) {
	if n.bytes == nil {
		n.bytes = offset.NewBytesIn(n.unit, n.Text)
	}
	r, err := n.bytes.Bytes(start, end)
	return r, err == nil
}

// atOffsets returns the range of a row's words if they stand where its offsets say.
func (n *note) atOffsets(row *spanRow) (sdk.Range, bool) {
	if r, ok := n.rangeOf(row.start, row.end); ok && toLF.Replace(n.Text[r.Start:r.End]) == toLF.Replace(row.words) {
		return r, true
	}
	r, ok := n.rangeOf(row.start, row.start)
	words := strings.TrimSpace(row.words)
	return sdk.Range{Start: r.Start, End: r.Start + len(words)}, ok && words != "" && strings.HasPrefix(n.Text[r.Start:], words)
}

// locate finds a row's words: at its offsets; or where they occur only once, by those offsets, in the row's sentence or in all the note.
func (n *note) locate(row *spanRow) (sdk.Range, error) {
	at, fits := n.atOffsets(row)
	if fits && !n.shifted {
		return at, nil
	}
	sentences := tables.Occurrences(n.Text, row.sentence)
	// After an edit, the same words may stand at the offsets by chance, but then in another sentence.
	if fits && (sentences == nil || slices.ContainsFunc(sentences, func(s sdk.Range) bool { return s.Start <= at.Start && at.End <= s.End })) {
		return at, nil
	}
	var hints []sdk.Range
	if !n.shifted {
		hints = append(hints, row.written)
	}
	if len(sentences) == 1 {
		hints = append(hints, sentences[0])
	}
	found := tables.Occurrences(n.Text, strings.TrimSpace(row.words))
	if r, ok := onlyOne(found, hints...); ok {
		return r, nil
	}
	if found == nil {
		return at, errors.New(`the words under "text" do not occur in the note; copy them from the notes sheet exactly`)
	}
	return at, fmt.Errorf("the words occur %d times in the note; say which by filling in start with one of %s", len(found), n.starts(found))
}

// onlyOne returns the only one of ranges that touches the first hint to have just one, or the only one of all.
func onlyOne(ranges []sdk.Range, hints ...sdk.Range) (sdk.Range, bool) {
	for _, hint := range hints {
		if near := slices.DeleteFunc(slices.Clone(ranges), func(r sdk.Range) bool { return r.End <= hint.Start || r.Start >= hint.End }); len(near) == 1 {
			return near[0], true
		}
	}
	if len(ranges) == 1 {
		return ranges[0], true
	}
	return sdk.Range{}, false
}

// starts lists where the first few ranges start, for a message.
func (n *note) starts(ranges []sdk.Range) string {
	var starts []string
	for _, r := range ranges[:min(len(ranges), 10)] {
		starts = append(starts, strconv.Itoa(n.unit.Count(n.Text[:r.Start])))
	}
	return strings.Join(starts, ", ")
}
