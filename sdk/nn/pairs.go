package nn

// PairProducts returns the inner product of each row of a with each row of b in the same group, as attention and a
// parser's arcs need. The rows come in groups of the given sizes, which must not change while the tape lasts.
// The result is one column: for each group in turn, for each of its rows of a, a row for each of its rows of b.
func (t *Tape) PairProducts(a, b *Matrix, sizes []int) *Matrix {
	rows, pairs := 0, 0
	for _, n := range sizes {
		rows, pairs = rows+n, pairs+n*n
	}
	mustFit(a.Rows == rows && b.Rows == rows && a.Cols == b.Cols)
	y, width := t.unset(pairs, 1), a.Cols
	eachGroup := func(do func(n, at, pair int)) {
		at, pair := 0, 0
		for _, n := range sizes {
			if n > 0 {
				do(n, at, pair)
			}
			at, pair = at+n*width, pair+n*n
		}
	}
	var engine Engine
	eachGroup(func(n, at, pair int) {
		must(engine.MatMul(t.left.set(a.Data[at:], n, width), t.right.setTransposed(b.Data[at:], n, width), t.result.set(y.Data[pair:], n, n)))
	})
	t.OnBackward(func() {
		eachGroup(func(n, at, pair int) {
			addMatMul(engine, t.left.set(y.Grad[pair:], n, n), t.right.set(b.Data[at:], n, width), t.result.set(a.Grad[at:], n, width))
			addMatMul(engine, t.left.setTransposed(y.Grad[pair:], n, n), t.right.set(a.Data[at:], n, width), t.result.set(b.Grad[at:], n, width))
		})
	})
	return y
}
