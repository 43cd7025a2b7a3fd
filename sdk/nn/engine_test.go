package nn_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// A plainEngine multiplies by the definition, through the tensors' own methods, and counts its multiplications.
type plainEngine struct {
	nn.Multiplier
	count *int
}

func (e plainEngine) MatMul(a, b, c tensor.Tensor) error {
	c.Zero()
	return e.MatMulAdd(a, b, c, c)
}

func (e plainEngine) MatMulAdd(a, b, addend, c tensor.Tensor) error {
	at := func(t tensor.Tensor, i, j int) float32 {
		value, _ := t.At(i, j)
		return value.(float32)
	}
	for i := range c.Shape()[0] {
		for j := range c.Shape()[1] {
			sum := at(addend, i%addend.Shape()[0], j)
			for k := range a.Shape()[1] {
				sum += at(a, i, k) * at(b, k, j)
				*e.count++
			}
			if err := c.SetAt(sum, i, j); err != nil {
				return err
			}
		}
	}
	return nil
}

func distance(x, y []float32) float64 {
	difference := slices.Clone(x)
	nn.AddScaled(difference, y, -1)
	return math.Sqrt(float64(nn.Dot(difference, difference) / nn.Dot(y, y)))
}

func TestEveryProductGoesThroughTheEngine(t *testing.T) {
	var count, inTraining int
	trainAndPredict := func(wrap func(nn.Multiplier) nn.Multiplier) []float32 {
		ps := nn.NewParams(1)
		net := newEcho(ps, 5)
		ps.SetEngine(wrap)
		nn.NewAdam(ps, 0.01).Step(rand.New(rand.NewPCG(1, 1)), 1, func(_ int, t *nn.Tape) { bend(t, net.logits(t, ids, lengths)) })
		inTraining, count = count, 0
		return net.logits(nn.NewTape(), ids, lengths).Data
	}
	want := trainAndPredict(func(e nn.Multiplier) nn.Multiplier { return e })
	got := trainAndPredict(func(e nn.Multiplier) nn.Multiplier { return plainEngine{e, &count} })
	if d := distance(got, want); d > 1e-3 {
		t.Errorf("the results of the two engines lie %.2g apart", d)
	}
	// Of the 8 rows, 3 start a sequence, and so take no product with a state.
	const layers, state = 8 * (7*84 + 21*5), 21 * 84
	if want := layers + 5*state; count != want {
		t.Errorf("in predicting, the engine made %d multiplications, want %d", count, want)
	}
	if want := 3*layers + (5+5+8)*state; inTraining != want {
		t.Errorf("in training, the engine made %d multiplications, want %d", inTraining, want)
	}
}

func TestQuantizedNetworkIsCloseInAnyBatch(t *testing.T) {
	ps := nn.NewParams(1)
	net := echo{ps.Embedding("words", 5, 40, 0.5), ps.LSTM("lstm", 40, 35), ps.Linear("out", 35, 20)}
	exact := net.logits(nn.NewTape(), ids, lengths).Data
	ps.Quantize()
	rounded := net.logits(nn.NewTape(), ids, lengths).Data
	if d := distance(rounded, exact); d == 0 || d > 0.03 {
		t.Errorf("int8 lies %.2g from float32, want a little", d)
	}
	if alone := net.logits(nn.NewTape(), ids[2:7], []int{5}).Data; !slices.Equal(alone, rounded[2*20:7*20]) {
		t.Error("a sequence has another result alone than in its batch")
	}
}

func randomTensor(rows, cols int, engine tensor.Engine) *tensor.Dense {
	rng, values := rand.New(rand.NewPCG(uint64(rows), uint64(cols))), make([]float32, rows*cols)
	for i := range values {
		values[i] = float32(rng.IntN(9) - 4)
	}
	return tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(values), tensor.WithEngine(engine))
}

func TestEngineMultipliesViews(t *testing.T) {
	a, b := randomTensor(7, 30, nn.Engine{}), randomTensor(18, 20, nn.Engine{})
	columns, err := a.Slice(nil, tensor.S(5, 25))
	if err != nil {
		t.Fatal(err)
	}
	if err := b.T(); err != nil {
		t.Fatal(err)
	}
	got, err := tensor.MatMul(columns, b)
	if err != nil {
		t.Fatal(err)
	}
	for cell, value := range got.Data().([]float32) {
		if want := nn.Dot(a.Float32s()[cell/18*30+5:][:20], b.Float32s()[cell%18*20:]); value != want {
			t.Fatalf("cell %d is %v, want %v", cell, value, want)
		}
	}
}

func BenchmarkMatMul(b *testing.B) {
	const m, k, n = 256, 192, 384
	for _, c := range []struct {
		name   string
		engine tensor.Engine
	}{{"kaiseki", nn.Engine{}}, {"default", tensor.StdEng{}}} {
		b.Run(c.name, func(b *testing.B) {
			// The default engine would spread over every core.
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			x, w, y := randomTensor(m, k, c.engine), randomTensor(k, n, c.engine), randomTensor(m, n, c.engine)
			for b.Loop() {
				if _, err := x.MatMul(w, tensor.WithReuse(y)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(2*m*k*n*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
		})
	}
}

// BenchmarkEngineCall measures what the way through the engine costs: the product itself is of one number by 16.
func BenchmarkEngineCall(b *testing.B) {
	ps := nn.NewParams(1)
	w := ps.Matrix("w", 1, 16, 1)
	const calls = 1000
	for b.Loop() {
		t := nn.NewTape()
		x := t.Zeros(1, 1)
		for range calls {
			t.MatMul(x, w)
		}
		t.Release()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/calls/float64(b.N), "ns/product")
}
