package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// endsSentence reports whether the sentence that starts at start ends here. A line that
// ends sentences with 。 (usesKuten) seldom does so with a period too.
func (p stop) endsSentence(s string, start int, usesKuten bool) bool {
	before, marks, after := s[start:p.start], s[p.start:p.end], s[p.end:]
	if marks == "。" {
		return true
	}
	first, size := foldedAt(marks, 0)
	previous, _ := lastFolded(before)
	next, _ := foldedAt(after, 0)
	switch {
	case p.quote >= 0:
		return p.quote == start && !carriesOn(after) && !isStop(next) && next != 'と'
	case strings.ContainsAny(marks, "。｡"):
		return true
	case first == '.' && size == len(marks):
		return periodEnds(before, after, size > 1, usesKuten)
	case strings.Trim(marks, ".．") == "":
		return false // an ellipsis
	case isGraphicASCII(previous) && isGraphicASCII(next) && !trailsStop(next) && size == 1:
		return false // a query string, or code
	}
	return before != "" && !carriesOn(after)
}

// carriesOn reports whether the text after a question, an exclamation or a quotation belongs to the same sentence.
func carriesOn(after string) bool {
	first, size := foldedAt(after, 0)
	if strings.ContainsRune("、,をっ", first) {
		return true
	}
	for _, particle := range [...]string{"という", "といっ", "といわ", "とおも", "との", "とか", "など", "なんて", "のよう", "みたい"} {
		if strings.HasPrefix(after, particle) {
			return true
		}
	}
	// Followed by another kana, these more often start a word: とても, はい, でも.
	second, _ := foldedAt(after, size)
	return strings.ContainsRune("とがはのにでもやへ", first) && TypeOf(second) != Hiragana && second != 'ー'
}

var abbreviations = []string{
	"mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr", "sr", "no", "vol", "ver", "fig", "figs", "tab", "eq", "pp", "vs", "cf",
	"etc", "al", "inc", "ltd", "co", "corp", "approx", "ca", "sp", "spp", "rp", "pt", "ns", "ex", "op", "feat", "tel",
}

// periodEnds reports whether a single period, wide or narrow, ends the sentence before it.
func periodEnds(before, after string, wide, usesKuten bool) bool {
	next, _ := foldedAt(after, 0)
	spaced := TypeOf(next) == Space
	word, lead := lastWord(before)
	if word == "" {
		// After Japanese, only a file's extension or a list's label keeps the sentence open.
		isExtension := !wide && isAlphanumeric(next) && (usesKuten || unicode.IsLower(next))
		return utf8.RuneCountInString(before[:min(len(before), 2*utf8.UTFMax)]) > 1 && !isExtension
	}
	if isGraphicASCII(next) && !trailsStop(next) {
		return false
	}
	if strings.Trim(word, "0123456789.") == "" {
		isLabel := lead == 0 || len(word) <= 2 && (strings.ContainsRune(" :,、#", lead) || !wide && !spaced)
		if isLabel {
			return false
		}
	} else if isAbbreviation(word, lead) {
		return false
	}
	if spaced {
		// Only a little is read, so that a long run of spaces is not read again and again.
		next, _ = foldedAt(strings.TrimLeftFunc(after[:min(len(after), 16)], unicode.IsSpace), 0)
		return !unicode.IsLower(next) && (!usesKuten || TypeOf(next) == Letter)
	}
	return !usesKuten && !carriesOn(after)
}

func isAbbreviation(word string, lead rune) bool {
	initials := len(word) == 1 || len(word) > 2 && word[len(word)-2] == '.' && TypeOf(rune(word[len(word)-1])) == Letter
	romanLabel := lead == 0 && strings.Trim(word, "ivx") == ""
	return initials || romanLabel || slices.Contains(abbreviations, word)
}

// lastWord returns the letters, digits and periods that s ends with, narrow and in
// lower case, and the character before them, or 0. It reads only the last few.
func lastWord(s string) (word string, lead rune) {
	var letters [12]byte
	at := len(letters)
	for {
		r, size := lastFolded(s)
		if at == 0 || !isAlphanumeric(r) && r != '.' {
			return string(letters[at:]), r
		}
		at--
		letters[at], s = byte(unicode.ToLower(r)), s[:len(s)-size]
	}
}

func lastFolded(s string) (rune, int) {
	r, size := utf8.DecodeLastRuneInString(s)
	if size == 0 {
		return 0, 0
	}
	return foldWidth(r), size
}

func isGraphicASCII(r rune) bool { return '!' <= r && r <= '~' }

func isAlphanumeric(r rune) bool { return isGraphicASCII(r) && TypeOf(r) != Symbol }
