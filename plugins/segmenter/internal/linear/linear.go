// Package linear runs the training stages of the segmenter's linear models, whose weights are stored as bytes.
package linear

import (
	"context"
	"math/rand/v2"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// NewWeights returns weights to train that begin with those of start, and are otherwise zero.
// Those that were learned before move slowly: a small corpus should add to a model, not overturn it.
func NewWeights(size int, start []float32, rate, damping float32) *learn.AdaGrad {
	const inheritedDamping = 20
	weights := learn.NewAdaGrad(size, rate, damping)
	weights.Inherit(start, inheritedDamping)
	return weights
}

// NewStored returns a vector of stored weights: a copy of start or, where that is nil, zeros.
func NewStored(size int, start *tensor.Dense) *tensor.Dense {
	if start != nil {
		return start.Clone().(*tensor.Dense)
	}
	return tensor.New(tensor.WithBacking(make([]int8, size)))
}

// A Stage trains one weight vector.
type Stage struct {
	Name     string
	Epochs   int
	Weights  *learn.AdaGrad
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
		Name: s.Name, Epochs: s.Epochs, Patience: 3, Weights: [][]float32{s.Weights.Weights}, State: [][]float32{s.Weights.Squares},
		Epoch: learn.Pass(s.Examples, func(i int, _ *rand.Rand) (float64, int) { return s.Learn(i) }),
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
