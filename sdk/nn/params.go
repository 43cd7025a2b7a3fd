package nn

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
)

// A Param is one named matrix of weights.
type Param struct {
	name       string
	tensor     *tensor.Dense
	data       []float32
	rows, cols int
	sparse     bool

	// The matrix and its transpose as the kernel reads them, each packed when first needed.
	plain, transposed packing
}

type packing struct {
	once sync.Once
	packed
}

func (p *packing) of(v kernel.View) *packed {
	p.once.Do(func() { p.Pack(v) })
	return &p.packed
}

// Tensor returns the weights. Change them only before the network first runs, and never those of LoadParams.
func (p *Param) Tensor() *tensor.Dense { return p.tensor }

// Row returns row i of the weights, on the terms of Tensor.
func (p *Param) Row(i int) []float32 { return p.data[i*p.cols : (i+1)*p.cols] }

func (p *Param) view() kernel.View { return kernel.Dense(p.data, p.rows, p.cols) }

func (p *Param) changed() { p.plain.once, p.transposed.once = sync.Once{}, sync.Once{} }

// addProduct adds x × p to y.
func (p *Param) addProduct(y, x []float32, rows int) {
	kernel.AddMatMul(y, kernel.Dense(x, rows, p.rows), p.plain.of(p.view()))
}

// addInputGrad adds dy × pᵀ to dx.
func (p *Param) addInputGrad(dx, dy []float32, rows int) {
	kernel.AddMatMul(dx, kernel.Dense(dy, rows, p.cols), p.transposed.of(p.view().T()))
}

// addWeightGrad adds xᵀ × dy to p's gradient.
func (p *Param) addWeightGrad(t *Tape, x, dy []float32, rows int) {
	t.addMatMul(t.gradOf(p), kernel.Dense(x, rows, p.rows).T(), kernel.Dense(dy, rows, p.cols))
}

// Params makes and holds the weights of a network, so that one constructor can build
// it to be trained, to be run, or to be trained further.
type Params struct {
	all  []*Param
	file *modelfile.File
	rng  *rand.Rand // nil when the weights are read-only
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

// Err reports the first weights that the model lacks, or has in another shape.
func (ps *Params) Err() error { return ps.err }

// Save puts every weight into a model, without copying it.
func (ps *Params) Save(f *modelfile.File) {
	for _, p := range ps.all {
		f.PutTensor(p.name, p.tensor)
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
	ps.err = cmp.Or(ps.err, err)
	if p.data = stored; ps.rng != nil || err != nil {
		p.data = make([]float32, p.rows*p.cols)
	}
	if ps.rng != nil {
		for i := copy(p.data, stored); i < len(p.data); i++ {
			p.data[i] = initial(i)
		}
	}
	p.tensor = tensor.New(tensor.WithShape(p.rows, p.cols), tensor.WithBacking(p.data), tensor.WithEngine(Engine{}))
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
