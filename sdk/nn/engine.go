package nn

import (
	"errors"
	"sync"
	"unsafe"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
)

// A Multiplier is a tensor engine that layers can run on. Their operands are float32 matrices, which last only
// for the call. The strides of an operand say how it lies: it may be a transpose. The rows of c lie end to end.
type Multiplier interface {
	tensor.Engine
	tensor.MatMuler
	// MatMulAdd sets c to a × b + addend. The addend is c itself, or one row for all the rows of c.
	MatMulAdd(a, b, addend, c tensor.Tensor) error
}

// Engine is the [Multiplier] whose products run on this package's kernels. The zero Engine
// suits any tensor. That of a [Param] also keeps those weights in the form that the kernels read.
type Engine struct {
	tensor.StdEng
	weights   *Param
	quantized bool
}

// MatMul sets c to a × b. Either side may be a transposed or sliced view.
func (e Engine) MatMul(a, b, c tensor.Tensor) error {
	left, right, out, ok := viewsOf(a, b, c)
	if !ok {
		return e.StdEng.MatMul(a, b, c)
	}
	scratch := productScratches.Get().(*productScratch)
	defer productScratches.Put(scratch)
	if len(scratch.zeros) < right.Cols {
		scratch.zeros = make([]float32, right.Cols)
	}
	e.multiply(out, left, right, kernel.View{Data: scratch.zeros}, scratch)
	return nil
}

// MatMulAdd implements [Multiplier]. Either side of the product may be a transposed or sliced view.
func (e Engine) MatMulAdd(a, b, addend, c tensor.Tensor) error {
	left, right, out, ok := viewsOf(a, b, c)
	added := kernel.Dense(out, left.Rows, right.Cols)
	if ok && addend != c {
		added, ok = viewOf(addend)
		ok, added.RowStride = ok && added.Rows == 1 && added.Cols == right.Cols && added.ColStride == 1, 0
	}
	if !ok {
		return errors.New("nn: the operands of a product are not float32 matrices that fit")
	}
	scratch := productScratches.Get().(*productScratch)
	defer productScratches.Put(scratch)
	e.multiply(out, left, right, added, scratch)
	return nil
}

// productScratch is the memory for the operands that have no lasting form.
type productScratch struct {
	right kernel.Packed
	left  kernel.Int8Rows
	zeros []float32
}

var productScratches = sync.Pool{New: func() any { return new(productScratch) }}

// multiply sets c to a × b + addend, which is c itself or has a row stride of 0.
func (e Engine) multiply(c []float32, a, b, addend kernel.View, scratch *productScratch) {
	var weights kernel.View
	if p := e.weights; p != nil {
		weights = kernel.Dense(p.data, p.rows, p.cols)
	}
	packed := &scratch.right
	switch {
	case b.Is(weights) && e.quantized && a.ColStride == 1:
		kernel.MatMulAddInt8(c, a, e.weights.packings.quantized.of(b), addend, &scratch.left)
		return
	case b.Is(weights):
		packed = e.weights.packings.plain.of(b)
	case b.Is(weights.T()):
		packed = e.weights.packings.transposed.of(b)
	default:
		packed.Pack(b)
	}
	for row := 0; addend.RowStride == 0 && row < a.Rows; row++ {
		copy(c[row*b.Cols:][:b.Cols], addend.Data)
	}
	kernel.AddMatMul(c, a, packed)
}

// addMatMul adds a × b to c.
func addMatMul(e Multiplier, a, b, c *tensor.Dense) { must(e.MatMulAdd(a, b, c, c)) }

// packings holds a matrix of weights in the forms that the kernels read, each made when first needed.
type packings struct {
	plain, transposed packing[kernel.Packed, *kernel.Packed]
	quantized         packing[kernel.PackedInt8, *kernel.PackedInt8]
}

func (p *packings) forget() {
	p.plain.once, p.transposed.once, p.quantized.once = sync.Once{}, sync.Once{}, sync.Once{}
}

type packer[T any] interface {
	*T
	Pack(kernel.View)
}

type packing[T any, P packer[T]] struct {
	once   sync.Once
	packed T
}

func (p *packing[T, P]) of(v kernel.View) *T {
	p.once.Do(func() { P(&p.packed).Pack(v) })
	return &p.packed
}

func viewsOf(a, b, c tensor.Tensor) (left, right kernel.View, result []float32, ok bool) {
	left, leftOK := viewOf(a)
	right, rightOK := viewOf(b)
	out, outOK := viewOf(c)
	if !leftOK || !rightOK || !outOK || left.Cols != right.Rows ||
		out.Rows != left.Rows || out.Cols != right.Cols || out.RowStride != out.Cols || out.ColStride != 1 {
		return left, right, nil, false
	}
	return left, right, out.Data[:out.Rows*out.Cols], true
}

func viewOf(t tensor.Tensor) (kernel.View, bool) {
	dense, ok := t.(*tensor.Dense)
	shape, strides := t.Shape(), t.Strides()
	if !ok || dense.Dtype() != tensor.Float32 || len(shape) != 2 || len(strides) != 2 {
		return kernel.View{}, false
	}
	return kernel.View{Data: dense.Float32s(), Rows: shape[0], Cols: shape[1], RowStride: strides[0], ColStride: strides[1]}, true
}

// An operand is a tensor that is pointed at one matrix after another. A new tensor for each
// would cost more than a small product does.
type operand struct{ dense *tensor.Dense }

func (o *operand) point(v kernel.View) *tensor.Dense {
	if o.dense == nil {
		o.dense = tensor.New(tensor.WithShape(2, 2), tensor.Of(tensor.Float32))
	}
	values := v.Data[:v.Rows*v.Cols]
	o.dense.Raw = unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values))
	shape, strides := o.dense.Shape(), o.dense.Strides()
	shape[0], shape[1], strides[0], strides[1] = v.Rows, v.Cols, v.RowStride, v.ColStride
	return o.dense
}

func (o *operand) set(data []float32, rows, cols int) *tensor.Dense {
	return o.point(kernel.Dense(data, rows, cols))
}

func (o *operand) setTransposed(data []float32, rows, cols int) *tensor.Dense {
	return o.point(kernel.Dense(data, rows, cols).T())
}

// AddScaled adds scale * x to dst. It and its like are the kernels, for operations of one's own.
func AddScaled(dst, x []float32, scale float32) { kernel.AddScaled(dst, x, scale) }

// AddProduct adds x * y to dst, value by value.
func AddProduct(dst, x, y []float32) { kernel.AddProduct(dst, x, y) }

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 { return kernel.Dot(x, y) }
