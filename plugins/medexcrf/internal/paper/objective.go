package paper

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

const (
	// stepsPerEpoch is how many steps of L-BFGS lie between two checkpoints. Each epoch starts
	// with an empty history, so that a checkpoint need hold only the weights.
	stepsPerEpoch = 40
	shards        = 8
)

// A trainer minimises the negative log likelihood plus |weights - prior|² / 2C.
type trainer struct {
	templates templateSet
	c         float64
	// from is the model that gives the prior, or nil for a prior of zero.
	from *crf

	rows map[uint32]int32
	// features holds the rows of each position's features, width to a position.
	features []int32
	width    int
	gold     []uint8
	// ends holds where each sequence ends among the positions.
	ends []int

	// Weights holds the transitions, then a row for each feature.
	Weights, prior []float64
	residuals      []vector
}

// newTrainer returns a trainer with no documents yet. From may be nil.
func newTrainer(templates templateSet, c float64, from *crf) *trainer {
	t := &trainer{templates: templates, c: c, from: from, rows: map[uint32]int32{}, prior: make([]float64, labels*labels)}
	if from != nil {
		for x, row := range from.transitions {
			copy(t.prior[x*labels:], row[:])
		}
	}
	return t
}

// Add adds a document with its mentions, which are in order and do not overlap. It counts those that it
// had to widen or cut to fit the positions of one sentence, and those that it could not use at all.
func (t *trainer) Add(doc *sdk.Document, mentions []mention) (altered, lost int) {
	var keys []uint32
	for s := range t.templates.sequences(doc) {
		gold := make([]uint8, len(s.ranges))
		for ; len(mentions) > 0 && mentions[0].Start < s.ranges[len(s.ranges)-1].End; mentions = mentions[1:] {
			m := mentions[0]
			start, end := s.within(m.Range)
			if start >= end || gold[start] != outside {
				lost++
				continue
			}
			if s.ranges[start].Start != m.Start || s.ranges[end-1].End != m.End {
				altered++
			}
			if gold[start] = beginPositive; m.Negative {
				gold[start] = beginNegative
			}
			for i := start + 1; i < end; i++ {
				gold[i] = gold[start] + 1
			}
		}
		for position := range gold {
			keys = t.templates.appendKeys(keys[:0], s, position)
			for _, key := range keys {
				t.features = append(t.features, t.row(key))
			}
		}
		t.gold, t.width = append(t.gold, gold...), len(keys)
		t.ends = append(t.ends, len(t.gold))
	}
	return altered, lost + len(mentions)
}

func (t *trainer) row(key uint32) int32 {
	row, ok := t.rows[key]
	if !ok {
		var prior vector
		if t.from != nil {
			t.from.add(&prior, key)
		}
		row = int32(len(t.prior) / labels)
		t.rows[key], t.prior = row, append(t.prior, prior[:]...)
	}
	return row
}

// Start sets Weights, once every document is added.
func (t *trainer) Start() {
	t.Weights, t.residuals = slices.Clone(t.prior), make([]vector, len(t.gold))
}

// Epoch takes some steps of L-BFGS and returns the objective for each sentence.
func (t *trainer) Epoch(ctx context.Context, epoch train.Epoch) (float64, error) {
	value, converged, err := minimize(ctx, t.objective, t.Weights, stepsPerEpoch, epoch.Progress)
	if converged {
		err = train.Converged
	}
	return value / float64(max(1, len(t.ends))), err
}

func (t *trainer) objective(weights, gradient []float64) float64 {
	trans := asTransitions(weights)
	var losses [shards]float64
	var counts [shards]transitions
	train.Parallel(shards, func(shard int) {
		p := newPosterior(&trans)
		for i := shard; i < len(t.ends); i += shards {
			losses[shard] += t.differentiate(p, i, weights, &counts[shard])
		}
	})
	value := 0.0
	for i, w := range weights {
		gradient[i] = (w - t.prior[i]) / t.c
		value += (w - t.prior[i]) * gradient[i] / 2
	}
	for position, r := range t.residuals {
		for _, row := range t.features[position*t.width:][:t.width] {
			g := (*vector)(gradient[int(row)*labels:])
			g[0], g[1], g[2], g[3], g[4] = g[0]+r[0], g[1]+r[1], g[2]+r[2], g[3]+r[3], g[4]+r[4]
		}
	}
	for shard, loss := range losses {
		value += loss
		for x, row := range counts[shard] {
			floats.Add(gradient[x*labels:][:labels], row[:])
		}
	}
	return value
}

// differentiate returns the negative log likelihood of sequence i. It leaves the derivatives by
// its positions' scores in t.residuals, and adds those by the transitions to counts.
func (t *trainer) differentiate(p *posterior, i int, weights []float64, counts *transitions) float64 {
	start := 0
	if i > 0 {
		start = t.ends[i-1]
	}
	scores, gold := t.residuals[start:t.ends[i]], t.gold[start:t.ends[i]]
	for position := range scores {
		var a, b, c, d, e float64
		for _, row := range t.features[(start+position)*t.width:][:t.width] {
			w := (*vector)(weights[int(row)*labels:])
			a, b, c, d, e = a+w[0], b+w[1], c+w[2], d+w[3], e+w[4]
		}
		scores[position] = vector{a, b, c, d, e}
	}
	p.run(scores)
	loss := p.logPartition
	for position, right := range gold {
		loss -= scores[position][right]
		for y := range labels {
			scores[position][y] = p.forward[position][y] * p.backward[position][y]
		}
		scores[position][right]--
		if position == 0 {
			continue
		}
		loss -= weights[int(gold[position-1])*labels+int(right)]
		counts[gold[position-1]][right]--
		for x := range labels {
			for y := range labels {
				counts[x][y] += p.forward[position-1][x] * p.step(position, x, y) * p.backward[position][y]
			}
		}
	}
	return loss
}

// model returns the model with the current weights, rounded to 8 bits. It leaves out the features that round to nothing.
func (t *trainer) model() *crf {
	m := &crf{templates: t.templates, transitions: asTransitions(t.Weights), scale: 1e-3}
	keys := slices.Collect(maps.Keys(t.rows))
	if t.from != nil {
		keys, m.scale = append(keys, t.from.keys...), t.from.scale
	}
	slices.Sort(keys)
	largest := 0.0
	for _, w := range t.Weights[labels*labels:] {
		largest = max(largest, math.Abs(w))
	}
	if t.from == nil {
		m.scale = max(m.scale, largest/math.MaxInt8)
	}
	var stored []int8
	for _, key := range slices.Compact(keys) {
		var w vector
		if row, ok := t.rows[key]; ok {
			w = vector(t.Weights[int(row)*labels:])
		} else {
			t.from.add(&w, key)
		}
		var rounded [labels]int8
		for y := range w {
			// An adapted model keeps its scale, so that the weights that did not change are not rounded twice.
			rounded[y] = int8(max(-math.MaxInt8, min(math.MaxInt8, math.Round(w[y]/m.scale))))
		}
		// A tensor cannot be empty, so the first row always stays.
		if rounded != [labels]int8{} || len(m.keys) == 0 {
			m.keys, stored = append(m.keys, key), append(stored, rounded[:]...)
		}
	}
	m.weights = tensor.New(tensor.WithShape(len(m.keys), labels), tensor.WithBacking(stored))
	return m
}

// Empty reports whether no document had anything to label.
func (t *trainer) Empty() bool { return len(t.gold) == 0 }
