package tagger

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// margin is the number of empty tokens on each side of a sentence, which features may look at.
const margin = 2

// A token is what features see of a word.
type token struct {
	hash uint32
	// tag and group are the chosen ones to the left of the word in hand, and the likeliest ones from there on.
	tag, group uint32
	// entry is the word's in the lexicon, and shape that of unknown words like it. Either may be 0.
	entry, shape int32
	class        lexicon.Class
	first        lexicon.Analysis
}

// A candidate is an analysis that a word may take.
type candidate struct {
	analysis lexicon.Analysis
	// index is its place among its word's analyses, or foreign.
	index, group uint32
	id           lexicon.ID
}

// foreign is the index of an analysis that comes from the word's shape.
const foreign = 1 << 20

// A focus holds the features of one word of one sentence at a time. A feature is a
// hash, and its weight for a candidate lies at that plus the candidate's index, tag or group.
type focus struct {
	lexicon.Sentence
	allowedTags func(word []rune) []int
	lexicon     *lexicon.Lexicon
	// tokens starts with the margin before the sentence.
	tokens []token

	choices                []candidate
	byWord, byTag, byGroup []uint32
}

// candidates returns at least one analysis of word i.
func (s *focus) candidates(i int) []candidate {
	token, choices := &s.tokens[i+margin], s.choices[:0]
	for index, a := range s.lexicon.Analyses(int(token.entry)) {
		if !a.Hidden() {
			choices = append(choices, s.candidate(lexicon.ID(token.entry)+lexicon.ID(index), a, uint32(index)))
		}
	}
	if s.Words[i].Listed {
		if tags := s.allowedTags(s.Chars(i)); len(tags) > 0 {
			s.choices = s.restrict(choices, tags)
			return s.choices
		}
	}
	if token.shape != 0 || len(choices) == 0 {
		own, shape := choices, int(token.shape)
		if shape == 0 {
			shape = s.lexicon.FindShape(s.Chars(i))
		}
		for index, a := range s.lexicon.Analyses(shape) {
			if s.Words[i].Listed && s.lexicon.Inflects(a) {
				continue
			}
			if !a.Hidden() && !slices.ContainsFunc(own, func(c candidate) bool { return c.analysis.Tag() == a.Tag() }) {
				choices = append(choices, s.candidate(lexicon.ID(shape+index), a, foreign))
			}
		}
		if len(choices) == 0 {
			choices = s.restrict(choices, []int{s.lexicon.LastResort()})
		}
	}
	s.choices = choices
	return choices
}

func (s *focus) candidate(id lexicon.ID, a lexicon.Analysis, index uint32) candidate {
	return candidate{a, index, uint32(s.lexicon.Groups[a.Tag()]), id}
}

// restrict returns the candidates that have one of some tags or, if none has, the bare tags.
func (s *focus) restrict(choices []candidate, tags []int) []candidate {
	if choices = slices.DeleteFunc(choices, func(c candidate) bool { return !slices.Contains(tags, c.analysis.Tag()) }); len(choices) > 0 {
		return choices
	}
	for _, tag := range tags {
		choices = append(choices, s.candidate(lexicon.Bare(tag), s.lexicon.Analysis(lexicon.Bare(tag)), foreign))
	}
	return choices
}

func (s *focus) choose(i, tag int) {
	token := &s.tokens[i+margin]
	token.tag, token.group = uint32(tag), uint32(s.lexicon.Groups[tag])
}

func feature(template uint64, x, y uint32) uint32 {
	return uint32(learn.Packed(template, uint64(x)<<32|uint64(y)+template) >> 37)
}

// priorPlace returns the place of the weight for what the corpus and the dictionary say of a candidate.
func (s *focus) priorPlace(c candidate) uint32 {
	if c.index == foreign {
		return 128 + c.analysis.Prior()
	}
	return c.analysis.Prior()
}

// describe sets the features of word i.
func (s *focus) describe(i int, frequent bool) {
	around := (*[2*margin + 1]token)(s.tokens[i:])
	before2, before, this, after, after2 := &around[0], &around[1], &around[2], &around[3], &around[4]
	word := this.hash
	s.byWord, s.byTag, s.byGroup = s.byWord[:0], s.byTag[:0], s.byGroup[:0]
	w := s.Words[i]
	if this.shape == 0 {
		// Beside kanji, 薬 is part of a compound and read やく; between kana it is くすり.
		var neighbours uint32
		if w.Start > 0 && s.Text.Types[w.Start-1] > text.Hiragana {
			neighbours |= 1
		}
		if int(w.End) < s.Text.Len() && s.Text.Types[w.End] > text.Hiragana {
			neighbours |= 2
		}
		s.byWord = append(s.byWord,
			feature(1, word, 0), feature(13, word, neighbours<<8), feature(2, word, before.hash), feature(3, word, after.hash),
			feature(4, word, before.tag), feature(5, word, after.tag))
	}
	s.byTag = append(s.byTag, feature(10, 0, before.tag), feature(11, 0, after.hash), feature(12, 0, after.tag))
	if s.lexicon.IsUniDic() {
		// Its groups tell forms apart, and the next word decides the form.
		s.byGroup = append(s.byGroup, feature(31, 0, after.hash), feature(32, 0, after.group), feature(33, after.group, after.hash))
	}
	if frequent && this.shape == 0 {
		s.byWord = append(s.byWord,
			feature(6, word, after.hash+after2.hash*3), feature(7, word, before.hash+before2.hash*3),
			feature(8, word, before.group<<16|after.group<<8|after2.group), feature(9, word, before2.hash+before.group))
		return
	}
	chars, types := s.Text.Runes[w.Start:w.End], s.Text.Types[w.Start:w.End]
	last := len(chars) - 1
	shape := uint32(types[0])<<8 | uint32(types[last])<<4 | uint32(min(last, 8))
	s.byGroup = append(s.byGroup,
		feature(20, shape, uint32(this.class&(lexicon.SourceField|lexicon.GroupField))),
		feature(21, 0, uint32(chars[0])), feature(22, 0, uint32(chars[last])),
		feature(23, uint32(chars[max(last-1, 0)]), uint32(chars[last])), feature(24, uint32(chars[0]), uint32(chars[min(1, last)])),
		feature(25, 0, before.hash), feature(26, after.hash, after2.hash), feature(27, after.hash, after2.group),
		feature(28, before.hash, before2.group), feature(29, before.group<<8|after.group, uint32(types[0])),
		feature(30, after.hash, this.group))
}
