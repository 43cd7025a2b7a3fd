//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var useWide = cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2

// wideTile is tileSIMD for two panels, the second of which lies panelStep values after the first.
func wideTile(rows int, c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, panelStep, depth int) {
	switch rows {
	case 1:
		wideTile1(c, cRow, a, aRow, aStep, panel, panelStep, depth)
	case 2:
		wideTile2(c, cRow, a, aRow, aStep, panel, panelStep, depth)
	case 3:
		wideTile3(c, cRow, a, aRow, aStep, panel, panelStep, depth)
	case 4:
		wideTile4(c, cRow, a, aRow, aStep, panel, panelStep, depth)
	case 5:
		wideTile5(c, cRow, a, aRow, aStep, panel, panelStep, depth)
	default:
		wideTile6(c, cRow, a, aRow, aStep, panel, panelStep, depth)
	}
}

// The fast int8 tile is that of AVX-512 VNNI, which takes two panels.
var useFastInt8 = cpu.X86.HasAVX512VNNI

const fastInt8Panels = 2

func fastInt8Tile(rows int, c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int) {
	switch rows {
	case 1:
		vnniTile1(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 2:
		vnniTile2(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 3:
		vnniTile3(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 4:
		vnniTile4(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 5:
		vnniTile5(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	default:
		vnniTile6(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	}
}
