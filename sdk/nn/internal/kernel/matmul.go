package kernel

import (
	"slices"
	"unsafe"
)

const (
	tileRows   = 6
	panelWidth = 16
	// A block of a this large stays in the second-level cache, and a panel this deep in the first.
	blockRows  = 16 * tileRows
	blockDepth = 256
)

// A View is a matrix whose cell (i, j) is Data[i*RowStride+j*ColStride].
type View struct {
	Data                             []float32
	Rows, Cols, RowStride, ColStride int
}

// Dense returns the view of a matrix whose rows lie end to end.
func Dense(data []float32, rows, cols int) View { return View{data, rows, cols, cols, 1} }

// T returns the transpose.
func (v View) T() View { return View{v.Data, v.Cols, v.Rows, v.ColStride, v.RowStride} }

// Is reports whether two views show the same memory in the same way.
func (v View) Is(other View) bool {
	return unsafe.SliceData(v.Data) == unsafe.SliceData(other.Data) &&
		v.Rows == other.Rows && v.Cols == other.Cols && v.RowStride == other.RowStride && v.ColStride == other.ColStride
}

// Packed is the right side of a product, in panels of 16 columns that the kernel reads straight through.
type Packed struct {
	data       []float32
	rows, cols int
}

// Pack fills p from b, and reuses p's memory.
func (p *Packed) Pack(b View) {
	size := (b.Cols + panelWidth - 1) / panelWidth * panelWidth * b.Rows
	p.data, p.rows, p.cols = slices.Grow(p.data[:0], size)[:size], b.Rows, b.Cols
	for col := 0; col < b.Cols; col += panelWidth {
		width := min(panelWidth, b.Cols-col)
		if b.RowStride == 1 && b.ColStride != 1 && b.Rows > 0 {
			packColumns(p.data[col*b.Rows:][:panelWidth*b.Rows], b.Data[col*b.ColStride:], width, b.ColStride)
			continue
		}
		for row := range b.Rows {
			dst := (*[panelWidth]float32)(p.data[col*b.Rows+row*panelWidth:])
			src := b.Data[row*b.RowStride+col*b.ColStride:]
			if b.ColStride == 1 && width == panelWidth {
				// By way of a local, the copy is inline and not a call to memmove.
				line := [panelWidth]float32(src)
				*dst = line
				continue
			}
			*dst = [panelWidth]float32{}
			for j := range width {
				dst[j] = src[j*b.ColStride]
			}
		}
	}
}

// packColumns fills a panel from columns that each lie end to end, as those of a transpose do.
func packColumns(panel, columns []float32, width, stride int) {
	rows := len(panel) / panelWidth
	if width < panelWidth {
		clear(panel)
	}
	j := 0
	for ; j+4 <= width; j += 4 {
		a, b, c, d := columns[j*stride:][:rows], columns[(j+1)*stride:][:rows], columns[(j+2)*stride:][:rows], columns[(j+3)*stride:][:rows]
		for row := range rows {
			*(*[4]float32)(panel[row*panelWidth+j:]) = [4]float32{a[row], b[row], c[row], d[row]}
		}
	}
	for ; j < width; j++ {
		for row, value := range columns[j*stride:][:rows] {
			panel[row*panelWidth+j] = value
		}
	}
}

// AddMatMul adds a × b to c, whose rows lie end to end.
func AddMatMul(c []float32, a View, b *Packed) {
	if a.Cols != b.rows {
		panic("nn: the sides of a matrix product do not fit")
	}
	if a.Rows == 0 || a.Cols == 0 || b.cols == 0 {
		return
	}
	// The assembly checks no bounds.
	_, _ = c[a.Rows*b.cols-1], a.Data[(a.Rows-1)*a.RowStride+(a.Cols-1)*a.ColStride]
	for from := 0; from < b.rows; from += blockDepth {
		depth := min(blockDepth, b.rows-from)
		for top := 0; top < a.Rows; top += blockRows {
			bottom := min(top+blockRows, a.Rows)
			for col := 0; col < b.cols; col += panelWidth {
				wide := useSIMD && useWide && col+2*panelWidth <= b.cols
				panel := b.data[col*b.rows+from*panelWidth:][:depth*panelWidth]
				for row := top; row < bottom; {
					rows := nextTile(bottom - row)
					left := a.Data[row*a.RowStride+from*a.ColStride:]
					switch {
					case wide:
						wideTile(rows, &c[row*b.cols+col], b.cols, &left[0], a.RowStride, a.ColStride, &panel[0], panelWidth*b.rows, depth)
					case col+panelWidth <= b.cols:
						tile(rows, c[row*b.cols+col:], b.cols, left, a.RowStride, a.ColStride, panel)
					default:
						var full fullTile
						full.load(c[row*b.cols+col:], rows, b.cols-col, b.cols)
						tile(rows, full[:], panelWidth, left, a.RowStride, a.ColStride, panel)
						full.store(c[row*b.cols+col:], rows, b.cols-col, b.cols)
					}
					row += rows
				}
				if wide {
					col += panelWidth
				}
			}
		}
	}
}

// nextTile avoids a last tile of one or two rows, which has too few sums to keep the processor busy.
func nextTile(rows int) int {
	if tileRows < rows && rows < tileRows+4 {
		return (rows + 1) / 2
	}
	return min(rows, tileRows)
}

// A fullTile stands in for the last columns of a result, where there are fewer than a panel has.
type fullTile [tileRows * panelWidth]float32

func (t *fullTile) load(c []float32, rows, width, cRow int) {
	for i := range rows {
		copy(t[i*panelWidth:], c[i*cRow:][:width])
	}
}

func (t *fullTile) store(c []float32, rows, width, cRow int) {
	for i := range rows {
		copy(c[i*cRow:][:width], t[i*panelWidth:])
	}
}

// tile adds the product of some rows of a and one panel to 16 columns of c.
func tile(rows int, c []float32, cRow int, a []float32, aRow, aStep int, panel []float32) {
	depth := len(panel) / panelWidth
	if useSIMD {
		tileSIMD(rows, &c[0], cRow, &a[0], aRow, aStep, &panel[0], depth)
		return
	}
	for i := range rows {
		for j := 0; j < panelWidth; j += 4 {
			sums := (*[4]float32)(c[i*cRow+j:])
			s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
			for k := range depth {
				factor, b := a[i*aRow+k*aStep], (*[4]float32)(panel[k*panelWidth+j:])
				s0, s1, s2, s3 = s0+factor*b[0], s1+factor*b[1], s2+factor*b[2], s3+factor*b[3]
			}
			*sums = [4]float32{s0, s1, s2, s3}
		}
	}
}
