package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachProcessor calls do with each set of kernels that this processor can run.
func eachProcessor(do func(name string)) {
	defer func(simd, wide, fast bool) { useSIMD, useWide, useFastInt8 = simd, wide, fast }(useSIMD, useWide, useFastInt8)
	if useSIMD && (useWide || useFastInt8) {
		do("fast")
	}
	if useWide, useFastInt8 = false, false; useSIMD {
		do("simd")
	}
	useSIMD = false
	do("go")
}

// roundedProduct is the definition of an int8 product of two vectors.
func roundedProduct(x, w []float32) float32 {
	largest := func(values []float32) float32 { return max(slices.Max(values), -slices.Min(values), tiny) }
	xScale, wScale, sum := maxInput/largest(x), maxWeight/largest(w), 0.0
	for i := range x {
		sum += math.RoundToEven(float64(x[i]*xScale)) * math.RoundToEven(float64(w[i]*wScale))
	}
	return float32(float32(sum) * (largest(w) / maxWeight) * (largest(x) / maxInput))
}

func TestInt8TilesGiveTheBitsOfTheirDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 1))
	for trial := range 60 {
		m, k, n := 1+trial%15, 1+rng.IntN(70), 1+rng.IntN(90)
		if trial%20 == 19 {
			m, k = blockRows+trial, 200+trial
		}
		a, columns, start := random(rng, m*k), random(rng, n*k), random(rng, m*n+2*panelWidth)
		if trial%5 == 0 {
			// The extremes are where a sum of 16 bits would saturate.
			for _, values := range [][]float32{a, columns} {
				for i := range values {
					values[i] = float32(i/k%3 - 1)
				}
			}
		}
		// Every other trial adds one row to all, as a bias is.
		want, addend := slices.Clone(start), View{random(rng, m*n), m, n, trial % 2 * n, 1}
		for cell := range m * n {
			want[cell] = addend.Data[cell/n*addend.RowStride+cell%n] + roundedProduct(a[cell/n*k:][:k], columns[cell%n*k:][:k])
		}
		eachProcessor(func(name string) {
			var packed PackedInt8
			packed.Pack(Dense(columns, n, k).T())
			got := slices.Clone(start)
			MatMulAddInt8(got, Dense(a, m, k), &packed, addend, &Int8Rows{data: slices.Repeat([]uint8{77}, 4096)})
			checkClose(t, fmt.Sprintf("%s, %d×%d×%d", name, m, k, n), got, want, 0)
		})
	}
}

func BenchmarkProduct(b *testing.B) {
	const m, k, n = 256, 192, 384
	rng := rand.New(rand.NewPCG(6, 1))
	x, w, y := Dense(random(rng, m*k), m, k), Dense(random(rng, k*n), k, n), make([]float32, m*n)
	measure := func(name string, product func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				product()
			}
			b.ReportMetric(2*m*k*n*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "Gop/s")
		})
	}
	var floats Packed
	var bytes PackedInt8
	var scratch Int8Rows
	floats.Pack(w)
	bytes.Pack(w)
	eachProcessor(func(name string) {
		measure("float32/"+name, func() { AddMatMul(y, x, &floats) })
		measure("int8/"+name, func() { MatMulAddInt8(y, x, &bytes, Dense(y, m, n), &scratch) })
	})
}
