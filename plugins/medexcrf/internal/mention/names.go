package mention

import (
	"slices"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A name is a span that the dictionary or the lexicon lists, and the coverage that it needs to be taken.
type name struct {
	Span
	needs float64
}

func listedNeeds(sentence Sentence) float64 {
	if sentence.Note {
		return listedInNote
	}
	return listedInReport
}

// listNames leaves in s.listed the names within a window, counted from its start. It makes it
// costly to cut those of the dictionary, since the weights know nothing of them.
func (s *Scratch) listNames(sentence Sentence, w window) {
	start, end := int(s.cut[w.first].Start), int(s.cut[w.last].End)
	s.listed = s.listed[:0]
	for _, n := range s.names {
		if start <= n.Start && n.End <= end {
			s.listed = append(s.listed, name{Span{Start: n.Start - start, End: n.End - start}, n.needs})
			for i := n.Start + 1; i < n.End; i++ {
				s.scores[i].start -= cutCost
				s.scores[i].end -= cutCost
			}
		}
	}
	for _, word := range s.cut[w.first : w.last+1] {
		if word.Class.IsName() {
			if int(word.End) < end && isSignAfterName(sentence, int(word.End)) {
				s.scores[word.End].inside -= signCost
			}
			s.listed = append(s.listed, name{Span{Start: int(word.Start) - start, End: int(word.End) - start}, listedNeeds(sentence)})
		}
	}
}

// signCost is taken off the score of a mention that runs across a sign, as 発熱-咳嗽+ would.
const signCost = 20

// isSignAfterName tells a sign from the hyphen of a name in letters, such as CO2-ナルコーシス.
func isSignAfterName(s Sentence, at int) bool {
	return s.Note && (s.Runes[at] == '+' || s.Runes[at] == '-' && s.Runes[at-1] >= utf8.RuneSelf)
}

// cutCost is taken off the score of a mention for each of its ends that lies within a name of the dictionary.
const cutCost = 2

// listDictionary leaves in s.names the dictionary's names in a sentence, the longest at each place.
func (s *Scratch) listDictionary(sentence Sentence, dictionary Dictionary) {
	types := sentence.Types
	// A name may not start or end within a listed noun, as 心配 does in 中心配置.
	s.within = append(s.within[:0], make([]bool, len(types)+1)...)
	for _, w := range s.cut {
		for i := w.Start + 1; i < w.End; i++ {
			s.within[i] = w.Class >= lexicon.Finding && w.Class.IsContent()
		}
	}
	next := 0
	for _, w := range s.cut {
		for start := max(int(w.Start), next); start < int(w.End) && !s.within[start]; start++ {
			end := dictionary.Longest(sentence.Runes, start, func(end int) bool {
				// Up to three hiragana, such as よう, are nearly always something else.
				return !s.within[end] && lexicon.StandsAlone(types, start, end) &&
					(end-start > 3 || slices.ContainsFunc(types[start:end], func(t text.CharType) bool { return t != text.Hiragana }))
			})
			if end-start < 2 {
				continue
			}
			listed := name{Span{Start: start, End: end}, listedNeeds(sentence)}
			// The weights cannot vouch for a name that is new to the lexicon, so the dictionary's word is enough.
			if isNew := end != int(w.End) || w.Class < lexicon.Finding; isNew && (sentence.Note || end-start > 3) {
				listed.needs = 0
			}
			s.names = append(s.names, listed)
			next, start = end, end-1
		}
	}
}
