package nn

import "math"

// A lane is the cells of a matrix that one softmax runs over: count of them, step apart.
type lane struct{ start, count, step int }

// softmax writes the lane's probabilities into p.
func (l lane) softmax(p, x []float32) {
	end := l.start + l.count*l.step
	peak := float32(math.Inf(-1))
	for i := l.start; i < end; i += l.step {
		if x[i] > peak {
			peak = x[i]
		}
	}
	var sum float32
	for i := l.start; i < end; i += l.step {
		// The floor keeps a probability above zero, and so its logarithm finite.
		p[i] = float32(math.Exp(float64(max(x[i]-peak, -60))))
		sum += p[i]
	}
	for i := l.start; i < end; i += l.step {
		p[i] /= sum
	}
}

// backward adds dxᵢ = pᵢ (dpᵢ - Σⱼ pⱼ dpⱼ).
func (l lane) backward(x, p *Matrix) {
	end := l.start + l.count*l.step
	var mean float32
	for i := l.start; i < end; i += l.step {
		mean += p.Data[i] * p.Grad[i]
	}
	for i := l.start; i < end; i += l.step {
		x.Grad[i] += p.Data[i] * (p.Grad[i] - mean)
	}
}

func (t *Tape) softmax(x *Matrix, lanes func(do func(lane))) *Matrix {
	p := t.unset(x.Rows, x.Cols)
	lanes(func(l lane) { l.softmax(p.Data, x.Data) })
	t.OnBackward(func() { lanes(func(l lane) { l.backward(x, p) }) })
	return p
}

// Softmax turns each row of x into probabilities.
func (t *Tape) Softmax(x *Matrix) *Matrix {
	return t.softmax(x, func(do func(lane)) {
		for i := range x.Rows {
			do(lane{i * x.Cols, x.Cols, 1})
		}
	})
}

// GroupSoftmax chooses among rows: they come in groups of the given sizes, and each
// column of each group becomes probabilities. The sizes must not change while the tape lasts.
func (t *Tape) GroupSoftmax(x *Matrix, sizes []int) *Matrix {
	return t.softmax(x, func(do func(lane)) {
		row := 0
		for _, size := range sizes {
			for col := range x.Cols {
				do(lane{row*x.Cols + col, size, x.Cols})
			}
			row += size
		}
		mustFit(row == x.Rows)
	})
}

// LogLoss adds to a learning tape the loss -weight * log(Σ p[row, col]), summed over
// the rows that are right. p comes from a softmax, and there is at least one row.
func (t *Tape) LogLoss(p *Matrix, col int, weight float32, rows ...int) {
	var sum float32
	for _, row := range rows {
		sum += p.Row(row)[col]
	}
	t.AddLoss(-float64(weight) * math.Log(float64(sum)))
	for _, row := range rows {
		p.GradRow(row)[col] -= weight / sum
	}
}

// CrossEntropy adds to a learning tape weight times the softmax cross-entropy of each row
// of logits, summed. A row whose label is negative adds nothing.
func (t *Tape) CrossEntropy(logits *Matrix, labels []int, weight float32) {
	mustFit(len(labels) == logits.Rows)
	p := t.Softmax(logits)
	for row, label := range labels {
		if label >= 0 {
			t.LogLoss(p, label, weight, row)
		}
	}
}
