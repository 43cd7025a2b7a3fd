package nn

import "github.com/kaiseki-nlp/kaiseki/sdk/nn/internal/kernel"

// A cell is the part of a recurrent step that works value by value, on one row. Its input x
// and its gates have been through the layer's matrices. A state starts with the output h.
type cell interface {
	// widths returns how many times as wide as h the gates and the state are.
	widths() (gates, state int)
	// predict takes the output h, and an LSTM's memory c, one step on. It gives the bits that forward does.
	predict(h, c, x, gates []float32)
	// forward fills next, and leaves in gates what backward needs.
	forward(x, gates, prev, next []float32)
	// backward fills dGates, which is zeros, and adds to dx and dPrev. It may spoil dNext.
	backward(gates, prev, next, dNext, dPrev, dGates, dx []float32)
}

// gruCell has the gates [r z u] = h U and the state [h n]:
//
//	r = σ(xᵣ + r)    z = σ(x_z + z)    n = tanh(xₙ + r u)    h' = n + z (h - n)
type gruCell struct{}

func (gruCell) widths() (gates, state int) { return 3, 2 }

func (gruCell) predict(h, _, x, gates []float32) { kernel.GRU(h, x, gates) }

func (gruCell) forward(x, gates, prev, next []float32) {
	w := len(gates) / 3
	rz, r, z, u := gates[:2*w], gates[:w], gates[w:2*w], gates[2*w:]
	h, n := next[:w], next[w:]
	kernel.Add(rz, x)
	kernel.Sigmoid(rz, rz)
	copy(n, x[2*w:])
	kernel.AddProduct(n, r, u)
	kernel.Tanh(n, n)
	copy(h, prev)
	kernel.AddScaled(h, n, -1)
	kernel.Mul(h, h, z)
	kernel.Add(h, n)
}

func (gruCell) backward(gates, prev, next, dNext, dPrev, dGates, dx []float32) {
	w := len(gates) / 3
	r, z, u, n := gates[:w], gates[w:2*w], gates[2*w:], next[w:]
	dr, dz, du := dGates[:w], dGates[w:2*w], dGates[2*w:]
	dh, spare := dNext[:w], dNext[w:]
	kernel.AddProduct(dPrev[:w], dh, z)

	copy(spare, prev)
	kernel.AddScaled(spare, n, -1)
	kernel.Mul(spare, spare, dh)
	kernel.AddSigmoidGrad(dz, spare, z)

	kernel.Mul(spare, dh, z)
	kernel.AddScaled(dh, spare, -1)
	dn := spare
	clear(dn)
	kernel.AddTanhGrad(dn, dh, n)
	kernel.Mul(du, dn, r)
	kernel.Mul(dh, dn, u)
	kernel.AddSigmoidGrad(dr, dh, r)

	kernel.Add(dx[:2*w], dGates)
	kernel.Add(dx[2*w:], dn)
}

// lstmCell has the gates [i f o g] = x + h U and the state [h c tanh(c)]:
//
//	c' = σ(f) c + σ(i) tanh(g)    h' = σ(o) tanh(c')
type lstmCell struct{}

func (lstmCell) widths() (gates, state int) { return 4, 3 }

func (lstmCell) predict(h, c, x, gates []float32) { kernel.LSTM(h, c, x, gates) }

func (lstmCell) forward(x, gates, prev, next []float32) {
	w := len(gates) / 4
	i, f, o, g := gates[:w], gates[w:2*w], gates[2*w:3*w], gates[3*w:]
	h, c, squashed := next[:w], next[w:2*w], next[2*w:]
	kernel.Add(gates, x)
	kernel.Sigmoid(gates[:3*w], gates)
	kernel.Tanh(g, g)
	kernel.Mul(c, f, prev[w:])
	kernel.AddProduct(c, i, g)
	kernel.Tanh(squashed, c)
	kernel.Mul(h, o, squashed)
}

func (lstmCell) backward(gates, prev, next, dNext, dPrev, dGates, dx []float32) {
	w := len(gates) / 4
	i, f, o, g, squashed := gates[:w], gates[w:2*w], gates[2*w:3*w], gates[3*w:], next[2*w:]
	dh, dc, spare := dNext[:w], dNext[w:2*w], dNext[2*w:]
	kernel.Mul(spare, dh, squashed)
	kernel.AddSigmoidGrad(dGates[2*w:3*w], spare, o)
	kernel.Mul(spare, dh, o)
	kernel.AddTanhGrad(dc, spare, squashed)
	kernel.Mul(spare, dc, g)
	kernel.AddSigmoidGrad(dGates[:w], spare, i)
	kernel.Mul(spare, dc, prev[w:])
	kernel.AddSigmoidGrad(dGates[w:2*w], spare, f)
	kernel.Mul(spare, dc, i)
	kernel.AddTanhGrad(dGates[3*w:], spare, g)
	kernel.AddProduct(dPrev[w:2*w], dc, f)
	kernel.Add(dx, dGates)
}
