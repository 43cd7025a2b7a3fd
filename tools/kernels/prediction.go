package main

import "slices"

// emitPredictionKernels emits the kernels that take most of a prediction's time beside its products.
func emitPredictionKernels[V any](m machine[V], suffix string) {
	m.function("largest"+suffix, "func(x []float32) float32", func() {
		zero, most := m.zero(), m.zero()
		m.each(func() {
			value := m.load(x)
			m.raise(most, m.apply(maximum, value, m.apply(subtract, zero, value)))
		}, x)
		m.returnMax(most)
	})
	m.function("round"+suffix, "func(dst []uint8, x []float32, scale float32)", func() {
		scale := m.scalar("scale")
		m.eachToBytes("dst", x, func() V { return m.apply(multiply, m.load(x), scale) })
	})
	m.function("lstm"+suffix, "func(h, c, x, gates []float32, curves *[24]float32)", func() { lstm(m) })
	m.function("gru"+suffix, "func(h, x, gates []float32, curves *[24]float32)", func() { gru(m) })
}

// activations returns the sigmoid and tanh of a kernel whose curves are those two, end to end.
func activations[V any](m machine[V]) (sigmoid, tanh func(V) V) {
	curves := m.constants("curves")
	second := func(i int) V { return curves(12 + i) }
	return func(v V) V { return squash(m, curves, v) }, func(v V) V { return squash(m, second, v) }
}

// lstm and gru round as the separate kernels that training uses do, so the two give the same bits.
func lstm[V any](m machine[V]) {
	h, c, inputs, gates := part{slice: "h"}, part{slice: "c"}, partsOf("x", 4), partsOf("gates", 4)
	sigmoid, tanh := activations(m)
	gate := func(i int, activate func(V) V) V {
		return m.scoped(func() V { return activate(m.apply(add, m.load(gates[i]), m.load(inputs[i]))) })
	}
	m.each(func() {
		in, forget, out, candidate := gate(0, sigmoid), gate(1, sigmoid), gate(2, sigmoid), gate(3, tanh)
		memory := m.addProduct(m.apply(multiply, forget, m.load(c)), in, candidate)
		m.store(c, memory)
		m.store(h, m.apply(multiply, out, tanh(memory)))
	}, slices.Concat([]part{h, c}, inputs, gates)...)
}

func gru[V any](m machine[V]) {
	h, inputs, gates := part{slice: "h"}, partsOf("x", 3), partsOf("gates", 3)
	sigmoid, tanh := activations(m)
	gate := func(i int) V {
		return m.scoped(func() V { return sigmoid(m.apply(add, m.load(gates[i]), m.load(inputs[i]))) })
	}
	m.each(func() {
		reset, update := gate(0), gate(1)
		candidate := tanh(m.addProduct(m.load(inputs[2]), reset, m.load(gates[2])))
		m.store(h, m.apply(add, m.apply(multiply, m.apply(subtract, m.load(h), candidate), update), candidate))
	}, slices.Concat([]part{h}, inputs, gates)...)
}
