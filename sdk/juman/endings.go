package juman

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A form is a class of inflections, as a bit.
type form uint8

const (
	plain       form = 1 << iota // 行く, 行った, 高い, 静かな
	stem                         // 行き, 行か, 静か, and any word that does not inflect
	gerund                       // 行って, 静かで
	adverbial                    // 高く
	contracted                   // 静かじゃ
	provisional                  // 行けば, 行ったら, なくちゃ
	anyForm     form = 1<<iota - 1
)

// An effect is what an ending does to the negation that has been read before it.
type effect uint8

const (
	keeps effect = iota
	flips
	// cancels is for an ending that completes a negation, as ならない does なければ. It matches only after one.
	cancels
)

// An ending is a construction that follows a predicate. It is matched by its spelling,
// since the corpora and segmenters cut such words in many ways.
type ending struct {
	// after holds the forms that the word before it may have.
	after    form
	modality string
	negation effect
	// spellings are separated by spaces. In one, (a|b) stands for either, and $ for the end of the sentence.
	// One may stop within a word, which is then part of the ending.
	spellings string
}

const (
	// not starts any form of a negation.
	not = "(ない|なく|なかっ|無い|無く|ません|ねー|ねえ|ん|ず|ぬ)"
	// isNot is the same for the negation of ある.
	isNot = "(ない|なく|なかっ|なさ|無い|無く|無かっ|ありません|ございません|ねー|ねえ)"
	// mustNot follows what is forbidden.
	mustNot = "((なら|なり|いけ|行け|いか)" + not + "|だめ|ダメ|駄目|あかん)"
	asks    = "(か|かな|かね|かしら|ですか|の？|の?|？|?)"
)

// Of the endings that match, the longest holds, and of equally long ones the first.
var endings = []ending{
	{anyForm, "", keeps, "(だけ|ばかり|のみ)(で|では|じゃ)なく のみならず に(も|)(かかわら|関わら|拘わら)ず に(すぎ|過ぎ|ほかなら|他なら|ほかなり|他なり)" + not},
	{gerund, "", keeps, "(なら|なり|たまら|たまり)" + not + " (しかた|仕方|しょう|しようが)(が|)" + isNot + " やまない"},
	{anyForm, "", cancels, "(に|)は(い|お)られ" + not + " (に|)いられ" + not},
	{plain, "", keeps, "こと(が|は|も)(でき|出来) よう(に|な) みたい(に|な) と(とも|共|同時)に"},
	{plain, "", flips, "(こと|わけ|訳|はず|筈|ためし)(が|は|も|など)" + isNot + " (わけ|訳|はず)" + isNot + " (わけ|訳|の|ん)(では|でも|じゃ)" + isNot + " ことなく"},
	{gerund | adverbial | contracted, "", flips, "(は|も|)(ない|なく|なかっ|なさ|無い|無く|無かっ|ねー|ねえ|ねぇ) (は|も)(ありません|ございません)"},
	{adverbial | contracted, "", flips, "ありません ございません ないし"},

	{anyForm, Possible, keeps, "(の|ん|)かも(しれ|知れ)" + not + " (の|ん|)かも に(違い|ちがい|相違)" + isNot + " だろ でしょ であろ かと(思|おも|考え)"},
	{plain, Possible, keeps, "はず 筈 よう(だ|で|$) みたい(だ|で|$|よ|ね) っぽ 気が(する|し) 模様 見込み 見通し 予定 (疑い|容疑)(で|が|も) " +
		"(可能性|恐れ|おそれ|懸念|見方)(が|も|は|)(ある|あり|あっ|高|強) (もの|)と(思|おも|考え|みられ|見られ|推測|推定|予想|予測|疑わ)"},
	{plain, Possible, flips, "(可能性|恐れ|おそれ)(が|も|は)(" + isNot + "|低) と(は|も)(限ら|限り|かぎら|言え|いえ|思え)" + not},
	{stem, Possible, keeps, "そう(だ|で|な|に|$) かね" + not},
	{stem, Possible, flips, "そう(に|も|にも)" + isNot},
	{anyForm, Possible, keeps, "(の|ん|)(では|じゃ|は|)ないかと(思|おも|考え)"},

	{plain, Hearsay, keeps, "そう(だ|で|$) との(こと|事|話|噂|報道) (ん|)だって(よ|さ|ね|)$ って(よ|さ|)$ と(いう|言う|いいます)$ と(いう|言う|の)(こと|話|噂|うわさ)(だ|です|が) " +
		"(と|って)(いわれ|言われ|され|伝え|報じ|報道|聞い|聞き|聞く|噂|言っ|いっている|述べ|話し|語っ)"},
	{plain | stem, Hearsay, keeps, "らし(い|く|かっ)"},

	{anyForm, Question, keeps, "(の|ん|)(では|じゃ|じゃあ)(ない|ありません)(の|ん|だろう|でしょう|)" + asks + " ません(か|？|?) (の|ん|)(だろう|でしょう)か かどうか か否か かしら っけ ？ ?"},
	{contracted, Question, keeps, "(ない|ありません)(の|ん|だろう|でしょう|)" + asks},
	{gerund | adverbial, Question, keeps, "はないか はない(だろう|でしょう)か"},
	{anyForm, "", keeps, "(ん|)じゃん"},

	{plain, Condition, keeps, "(の|ん|)なら (の|ん)(であれば|だったら|でしたら) と(すれば|したら|しても|すると) 場合 限り かぎり"},
	{gerund, Condition, keeps, "も"},

	{stem, Wish, keeps, "たが(る|っ|り|ら)"},
	{gerund, Wish, keeps, "(ほし|欲し)(い|く|かっ) (もらい|いただき|頂き)た(い|く|かっ)"},
	{plain, Wish, keeps, "つもり と(いい|良い|よい)(な|の|ね|です|けど|$) (こと|の)を(願|望|祈|期待|希望) ように$ ように(と|)(祈|願)"},
	{provisional, Wish, keeps, "(いい|良い|よい)(な|のに) (よかった|良かった)"},

	{anyForm, Request, keeps, "(ください|下さい)($|ませ|ね|よ|、|と|」) (ちょうだい|頂戴)$ なさい 願います"},
	{gerund | stem, Request, keeps, "(くれ|もらえ|貰え|いただけ|頂け|ください|下さい)(る|ます|ない|ません|ないでしょう|ますでしょう|ないだろう)" + asks +
		" (いただけ|頂け|もらえ)(れば|ますと|ると) (いただき|頂き|ください)ますよう"},
	{plain, Request, keeps, "よう(に|)(、|)(お願い|おねがい|願い|頼|求め|要請|依頼|指示|命じ)"},

	{anyForm, Obligation, keeps, "べき べし"},
	{plain, Obligation, keeps, "しか" + isNot + " ほか" + isNot + " (必要|義務)(が|も|)(ある|あり|あっ) ことが(必要|求められ) (ほう|方)が(いい|よい|良い|よかっ|良かっ)"},
	{plain, Obligation, flips, "(必要|義務)(が|も|は|)" + isNot + " べからず"},
	{anyForm, Obligation, cancels, "(は|と|)" + mustNot + " を(得|え)" + not},
	{gerund, Obligation, flips, "は" + mustNot},
	{provisional, Obligation, flips, mustNot},
	{gerund, Possible, keeps, "も(いい|よい|良い|かまわない|構わない|かまいません|構いません)"},
}

// A spelling is one way to write an ending.
type spelling struct {
	text  string
	final bool
	*ending
}

// spellingsByStart lists the spellings that start with each character, the longest first.
var spellingsByStart = sync.OnceValue(func() map[rune][]spelling {
	index := map[rune][]spelling{}
	for i := range endings {
		for pattern := range strings.FieldsSeq(endings[i].spellings) {
			texts, _ := expand(pattern)
			for _, text := range texts {
				text, final := strings.CutSuffix(text, "$")
				first, _ := utf8.DecodeRuneInString(text)
				index[first] = append(index[first], spelling{text, final, &endings[i]})
			}
		}
	}
	for _, list := range index {
		slices.SortStableFunc(list, func(a, b spelling) int { return len(b.text) - len(a.text) })
	}
	return index
})

// expand returns the strings that a pattern stands for, up to its first unopened parenthesis, and what follows that.
func expand(pattern string) (texts []string, rest string) {
	open := []string{""}
	for pattern != "" && pattern[0] != ')' {
		var parts []string
		switch pattern[0] {
		case '|':
			texts, open, pattern = append(texts, open...), []string{""}, pattern[1:]
			continue
		case '(':
			parts, pattern = expand(pattern[1:])
		default:
			end := strings.IndexAny(pattern+")", "(|)")
			parts, pattern = []string{pattern[:end]}, pattern[end:]
		}
		var longer []string
		for _, text := range open {
			for _, part := range parts {
				longer = append(longer, text+part)
			}
		}
		open = longer
	}
	return append(texts, open...), strings.TrimPrefix(pattern, ")")
}
