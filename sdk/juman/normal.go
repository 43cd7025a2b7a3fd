package juman

import (
	"strings"
	"unicode/utf8"
)

const normalKey = "代表表記:"

// NormalNote returns a word's normal spelling as JUMAN notes it, with the reading of its dictionary form: 代表表記:食べる/たべる.
// That is the word's reading with the lemma's ending in place of its own. Where the two do not fit, there is no reading.
func NormalNote(surface, lemma, reading, normal string) string {
	stem := 0
	for stem < min(len(surface), len(lemma)) && surface[stem] == lemma[stem] {
		stem++
	}
	for stem < len(surface) && !utf8.RuneStart(surface[stem]) {
		stem--
	}
	start, fits := strings.CutSuffix(reading, surface[stem:])
	if strings.HasSuffix(lemma, "来る") && !strings.HasSuffix(lemma, "出来る") && fits {
		// The one verb whose kanji changes its sound as it inflects.
		_, size := utf8.DecodeLastRuneInString(start)
		start = start[:len(start)-size] + "く"
	}
	if !fits || reading == "" || lemma == "" {
		return normalKey + normal
	}
	return normalKey + normal + "/" + start + lemma[stem:]
}
