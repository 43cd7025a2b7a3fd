package mention

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/style"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Sentence is some normalised text, which is not empty.
type Sentence struct {
	Runes []rune
	Types []text.CharType
	Style style.Style
}

// A span is taken if it is likely, or if some mention surely covers a character of it.
const (
	likely  = 0.35
	covered = 0.9
	// least is the probability of the least likely span that is looked at, and hopeless a
	// score that the best span must pass for the sentence to be looked at.
	least    = 0.01
	hopeless = -4
)

// Find appends the mentions of a sentence, in order. The user's lists are further evidence.
//
// It takes the likeliest mentions one by one, which suits F1 better than the likeliest labelling does.
func (m *Model) Find(spans []Span, s *Scratch, sentence Sentence, lists []List) []Span {
	s.version1Note = m.hasOneStyle() && sentence.Style == style.Note
	s.describe(m.terms, sentence)
	s.scores = s.appendPrior(s.scores[:0], sentence)
	for i, share := range [2]style.Style{1 - sentence.Style, sentence.Style} {
		if share > 0 {
			m.score(s, m.salts[i], float32(share))
		}
	}
	s.listed = s.listed[:0]
	for _, list := range lists {
		s.addUserNames(sentence, list)
	}
	s.addTermNames(sentence)
	if len(s.listed) == 0 && bestScore(s.scores) < hopeless {
		return spans
	}
	s.run(s.scores)
	return s.choose(spans, sentence.Runes)
}

// choose appends the mentions of the sentence that the lattice has run on, whose characters these are.
func (s *Scratch) choose(spans []Span, runes []rune) []Span {
	s.likely = slices.DeleteFunc(s.appendLikely(s.likely[:0], least), func(c Span) bool { return !balanced(runes[c.Start:c.End]) })
	slices.SortStableFunc(s.likely, func(a, b Span) int { return cmp.Compare(b.Probability, a.Probability) })
	from := len(spans)
	for _, c := range s.likely {
		if !slices.ContainsFunc(spans[from:], c.Overlaps) && (c.Probability >= likely || s.coverage(c) >= covered) {
			spans = append(spans, c)
		}
	}
	for _, name := range s.listed {
		if !slices.ContainsFunc(spans[from:], name.Overlaps) && s.coverage(name.Span) >= name.needs {
			spans = append(spans, s.likeliestOver(name.Span, spans[from:]))
		}
		if i := slices.IndexFunc(spans[from:], name.Overlaps); i >= 0 && name.Trusted {
			spans[from+i].Trusted = true
		}
	}
	slices.SortFunc(spans[from:], func(a, b Span) int { return a.Start - b.Start })
	return spans
}

// Overlaps reports whether two spans share a character.
func (a Span) Overlaps(b Span) bool { return a.Start < b.End && b.Start < a.End }

func balanced(runes []rune) bool {
	depth := 0
	for _, r := range runes {
		switch r {
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// coverage returns the highest probability that a character of a span is in some mention.
func (s *Scratch) coverage(span Span) (highest float64) {
	for i := span.Start; i < span.End; i++ {
		_, _, inside := s.marginal(i)
		highest = max(highest, inside)
	}
	return highest
}

// likeliestOver returns the likeliest span that holds a name and overlaps none that is taken, or the name itself.
func (s *Scratch) likeliestOver(name Span, taken []Span) Span {
	for _, c := range s.likely {
		if c.Start <= name.Start && name.End <= c.End && !slices.ContainsFunc(taken, c.Overlaps) {
			return c
		}
	}
	return Span{Start: name.Start, End: name.End, Probability: least}
}
