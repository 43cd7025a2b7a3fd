// Package text holds what every analyser of Japanese needs before its model: sentences,
// a normalised copy of the text with offsets into the original, character types, and a dictionary trie.
package text

import "unicode"

// A CharType is the script or class of a normalised character.
type CharType uint8

// The character types. Models store these numbers, so they never change.
const (
	Symbol CharType = iota
	Space
	Digit
	Letter // of an alphabet, such as Latin or Greek
	Hiragana
	Katakana // with the long-vowel mark ー
	Kanji    // with 々, 〆 and 〇

	// CharTypes is the number of types.
	CharTypes = iota
)

// TypeOf returns the type of a normalised character.
func TypeOf(r rune) CharType {
	if uint32(r) < uint32(len(plainChars)) && plainChars[r] != 0 {
		return plainChars[r].charType()
	}
	return lookUpType(r)
}

func lookUpType(r rune) CharType {
	switch {
	case unicode.IsSpace(r):
		return Space
	case r == 'ー' || unicode.Is(unicode.Katakana, r) && unicode.IsLetter(r):
		return Katakana
	case r == '〆' || unicode.Is(unicode.Han, r):
		return Kanji
	case unicode.Is(unicode.Hiragana, r):
		return Hiragana
	case unicode.IsDigit(r):
		return Digit
	case unicode.IsLetter(r):
		return Letter
	}
	return Symbol
}
