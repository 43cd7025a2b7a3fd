package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A loop emits the body of a kernel over slices twice: for whole registers, and under a
// mask for the rest. So a value gets the same instructions wherever it lies in its slice.
type loop struct {
	bases map[string]reg.Register
	index reg.Register
	mask  reg.VecVirtual // nil in the loop over whole registers
}

func (l loop) cell(slice string) operand.Mem {
	return operand.Mem{Base: l.bases[slice], Index: l.index, Scale: 4}
}

func (l loop) load(slice string) reg.VecVirtual {
	v := build.YMM()
	if l.mask == nil {
		build.VMOVUPS(l.cell(slice), v)
	} else {
		build.VMASKMOVPS(l.cell(slice), l.mask, v)
	}
	return v
}

func (l loop) store(v reg.VecVirtual, slice string) {
	if l.mask == nil {
		build.VMOVUPS(v, l.cell(slice))
	} else {
		build.VMASKMOVPS(v, l.mask, l.cell(slice))
	}
}

// addProduct emits slice += x * y.
func (l loop) addProduct(slice string, x, y reg.VecVirtual) {
	sum := l.load(slice)
	build.VFMADD231PS(x, y, sum)
	l.store(sum, slice)
}

// masks is eight set lanes and then eight clear ones: a window on it selects the first lanes.
var masks operand.Mem

// each runs body over the slices, to the length of the first.
func each(body func(loop), slices ...string) {
	l := loop{bases: map[string]reg.Register{}, index: build.GP64()}
	for _, name := range slices {
		l.bases[name] = build.Load(build.Param(name).Base(), build.GP64())
	}
	left := build.Load(build.Param(slices[0]).Len(), build.GP64())
	build.XORQ(l.index, l.index)
	build.SUBQ(operand.U8(lanes), left)
	build.JL(operand.LabelRef("rest"))
	build.Label("whole")
	body(l)
	build.ADDQ(operand.U8(lanes), l.index)
	build.SUBQ(operand.U8(lanes), left)
	build.JGE(operand.LabelRef("whole"))

	build.Label("rest")
	build.NEGQ(left)
	build.CMPQ(left, operand.U8(lanes))
	build.JE(operand.LabelRef("done"))
	table := build.GP64()
	build.LEAQ(masks, table)
	l.mask = build.YMM()
	build.VMOVUPS(operand.Mem{Base: table, Index: left, Scale: 4}, l.mask)
	body(l)
	build.Label("done")
}

func kernel(name, signature string, emit func()) {
	build.TEXT(name+"SIMD", build.NOSPLIT, signature)
	build.Pragma("noescape")
	emit()
	build.VZEROUPPER()
	build.RET()
}

func broadcast(cell operand.Op) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSS(cell, v)
	return v
}

func scalar(name string) reg.VecVirtual { return broadcast(build.Load(build.Param(name), build.XMM())) }

// constants returns a function that broadcasts entry i of the array that a parameter points to.
func constants(name string) func(i int) reg.VecVirtual {
	table := loadParam(name)
	return func(i int) reg.VecVirtual { return broadcast(operand.Mem{Base: table, Disp: 4 * i}) }
}

func zero() reg.VecVirtual {
	v := build.YMM()
	build.VXORPS(v, v, v)
	return v
}

func vectorKernels() {
	masks = build.GLOBL("masks", build.RODATA|build.NOPTR)
	for i := range lanes {
		build.DATA(4*i, operand.U32(0xffffffff))
	}
	for i := range lanes {
		build.DATA(4*(lanes+i), operand.U32(0))
	}
	kernel("addScaled", "func(dst, x []float32, scale float32)", func() {
		scale := scalar("scale")
		each(func(l loop) { l.addProduct("dst", l.load("x"), scale) }, "dst", "x")
	})
	kernel("addProduct", "func(dst, x, y []float32)", func() {
		each(func(l loop) { l.addProduct("dst", l.load("x"), l.load("y")) }, "dst", "x", "y")
	})
	kernel("mul", "func(dst, x, y []float32)", func() {
		each(func(l loop) {
			product := l.load("x")
			build.VMULPS(l.load("y"), product, product)
			l.store(product, "dst")
		}, "dst", "x", "y")
	})
	kernel("dot", "func(x, y []float32) float32", dot)
	kernel("squash", "func(dst, x []float32, curve *[12]float32)", squash)
	kernel("addSlope", "func(dst, grad, y []float32, low float32)", addSlope)
	kernel("relu", "func(dst, x []float32)", func() {
		floor := zero()
		each(func(l loop) {
			x := l.load("x")
			build.VMAXPS(x, floor, x)
			l.store(x, "dst")
		}, "dst", "x")
	})
	kernel("addWherePositive", "func(dst, grad, y []float32)", func() {
		floor := zero()
		each(func(l loop) {
			passed := l.load("y")
			const less = 1
			build.VCMPPS(operand.U8(less), passed, floor, passed)
			build.VANDPS(l.load("grad"), passed, passed)
			build.VADDPS(l.load("dst"), passed, passed)
			l.store(passed, "dst")
		}, "dst", "grad", "y")
	})
	kernel("adam", "func(weights, grad, mean, square []float32, step *[7]float32)", adam)
}

func dot() {
	sums := zero()
	each(func(l loop) { build.VFMADD231PS(l.load("x"), l.load("y"), sums) }, "x", "y")
	sum := build.XMM()
	build.VEXTRACTF128(operand.U8(1), sums, sum)
	build.VADDPS(sums.AsX(), sum, sum)
	build.VHADDPS(sum, sum, sum)
	build.VHADDPS(sum, sum, sum)
	build.Store(sum, build.ReturnIndex(0))
}

// squash reads the fields of a curve by their places.
func squash() {
	field := constants("curve")
	low, high, shift := field(0), field(1), field(2)
	odd := []reg.VecVirtual{field(3), field(4), field(5), field(6), field(7)}
	even := []reg.VecVirtual{field(8), field(9), field(10), field(11)}
	each(func(l loop) {
		x, square := l.load("x"), build.YMM()
		// With x as the second source, a NaN comes through.
		build.VMAXPS(x, low, x)
		build.VMINPS(x, high, x)
		build.VMULPS(x, x, square)
		y := polynomial(square, odd)
		build.VMULPS(x, y, y)
		build.VDIVPS(polynomial(square, even), y, y)
		build.VADDPS(shift, y, y)
		l.store(y, "dst")
	}, "dst", "x")
}

func polynomial(x reg.VecVirtual, coefficients []reg.VecVirtual) reg.VecVirtual {
	y := build.YMM()
	build.VMOVAPS(coefficients[0], y)
	for _, c := range coefficients[1:] {
		build.VFMADD213PS(c, x, y)
	}
	return y
}

func addSlope() {
	low, one := scalar("low"), broadcast(build.ConstData("one", operand.F32(1)))
	each(func(l loop) {
		y, slope := l.load("y"), build.YMM()
		build.VSUBPS(y, one, slope)
		build.VSUBPS(low, y, y)
		build.VMULPS(y, slope, slope)
		l.addProduct("dst", l.load("grad"), slope)
	}, "dst", "grad", "y")
}

// adam reads the fields of an AdamStep by their places.
func adam() {
	field := constants("step")
	scale, l2, meanRate, squareRate, epsilon, rate, keep := field(0), field(1), field(2), field(3), field(4), field(5), field(6)
	each(func(l loop) {
		weights, grad, change := l.load("weights"), l.load("grad"), build.YMM()
		build.VMULPS(scale, grad, grad)
		build.VFMADD231PS(l2, weights, grad)
		mean, square := l.load("mean"), l.load("square")
		build.VSUBPS(mean, grad, change)
		build.VFMADD231PS(meanRate, change, mean)
		build.VFMSUB213PS(square, grad, grad)
		build.VFMADD231PS(squareRate, grad, square)
		l.store(mean, "mean")
		l.store(square, "square")
		build.VSQRTPS(square, square)
		build.VADDPS(epsilon, square, square)
		build.VDIVPS(square, mean, change)
		build.VMULPS(keep, weights, weights)
		build.VFNMADD231PS(rate, change, weights)
		l.store(weights, "weights")
	}, "weights", "grad", "mean", "square")
}
