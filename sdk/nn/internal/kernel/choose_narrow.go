//go:build !amd64 || purego

package kernel

var useWide = false

// With useWide false, nothing calls these.
var (
	wideTile    func(rows int, c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, panelStep, depth int)
	largestWide func(x []float32) float32
	roundWide   func(dst []uint8, x []float32, scale float32)
	lstmWide    func(h, c, x, gates []float32, curves *[24]float32)
	gruWide     func(h, x, gates []float32, curves *[24]float32)
)
