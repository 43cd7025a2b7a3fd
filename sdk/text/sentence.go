package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// AppendSentences appends the sentences of s to dst, in time linear in s. They are in
// order, cover all but white space, neither start nor end with it, and cut no grapheme cluster.
//
// A line break always ends a sentence. So does a run of 。！？．or their narrow forms, except
// between brackets or quotation marks that close on the same line; in a number, a URL, an
// abbreviation or the label of a list; and where a particle carries the sentence on.
func AppendSentences(dst []sdk.Range, s string) []sdk.Range {
	var stopBuffer [16]stop
	var openBuffer [8]bracket
	stops, open := stopBuffer[:0], openBuffer[:0]
	var depth [bracketKinds]int
	lineStart, urlEnd := 0, 0
	for at := nextMark(s, 0); at < len(s); at = nextMark(s, at) {
		r, size := foldedAt(s, at)
		kind, opens, closes := bracketOf(r)
		switch {
		case isLineBreak(r):
			dst = appendLine(dst, s[:at], lineStart, stops)
			stops, open, depth, lineStart = stops[:0], open[:0], [bracketKinds]int{}, at+size
		case r == ':' && at >= urlEnd:
			urlEnd = endOfURL(s, at+size)
		case isStop(r):
			size = skipClusters(s, at, isStop) - at
			if at >= urlEnd || s[at] >= utf8.RuneSelf || at+size == len(s) || !isGraphicASCII(rune(s[at+size])) {
				stops = append(stops, stop{start: at, end: at + size, quote: -1})
			}
		case closes && depth[kind] > 0:
			var b bracket
			for b.kind = -1; b.kind != kind; open = open[:len(open)-1] {
				b = open[len(open)-1]
				depth[b.kind]--
			}
			endsInStop := len(stops) > b.stops && stops[len(stops)-1].end == at
			stops = stops[:b.stops]
			if endsInStop {
				stops = append(stops, stop{start: at, end: at + len(firstCluster(s[at:])), quote: b.start})
			}
		case opens:
			open = append(open, bracket{kind: kind, start: at, stops: len(stops)})
			depth[kind]++
		}
		at += size
	}
	return appendLine(dst, s, lineStart, stops)
}

// A stop is a place where a sentence may end: a run of marks, or a closing bracket right after one.
type stop struct {
	start, end int
	// quote is where the closing bracket's partner stands, or -1 for a run of marks.
	quote int
}

// A bracket is one that is still open.
type bracket struct {
	kind, start int
	// stops counts the line's stops before it.
	stops int
}

// appendLine appends the sentences of the last line of s, which starts at start.
func appendLine(dst []sdk.Range, s string, start int, stops []stop) []sdk.Range {
	start = skipSpace(s, start)
	usesKuten := slices.ContainsFunc(stops, func(p stop) bool { return strings.HasPrefix(s[p.start:], "。") })
	for _, p := range stops {
		if p.start < start || !p.endsSentence(s, start, usesKuten) {
			continue
		}
		end := skipClusters(s, p.end, trailsStop)
		dst = append(dst, sdk.Range{Start: start, End: end})
		start = skipSpace(s, end)
	}
	if start == len(s) {
		return dst
	}
	end := len(strings.TrimRightFunc(s, unicode.IsSpace))
	// A few characters of other scripts take the space after them into their cluster.
	if r, size := utf8.DecodeLastRuneInString(s[:end]); end < len(s) && !isPlain(r) {
		end += len(firstCluster(s[end-size:])) - size
	}
	return append(dst, sdk.Range{Start: start, End: end})
}

// markLeads holds the first bytes of the characters that AppendSentences looks at.
var markLeads = func() (leads [256]bool) {
	for _, b := range []byte("\n\v\f\r.!?:\"()[]{}\xC2\xE2\xE3\xEF") {
		leads[b] = true
	}
	return leads
}()

// nextMark skips letters, digits, kana and kanji.
func nextMark(s string, at int) int {
	for at < len(s) {
		b := s[at]
		if b&0xF0 == 0xE0 && at+2 < len(s) {
			// From ぁ to U+EFFF there is no mark, and the comma 、 is none.
			if lead := uint(b)<<8 | uint(s[at+1]); lead-0xE381 < 0xEF00-0xE381 || lead == 0xE380 && s[at+2] == "、"[2] {
				at += 3
				continue
			}
		}
		if markLeads[b] {
			break
		}
		at++
	}
	return at
}

// foldedAt returns the character at s[at:] in the width that normalising gives it, or 0 at the end.
func foldedAt(s string, at int) (rune, int) {
	r, size := firstRune(s[at:])
	if size == 0 {
		return 0, 0
	}
	return foldWidth(r), size
}

func foldWidth(r rune) rune {
	if isPlain(r) {
		return plainChars[r].folded()
	}
	if '｡' <= r && r <= '･' {
		return [...]rune{'。', '「', '」', '、', '・'}[r-'｡']
	}
	if 'ｦ' <= r && r <= 'ﾟ' {
		return 'ア' // only its type matters to a sentence
	}
	return r
}

func isStop(r rune) bool {
	switch r {
	case '。', '.', '!', '?', '‼', '⁇', '⁈', '⁉':
		return true
	}
	return false
}

// trailsStop reports characters that stay with the sentence whose stop they follow.
func trailsStop(r rune) bool {
	_, opens, closes := bracketOf(r)
	return closes && !opens || isStop(r) || !isPlain(r) && isInvisible(r)
}

var brackets = [...][2]rune{
	{'(', ')'}, {'「', '」'}, {'『', '』'}, {'[', ']'}, {'{', '}'}, {'【', '】'}, {'〈', '〉'}, {'《', '》'},
	{'〔', '〕'}, {'〖', '〗'}, {'“', '”'}, {'‘', '’'}, {'〝', '〟'}, {'«', '»'}, {'"', '"'},
}

const bracketKinds = len(brackets)

func bracketOf(r rune) (kind int, opens, closes bool) {
	if r == '。' || r >= 'ぁ' || r == 0 {
		return 0, false, false
	}
	for kind, pair := range &brackets {
		if r == pair[0] || r == pair[1] {
			return kind, r == pair[0], r == pair[1]
		}
	}
	return 0, false, false
}

// skipClusters skips the grapheme clusters whose first character is wanted.
func skipClusters(s string, at int, wanted func(rune) bool) int {
	for at < len(s) {
		if r, _ := foldedAt(s, at); !wanted(r) {
			break
		}
		at += len(firstCluster(s[at:]))
	}
	return at
}

func skipSpace(s string, at int) int {
	for at < len(s) {
		if r, _ := firstRune(s[at:]); !unicode.IsSpace(r) {
			break
		}
		cluster := firstCluster(s[at:])
		if !isBlank(cluster) {
			break
		}
		at += len(cluster)
	}
	return at
}

// endOfURL returns the end of the URL whose colon ends at the given byte, or that byte if there is none.
func endOfURL(s string, at int) int {
	if !strings.HasPrefix(s[at:], "//") {
		return at
	}
	if length := strings.IndexFunc(s[at:], func(r rune) bool { return unicode.IsSpace(r) || r == '。' || r == '、' }); length >= 0 {
		return at + length
	}
	return len(s)
}
