package juman

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// AppendNormalNote appends a word's normal spelling as JUMAN notes it, with the reading of its dictionary form: 代表表記:食べる/たべる.
// That is the word's reading with the lemma's ending in place of its own. Where the two do not fit, there is no reading.
func AppendNormalNote(dst []byte, surface, lemma, reading, normal string) []byte {
	first := len(dst)
	dst = append(append(dst, "代表表記:"...), normal...)
	if reading == "" || lemma == "" {
		return dst
	}
	if surface == lemma {
		return append(append(dst, '/'), reading...)
	}
	stem := 0
	for stem < min(len(surface), len(lemma)) && surface[stem] == lemma[stem] {
		stem++
	}
	for stem < len(surface) && !utf8.RuneStart(surface[stem]) {
		stem--
	}
	start, fits := strings.CutSuffix(reading, surface[stem:])
	if !fits {
		// A lemma has the plain forms of half-width and decomposed kana.
		if plain := norm.NFKC.String(surface); plain != surface {
			return AppendNormalNote(dst[:first], plain, lemma, reading, normal)
		}
		return dst
	}
	dst = append(append(dst, '/'), start...)
	if strings.HasSuffix(lemma, "来る") && !strings.HasSuffix(lemma, "出来る") {
		// The one verb whose kanji changes its sound as it inflects.
		_, size := utf8.DecodeLastRuneInString(start)
		dst = append(dst[:len(dst)-size], "く"...)
	}
	return append(dst, lemma[stem:]...)
}
