package nn

// Bidirectional is two recurrent layers that read in opposite directions. Its output is theirs, side by side.
type Bidirectional struct{ Forward, Backward Recurrent }

// Run is that of [Recurrent].
func (b Bidirectional) Run(t *Tape, x *Matrix, lengths []int) *Matrix {
	if t.Learning() {
		return t.Concat(b.Forward.Run(t, x, lengths, Forward), b.Backward.Run(t, x, lengths, Backward))
	}
	return b.predict(t, x.Rows, lengths, func(r Recurrent, _ Direction) func(int) []float32 { return r.Input.Apply(t, x).Row })
}

// Predict is Run for a tape that is not learning, on that many rows that lie anywhere, such as in a
// cache. projected returns a row that has been through the Input of a direction.
func (b Bidirectional) Predict(t *Tape, rows int, lengths []int, projected func(row int, d Direction) []float32) *Matrix {
	return b.predict(t, rows, lengths, func(_ Recurrent, d Direction) func(int) []float32 {
		return func(row int) []float32 { return projected(row, d) }
	})
}

func (b Bidirectional) predict(t *Tape, rows int, lengths []int, project func(Recurrent, Direction) func(int) []float32) *Matrix {
	width := b.Forward.state.rows
	y, forward := t.unset(rows, width+b.Backward.state.rows), newSchedule(lengths, Forward)
	mustFit(len(forward.rows) == rows && !t.Learning())
	t.Scope(func() { b.Forward.predict(t, project(b.Forward, Forward), y, 0, forward) })
	t.Scope(func() { b.Backward.predict(t, project(b.Backward, Backward), y, width, newSchedule(lengths, Backward)) })
	return y
}
