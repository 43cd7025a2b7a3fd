package display

import (
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Names returns the names of a span that has several, by its schema's Parts, or nil.
func Names(s sdk.Span, schema *sdk.Schema) []string {
	if len(schema.Parts) == 0 {
		return nil
	}
	return s.List(schema.Parts[0].Each)
}

// PartText returns, as text, what name i of a span of l has for an attribute: its own value if the attribute is
// one of the schema's Parts, and otherwise the span's.
func PartText(s sdk.Span, l *sdk.Layer, schema *sdk.Schema, attribute string, i int) string {
	for _, part := range schema.Parts {
		if part.One != attribute || len(Names(s, schema)) == 0 {
			continue
		}
		if items := s.List(part.Each); i < len(items) {
			return items[i]
		}
	}
	a, _ := l.Spec().Attribute(attribute)
	return AttributeText(s, a)
}

// NameRanges returns where each name of a mention stands in it. A name may be put together from words that it shares
// with the others, as 肝障害 is in 肝・腎障害. It then gets the words that are its own, or failing that the whole mention.
func NameRanges(text string, mention sdk.Range, names []string) []sdk.Range {
	if ranges, found := place(text, mention, names, whole); found {
		return ranges
	}
	ranges, _ := place(text, mention, names, longestEnd)
	return ranges
}

// place finds the names in order, each after the one before, and reports whether it found them all.
func place(text string, mention sdk.Range, names []string, find func(text, name string) (start, end int)) (ranges []sdk.Range, all bool) {
	from, all := mention.Start, true
	for _, name := range names {
		r := mention
		if start, end := find(text[from:mention.End], name); start >= 0 && end > start {
			r = sdk.Range{Start: from + start, End: from + end}
			from = r.End
		} else {
			all = false
		}
		ranges = append(ranges, r)
	}
	return ranges, all
}

func whole(text, name string) (start, end int) {
	start = strings.Index(text, name)
	return start, start + len(name)
}

// longestEnd finds as much of the name's start as follows its first character, or else the longest end of it.
func longestEnd(text, name string) (start, end int) {
	first, _ := utf8.DecodeRuneInString(name)
	if start = strings.IndexRune(text, first); start >= 0 {
		end = start
		for _, r := range name {
			if !strings.HasPrefix(text[end:], string(r)) {
				break
			}
			end += utf8.RuneLen(r)
		}
		return start, end
	}
	for i := range name {
		if start, end = whole(text, name[i:]); start >= 0 {
			return start, end
		}
	}
	return -1, -1
}
