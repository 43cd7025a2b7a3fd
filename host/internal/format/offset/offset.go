// Package offset converts between the byte offsets of spans and the offsets that files use.
package offset

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Runes holds, for each byte offset of a text, the offset in code points that files use.
type Runes []int32

// Of returns the table for text, in the receiver's memory where it fits.
func (o Runes) Of(text string) Runes {
	o = slices.Grow(o[:0], len(text)+1)[:len(text)+1]
	var runes int32
	for i := range len(text) {
		o[i] = runes
		if utf8.RuneStart(text[i]) {
			runes++
		}
	}
	o[len(text)] = runes
	return o
}

// Bytes holds the byte offset of each code point of a text, and of its end.
type Bytes []int32

// NewBytes returns the table for text.
func NewBytes(text string) Bytes {
	o := make(Bytes, 0, utf8.RuneCountInString(text)+1)
	for i := range text {
		o = append(o, int32(i))
	}
	return append(o, int32(len(text)))
}

// Bytes converts a range of code points.
func (o Bytes) Bytes(start, end int) (sdk.Range, error) {
	if start < 0 || start > end || end >= len(o) {
		return sdk.Range{}, fmt.Errorf("it runs from %d to %d in a text of %d characters; offsets count code points from 0", start, end, len(o)-1)
	}
	return sdk.Range{Start: int(o[start]), End: int(o[end])}, nil
}
