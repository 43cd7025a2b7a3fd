package main

import "fmt"

// An operation takes two registers to a third, lane by lane.
type operation int

const (
	add operation = iota
	subtract
	multiply
	divide
	maximum // like minimum, it lets a NaN in the second register through
	minimum
	greater // gives a lane of ones where it holds, and of zeros elsewhere
	and
)

// A part is a slice that a kernel takes or, from number 1 on, a further stretch of it as long as the kernel's first slice.
type part struct {
	slice  string
	number int
}

// partsOf returns the first so many parts of a slice.
func partsOf(slice string, count int) (parts []part) {
	for number := range count {
		parts = append(parts, part{slice, number})
	}
	return parts
}

// The slices that most kernels take.
var dst, x, y, grad = part{slice: "dst"}, part{slice: "x"}, part{slice: "y"}, part{slice: "grad"}

// A machine emits one processor's assembly. V is its vector register.
type machine[V any] interface {
	function(name, signature string, body func())
	// tile adds the product of that many rows of a and a panel of 16 columns to c. Whatever rows is, each
	// sum is the same chain of fused multiply-adds, which is why a row's result does not depend on its batch.
	tile(rows int)
	// int8Tile is tile for rows and a panel of bytes. Its sums are exact, and are then scaled by the steps of their row and column.
	int8Tile(rows int)
	// each runs body over the parts, to the length of the first. It emits body twice, for whole
	// registers and for the rest, so that a value gets the same instructions wherever it lies.
	each(body func(), parts ...part)
	// eachToBytes is each over x, and stores the values in dst, rounded to even.
	eachToBytes(dst string, x part, value func() V)
	load(part) V
	store(part, V)

	// scalar broadcasts a parameter, and the result of constants a value of the array that one points to.
	scalar(param string) V
	constants(param string) func(i int) V
	zero() V
	// scoped returns a value, and frees the other registers that were taken to compute it.
	scoped(value func() V) V
	apply(op operation, a, b V) V
	sqrt(V) V
	// addProduct adds a * b to sum, with one rounding, and returns sum.
	addProduct(sum, a, b V) V
	// returnSum makes the sum of the lanes the function's result.
	returnSum(V)
	// raise sets each lane of most to the greater of it and x's, and returnMax makes the greatest lane the result.
	raise(most, x V)
	returnMax(V)
}

const tileRows = 6

func emitKernels[V any](m machine[V]) {
	for rows := 1; rows <= tileRows; rows++ {
		m.function(fmt.Sprintf("tile%dSIMD", rows),
			"func(c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, depth int)", func() { m.tile(rows) })
		m.function(fmt.Sprintf("int8Tile%d", rows), int8Signature, func() { m.int8Tile(rows) })
	}
	addToDst := func(a, b V) { m.store(dst, m.addProduct(m.load(dst), a, b)) }
	m.function("addScaledSIMD", "func(dst, x []float32, scale float32)", func() {
		scale := m.scalar("scale")
		m.each(func() { addToDst(m.load(x), scale) }, dst, x)
	})
	m.function("addProductSIMD", "func(dst, x, y []float32)", func() {
		m.each(func() { addToDst(m.load(x), m.load(y)) }, dst, x, y)
	})
	m.function("mulSIMD", "func(dst, x, y []float32)", func() {
		m.each(func() { m.store(dst, m.apply(multiply, m.load(x), m.load(y))) }, dst, x, y)
	})
	m.function("dotSIMD", "func(x, y []float32) float32", func() {
		sums := m.zero()
		m.each(func() { m.addProduct(sums, m.load(x), m.load(y)) }, x, y)
		m.returnSum(sums)
	})
	m.function("addSlopeSIMD", "func(dst, grad, y []float32, low, high float32)", func() {
		low, high := m.scalar("low"), m.scalar("high")
		m.each(func() {
			value := m.load(y)
			addToDst(m.load(grad), m.apply(multiply, m.apply(subtract, high, value), m.apply(subtract, value, low)))
		}, dst, grad, y)
	})
	m.function("reluSIMD", "func(dst, x []float32)", func() {
		zero := m.zero()
		m.each(func() { m.store(dst, m.apply(maximum, zero, m.load(x))) }, dst, x)
	})
	m.function("addWherePositiveSIMD", "func(dst, grad, y []float32)", func() {
		zero := m.zero()
		m.each(func() {
			passed := m.apply(and, m.apply(greater, m.load(y), zero), m.load(grad))
			m.store(dst, m.apply(add, passed, m.load(dst)))
		}, dst, grad, y)
	})
	m.function("squashSIMD", "func(dst, x []float32, curve *[12]float32)", func() {
		curve := m.constants("curve")
		m.each(func() { m.store(dst, squash(m, curve, m.load(x))) }, dst, x)
	})
	emitPredictionKernels(m, "SIMD")
	m.function("adamSIMD", "func(weights, grad, mean, square []float32, step *[7]float32)", func() { adam(m) })
}

// squash reads the fields of a curve by their places.
func squash[V any](m machine[V], curve func(i int) V, input V) V {
	const low, high, shift, odd, even, end = 0, 1, 2, 3, 8, 12
	return m.scoped(func() V {
		held := m.apply(minimum, curve(high), m.apply(maximum, curve(low), input))
		square := m.apply(multiply, held, held)
		polynomial := func(from, to int) V {
			sum := curve(from)
			for i := from + 1; i < to; i++ {
				sum = m.addProduct(curve(i), sum, square)
			}
			return sum
		}
		return m.apply(add, m.apply(divide, m.apply(multiply, polynomial(odd, even), held), polynomial(even, end)), curve(shift))
	})
}

// adam reads the fields of an AdamStep by their places.
func adam[V any](m machine[V]) {
	step, zero := m.constants("step"), m.zero()
	scale, l2, meanRate, squareRate, epsilon, keep := step(0), step(1), step(2), step(3), step(4), step(6)
	descent := m.apply(subtract, zero, step(5))
	weights, means, squares := part{slice: "weights"}, part{slice: "mean"}, part{slice: "square"}
	m.each(func() {
		weight, mean, square := m.load(weights), m.load(means), m.load(squares)
		g := m.addProduct(m.apply(multiply, m.load(grad), scale), l2, weight)
		m.store(means, m.addProduct(mean, meanRate, m.apply(subtract, g, mean)))
		m.store(squares, m.addProduct(square, squareRate, m.addProduct(m.apply(subtract, zero, square), g, g)))
		change := m.apply(divide, mean, m.apply(add, m.sqrt(square), epsilon))
		m.store(weights, m.addProduct(m.apply(multiply, weight, keep), descent, change))
	}, weights, grad, means, squares)
}
