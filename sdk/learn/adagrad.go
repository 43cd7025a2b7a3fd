package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// Negligible is a derivative too small to be worth a step. Most are, once the easy examples are learned.
const Negligible = 0.002

// AdaGrad is a vector of weights in training (Duchi et al., 2011). A feature is a place in it.
type AdaGrad struct {
	// Weights is the data of Tensor. Squares holds the sum of each weight's squared derivatives:
	// raise one to make its weight slower to move. Give both to a [train.Stage].
	Weights, Squares []float32
	Tensor           *tensor.Dense
	Rate             float32
}

// NewAdaGrad returns zero weights, each of which moves as if its squared derivatives already summed to damping.
func NewAdaGrad(size int, rate, damping float32) *AdaGrad {
	// A tensor cannot be empty.
	weights := make([]float32, max(size, 1))
	return &AdaGrad{
		Weights: weights[:size], Squares: slices.Repeat([]float32{damping}, size), Rate: rate,
		Tensor: tensor.New(tensor.WithShape(len(weights)), tensor.WithBacking(weights)),
	}
}

// Inherit starts the first weights from those of an earlier model. Each that is not zero gets
// the given damping, so that a small corpus adds to the model and does not overturn it.
func (a *AdaGrad) Inherit(weights []float32, damping float32) {
	for i, weight := range weights {
		if a.Weights[i] = weight; weight != 0 {
			a.Squares[i] = damping
		}
	}
}

// Sum returns the score of a set of features.
func (a *AdaGrad) Sum(places []uint32) (sum float32) {
	for _, place := range places {
		sum += a.Weights[place]
	}
	return sum
}

// Step moves one weight against the derivative of the loss by it.
func (a *AdaGrad) Step(place int, derivative float32) {
	a.Squares[place] += float32(derivative * derivative)
	a.Weights[place] -= a.Rate * derivative / float32(math.Sqrt(float64(a.Squares[place])))
}

// StepAll moves the weights of a set of features against the derivative of the loss by their sum, unless it is [Negligible].
func (a *AdaGrad) StepAll(places []uint32, derivative float32) {
	if -Negligible < derivative && derivative < Negligible {
		return
	}
	for _, place := range places {
		a.Step(int(place), derivative)
	}
}

// Pass returns the Epoch of a [train.Stage] that learns from each example once, in random order.
// The function learn returns an example's loss and the number of decisions that it is the sum of.
func Pass(examples int, learn func(example int, rng *rand.Rand) (loss float64, decisions int)) func(context.Context, train.Epoch) (float64, error) {
	return func(ctx context.Context, epoch train.Epoch) (float64, error) {
		total, count := 0.0, 0
		for done, i := range epoch.Rand.Perm(examples) {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			loss, decisions := learn(i, epoch.Rand)
			total, count = total+loss, count+decisions
			epoch.Progress(done+1, examples)
		}
		return total / float64(max(count, 1)), nil
	}
}
