package mention

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Sentence is some normalised text, which is not empty.
type Sentence struct {
	Runes []rune
	Types []text.CharType
	// Note says that it comes from a note, not from a report.
	Note bool
}

// A Dictionary is the user's list of names.
type Dictionary interface {
	// Longest returns the end of the longest name that starts at runes[start] and whose end ok accepts, or start.
	Longest(runes []rune, start int, ok func(end int) bool) int
}

// A span is taken if it is likely, or if some mention surely covers a character of it. A listed name is
// taken on far less, and on least in a note, where a missed finding costs more than a stray one.
const (
	likely         = 0.35
	covered        = 0.9
	listedInReport = 0.4
	listedInNote   = 0.02
	// least is the probability of the least likely span that is looked at, and hopeless a
	// score that the best span must pass for the sentence to be looked at.
	least    = 0.01
	hopeless = -3
)

// Find appends the mentions of a sentence, in order. The dictionary may be nil.
//
// It takes the likeliest mentions one by one, which suits F1 better than the likeliest labelling does.
func (m *Model) Find(spans []Span, s *Scratch, sentence Sentence, dictionary Dictionary) []Span {
	s.cut = m.lexicon.Cut(s.cut[:0], sentence.Runes, sentence.Types)
	s.names = s.names[:0]
	if dictionary != nil {
		s.listDictionary(sentence, dictionary)
	}
	s.windows = append(s.windows[:0], window{0, len(s.cut) - 1})
	if m.Anchored && sentence.Note && !listsProblem(sentence.Runes) {
		if s.windows = appendWindows(s.windows[:0], s.cut, sentence.Runes, s.names); len(s.windows) == 0 {
			return spans
		}
	}
	s.readWords(sentence.Runes)
	s.scores = slices.Grow(s.scores[:0], len(sentence.Runes)+1)[:len(sentence.Runes)+1]
	for _, w := range s.windows {
		start, end := int(s.cut[w.first].Start), int(s.cut[w.last].End)
		s.describeWindow(sentence, w)
		// Units add to the gaps around the window too, which nothing reads.
		scores := s.scores[start : end+1]
		clear(scores)
		m.score(s)
		s.listNames(sentence, w)
		if len(s.listed) == 0 && bestScore(scores) < hopeless {
			continue
		}
		s.run(scores)
		from := len(spans)
		spans = s.choose(spans, sentence.Runes[start:end])
		for i := from; i < len(spans); i++ {
			spans[i].Start, spans[i].End = spans[i].Start+start, spans[i].End+start
		}
	}
	return spans
}

// choose appends the mentions of the window that the lattice has run on, whose characters these are.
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
	return Span{name.Start, name.End, least}
}
