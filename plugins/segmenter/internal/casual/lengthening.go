package casual

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// kanaRows holds the hiragana of each vowel. The first four rows have the same consonants at the same places.
var kanaRows = [5][]rune{
	[]rune("あかがさざただなはばぱまらやわゃぁ"), []rune("おこごそぞとどのほぼぽもろよをょぉ"), []rune("うくぐすずつづぬふぶぷむるゆゔゅぅ"),
	[]rune("えけげせぜてでねへべぺめれえぇぇぇ"), []rune("いきぎしじちぢにひびぴみりぃ"),
}

const (
	rowA = iota
	rowO
	rowU
	rowE
)

// longVowels holds the kana that usually spells the long vowel of each row.
var longVowels = [5]rune{'あ', 'う', 'う', 'い', 'い'}

// vowelOf returns the row of a hiragana and its place there, or -1.
func vowelOf(r rune) (row, place int) {
	for row, kana := range kanaRows {
		if place := slices.Index(kana, r); place >= 0 {
			return row, place
		}
	}
	return -1, -1
}

// drawsOut reports whether a character may do no more than lengthen the one before it.
func drawsOut(before, r rune) bool {
	switch r {
	case 'ー', '~':
		return text.TypeOf(before) == text.Hiragana || text.TypeOf(before) == text.Kanji
	case 'ぁ', 'ぃ', 'ぅ', 'ぇ', 'ぉ':
		row, _ := vowelOf(before)
		small, _ := vowelOf(r)
		return row == small || row == rowO && small == rowU
	}
	return false
}

// LooksLengthened reports whether Shorten might change a normalised word.
func LooksLengthened(word string) bool {
	var before rune
	return strings.ContainsFunc(word, func(r rune) bool {
		looks := drawsOut(before, r)
		before = r
		return looks
	})
}

// Shorten respells drawn-out words as the lexicon has them: すごーーい as すごい, ありがとー as ありがとう and すげー as すごい.
// The characters that it drops are counted to the one before. It leaves alone each mark for which isListed is true.
func Shorten(t *text.Normalized, lex *lexicon.Lexicon, isListed func(chars []rune, at int) bool) {
	runes, kept, inTildes := t.Runes, 0, false
	original := slices.Clone(runes)
	keep := func(from int, r rune) {
		t.Plain = t.Plain && r == original[from]
		t.Runes[kept], t.Types[kept], t.Starts[kept], t.Ends[kept] = r, text.TypeOf(r), t.Starts[from], t.Ends[from]
		kept++
	}
	for at := 0; at < len(runes); {
		end := at
		for kept > 0 && end < len(runes) && drawsOut(original[at-1], original[end]) && t.CanCut(end+1) && t.Starts[end] == t.Ends[end-1] {
			end++
		}
		var with []rune
		if end > at && !isListed(original, at) && (original[at] != '~' || !inTildes && tildeLengthens(original, at, end)) {
			with = respell(lex, runes[max(0, kept-reach):kept], original[at], original[end:min(len(runes), end+reach)])
		}
		if with == nil {
			// A pair of tildes sets off a subtitle.
			inTildes = inTildes != (original[at] == '~' && end == at)
			for last := max(end, at+1); at < last; at++ {
				keep(at, original[at])
			}
			continue
		}
		t.Plain = t.Plain && with[0] == t.Runes[kept-1] && len(with)-1 == end-at
		if t.Runes[kept-1] = with[0]; len(with) > 1 {
			keep(at, with[1])
		}
		t.Ends[kept-1], at = t.Ends[end-1], end
	}
	t.Runes, t.Types, t.Starts, t.Ends = t.Runes[:kept], t.Types[:kept], t.Starts[:kept], t.Ends[:kept]
}

// tildeLengthens reports whether a run of marks that starts with a tilde is no sign of a range, as in 3つ~5つ and 朝~夕方.
func tildeLengthens(chars []rune, start, end int) bool {
	if end == len(chars) {
		return true
	}
	next := text.TypeOf(chars[end])
	return next == text.Hiragana || text.TypeOf(chars[start-1]) == text.Hiragana && next < text.Digit
}

// reach is how many characters on each side of a mark may belong to its word.
const reach = 8

// respell returns what the last character before a mark and the mark itself stand for, or nil to
// leave them. It takes the spelling that makes the longest known word, and of equals the first.
func respell(lex *lexicon.Lexicon, before []rune, mark rune, after []rune) (best []rune) {
	last, most := before[len(before)-1], 0
	var window []rune
	try := func(with []rune, script func(rune) rune, suits func(end int, class lexicon.Class) bool) {
		window = append(append(append(window[:0], before[:len(before)-1]...), with...), after...)
		for i, r := range window {
			window[i] = script(r)
		}
		for start := range before {
			for length, entry := range lex.Trie.Prefixes(window[start:]) {
				class, end := lex.Classes[entry], start+length-(len(before)-1)
				// A dropped mark counts as a character, and a word of the corpus, or a fused adjective, as one and a half more.
				score := 2 * (length + 2 - len(with))
				if class.Seen() || with[0] != last {
					score += 3
				}
				if class != 0 && end >= len(with) && score > most && suits(end, class) {
					best, most = with, score
				}
			}
		}
	}
	same, always := func(r rune) rune { return r }, func(int, lexicon.Class) bool { return true }
	isAdjective := func(end int, class lexicon.Class) bool {
		return end == 2 && strings.HasPrefix(lex.Value(class.Tag(), "pos"), "形容詞")
	}
	row, place := vowelOf(last)
	if row < 0 && text.TypeOf(last) == text.Kanji {
		// Only an ending may be drawn out from its kanji, as in 寒ーい. Otherwise the mark is likelier a dash.
		try([]rune{last}, same, func(end int, _ lexicon.Class) bool { return end > 1 && text.TypeOf(after[0]) == text.Hiragana })
		return best
	}
	try([]rune{last, mark}, same, always)
	if mark == '~' {
		try([]rune{last, 'ー'}, same, always)
	}
	if mark == 'ー' {
		// けーき is a loanword in hiragana, and not けいき.
		try([]rune{last, mark}, lexicon.Katakana, func(end int, class lexicon.Class) bool { return end > 2 && class.Seen() })
	}
	if row == rowE {
		for _, fused := range []int{rowA, rowO, rowU} {
			try([]rune{kanaRows[fused][place], 'い'}, same, isAdjective)
		}
	}
	if row >= 0 {
		try([]rune{last, longVowels[row]}, same, always)
	}
	try([]rune{last}, same, always)
	return best
}
