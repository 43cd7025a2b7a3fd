package text

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Normalized is a model's private copy of a text, one element for each character, with
// the way back to the original. Its zero value is ready, and Set reuses its memory.
//
// The normal form is NFKC, so letters and digits are narrow, kana are wide and composed,
// and ligatures are spelled out, with these changes. Radicals become the kanji that they look
// like. Dashes become - or ―, and 〜 becomes ~. Circled and raised digits, fractions and ellipses stay.
// Invisible characters go. A line break becomes '\n', and any other white space ' '.
type Normalized struct {
	Runes []rune
	Types []CharType
	// Starts and Ends hold the bytes of the original that each character came from, which
	// are whole grapheme clusters. Characters that came from one cluster have the same ones.
	Starts, Ends []int32
	// Invisible lists the runs of the original that left no character.
	Invisible []sdk.Range
	// Plain is true of most texts, and promises that the characters are the
	// original's one for one, and that no kana or kanji has changed.
	Plain bool

	folded []byte
}

// Normalize returns the normal form of s. For many texts, reuse a [Normalized].
func Normalize(s string) string {
	var n Normalized
	n.Set(s)
	return string(n.Runes)
}

// Len returns the number of characters.
func (n *Normalized) Len() int { return len(n.Runes) }

// CanCut reports whether a span may start or end before character i, for i from 0 to Len.
// It may not within a grapheme cluster, nor within what one character expanded to.
func (n *Normalized) CanCut(i int) bool {
	return i == 0 || i == len(n.Starts) || n.Starts[i] != n.Starts[i-1]
}

// Range returns the bytes of the original behind the characters from i up to j, where i < j.
func (n *Normalized) Range(i, j int) sdk.Range {
	return sdk.Range{Start: int(n.Starts[i]), End: int(n.Ends[j-1])}
}

// Spaces yields the place of each character of the type Space, at almost no cost for the others.
func (n *Normalized) Spaces() iter.Seq[int] {
	return func(yield func(int) bool) {
		types := unsafe.Slice((*byte)(unsafe.SliceData(n.Types)), len(n.Types))
		for from := 0; ; from++ {
			skipped := bytes.IndexByte(types[from:], byte(Space))
			if from += skipped; skipped < 0 || !yield(from) {
				return
			}
		}
	}
}

// Index returns the first character that starts at or after a byte of the original, or Len.
func (n *Normalized) Index(offset int) int {
	i, _ := slices.BinarySearch(n.Starts, int32(offset))
	return i
}

// Set normalises s, which is shorter than 2 GiB, in place of the last text.
func (n *Normalized) Set(s string) {
	n.resize(0)
	n.Invisible, n.Plain = n.Invisible[:0], true
	for at := 0; at < len(s); {
		before := n.Len()
		if at = n.appendPlain(s, at); at == len(s) {
			break
		}
		n.Plain = false
		// What follows may extend the last character's cluster.
		if last := n.Len() - 1; last >= before {
			at = int(n.Starts[last])
			n.resize(last)
		}
		for plain := false; !plain && at < len(s); {
			at = n.appendCluster(s, at)
			r, _ := firstRune(s[at:])
			plain = isPlain(r)
		}
	}
}

func (n *Normalized) resize(length int) {
	n.Runes, n.Types, n.Starts, n.Ends = n.Runes[:length], n.Types[:length], n.Starts[:length], n.Ends[:length]
}

// appendPlain takes plain characters from s[at:], and returns where it stopped.
func (n *Normalized) appendPlain(s string, at int) int {
	i := n.Len()
	most := i + len(s) - at
	if min(cap(n.Runes), cap(n.Types), cap(n.Starts), cap(n.Ends)) < most {
		more := most - i
		n.Runes, n.Types = slices.Grow(n.Runes, more), slices.Grow(n.Types, more)
		n.Starts, n.Ends = slices.Grow(n.Starts, more), slices.Grow(n.Ends, more)
	}
	runes, types, starts, ends := n.Runes[:most], n.Types[:most], n.Starts[:most], n.Ends[:most]
	for at < len(s) {
		r, size := rune(s[at]), 1
		if r&0xF0 == 0xE0 && at+2 < len(s) {
			r, size = r&0x0F<<12|rune(s[at+1]&0x3F)<<6|rune(s[at+2]&0x3F), 3
		} else if r >= utf8.RuneSelf {
			if r, size = firstRune(s[at:]); r > 0xFFFF {
				break
			}
		}
		p := plainChars[uint16(r)]
		if p == 0 {
			break
		}
		runes[i], types[i], starts[i], ends[i] = p.folded(), p.charType(), int32(at), int32(at+size)
		at += size
		i++
	}
	n.resize(i)
	return at
}

// appendCluster takes the grapheme cluster at s[at:], and returns its end.
func (n *Normalized) appendCluster(s string, at int) int {
	cluster := firstCluster(s[at:])
	end := at + len(cluster)
	first, _ := firstRune(cluster)
	switch {
	case isLineBreak(first):
		n.folded = append(n.folded[:0], '\n')
	case isBlank(cluster):
		n.folded = append(n.folded[:0], ' ')
	case n.voiceLast(cluster, at):
		return end
	default:
		n.folded = appendFolded(n.folded[:0], cluster)
	}
	if len(n.folded) == 0 {
		if last := len(n.Invisible) - 1; last >= 0 && n.Invisible[last].End == at {
			n.Invisible[last].End = end
		} else {
			n.Invisible = append(n.Invisible, sdk.Range{Start: at, End: end})
		}
	}
	for _, r := range string(n.folded) {
		n.Runes, n.Types = append(n.Runes, r), append(n.Types, TypeOf(r))
		n.Starts, n.Ends = append(n.Starts, int32(at)), append(n.Ends, int32(end))
	}
	return end
}

// voiceLast joins a free-standing ゛ or ゜ to the kana before it, where the two make one character.
func (n *Normalized) voiceLast(cluster string, at int) bool {
	last := n.Len() - 1
	if cluster != "゛" && cluster != "゜" || last < 0 || int(n.Ends[last]) != at || !n.CanCut(last) {
		return false
	}
	mark, _ := firstRune(cluster)
	voiced := norm.NFC.String(string([]rune{n.Runes[last], mark - '゛' + '\u3099'}))
	r, size := firstRune(voiced)
	if size < len(voiced) {
		return false
	}
	n.Runes[last], n.Ends[last] = r, int32(at+len(cluster))
	return true
}

func firstRune(s string) (rune, int) { return utf8.DecodeRuneInString(s) }

// firstCluster returns the first grapheme cluster of s.
func firstCluster(s string) string {
	r, size := firstRune(s)
	if next, _ := firstRune(s[size:]); size == len(s) || isPlain(r) && isPlain(next) {
		return s[:size]
	}
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(s, -1)
	return cluster
}

func isBlank(s string) bool { return strings.TrimLeftFunc(s, unicode.IsSpace) == "" }
