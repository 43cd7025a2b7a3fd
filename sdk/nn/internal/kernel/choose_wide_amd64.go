//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var useWide = cpu.X86.HasAVX512F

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
