package workbook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A linker turns the words in the columns of roles into the links of one note.
type linker struct {
	*note
	in *stream.Reading
	// now gives, for a layer and a range, the spans that stand for it: that span itself, or what a correction has made of it.
	now map[string]map[sdk.Range][]sdk.Range
}

func newLinker(n *note, mentions map[*layer][]mention, in *stream.Reading) *linker {
	k := &linker{n, in, map[string]map[sdk.Range][]sdk.Range{}}
	for l, list := range mentions {
		now := map[sdk.Range][]sdk.Range{}
		for _, m := range list {
			// A row that was copied and given other words elsewhere has the old offsets too, but is no correction of that span.
			if row := m[0]; row.Start < row.written.End && row.written.Start < row.End && !n.shifted {
				now[row.written] = append(now[row.written], row.Range)
			}
		}
		for _, m := range list {
			now[m[0].Range] = []sdk.Range{m[0].Range}
		}
		k.now[l.Layer] = now
	}
	return k
}

// link gives a span the links that its row has: those that it was written with, as far as their words are still there, and then the new ones.
func (k *linker) link(l *layer, span sdk.Span, row *spanRow) error {
	var written, added []sdk.Link
	for _, e := range row.exact.Links {
		link := sdk.Link{Role: e.Role, Scored: e.Score != nil}
		if link.Scored {
			link.Score = *e.Score
		}
		var fits bool
		if link.Range, fits = k.rangeOf(e.Start, e.End); fits && !k.shifted && slices.Contains(l.spec.Roles, e.Role) {
			written = append(written, link)
		}
	}
	for i, f := range l.Fields {
		if f.Kind != tables.RoleField {
			continue
		}
		var words []string
		for _, link := range written {
			if link.Role == f.Name {
				words = append(words, k.Text[link.Start:link.End])
			}
		}
		if sameCell(strings.Join(words, display.ListSeparator), row.cells[i]) {
			continue
		}
		items := splitItems(row.cells[i])
		written = slices.DeleteFunc(written, func(link sdk.Link) bool {
			at := slices.Index(items, k.Text[link.Start:link.End])
			if link.Role == f.Name && at >= 0 {
				items = slices.Delete(items, at, at+1)
			}
			return link.Role == f.Name && at < 0
		})
		for _, item := range items {
			r, err := k.find(item, l.Schema.Targets[f.Name], span.Range)
			if err != nil {
				return fmt.Errorf("under %q, %w", f.Heading, err)
			}
			added = append(added, sdk.Link{Role: f.Name, Range: r})
		}
	}
	for _, link := range append(written, added...) {
		spans, hasSheet := k.now[l.Schema.Targets[link.Role]]
		targets := spans[link.Range]
		if targets == nil {
			targets = []sdk.Range{link.Range}
			if hasSheet {
				k.in.Note("links whose words have no row on the sheet that they point into", 1, row.place)
			}
		}
		for _, link.Range = range targets {
			span.AddLink(link)
		}
	}
	return nil
}

// placed is words with the offset that says which of their places is meant, as in 発熱@12.
var placed = regexp.MustCompile(`^(?s)(.+?)\s*[@＠]\s*([0-9０-９]+)$`)

// find returns the range that typed words mean for a link from a span into a layer. Where they occur
// several times, it is the only place that the layer has a span for, or the only one in the span's sentence.
func (k *linker) find(typed, layer string, from sdk.Range) (sdk.Range, error) {
	found := tables.Occurrences(k.Text, typed)
	if match := placed.FindStringSubmatch(typed); match != nil && found == nil {
		at, fits := k.rangeOf(wholeNumber(match[2]), wholeNumber(match[2]))
		if !fits || !strings.HasPrefix(k.Text[at.Start:], match[1]) {
			return at, fmt.Errorf("the words do not start at %d", wholeNumber(match[2]))
		}
		found = []sdk.Range{{Start: at.Start, End: at.Start + len(match[1])}}
	}
	if found == nil {
		return from, fmt.Errorf("some words do not occur in the note; copy them exactly, with %q between them", display.ListSeparator)
	}
	// The words may be a whole span, or one name of it.
	var equal, around []sdk.Range
	for _, r := range k.Layer(layer).Ranges() {
		at, isEqual := slices.BinarySearchFunc(found, r.Start, func(f sdk.Range, start int) int { return f.Start - start })
		switch {
		case isEqual && found[at] == r:
			equal = append(equal, r)
		case at < len(found) && found[at].End <= r.End:
			around = append(around, r)
		}
	}
	candidates := found
	if equal != nil {
		candidates = slices.Compact(equal)
	} else if around != nil {
		candidates = slices.Compact(around)
	}
	sentence := from
	for _, s := range display.SentenceRanges(k.Document) {
		if s.Start <= from.Start && from.Start < s.End {
			sentence = s
		}
	}
	if r, ok := onlyOne(candidates, sentence); ok {
		return r, nil
	}
	places := slices.DeleteFunc(found, func(f sdk.Range) bool {
		return !slices.ContainsFunc(candidates[:min(len(candidates), 10)], func(c sdk.Range) bool { return c.Start <= f.Start && f.End <= c.End })
	})
	return from, fmt.Errorf("some words occur %d times in the note; say which by putting @ and one of %s after them", len(candidates), k.starts(places))
}
