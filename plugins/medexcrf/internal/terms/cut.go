package terms

import (
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/spelling"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Word is the characters from Start up to End.
type Word struct {
	Start, End int32
	Class      Class
	term       uint16
}

// Cut appends words that cover the characters: the longest listed word at each place, and
// between them each run of one type of character, or each symbol.
func (l *List) Cut(words []Word, runes []rune, types []text.CharType) []Word {
	unlisted := false
	for i := 0; i < len(runes); {
		end, value := l.longest(runes, types, i)
		switch {
		case end > i:
			w := Word{int32(i), int32(end), Class(value), uint16(value >> 8)}
			if w.Class == Stem {
				w.Class = Complaint
			}
			words, unlisted = append(words, w), false
		case unlisted && types[i] == types[i-1] && types[i] != text.Symbol:
			end = i + 1
			words[len(words)-1].End++
		default:
			end = i + 1
			words, unlisted = append(words, Word{Start: int32(i), End: int32(end), Class: Class(types[i])}), true
		}
		i = end
	}
	return words
}

// longest returns the end and the trie's value of the longest listed word at a place. A
// phrase may have an adverb after its particle, as お腹が少し張る has.
func (l *List) longest(runes []rune, types []text.CharType, start int) (end, found int) {
	end = start
	node := l.trie.Root()
	for i := start; i < len(runes); i++ {
		next, ok := l.trie.Step(node, l.trie.Code(runes[i]))
		if i > start+1 && isParticle(runes[i-1]) {
			if n := longestOf(adverbs(), runes[i:]); n > 0 && i+n < len(runes) {
				if past, steps := l.trie.Step(node, l.trie.Code(runes[i+n])); steps {
					next, ok, i = past, true, i+n
				}
			}
		}
		if node = next; !ok {
			break
		}
		switch value, ok := node.Value(); {
		case !ok:
		case Class(value) == Stem:
			if past := inflectionEnd(runes, i+1); past > end && (past > i+1 || mayEndBare(runes, types, past)) {
				end, found = past, value
			}
		case i >= end && (types[i] == text.Hiragana && types[start] == text.Hiragana || StandsAlone(types, start, i+1) && !splitsSymptom(runes, i+1)):
			end, found = i+1, value
		}
	}
	return end, found
}

func isParticle(r rune) bool { return r == 'が' || r == 'も' || r == 'は' || r == 'を' }

func wordTrie(words []string) func() *text.Trie {
	return sync.OnceValue(func() *text.Trie {
		trie, _ := text.NewTrie(words, nil) // only a huge list can fail
		return trie
	})
}

var (
	adverbs = wordTrie(spelling.Adverbs)
	// inflections leaves out the endings that deny, which belong to the context.
	inflections = wordTrie([]string{
		"い", "く", "かった", "さ", "そう", "る", "た", "て", "だ", "で", "む", "み", "き", "り", "う", "す", "ぶ", "び", "め",
		"いた", "いて", "った", "って", "んだ", "んで", "した", "して", "する", "ます", "ました", "します", "しました",
		"ります", "りました", "みます", "みました", "きます", "きました", "くて", "くなる", "くなった", "くなって", "くなり",
	})
)

func longestOf(trie *text.Trie, runes []rune) (longest int) {
	for length := range trie.Prefixes(runes) {
		longest = length
	}
	return longest
}

func inflectionEnd(runes []rune, stemEnd int) int {
	// In 眠れません the denial is the complaint.
	if rest := runes[stemEnd:]; runes[stemEnd-1] == 'ま' && len(rest) > 1 && rest[0] == 'せ' && rest[1] == 'ん' {
		return stemEnd + 2
	}
	return stemEnd + longestOf(inflections(), runes[stemEnd:])
}

// mayEndBare reports whether a stem that ends at a gap is a word with no inflection. It
// is not where a compound goes on, nor where its last な is that of another word.
func mayEndBare(runes []rune, types []text.CharType, gap int) bool {
	return gap == len(runes) || types[gap] != text.Kanji && types[gap] != text.Katakana && (runes[gap-1] != 'な' || types[gap] != text.Hiragana || runes[gap] == 'し')
}

// splitsSymptom is true in the middle of 症状, which the longer 感染症 would otherwise take from 感染症状.
func splitsSymptom(runes []rune, gap int) bool {
	return runes[gap-1] == '症' && gap < len(runes) && runes[gap] == '状'
}

// StandsAlone reports whether the characters from start up to end may be taken for a word. A few
// letters within a longer run of letters or katakana are chance, as ガン is in オルガン.
func StandsAlone(types []text.CharType, start, end int) bool {
	within := func(gap int) bool {
		return gap > 0 && gap < len(types) && types[gap-1] == types[gap] &&
			(types[gap] == text.Letter || types[gap] == text.Katakana && end-start < 5)
	}
	return !within(start) && !within(end)
}
