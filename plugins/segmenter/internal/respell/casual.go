package respell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
)

// kanaWord returns a word from its text, part of speech, subdivision, conjugation type and form, and lemma, with * for none.
func kanaWord(fields string) word {
	f := append(strings.Split(strings.ReplaceAll(fields, "*", ""), " "), make([]string, 5)...)
	w := word{text: f[0], Tags: corpus.Tags{POS: f[1], Subpos: f[2], CType: f[3], CForm: f[4], Lemma: f[5], Reading: f[0]}}
	if w.Lemma == "" {
		w.Lemma = w.text
	}
	return w
}

// pick returns one of some phrases, which bars part. Plus signs part the words of a phrase.
func (r *respeller) pick(phrases string) (words []word) {
	all := strings.Split(phrases, "|")
	for fields := range strings.SplitSeq(all[r.random.IntN(len(all))], "+") {
		if fields != "" {
			words = append(words, kanaWord(fields))
		}
	}
	return words
}

const (
	nai       = "ない 接尾辞 形容詞性述語接尾辞 イ形容詞アウオ段 基本形"
	negations = nai + "|" + nai + "|" + nai + "|" + nai + "|" + nai +
		"|ん 助動詞 * 助動詞ぬ型 音便基本形 ぬ|へん 助動詞 * 助動詞ぬ型 音便基本形 ぬ|ねえ 接尾辞 形容詞性述語接尾辞 イ形容詞アウオ段 基本形 ない"
	copulas = "だ 判定詞 * 判定詞 基本形|だ 判定詞 * 判定詞 基本形|や 判定詞 * 判定詞 ヤ列基本形 だ|っす 判定詞 * 判定詞 デス列基本形 だ|" +
		"だった 判定詞 * 判定詞 ダ列タ形 だ|だろ 判定詞 * 判定詞 ダ列基本省略推量形 だ|やろ 判定詞 * 判定詞 ヤ列基本省略推量形 だ|" +
		"じゃ 判定詞 * 判定詞 ダ列タ系連用ジャ形 だ+" + nai + "|な 判定詞 * 判定詞 ダ列基本連体形 だ+んだ 助動詞 * ナ形容詞 基本形"
	endings = "||よ 助詞 終助詞|ね 助詞 終助詞|よ 助詞 終助詞+ね 助詞 終助詞|な 助詞 終助詞|わ 助詞 終助詞|ぞ 助詞 終助詞|" +
		"し 助詞 接続助詞|し 助詞 接続助詞|けど 助詞 接続助詞|から 助詞 接続助詞|って 助詞 副助詞"
	verbEndings = endings + "|んだ 助動詞 * ナ形容詞 基本形|んだ 助動詞 * ナ形容詞 基本形+けど 助詞 接続助詞|じゃん 助詞 終助詞|かも 助詞 接続助詞|" +
		"か 助詞 接続助詞+な 助詞 終助詞|の 助詞 終助詞|ねん 助詞 終助詞|やん 助詞 終助詞|もん 助詞 終助詞|っす 助動詞 * 無活用型 基本形 です|" +
		"でしょ 助動詞 * 助動詞だろう型 デス列基本省略推量形 だろう|だろ 助動詞 * 助動詞だろう型 ダ列基本省略推量形 だろう|やろ 助詞 終助詞|みたい 助動詞 * ナ形容詞 語幹 みたいだ"
)

func isPolite(w word) bool {
	return w.Lemma == "ます" || strings.HasPrefix(w.CForm, "デス列") || w.text == "です"
}

// withEnding returns a word with other last kana, in its text and its reading.
func (w word) withEnding(old, ending, form string) word {
	reading, _, _ := strings.Cut(w.Reading, "/")
	w.text, w.Reading, w.CForm = strings.TrimSuffix(w.text, old)+ending, strings.TrimSuffix(reading, old)+ending, form
	return w
}

// consonantEndings holds, for the last kana of a verb before ます, those of its plain present, negative and past.
var consonantEndings = map[string][3]string{
	"い": {"う", "わ", "った"}, "き": {"く", "か", "いた"}, "ぎ": {"ぐ", "が", "いだ"}, "し": {"す", "さ", "した"}, "ち": {"つ", "た", "った"},
	"に": {"ぬ", "な", "んだ"}, "び": {"ぶ", "ば", "んだ"}, "み": {"む", "ま", "んだ"}, "り": {"る", "ら", "った"},
}

// The plain forms, as indexes of the endings.
const (
	present = iota
	negative
	past
)

// plain returns another form of a verb that stands before ます.
func (w word) plain(form int) (_ word, ok bool) {
	name, last := [...]string{"基本形", "未然形", "タ形"}[form], w.text[max(0, len(w.text)-len("い")):]
	switch endings, isKnown := consonantEndings[last]; {
	case w.CForm != "基本連用形":
	case w.CType == "母音動詞":
		return w.withEnding("", [...]string{"る", "", "た"}[form], name), true
	case w.CType == "サ変動詞":
		return w.withEnding("し", [...]string{"する", "し", "した"}[form], [...]string{"基本形", "基本連用形", "タ形"}[form]), true
	case w.CType == "子音動詞カ行促音便形" && form == past:
		return w.withEnding(last, "った", name), true
	case strings.HasPrefix(w.CType, "子音動詞") && w.CType != "子音動詞ラ行イ形" && isKnown && (form != negative || w.Lemma != "ある"):
		return w.withEnding(last, endings[form], name), true
	}
	return w, false
}

// casual returns a clause as it might be said to a friend.
func (r *respeller) casual(clause []word) []word {
	return r.contract(r.dropPoliteness(clause))
}

func (r *respeller) dropPoliteness(clause []word) (out []word) {
	for i := 0; i < len(clause); i++ {
		w, last, rest := clause[i], len(out)-1, clause[i:]
		next := func(n int) (w word) {
			if i+n < len(clause) {
				w = clause[i+n]
			}
			return w
		}
		endsWith := verbEndings
		switch form := slices.Index([]string{"ます", "ませ", "ました"}, w.text); {
		case last < 0:
			out = append(out, w)
			continue
		case w.Lemma == "ます" && form >= 0 && (form != negative || next(1).text == "ん" && next(2).text != "でした"):
			if form == present && r.chance(0.25) {
				form = negative + r.random.IntN(2)
			} else if form == negative {
				i++
			}
			verb, ok := out[last].plain(form)
			if !ok {
				return append(out, rest...)
			}
			if out[last] = verb; form == negative {
				out = append(out, r.pick(negations)...)
			}
		case w.text == "です" && w.POS == "判定詞":
			out, endsWith = append(out, r.pick(copulas)...), endings
		case w.text == "です" && w.POS == "助動詞":
		case w.CForm == "デス列基本形" && w.CType != "判定詞":
			out, endsWith = append(out, w.withEnding("です", "だ", "基本形")), endings
		default:
			out = append(out, w)
			continue
		}
		if after := next(1); after.Subpos == "句点" || after.text == "" {
			out = append(out, r.pick(endsWith)...)
		}
	}
	return out
}

// spoken holds what speech has for a word of writing, by that word's text and part of speech or subdivision.
var spoken = map[[2]string]string{
	{"が", "接続助詞"}: "けど 助詞 接続助詞|し 助詞 接続助詞", {"ので", "助動詞"}: "んで 助動詞 * ナ形容詞 ダ列タ系連用テ形 んだ|から 助詞 接続助詞|し 助詞 接続助詞",
	{"のだ", "助動詞"}: "んだ 助動詞 * ナ形容詞 基本形|んや 助動詞 * ナ形容詞 ヤ列基本形 んだ", {"など", "副助詞"}: "と 助詞 格助詞+か 助詞 接続助詞|なんか 助詞 副助詞",
	{"なければ", "形容詞性述語接尾辞"}: "なきゃ 接尾辞 形容詞性述語接尾辞 イ形容詞アウオ段 音便条件形２ ない",
	{"は", "副助詞"}:          "||は 助詞 副助詞|は 助詞 副助詞|って 助詞 副助詞", {"が", "格助詞"}: "|が 助詞 格助詞", {"を", "格助詞"}: "|を 助詞 格助詞",
}

func (r *respeller) contract(clause []word) (out []word) {
	for i, w := range clause {
		if len(out) == 0 {
			out = append(out, w)
			continue
		}
		last := &out[len(out)-1]
		afterTe := last.CForm == "タ系連用テ形" && strings.Contains(last.CType, "動詞") && !strings.HasPrefix(last.CType, "助動詞")
		phrases, isWritten := spoken[[2]string{w.text, cmp.Or(w.Subpos, w.POS)}]
		switch {
		case afterTe && w.Lemma == "いる" && strings.HasPrefix(w.text, "い"):
			if w.text = strings.TrimPrefix(w.text, "い"); w.text != "" {
				w.Lemma, w.Reading = "る", w.text
				out = append(out, w)
			}
		case afterTe && (w.Lemma == "しまう" || w.Lemma == "おく"):
			out = appendAspect(out, "て", "で", w)
		case w.CForm == "タ形" && w.POS == "動詞" && r.chance(0.3):
			aspect := r.pick("しまった 接尾辞 動詞性接尾辞 子音動詞ワ行 タ形 しまう|おいた 接尾辞 動詞性接尾辞 子音動詞カ行 タ形 おく|いた 接尾辞 動詞性接尾辞 母音動詞 タ形 いる")
			out = appendAspect(append(out, w), "た", "だ", aspect[0])
		case w.Lemma == "ない" && last.CType == "子音動詞ラ行" && last.CForm == "未然形" && r.chance(0.5):
			*last = last.withEnding("ら", "ん", "未然形")
			out = append(out, w)
		case w.text == "と" && i+1 < len(clause) && slices.Contains([]string{"いう", "言う", "思う"}, clause[i+1].Lemma):
			out = append(out, kanaWord("って 助詞 副助詞"))
		case isWritten && (w.Subpos != "格助詞" && w.text != "は" || last.POS == "名詞" || last.POS == "指示詞" || last.Subpos == "名詞性名詞接尾辞"):
			out = append(out, r.pick(phrases)...)
		default:
			out = append(out, w)
		}
	}
	return out
}

// appendAspect appends しまう, おく or いる as speech has it, after a verb that ends in a kana or in its voiced twin.
func appendAspect(words []word, kana, voiced string, aspect word) []word {
	verb, voicing := &words[len(words)-1], 0
	if strings.HasSuffix(verb.text, voiced) {
		kana, voicing = voiced, 1
	}
	old, with := "い", ""
	switch aspect.Lemma {
	case "しまう":
		old, *verb = "しま", verb.withEnding(kana, [...]string{"ちゃ", "じゃ"}[voicing], "タ系連用チャ形")
	case "おく":
		old, with, *verb = "お", [...]string{"と", "ど"}[voicing], verb.withEnding(kana, "", "タ接連用形")
	default:
		*verb = verb.withEnding(kana, [...]string{"て", "で"}[voicing], "タ系連用テ形")
	}
	aspect.text, aspect.Lemma = with+strings.TrimPrefix(aspect.text, old), with+strings.TrimPrefix(aspect.Lemma, old)
	aspect.Reading = aspect.text
	return slices.DeleteFunc(append(words, aspect), func(w word) bool { return w.text == "" })
}
