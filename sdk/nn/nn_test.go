package nn_test

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	ids     = []int{0, 3, 1, 4, 4, -1, 2, 0}
	lengths = []int{2, 0, 5, 1}
)

type layer = func(*nn.Tape, *nn.Matrix) *nn.Matrix

// bend adds a loss that depends on every value of y in another way.
func bend(t *nn.Tape, y *nn.Matrix) {
	for i, v := range y.Data {
		weight := math.Sin(float64(i + 1))
		t.AddLoss(weight * float64(v))
		y.Grad[i] += float32(weight)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	plain := func(l layer) func(*nn.Params) layer { return func(*nn.Params) layer { return l } }
	run := func(r nn.Recurrent, d nn.Direction, dropout float64) layer {
		r.StateDropout = dropout
		return func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return r.Run(t, x, lengths, d) }
	}
	for name, build := range map[string]func(*nn.Params) layer{
		"linear":        func(ps *nn.Params) layer { return ps.Linear("l", 5, 19).Apply },
		"tanh":          plain((*nn.Tape).Tanh),
		"sigmoid":       plain((*nn.Tape).Sigmoid),
		"relu":          plain((*nn.Tape).ReLU),
		"softmax":       plain((*nn.Tape).Softmax),
		"group softmax": plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.GroupSoftmax(x, lengths) }),
		"dropout":       plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.Dropout(x, 0.4) }),
		"add":           plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.Add(x, t.Tanh(x), x) }),
		"mul":           plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.Mul(x, t.Sigmoid(x)) }),
		"concat":        plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.Concat(x, t.Tanh(x)) }),
		"stack":         plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.Stack(x, t.Tanh(x)) }),
		"pair products": plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.PairProducts(x, t.Tanh(x), lengths) }),
		"gather":        plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return t.Gather(x, []int{7, -1, 2, 2}) }),
		"add gathered": plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix {
			y := t.Add(x, x)
			t.AddGathered(y, t.Tanh(x), ids)
			return y
		}),
		"sum": plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix {
			return t.Sum(x, 2, []nn.Term{{To: 1, From: 0, Weight: 0.5}, {To: 1, From: 3, Weight: -2}})
		}),
		"losses": plain(func(t *nn.Tape, x *nn.Matrix) *nn.Matrix {
			t.CrossEntropy(x, ids, 0.7)
			t.LogLoss(t.GroupSoftmax(x, lengths), 1, 2, 3, 6)
			return x
		}),
		"gru":                   func(ps *nn.Params) layer { return run(ps.GRU("g", 5, 9).Recurrent, nn.Forward, 0) },
		"gru backward, dropout": func(ps *nn.Params) layer { return run(ps.GRU("g", 5, 9).Recurrent, nn.Backward, 0.3) },
		"lstm backward":         func(ps *nn.Params) layer { return run(ps.LSTM("l", 5, 9), nn.Backward, 0) },
		"lstm, dropout":         func(ps *nn.Params) layer { return run(ps.LSTM("l", 5, 9), nn.Forward, 0.3) },
		"gru step": func(ps *nn.Params) layer {
			g := ps.GRU("g", 5, 5)
			return func(t *nn.Tape, x *nn.Matrix) *nn.Matrix { return g.Step(t, g.Input.Apply(t, x), t.Tanh(x)) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			ps := nn.NewParams(1)
			words, apply := ps.Embedding("words", 5, 5, 1), build(ps)
			if err := nn.CheckGradients(ps, func(t *nn.Tape) { bend(t, apply(t, words.Lookup(t, ids))) }); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestCheckGradientsCatchesAWrongPass(t *testing.T) {
	for want, slope := range map[string]float32{"lies": 1.9, "does not depend on idle": 2} {
		ps := nn.NewParams(1)
		words := ps.Embedding("words", 5, 5, 1)
		ps.Matrix("idle", 2, 2, 1)
		err := nn.CheckGradients(ps, func(t *nn.Tape) {
			x := words.Lookup(t, ids)
			y := t.Zeros(x.Rows, x.Cols)
			nn.AddScaled(y.Data, x.Data, 2)
			t.OnBackward(func() { nn.AddScaled(x.Grad, y.Grad, slope) })
			bend(t, y)
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with slope %v: got %v, want an error with %q", slope, err, want)
		}
	}
}

func TestGRUStepsMatchItsRun(t *testing.T) {
	ps, tape := nn.NewParams(1), nn.NewTape()
	words, g := ps.Embedding("words", 5, 5, 1), ps.GRU("g", 5, 11)
	whole, h := g.Run(tape, words.Lookup(tape, ids), []int{len(ids)}, nn.Backward), tape.Zeros(1, 11)
	for i := range slices.Backward(ids) {
		h = g.Step(tape, g.Input.Apply(tape, words.Lookup(tape, ids[i:i+1])), h)
		if !slices.Equal(h.Data, whole.Row(i)) {
			t.Fatalf("row %d: got %v, want %v", i, h.Data, whole.Row(i))
		}
	}
}

// An echo labels each word with the one before it.
type echo struct {
	words nn.Embedding
	lstm  nn.Recurrent
	out   nn.Linear
}

func newEcho(ps *nn.Params, words int) echo {
	return echo{ps.Embedding("words", words, 7, 0.5), ps.LSTM("lstm", 7, 21), ps.Linear("out", 21, 5)}
}

func (e echo) logits(t *nn.Tape, ids, lengths []int) *nn.Matrix {
	return e.out.Apply(t, t.Dropout(e.lstm.Run(t, e.words.Lookup(t, ids), lengths, nn.Forward), 0.1))
}

func TestRowDoesNotDependOnItsBatch(t *testing.T) {
	net, tape := newEcho(nn.NewParams(1), 5), nn.NewTape()
	together, start := net.logits(tape, ids, lengths), 0
	for _, n := range lengths {
		alone := net.logits(tape, ids[start:start+n], []int{n})
		if want := together.Data[start*5 : (start+n)*5]; !slices.Equal(alone.Data, want) {
			t.Errorf("from row %d: got %v, want %v", start, alone.Data, want)
		}
		start += n
	}
}

func trainEcho(t *testing.T, cores int) []byte {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	ps := nn.NewParams(1)
	net, adam := newEcho(ps, 6), nn.NewAdam(ps, 0.02)
	adam.Clip, adam.L2, adam.Decay = 5, 1e-4, 0.01
	unused := slices.Clone(net.words.Row(5))
	run, err := train.NewRun(sdk.Job{})
	if err != nil {
		t.Fatal(err)
	}
	stage := train.Stage[float32]{Epochs: 150}
	stage.Epoch = func(_ context.Context, e train.Epoch) (float64, error) {
		return adam.Step(e.Rand, 4, func(_ int, t *nn.Tape) {
			words := t.Rand().Perm(5)
			t.CrossEntropy(net.logits(t, words, []int{5}), append([]int{-1}, words[:4]...), 1)
		}), nil
	}
	if _, err := adam.Fit(t.Context(), run, stage); err != nil {
		t.Fatal(err)
	}
	if row := net.words.Row(5); nn.Dot(row, row) > nn.Dot(unused, unused)/2 {
		t.Error("the L2 penalty has not shrunk a row that no batch used")
	}
	f := modelfile.New("echo", "echo", 1, sdk.Source{})
	ps.Save(f)
	data, err := f.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTrainSaveAndLoad(t *testing.T) {
	data := trainEcho(t, 1)
	if !bytes.Equal(data, trainEcho(t, 3)) {
		t.Error("one core and three gave different models")
	}
	f, err := modelfile.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	for rows, ps := range map[int]*nn.Params{6: nn.LoadParams(f), 9: nn.AdaptParams(f, 2)} {
		net, words := newEcho(ps, rows), []int{2, 0, 4, 1, 3}
		if err := ps.Err(); err != nil {
			t.Fatal(err)
		}
		logits := net.logits(nn.NewTape(), words, []int{5})
		for i, want := range words[:4] {
			if row := logits.Row(i + 1); slices.Index(row, slices.Max(row)) != want {
				t.Errorf("word %d: logits %v, want the peak at %d", i+1, row, want)
			}
		}
	}
	ps := nn.LoadParams(f)
	if newEcho(ps, 9); ps.Err() == nil {
		t.Error("weights of another shape were loaded")
	}
}

func TestGrowParamsKeepsWhatTheModelHas(t *testing.T) {
	small, f := nn.NewParams(1), modelfile.New("test", "test", 1, sdk.Source{})
	old := small.Matrix("w", 2, 2, 1)
	small.Save(f)
	ps := nn.GrowParams(f, 2)
	grown, added := ps.Matrix("w", 3, 3, 1), ps.Matrix("new", 1, 1, 1)
	if ps.Err() != nil || !slices.Equal(grown.Row(1)[:2], old.Row(1)) || grown.Row(1)[2] == 0 || !slices.Equal(grown.Row(2), make([]float32, 3)) || added.Row(0)[0] == 0 {
		t.Errorf("%v became %v, with the error %v", old.Tensor(), grown.Tensor(), ps.Err())
	}
	ps = nn.GrowParams(f, 2)
	if ps.Matrix("w", 2, 1, 1); ps.Err() == nil {
		t.Error("weights that shrink gave no error")
	}
}

func TestLearningAndPredictingRunAlike(t *testing.T) {
	ps := nn.NewParams(1)
	words := ps.Embedding("words", 5, 5, 1)
	for name, r := range map[string]nn.Recurrent{"gru": ps.GRU("g", 5, 19).Recurrent, "lstm": ps.LSTM("l", 5, 19)} {
		run := func(tape *nn.Tape) []float32 { return r.Run(tape, words.Lookup(tape, ids), lengths, nn.Backward).Data }
		want := run(nn.NewTape())
		nn.NewAdam(ps, 0).Step(rand.New(rand.NewPCG(1, 1)), 1, func(_ int, tape *nn.Tape) {
			if got := run(tape); !slices.Equal(got, want) {
				t.Errorf("%s: learning gives %v, and predicting %v", name, got, want)
			}
		})
	}
}

func TestBidirectionalIsItsTwoLayersSideBySide(t *testing.T) {
	ps, tape := nn.NewParams(1), nn.NewTape()
	defer tape.Release()
	b, lengths := nn.Bidirectional{Forward: ps.LSTM("f", 3, 4), Backward: ps.GRU("b", 3, 2).Recurrent}, []int{2, 0, 3}
	x := ps.Embedding("x", 5, 3, 1).Lookup(tape, []int{0, 1, 2, 3, 4})
	want := tape.Concat(b.Forward.Run(tape, x, lengths, nn.Forward), b.Backward.Run(tape, x, lengths, nn.Backward))
	projected := map[nn.Direction]*nn.Matrix{nn.Forward: b.Forward.Input.Apply(tape, x), nn.Backward: b.Backward.Input.Apply(tape, x)}
	lookedUp := b.Predict(tape, x.Rows, lengths, func(row int, d nn.Direction) []float32 { return projected[d].Row(row) })
	if got := b.Run(tape, x, lengths); !slices.Equal(got.Data, want.Data) || !slices.Equal(lookedUp.Data, want.Data) {
		t.Errorf("got %v and %v, want %v", got.Data, lookedUp.Data, want.Data)
	}
}
