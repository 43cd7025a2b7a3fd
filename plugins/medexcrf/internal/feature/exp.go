package feature

import "math"

// limit keeps products of potentials finite; a score this large is certainty already.
const limit = 40

// Exp turns a score into a potential. From -40 to 40 it is math.Exp to within a part in a
// million, and several times as fast; beyond them it is level.
func Exp(x float32) float64 {
	const round = 3 << 51 // adding this leaves a whole number in the low bits
	if x > limit {
		x = limit
	} else if x < -limit {
		x = -limit
	}
	t := float64(float64(x) * math.Log2E)
	shifted := t + round
	f := (t - (shifted - round)) * math.Ln2
	series := 1 + f*(1+f*(1./2+f*(1./6+f*(1./24+f*(1./120+f*(1./720))))))
	return math.Float64frombits(math.Float64bits(series) + math.Float64bits(shifted)<<52)
}
