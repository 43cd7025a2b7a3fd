// Package linear trains the weights of sparse linear models by AdaGrad.
package linear

import (
	"context"
	"math"

	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// Weights is a weight vector in training. A feature is a place in it.
type Weights struct {
	Values []float32
	// squares holds the sum of each weight's squared gradients.
	squares []float32
	rate    float32
}

// New returns zero weights. Each starts as if its squared gradients already summed to damping.
func New(size int, rate, damping float32) *Weights {
	w := &Weights{make([]float32, size), make([]float32, size), rate}
	for i := range w.squares {
		w.squares[i] = damping
	}
	return w
}

// State returns the optimiser's state, for a train.Stage.
func (w *Weights) State() [][]float32 { return [][]float32{w.squares} }

// Sum returns the score of a set of features.
func (w *Weights) Sum(places []uint32) (sum float32) {
	for _, place := range places {
		sum += w.Values[place]
	}
	return sum
}

// Step moves the weights of a set of features, given how the log-likelihood grows with their score.
func (w *Weights) Step(places []uint32, gradient float32) {
	// Most examples are soon so well known that they would teach nothing.
	if -0.002 < gradient && gradient < 0.002 {
		return
	}
	for _, place := range places {
		w.squares[place] += float32(gradient * gradient)
		w.Values[place] += w.rate * gradient / float32(math.Sqrt(float64(w.squares[place])))
	}
}

// Quantize returns a weight as a byte in which scale stands for 1.
func Quantize(weight, scale float32) int8 {
	return int8(max(-127, min(127, math.RoundToEven(float64(weight*scale)))))
}

// Pass calls learn for each of n sentences in a random order, and returns the mean loss of their examples.
func Pass(ctx context.Context, epoch train.Epoch, n int, learn func(i int) (loss float64, examples int)) (float64, error) {
	total, count := 0.0, 0
	for done, i := range epoch.Rand.Perm(n) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		loss, examples := learn(i)
		total, count = total+loss, count+examples
		epoch.Progress(done+1, n)
	}
	return total / float64(max(count, 1)), nil
}
