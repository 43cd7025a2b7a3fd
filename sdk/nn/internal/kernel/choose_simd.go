//go:build (amd64 || arm64) && !purego

package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON.
var useSIMD = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA

// tileSIMD calls each kernel by name, as a call through a table would move c to the heap.
func tileSIMD(rows int, c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, depth int) {
	switch rows {
	case 1:
		tile1SIMD(c, cRow, a, aRow, aStep, panel, depth)
	case 2:
		tile2SIMD(c, cRow, a, aRow, aStep, panel, depth)
	case 3:
		tile3SIMD(c, cRow, a, aRow, aStep, panel, depth)
	case 4:
		tile4SIMD(c, cRow, a, aRow, aStep, panel, depth)
	case 5:
		tile5SIMD(c, cRow, a, aRow, aStep, panel, depth)
	default:
		tile6SIMD(c, cRow, a, aRow, aStep, panel, depth)
	}
}

func int8TileSIMD(rows int, c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int) {
	switch rows {
	case 1:
		int8Tile1(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 2:
		int8Tile2(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 3:
		int8Tile3(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 4:
		int8Tile4(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	case 5:
		int8Tile5(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	default:
		int8Tile6(c, cRow, addend, addendRow, a, aRow, steps, panel, groups)
	}
}
