package learn

import (
	"math"
	"slices"
	"unsafe"
)

// expLimit keeps products of potentials finite; a score this large is certainty already.
const expLimit = 40

// Exp turns a score into a potential. From -40 to 40 it is math.Exp to within a part in a
// million, and several times as fast; beyond them it is level.
func Exp(x float32) float64 {
	const round = 3 << 51 // adding this leaves a whole number in the low bits
	if x > expLimit {
		x = expLimit
	} else if x < -expLimit {
		x = -expLimit
	}
	t := float64(float64(x) * math.Log2E)
	shifted := t + round
	f := (t - (shifted - round)) * math.Ln2
	series := 1 + f*(1+f*(1./2+f*(1./6+f*(1./24+f*(1./120+f*(1./720))))))
	return math.Float64frombits(math.Float64bits(series) + math.Float64bits(shifted)<<52)
}

// Softmax turns scores into probabilities, in place, and returns the index of the first highest.
func Softmax(scores []float32) int {
	best := 0
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	top, total := scores[best], float32(0)
	for i, score := range scores {
		scores[i] = float32(Exp(score - top))
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
	return best
}

// Quantize fills stored with the first weights, as whole numbers in which scale stands for 1.
// A weight that is too large becomes the largest that fits, such as ±127.
func Quantize[T int8 | int16](stored []T, weights []float32, scale float32) {
	most := float64(int(1)<<(8*unsafe.Sizeof(T(0))-1) - 1)
	for i := range stored {
		stored[i] = T(max(-most, min(most, math.RoundToEven(float64(weights[i]*scale)))))
	}
}

// Dequantize is the reverse of [Quantize].
func Dequantize[T int8 | int16](stored []T, scale float32) []float32 {
	weights := make([]float32, len(stored))
	for i, weight := range stored {
		weights[i] = float32(weight) / scale
	}
	return weights
}

// QuantizeRows rounds each row of a matrix to whole numbers from -most to most.
// A value is then about its stored number times the step of its row.
func QuantizeRows(values []float32, width int, most int8) (stored []int8, steps []float32) {
	stored = make([]int8, len(values))
	for row := range slices.Chunk(values, width) {
		step := largest(row) / float32(most)
		Quantize(stored[len(steps)*width:][:width], row, 1/step)
		steps = append(steps, step)
	}
	return stored, steps
}

// DequantizeRows is the reverse of [QuantizeRows].
func DequantizeRows(stored []int8, steps []float32) []float32 {
	values := make([]float32, 0, len(stored))
	for row, step := range steps {
		width := len(stored) / len(steps)
		for _, value := range stored[row*width:][:width] {
			values = append(values, step*float32(value))
		}
	}
	return values
}

// largest returns the greatest magnitude, and never 0.
func largest(values []float32) float32 {
	most := float32(1e-20)
	for _, v := range values {
		if v > most {
			most = v
		} else if -v > most {
			most = -v
		}
	}
	return most
}

// resized returns a slice of n values, whatever they were, in the same memory if it is large enough.
func resized[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }
