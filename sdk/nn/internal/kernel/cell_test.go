package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCellsGiveTheBitsOfTheSeparateKernels(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 1))
	for w := range 40 {
		// The values past w show a write beyond the end.
		h, c, x, gates := random(rng, w+16), random(rng, w+16), random(rng, 4*w), random(rng, 4*w)
		eachProcessor(func(name string) {
			sums, squashed, wantH, wantC := slices.Clone(gates), make([]float32, w), slices.Clone(h), slices.Clone(c)
			Add(sums, x)
			Sigmoid(sums[:3*w], sums)
			Tanh(sums[3*w:], sums[3*w:])
			Mul(wantC[:w], sums[w:], c)
			AddProduct(wantC[:w], sums, sums[3*w:])
			Tanh(squashed, wantC)
			Mul(wantH[:w], sums[2*w:], squashed)
			gotH, gotC := slices.Clone(h), slices.Clone(c)
			LSTM(gotH[:w], gotC, x, gates)
			checkClose(t, fmt.Sprintf("%s: LSTM of %d", name, w), slices.Concat(gotH, gotC), slices.Concat(wantH, wantC), 0)

			copy(squashed, x[2*w:])
			AddProduct(squashed, sums, gates[2*w:])
			Tanh(squashed, squashed)
			copy(wantH, h)
			AddScaled(wantH[:w], squashed, -1)
			Mul(wantH[:w], wantH, sums[w:])
			Add(wantH[:w], squashed)
			copy(gotH, h)
			GRU(gotH[:w], x, gates)
			checkClose(t, fmt.Sprintf("%s: GRU of %d", name, w), gotH, wantH, 0)
		})
	}
}
