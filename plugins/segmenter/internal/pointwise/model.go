// Package pointwise finds word boundaries by logistic regression on each gap between two
// characters, over the n-grams around the gap and the known words that touch it.
package pointwise

import (
	"sync"
	"unsafe"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/casual"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// scale is the stored weight that stands for 1.
const scale = 32

// A Model is safe for concurrent use.
type Model struct {
	lexicon *lexicon.Lexicon
	// The weights. latticeWeights is nil in a model that judges each gap alone.
	ngramWeights, wordWeights, latticeWeights *tensor.Dense
	// keys holds the hash of each row of ngramWeights, which only further training reads.
	keys []uint64

	// The rest are views of the weights, whose fixed sizes spare the inner loops their bounds checks.
	ngramScorer
	words   *[1 << wordBits]int8
	lattice *[1 << latticeBits]int8
}

func (m *Model) setNgrams(weights *tensor.Dense) {
	rows := weights.Uint64s()
	m.ngramWeights, m.ngrams = weights, unsafe.Slice((*bucket)(rows), len(rows)/2)
	m.index()
}

func (m *Model) setWords(weights *tensor.Dense) {
	m.wordWeights, m.words = weights, (*[1 << wordBits]int8)(weights.Int8s())
}

func (m *Model) setLattice(weights *tensor.Dense) {
	m.latticeWeights, m.lattice = weights, (*[1 << latticeBits]int8)(weights.Int8s())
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
	m := &Model{lexicon: lex}
	m.setNgrams(ngrams)
	m.setWords(words)
	if f.Has("pointwise.lattice") {
		lattice, err := modelfile.GetTensor[int8](f, "pointwise.lattice", 1<<latticeBits)
		if err != nil {
			return nil, err
		}
		m.setLattice(lattice)
	}
	m.keys, err = modelfile.Get[uint64](f, "pointwise.keys")
	return m, err
}

// Save adds the model, without its lexicon, to a file.
func (m *Model) Save(f *modelfile.File) {
	f.PutTensor("pointwise.ngrams", m.ngramWeights)
	f.PutTensor("pointwise.words", m.wordWeights)
	modelfile.Put(f, "pointwise.keys", m.keys)
	if m.latticeWeights != nil {
		f.PutTensor("pointwise.lattice", m.latticeWeights)
	}
}

type scratch struct {
	ngramScratch
	matcher
	lattice
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Cut sets cuts[i] to whether a word ends before character i, for i from 0 to t.Len().
func (m *Model) Cut(t *text.Normalized, cuts []bool) { m.CutAll([]text.Normalized{*t}, [][]bool{cuts}) }

// CutAll is Cut for each of several sentences, and faster.
func (m *Model) CutAll(sentences []text.Normalized, cuts [][]bool) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.reset()
	for i := range sentences {
		t := &sentences[i]
		scores := s.extend(t)
		m.score(&s.ngramScratch, t, scores)
		temper(t, scores)
		settle(t, scores)
		s.startWalks(m.lexicon.Trie, t)
	}
	s.match(m.lexicon)
	s.addWeights(m.words)
	rest := s.scores
	for i := range sentences {
		scores, cuts := rest[:len(cuts[i])], cuts[i]
		temper(&sentences[i], scores)
		for at, score := range scores {
			cuts[at] = score > 0
		}
		for from := 0; m.lattice != nil && s.next(scores, from); from = s.end() {
			s.build(m.lexicon, &sentences[i], scores)
			s.decode(m.lattice, cuts)
		}
		rest = rest[len(scores):]
	}
}

// settle makes sure boundaries of the sentence's ends and of the gaps beside spaces.
func settle(t *text.Normalized, scores []int32) {
	scores[0], scores[t.Len()] = sure, sure
	for i := range t.Spaces() {
		scores[i], scores[i+1] = sure, sure
	}
}

// temper lowers the confidence of the gaps within kana that stand for kanji. Their n-grams say little, so more is left to the known words.
func temper(t *text.Normalized, scores []int32) {
	if !casual.IsMarked(t) {
		return
	}
	for i := 1; i < t.Len(); i++ {
		if t.Types[i-1] == casual.KanaOnly && t.Types[i] == casual.KanaOnly {
			scores[i] = scores[i] * 11 / 16
		}
	}
}

// addWeights adds to the score of each open gap the weights of the known words that touch it.
func (m *matcher) addWeights(weights *[1 << wordBits]int8) {
	var places [wordTemplates]uint32
	of := func(template int) int32 { return int32(weights[places[template]%(1<<wordBits)]) }
	for _, gap := range m.open {
		m.describe(&places, gap)
		m.scores[gap.at] += of(0) + of(1) + of(2) + of(3) + of(4) + of(5) + of(6) + of(7)
	}
}
