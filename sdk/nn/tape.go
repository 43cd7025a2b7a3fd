// Package nn holds neural layers, losses and an optimiser, with weights in gorgonia
// tensors and inner loops in assembly. Every matrix product, forward or backward, goes through
// the [Engine] of its weights, in float32 or, after [Params.Quantize], in int8.
//
// A network is built once from [Params], and run on a [Tape]. Every operation works on
// many rows at once, and a row's result never depends on the other rows of its batch:
//
//	params := nn.NewParams(seed)
//	words, gru, out := params.Embedding("words", 5000, 32, 0.1), params.GRU("gru", 32, 32), params.Linear("out", 32, 5)
//	logits := func(t *nn.Tape, ids, lengths []int) *nn.Matrix {
//		return out.Apply(t, gru.Run(t, words.Lookup(t, ids), lengths, nn.Forward))
//	}
//	loss := nn.NewAdam(params, 0.001).Step(rng, shards, func(shard int, t *nn.Tape) {
//		t.CrossEntropy(logits(t, ids[shard], lengths[shard]), labels[shard], 1)
//	})
//
// Shapes that do not fit are a mistake in the program, and panic.
package nn

import (
	"math/rand/v2"
	"slices"
	"sync"
)

// A Matrix is rows of numbers, end to end. One that a tape made lasts until the tape is released.
type Matrix struct {
	Rows, Cols int
	Data       []float32
	// Grad is the loss's gradient by Data. It is nil unless the tape is learning.
	Grad []float32
}

// Row returns row i of Data.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// GradRow returns row i of Grad.
func (m *Matrix) GradRow(i int) []float32 { return m.Grad[i*m.Cols : (i+1)*m.Cols] }

// A Tape lends memory to one pass through a network and, when it is learning, records the
// way back. It is not safe for concurrent use, but many tapes may run one network at once.
type Tape struct {
	blocks [][]float32
	free   [][]float32 // what is left of each block
	// The operands of the product in hand, as the engine takes them.
	left, right, result operand

	// The rest is used only in learning.
	rng       *rand.Rand
	loss      float64
	backward  []func()
	denseGrad map[*Param][]float32
	rowGrads  []rowGrad
}

// A rowGrad says that a row of an embedding has weight * grad added to its gradient.
type rowGrad struct {
	table  *Param
	row    int
	weight float32
	grad   []float32
}

var tapes = sync.Pool{New: func() any { return new(Tape) }}

// NewTape returns a tape that only predicts: it drops nothing out and keeps no gradient.
func NewTape() *Tape { return tapes.Get().(*Tape) }

func newLearningTape(seed uint64) *Tape {
	t := NewTape()
	t.rng, t.denseGrad = rand.New(rand.NewPCG(seed, 0)), map[*Param][]float32{}
	return t
}

// Release gives back the tape and all its matrices, for another pass to use.
func (t *Tape) Release() {
	clear(t.backward)
	*t = Tape{
		blocks: t.blocks, free: append(t.free[:0], t.blocks...),
		backward: t.backward[:0], rowGrads: t.rowGrads[:0], left: t.left, right: t.right, result: t.result,
	}
	tapes.Put(t)
}

// Learning reports whether the tape records gradients.
func (t *Tape) Learning() bool { return t.rng != nil }

// Rand returns a learning tape's own random numbers, for noise of the caller's making.
func (t *Tape) Rand() *rand.Rand { return t.rng }

const (
	blockSize = 1 << 20
	cacheLine = 16
)

// zeros returns n zeros.
func (t *Tape) zeros(n int) []float32 {
	values := t.floats(n)
	clear(values)
	return values
}

// floats returns n values that an earlier pass left behind.
func (t *Tape) floats(n int) []float32 {
	room := (n + cacheLine - 1) / cacheLine * cacheLine
	for i, free := range t.free {
		if len(free) >= room {
			t.free[i] = free[room:]
			return free[:n:n]
		}
	}
	// Whole blocks, so that passes of slowly growing size do not each add one.
	block := make([]float32, (room/blockSize+1)*blockSize)
	t.blocks, t.free = append(t.blocks, block), append(t.free, block[room:])
	return block[:n:n]
}

// Zeros returns a matrix of zeros, to fill with input or with the result of an operation of one's own.
func (t *Tape) Zeros(rows, cols int) *Matrix {
	m := t.unset(rows, cols)
	clear(m.Data)
	return m
}

// unset returns a matrix whose every value the caller will set.
func (t *Tape) unset(rows, cols int) *Matrix {
	m := &Matrix{Rows: rows, Cols: cols, Data: t.floats(rows * cols)}
	if t.Learning() {
		m.Grad = t.zeros(rows * cols)
	}
	return m
}

// Scope runs do and then, unless the tape is learning, takes back the memory that do
// took. The next operation gets that memory while it is still in the processor's cache.
// The matrices that do makes must not be used afterwards.
func (t *Tape) Scope(do func()) {
	free := slices.Clone(t.free)
	do()
	if !t.Learning() {
		copy(t.free, t.blocks)
		copy(t.free, free)
	}
}

// OnBackward records the backward pass of an operation. It is called once the Grad of the
// operation's result is complete, and must add to the Grad of its inputs, never set it.
func (t *Tape) OnBackward(pass func()) {
	if t.Learning() {
		t.backward = append(t.backward, pass)
	}
}

// AddLoss counts a loss of one's own, whose gradient the caller has added to the Grad of its input.
func (t *Tape) AddLoss(loss float64) { t.loss += loss }

func (t *Tape) runBackward() {
	for i := len(t.backward) - 1; i >= 0; i-- {
		t.backward[i]()
	}
}

func (t *Tape) gradOf(p *Param) []float32 {
	grad, ok := t.denseGrad[p]
	if !ok {
		grad = t.zeros(len(p.data))
		t.denseGrad[p] = grad
	}
	return grad
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func mustFit(fits bool) {
	if !fits {
		panic("nn: the shapes of an operation's inputs do not fit")
	}
}
