package workbook

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A mention is the rows of one span: one for each of its names, in order.
type mention []*spanRow

// makeLayers gives the note a layer for each sheet. It tells in of the edits that it cannot follow.
func (n *note) makeLayers(all []*layer, in *stream.Reading) error {
	if n.exact == nil {
		n.guessLineBreaks()
	}
	mentions := map[*layer][]mention{}
	for _, l := range all {
		rows, err := n.locateRows(l, in)
		if err == nil {
			mentions[l], err = n.group(l, rows)
		}
		if err != nil {
			return err
		}
		spans := n.NewLayer(l.spec)
		for _, m := range mentions[l] {
			l.fill(spans.Add(m[0].Start, m[0].End), m)
		}
	}
	linker := newLinker(n, mentions, in)
	for _, l := range all {
		for i, m := range mentions[l] {
			if err := linker.link(l, n.Layer(l.Layer).At(i), m[0]); err != nil {
				return fmt.Errorf("%s: %w", m[0].place, err)
			}
		}
	}
	return nil
}

// guessLineBreaks is for a workbook that does not record them. If the offsets fit only a text
// with CRLF, then that is what it had before a spreadsheet program saved it.
func (n *note) guessLineBreaks() {
	if !strings.Contains(n.Text, "\n") || strings.Contains(n.Text, "\r") {
		return
	}
	other := &note{Document: &sdk.Document{Text: strings.ReplaceAll(n.Text, "\n", "\r\n")}, unit: n.unit}
	votes := 0
	for _, rows := range n.rows {
		for _, row := range rows {
			if _, fits := n.atOffsets(row); fits {
				votes--
			}
			if _, fits := other.atOffsets(row); fits {
				votes++
			}
		}
	}
	if votes > 0 {
		n.Text, n.bytes = other.Text, nil
	}
}

func (n *note) locateRows(l *layer, in *stream.Reading) (located []*spanRow, err error) {
	for _, row := range n.rows[l] {
		if row.words == "" && row.end != row.start {
			in.Note("rows skipped because their words were cleared", 1, row.place)
			continue
		}
		row.written, _ = n.rangeOf(row.start, max(row.start, row.end))
		if row.Range, err = n.locate(row); err != nil {
			return nil, fmt.Errorf("%s: %w", row.place, err)
		}
		reworded := row.start >= 0 && n.unit.Count(n.Text[row.Start:row.End]) != row.end-row.start
		switch {
		case reworded || row.start < 0 && !strings.Contains(row.words, row.name) || row.name == "":
			row.count = 0
		case row.count == 0 && row.Range == row.written && !sameCell(row.name, row.words):
			in.Note(`rows whose name was changed, which has no effect; change the words under "text"`, 1, row.place)
		}
		if row.count == 0 && row.exact.Codes != 0 && !areAlike(row.exact.Name, strings.TrimSpace(row.words)) &&
			row.exact.Codes == codesSum(&l.SpanTable, func(i int) string { return row.cells[i] }) {
			in.Note("rows with new words, read without the codes and concepts of their old ones", 1, row.place)
			for i, f := range l.Fields {
				if l.IsCode(f) {
					row.values[i] = nil
				}
			}
		}
		located = append(located, row)
	}
	return located, nil
}

// areAlike reports whether two wordings differ only in where they start or end, or in an inflection.
func areAlike(a, b string) bool {
	a, b = toLF.Replace(a), toLF.Replace(b)
	start, _ := table.CutCell(a, 2)
	return strings.Contains(a, b) || strings.Contains(b, a) || strings.HasPrefix(b, start)
}

// group returns the mentions that rows make, in the order of the text. The names of one mention
// become spans of their own if one of them was deleted, or was judged apart from the others.
func (n *note) group(l *layer, rows []*spanRow) ([]mention, error) {
	for _, m := range byRange(rows) {
		names := m.names()
		if len(names) == 0 || len(names) >= names[0].count && !slices.ContainsFunc(names, func(row *spanRow) bool { return l.differs(row, names[0]) != "" }) {
			continue
		}
		for _, row := range m {
			if row.count == 0 {
				continue
			}
			found := tables.Occurrences(n.Text[row.Start:row.End], row.name)
			if found == nil {
				return nil, fmt.Errorf(`%s: the row is now apart from the others of its mention; put its own words under "text"`, row.place)
			}
			// In 後頭痛・頭痛, the last name is not the first place that has its words.
			r := found[0]
			if row.number == row.count {
				r = found[len(found)-1]
			}
			row.Range, row.count = sdk.Range{Start: row.Start + r.Start, End: row.Start + r.End}, 0
		}
	}
	mentions := byRange(rows)
	for i, m := range mentions {
		for _, row := range m[1:] {
			if field := l.conflict(row, m[0]); field != "" {
				return nil, fmt.Errorf("%s: another row gives the same words another %s; delete one of them", row.place, field)
			}
		}
		if mentions[i] = m.names(); len(mentions[i]) == 0 {
			mentions[i] = m[:1]
		}
	}
	return mentions, nil
}

// byRange gathers the rows of each span.
func byRange(rows []*spanRow) (mentions []mention) {
	type key struct {
		sdk.Range
		twin int
	}
	index := map[key]int{}
	for _, row := range rows {
		at, seen := index[key{row.Range, row.exact.Twin}]
		if !seen {
			at, mentions = len(mentions), append(mentions, nil)
			index[key{row.Range, row.exact.Twin}] = at
		}
		mentions[at] = append(mentions[at], row)
	}
	slices.SortStableFunc(mentions, func(a, b mention) int {
		return cmp.Or(a[0].Start-b[0].Start, a[0].End-b[0].End, a[0].exact.Twin-b[0].exact.Twin)
	})
	return mentions
}

// names returns the rows that each stand for one of several names, in order and without copies.
func (m mention) names() mention {
	names := slices.DeleteFunc(slices.Clone(m), func(row *spanRow) bool { return row.count == 0 })
	slices.SortStableFunc(names, func(a, b *spanRow) int { return cmp.Or(a.number-b.number, strings.Compare(a.name, b.name)) })
	return slices.CompactFunc(names, func(a, b *spanRow) bool { return a.number == b.number && a.name == b.name })
}

// differs returns the heading of a field of the whole span in which two rows differ, or "".
func (l *layer) differs(a, b *spanRow) string {
	return l.firstDifference(a, b, func(int) bool { return true })
}

// conflict is like differs, but overlooks a field that the first row leaves empty.
func (l *layer) conflict(a, b *spanRow) string {
	return l.firstDifference(a, b, func(i int) bool { return a.values[i] != nil || strings.TrimSpace(a.cells[i]) != "" })
}

func (l *layer) firstDifference(a, b *spanRow, matters func(field int) bool) string {
	for i, f := range l.Fields {
		same := reflect.DeepEqual(a.values[i], b.values[i]) && (f.Kind != tables.RoleField || sameCell(a.cells[i], b.cells[i]))
		if !same && matters(i) && !l.IsPart(f) && !l.isEvidence(f) {
			return f.Heading
		}
	}
	return ""
}

// fill gives a span the attributes that its rows have.
func (l *layer) fill(span sdk.Span, m mention) {
	for i, f := range l.Fields {
		if f.Kind == tables.RoleField {
			continue
		}
		at := slices.IndexFunc(l.Schema.Parts, func(p sdk.Part) bool { return p.One == f.Name })
		if at < 0 || m[0].count == 0 || at == 0 && f.Kind != tables.NameField {
			setValue(span, f.Name, m[0].values[i])
			continue
		}
		var items, joined []string
		for _, row := range m {
			items = append(items, row.cells[i])
			list, _ := row.values[i].([]string)
			for _, item := range list {
				if !slices.Contains(joined, item) {
					joined = append(joined, item)
				}
			}
		}
		each, declared := l.spec.Attribute(l.Schema.Parts[at].Each)
		_, wasAbsent := m[0].exact.Values[each.Name]
		if each.Type == sdk.List && (!wasAbsent || len(slices.Compact(slices.Clone(items))) > 1) || !declared && at == 0 {
			span.SetList(l.Schema.Parts[at].Each, items)
		} else if joined == nil {
			setValue(span, f.Name, m[0].values[i])
		}
		if joined != nil {
			span.SetList(f.Name, joined)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m[0].exact.Values)) {
		a, declared := l.spec.Attribute(name)
		hasColumn := slices.ContainsFunc(l.Fields, func(f tables.Field) bool { return f.Kind == tables.AttributeField && f.Name == name })
		if value, ok := valueFromJSON(m[0].exact.Values[name], a.Type); ok && declared && !hasColumn {
			setValue(span, name, value)
		}
	}
}
