package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8 // float32 values in a YMM register

// avx2 emits amd64 assembly through avo, which also writes the Go declarations.
type avx2 struct {
	// masks is eight set lanes and then eight clear ones: a window on it selects the first lanes.
	masks operand.Mem

	// The loop being emitted. Its mask is nil while it runs over whole registers.
	bases map[string]reg.Register
	index reg.Register
	mask  reg.VecVirtual
}

var _ machine[reg.VecVirtual] = (*avx2)(nil)

func newAVX2() *avx2 {
	m := &avx2{masks: build.GLOBL("masks", build.RODATA|build.NOPTR)}
	for i := range lanes {
		build.DATA(4*i, operand.U32(0xffffffff))
	}
	for i := range lanes {
		build.DATA(4*(lanes+i), operand.U32(0))
	}
	return m
}

func (*avx2) function(name, signature string, body func()) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	body()
	build.VZEROUPPER()
	build.RET()
}

func (m *avx2) each(body func(), slices ...string) {
	m.bases, m.index, m.mask = map[string]reg.Register{}, build.GP64(), nil
	for _, name := range slices {
		m.bases[name] = build.Load(build.Param(name).Base(), build.GP64())
	}
	left := build.Load(build.Param(slices[0]).Len(), build.GP64())
	build.XORQ(m.index, m.index)
	build.SUBQ(operand.U8(lanes), left)
	build.JL(operand.LabelRef("rest"))
	build.Label("whole")
	body()
	build.ADDQ(operand.U8(lanes), m.index)
	build.SUBQ(operand.U8(lanes), left)
	build.JGE(operand.LabelRef("whole"))

	build.Label("rest")
	build.NEGQ(left)
	build.CMPQ(left, operand.U8(lanes))
	build.JE(operand.LabelRef("done"))
	table := build.GP64()
	build.LEAQ(m.masks, table)
	m.mask = build.YMM()
	build.VMOVUPS(operand.Mem{Base: table, Index: left, Scale: 4}, m.mask)
	body()
	build.Label("done")
}

func (m *avx2) cell(slice string) operand.Mem {
	return operand.Mem{Base: m.bases[slice], Index: m.index, Scale: 4}
}

func (m *avx2) load(slice string) reg.VecVirtual {
	v := build.YMM()
	if m.mask == nil {
		build.VMOVUPS(m.cell(slice), v)
	} else {
		build.VMASKMOVPS(m.cell(slice), m.mask, v)
	}
	return v
}

func (m *avx2) store(slice string, v reg.VecVirtual) {
	if m.mask == nil {
		build.VMOVUPS(v, m.cell(slice))
	} else {
		build.VMASKMOVPS(v, m.mask, m.cell(slice))
	}
}

func (*avx2) scalar(param string) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSS(build.Load(build.Param(param), build.XMM()), v)
	return v
}

func (*avx2) constants(param string, n int) []reg.VecVirtual {
	table, values := loadParam(param), make([]reg.VecVirtual, n)
	for i := range values {
		values[i] = build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: table, Disp: 4 * i}, values[i])
	}
	return values
}

func (*avx2) zero() reg.VecVirtual {
	v := build.YMM()
	build.VXORPS(v, v, v)
	return v
}

func (*avx2) apply(op operation, a, b reg.VecVirtual) reg.VecVirtual {
	const less = 1
	v := build.YMM()
	switch op {
	case add:
		build.VADDPS(b, a, v)
	case subtract:
		build.VSUBPS(b, a, v)
	case multiply:
		build.VMULPS(b, a, v)
	case divide:
		build.VDIVPS(b, a, v)
	case maximum:
		build.VMAXPS(b, a, v)
	case minimum:
		build.VMINPS(b, a, v)
	case greater:
		build.VCMPPS(operand.U8(less), a, b, v)
	case and:
		build.VANDPS(b, a, v)
	}
	return v
}

func (*avx2) sqrt(x reg.VecVirtual) reg.VecVirtual {
	v := build.YMM()
	build.VSQRTPS(x, v)
	return v
}

func (*avx2) clone(x reg.VecVirtual) reg.VecVirtual {
	v := build.YMM()
	build.VMOVAPS(x, v)
	return v
}

func (*avx2) addProduct(sum, a, b reg.VecVirtual) reg.VecVirtual {
	build.VFMADD231PS(a, b, sum)
	return sum
}

func (*avx2) returnSum(v reg.VecVirtual) {
	sum := build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, sum)
	build.VADDPS(v.AsX(), sum, sum)
	build.VHADDPS(sum, sum, sum)
	build.VHADDPS(sum, sum, sum)
	build.Store(sum, build.ReturnIndex(0))
}

func (*avx2) raise(most, x reg.VecVirtual) { build.VMAXPS(x, most, most) }

func (*avx2) returnMax(v reg.VecVirtual) {
	most, other := build.XMM(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, most)
	build.VMAXPS(v.AsX(), most, most)
	build.VMOVHLPS(most, most, other)
	build.VMAXPS(other, most, most)
	build.VMOVSHDUP(most, other)
	build.VMAXPS(other, most, most)
	build.Store(most, build.ReturnIndex(0))
}

func (*avx2) tile(rows int) { emitTile(rows, false) }
