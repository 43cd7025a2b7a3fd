//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// The fast int8 tile is that of the instruction SDOT.
var useFastInt8 = cpu.ARM64.HasASIMDDP

const fastInt8Panels = 1

func fastInt8Tile(rows int, c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int) {
	switch rows {
	case 1:
		dotTile1(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 2:
		dotTile2(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 3:
		dotTile3(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 4:
		dotTile4(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 5:
		dotTile5(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	default:
		dotTile6(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	}
}

//go:noescape
func dotTile1(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)

//go:noescape
func dotTile2(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)

//go:noescape
func dotTile3(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)

//go:noescape
func dotTile4(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)

//go:noescape
func dotTile5(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)

//go:noescape
func dotTile6(c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)
