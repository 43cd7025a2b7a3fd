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

// A machine emits one processor's assembly. V is its vector register.
type machine[V any] interface {
	function(name, signature string, body func())
	// tile adds the product of that many rows of a and a panel of 16 columns to c. Whatever rows is, each
	// sum is the same chain of fused multiply-adds, which is why a row's result does not depend on its batch.
	tile(rows int)
	// int8Tile is tile for rows and a panel of bytes. Its sums are exact, and are then scaled by the steps of their row and column.
	int8Tile(rows int)
	// each runs body over the slices, to the length of the first. It emits body twice, for whole
	// registers and for the rest, so that a value gets the same instructions wherever it lies.
	each(body func(), slices ...string)
	// eachToBytes is each over x, and stores the values in dst, rounded to even.
	eachToBytes(dst, x string, value func() V)
	load(slice string) V
	store(slice string, v V)

	// scalar broadcasts a parameter, and constants each value of the array that one points to.
	scalar(param string) V
	constants(param string, n int) []V
	zero() V
	clone(V) V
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
	addToDst := func(a, b V) { m.store("dst", m.addProduct(m.load("dst"), a, b)) }
	m.function("addScaledSIMD", "func(dst, x []float32, scale float32)", func() {
		scale := m.scalar("scale")
		m.each(func() { addToDst(m.load("x"), scale) }, "dst", "x")
	})
	m.function("addProductSIMD", "func(dst, x, y []float32)", func() {
		m.each(func() { addToDst(m.load("x"), m.load("y")) }, "dst", "x", "y")
	})
	m.function("mulSIMD", "func(dst, x, y []float32)", func() {
		m.each(func() { m.store("dst", m.apply(multiply, m.load("x"), m.load("y"))) }, "dst", "x", "y")
	})
	m.function("dotSIMD", "func(x, y []float32) float32", func() {
		sums := m.zero()
		m.each(func() { m.addProduct(sums, m.load("x"), m.load("y")) }, "x", "y")
		m.returnSum(sums)
	})
	m.function("largestSIMD", "func(x []float32) float32", func() {
		zero, most := m.zero(), m.zero()
		m.each(func() {
			x := m.load("x")
			m.raise(most, m.apply(maximum, x, m.apply(subtract, zero, x)))
		}, "x")
		m.returnMax(most)
	})
	m.function("roundSIMD", "func(dst []uint8, x []float32, scale float32)", func() {
		scale := m.scalar("scale")
		m.eachToBytes("dst", "x", func() V { return m.apply(multiply, m.load("x"), scale) })
	})
	m.function("addSlopeSIMD", "func(dst, grad, y []float32, low, high float32)", func() {
		low, high := m.scalar("low"), m.scalar("high")
		m.each(func() {
			y := m.load("y")
			addToDst(m.load("grad"), m.apply(multiply, m.apply(subtract, high, y), m.apply(subtract, y, low)))
		}, "dst", "grad", "y")
	})
	m.function("reluSIMD", "func(dst, x []float32)", func() {
		zero := m.zero()
		m.each(func() { m.store("dst", m.apply(maximum, zero, m.load("x"))) }, "dst", "x")
	})
	m.function("addWherePositiveSIMD", "func(dst, grad, y []float32)", func() {
		zero := m.zero()
		m.each(func() {
			passed := m.apply(and, m.apply(greater, m.load("y"), zero), m.load("grad"))
			m.store("dst", m.apply(add, passed, m.load("dst")))
		}, "dst", "grad", "y")
	})
	m.function("squashSIMD", "func(dst, x []float32, curve *[12]float32)", func() { squash(m) })
	m.function("adamSIMD", "func(weights, grad, mean, square []float32, step *[7]float32)", func() { adam(m) })
}

// squash reads the fields of a curve by their places.
func squash[V any](m machine[V]) {
	curve := m.constants("curve", 12)
	low, high, shift, odd, even := curve[0], curve[1], curve[2], curve[3:8], curve[8:]
	m.each(func() {
		x := m.apply(minimum, high, m.apply(maximum, low, m.load("x")))
		square := m.apply(multiply, x, x)
		polynomial := func(coefficients []V) V {
			y := coefficients[0]
			for _, c := range coefficients[1:] {
				y = m.addProduct(m.clone(c), y, square)
			}
			return y
		}
		m.store("dst", m.apply(add, m.apply(divide, m.apply(multiply, polynomial(odd), x), polynomial(even)), shift))
	}, "dst", "x")
}

// adam reads the fields of an AdamStep by their places.
func adam[V any](m machine[V]) {
	step, zero := m.constants("step", 7), m.zero()
	scale, l2, meanRate, squareRate, epsilon, keep := step[0], step[1], step[2], step[3], step[4], step[6]
	descent := m.apply(subtract, zero, step[5])
	m.each(func() {
		weights, mean, square := m.load("weights"), m.load("mean"), m.load("square")
		grad := m.addProduct(m.apply(multiply, m.load("grad"), scale), l2, weights)
		m.store("mean", m.addProduct(mean, meanRate, m.apply(subtract, grad, mean)))
		m.store("square", m.addProduct(square, squareRate, m.addProduct(m.apply(subtract, zero, square), grad, grad)))
		change := m.apply(divide, mean, m.apply(add, m.sqrt(square), epsilon))
		m.store("weights", m.addProduct(m.apply(multiply, weights, keep), descent, change))
	}, "weights", "grad", "mean", "square")
}
