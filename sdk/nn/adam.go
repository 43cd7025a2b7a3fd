package nn

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// Adam is the optimiser of Kingma and Ba. Its settings may change between steps.
// The rows of an embedding that a step did not use are left alone, unless there is an L2 penalty.
type Adam struct {
	Rate, Beta1, Beta2, Epsilon float64
	// L2 is λ in the penalty λ/2 ‖θ‖², which is added to each step's loss.
	L2 float64
	// Decay shrinks the weights by Rate * Decay a step, apart from their gradient, as in AdamW.
	Decay float64
	// Clip, unless 0, is the longest that the gradient of all the weights may be.
	Clip float64

	params  *Params
	moments []moments
	sum     *gradients
	steps   []float32 // one count, in a form that a checkpoint takes
}

type moments struct{ mean, square []float32 }

// NewAdam returns an optimiser of every weight that params has made so far, with the paper's other settings.
func NewAdam(params *Params, rate float64) *Adam {
	a := &Adam{Rate: rate, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, params: params, sum: newGradients(params), steps: []float32{0}}
	for _, p := range params.all {
		a.moments = append(a.moments, moments{make([]float32, len(p.data)), make([]float32, len(p.data))})
	}
	return a
}

// Fit is train.Fit, with the stage's Weights and State taken from the optimiser.
func (a *Adam) Fit(ctx context.Context, run *train.Run, stage train.Stage[float32]) (float64, error) {
	stage.State = append(stage.State, a.steps)
	for i, m := range a.moments {
		stage.Weights, stage.State = append(stage.Weights, a.params.all[i].data), append(stage.State, m.mean, m.square)
	}
	// Fit writes the weights when it resumes, and again when it returns to the best epoch.
	a.params.changed()
	defer a.params.changed()
	return train.Fit(ctx, run, stage)
}

// Step learns from one batch and returns its loss. On all cores, it calls forward for each
// shard of the batch, to add that shard's losses to a learning tape. Losses are summed, not
// averaged. With a fixed number of shards the result is the same on any number of cores.
func (a *Adam) Step(rng *rand.Rand, shards int, forward func(shard int, t *Tape)) float64 {
	loss := a.sum.compute(rng.Uint64(), shards, forward)
	a.steps[0]++
	scale := 1.0
	if a.Clip > 0 {
		scale = min(1, a.Clip/a.sum.norm())
	}
	unbias := math.Sqrt(1 - math.Pow(a.Beta2, float64(a.steps[0])))
	step := kernel.AdamStep{
		Scale: float32(scale), L2: float32(a.L2), MeanRate: float32(1 - a.Beta1), SquareRate: float32(1 - a.Beta2),
		Epsilon: float32(a.Epsilon * unbias), Keep: float32(1 - a.Rate*a.Decay),
		Rate: float32(a.Rate * unbias / (1 - math.Pow(a.Beta1, float64(a.steps[0])))),
	}
	train.Parallel(len(a.moments), func(i int) {
		p, m, g := a.params.all[i], a.moments[i], a.sum.all[i]
		update := func(from, to int) {
			kernel.Adam(p.data[from:to], g.values[from:], m.mean[from:], m.square[from:], &step)
		}
		if a.L2 > 0 {
			update(0, len(p.data))
		} else {
			g.each(update)
		}
		g.reset()
		p.changed()
	})
	return loss
}
