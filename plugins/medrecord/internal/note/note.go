// Package note holds the normalised copy of a text that drugs and measurements are looked for in.
package note

import (
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Note is a text in its normal form. Offsets into it count the bytes of Text.
type Note struct {
	// Text has the letters A to Z in lower case, and Cased has them as they were written.
	Text, Cased string

	normal text.Normalized
	// characters gives the character at each byte of Text, and offsets the first byte of each character.
	characters, offsets []int32
}

// Set normalises original in place of the last text, and reuses its memory.
func (n *Note) Set(original string) {
	n.normal.Set(original)
	n.Cased = string(n.normal.Runes)
	n.Text = Lower(n.Cased)
	n.characters, n.offsets = n.characters[:0], n.offsets[:0]
	for i, r := range n.normal.Runes {
		n.offsets = append(n.offsets, int32(len(n.characters)))
		for range utf8.RuneLen(r) {
			n.characters = append(n.characters, int32(i))
		}
	}
	n.offsets = append(n.offsets, int32(len(n.Text)))
}

// Lower puts A to Z in lower case. Unlike strings.ToLower, it never changes a text's length.
func Lower(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, s)
}

// Original returns the bytes of the original text behind a part of the note, which must not be empty.
func (n *Note) Original(r sdk.Range) sdk.Range {
	return n.normal.Range(int(n.characters[r.Start]), int(n.characters[r.End-1])+1)
}

// Locate returns the part of the note that some bytes of the original text became.
func (n *Note) Locate(original sdk.Range) sdk.Range {
	return sdk.Range{Start: int(n.offsets[n.normal.Index(original.Start)]), End: int(n.offsets[n.normal.Index(original.End)])}
}

// Before returns the last characters before an offset, at most count of them.
func (n *Note) Before(offset, count int) string {
	return n.Text[n.offsets[max(0, n.character(offset)-count)]:offset]
}

// After returns the first characters from an offset, at most count of them.
func (n *Note) After(offset, count int) string {
	return n.Text[offset:n.offsets[min(n.normal.Len(), n.character(offset)+count)]]
}

func (n *Note) character(offset int) int {
	if offset == len(n.Text) {
		return n.normal.Len()
	}
	return int(n.characters[offset])
}

// TypeBefore returns the type of the character that ends at an offset. The start of the text is a space.
func (n *Note) TypeBefore(offset int) text.CharType {
	if offset == 0 {
		return text.Space
	}
	return n.normal.Types[n.characters[offset-1]]
}

// TypeAt returns the type of the character that starts at an offset. The end of the text is a space.
func (n *Note) TypeAt(offset int) text.CharType {
	if offset == len(n.Text) {
		return text.Space
	}
	return n.normal.Types[n.characters[offset]]
}

// EndsSentence reports whether the character at an offset is a line break or a full stop, and no decimal point.
func (n *Note) EndsSentence(offset int) bool {
	switch r, _ := utf8.DecodeRuneInString(n.Text[offset:]); r {
	case '\n', '。', '!', '?':
		return true
	case '.':
		return n.TypeBefore(offset) != text.Digit || n.TypeAt(offset+1) != text.Digit
	}
	return false
}
