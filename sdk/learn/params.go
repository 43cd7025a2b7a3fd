package learn

import (
	"cmp"
	"math"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

const storedSuffix, stepsSuffix = ".int8", ".int8.steps"

// SaveParams puts a network's weights into a model by [QuantizeRows], at a quarter of their size.
func SaveParams(f *modelfile.File, params *nn.Params) {
	for name, weights := range params.Tensors() {
		stored, steps := QuantizeRows(weights.Float32s(), weights.Shape()[1], math.MaxInt8)
		modelfile.Put(f, name+storedSuffix, stored, weights.Shape()...)
		modelfile.Put(f, name+stepsSuffix, steps)
	}
}

// ExpandParams returns the weights that [SaveParams] stored, as [nn.LoadParams] and [nn.AdaptParams] take them.
func ExpandParams(f *modelfile.File) (*modelfile.File, error) {
	expanded := modelfile.New(f.Plugin, f.Record.Variant, f.Version, f.Record.Source)
	for _, array := range f.Names() {
		name, ok := strings.CutSuffix(array, storedSuffix)
		if !ok {
			continue
		}
		steps, stepsErr := modelfile.Get[float32](f, name+stepsSuffix)
		stored, storedErr := modelfile.GetTensor[int8](f, array, len(steps), -1)
		if err := cmp.Or(stepsErr, storedErr); err != nil {
			return nil, err
		}
		modelfile.Put(expanded, name, DequantizeRows(stored.Int8s(), steps), stored.Shape()...)
	}
	return expanded, nil
}
