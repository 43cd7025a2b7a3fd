package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(2 * rng.NormFloat64())
	}
	return values
}

func checkClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func inPureGo(do func()) {
	defer func(was bool) { useSIMD = was }(useSIMD)
	useSIMD = false
	do()
}

func eachPath(t *testing.T, test func(*testing.T)) {
	if useSIMD {
		t.Run("assembly", test)
	}
	inPureGo(func() { t.Run("go", test) })
}

var valueKernels = map[string]func(dst, x, y []float32){
	"AddScaled":      func(dst, x, _ []float32) { AddScaled(dst, x, 0.3) },
	"AddProduct":     AddProduct,
	"Mul":            Mul,
	"Tanh":           func(dst, x, _ []float32) { Tanh(dst, x) },
	"Sigmoid":        func(dst, x, _ []float32) { Sigmoid(dst, x) },
	"ReLU":           func(dst, x, _ []float32) { ReLU(dst, x) },
	"AddTanhGrad":    AddTanhGrad,
	"AddSigmoidGrad": AddSigmoidGrad,
	"AddReLUGrad":    AddReLUGrad,
	"Adam": func(dst, x, y []float32) {
		mean, square := slices.Clone(y), make([]float32, len(y))
		Mul(square, y, y)
		Adam(dst, x, mean, square, &AdamStep{0.5, 0.01, 0.1, 0.02, 1e-3, 0.3, 0.9})
		AddProduct(dst, mean, square)
	},
}

func TestVectorKernelsMatchPureGo(t *testing.T) {
	if !useSIMD {
		t.Skip("this processor runs no assembly")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for n := range 40 {
		// The values past n show a write beyond the end.
		start, x, y := random(rng, n+8), random(rng, n), random(rng, n)
		for name, run := range valueKernels {
			got, want := slices.Clone(start), slices.Clone(start)
			run(got[:n], x, y)
			inPureGo(func() { run(want[:n], x, y) })
			checkClose(t, fmt.Sprintf("%s of %d", name, n), got, want, 1e-5)
		}
		var want float32
		inPureGo(func() { want = Dot(x, y) })
		checkClose(t, fmt.Sprintf("Dot of %d", n), []float32{Dot(x, y)}, []float32{want}, 1e-4)
	}
}

func TestValueDoesNotDependOnItsPlace(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 1))
		for name, run := range valueKernels {
			together, x, y := random(rng, 67), random(rng, 67), random(rng, 67)
			alone := slices.Clone(together)
			run(together, x, y)
			for i := range alone {
				run(alone[i:i+1], x[i:i+1], y[i:i+1])
			}
			checkClose(t, name, alone, together, 0)
		}
	})
}

func TestCurvesMatchPackageMath(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		x := []float32{float32(math.Inf(1)), float32(math.Inf(-1))}
		for v := float32(-20); v < 20; v += 0.003 {
			x = append(x, v)
		}
		tanh, sigmoid := make([]float32, len(x)), make([]float32, len(x))
		Tanh(tanh, x)
		Sigmoid(sigmoid, x)
		for i, v := range x {
			want := []float32{float32(math.Tanh(float64(v))), float32(1 / (1 + math.Exp(-float64(v))))}
			checkClose(t, fmt.Sprint("at ", v), []float32{tanh[i], sigmoid[i]}, want, 2e-6)
			if math.Abs(float64(tanh[i])) > 1 || sigmoid[i] < 0 || sigmoid[i] > 1 {
				t.Fatalf("at %v, tanh is %v and sigmoid %v", v, tanh[i], sigmoid[i])
			}
		}
	})
}

func TestMatMulMatchesItsDefinitionInAnyBatch(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 1))
		for trial := range 60 {
			m, k, n := trial%15, rng.IntN(40), rng.IntN(50)
			if trial%20 == 19 {
				m, k = blockRows+trial, blockDepth+trial
			}
			a, b := Dense(random(rng, m*k), m, k), Dense(random(rng, k*n), k, n)
			if trial%2 == 0 {
				a, b = Dense(a.Data, k, m).T(), Dense(b.Data, n, k).T()
			}
			got := random(rng, m*n+panelWidth)
			want, alone := slices.Clone(got), slices.Clone(got)
			var packed Packed
			packed.Pack(b)
			AddMatMul(got, a, &packed)
			for i := 0; i < m && k > 0; i++ {
				AddMatMul(alone[i*n:], View{a.Data[i*a.RowStride:], 1, k, a.RowStride, a.ColStride}, &packed)
				for j := range n {
					for l := range k {
						want[i*n+j] += a.Data[i*a.RowStride+l*a.ColStride] * b.Data[l*b.RowStride+j*b.ColStride]
					}
				}
			}
			shape := fmt.Sprintf("%d×%d×%d", m, k, n)
			checkClose(t, shape, got, want, 1e-3)
			checkClose(t, shape+", row by row", alone, got, 0)
		}
	})
}

func TestWideTilesGiveTheSameBits(t *testing.T) {
	if !useSIMD || !useWide {
		t.Skip("this processor has no AVX-512")
	}
	defer func() { useWide = true }()
	rng := rand.New(rand.NewPCG(4, 1))
	for m := 1; m < 20; m++ {
		k, n := 1+rng.IntN(2*blockDepth), 2*panelWidth+rng.IntN(100)
		a, wide := Dense(random(rng, m*k), m, k), random(rng, m*n+panelWidth)
		narrow := slices.Clone(wide)
		var packed Packed
		packed.Pack(Dense(random(rng, k*n), k, n))
		useWide = true
		AddMatMul(wide, a, &packed)
		useWide = false
		AddMatMul(narrow, a, &packed)
		checkClose(t, fmt.Sprintf("%d×%d×%d", m, k, n), wide, narrow, 0)
	}
}
