package kernel

import "unsafe"

var cellCurves = (*[24]float32)(unsafe.Pointer(&[2]curve{sigmoidCurve, tanhCurve}))

// LSTM takes the output h and the memory c one step on. The gates [i f o g] are x + gates:
//
//	c' = σ(f) c + σ(i) tanh(g)    h' = σ(o) tanh(c')
func LSTM(h, c, x, gates []float32) {
	w := len(h)
	c, x, gates = c[:w], x[:4*w], gates[:4*w]
	switch {
	case useSIMD && useWide:
		lstmWide(h, c, x, gates, cellCurves)
	case useSIMD:
		lstmSIMD(h, c, x, gates, cellCurves)
	default:
		for i := range h {
			gate := func(number int) float32 { return gates[number*w+i] + x[number*w+i] }
			c[i] = float32(sigmoidCurve.at(gate(1))*c[i]) + sigmoidCurve.at(gate(0))*tanhCurve.at(gate(3))
			h[i] = sigmoidCurve.at(gate(2)) * tanhCurve.at(c[i])
		}
	}
}

// GRU takes the output h one step on, with the gates [r z u]:
//
//	n = tanh(xₙ + σ(xᵣ + r) u)    h' = n + σ(x_z + z) (h - n)
func GRU(h, x, gates []float32) {
	w := len(h)
	x, gates = x[:3*w], gates[:3*w]
	switch {
	case useSIMD && useWide:
		gruWide(h, x, gates, cellCurves)
	case useSIMD:
		gruSIMD(h, x, gates, cellCurves)
	default:
		for i := range h {
			n := tanhCurve.at(x[2*w+i] + sigmoidCurve.at(gates[i]+x[i])*gates[2*w+i])
			h[i] = float32((h[i]-n)*sigmoidCurve.at(gates[w+i]+x[w+i])) + n
		}
	}
}
