// Package tagger chooses each word's analysis. From left to right, it makes a linear
// choice among the analyses that the lexicon has for the word, or for unknown words like it.
package tagger

import (
	"math"
	"unsafe"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// Prefix starts the name of each of the tagger's arrays in a model file.
const Prefix = "tagger."

// scale is the stored weight that stands for 1.
const scale = 24

// A Tagger is safe for concurrent use.
type Tagger struct {
	lexicon *lexicon.Lexicon
	// weights is a vector of int8, whose length is a power of two, and values is its data.
	weights *tensor.Dense
	values  []int8
}

// Load returns the tagger in a file, which it uses in place.
func Load(f *modelfile.File, lex *lexicon.Lexicon) (*Tagger, error) {
	weights, err := modelfile.GetTensor[int8](f, Prefix+"weights", -1)
	if err != nil {
		return nil, err
	}
	return &Tagger{lex, weights, weights.Int8s()}, nil
}

// Save adds the tagger, without its lexicon, to a file.
func (t *Tagger) Save(f *modelfile.File) { f.PutTensor(Prefix+"weights", t.weights) }

// Scratch is the memory that Tag reuses.
type Scratch struct {
	lookup lookup
	focus  focus
}

// Tag sets the ID of each word of some sentences. For a listed word, allowedTags returns the tags that it may have, or none for any.
func (t *Tagger) Tag(scratch *Scratch, sentences []lexicon.Sentence, allowedTags func(word []rune) []int) {
	f := &scratch.focus
	scratch.lookup.find(t.lexicon, sentences)
	f.lexicon, f.tokens, f.allowedTags = t.lexicon, scratch.lookup.tokens, allowedTags
	for _, s := range sentences {
		f.Sentence = s
		for i := range s.Words {
			token := &f.tokens[i+margin]
			c := candidate{analysis: token.first, id: lexicon.ID(token.entry)}
			if token.shape != 0 || !token.first.Sole() || s.Words[i].Listed {
				c = t.best(f, i)
			}
			f.choose(i, c.analysis.Tag())
			s.Words[i].ID = c.id
		}
		f.tokens = f.tokens[margin+len(s.Words):]
	}
	f.Sentence, f.allowedTags = lexicon.Sentence{}, nil
}

// best returns the candidate for word i that scores highest.
func (t *Tagger) best(s *focus, i int) candidate {
	candidates := s.candidates(i)
	if len(candidates) == 1 {
		return candidates[0]
	}
	s.describe(i, candidates[0].analysis.Frequent())
	weights, mask := t.values, uint32(len(t.values)-1)
	sums, summed := t.sumFirstAnalyses(s.byWord)
	best, most := 0, int32(math.MinInt32)
	for k, c := range candidates {
		score := int32(weights[s.priorPlace(c)&mask])
		if summed && c.index < 8 {
			score += int32(uint16(sums[c.index&1]>>(c.index>>1<<4&63))) - 128*int32(len(s.byWord))
		} else {
			for _, feature := range s.byWord {
				score += int32(weights[(feature+c.index)&mask])
			}
		}
		for _, feature := range s.byTag {
			score += int32(weights[(feature+uint32(c.analysis.Tag()))&mask])
		}
		for _, feature := range s.byGroup {
			score += int32(weights[(feature+c.group)&mask])
		}
		best += (k - best) * linear.One(score > most)
		most = max(most, score)
	}
	return candidates[best]
}

// sumFirstAnalyses adds up the features' weights, each plus 128, for a word's first eight analyses, which lie side by side. The
// sums are 16-bit fields, of one word for the even analyses and one for the odd. It fails where a feature is at the table's end.
func (t *Tagger) sumFirstAnalyses(features []uint32) (sums [2]uint64, ok bool) {
	const fields = 0x00FF00FF00FF00FF
	var even, odd uint64
	for _, feature := range features {
		rest := t.values[feature&uint32(len(t.values)-1):]
		if len(rest) < 8 {
			return sums, false
		}
		eight := *(*uint64)(unsafe.Pointer(&rest[0])) ^ 0x8080808080808080
		even, odd = even+eight&fields, odd+eight>>8&fields
	}
	return [2]uint64{even, odd}, true
}
