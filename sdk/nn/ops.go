package nn

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
)

// Gather returns the given rows of x, and zeros for a negative one.
func (t *Tape) Gather(x *Matrix, rows []int) *Matrix {
	y := t.unset(len(rows), x.Cols)
	for i, row := range rows {
		if row < 0 {
			clear(y.Row(i))
		} else {
			copy(y.Row(i), x.Row(row))
		}
	}
	t.scatterBack(x, y, rows)
	return y
}

// Accumulate adds x to y in place, on the terms of AddGathered.
func (t *Tape) Accumulate(y, x *Matrix) {
	mustFit(y.Rows == x.Rows && y.Cols == x.Cols)
	kernel.Add(y.Data, x.Data)
	t.OnBackward(func() { kernel.Add(x.Grad, y.Grad) })
}

// AddGathered adds Gather(x, rows) to y in place. y comes from a product, a sum or an
// embedding, whose way back does not read it, and no other operation has used it yet.
func (t *Tape) AddGathered(y, x *Matrix, rows []int) {
	mustFit(y.Rows == len(rows) && y.Cols == x.Cols)
	for i, row := range rows {
		if row >= 0 {
			kernel.Add(y.Row(i), x.Row(row))
		}
	}
	t.scatterBack(x, y, rows)
}

func (t *Tape) scatterBack(x, y *Matrix, rows []int) {
	if !t.Learning() {
		return
	}
	rows = slices.Clone(rows)
	t.OnBackward(func() {
		for i, row := range rows {
			if row >= 0 {
				kernel.Add(x.GradRow(row), y.GradRow(i))
			}
		}
	})
}

// Sum returns a matrix of that many rows, each a weighted sum of rows of x. The terms must not change while the tape lasts.
func (t *Tape) Sum(x *Matrix, rows int, terms []Term) *Matrix {
	y := t.Zeros(rows, x.Cols)
	for _, term := range terms {
		kernel.AddScaled(y.Row(int(term.To)), x.Row(int(term.From)), term.Weight)
	}
	t.OnBackward(func() {
		for _, term := range terms {
			kernel.AddScaled(x.GradRow(int(term.From)), y.GradRow(int(term.To)), term.Weight)
		}
	})
	return y
}

// Add returns the sum of matrices of one shape.
func (t *Tape) Add(parts ...*Matrix) *Matrix {
	y := t.unset(parts[0].Rows, parts[0].Cols)
	copy(y.Data, parts[0].Data)
	for i, x := range parts {
		mustFit(x.Rows == y.Rows && x.Cols == y.Cols)
		if i > 0 {
			kernel.Add(y.Data, x.Data)
		}
		t.OnBackward(func() { kernel.Add(x.Grad, y.Grad) })
	}
	return y
}

// Mul returns a * b, value by value.
func (t *Tape) Mul(a, b *Matrix) *Matrix {
	mustFit(a.Rows == b.Rows && a.Cols == b.Cols)
	y := t.unset(a.Rows, a.Cols)
	kernel.Mul(y.Data, a.Data, b.Data)
	t.OnBackward(func() {
		kernel.AddProduct(a.Grad, y.Grad, b.Data)
		kernel.AddProduct(b.Grad, y.Grad, a.Data)
	})
	return y
}

// Concat sets matrices of one height side by side.
func (t *Tape) Concat(parts ...*Matrix) *Matrix {
	cols := 0
	for _, x := range parts {
		mustFit(x.Rows == parts[0].Rows)
		cols += x.Cols
	}
	y := t.unset(parts[0].Rows, cols)
	next := 0
	for _, x := range parts {
		left := next
		next += x.Cols
		for i := range x.Rows {
			copy(y.Row(i)[left:], x.Row(i))
		}
		t.OnBackward(func() {
			for i := range x.Rows {
				kernel.Add(x.GradRow(i), y.GradRow(i)[left:])
			}
		})
	}
	return y
}

// Stack sets matrices of one width each below the last.
func (t *Tape) Stack(parts ...*Matrix) *Matrix {
	rows := 0
	for _, x := range parts {
		mustFit(x.Cols == parts[0].Cols)
		rows += x.Rows
	}
	y := t.unset(rows, parts[0].Cols)
	next := 0
	for _, x := range parts {
		start := next
		next += copy(y.Data[start:], x.Data)
		t.OnBackward(func() { kernel.Add(x.Grad, y.Grad[start:]) })
	}
	return y
}

func (t *Tape) activate(x *Matrix, forward func(dst, x []float32), backward func(dst, grad, y []float32)) *Matrix {
	y := t.unset(x.Rows, x.Cols)
	forward(y.Data, x.Data)
	t.OnBackward(func() { backward(x.Grad, y.Grad, y.Data) })
	return y
}

// Tanh returns tanh(x).
func (t *Tape) Tanh(x *Matrix) *Matrix { return t.activate(x, kernel.Tanh, kernel.AddTanhGrad) }

// Sigmoid returns 1/(1+exp(-x)).
func (t *Tape) Sigmoid(x *Matrix) *Matrix {
	return t.activate(x, kernel.Sigmoid, kernel.AddSigmoidGrad)
}

// ReLU returns max(x, 0).
func (t *Tape) ReLU(x *Matrix) *Matrix { return t.activate(x, kernel.ReLU, kernel.AddReLUGrad) }

// Dropout returns x itself, unless the tape is learning: then each value is zeroed with
// probability rate, and the others grow to make up for it.
func (t *Tape) Dropout(x *Matrix, rate float64) *Matrix {
	if !t.Learning() || rate == 0 {
		return x
	}
	y, mask := t.unset(x.Rows, x.Cols), t.dropoutMask(len(x.Data), rate)
	kernel.Mul(y.Data, x.Data, mask)
	t.OnBackward(func() { kernel.AddProduct(x.Grad, y.Grad, mask) })
	return y
}

// dropoutMask spends eight random bits on each value, so rate is rounded down to 256ths.
func (t *Tape) dropoutMask(n int, rate float64) []float32 {
	var byDraw [256]float32
	dropped := int(rate * 256)
	for draw := dropped; draw < 256; draw++ {
		byDraw[draw] = 256 / float32(256-dropped)
	}
	mask := t.floats((n + 7) / 8 * 8)
	for i := 0; i < len(mask); i += 8 {
		r := t.rng.Uint64()
		m := (*[8]float32)(mask[i:])
		m[0], m[1], m[2], m[3] = byDraw[uint8(r)], byDraw[uint8(r>>8)], byDraw[uint8(r>>16)], byDraw[uint8(r>>24)]
		m[4], m[5], m[6], m[7] = byDraw[uint8(r>>32)], byDraw[uint8(r>>40)], byDraw[uint8(r>>48)], byDraw[uint8(r>>56)]
	}
	return mask[:n]
}
