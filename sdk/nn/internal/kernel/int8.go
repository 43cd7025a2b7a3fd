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
		most := largest(column)
		h.steps[j] = most / maxWeight
		round(rounded, column, maxWeight/most)
		for row := range column {
			weight := int8(rounded[row] - zeroPoint)
			panel[headerBytes+row/groupDepth*groupBytes+j*groupDepth+row%groupDepth] = weight
			h.first[j] -= int32(zeroPoint) * int32(weight)
		}
	}
}

// padded returns how many bytes round may write for n values.
func padded(n int) int { return (n + 15) / 16 * 16 }

// largest returns the greatest magnitude, and never 0.
func largest(x []float32) float32 {
	most := float32(0)
	switch {
	case useSIMD && useWide:
		most = largestWide(x)
	case useSIMD:
		most = largestSIMD(x)
	default:
		for _, v := range x {
			most = max(most, v, -v)
		}
	}
	if most > tiny {
		return most
	}
	return tiny
}

// round sets dst to scale * x, rounded to even, plus the zero point.
func round(dst []uint8, x []float32, scale float32) {
	dst = dst[:padded(len(x))]
	switch {
	case useSIMD && useWide:
		roundWide(dst, x, scale)
	case useSIMD:
		roundSIMD(dst, x, scale)
	default:
		for i, v := range x {
			dst[i] = uint8(int8(math.RoundToEven(float64(v*scale)))) + zeroPoint
		}
	}
}

// Int8Rows is memory for the left side of a product once it is rounded. Its zero value is ready.
type Int8Rows struct {
	data  []uint8
	steps [blockRows]float32
}

// round fills r with some rows of a, from top on, stride bytes apart.
func (r *Int8Rows) round(a View, top, height, stride int) {
	// In two loops, no row waits for its own division.
	for i := range height {
		r.steps[i] = largest(a.Data[(top+i)*a.RowStride:][:a.Cols])
	}
	for i, most := range r.steps[:height] {
		r.steps[i] = most / maxInput
		round(r.data[i*stride:], a.Data[(top+i)*a.RowStride:][:a.Cols], maxInput/most)
	}
}

// MatMulAddInt8 sets c to a × b + addend. The rows of c lie end to end, as do the values of each row of a and of addend, which
// may be c. Each row of a is rounded to steps of its own. The result has the same bits on every processor.
func MatMulAddInt8(c []float32, a View, b *PackedInt8, addend View, scratch *Int8Rows) {
	if a.Cols != b.rows || a.Cols == 0 || a.ColStride != 1 {
		panic("nn: the sides of a matrix product do not fit")
	}
	if a.Rows == 0 || b.cols == 0 {
		return
	}
	// The assembly checks no bounds.
	_, _ = c[a.Rows*b.cols-1], addend.Data[(a.Rows-1)*addend.RowStride+b.cols-1]
	stride, groups := padded(a.Cols), b.groups()
	scratch.data = slices.Grow(scratch.data[:0], blockRows*stride)[:blockRows*stride]
	for top := 0; top < a.Rows; top += blockRows {
		height := min(blockRows, a.Rows-top)
		scratch.round(a, top, height, stride)
		for col := 0; col < b.cols; col += panelWidth {
			fast := useSIMD && useFastInt8 && col+fastInt8Panels*panelWidth <= b.cols
			panel := b.panel(col)
			for row := 0; row < height; {
				rows := nextTile(height - row)
				out, added := c[(top+row)*b.cols+col:], addend.Data[(top+row)*addend.RowStride+col:]
				left, steps := scratch.data[row*stride:], scratch.steps[row:]
				switch {
				case fast:
					fastInt8Tile(rows, &out[0], b.cols, &added[0], addend.RowStride, &left[0], stride, &steps[0], &panel[0], groups)
				case col+panelWidth <= b.cols:
					int8Tile(rows, out, b.cols, added, addend.RowStride, left, stride, steps, panel, groups)
				default:
					var full fullTile
					full.load(added, rows, b.cols-col, addend.RowStride)
					int8Tile(rows, full[:], panelWidth, full[:], panelWidth, left, stride, steps, panel, groups)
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

// int8Tile sets 16 columns of c to those of addend plus the product of some rounded rows and one panel.
func int8Tile(rows int, c []float32, cRow int, addend []float32, addendRow int, a []uint8, aRow int, steps []float32, panel []int8, groups int) {
	if useSIMD {
		int8TileSIMD(rows, &c[0], cRow, &addend[0], addendRow, &a[0], aRow, &steps[0], &panel[0], groups)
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
			c[i*cRow+j] = addend[i*addendRow+j] + float32(float32(sum)*h.steps[j]*steps[i])
		}
	}
}
