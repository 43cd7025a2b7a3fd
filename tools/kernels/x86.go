package main

import (
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8 // float32 values in a YMM register

// x86 emits amd64 assembly through avo, which also writes the Go declarations.
type x86 struct {
	// wide chooses AVX-512's registers, which have twice the lanes of AVX2's.
	wide bool
	// masks is eight set lanes and then eight clear ones: a window on it selects AVX2's first lanes.
	masks operand.Mem

	// The loop being emitted. Its mask is nil while it runs over whole registers.
	bases map[part]reg.Register
	index reg.Register
	mask  reg.Register
}

var _ machine[reg.VecVirtual] = (*x86)(nil)

func newAVX2() *x86 {
	m := &x86{masks: build.GLOBL("masks", build.RODATA|build.NOPTR)}
	for i := range lanes {
		build.DATA(4*i, operand.U32(0xffffffff))
	}
	for i := range lanes {
		build.DATA(4*(lanes+i), operand.U32(0))
	}
	return m
}

func (m *x86) vector() reg.VecVirtual {
	if m.wide {
		return build.ZMM()
	}
	return build.YMM()
}

func (m *x86) lanes() int { return int(m.vector().Size()) / 4 }

func (*x86) function(name, signature string, body func()) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	body()
	build.VZEROUPPER()
	build.RET()
}

func (m *x86) each(body func(), parts ...part) {
	m.bases, m.index, m.mask = map[part]reg.Register{}, build.GP64(), nil
	left, step := build.Load(build.Param(parts[0].slice).Len(), build.GP64()), operand.U8(m.lanes())
	for i, p := range parts {
		if p.number == 0 {
			m.bases[p] = build.Load(build.Param(p.slice).Base(), build.GP64())
			continue
		}
		m.bases[p] = build.GP64()
		build.LEAQ(operand.Mem{Base: m.bases[parts[i-1]], Index: left, Scale: 4}, m.bases[p])
	}
	build.XORQ(m.index, m.index)
	build.SUBQ(step, left)
	build.JL(operand.LabelRef("rest"))
	build.Label("whole")
	body()
	build.ADDQ(step, m.index)
	build.SUBQ(step, left)
	build.JGE(operand.LabelRef("whole"))

	build.Label("rest")
	build.NEGQ(left)
	build.CMPQ(left, step)
	build.JE(operand.LabelRef("done"))
	if word := build.GP64(); m.wide {
		m.mask = build.K()
		build.MOVQ(operand.U32(0xffff), word)
		build.SHRXQ(left, word, word)
		build.KMOVW(word.As32(), m.mask)
	} else {
		m.mask = build.YMM()
		build.LEAQ(m.masks, word)
		build.VMOVUPS(operand.Mem{Base: word, Index: left, Scale: 4}, m.mask)
	}
	body()
	build.Label("done")
}

func (m *x86) cell(p part) operand.Mem {
	return operand.Mem{Base: m.bases[p], Index: m.index, Scale: 4}
}

func (m *x86) load(p part) reg.VecVirtual {
	v := m.vector()
	switch {
	case m.mask == nil:
		build.VMOVUPS(m.cell(p), v)
	case m.wide:
		build.VMOVUPS_Z(m.cell(p), m.mask, v)
	default:
		build.VMASKMOVPS(m.cell(p), m.mask, v)
	}
	return v
}

func (m *x86) store(p part, v reg.VecVirtual) {
	switch {
	case m.mask == nil:
		build.VMOVUPS(v, m.cell(p))
	case m.wide:
		build.VMOVUPS(v, m.mask, m.cell(p))
	default:
		build.VMASKMOVPS(v, m.mask, m.cell(p))
	}
}

// place returns the address of a parameter or result. avo's own moves are SSE instructions, which stall among AVX ones.
func place(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

func (m *x86) scalar(param string) reg.VecVirtual {
	v := m.vector()
	build.VBROADCASTSS(place(build.Param(param)), v)
	return v
}

func (m *x86) constants(param string) func(i int) reg.VecVirtual {
	table := loadParam(param)
	return func(i int) reg.VecVirtual {
		v := m.vector()
		build.VBROADCASTSS(operand.Mem{Base: table, Disp: 4 * i}, v)
		return v
	}
}

// scoped has nothing to do, as avo knows when a register is free.
func (*x86) scoped(value func() reg.VecVirtual) reg.VecVirtual { return value() }

func (m *x86) zero() reg.VecVirtual {
	v := m.vector()
	build.VXORPS(v, v, v)
	return v
}

func (m *x86) apply(op operation, a, b reg.VecVirtual) reg.VecVirtual {
	const less = 1
	v := m.vector()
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

func (m *x86) sqrt(x reg.VecVirtual) reg.VecVirtual {
	v := m.vector()
	build.VSQRTPS(x, v)
	return v
}

func (*x86) addProduct(sum, a, b reg.VecVirtual) reg.VecVirtual {
	build.VFMADD231PS(a, b, sum)
	return sum
}

func (*x86) returnSum(v reg.VecVirtual) {
	sum := build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, sum)
	build.VADDPS(v.AsX(), sum, sum)
	build.VHADDPS(sum, sum, sum)
	build.VHADDPS(sum, sum, sum)
	build.VMOVSS(sum, place(build.ReturnIndex(0)))
}

func (*x86) raise(most, x reg.VecVirtual) { build.VMAXPS(x, most, most) }

func (m *x86) returnMax(v reg.VecVirtual) {
	if m.wide {
		upper := build.YMM()
		build.VEXTRACTF64X4(operand.U8(1), v, upper)
		build.VMAXPS(upper, v.AsY(), v.AsY())
	}
	most, other := build.XMM(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), v.AsY(), most)
	build.VMAXPS(v.AsX(), most, most)
	build.VMOVHLPS(most, most, other)
	build.VMAXPS(other, most, most)
	build.VMOVSHDUP(most, other)
	build.VMAXPS(other, most, most)
	build.VMOVSS(most, place(build.ReturnIndex(0)))
}

func (*x86) tile(rows int) { emitTile(rows, false) }
