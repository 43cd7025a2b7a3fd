package nn

import (
	"math"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
)

// MatMul returns x × w.
func (t *Tape) MatMul(x *Matrix, w *Param) *Matrix {
	mustFit(x.Cols == w.rows)
	y := t.unset(x.Rows, w.cols)
	w.setProduct(t, y.Data, x.Data, x.Rows)
	t.recordProduct(y, x, w)
	return y
}

func (t *Tape) recordProduct(y, x *Matrix, w *Param) {
	t.OnBackward(func() {
		w.addInputGrad(t, x.Grad, y.Grad, x.Rows)
		w.addWeightGrad(t, x.Data, y.Grad, x.Rows)
	})
}

// Linear is the layer x × Weights + Bias.
type Linear struct{ Weights, Bias *Param }

// Linear returns a layer with Glorot's uniform weights and no bias to start with.
func (ps *Params) Linear(name string, in, out int) Linear {
	return Linear{ps.Matrix(name+".weights", in, out, glorot(in, out)), ps.Matrix(name+".bias", 1, out, 0)}
}

func glorot(in, out int) float64 { return math.Sqrt(6 / float64(in+out)) }

// Apply runs the layer on each row of x.
func (l Linear) Apply(t *Tape, x *Matrix) *Matrix {
	mustFit(x.Cols == l.Weights.rows)
	y := t.unset(x.Rows, l.Bias.cols)
	l.Weights.setAffine(t, y.Data, x.Data, x.Rows, l.Bias)
	t.recordProduct(y, x, l.Weights)
	t.OnBackward(func() {
		grad := t.gradOf(l.Bias)
		for i := range y.Rows {
			kernel.Add(grad, y.GradRow(i))
		}
	})
	return y
}

// A Term says that row To of a result has Weight times row From of the source added to it.
type Term struct {
	To, From int32
	Weight   float32
}

// An Embedding is a table with a row for each id. A step of training touches only the rows that it used.
type Embedding struct{ *Param }

// Embedding returns a table that starts uniform between -bound and bound.
func (ps *Params) Embedding(name string, ids, width int, bound float64) Embedding {
	return Embedding{ps.add(&Param{name: name, rows: ids, cols: width, sparse: true}, func(int) float32 { return ps.uniform(bound) })}
}

// Lookup returns the row of each id, and zeros for a negative one.
func (e Embedding) Lookup(t *Tape, ids []int) *Matrix {
	terms := make([]Term, 0, len(ids))
	for row, id := range ids {
		if id >= 0 {
			terms = append(terms, Term{int32(row), int32(id), 1})
		}
	}
	return e.Sum(t, len(ids), terms)
}

// Sum returns a matrix of that many rows, each a weighted sum of the table's. The terms must not change while the tape lasts.
func (e Embedding) Sum(t *Tape, rows int, terms []Term) *Matrix {
	y := t.Zeros(rows, e.cols)
	e.AddSum(t, y, terms)
	return y
}

// AddSum adds Sum to y in place, on the terms of [Tape.AddGathered].
func (e Embedding) AddSum(t *Tape, y *Matrix, terms []Term) {
	mustFit(y.Cols == e.cols)
	for _, term := range terms {
		kernel.AddScaled(y.Row(int(term.To)), e.Row(int(term.From)), term.Weight)
	}
	t.OnBackward(func() {
		for _, term := range terms {
			t.rowGrads = append(t.rowGrads, rowGrad{e.Param, int(term.From), term.Weight, y.GradRow(int(term.To))})
		}
	})
}
