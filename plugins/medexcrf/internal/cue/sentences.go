package cue

import (
	"iter"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// longestSentence bounds the memory and the time that one sentence takes.
const longestSentence = 512

// Sentences yields where each sentence of a text starts and ends, without its last mark or the spaces around it.
// Unlike text.AppendSentences it cuts within quotations, where neither a mention nor a cue
// runs on past a full stop. A very long sentence comes in pieces, cut at a comma or a space if it has one.
func Sentences(n *text.Normalized) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		r := reader{runes: n.Runes}
		for start := 0; start < len(r.runes); {
			end, pause := start, start
			for ; end < len(r.runes) && end-start < longestSentence && !EndsSentence(r.runes, end); end++ {
				if isComma(r.runes[end]) || r.runes[end] == ' ' {
					pause = end
				}
			}
			next := end + 1
			if end-start == longestSentence {
				if pause > start+longestSentence/2 {
					end = pause
				}
				next = end
			}
			if start, end = r.trim(start, end); start < end && !yield(start, end) {
				return
			}
			start = next
		}
	}
}

// EndsSentence reports whether character i of a normalised text is a line break or a sentence's last mark.
func EndsSentence(runes []rune, i int) bool {
	switch runes[i] {
	case '\n', '。':
		return true
	case '.':
		// Not in 36.5 or H.pylori.
		return i == 0 || i+1 == len(runes) || !isAlphanumeric(runes[i-1]) || !isAlphanumeric(runes[i+1])
	}
	return false
}

func isAlphanumeric(r rune) bool { return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }
