package rpc

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const (
	// A quotation is two Japanese characters of a text, or ten of ASCII, or one Japanese character that stands alone.
	quotationWeight = 10
	nonASCIIWeight  = 5
	longestMessage  = 1000
)

func redact(message string, docs []*sdk.Document) string { return redactTexts(message, textsOf(docs)) }

// redactTexts makes one line of a plugin's message, with "[text]" for whatever it quotes of the texts.
func redactTexts(message string, texts []string) string {
	if len(message) > longestMessage {
		message = strings.ToValidUTF8(message[:longestMessage], "") + "…"
	}
	all := strings.Join(texts, "\x00")
	var out strings.Builder
	quotedTo := -1
	for start, first := range message {
		switch end := quotationEnd(message, start); {
		case end > start && strings.Contains(all, message[start:end]):
			if start > quotedTo {
				out.WriteString("[text]")
			}
			quotedTo = max(quotedTo, end)
		case start < quotedTo:
		case unicode.IsControl(first):
			out.WriteByte(' ')
		default:
			out.WriteRune(first)
		}
	}
	return out.String()
}

// quotationEnd returns the end of the shortest piece from start that would count as a quotation, or start if there is none.
func quotationEnd(message string, start int) int {
	isASCII := func(i int) bool { return i < 0 || i >= len(message) || message[i] < utf8.RuneSelf }
	end, weight := start, 0
	for end < len(message) && weight < quotationWeight {
		_, size := utf8.DecodeRuneInString(message[end:])
		if weight++; size > 1 {
			weight += nonASCIIWeight - 1
			if end == start && isASCII(start-1) && isASCII(end+size) {
				return end + size
			}
		}
		end += size
	}
	if weight < quotationWeight {
		return start
	}
	return end
}
