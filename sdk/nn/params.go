package nn

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A Param is one named matrix of weights.
type Param struct {
	name       string
	tensor     *tensor.Dense
	data       []float32
	rows, cols int
	sparse     bool

	packings packings
}

// Tensor returns the weights. Change them only before the network first runs, and never those of LoadParams.
func (p *Param) Tensor() *tensor.Dense { return p.tensor }

// Row returns row i of the weights, on the terms of Tensor.
func (p *Param) Row(i int) []float32 { return p.data[i*p.cols : (i+1)*p.cols] }

func (p *Param) changed() { p.packings.forget() }

func (p *Param) engine() Multiplier { return p.tensor.Engine().(Multiplier) }

// setProduct sets y to x × p.
func (p *Param) setProduct(t *Tape, y, x []float32, rows int) {
	if rows > 0 {
		must(p.engine().MatMul(t.left.set(x, rows, p.rows), p.tensor, t.result.set(y, rows, p.cols)))
	}
}

// setAffine sets y to x × p + bias.
func (p *Param) setAffine(t *Tape, y, x []float32, rows int, bias *Param) {
	if rows > 0 {
		must(p.engine().MatMulAdd(t.left.set(x, rows, p.rows), p.tensor, bias.tensor, t.result.set(y, rows, p.cols)))
	}
}

// addInputGrad adds dy × pᵀ to dx.
func (p *Param) addInputGrad(t *Tape, dx, dy []float32, rows int) {
	if rows > 0 {
		addMatMul(p.engine(), t.left.set(dy, rows, p.cols), t.right.setTransposed(p.data, p.rows, p.cols), t.result.set(dx, rows, p.rows))
	}
}

// addWeightGrad adds xᵀ × dy to p's gradient.
func (p *Param) addWeightGrad(t *Tape, x, dy []float32, rows int) {
	if rows > 0 {
		addMatMul(p.engine(), t.left.setTransposed(x, rows, p.rows), t.right.set(dy, rows, p.cols), t.result.set(t.gradOf(p), p.rows, p.cols))
	}
}

// Params makes and holds the weights of a network, so that one constructor can build
// it to be trained, to be run, or to be trained further.
type Params struct {
	all  []*Param
	file *modelfile.File
	rng  *rand.Rand // nil when the weights are read-only
	grow bool
	err  error
}

// NewParams draws weights at random.
func NewParams(seed int) *Params { return AdaptParams(nil, seed) }

// LoadParams uses a model's weights where they lie, to predict only. Check Err once the network is built.
func LoadParams(f *modelfile.File) *Params { return &Params{file: f} }

// AdaptParams copies a model's weights, to train on. An embedding may have more rows than
// the model's, and those are drawn at random. With no model it is NewParams. Check Err once the network is built.
func AdaptParams(f *modelfile.File, seed int) *Params {
	return &Params{file: f, rng: rand.New(rand.NewPCG(uint64(seed), 0))}
}

// GrowParams is AdaptParams for a network that has outgrown the model. Weights that the model lacks are drawn at
// random, and so are a matrix's further columns. Its further rows are zeros, so that new inputs change nothing at first.
func GrowParams(f *modelfile.File, seed int) *Params {
	ps := AdaptParams(f, seed)
	ps.grow = true
	return ps
}

// grown returns all the values of p, from what the model has of them.
func (ps *Params) grown(p *Param, initial func(i int) float32) ([]float32, error) {
	if !ps.file.Has(p.name) {
		return nil, nil
	}
	t, err := modelfile.GetTensor[float32](ps.file, p.name, -1, -1)
	if err != nil {
		return nil, err
	}
	rows, cols := t.Shape()[0], t.Shape()[1]
	if rows > p.rows || cols > p.cols {
		return ps.stored(p)
	}
	values := make([]float32, p.rows*p.cols)
	for row := range rows {
		for i := row*p.cols + copy(values[row*p.cols:], t.Float32s()[row*cols:][:cols]); i < (row+1)*p.cols; i++ {
			values[i] = initial(i)
		}
	}
	return values, nil
}

// Err reports the first weights that the model lacks, or has in another shape.
func (ps *Params) Err() error { return ps.err }

// Save puts every weight into a model, without copying it.
func (ps *Params) Save(f *modelfile.File) {
	for _, p := range ps.all {
		f.PutTensor(p.name, p.tensor)
	}
}

// Tensors yields each of the weights by its name, on the terms of [Param.Tensor].
func (ps *Params) Tensors() iter.Seq2[string, *tensor.Dense] {
	return func(yield func(string, *tensor.Dense) bool) {
		for _, p := range ps.all {
			if !yield(p.name, p.tensor) {
				return
			}
		}
	}
}

// SetEngine gives each of the weights made so far the engine that wrap makes of its present one.
// Call it before the network runs.
func (ps *Params) SetEngine(wrap func(Multiplier) Multiplier) {
	for _, p := range ps.all {
		tensor.WithEngine(wrap(p.engine()))(p.tensor)
	}
}

// Quantize makes the network's products run in int8, for prediction. Call it once the network is built, before it runs.
// Each column of the weights and each row of input is rounded to steps of its own, so a row's
// result still does not depend on its batch. Small matrices, which would gain nothing, stay in float32.
func (ps *Params) Quantize() {
	for _, p := range ps.all {
		if p.rows >= 32 && p.cols >= 16 {
			tensor.WithEngine(Engine{weights: p, quantized: true})(p.tensor)
		}
	}
}

// Matrix returns weights that start uniform between -bound and bound.
func (ps *Params) Matrix(name string, rows, cols int, bound float64) *Param {
	return ps.add(&Param{name: name, rows: rows, cols: cols}, func(int) float32 { return ps.uniform(bound) })
}

func (ps *Params) uniform(bound float64) float32 { return float32(bound * (2*ps.rng.Float64() - 1)) }

func (ps *Params) add(p *Param, initial func(i int) float32) *Param {
	if slices.ContainsFunc(ps.all, func(q *Param) bool { return q.name == p.name }) {
		panic(fmt.Sprintf("nn: two weights are named %q", p.name))
	}
	stored, err := ps.stored(p)
	if ps.grow && err != nil {
		stored, err = ps.grown(p, initial)
	}
	ps.err = cmp.Or(ps.err, err)
	if p.data = stored; ps.rng != nil || err != nil {
		p.data = make([]float32, p.rows*p.cols)
	}
	if ps.rng != nil {
		for i := copy(p.data, stored); i < len(p.data); i++ {
			p.data[i] = initial(i)
		}
	}
	p.tensor = tensor.New(tensor.WithShape(p.rows, p.cols), tensor.WithBacking(p.data), tensor.WithEngine(Engine{weights: p}))
	ps.all = append(ps.all, p)
	return p
}

func (ps *Params) stored(p *Param) ([]float32, error) {
	if ps.file == nil {
		return nil, nil
	}
	rows := p.rows
	if p.sparse && ps.rng != nil {
		rows = -1
	}
	t, err := modelfile.GetTensor[float32](ps.file, p.name, rows, p.cols)
	if err != nil {
		return nil, err
	}
	return t.Float32s(), nil
}

func (ps *Params) changed() {
	for _, p := range ps.all {
		p.changed()
	}
}
