package kernel

import (
	"math"
	"runtime"
	"slices"
	"unsafe"
)

const (
	// An input is rounded to a whole number up to maxInput, and a weight to one up to maxWeight.
	// With one bit less for weights, AVX2's 16-bit sums of two products never saturate, and
	// so every processor computes the same exact sums.
	maxInput, maxWeight = 127, 63
	// One instruction multiplies a group of four inputs by four weights of each column.
	groupDepth = 4
	groupBytes = groupDepth * panelWidth
	// tiny stands in for the greatest magnitude of a row of zeros.
	tiny = 1e-20
)

// zeroPoint is the byte of an input of zero: x86 multiplies unsigned bytes by signed ones.
var zeroPoint = map[string]uint8{"amd64": 128}[runtime.GOARCH]

// An int8Header starts each panel. The assembly knows the fields by their places.
type int8Header struct {
	// first holds what each column's sum starts from, which cancels the zero point.
	first [panelWidth]int32
	steps [panelWidth]float32
}

const headerBytes = int(unsafe.Sizeof(int8Header{}))

// PackedInt8 is the right side of a product, with each column rounded to whole steps of its own, in panels of 16 columns.
type PackedInt8 struct {
	data       []int8
	rows, cols int
}

func (p *PackedInt8) groups() int { return (p.rows + groupDepth - 1) / groupDepth }

// panel returns the data from the panel of a column on.
func (p *PackedInt8) panel(col int) []int8 {
	return p.data[col/panelWidth*(headerBytes+p.groups()*groupBytes):]
}

func header(panel []int8) *int8Header { return (*int8Header)(unsafe.Pointer(&panel[:headerBytes][0])) }

// Pack fills p from b.
func (p *PackedInt8) Pack(b View) {
	p.rows, p.cols = b.Rows, b.Cols
	p.data = make([]int8, (b.Cols+panelWidth-1)/panelWidth*(headerBytes+p.groups()*groupBytes))
	column, rounded := make([]float32, b.Rows), make([]uint8, padded(b.Rows))
	for col := range b.Cols {
		for row := range column {
			column[row] = b.Data[row*b.RowStride+col*b.ColStride]
		}
		panel, j := p.panel(col), col%panelWidth
		h := header(panel)
		h.steps[j] = quantize(rounded, column, maxWeight)
		for row := range column {
			weight := int8(rounded[row] - zeroPoint)
			panel[headerBytes+row/groupDepth*groupBytes+j*groupDepth+row%groupDepth] = weight
			h.first[j] -= int32(zeroPoint) * int32(weight)
		}
	}
}

// padded returns how many bytes quantize may write for n values.
func padded(n int) int { return (n + 7) / 8 * 8 }

// quantize rounds x to whole steps from -most to most, adds the zero point, and returns the step.
func quantize(dst []uint8, x []float32, most float32) float32 {
	dst = dst[:padded(len(x))]
	if useSIMD {
		largest := max(largestSIMD(x), tiny)
		roundSIMD(dst, x, most/largest)
		return largest / most
	}
	largest := float32(tiny)
	for _, v := range x {
		largest = max(largest, v, -v)
	}
	scale := most / largest
	for i, v := range x {
		dst[i] = uint8(int8(math.RoundToEven(float64(v*scale)))) + zeroPoint
	}
	return largest / most
}

// Int8Rows is memory for the left side of a product once it is rounded. Its zero value is ready.
type Int8Rows struct {
	data  []uint8
	steps [blockRows]float32
}

// AddMatMulInt8 adds a × b to c, whose rows lie end to end, as do the values of each row of a. Each row of a is
// rounded to steps of its own. The result has the same bits on every processor.
func AddMatMulInt8(c []float32, a View, b *PackedInt8, scratch *Int8Rows) {
	if a.Cols != b.rows || a.ColStride != 1 {
		panic("nn: the sides of a matrix product do not fit")
	}
	if a.Rows == 0 || a.Cols == 0 || b.cols == 0 {
		return
	}
	// The assembly checks no bounds.
	_ = c[a.Rows*b.cols-1]
	stride, groups := padded(a.Cols), b.groups()
	scratch.data = slices.Grow(scratch.data[:0], blockRows*stride)[:blockRows*stride]
	for top := 0; top < a.Rows; top += blockRows {
		height := min(blockRows, a.Rows-top)
		for i := range height {
			scratch.steps[i] = quantize(scratch.data[i*stride:], a.Data[(top+i)*a.RowStride:][:a.Cols], maxInput)
		}
		for col := 0; col < b.cols; col += panelWidth {
			fast := useSIMD && useFastInt8 && col+fastInt8Panels*panelWidth <= b.cols
			panel := b.panel(col)
			for row := 0; row < height; {
				rows := nextTile(height - row)
				out, left, steps := c[(top+row)*b.cols+col:], scratch.data[row*stride:], scratch.steps[row:]
				switch {
				case fast:
					fastInt8Tile(rows, &out[0], b.cols, &left[0], stride, &steps[0], &panel[0], groups)
				case col+panelWidth <= b.cols:
					int8Tile(rows, out, b.cols, left, stride, steps, panel, groups)
				default:
					var full fullTile
					full.load(out, rows, b.cols-col, b.cols)
					int8Tile(rows, full[:], panelWidth, left, stride, steps, panel, groups)
					full.store(out, rows, b.cols-col, b.cols)
				}
				row += rows
			}
			if fast {
				col += (fastInt8Panels - 1) * panelWidth
			}
		}
	}
}

// int8Tile adds the product of some rounded rows and one panel to 16 columns of c.
func int8Tile(rows int, c []float32, cRow int, a []uint8, aRow int, steps []float32, panel []int8, groups int) {
	if useSIMD {
		int8TileSIMD(rows, &c[0], cRow, &a[0], aRow, &steps[0], &panel[0], groups)
		return
	}
	h := header(panel)
	for i := range rows {
		var sums [panelWidth]int32
		for group := range groups {
			x, weights := (*[groupDepth]uint8)(a[i*aRow+group*groupDepth:]), (*[groupBytes]int8)(panel[headerBytes+group*groupBytes:])
			x0, x1, x2, x3 := int32(int8(x[0]-zeroPoint)), int32(int8(x[1]-zeroPoint)), int32(int8(x[2]-zeroPoint)), int32(int8(x[3]-zeroPoint))
			for j := range sums {
				w := (*[groupDepth]int8)(weights[j*groupDepth:])
				sums[j] += x0*int32(w[0]) + x1*int32(w[1]) + x2*int32(w[2]) + x3*int32(w[3])
			}
		}
		for j, sum := range sums {
			// The outer conversion keeps the compiler from fusing the product with the sum.
			c[i*cRow+j] += float32(float32(sum) * h.steps[j] * steps[i])
		}
	}
}
