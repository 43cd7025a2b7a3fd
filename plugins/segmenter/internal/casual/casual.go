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
	Address
)

// signsOf holds what each character hints at, and signsAfter which of those hints hold after each type of character.
var (
	signsOf = [0x3100]Signs{
		'ー': Lengthening, '~': Lengthening, 'ぁ': Lengthening, 'ぃ': Lengthening, 'ぅ': Lengthening, 'ぇ': Lengthening, 'ぉ': Lengthening,
		':': Address, '@': Address, '.': Address,
	}
	signsAfter = [8]Signs{text.Hiragana: Lengthening, text.Kanji: Lengthening, text.Letter: Address, text.Digit: Address, text.Symbol: Address}
)

// Scan returns the signs in a text. It is quick, so that most sentences need no closer look.
func Scan(t *text.Normalized) (signs Signs) {
	if t.Len() == 0 {
		return 0
	}
	types := t.Types[:t.Len()-1]
	for i, r := range t.Runes[1:][:len(types)] {
		signs |= signsOf[min(uint32(r), uint32(len(signsOf)-1))] & signsAfter[types[i]&7]
	}
	return signs
}

// KanaOnly is the type that MarkKana gives to hiragana.
const KanaOnly = text.CharType(text.CharTypes)

// MarkKana gives another type to the hiragana of a sentence that has hardly any kanji. There they spell
// nouns and verbs, which elsewhere they seldom do, so a model needs other weights for them.
func MarkKana(t *text.Normalized) {
	types := unsafe.Slice((*byte)(unsafe.SliceData(t.Types)), len(t.Types))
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
