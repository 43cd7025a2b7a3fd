// Package juman knows the tags of JUMAN's standard, which the Kyoto University corpora use. It finds head words
// and noun phrases, reads a predicate's dictionary form, negation, voice and modality, maps the tags to Universal
// Dependencies, and reads the JUMAN dictionary.
package juman

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Standard is the name of JUMAN's standard in a [sdk.LayerSpec].
const Standard = "juman"

// PartsOfSpeech returns the values of a token's attribute "pos".
func PartsOfSpeech() []string {
	return strings.Fields("名詞 動詞 形容詞 判定詞 助動詞 指示詞 副詞 助詞 接続詞 連体詞 感動詞 接頭辞 接尾辞 特殊 未定義語")
}

// headRank orders parts of speech by their claim to be a base phrase's head word.
func headRank(pos string) int {
	switch pos {
	case "助詞", "特殊":
		return 0
	case "助動詞", "判定詞", "接頭辞", "接尾辞":
		return 1
	}
	return contentWord
}

const contentWord = 2

// HeadWord returns the token that stands for the base phrase of tokens first up to end.
func HeadWord(pos []string, first, end int) int {
	head := first
	for i := first; i < end; i++ {
		if headRank(pos[i]) > headRank(pos[head]) {
			head = i
		}
	}
	return head
}

// Predicative reports whether a token makes its base phrase a predicate even in mid-sentence.
func Predicative(token sdk.Span) bool {
	pos := token.String("pos")
	return pos == "動詞" || pos == "形容詞" || pos == "判定詞" || pos == "接尾辞" && token.String("ctype") != ""
}

// Omissible reports whether token i is a particle that speech can leave out and still be clear: the が, を or は
// after a noun and before a word that could not form a compound with it, as in ケーキ（を）買った.
func Omissible(tokens *sdk.Layer, i int) bool {
	if i == 0 || i+1 == tokens.Len() || tokens.At(i).String("pos") != "助詞" || !slices.Contains([]string{"が", "を", "は"}, tokens.At(i).Text()) {
		return false
	}
	before, after := tokens.At(i-1).String("pos"), tokens.At(i+1)
	return before == "指示詞" ||
		before == "名詞" && after.String("lemma") != "する" && slices.Contains([]string{"動詞", "形容詞", "副詞", "指示詞"}, after.String("pos"))
}

// AppendBasePhrases cuts a bunsetsu into base phrases, each with one content word and with the next as its head.
// A marked token, such as a predicate or an argument, becomes a head word whatever its part of speech.
func (s *Syntax) AppendBasePhrases(base []Bunsetsu, u Bunsetsu, marked map[int]bool) []Bunsetsu {
	first, head := u.First, u.First
	for t := first + 1; t < u.End; t++ {
		rank, best := headRank(s.POS[t]), headRank(s.POS[head])
		startsWord := rank == contentWord || s.POS[t] == "接頭辞"
		if best == contentWord && startsWord || marked[t] && rank <= best || marked[head] && rank > best {
			base = append(base, Bunsetsu{First: first, End: t, Head: len(base) + 1})
			first, head = t, t
		} else if rank > best {
			head = t
		}
	}
	return append(base, Bunsetsu{First: first, End: u.End})
}
