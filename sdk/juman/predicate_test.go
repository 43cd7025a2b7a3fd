package juman

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// words gives the pos, subpos, cform and lemma of a word. Any other is a common noun.
var words = map[string]string{
	"行く": "動詞 * 基本形", "行か": "動詞 * 未然形 行く", "行き": "動詞 * 基本連用形 行く", "行った": "動詞 * タ形 行く", "行って": "動詞 * タ系連用テ形 行く",
	"行けば": "動詞 * 基本条件形 行く", "行け": "動詞 * 命令形 行く", "行こう": "動詞 * 意志形 行く", "追い": "動詞 * 基本連用形 追う", "待ち": "動詞 * 基本連用形 待つ",
	"すすめ": "動詞 * 基本連用形 すすめる", "し": "動詞 * 基本連用形 する", "する": "動詞 * 基本形", "いたし": "動詞 * 基本連用形 いたす", "ある": "動詞 * 基本形",
	"しれ": "動詞 * 未然形 しれる", "なら": "動詞 * 未然形 なる", "でき": "動詞 * 未然形 できる", "得": "動詞 * 未然形 得る", "思う": "動詞 * 基本形",
	"いう": "動詞 * 基本形", "開く": "動詞 * 基本形", "出した": "動詞 * タ形 出す", "ください": "動詞 * 命令形 くださる",
	"高く": "形容詞 * 基本連用形 高い", "好きで": "形容詞 * ダ列タ系連用テ形 好きだ", "無い": "形容詞 * 基本形", "ほしい": "形容詞 * 基本形", "いけない": "形容詞 * 基本形",
	"かけた": "接尾辞 動詞性接尾辞 タ形 かける", "ます": "接尾辞 動詞性接尾辞 基本形", "ませ": "接尾辞 動詞性接尾辞 未然形 ます", "せ": "接尾辞 動詞性接尾辞 未然形 せる",
	"られた": "接尾辞 動詞性接尾辞 タ形 られる", "くれ": "接尾辞 動詞性接尾辞 未然形 くれる",
	"ない": "接尾辞 形容詞性述語接尾辞 基本形", "なく": "接尾辞 形容詞性述語接尾辞 基本連用形 ない", "なければ": "接尾辞 形容詞性述語接尾辞 基本条件形 ない",
	"なきゃ": "接尾辞 形容詞性述語接尾辞 音便条件形２ ない", "たい": "接尾辞 形容詞性述語接尾辞 基本形", "そうだ": "接尾辞 形容詞性述語接尾辞 基本形",
	"ん": "助動詞 * 基本形 ぬ", "ざる": "助動詞 * 文語連体形 ぬ", "らしい": "助動詞 * 基本形", "だろう": "助動詞 * 基本形", "べきだ": "助動詞 * 基本形",
	"じゃ": "判定詞 * ダ列タ系連用ジャ形 だ", "で": "判定詞 * ダ列タ系連用テ形 だ", "連絡": "名詞 サ変名詞", "お": "接頭辞", "ご": "接頭辞",
	"は": "助詞", "も": "助詞", "か": "助詞", "かも": "助詞", "しか": "助詞", "だけ": "助詞", "だって": "助詞", "な": "助詞", "ねー": "助詞",
	"が": "助詞 格助詞", "を": "助詞 格助詞", "と": "助詞 格助詞", "。": "特殊 句点", "？": "特殊 記号", "」": "特殊 括弧終",
}

// tagged returns the grammar of words with spaces between them, and the place of the one that starts with *.
func tagged(t *testing.T, sentence string) (g *Grammar, head int) {
	t.Helper()
	d, end := &sdk.Document{Text: strings.NewReplacer(" ", "", "*", "").Replace(sentence)}, 0
	tokens := d.NewLayer(sdk.LayerSpec{Name: "tokens"})
	for i, word := range strings.Fields(sentence) {
		word, marked := strings.CutPrefix(word, "*")
		if marked {
			head = i
		}
		token := tokens.Add(end, end+len(word))
		for j, value := range strings.Fields(cmp.Or(words[word], "名詞 普通名詞")) {
			token.SetString([]string{"pos", "subpos", "cform", "lemma"}[j], strings.Trim(value, "*"))
		}
		end = token.End
	}
	s, err := NewSyntax(d)
	if err != nil {
		t.Fatal(err)
	}
	return NewGrammar(s), head
}

func TestPredicate(t *testing.T) {
	for sentence, want := range map[string]string{
		"行った 。": "行く fact", "追い かけた": "追いかける fact", "走り *出した": "走り出す fact", "ご *連絡 いたし ます": "連絡する fact",
		"お *すすめ し ませ ん": "おすすめする not fact", "お *待ち ください 。": "待つ request", "行か せ られた": "行く causative-passive fact",

		"行か ねー 。": "行く not fact", "高く ない し": "高い not fact", "好きで は 無い": "好きだ not fact", "学生 じゃ ない 。": "学生だ not fact",
		"行く こと が でき ない": "行く not fact", "行った こと が 無い": "行く not fact", "行か なく は ない": "行く fact",
		"行く だけ で なく": "行く fact", "彼 しか *行か ない": "行く fact", "水 しか *無い": "ある fact",

		"行く かも しれ ない": "行く possible", "行か ない かも": "行く not possible", "行く だろう": "行く possible", "行き そうだ": "行く possible",
		"行く 恐れ が ある": "行く possible", "行く と 思う": "行く possible",
		"学生 で は ない かも しれ ない": "学生だ not possible",
		"行く そうだ":             "行く hearsay", "行く らしい": "行く hearsay", "行く ん だって 。": "行く hearsay", "行った 」 と いう 。": "行く hearsay", "行く と いう 人": "行く fact",
		"行った か 。": "行く question", "行く ？": "行く question", "学生 じゃ ない ？": "学生だ question", "行く だろう か": "行く question",
		"行けば": "行く condition", "行く と 開く": "行く condition", "行って も": "行く condition", "行って もの を": "行く fact",
		"行き たい": "行く wish", "行き たい と 思う": "行く wish", "行って ほしい": "行く wish", "行こう": "行く wish",
		"行け": "行く request", "行って 。": "行く request", "行く な 。": "行く not request", "行った な 。": "行く fact", "行って くれ ない ？": "行く request",
		"行か なければ なら ない": "行く obligation", "行か なきゃ 。": "行く obligation", "行か ざる を 得 ない": "行く obligation",
		"行く べきだ": "行く obligation", "行って は いけない": "行く not obligation", "行か なければ 開く": "行く not condition",
	} {
		g, head := tagged(t, sentence)
		p := g.Predicate(head)
		got := strings.NewReplacer(" false", "", "true", "not", " active", "").Replace(fmt.Sprint(p.Lemma, " ", p.Negated, " ", p.Voice, " ", p.Modality))
		if got != want {
			t.Errorf("%s: got %s, want %s", sentence, got, want)
		}
	}
}

func TestAnAuxiliaryIsPartOfItsPredicate(t *testing.T) {
	for sentence, want := range map[string]int{"好きで は 無い 。": 3, "行か ざる を 得 ない": 5, "行く 恐れ が ある": 1, "行く と 思う": 1} {
		if g, head := tagged(t, sentence); g.Predicate(head).End != want {
			t.Errorf("%s: the predicate ends before word %d, want %d", sentence, g.Predicate(head).End, want)
		}
	}
}

func TestExpand(t *testing.T) {
	if got, _ := expand("a(b|(c|d)e|)f|g"); !slices.Equal(got, []string{"abf", "acef", "adef", "af", "g"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnyWordsGiveAPredicate(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		sentence := rapid.SliceOfN(rapid.SampledFrom(append(slices.Sorted(maps.Keys(words)), "水")), 1, 8).Draw(r, "words")
		g, _ := tagged(t, strings.Join(sentence, " "))
		for head := range sentence {
			if p := g.Predicate(head); p.Lemma == "" || p.End <= head || p.End > len(sentence) {
				r.Fatalf("word %d gives %+v", head, p)
			}
			g.NounPhrase(head, len(sentence)-1)
		}
	})
}
