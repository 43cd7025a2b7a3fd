// Package mention finds the mentions of findings in a sentence, with the character CRF of char-plus.
package mention

import (
	"errors"
	"math/bits"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A Span is a mention: the characters from Start up to End, and the probability of exactly those.
type Span struct {
	Start, End  int
	Probability float64
	// Trusted says that one of the user's short lists has the name.
	Trusted bool
}

// A row holds a feature's weights and, last, a few more bits of its key, which are never 0.
type row = [lanes + 1]int16

// weightScale is the stored value of a weight of 1.
const weightScale = 1024

// A Model is a table of weights in which each feature has one possible row, so that looking it
// up is one load with no branch. It is safe for concurrent use.
type Model struct {
	terms   *terms.List
	weights *tensor.Dense
	table   []int16
	shift   int
	// salts holds what sets the keys of each style apart. A model of version 1 has one set of weights, and no salts.
	salts [2]learn.Key
}

func newModel(list *terms.List, weights *tensor.Dense, salts [2]learn.Key) *Model {
	return &Model{salts: salts, terms: list, weights: weights, table: weights.Int16s(), shift: 64 - bits.TrailingZeros(uint(weights.Shape()[0]))}
}

// Save stores the weights in a model file.
func (m *Model) Save(f *modelfile.File) {
	f.PutTensor("mention.weights", m.weights)
	modelfile.Put(f, saltsArray, []uint64{uint64(m.salts[0]), uint64(m.salts[1])})
}

const saltsArray = "mention.salts"

// Load returns the model that Save stored, which was trained with this list of terms.
func Load(f *modelfile.File, list *terms.List) (*Model, error) {
	weights, err := modelfile.GetTensor[int16](f, "mention.weights", -1, len(row{}))
	if err != nil {
		return nil, err
	}
	if rows := weights.Shape()[0]; rows < 2 || bits.OnesCount(uint(rows)) != 1 {
		return nil, errors.New("the model's table of weights is damaged; train it again")
	}
	if !f.Has(saltsArray) {
		return newModel(list, weights, [2]learn.Key{}), nil
	}
	salts, err := modelfile.GetTensor[uint64](f, saltsArray, 2)
	if err != nil {
		return nil, err
	}
	return newModel(list, weights, [2]learn.Key{learn.Key(salts.Uint64s()[0]), learn.Key(salts.Uint64s()[1])}), nil
}

func (m *Model) hasOneStyle() bool { return m.salts[0] == m.salts[1] }

func (m *Model) place(k learn.Key) int { return int(k >> (m.shift & 63)) }

func (m *Model) rowOf(k learn.Key) *row { return (*row)(m.table[m.place(k)*len(row{}):]) }

func check(k learn.Key) int16 { return int16(k>>24) | 1 }

// A Scratch is the memory that finding mentions reuses. Its zero value is ready.
type Scratch struct {
	described
	lattice
	rows   []row
	scores []gap
	likely []Span
	listed []name
	within []bool
}

// score adds a share of the weights that one style has for the units in s to its scores.
func (m *Model) score(s *Scratch, salt learn.Key, share float32) {
	// Most rows are not in the cache. In a loop of their own, with no branch, the loads overlap.
	rows := slices.Grow(s.rows[:0], len(s.keys))[:len(s.keys)]
	s.rows = rows
	for i, k := range s.keys {
		rows[i] = *m.rowOf(k ^ salt)
	}
	from := int32(0)
	for _, u := range s.units {
		var a, b, c, d, e, f, g int32
		for i := from; i < u.features; i++ {
			r := &rows[i]
			mask := (int32(uint16(r[lanes]^check(s.keys[i]^salt))) - 1) >> 31
			a += int32(r[0]) & mask
			b += int32(r[1]) & mask
			c += int32(r[2]) & mask
			d += int32(r[3]) & mask
			e += int32(r[4]) & mask
			f += int32(r[5]) & mask
			g += int32(r[6]) & mask
		}
		from = u.features
		x := share / weightScale
		spread(s.scores, u, &[lanes]float32{float32(a) * x, float32(b) * x, float32(c) * x, float32(d) * x, float32(e) * x, float32(f) * x, float32(g) * x})
	}
}
