// Package pointwise finds word boundaries by logistic regression on each gap between two
// characters, over the n-grams around the gap and the known words that touch it.
package pointwise

import (
	"slices"
	"sync"
	"unsafe"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// scale is the stored weight that stands for 1.
const scale = 32

// A Model is safe for concurrent use.
type Model struct {
	lexicon *lexicon.Lexicon
	ngrams  []bucket
	words   *[1 << wordBits]int8
}

// Load returns the model in a file, which it uses in place.
func Load(f *modelfile.File, lex *lexicon.Lexicon) (*Model, error) {
	ngrams, err := modelfile.GetTensor[uint64](f, "pointwise.ngrams", -1, 2)
	if err != nil {
		return nil, err
	}
	words, err := modelfile.GetTensor[int8](f, "pointwise.words", 1<<wordBits)
	if err != nil {
		return nil, err
	}
	rows := ngrams.Uint64s()
	return &Model{lex, unsafe.Slice((*bucket)(rows), len(rows)/2), (*[1 << wordBits]int8)(words.Int8s())}, nil
}

// Save adds the model, without its lexicon, to a file.
func (m *Model) Save(f *modelfile.File) {
	rows := unsafe.Slice(&m.ngrams[0][0], 2*len(m.ngrams))
	f.PutTensor("pointwise.ngrams", tensor.New(tensor.WithShape(len(m.ngrams), 2), tensor.WithBacking(rows)))
	f.PutTensor("pointwise.words", tensor.New(tensor.WithBacking(m.words[:])))
}

type scratch struct {
	matcher
	scores []int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Cut sets cuts[i] to whether a word ends before character i, for each gap within the sentence.
func (m *Model) Cut(t *text.Normalized, cuts []bool) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	m.score(s, m.lexicon, t)
	for i, score := range s.scores {
		cuts[i] = score > 0
	}
}

// score leaves in s the log-odds, times scale, that each gap is a boundary.
func (m *Model) score(s *scratch, lex *lexicon.Lexicon, t *text.Normalized) {
	s.scores = slices.Grow(s.scores[:0], t.Len())[:t.Len()]
	scoreNgrams(m.ngrams, t, s.scores)
	s.match(lex, t.Runes)
	var places [wordTemplates]uint32
	for i := 1; i < t.Len(); i++ {
		wordFeatures(&places, s.gaps[i], t.Types[i-1], t.Types[i])
		score := s.scores[i]
		for _, place := range &places {
			score += int32(m.words[place%(1<<wordBits)])
		}
		s.scores[i] = score
	}
}
