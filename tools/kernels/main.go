// Command kernels writes the AVX2 assembly of sdk/nn. Run it with `go generate ./sdk/nn/...`.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes    = 8 // float32 values in a YMM register
	tileRows = 6
)

func main() {
	build.ConstraintExpr("!purego")
	for rows := 1; rows <= tileRows; rows++ {
		tile(rows)
	}
	vectorKernels()
	build.Generate()
}

func loadParam(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// loadStride loads a count of float32 values as a count of bytes.
func loadStride(name string) reg.Register {
	stride := loadParam(name)
	build.SHLQ(operand.U8(2), stride)
	return stride
}

// tile keeps rows×16 sums in registers. Whatever rows is, each sum is the same chain
// of fused multiply-adds, which is why a row's result does not depend on its batch.
func tile(rows int) {
	build.TEXT(fmt.Sprintf("tile%dSIMD", rows), build.NOSPLIT,
		"func(c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, depth int)")
	build.Pragma("noescape")
	c, a, panel, depth := loadParam("c"), loadParam("a"), loadParam("panel"), loadParam("depth")
	cRow, aRow, aStep := loadStride("cRow"), loadStride("aRow"), loadStride("aStep")

	sums := make([][2]reg.VecVirtual, rows)
	eachSum := func(do func(sum reg.VecVirtual, cell operand.Mem)) {
		row := build.GP64()
		build.MOVQ(c, row)
		for i := range sums {
			do(sums[i][0], operand.Mem{Base: row})
			do(sums[i][1], operand.Mem{Base: row, Disp: 4 * lanes})
			build.ADDQ(cRow, row)
		}
	}
	for i := range sums {
		sums[i] = [2]reg.VecVirtual{build.YMM(), build.YMM()}
	}
	eachSum(func(sum reg.VecVirtual, cell operand.Mem) { build.VMOVUPS(cell, sum) })

	// An address scales its index by 1 or 2 but not by 3, so each three rows of a have their own base.
	bases := []reg.Register{a}
	if rows > 3 {
		lower := build.GP64()
		build.LEAQ(operand.Mem{Base: a, Index: aRow, Scale: 2}, lower)
		build.ADDQ(aRow, lower)
		bases = append(bases, lower)
	}
	build.Label("step")
	left, right := build.YMM(), build.YMM()
	build.VMOVUPS(operand.Mem{Base: panel}, left)
	build.VMOVUPS(operand.Mem{Base: panel, Disp: 4 * lanes}, right)
	for i, sum := range sums {
		cell := operand.Mem{Base: bases[i/3]}
		if i%3 > 0 {
			cell.Index, cell.Scale = aRow, uint8(i%3)
		}
		factor := build.YMM()
		build.VBROADCASTSS(cell, factor)
		build.VFMADD231PS(left, factor, sum[0])
		build.VFMADD231PS(right, factor, sum[1])
	}
	for _, base := range bases {
		build.ADDQ(aStep, base)
	}
	build.ADDQ(operand.U8(2*4*lanes), panel)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("step"))

	eachSum(func(sum reg.VecVirtual, cell operand.Mem) { build.VMOVUPS(sum, cell) })
	build.VZEROUPPER()
	build.RET()
}
