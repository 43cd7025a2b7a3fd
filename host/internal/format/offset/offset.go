// Package offset converts between the byte offsets of spans and the offsets that files use.
package offset

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Unit is what a file's offsets count. A *Unit is the value of a flag.
type Unit uint8

// The units. The zero Unit is CodePoints.
const (
	CodePoints Unit = iota
	UTF16
	UTF8
)

// UnitNames holds the name of each Unit.
var UnitNames = []string{"codepoints", "utf16", "bytes"}

// ParseUnit returns the Unit of that name. "" is CodePoints.
func ParseUnit(name string) (Unit, error) {
	i := slices.Index(UnitNames, strings.ToLower(strings.ReplaceAll(name, "-", "")))
	if i < 0 && name != "" {
		return 0, fmt.Errorf("offsets can count %s", strings.Join(UnitNames, ", "))
	}
	return Unit(max(i, 0)), nil
}

func (u Unit) String() string { return UnitNames[u] }

// Set makes u the Unit of that name.
func (u *Unit) Set(name string) (err error) {
	*u, err = ParseUnit(name)
	return err
}

// Type names the value in a command's help.
func (*Unit) Type() string { return "unit" }

// widths holds, for each Unit, how far a byte of UTF-8 moves an offset.
var widths = func() (widths [3][256]uint8) {
	for b := range 256 {
		if widths[UTF8][b] = 1; utf8.RuneStart(byte(b)) {
			widths[CodePoints][b], widths[UTF16][b] = 1, 1
		}
		if b >= 0xF0 {
			widths[UTF16][b] = 2
		}
	}
	return widths
}()

// Count returns the length of text.
func (u Unit) Count(text string) (length int) {
	for i := range len(text) {
		length += int(widths[u][text[i]])
	}
	return length
}

// A Table holds, for each byte offset of a text, the offset that a file gives it.
type Table []int32

// Of returns the table of code points for text, in the receiver's memory where it fits.
func (o Table) Of(text string) Table { return o.In(CodePoints, text) }

// In is like Of, for any unit.
func (o Table) In(u Unit, text string) Table {
	o = slices.Grow(o[:0], len(text)+1)[:len(text)+1]
	width := &widths[u]
	var at int32
	for i := range len(text) {
		o[i] = at
		at += int32(width[text[i]])
	}
	o[len(text)] = at
	return o
}

// Bytes holds, for each offset that a file may give in a text, the byte offset, or -1 inside a character.
type Bytes []int32

// NewBytes returns the table of code points for text.
func NewBytes(text string) Bytes { return NewBytesIn(CodePoints, text) }

// NewBytesIn is like NewBytes, for any unit.
func NewBytesIn(u Unit, text string) Bytes {
	o := make(Bytes, 0, u.Count(text)+1)
	for i := range len(text) {
		for unit := range widths[u][text[i]] {
			if unit == 0 && utf8.RuneStart(text[i]) {
				o = append(o, int32(i))
			} else {
				o = append(o, -1)
			}
		}
	}
	return append(o, int32(len(text)))
}

// Bytes converts a file's range.
func (o Bytes) Bytes(start, end int) (sdk.Range, error) {
	const rule = "offsets count code points from 0, unless --offsets names another unit"
	switch {
	case start < 0 || start > end || end >= len(o):
		return sdk.Range{}, fmt.Errorf("it runs from %d to %d in a text of %d; %s", start, end, len(o)-1, rule)
	case o[start] < 0 || o[end] < 0:
		return sdk.Range{}, fmt.Errorf("it runs from %d to %d, which cuts a character; %s", start, end, rule)
	}
	return sdk.Range{Start: int(o[start]), End: int(o[end])}, nil
}
