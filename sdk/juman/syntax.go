package juman

import (
	"fmt"
	"sort"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Sentence is a run of tokens, from First up to End.
type Sentence struct {
	sdk.Range
	First, End int
}

// A Syntax is a document's sentences, phrases and predicates in terms of its tokens, as treebanks have them.
type Syntax struct {
	Text      string
	Tokens    *sdk.Layer
	Ranges    []sdk.Range // of the tokens
	POS       []string
	Sentences []Sentence
	// Predicates and phrases hold the span, if any, that starts in each token.
	Predicates, phrases map[int]sdk.Span
}

// NewSyntax returns the syntax of d, whose tokens must be in order and must not overlap.
func NewSyntax(d *sdk.Document) (*Syntax, error) {
	tokens := d.Layer("tokens")
	s := &Syntax{Text: d.Text, Tokens: tokens, Ranges: tokens.Ranges(), POS: tokens.Strings("pos")}
	end := 0
	for i, r := range s.Ranges {
		if r.Start < end || r.Start == r.End {
			return nil, fmt.Errorf("token %d is empty, out of order or overlaps another", i)
		}
		end = r.End
	}
	if sentences := d.Layer("sentences"); sentences != nil {
		s.group(sentences.Ranges())
	} else {
		s.group(text.AppendSentences(nil, d.Text))
	}
	s.phrases, s.Predicates = s.byToken(d.Layer("phrases")), s.byToken(d.Layer("predicates"))
	return s, nil
}

// group puts every token in a sentence, even one that bounds leave out or cut.
func (s *Syntax) group(bounds []sdk.Range) {
	next := 0
	take := func(limit int) {
		first := next
		for next < len(s.Ranges) && s.Ranges[next].Start < limit {
			next++
		}
		if next > first {
			s.Sentences = append(s.Sentences, Sentence{sdk.Range{Start: s.Ranges[first].Start, End: s.Ranges[next-1].End}, first, next})
		}
	}
	for _, r := range bounds {
		take(r.Start)
		take(r.End)
	}
	take(len(s.Text))
}

func (s *Syntax) byToken(l *sdk.Layer) map[int]sdk.Span {
	spans := make(map[int]sdk.Span, l.Len())
	for span := range l.All() {
		if t, ok := s.TokenAt(span.Range); ok {
			spans[t] = span
		}
	}
	return spans
}

// TokenAt returns the first token that overlaps r.
func (s *Syntax) TokenAt(r sdk.Range) (int, bool) {
	t := sort.Search(len(s.Ranges), func(i int) bool { return s.Ranges[i].End > r.Start })
	return t, t < len(s.Ranges) && s.Ranges[t].Start < r.End
}

// SentenceOf returns the index of a token's sentence.
func (s *Syntax) SentenceOf(token int) int {
	return sort.Search(len(s.Sentences), func(i int) bool { return s.Sentences[i].End > token })
}

// Surface returns a token's text.
func (s *Syntax) Surface(token int) string { return s.Text[s.Ranges[token].Start:s.Ranges[token].End] }

// GapBefore returns the text between a token and the one before it. Past the last token, it is the rest of the text.
func (s *Syntax) GapBefore(token int) string {
	start, end := 0, len(s.Text)
	if token > 0 {
		start = s.Ranges[token-1].End
	}
	if token < len(s.Ranges) {
		end = s.Ranges[token].Start
	}
	return s.Text[start:end]
}

// A Bunsetsu is a run of a sentence's tokens, with the index in that sentence of its head, or -1.
type Bunsetsu struct {
	First, End, Head int
	Relation         string
}

// Bunsetsu divides a sentence by its phrases. It returns nil if it has none.
func (s *Syntax) Bunsetsu(sentence Sentence) []Bunsetsu {
	var units []Bunsetsu
	var spans []sdk.Span
	for t := sentence.First; t < sentence.End; t++ {
		if span, ok := s.phrases[t]; ok {
			first := sentence.First
			if len(units) > 0 {
				first, units[len(units)-1].End = t, t
			}
			units, spans = append(units, Bunsetsu{first, sentence.End, -1, span.String("relation")}), append(spans, span)
		}
	}
	for i, span := range spans {
		for _, link := range span.Links() {
			if t, ok := s.TokenAt(link.Range); ok && link.Role == "head" && sentence.First <= t && t < sentence.End {
				units[i].Head = UnitOf(units, t)
			}
		}
	}
	return units
}

// UnitOf returns the index of the unit that holds a token.
func UnitOf(units []Bunsetsu, token int) int {
	return sort.Search(len(units), func(i int) bool { return units[i].End > token })
}
