package nn

import (
	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
)

type packed = kernel.Packed

// Engine is a tensor engine whose float32 matrix products run on this package's kernels.
// Every [Param] has it. The layers call the same kernels, on weights that they keep packed.
type Engine struct{ tensor.StdEng }

// MatMul sets c to a × b. Either side may be a transposed or sliced view.
func (e Engine) MatMul(a, b, c tensor.Tensor) error {
	left, leftOK := viewOf(a)
	right, rightOK := viewOf(b)
	out, outOK := viewOf(c)
	if !leftOK || !rightOK || !outOK || left.Cols != right.Rows ||
		out.Rows != left.Rows || out.Cols != right.Cols || out.RowStride != out.Cols || out.ColStride != 1 {
		return e.StdEng.MatMul(a, b, c)
	}
	t := NewTape()
	defer t.Release()
	clear(out.Data[:out.Rows*out.Cols])
	t.addMatMul(out.Data, left, right)
	return nil
}

func viewOf(t tensor.Tensor) (kernel.View, bool) {
	data, ok := t.Data().([]float32)
	shape, strides := t.Shape(), t.Strides()
	if !ok || len(shape) != 2 || len(strides) != 2 {
		return kernel.View{}, false
	}
	return kernel.View{Data: data, Rows: shape[0], Cols: shape[1], RowStride: strides[0], ColStride: strides[1]}, true
}

func (t *Tape) addMatMul(c []float32, a, b kernel.View) {
	t.scratch.Pack(b)
	kernel.AddMatMul(c, a, &t.scratch)
}

// AddScaled adds scale * x to dst. It and its like are the kernels, for operations of one's own.
func AddScaled(dst, x []float32, scale float32) { kernel.AddScaled(dst, x, scale) }

// AddProduct adds x * y to dst, value by value.
func AddProduct(dst, x, y []float32) { kernel.AddProduct(dst, x, y) }

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 { return kernel.Dot(x, y) }
