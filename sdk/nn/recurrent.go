package nn

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"
)

// A Direction is the way that a recurrent layer reads its sequences.
type Direction bool

// The directions.
const (
	Forward  Direction = false
	Backward Direction = true
)

// Recurrent is a GRU or an LSTM layer.
type Recurrent struct {
	// Input takes a row of input to the gates.
	Input Linear
	// StateDropout is the share of its state that a sequence hides from its own gates while learning.
	StateDropout float64

	state *Param
	cell  cell
}

// A GRU is a layer of gated recurrent units, whose reset gate applies after the product with the state.
type GRU struct{ Recurrent }

// GRU returns a layer whose output is width wide.
func (ps *Params) GRU(name string, in, width int) GRU {
	return GRU{ps.recurrent(name, in, width, gruCell{}, func(int) float32 { return 0 })}
}

// LSTM returns a layer of long short-term memory whose output is width wide. Its forget gates start open.
func (ps *Params) LSTM(name string, in, width int) Recurrent {
	return ps.recurrent(name, in, width, lstmCell{}, func(i int) float32 {
		if i/width == 1 {
			return 1
		}
		return 0
	})
}

func (ps *Params) recurrent(name string, in, width int, c cell, bias func(i int) float32) Recurrent {
	gates, _ := c.widths()
	return Recurrent{
		Input: Linear{
			Weights: ps.Matrix(name+".input", in, gates*width, glorot(in, gates*width)),
			Bias:    ps.add(&Param{name: name + ".bias", rows: 1, cols: gates * width}, bias),
		},
		state: ps.Matrix(name+".state", width, gates*width, glorot(width, gates*width)),
		cell:  c,
	}
}

// Step takes one step for each row: from the state h, on a row that has been through g.Input.
func (g GRU) Step(t *Tape, projected, h *Matrix) *Matrix {
	mustFit(projected.Rows == h.Rows && projected.Cols == g.state.cols)
	gates, states, y := t.MatMul(h, g.state), t.Zeros(h.Rows, 2*h.Cols), t.Zeros(h.Rows, h.Cols)
	for i := range h.Rows {
		g.cell.forward(projected.Row(i), gates.Row(i), h.Row(i), states.Row(i))
		copy(y.Row(i), states.Row(i))
	}
	t.OnBackward(func() {
		for i := range h.Rows {
			copy(states.GradRow(i), y.GradRow(i))
			g.cell.backward(gates.Row(i), h.Row(i), states.Row(i), states.GradRow(i), h.GradRow(i), gates.GradRow(i), projected.GradRow(i))
		}
	})
	return y
}

// Run reads sequences of the given lengths, whose rows lie end to end in x, each from a
// state of zeros. It returns the output at each row.
func (r Recurrent) Run(t *Tape, x *Matrix, lengths []int, direction Direction) *Matrix {
	y := t.unset(x.Rows, r.state.rows)
	t.Scope(func() { r.run(t, r.Input.Apply(t, x), y, newSchedule(lengths, direction)) })
	return y
}

// RunProjected is Run on rows that have been through r.Input. Rows that are sums of
// a few shared parts are cheaper to project part by part.
func (r Recurrent) RunProjected(t *Tape, x *Matrix, lengths []int, direction Direction) *Matrix {
	y := t.unset(x.Rows, r.state.rows)
	t.Scope(func() { r.run(t, x, y, newSchedule(lengths, direction)) })
	return y
}

func (r Recurrent) run(t *Tape, x, y *Matrix, s schedule) {
	mustFit(len(s.rows) == x.Rows && x.Cols == r.state.cols)
	if !t.Learning() {
		r.predict(t, x.Row, y, 0, s)
		return
	}
	u := r.unroll(t, s)
	for step := range s.steps() {
		rows := s.at(step)
		at, before := u.place(step)
		gates := u.gates.Data[at*x.Cols:][:len(rows)*x.Cols]
		if step == 0 {
			clear(gates)
		} else {
			for i := range rows {
				if copy(u.fed.Row(at+i), u.states.Row(before+i)); u.mask != nil {
					kernel.Mul(u.fed.Row(at+i), u.fed.Row(at+i), u.mask[i*y.Cols:])
				}
			}
			r.state.setProduct(t, gates, u.fed.Data[at*y.Cols:], len(rows))
		}
		for i, row := range rows {
			r.cell.forward(x.Row(row), u.gates.Row(at+i), u.states.Row(before+i), u.states.Row(at+i))
			copy(y.Row(row), u.states.Row(at+i))
		}
	}
	t.OnBackward(func() { r.backward(t, u, x, y) })
}

// predict keeps only the last state of each sequence, and changes it in place. It writes its output into y from a column on.
func (r Recurrent) predict(t *Tape, projected func(row int) []float32, y *Matrix, column int, s schedule) {
	width := r.state.rows
	h, c, gates := t.Zeros(s.sequences(), width), t.Zeros(s.sequences(), width), t.Zeros(s.sequences(), r.state.cols)
	for step := range s.steps() {
		rows := s.at(step)
		if step > 0 {
			r.state.setProduct(t, gates.Data, h.Data, len(rows))
		}
		for i, row := range rows {
			r.cell.predict(h.Row(i), c.Row(i), projected(row)[:gates.Cols], gates.Row(i))
		}
		for i, row := range rows {
			copy(y.Row(row)[column:], h.Row(i))
		}
	}
}

func (r Recurrent) backward(t *Tape, u unrolled, x, y *Matrix) {
	for step := u.steps() - 1; step >= 0; step-- {
		rows := u.at(step)
		at, before := u.place(step)
		for i, row := range rows {
			dNext := u.states.GradRow(at + i)
			kernel.Add(dNext[:y.Cols], y.GradRow(row))
			r.cell.backward(u.gates.Row(at+i), u.states.Row(before+i), u.states.Row(at+i),
				dNext, u.states.GradRow(before+i), u.gates.GradRow(at+i), x.GradRow(row))
		}
		if step == 0 {
			break
		}
		r.state.addInputGrad(t, u.fed.Grad[at*y.Cols:], u.gates.Grad[at*x.Cols:], len(rows))
		for i := range rows {
			if dh := u.states.GradRow(before + i)[:y.Cols]; u.mask != nil {
				kernel.AddProduct(dh, u.fed.GradRow(at+i), u.mask[i*y.Cols:])
			} else {
				kernel.Add(dh, u.fed.GradRow(at+i))
			}
		}
	}
	r.state.addWeightGrad(t, u.fed.Data[u.sequences()*y.Cols:], u.gates.Grad[u.sequences()*x.Cols:], x.Rows)
}

// A schedule lists the rows that each step reads. The longest sequences come first, so
// a sequence has the same place in each step, and those that have ended fall off the end.
type schedule struct {
	rows   []int
	starts []int // of each step in rows, and then the end
}

func newSchedule(lengths []int, direction Direction) schedule {
	type sequence struct{ start, length int }
	sequences, total := make([]sequence, len(lengths)), 0
	for i, length := range lengths {
		sequences[i] = sequence{total, length}
		total += length
	}
	slices.SortStableFunc(sequences, func(a, b sequence) int { return cmp.Compare(b.length, a.length) })
	s := schedule{rows: make([]int, 0, total), starts: []int{0}}
	for step := 0; len(s.rows) < total; step++ {
		for _, seq := range sequences {
			if step >= seq.length {
				break
			}
			if direction == Forward {
				s.rows = append(s.rows, seq.start+step)
			} else {
				s.rows = append(s.rows, seq.start+seq.length-1-step)
			}
		}
		s.starts = append(s.starts, len(s.rows))
	}
	return s
}

func (s schedule) steps() int { return len(s.starts) - 1 }

func (s schedule) at(step int) []int { return s.rows[s.starts[step]:s.starts[step+1]] }

// sequences counts those that are not empty.
func (s schedule) sequences() int { return s.starts[min(1, s.steps())] }

// unrolled holds the steps of one run, for learning. Each matrix starts with a row for every sequence, its first state, and all the steps follow.
type unrolled struct {
	schedule
	// fed is the h that a step's gates see.
	fed, gates, states *Matrix
	mask               []float32
}

func (r Recurrent) unroll(t *Tape, s schedule) unrolled {
	u, sequences := unrolled{schedule: s}, s.sequences()
	rows, width := sequences+len(s.rows), r.state.rows
	_, state := r.cell.widths()
	u.fed, u.gates, u.states = t.unset(rows, width), t.unset(rows, r.state.cols), t.unset(rows, state*width)
	clear(u.states.Data[:sequences*u.states.Cols])
	// The first step is fed nothing, and so adds nothing to the weights' gradient.
	clear(u.fed.Data[:2*sequences*width])
	if r.StateDropout > 0 {
		u.mask = t.dropoutMask(sequences*width, r.StateDropout)
	}
	return u
}

// place returns the first row of a step and of the one before.
func (u unrolled) place(step int) (at, before int) {
	if step == 0 {
		return u.sequences(), 0
	}
	return u.sequences() + u.starts[step], u.sequences() + u.starts[step-1]
}
