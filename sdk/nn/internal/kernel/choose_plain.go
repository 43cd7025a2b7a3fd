//go:build !(amd64 || arm64) || purego

package kernel

var useSIMD, useFastInt8 = false, false

const fastInt8Panels = 1

// With useSIMD false, nothing calls these.
var (
	tileSIMD                   func(rows int, c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, depth int)
	int8TileSIMD, fastInt8Tile func(rows int, c *float32, cRow int, addend *float32, addendRow int, a *uint8, aRow int, steps *float32, panel *int8, groups int)
	largestSIMD                func(x []float32) float32
	roundSIMD                  func(dst []uint8, x []float32, scale float32)
	lstmSIMD                   func(h, c, x, gates []float32, curves *[24]float32)
	gruSIMD                    func(h, x, gates []float32, curves *[24]float32)
	addScaledSIMD              func(dst, x []float32, scale float32)
	addProductSIMD             func(dst, x, y []float32)
	mulSIMD                    func(dst, x, y []float32)
	dotSIMD                    func(x, y []float32) float32
	squashSIMD                 func(dst, x []float32, curve *[12]float32)
	addSlopeSIMD               func(dst, grad, y []float32, low, high float32)
	reluSIMD                   func(dst, x []float32)
	addWherePositiveSIMD       func(dst, grad, y []float32)
	adamSIMD                   func(weights, grad, mean, square []float32, step *[7]float32)
)
