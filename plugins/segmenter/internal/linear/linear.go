// Package linear trains the weights of sparse linear models by AdaGrad.
package linear

import (
	"context"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// Weights is a weight vector in training. A feature is a place in it.
type Weights struct {
	Values []float32
	// squares holds the sum of each weight's squared gradients.
	squares []float32
	rate    float32
}

const learnedDamping = 20

// New returns weights that begin with those of start, and are otherwise zero. Each moves as if
// its squared gradients already summed to damping, or to far more where it was learned before:
// a small corpus should add to a model, not overturn it.
func New(size int, start []float32, rate, damping float32) *Weights {
	w := &Weights{make([]float32, size), slices.Repeat([]float32{damping}, size), rate}
	for i, weight := range start {
		if w.Values[i] = weight; weight != 0 {
			w.squares[i] = learnedDamping
		}
	}
	return w
}

// Sum returns the score of a set of features.
func (w *Weights) Sum(places []uint32) (sum float32) {
	for _, place := range places {
		sum += w.Values[place]
	}
	return sum
}

// Step moves the weights of a set of features, given how the log-likelihood grows with their score.
func (w *Weights) Step(places []uint32, gradient float32) {
	if -0.002 < gradient && gradient < 0.002 {
		return
	}
	for _, place := range places {
		w.squares[place] += float32(gradient * gradient)
		w.Values[place] += w.rate * gradient / float32(math.Sqrt(float64(w.squares[place])))
	}
}

// Quantize fills stored with the first weights, as bytes in which scale stands for 1.
func Quantize(stored []int8, weights []float32, scale float32) {
	for i := range stored {
		stored[i] = int8(max(-127, min(127, math.RoundToEven(float64(weights[i]*scale)))))
	}
}

// Dequantize is the reverse of Quantize.
func Dequantize(stored []int8, scale float32) []float32 {
	weights := make([]float32, len(stored))
	for i, weight := range stored {
		weights[i] = float32(weight) / scale
	}
	return weights
}

// A Stage trains one weight vector.
type Stage struct {
	Name     string
	Epochs   int
	Weights  *Weights
	Examples int
	// Learn steps on one example, and returns the summed loss of its decisions and their number.
	Learn func(example int) (loss float64, decisions int)
	// Store puts the weights into the model, and Dev, if not nil, scores that model.
	Store func()
	Dev   func(context.Context) (float64, error)
}

// Fit passes over the examples in random orders, and stores the best epoch's weights.
func Fit(ctx context.Context, run *train.Run, s Stage) error {
	stage := train.Stage[float32]{
		Name: s.Name, Epochs: s.Epochs, Patience: 3, Weights: [][]float32{s.Weights.Values}, State: [][]float32{s.Weights.squares},
		Epoch: func(ctx context.Context, epoch train.Epoch) (float64, error) {
			total, count := 0.0, 0
			for done, i := range epoch.Rand.Perm(s.Examples) {
				if err := ctx.Err(); err != nil {
					return 0, err
				}
				loss, decisions := s.Learn(i)
				total, count = total+loss, count+decisions
				epoch.Progress(done+1, s.Examples)
			}
			return total / float64(max(count, 1)), nil
		},
	}
	if s.Dev != nil {
		stage.Dev = func(ctx context.Context) (float64, error) {
			s.Store()
			return s.Dev(ctx)
		}
	}
	_, err := train.Fit(ctx, run, stage)
	s.Store()
	return err
}

// One returns 1 for true and 0 for false. It compiles to no branch, so it suits what a processor cannot predict.
func One(b bool) int {
	if b {
		return 1
	}
	return 0
}
