package mention

import (
	"context"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/style"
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
	learning = schedule{rate: 0.06, dropout: 150}
	adapting = schedule{rate: 0.025, dropout: 0}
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
	// store writes the weights into the model's table.
	store func()
}

// A feature in training has weights that both styles share and, if both have it, further
// weights for each (Daumé, 2007). So each corpus keeps its own rules, and learns the rest from the other.
type feature struct {
	key    learn.Key
	counts [2]int32
	shared int32
	// own is -1 for a feature of one style.
	own [2]int32
}

// NewTrainer prepares to train a new model. Each example's style is that of its corpus.
func NewTrainer(list *terms.List, examples []Example) *Trainer {
	var features []feature
	index := map[learn.Key]int32{}
	t := &Trainer{dropout: learning.dropout}
	t.encode(list, examples, func(ids []int32, k learn.Key, s int) []int32 {
		id, ok := index[k]
		if !ok {
			id, index[k], features = int32(len(features)), int32(len(features)), append(features, feature{key: k, shared: int32(len(features)), own: [2]int32{-1, -1}})
		}
		features[id].counts[s]++
		return ids
	})
	size := int32(len(features))
	for i := range features {
		if f := &features[i]; min(f.counts[0], f.counts[1]) > 0 {
			f.own, size = [2]int32{size, size + 1}, size+2
		}
	}
	t.encode(list, examples, func(ids []int32, k learn.Key, s int) []int32 {
		f := &features[index[k]]
		if ids = append(ids, f.shared); f.own[s] >= 0 {
			ids = append(ids, f.own[s])
		}
		return ids
	})
	rows := 1 << 12
	for rows < 1<<rowBits && rows < 4*len(features) {
		rows *= 2
	}
	t.model = newModel(list, tensor.New(tensor.WithShape(rows, len(row{})), tensor.Of(tensor.Int16)), [2]learn.Key{0, 0x9e3779b97f4a7c15})
	t.AdaGrad = learn.NewAdaGrad(int(size)*lanes, learning.rate, damping)
	t.store = func() { t.storeNew(features) }
	return t
}

// storeNew gives each row of the table to the feature that matters most of those that fall on it.
func (t *Trainer) storeNew(features []feature) {
	clear(t.model.table)
	worths := make([]float32, t.model.weights.Shape()[0])
	for _, f := range features {
		for s, salt := range t.model.salts {
			weights, size := [lanes]float32(t.Weights[int(f.shared)*lanes:]), float32(0)
			for lane := range weights {
				if f.own[s] >= 0 {
					weights[lane] += t.Weights[int(f.own[s])*lanes+lane]
				} else if f.counts[s] == 0 {
					weights[lane] *= borrowed[s]
				}
				size += weights[lane] * weights[lane]
			}
			k := f.key ^ salt
			if worth := size * (float32(f.counts[s]) + 0.25); worth > worths[t.model.place(k)] {
				r := t.model.rowOf(k)
				worths[t.model.place(k)], r[lanes] = worth, check(k)
				learn.Quantize(r[:lanes], weights[:], weightScale)
			}
		}
	}
}

// borrowed is how much a feature counts in notes and in reports, if only the other corpus has it.
var borrowed = [2]float32{1, 0.5}

// NewAdapter prepares to adapt a copy of a model, with a list of terms that may have grown. It also learns from the
// examples of kept, which say what must not change. A feature moves the less the more often it occurs
// in them, so corrections fall on their own words.
func NewAdapter(from *Model, list *terms.List, examples, kept []Example) *Trainer {
	t := &Trainer{dropout: adapting.dropout, model: newModel(list, from.weights.Clone().(*tensor.Dense), from.salts)}
	var rows []*row
	var start, counts []float32
	index := map[*row]int32{}
	t.encode(list, slices.Concat(examples, kept), func(ids []int32, k learn.Key, s int) []int32 {
		k ^= from.salts[s]
		r := t.model.rowOf(k)
		id, taken := index[r]
		switch {
		case r[lanes] != check(k) && (taken || !isSlight(r)):
			return ids
		case r[lanes] != check(k):
			*r = row{lanes: check(k)}
			fallthrough
		case !taken:
			id, index[r] = int32(len(rows)), int32(len(rows))
			rows, start, counts = append(rows, r), append(start, learn.Dequantize(r[:lanes], weightScale)...), append(counts, 0)
		}
		return append(ids, id)
	})
	t.AdaGrad = learn.NewAdaGrad(len(start), adapting.rate, damping)
	t.Inherit(start, inheritedDamping)
	for _, e := range t.examples[len(t.examples)-len(kept):] {
		for _, id := range e.features {
			counts[id]++
		}
	}
	for i := range t.Squares {
		t.Squares[i] += counts[i/lanes] * counts[i/lanes]
	}
	t.store = func() {
		for i, r := range rows {
			learn.Quantize(r[:lanes], t.Weights[i*lanes:], weightScale)
		}
	}
	return t
}

// isSlight reports whether a row of an earlier model matters so little that a new feature may take it.
func isSlight(r *row) bool {
	return max(slices.Max(r[:lanes]), -slices.Min(r[:lanes])) < weightScale/64
}

// encode sets t.examples. The function appendIDs appends the indices of the weights of a feature in a style.
func (t *Trainer) encode(list *terms.List, examples []Example, appendIDs func(ids []int32, k learn.Key, s int) []int32) {
	t.examples = nil
	var d described
	for _, example := range examples {
		d.version1Note = t.model != nil && t.model.hasOneStyle() && example.Style == style.Note
		d.describe(list, example.Sentence)
		e := &encoded{units: slices.Clone(d.units), prior: d.appendPrior(nil, example.Sentence), gold: make([]gap, len(example.Runes)+1)}
		from := int32(0)
		for i, u := range d.units {
			for _, k := range d.keys[from:u.features] {
				e.features = appendIDs(e.features, k, example.Style.Nearest())
			}
			from, e.units[i].features = u.features, int32(len(e.features))
		}
		for _, m := range example.Mentions {
			e.gold[m.Start].start, e.gold[m.End].end = 1, 1
			for i := m.Start; i < m.End; i++ {
				// Where the corpus goes against the prior, the weights must not learn to outweigh it everywhere.
				e.gold[i].inside, e.prior[i].inside = 1, 0
			}
		}
		t.examples = append(t.examples, slices.Repeat([]*encoded{e}, 1+example.Repeats)...)
	}
}

// Model returns the model with the current weights. It is the trainer's own, and changes at the next call.
func (t *Trainer) Model() *Model {
	t.store()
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
