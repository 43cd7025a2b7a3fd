package mention

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/feature"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Lesson is a sentence to learn from. Its mentions are in order and do not overlap.
type Lesson struct {
	Sentence
	Mentions []Span
	// Primer marks a sentence that is not of the corpus, and whose conventions may differ from it.
	Primer bool
}

const (
	shards = 4
	// rowBits is the logarithm of the most rows in a table: 4 MiB of them.
	rowBits = 18
	// damping is what AdaGrad's sums start from.
	damping = 0.1
)

// A schedule is how fast to learn, and what share of the features, out of 256, to hide at each step.
type schedule struct {
	rate    float32
	dropout int32
}

var (
	learning   = schedule{rate: 0.06, dropout: 128}
	correcting = schedule{rate: 0.25, dropout: 32}
)

// An example is a sentence whose features are indices of weights.
type example struct {
	units    []unit
	features []int32
	gold     []gap
}

// A Trainer learns a Model by AdaGrad with dropout. In an epoch each shard starts
// from the same weights and makes its own pass, and the results are averaged.
type Trainer struct {
	schedule
	model    *Model
	examples []example
	// rows holds the place in the model's table of each feature that is trained, and index the way back.
	rows  []*row
	index map[feature.Key]int32
	// Weights holds the lanes of each feature, and Squares the sums of their squared gradients. Past
	// those of rows come copies that only the primer has. They take up what it alone asks for, and are not kept.
	Weights, Squares []float32
}

// NewTrainer prepares to train a new model.
func NewTrainer(lex *lexicon.Lexicon, sentences []Lesson) *Trainer {
	counts := count(lex, sentences)
	rows := 1 << 12
	for rows < 1<<rowBits && rows < 4*len(counts) {
		rows *= 2
	}
	t := &Trainer{schedule: learning, model: newModel(lex, tensor.New(tensor.WithShape(rows, len(row{})), tensor.Of(tensor.Int16)))}
	for class, weight := range notePriors {
		// Should two fall on one row of a tiny table, the order of the map must not decide.
		if r := t.model.rowOf(noteKey(class)); r[lanes] == 0 || r[lanes] < check(noteKey(class)) {
			r[covers], r[lanes] = int16(weight*weightScale), check(noteKey(class))
		}
	}
	t.prepare(counts, sentences)
	t.model.Anchored = mostlyAnchored(lex, sentences)
	return t
}

// NewAdapter prepares to adapt a copy of a model, with a lexicon that may have changed. A feature
// moves the less the more often it occurs in the primer, so corrections fall on their own words and little else changes.
func NewAdapter(from *Model, lex *lexicon.Lexicon, sentences, primer []Lesson) *Trainer {
	t := &Trainer{schedule: correcting, model: newModel(lex, from.weights.Clone().(*tensor.Dense))}
	t.prepare(count(lex, sentences), sentences)
	t.model.Anchored = from.Anchored && mostlyAnchored(lex, sentences)
	for k, n := range count(lex, primer) {
		if id, ok := t.index[k]; ok {
			for lane := range lanes {
				t.Squares[int(id)*lanes+lane] = float32(n) * float32(n)
			}
		}
	}
	return t
}

// mostlyAnchored is false for a corpus that marks other things than the lexicon knows, such as drugs.
func mostlyAnchored(lex *lexicon.Lexicon, sentences []Lesson) bool {
	all, lacking := 0, 0
	for _, s := range sentences {
		for _, m := range s.Mentions {
			if !s.Primer && !HasAnchor(lex, s.Sentence, m) {
				lacking++
			}
			if !s.Primer {
				all++
			}
		}
	}
	return lacking*20 <= all
}

func count(lex *lexicon.Lexicon, sentences []Lesson) map[feature.Key]int32 {
	counts := map[feature.Key]int32{}
	var d described
	for _, s := range sentences {
		d.describe(lex, s.Sentence)
		for _, k := range d.keys {
			counts[k]++
		}
	}
	return counts
}

// prepare gives each row that is free to the commonest feature that falls on it, and encodes the sentences.
func (t *Trainer) prepare(counts map[feature.Key]int32, sentences []Lesson) {
	t.index = map[feature.Key]int32{}
	taken := map[*row]bool{}
	for _, k := range slices.SortedFunc(maps.Keys(counts), func(a, b feature.Key) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	}) {
		r := t.model.rowOf(k)
		if taken[r] || r[lanes] != 0 && r[lanes] != check(k) {
			continue
		}
		taken[r], r[lanes], t.index[k] = true, check(k), int32(len(t.rows))
		t.rows = append(t.rows, r)
		for _, w := range r[:lanes] {
			t.Weights = append(t.Weights, float32(w)/weightScale)
		}
	}
	copies := map[int32]int32{}
	var d described
	for _, s := range sentences {
		d.describe(t.model.lexicon, s.Sentence)
		t.examples = append(t.examples, t.encode(&d, s, copies))
	}
	t.Weights = append(t.Weights, make([]float32, len(copies)*lanes)...)
	t.Squares = make([]float32, len(t.Weights))
}

func (t *Trainer) encode(d *described, s Lesson, copies map[int32]int32) example {
	e := example{units: slices.Clone(d.units), features: make([]int32, 0, len(d.keys)), gold: make([]gap, len(s.Runes)+1)}
	from := int32(0)
	for i, u := range d.units {
		for _, k := range d.keys[from:u.features] {
			id, ok := t.index[k]
			if !ok {
				continue
			}
			if e.features = append(e.features, id); s.Primer {
				if _, ok := copies[id]; !ok {
					copies[id] = int32(len(t.rows) + len(copies))
				}
				e.features = append(e.features, copies[id])
			}
		}
		from, e.units[i].features = u.features, int32(len(e.features))
	}
	for _, m := range s.Mentions {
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
		for lane, w := range t.Weights[i*lanes:][:lanes] {
			r[lane] = int16(max(math.MinInt16, min(math.MaxInt16, math.Round(float64(w)*weightScale))))
		}
	}
	return t.model
}

// Epoch makes one pass and returns the mean loss of a sentence.
func (t *Trainer) Epoch(ctx context.Context, epoch train.Epoch) (float64, error) {
	learners := make([]learner, shards)
	for i := range learners {
		learners[i] = learner{schedule: t.schedule, weights: slices.Clone(t.Weights), squares: slices.Clone(t.Squares), rand: rand.NewPCG(epoch.Rand.Uint64(), 0)}
	}
	train.Parallel(shards, func(shard int) {
		l := &learners[shard]
		for done, i := range rand.New(l.rand).Perm(len(t.examples)) {
			if ctx.Err() != nil {
				return
			}
			if l.learn(&t.examples[i]); shard == shards-1 {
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
			t.Weights[i] += l.weights[i] / float32(shards)
			t.Squares[i] += l.squares[i] / float32(shards)
		}
	}
	return loss / float64(max(1, shards*len(t.examples))), ctx.Err()
}
