package format

import (
	"fmt"
	"sort"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// sentenceRanges returns d's sentences, splitting its text if it has no such layer.
func sentenceRanges(d *sdk.Document) []sdk.Range {
	if l := d.Layer("sentences"); l != nil {
		return l.Ranges()
	}
	return text.AppendSentences(nil, d.Text)
}

// A sentence is a run of tokens, from first up to end.
type sentence struct {
	sdk.Range
	first, end int
}

// A syntax is a document's sentences, phrases and predicates in terms of its tokens, as treebanks have them.
type syntax struct {
	text      string
	tokens    *sdk.Layer
	ranges    []sdk.Range // of the tokens
	pos       []string
	sentences []sentence
	// phrases and predicates hold the span, if any, that starts in each token.
	phrases, predicates map[int]sdk.Span
}

func newSyntax(d *sdk.Document) (*syntax, error) {
	tokens := d.Layer("tokens")
	s := &syntax{text: d.Text, tokens: tokens, ranges: tokens.Ranges(), pos: tokens.Strings("pos")}
	end := 0
	for i, r := range s.ranges {
		if r.Start < end || r.Start == r.End {
			return nil, fmt.Errorf("document %s: token %d is empty, out of order or overlaps another, which this format cannot hold; use jsonl", printable(d.ID), i)
		}
		end = r.End
	}
	s.group(sentenceRanges(d))
	s.phrases, s.predicates = s.byToken(d.Layer("phrases")), s.byToken(d.Layer("predicates"))
	return s, nil
}

// group puts every token in a sentence, even one that bounds leave out or cut.
func (s *syntax) group(bounds []sdk.Range) {
	next := 0
	take := func(limit int) {
		first := next
		for next < len(s.ranges) && s.ranges[next].Start < limit {
			next++
		}
		if next > first {
			s.sentences = append(s.sentences, sentence{sdk.Range{Start: s.ranges[first].Start, End: s.ranges[next-1].End}, first, next})
		}
	}
	for _, r := range bounds {
		take(r.Start)
		take(r.End)
	}
	take(len(s.text))
}

func (s *syntax) byToken(l *sdk.Layer) map[int]sdk.Span {
	spans := make(map[int]sdk.Span, l.Len())
	for span := range l.All() {
		if t, ok := s.tokenAt(span.Range); ok {
			spans[t] = span
		}
	}
	return spans
}

// tokenAt returns the first token that overlaps r.
func (s *syntax) tokenAt(r sdk.Range) (int, bool) {
	t := sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].End > r.Start })
	return t, t < len(s.ranges) && s.ranges[t].Start < r.End
}

// sentenceOf returns the index of a token's sentence.
func (s *syntax) sentenceOf(token int) int {
	return sort.Search(len(s.sentences), func(i int) bool { return s.sentences[i].end > token })
}

func (s *syntax) surface(token int) string { return s.text[s.ranges[token].Start:s.ranges[token].End] }

// gapBefore returns the text between a token and the one before it. Past the last token, it is the rest of the text.
func (s *syntax) gapBefore(token int) string {
	start, end := 0, len(s.text)
	if token > 0 {
		start = s.ranges[token-1].End
	}
	if token < len(s.ranges) {
		end = s.ranges[token].Start
	}
	return s.text[start:end]
}

// A bunsetsu is a run of a sentence's tokens, with the index in that sentence of its head, or -1.
type bunsetsu struct {
	first, end, head int
	relation         string
}

// bunsetsu divides a sentence by its phrases. It returns nil if it has none.
func (s *syntax) bunsetsu(sentence sentence) []bunsetsu {
	var units []bunsetsu
	var spans []sdk.Span
	for t := sentence.first; t < sentence.end; t++ {
		if span, ok := s.phrases[t]; ok {
			first := sentence.first
			if len(units) > 0 {
				first, units[len(units)-1].end = t, t
			}
			units, spans = append(units, bunsetsu{first, sentence.end, -1, span.String("relation")}), append(spans, span)
		}
	}
	for i, span := range spans {
		for _, link := range span.Links() {
			if t, ok := s.tokenAt(link.Range); ok && link.Role == "head" && sentence.first <= t && t < sentence.end {
				units[i].head = unitOf(units, t)
			}
		}
	}
	return units
}

// unitOf returns the index of the unit that holds a token.
func unitOf(units []bunsetsu, token int) int {
	return sort.Search(len(units), func(i int) bool { return units[i].end > token })
}
