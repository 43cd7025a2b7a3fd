package nn

import (
	"fmt"
	"math"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A gradient is one weight's, summed over the shards of a batch.
type gradient struct {
	param  *Param
	values []float32
	// For an embedding, rows lists the rows that were used, and listed marks them.
	rows   []int
	listed []bool
}

// each calls do for each stretch of values that the batch could have changed.
func (g *gradient) each(do func(from, to int)) {
	if !g.param.sparse {
		do(0, len(g.values))
	}
	for _, row := range g.rows {
		do(row*g.param.cols, (row+1)*g.param.cols)
	}
}

func (g *gradient) add(t *Tape) {
	if dense, ok := t.denseGrad[g.param]; ok {
		kernel.Add(g.values, dense)
	}
	if !g.param.sparse {
		return
	}
	for _, r := range t.rowGrads {
		if r.table != g.param {
			continue
		}
		if !g.listed[r.row] {
			g.listed[r.row], g.rows = true, append(g.rows, r.row)
		}
		kernel.AddScaled(g.values[r.row*g.param.cols:][:g.param.cols], r.grad, r.weight)
	}
}

func (g *gradient) reset() {
	g.each(func(from, to int) { clear(g.values[from:to]) })
	for _, row := range g.rows {
		g.listed[row] = false
	}
	g.rows = g.rows[:0]
}

type gradients struct{ all []*gradient }

func newGradients(params *Params) *gradients {
	gs := &gradients{}
	for _, p := range params.all {
		gs.all = append(gs.all, &gradient{param: p, values: make([]float32, len(p.data)), listed: make([]bool, p.rows)})
	}
	return gs
}

// compute runs each shard forward and backward, adds up their gradients in order, and returns their loss.
func (gs *gradients) compute(seed uint64, shards int, forward func(shard int, t *Tape)) (loss float64) {
	tapes := make([]*Tape, shards)
	train.Parallel(shards, func(shard int) {
		t := newLearningTape(seed + uint64(shard))
		forward(shard, t)
		t.runBackward()
		tapes[shard] = t
	})
	train.Parallel(len(gs.all), func(i int) {
		for _, t := range tapes {
			gs.all[i].add(t)
		}
	})
	for _, t := range tapes {
		loss += t.loss
		t.Release()
	}
	return loss
}

func (gs *gradients) norm() float64 {
	var sum float64
	for _, g := range gs.all {
		g.each(func(from, to int) { sum += float64(kernel.Dot(g.values[from:to], g.values[from:to])) })
	}
	return math.Sqrt(sum)
}

// CheckGradients compares the backward pass of a small network with finite differences, for
// a test. forward adds a loss to the tape, whose random numbers are the same at every call. It
// reports the first weights whose gradient is off by more than 2%, or that the loss ignores.
func CheckGradients(params *Params, forward func(*Tape)) error {
	sum := newGradients(params)
	loss := sum.compute(1, 1, func(_ int, t *Tape) { forward(t) })
	for _, g := range sum.all {
		var size, distance float64
		// Rounding in float32 is the floor of what a difference can show.
		noise := 1e-4 * max(1, math.Abs(loss))
		stride := len(g.values)/200 + 1
		for i := 0; i < len(g.values); i += stride {
			derived := float64(g.values[i])
			slope := func(step float32) float64 { return (lossAt(g.param, i, step, forward) - loss) / float64(step) }
			miss := math.Abs((slope(1e-2)+slope(-1e-2))/2 - derived)
			if miss > noise {
				// Near a rectifier's kink the two sides differ, and the gradient may be anywhere between them.
				left, right := slope(-1e-3), slope(1e-3)
				miss = min(miss, max(0, min(left, right)-derived, derived-max(left, right)))
			}
			size, distance = math.Hypot(size, derived), math.Hypot(distance, miss)
		}
		if kernel.Dot(g.values, g.values) == 0 && distance <= noise {
			return fmt.Errorf("the loss does not depend on %s", g.param.name)
		}
		if !(distance <= 0.02*size+noise) {
			return fmt.Errorf("the gradient of %s has length %.4g, and lies %.4g from its finite differences", g.param.name, size, distance)
		}
	}
	return nil
}

// lossAt returns the loss with one weight moved by step.
func lossAt(p *Param, i int, step float32, forward func(*Tape)) float64 {
	t, weight := newLearningTape(1), p.data[i]
	defer t.Release()
	p.data[i] += step
	p.changed()
	forward(t)
	p.data[i] = weight
	p.changed()
	return t.loss
}
