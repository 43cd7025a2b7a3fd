// Package casual prepares informal text for a model: it undoes drawn-out vowels,
// marks sentences that are written in kana, and finds URLs and mail addresses.
package casual

import (
	"bytes"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Signs says what a text may hold.
type Signs uint8

// The signs.
const (
	Lengthening Signs = 1 << iota
	separator
	dot
	Address = separator | dot
)

// signsOf holds what each character hints at, by its low 16 bits. It is filled at start-up to keep it out of the executable.
var signsOf [1 << 16]Signs

func init() {
	for _, r := range "ー~ぁぃぅぇぉ" {
		signsOf[r] = Lengthening
	}
	signsOf[':'], signsOf['@'], signsOf['.'] = separator, separator, dot
}

// signsAfter holds the hints that count after each type of character.
var signsAfter = [8]Signs{text.Hiragana: Lengthening, text.Kanji: Lengthening, text.Letter: Address, text.Digit: separator, text.Symbol: separator}

// Scan returns the signs in a text. It is quick, so that most sentences need no closer look.
func Scan(t *text.Normalized) (signs Signs) {
	if t.Len() == 0 {
		return 0
	}
	types := t.Types[:t.Len()-1]
	for i, r := range t.Runes[1:][:len(types)] {
		signs |= signsOf[uint16(r)] & signsAfter[types[i]&7]
	}
	return signs
}

// KanaOnly is the type that MarkKana gives to hiragana.
const KanaOnly = text.CharType(text.CharTypes)

// MarkKana gives another type to the hiragana of a sentence that has hardly any kanji. There they spell
// nouns and verbs, which elsewhere they seldom do, so a model needs other weights for them.
func MarkKana(t *text.Normalized) {
	types := typeBytes(t)
	const hiraganaPerKanji = 9
	if hiraganaPerKanji*(bytes.Count(types, []byte{byte(text.Kanji)})+1) > bytes.Count(types, []byte{byte(text.Hiragana)})+2 {
		return
	}
	for i, kind := range t.Types {
		if kind == text.Hiragana {
			t.Types[i] = KanaOnly
		}
	}
}

// IsMarked reports whether MarkKana changed a text.
func IsMarked(t *text.Normalized) bool { return bytes.IndexByte(typeBytes(t), byte(KanaOnly)) >= 0 }

func typeBytes(t *text.Normalized) []byte {
	return unsafe.Slice((*byte)(unsafe.SliceData(t.Types)), len(t.Types))
}
