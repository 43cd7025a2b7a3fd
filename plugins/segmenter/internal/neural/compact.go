package neural

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

func emptyFile() *modelfile.File { return modelfile.New("", "", 0, sdk.Source{}) }

func compactWeights(dst, src *modelfile.File, name string) error {
	weights, err := modelfile.GetTensor[float32](src, name, -1, -1)
	if err != nil {
		return err
	}
	steps, scales := learn.QuantizeRows(weights.Float32s(), weights.Shape()[1], math.MaxInt8)
	modelfile.Put(dst, prefix+name, steps, weights.Shape()...)
	modelfile.Put(dst, prefix+name+".scales", scales)
	return nil
}

func expandWeights(dst, src *modelfile.File, name string) error {
	scales, err := modelfile.Get[float32](src, prefix+name+".scales")
	if err != nil {
		return err
	}
	steps, err := modelfile.GetTensor[int8](src, prefix+name, len(scales), -1)
	if err != nil {
		return err
	}
	modelfile.Put(dst, name, learn.DequantizeRows(steps.Int8s(), scales), steps.Shape()...)
	return nil
}

// fixedVectors are rows of an even width with four bits for each number. They are rounded
// before the network learns from them, so it makes up for the rounding.
type fixedVectors struct {
	pairs  []uint8
	scales []float32
}

func newFixedVectors(values []float32, width int) fixedVectors {
	steps, scales := learn.QuantizeRows(values, width, 7)
	v := fixedVectors{scales: scales}
	for pair := range slices.Chunk(steps, 2) {
		v.pairs = append(v.pairs, uint8(pair[0])<<4|uint8(pair[1])&0xf)
	}
	return v
}

func (v fixedVectors) width() int { return 2 * len(v.pairs) / max(len(v.scales), 1) }

// read writes a row into dst, which is as wide.
func (v fixedVectors) read(dst []float32, row int) {
	scale := v.scales[row]
	for i, pair := range v.pairs[row*len(dst)/2:][:len(dst)/2] {
		dst[2*i], dst[2*i+1] = scale*float32(int8(pair)>>4), scale*float32(int8(pair<<4)>>4)
	}
}

func (v fixedVectors) save(f *modelfile.File, name string) {
	modelfile.Put(f, name, v.pairs)
	modelfile.Put(f, name+".scales", v.scales)
}

func loadFixedVectors(f *modelfile.File, name string) (fixedVectors, error) {
	pairs, pairsErr := modelfile.Get[uint8](f, name)
	scales, scalesErr := modelfile.Get[float32](f, name+".scales")
	v := fixedVectors{pairs, scales}
	if v.width()/2*len(scales) != len(pairs) {
		pairsErr = fmt.Errorf("the model's array %q is not whole rows; train it again", name)
	}
	return v, cmp.Or(scalesErr, pairsErr)
}
