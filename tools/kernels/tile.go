package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func emitWideTiles() {
	for rows := 1; rows <= tileRows; rows++ {
		new(x86).function(fmt.Sprintf("wideTile%d", rows),
			"func(c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, panelStep, depth int)", func() { emitTile(rows, true) })
	}
}

func loadParam(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// loadStride loads a count of float32 values as a count of bytes.
func loadStride(name string) reg.Register {
	stride := loadParam(name)
	build.SHLQ(operand.U8(2), stride)
	return stride
}

// emitTile emits a machine's tile or, if wide, the same for two panels at once in AVX-512's registers. Each
// sum is the same chain of operations in both, so the two give the same bits.
func emitTile(rows int, wide bool) {
	c, a, panel, depth := loadParam("c"), loadParam("a"), loadParam("panel"), loadParam("depth")
	cRow, aRow, aStep := loadStride("cRow"), loadStride("aRow"), loadStride("aStep")
	vector, size, second := build.YMM, 4*lanes, operand.Mem{Base: panel, Disp: 4 * lanes}
	if wide {
		vector, size, second = build.ZMM, 8*lanes, operand.Mem{Base: panel, Index: loadStride("panelStep"), Scale: 1}
	}

	sums := make([][2]reg.VecVirtual, rows)
	eachSum := func(do func(sum reg.VecVirtual, cell operand.Mem)) {
		row := build.GP64()
		build.MOVQ(c, row)
		for i := range sums {
			do(sums[i][0], operand.Mem{Base: row})
			do(sums[i][1], operand.Mem{Base: row, Disp: size})
			build.ADDQ(cRow, row)
		}
	}
	for i := range sums {
		sums[i] = [2]reg.VecVirtual{vector(), vector()}
	}
	eachSum(func(sum reg.VecVirtual, cell operand.Mem) { build.VMOVUPS(cell, sum) })

	cells, advance := rowCells(a, aRow, rows)
	build.Label("step")
	left, right := vector(), vector()
	build.VMOVUPS(operand.Mem{Base: panel}, left)
	build.VMOVUPS(second, right)
	for i, sum := range sums {
		factor := vector()
		build.VBROADCASTSS(cells[i], factor)
		build.VFMADD231PS(left, factor, sum[0])
		build.VFMADD231PS(right, factor, sum[1])
	}
	advance(aStep)
	build.ADDQ(operand.U8(2*4*lanes), panel)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("step"))

	eachSum(func(sum reg.VecVirtual, cell operand.Mem) { build.VMOVUPS(sum, cell) })
}

// rowCells returns the address of the cell in hand of each row of a, and a function that moves them all on.
func rowCells(a, aRow reg.Register, rows int) (cells []operand.Mem, advance func(bytes operand.Op)) {
	// An address scales its index by 1 or 2 but not by 3, so each three rows of a have their own base.
	bases := []reg.Register{a}
	if rows > 3 {
		lower := build.GP64()
		build.LEAQ(operand.Mem{Base: a, Index: aRow, Scale: 2}, lower)
		build.ADDQ(aRow, lower)
		bases = append(bases, lower)
	}
	for i := range rows {
		cell := operand.Mem{Base: bases[i/3]}
		if i%3 > 0 {
			cell.Index, cell.Scale = aRow, uint8(i%3)
		}
		cells = append(cells, cell)
	}
	return cells, func(bytes operand.Op) {
		for _, base := range bases {
			build.ADDQ(bytes, base)
		}
	}
}
