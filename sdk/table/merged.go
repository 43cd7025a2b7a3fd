package table

import (
	"bufio"
	"bytes"
	"errors"
	"regexp"
	"slices"
	"sort"
	"strconv"
)

// maxMerges bounds the memory that a sheet's merged cells take.
const maxMerges = 1 << 22

var mergeTag = regexp.MustCompile(`^(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)`)

// A merge is the rows, first to last, of a merged cell.
type merge struct{ first, last int }

// MergedWithAbove reports whether a cell of the current sheet is the lower part of a merged one.
// A workbook leaves such a cell empty, though people see the value above in it.
func (r *Reader) MergedWithAbove(line, column int) bool {
	w := r.workbook
	if w == nil {
		return false
	}
	if w.merges == nil {
		w.loadMerges()
	}
	merges := w.merges[column]
	i := sort.Search(len(merges), func(i int) bool { return merges[i].last >= line })
	return i < len(merges) && merges[i].first < line
}

// loadMerges skims the sheet for its list of merged cells, which comes after all its rows.
// A fault is left for the reading of those rows to report.
func (w *workbook) loadMerges() {
	w.merges = map[int][]merge{}
	sheet, err := w.openSheet()
	if err != nil {
		return
	}
	tags := bufio.NewReader(sheet.limit.R)
	for count := 0; count < maxMerges; {
		tag, err := tags.ReadSlice('<')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		if !bytes.Contains(tag[:min(len(tag), 20)], []byte("mergeCell")) {
			continue
		}
		if match := mergeTag.FindStringSubmatch(string(tag)); match != nil {
			first, _ := strconv.Atoi(match[2])
			last, _ := strconv.Atoi(match[3])
			column := columnOf(match[1], 0)
			w.merges[column], count = append(w.merges[column], merge{first, last}), count+1
		}
	}
	for _, merges := range w.merges {
		slices.SortFunc(merges, func(a, b merge) int { return a.first - b.first })
	}
}
