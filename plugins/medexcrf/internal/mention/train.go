package mention

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// An Example is a sentence to learn from. Its mentions are in order and do not overlap.
type Example struct {
	Sentence
	Mentions []Span
	// Repeats is how many further times in an epoch the sentence is learned from.
	Repeats int
}

const (
	shards = 2
	// rowBits is the logarithm of the most rows in a table: 4 MiB of them.
	rowBits = 18
	// damping is what AdaGrad's sums start from, and inheritedDamping the same for a weight of an earlier model.
	damping, inheritedDamping = 0.1, 4
)

// A schedule is how fast to learn, and what share of the features, out of 256, to hide at each step.
type schedule struct {
	rate    float32
	dropout int32
}

var (
	learning = schedule{rate: 0.06, dropout: 128}
	adapting = schedule{rate: 0.1, dropout: 0}
)

// An encoded example has indices of weights for its features.
type encoded struct {
	units       []unit
	features    []int32
	prior, gold []gap
}

// A Trainer learns a Model by AdaGrad with dropout. In an epoch each shard starts
// from the same weights and makes its own pass, and the results are averaged.
type Trainer struct {
	// AdaGrad holds the lanes of each feature.
	*learn.AdaGrad
	dropout  int32
	model    *Model
	examples []*encoded
	// rows holds the place in the model's table of each feature that is trained, and index the way back.
	rows  []*row
	index map[learn.Key]int32
}

// NewTrainer prepares to train a new model.
func NewTrainer(list *terms.List, examples []Example) *Trainer {
	counts := count(list, examples)
	rows := 1 << 12
	for rows < 1<<rowBits && rows < 4*len(counts) {
		rows *= 2
	}
	return newTrainer(newModel(list, tensor.New(tensor.WithShape(rows, len(row{})), tensor.Of(tensor.Int16))), learning, counts, examples)
}

// NewAdapter prepares to adapt a copy of a model, with a list of terms that may have grown. It also learns from the
// examples of kept, which say what must not change. A feature moves the less the more often it occurs
// in them, so corrections fall on their own words.
func NewAdapter(from *Model, list *terms.List, examples, kept []Example) *Trainer {
	t := newTrainer(newModel(list, from.weights.Clone().(*tensor.Dense)), adapting, count(list, examples), slices.Concat(examples, kept))
	for k, n := range count(list, kept) {
		if id, ok := t.index[k]; ok {
			for lane := range lanes {
				t.Squares[int(id)*lanes+lane] += float32(n) * float32(n)
			}
		}
	}
	return t
}

func count(list *terms.List, examples []Example) map[learn.Key]int32 {
	counts := map[learn.Key]int32{}
	var d described
	for _, e := range examples {
		d.describe(list, e.Sentence)
		for _, k := range d.keys {
			counts[k] += int32(1 + e.Repeats)
		}
	}
	return counts
}

// newTrainer gives each free row of the model to the commonest feature that falls on it, and encodes the examples.
func newTrainer(model *Model, s schedule, counts map[learn.Key]int32, examples []Example) *Trainer {
	t := &Trainer{dropout: s.dropout, model: model, index: map[learn.Key]int32{}}
	var start []float32
	taken := map[*row]bool{}
	for _, k := range slices.SortedFunc(maps.Keys(counts), func(a, b learn.Key) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	}) {
		r := model.rowOf(k)
		if taken[r] || r[lanes] != 0 && r[lanes] != check(k) && !isSlight(r) {
			continue
		}
		if r[lanes] != check(k) {
			*r = row{lanes: check(k)}
		}
		taken[r], t.index[k] = true, int32(len(t.rows))
		t.rows, start = append(t.rows, r), append(start, learn.Dequantize(r[:lanes], weightScale)...)
	}
	t.AdaGrad = learn.NewAdaGrad(len(start), s.rate, damping)
	t.Inherit(start, inheritedDamping)
	var d described
	for _, e := range examples {
		d.describe(model.terms, e.Sentence)
		t.examples = append(t.examples, slices.Repeat([]*encoded{t.encode(&d, e)}, 1+e.Repeats)...)
	}
	return t
}

// isSlight reports whether a row of an earlier model matters so little that a new feature may take it.
func isSlight(r *row) bool {
	return max(slices.Max(r[:lanes]), -slices.Min(r[:lanes])) < weightScale/32
}

func (t *Trainer) encode(d *described, example Example) *encoded {
	e := &encoded{units: slices.Clone(d.units), features: make([]int32, 0, len(d.keys)), gold: make([]gap, len(example.Runes)+1)}
	e.prior = d.appendPrior(nil, example.Sentence)
	from := int32(0)
	for i, u := range d.units {
		for _, k := range d.keys[from:u.features] {
			if id, ok := t.index[k]; ok {
				e.features = append(e.features, id)
			}
		}
		from, e.units[i].features = u.features, int32(len(e.features))
	}
	for _, m := range example.Mentions {
		e.gold[m.Start].start, e.gold[m.End].end = 1, 1
		for i := m.Start; i < m.End; i++ {
			e.gold[i].inside = 1
		}
	}
	return e
}

// Model returns the model with the current weights. It is the trainer's own, and changes at the next call.
func (t *Trainer) Model() *Model {
	for i, r := range t.rows {
		learn.Quantize(r[:lanes], t.Weights[i*lanes:], weightScale)
	}
	return t.model
}

// Epoch makes one pass and returns the mean loss of a sentence.
func (t *Trainer) Epoch(ctx context.Context, epoch train.Epoch) (float64, error) {
	learners := make([]learner, shards)
	for i := range learners {
		own := learn.NewAdaGrad(len(t.Weights), t.Rate, 0)
		copy(own.Weights, t.Weights)
		copy(own.Squares, t.Squares)
		learners[i] = learner{AdaGrad: own, dropout: t.dropout, rand: rand.NewPCG(epoch.Rand.Uint64(), 0)}
	}
	train.Parallel(shards, func(shard int) {
		l := &learners[shard]
		for done, i := range rand.New(l.rand).Perm(len(t.examples)) {
			if ctx.Err() != nil {
				return
			}
			if l.learn(t.examples[i]); shard == shards-1 {
				epoch.Progress(done, len(t.examples))
			}
		}
	})
	clear(t.Weights)
	clear(t.Squares)
	loss := 0.0
	for _, l := range learners {
		loss += l.loss
		for i := range t.Weights {
			t.Weights[i] += l.Weights[i] / shards
			t.Squares[i] += l.Squares[i] / shards
		}
	}
	return loss / float64(max(1, shards*len(t.examples))), ctx.Err()
}
