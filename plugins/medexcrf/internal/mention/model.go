// Package mention finds the mentions of findings in a sentence, with the character CRF of char-plus.
package mention

import (
	"errors"
	"math/bits"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/feature"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A Span is a mention: the characters from Start up to End, and the probability of exactly those.
type Span struct {
	Start, End  int
	Probability float64
}

// A row holds a feature's weights and, last, a few more bits of its key, which are never 0.
type row = [lanes + 1]int16

// weightScale is the stored value of a weight of 1.
const weightScale = 1024

// A Model is a table of weights in which each feature has one possible row, so that looking it
// up is one load with no branch. It is safe for concurrent use.
type Model struct {
	lexicon *lexicon.Lexicon
	weights *tensor.Dense
	table   []int16
	shift   int
}

func newModel(lex *lexicon.Lexicon, weights *tensor.Dense) *Model {
	return &Model{lex, weights, weights.Int16s(), 64 - bits.TrailingZeros(uint(weights.Shape()[0]))}
}

// Save stores the weights in a model file.
func (m *Model) Save(f *modelfile.File) { f.PutTensor("mention.weights", m.weights) }

// Load returns the model that Save stored, which was trained with lex.
func Load(f *modelfile.File, lex *lexicon.Lexicon) (*Model, error) {
	weights, err := modelfile.GetTensor[int16](f, "mention.weights", -1, len(row{}))
	if err != nil {
		return nil, err
	}
	if rows := weights.Shape()[0]; rows < 2 || bits.OnesCount(uint(rows)) != 1 {
		return nil, errors.New("the model's table of weights is damaged; train it again")
	}
	return newModel(lex, weights), nil
}

func (m *Model) rowOf(k feature.Key) *row { return (*row)(m.table[int(k>>(m.shift&63))*len(row{}):]) }

func check(k feature.Key) int16 { return int16(k>>24) | 1 }

// A Scratch is the memory that finding mentions reuses. Its zero value is ready.
type Scratch struct {
	described
	lattice
	scores []gap
	likely []Span
	// names holds the listed names of the sentence.
	names  []Span
	within []bool
}

func (m *Model) score(s *Scratch, length int) {
	s.scores = append(s.scores[:0], make([]gap, length+1)...)
	from := int32(0)
	for _, u := range s.units {
		var a, b, c, d, e, f, g int32
		for _, k := range s.keys[from:u.features] {
			r := m.rowOf(k)
			mask := (int32(uint16(r[lanes]^check(k))) - 1) >> 31
			a += int32(r[0]) & mask
			b += int32(r[1]) & mask
			c += int32(r[2]) & mask
			d += int32(r[3]) & mask
			e += int32(r[4]) & mask
			f += int32(r[5]) & mask
			g += int32(r[6]) & mask
		}
		from = u.features
		const unit = 1. / weightScale
		spread(s.scores, u, &[lanes]float32{float32(a) * unit, float32(b) * unit, float32(c) * unit, float32(d) * unit, float32(e) * unit, float32(f) * unit, float32(g) * unit})
	}
}
