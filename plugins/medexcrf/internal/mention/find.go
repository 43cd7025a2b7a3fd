package mention

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Dictionary is the user's list of names.
type Dictionary interface {
	// Longest returns the end of the longest name that starts at runes[start] and whose end ok accepts, or start.
	Longest(runes []rune, start int, ok func(end int) bool) int
}

var Likely, Covered, Named, Listed, Bonus = 0.35, 0.9, 0.1, 0.0, 0.5

const least = 0.01

// Find appends the mentions of a sentence, which is not empty, in order. The dictionary may be nil.
//
// It takes the likeliest mentions one by one, which suits F1 better than the likeliest labelling does.
func (m *Model) Find(spans []Span, s *Scratch, runes []rune, types []text.CharType, dictionary Dictionary) []Span {
	s.describe(m.lexicon, runes, types)
	m.score(s, len(runes))
	s.listNames(runes, types, dictionary)
	if len(s.names) == 0 && bestScore(s.scores) < -3 {
		return spans
	}
	s.run(s.scores)
	s.likely = s.appendLikely(s.likely[:0], least)
	slices.SortStableFunc(s.likely, func(a, b Span) int { return cmp.Compare(b.Probability, a.Probability) })
	from := len(spans)
	for _, c := range s.likely {
		if !slices.ContainsFunc(spans[from:], c.Overlaps) && (c.Probability >= Likely || s.coverage(c) >= Covered) {
			spans = append(spans, c)
		}
	}
	for _, name := range s.names {
		if slices.ContainsFunc(spans[from:], name.Overlaps) || s.coverage(name) < name.Probability {
			continue
		}
		name.Probability = least
		for _, c := range s.likely {
			if c.Start <= name.Start && name.End <= c.End && !slices.ContainsFunc(spans[from:], c.Overlaps) {
				name = c
				break
			}
		}
		spans = append(spans, name)
	}
	slices.SortFunc(spans[from:], func(a, b Span) int { return a.Start - b.Start })
	return spans
}

// Overlaps reports whether two spans share a character.
func (a Span) Overlaps(b Span) bool { return a.Start < b.End && b.Start < a.End }

// coverage returns the highest probability that a character of a span is in some mention.
func (s *Scratch) coverage(span Span) (highest float64) {
	for i := span.Start; i < span.End; i++ {
		_, _, inside := s.marginal(i)
		highest = max(highest, inside)
	}
	return highest
}

// listNames lists the names that the dictionary or the lexicon has, each with the coverage that
// it needs to be taken. It raises the scores of the ends of the dictionary's, of which the weights know nothing.
func (s *Scratch) listNames(runes []rune, types []text.CharType, dictionary Dictionary) {
	s.names = s.names[:0]
	if dictionary != nil {
		s.listDictionary(runes, types, dictionary)
	}
	for _, w := range s.cut {
		if w.Class.IsName() {
			s.names = append(s.names, Span{int(w.Start), int(w.End), Named})
		}
	}
}

func (s *Scratch) listDictionary(runes []rune, types []text.CharType, dictionary Dictionary) {
	// A name may not start or end within a listed word of two kanji or more, as 心配 does in 中心配置.
	s.within = append(s.within[:0], make([]bool, len(runes)+1)...)
	for _, w := range s.cut {
		for i := w.Start + 1; i < w.End; i++ {
			s.within[i] = w.Class >= lexicon.Finding && w.Class.IsContent()
		}
	}
	next := 0
	for _, w := range s.cut {
		for start := max(int(w.Start), next); start < int(w.End) && !s.within[start]; start++ {
			end := dictionary.Longest(runes, start, func(end int) bool { return !s.within[end] && lexicon.StandsAlone(types, start, end) })
			if end == start {
				continue
			}
			// What the lexicon knows as something else, or a single character, is left to the weights.
			if end-start > 1 && (end != int(w.End) || w.Class < lexicon.Finding) {
				s.names = append(s.names, Span{start, end, Listed})
			}
			s.scores[start].start += float32(Bonus)
			s.scores[end].end += float32(Bonus)
			next, start = end, end-1
		}
	}
}
