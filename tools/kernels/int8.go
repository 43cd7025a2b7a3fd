package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An int8 panel starts with 16 first sums and 16 steps. Then each 64 bytes hold four weights of each of its columns.
const (
	int8Signature = "func(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)"
	stepsOffset   = 64
	headerBytes   = 128
	groupBytes    = 64
)

func emitVNNITiles() {
	for rows := 1; rows <= tileRows; rows++ {
		new(x86).function(fmt.Sprintf("vnniTile%d", rows), int8Signature, func() { emitInt8Tile(rows, true) })
	}
}

func (*x86) int8Tile(rows int) { emitInt8Tile(rows, false) }

// emitInt8Tile emits AVX2's int8 tile or, with vnni, the same for two panels at once. The sums are exact in both.
func emitInt8Tile(rows int, vnni bool) {
	a, aRow := loadParam("a"), loadParam("aRow")
	header, groups, panel := loadParam("panel"), loadParam("groups"), build.GP64()
	build.LEAQ(operand.Mem{Base: header, Disp: headerBytes}, panel)
	vector, size, second := build.YMM, 4*lanes, operand.Mem{Disp: 4 * lanes}
	if vnni {
		stride := build.GP64()
		build.IMUL3Q(operand.U8(groupBytes), groups, stride)
		vector, size, second = build.ZMM, 8*lanes, operand.Mem{Index: stride, Scale: 1, Disp: headerBytes}
	}
	halves := func(base reg.Register, offset int) [2]operand.Mem {
		second.Base = base
		return [2]operand.Mem{{Base: base, Disp: offset}, second.Offset(offset)}
	}
	sums := make([][2]reg.VecVirtual, rows)
	for i := range sums {
		for j, first := range halves(header, 0) {
			sums[i][j] = vector()
			build.VMOVUPS(first, sums[i][j])
		}
	}
	var ones reg.VecVirtual
	if !vnni {
		ones = build.YMM()
		build.VPCMPEQW(sums[0][0], sums[0][0], ones)
		build.VPSRLW(operand.U8(15), ones, ones)
	}

	cells, advance := rowCells(a, aRow, rows)
	build.Label("step")
	var weights [2]operand.Op
	for j, half := range halves(panel, 0) {
		// AVX2 has no registers to spare for them.
		if weights[j] = half; vnni {
			weights[j] = vector()
			build.VMOVUPS(half, weights[j])
		}
	}
	for i, cell := range cells {
		factors := vector()
		build.VBROADCASTSS(cell, factors)
		for j, sum := range sums[i] {
			if vnni {
				build.VPDPBUSD(weights[j], factors, sum)
				continue
			}
			products := vector()
			build.VPMADDUBSW(weights[j], factors, products)
			build.VPMADDWD(ones, products, products)
			build.VPADDD(products, sum, sum)
		}
	}
	advance(operand.U8(4))
	build.ADDQ(operand.U8(groupBytes), panel)
	build.DECQ(groups)
	build.JNZ(operand.LabelRef("step"))

	c, cRow, addend, addendRow, steps := loadParam("c"), loadStride("cRow"), loadParam("addend"), loadStride("addendRow"), loadParam("steps")
	for i := range sums {
		step := vector()
		build.VBROADCASTSS(operand.Mem{Base: steps, Disp: 4 * i}, step)
		for j, columnSteps := range halves(header, stepsOffset) {
			sum := sums[i][j]
			build.VCVTDQ2PS(sum, sum)
			build.VMULPS(columnSteps, sum, sum)
			build.VMULPS(step, sum, sum)
			build.VADDPS(operand.Mem{Base: addend, Disp: j * size}, sum, sum)
			build.VMOVUPS(sum, operand.Mem{Base: c, Disp: j * size})
		}
		build.ADDQ(cRow, c)
		build.ADDQ(addendRow, addend)
	}
}

// eachToBytes stores each value as an unsigned byte in which 128 is zero, a whole register at a time even past the end.
func (m *x86) eachToBytes(dst string, x part, value func() reg.VecVirtual) {
	bytes, word, zeroPoint := build.Load(build.Param(dst).Base(), build.GP64()), build.GP32(), build.XMM()
	build.MOVL(operand.U32(0x80808080), word)
	build.VMOVD(word, zeroPoint)
	build.VPBROADCASTD(zeroPoint, zeroPoint)
	m.each(func() {
		v, packed := value(), build.XMM()
		build.VCVTPS2DQ(v, v)
		cell := operand.Mem{Base: bytes, Index: m.index, Scale: 1}
		if m.wide {
			build.VPMOVSDB(v, packed)
			build.VPXOR(zeroPoint, packed, packed)
			build.VMOVDQU(packed, cell)
			return
		}
		build.VEXTRACTI128(operand.U8(1), v, packed)
		build.VPACKSSDW(packed, v.AsX(), packed)
		build.VPACKSSWB(packed, packed, packed)
		build.VPXOR(zeroPoint, packed, packed)
		build.VMOVQ(packed, cell)
	}, x)
}

var (
	roundToEven   = instruction{"fcvtns", 0x4e21a800}
	narrowToHalf  = instruction{"sqxtn.4h", 0x0e614800}
	narrowToByte  = instruction{"sqxtn.8b", 0x0e214800}
	toFloat       = instruction{"scvtf", 0x4e21d800}
	dotProduct    = instruction{"sdot", 0x4e809400}
	multiplyLow   = instruction{"smull.8h", 0x0e20c000}
	multiplyHigh  = instruction{"smull2.8h", 0x4e20c000}
	addHalfPairs  = instruction{"addp.8h", 0x4e60bc00}
	addPairsToSum = instruction{"sadalp.4s", 0x4e606800}
)

// eachToBytes stores each value as a signed byte.
func (m *neon) eachToBytes(dst string, x part, value func() vector) {
	m.emit("MOVD %s, R14", address(m.param(dst).Base()))
	m.each(func() {
		v := m.encode(narrowToByte, m.encode(narrowToHalf, m.encode(roundToEven, value())))
		m.emit("VMOV V%d.S[0], R15", int(v))
		if m.single {
			m.emit("MOVB.P R15, 1(R14)")
		} else {
			m.emit("MOVW.P R15, 4(R14)")
		}
	}, x)
}

func (m *neon) int8Tile(rows int) { m.emitInt8Tile(rows, false) }

func (m *neon) emitDotTiles() {
	for rows := 1; rows <= tileRows; rows++ {
		m.function(fmt.Sprintf("dotTile%d", rows), int8Signature, func() { m.emitInt8Tile(rows, true) })
	}
}

// emitInt8Tile emits the int8 tile for any NEON processor or, with dot, for one that has the instruction SDOT.
func (m *neon) emitInt8Tile(rows int, dot bool) {
	// R0 to R6 take the parameters, R7 walks the panel, and from R8 on each register walks a row of a.
	for i, name := range []string{"c", "cRow", "a", "aRow", "steps", "panel", "groups"} {
		m.emit("MOVD %s, R%d", address(m.param(name)), i)
	}
	const panel, factors, low, high vector = 4 * tileRows, 4*tileRows + 4, 4*tileRows + 6, 4*tileRows + 7
	m.emit("LSL $2, R1")
	m.emit("ADD $%d, R5, R7", headerBytes)
	for i := range vector(rows) {
		m.emit("VLD1 (R5), %s", four(4*i))
		m.emit("MOVD R2, R%d", 8+int(i))
		m.emit("ADD R3, R2")
	}
	m.label("step")
	m.emit("VLD1.P %d(R7), %s", groupBytes, four(panel))
	for i := range vector(rows) {
		m.emit("VLD1R.P 4(R%d), [%v]", 8+int(i), factors+i%2)
		for j := range vector(4) {
			if dot {
				m.encodeInto(4*i+j, dotProduct, panel+j, factors+i%2)
				continue
			}
			m.encodeInto(low, multiplyLow, panel+j, factors+i%2)
			m.encodeInto(high, multiplyHigh, panel+j, factors+i%2)
			m.encodeInto(low, addHalfPairs, low, high)
			m.encodeInto(4*i+j, addPairsToSum, low)
		}
	}
	m.emit("SUB $1, R6")
	m.emit("CBNZ R6, step")
	m.emit("MOVD %s, R2", address(m.param("addend")))
	m.emit("MOVD %s, R3", address(m.param("addendRow")))
	m.emit("ADD $%d, R5", stepsOffset)
	m.emit("VLD1 (R5), %s", four(panel))
	for i := range vector(rows) {
		m.emit("VLD1R.P 4(R4), [%v]", factors)
		for j := range vector(4) {
			sum := 4*i + j
			m.emit("FMOVQ %d(R2), F%d", 16*int(j), int(low))
			m.encodeInto(sum, toFloat, sum)
			m.encodeInto(sum, instructions[multiply], sum, panel+j)
			m.encodeInto(sum, instructions[multiply], sum, factors)
			m.encodeInto(sum, instructions[add], sum, low)
		}
		m.emit("VST1 %s, (R0)", four(4*i))
		m.emit("ADD R1, R0")
		m.emit("ADD R3<<2, R2")
	}
}
