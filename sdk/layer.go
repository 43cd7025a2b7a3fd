package sdk

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"unicode/utf8"
)

// A Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// A Link points from a span to another range of the same text.
type Link struct {
	Role string
	Range
	// Score is the model's confidence in the link, where Scored is true.
	Score  float64
	Scored bool
}

// A Layer is spans over a document's text, stored as a column for each attribute.
// Add one span at a time with [Layer.Add], or fill whole columns in a hot loop
// through [Layer.Strings] and its like. A nil *Layer reads as an empty one.
type Layer struct {
	spec   LayerSpec
	text   string
	ranges []Range
	// Columns of one kind lie end to end, each cap(ranges) long, so that a layer
	// costs the same few allocations however many attributes it has.
	strings []string
	numbers []float64 // bools too, as 0 and 1
	lists   [][]string
	links   [][]Link // nil until the first link
	sharing *sharing // nil unless SetTable was called
}

// NewLayers returns a layer for each count, with that many of the ranges in turn, for [Document.SetLayer].
// It keeps ranges, so that a whole batch of short documents costs two allocations and not two for each.
func NewLayers(spec LayerSpec, ranges []Range, counts []int) []Layer {
	layers := make([]Layer, len(counts))
	for i, count := range counts {
		l := &layers[i]
		l.spec, l.ranges, ranges = spec, ranges[:count:count], ranges[count:]
		if len(spec.Attributes) > 0 {
			l.resizeColumns(0, 0, count)
		}
	}
	return layers
}

// Spec says what the layer holds, including attributes and roles that were set
// without being declared. The caller must not change its slices.
func (l *Layer) Spec() LayerSpec {
	if l == nil {
		return LayerSpec{}
	}
	return l.spec
}

// Name returns the name in the layer's spec.
func (l *Layer) Name() string { return l.spec.Name }

// Len returns the number of spans.
func (l *Layer) Len() int { return len(l.Ranges()) }

// Ranges returns the layer's own column of ranges.
func (l *Layer) Ranges() []Range {
	if l == nil {
		return nil
	}
	return l.ranges[:len(l.ranges):len(l.ranges)]
}

// At returns span i.
func (l *Layer) At(i int) Span { return Span{Range: l.ranges[i], layer: l, index: i} }

// All yields the spans in the order they were added.
func (l *Layer) All() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := range l.Len() {
			if !yield(l.At(i)) {
				return
			}
		}
	}
}

// Add appends a span over the bytes from start up to end, with no attributes yet.
func (l *Layer) Add(start, end int) Span {
	i := len(l.ranges)
	if i == cap(l.ranges) {
		l.Grow(max(2, i))
	}
	l.ranges = append(l.ranges, Range{start, end})
	return Span{Range: Range{start, end}, layer: l, index: i}
}

// Extend appends a span for each range.
func (l *Layer) Extend(ranges []Range) {
	l.Grow(len(ranges))
	l.ranges = append(l.ranges, ranges...)
}

// Grow makes space for n more spans. Growing, here or in Add and Extend, moves
// the columns, so take a column only after the last span is added.
func (l *Layer) Grow(n int) {
	used, old := len(l.ranges), cap(l.ranges)
	if used+n <= old {
		return
	}
	l.ownStrings()
	capacity := max(used+n, 2*used)
	l.ranges = append(make([]Range, 0, capacity), l.ranges...)
	l.resizeColumns(used, old, capacity)
}

// resizeColumns moves the cells in use from columns of one length to those of another.
func (l *Layer) resizeColumns(used, old, capacity int) {
	var width [List + 1]int
	for _, a := range l.spec.Attributes {
		width[a.Type.storage()]++
	}
	l.strings = widen(l.strings, width[String], used, old, capacity)
	l.numbers = widen(l.numbers, width[Number], used, old, capacity)
	l.lists = widen(l.lists, width[List], used, old, capacity)
	for c := range width[Number] {
		markAbsent(l.numbers[c*capacity+used : (c+1)*capacity])
	}
	if l.links != nil {
		l.links = widen(l.links, 1, used, old, capacity)
	}
}

func widen[T any](cells []T, columns, used, old, capacity int) []T {
	if columns == 0 {
		return nil
	}
	wider := make([]T, columns*capacity)
	if used > 0 {
		for c := range columns {
			copy(wider[c*capacity:], cells[c*old:c*old+used])
		}
	}
	return wider
}

func markAbsent(numbers []float64) []float64 {
	for i := range numbers {
		numbers[i] = math.NaN()
	}
	return numbers
}

func (t Type) storage() Type {
	if t == Bool {
		return Number
	}
	return t
}

// offset returns where an attribute's column starts among the cells of its kind.
func (l *Layer) offset(name string, storage Type) (int, bool) {
	if l == nil {
		return 0, false
	}
	column := 0
	for _, a := range l.spec.Attributes {
		if a.Type.storage() != storage {
			continue
		}
		if a.Name == name {
			return column * cap(l.ranges), true
		}
		column++
	}
	return 0, false
}

// declare returns the offset of an attribute's column, adding the column if it is new.
func (l *Layer) declare(name string, t Type) int {
	l.ownStrings()
	if at, ok := l.offset(name, t.storage()); ok {
		return at
	}
	if a, ok := l.spec.Attribute(name); ok {
		panic(Misuse(fmt.Sprintf("attribute %q of layer %q is a %s, not a %s", name, l.spec.Name, a.Type, t)))
	}
	l.spec.Attributes = append(slices.Clip(l.spec.Attributes), Attribute{name, t})
	switch capacity := cap(l.ranges); t.storage() {
	case String:
		l.strings = append(l.strings, make([]string, capacity)...)
	case List:
		l.lists = append(l.lists, make([][]string, capacity)...)
	default:
		l.numbers = append(l.numbers, markAbsent(make([]float64, capacity))...)
	}
	at, _ := l.offset(name, t.storage())
	return at
}

// A Misuse is what the sdk panics with when a program calls it wrongly. It never holds text of a document.
type Misuse string

func (m Misuse) Error() string { return string(m) }

// Strings returns the layer's own column of a string attribute, to read or to fill;
// "" is absent. For an attribute that the layer lacks it is a loose column of absent values.
func (l *Layer) Strings(name string) []string {
	if at, ok := l.offset(name, String); ok {
		l.ownStrings()
		return slices.Clip(l.strings[at : at+len(l.ranges)])
	}
	return make([]string, l.Len())
}

// Numbers is like Strings, for a number attribute or a bool one (as 0 and 1); NaN is absent.
func (l *Layer) Numbers(name string) []float64 {
	if at, ok := l.offset(name, Number); ok {
		return slices.Clip(l.numbers[at : at+len(l.ranges)])
	}
	return markAbsent(make([]float64, l.Len()))
}

// Lists is like Strings, for a list attribute; nil is absent.
func (l *Layer) Lists(name string) [][]string {
	if at, ok := l.offset(name, List); ok {
		return slices.Clip(l.lists[at : at+len(l.ranges)])
	}
	return make([][]string, l.Len())
}

// HasLinks reports whether any span has a link.
func (l *Layer) HasLinks() bool { return l != nil && l.links != nil }

// RemoveLinks takes away every link.
func (l *Layer) RemoveLinks() { l.links = nil }

// Clone returns a copy that can be changed without changing l.
func (l *Layer) Clone() *Layer {
	l.ownStrings()
	clone := *l
	clone.ranges = append(make([]Range, 0, cap(l.ranges)), l.ranges...)
	clone.strings = slices.Clone(l.strings)
	clone.numbers = slices.Clone(l.numbers)
	clone.lists = cloneEach(l.lists)
	clone.links = cloneEach(l.links)
	return &clone
}

func cloneEach[T any](rows [][]T) [][]T {
	rows = slices.Clone(rows)
	for i, row := range rows {
		rows[i] = slices.Clone(row)
	}
	return rows
}

// Validate reports the first span or link that lies outside the text or cuts a
// character, and any number that JSON cannot hold.
func (l *Layer) Validate() error {
	text := l.text
	for i, r := range l.ranges {
		if !r.fits(text) {
			return fmt.Errorf("span %d of layer %q %s", i, l.spec.Name, r.misfit(l.text))
		}
	}
	for i, links := range l.links {
		for _, link := range links {
			if !link.fits(l.text) {
				return fmt.Errorf("a link of span %d of layer %q %s", i, l.spec.Name, link.misfit(l.text))
			}
			if link.Scored && (math.IsNaN(link.Score) || math.IsInf(link.Score, 0)) {
				return fmt.Errorf("a link of span %d of layer %q has a score that is not finite", i, l.spec.Name)
			}
		}
	}
	if slices.ContainsFunc(l.numbers, func(v float64) bool { return math.IsInf(v, 0) }) {
		return fmt.Errorf("layer %q holds an infinite number", l.spec.Name)
	}
	return nil
}

func (r Range) fits(text string) bool {
	start, end, size := uint(r.Start), uint(r.End), uint(len(text))
	return start <= end && end <= size && (start >= size || utf8.RuneStart(text[start])) && (end >= size || utf8.RuneStart(text[end]))
}

func (r Range) misfit(text string) string {
	if 0 <= r.Start && r.Start <= r.End && r.End <= len(text) {
		return fmt.Sprintf("cuts a character: offsets count bytes, and it runs from %d to %d", r.Start, r.End)
	}
	return fmt.Sprintf("is out of bounds: it runs from %d to %d in a text of %d bytes", r.Start, r.End, len(text))
}
