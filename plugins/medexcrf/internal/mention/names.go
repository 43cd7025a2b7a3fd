package mention

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A List is a user's list of names: a dictionary, or the wordings of a table of concepts.
type List interface {
	// Longest returns the end of the longest name that starts at runes[start] and whose end ok accepts, or start.
	Longest(runes []rune, start int, ok func(end int) bool) int
	// Len returns the number of names.
	Len() int
	// Indivisible reports whether a name that looks like a list of two says more than its parts do.
	Indivisible(name []rune) bool
}

// A name is a listed span, and the coverage that it needs to be taken.
type name struct {
	Span
	needs float64
}

// These are the coverage that a name of the model's own terms needs. It is low in a note, whose labels take in
// every finding and not only the notable ones, and for everyday words, of which reports can teach nothing.
const noteNeeds, reportNeeds, complaintNeeds = 0.01, 0.5, 0.005

// Someone chose each name of a short list, so those are trusted. A long one is a collection in which nearly any
// word may be listed, and its names need more coverage the longer it is, up to longListNeeds at longList names.
const (
	shortList, longList = 2000, 50_000
	longListNeeds       = 0.3
)

func listNeeds(names int) float64 {
	return longListNeeds * max(0, min(1, math.Log(float64(names)/shortList)/math.Log(longList/shortList)))
}

const (
	// cutCost is taken off the score of a mention for each of its ends that lies within a user's name.
	cutCost = 2
	// prohibitive is a cost that no weights outweigh.
	prohibitive = 20
)

// addTermNames adds to s.listed the names that the model's terms have.
func (s *Scratch) addTermNames(sentence Sentence) {
	for _, word := range s.cut {
		needs := sentence.Style.Mix(noteNeeds, reportNeeds)
		if word.Class == terms.Complaint {
			needs = complaintNeeds
		}
		if word.Class.IsName() {
			s.listed = append(s.listed, name{Span{Start: int(word.Start), End: int(word.End)}, needs})
		}
	}
}

// joinCost is taken off the score of a mention in a note that runs from one name on to the next.
const joinCost = 4

// appendPrior appends the scores of a described sentence's gaps that the weights are added to. What they
// settle, the weights need not learn: so the separate names of a note's list do not undo what reports teach of lists.
func (d *described) appendPrior(scores []gap, sentence Sentence) []gap {
	scores = append(scores, make([]gap, len(sentence.Runes)+1)...)
	for i, word := range d.cut[:max(0, len(d.cut)-1)] {
		switch next := d.cut[i+1].Class; {
		case word.Class.IsName() && (next == terms.Denial || isSignAfterName(sentence.Runes, int(word.End))):
			scores[word.End].inside -= prohibitive
		case word.Class.EndsName() && (next == terms.Joiner || next == terms.Link || next == terms.Class(text.Space)):
			scores[word.End].inside -= float32(sentence.Style.Mix(joinCost, 0))
		}
	}
	return scores
}

// isSignAfterName tells the signs of 発熱-咳嗽+ from the hyphen of a name in letters, such as CO2-ナルコーシス.
func isSignAfterName(runes []rune, at int) bool {
	return runes[at] == '+' || runes[at] == '-' && runes[at-1] >= utf8.RuneSelf
}

// addUserNames adds to s.listed the longest of a list's names at each place. It makes
// it costly to cut them, since the weights know nothing of them.
func (s *Scratch) addUserNames(sentence Sentence, list List) {
	types, needs := sentence.Types, listNeeds(list.Len())
	// A name may not start or end within a listed noun, as 心配 does in 中心配置.
	s.within = append(s.within[:0], make([]bool, len(types)+1)...)
	for _, w := range s.cut {
		for i := w.Start + 1; i < w.End; i++ {
			s.within[i] = w.Class >= terms.Finding && w.Class.IsContent()
		}
	}
	next := 0
	for _, w := range s.cut {
		for start := max(int(w.Start), next); start < int(w.End) && !s.within[start]; start++ {
			end := list.Longest(sentence.Runes, start, func(end int) bool {
				// Up to three hiragana, such as よう, are nearly always something else.
				return !s.within[end] && terms.StandsAlone(types, start, end) &&
					(end-start > 3 || slices.ContainsFunc(types[start:end], func(t text.CharType) bool { return t != text.Hiragana }))
			})
			if end-start < 2 {
				continue
			}
			s.listed = append(s.listed, name{Span{Start: start, End: end, Trusted: needs == 0}, needs})
			s.bind(sentence, start, end, list)
			next, start = end, end-1
		}
	}
}

// bind raises the cost of cutting a user's name. A list of names is cut as freely as before, unless it is indivisible.
func (s *Scratch) bind(sentence Sentence, start, end int, list List) {
	cost := float32(cutCost)
	if runes := sentence.Runes[start:end]; slices.Contains(runes, '・') || slices.Contains(runes, '、') {
		if cost = prohibitive; !list.Indivisible(runes) {
			return
		}
	}
	for i := start + 1; i < end; i++ {
		s.scores[i].start -= cost
		s.scores[i].end -= cost
	}
}
