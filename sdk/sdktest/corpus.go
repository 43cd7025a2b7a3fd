package sdktest

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// lexicon gives each word's pos, subpos, ctype, cform, lemma and reading.
var lexicon = map[string]string{
	"太郎": "名詞 人名 * * 太郎 たろう", "花子": "名詞 人名 * * 花子 はなこ", "医師": "名詞 普通名詞 * * 医師 いし",
	"患者": "名詞 普通名詞 * * 患者 かんじゃ", "薬": "名詞 普通名詞 * * 薬 くすり", "病院": "名詞 普通名詞 * * 病院 びょういん",
	"発熱": "名詞 サ変名詞 * * 発熱 はつねつ", "頭痛": "名詞 普通名詞 * * 頭痛 ずつう", "咳": "名詞 普通名詞 * * 咳 せき",
	"肺炎": "名詞 普通名詞 * * 肺炎 はいえん", "胸部": "名詞 普通名詞 * * 胸部 きょうぶ", "腫瘤": "名詞 普通名詞 * * 腫瘤 しゅりゅう",
	"胸水": "名詞 普通名詞 * * 胸水 きょうすい", "認めた": "動詞 * 母音動詞 タ形 認める みとめた",
	"は": "助詞 副助詞 * * は は", "が": "助詞 格助詞 * * が が", "を": "助詞 格助詞 * * を を", "に": "助詞 格助詞 * * に に",
	"飲んで": "動詞 * 子音動詞マ行 タ系連用テ形 飲む のんで", "寝た": "動詞 * 母音動詞 タ形 寝る ねた",
	"渡した": "動詞 * 子音動詞サ行 タ形 渡す わたした", "訴えて": "動詞 * 母音動詞 タ系連用テ形 訴える うったえて",
	"来た": "動詞 * カ変動詞来 タ形 来る きた", "疑った": "動詞 * 子音動詞ワ行 タ形 疑う うたがった",
	"ある": "動詞 * 子音動詞ラ行 基本形 ある ある", "ない": "形容詞 * イ形容詞アウオ段 基本形 ない ない",
	"。": "特殊 句点 * * 。 。",
}

// A phrase's first word carries its arguments and its certainty. Heads and arguments count phrases within the sentence.
type phrase struct {
	words     string
	head      int // -1 at the end of a sentence
	arguments map[string]int
	certainty string
}

var labelledSentences = [][]phrase{
	{{words: "太郎 は", head: 3}, {words: "薬 を", head: 2},
		{words: "飲んで", head: 3, arguments: map[string]int{"ga": 0, "wo": 1}},
		{words: "寝た 。", head: -1, arguments: map[string]int{"ga": 0}}},
	{{words: "発熱 は", head: 1, certainty: "negative"}, {words: "ない 。", head: -1, arguments: map[string]int{"ga": 0}}},
	{{words: "花子 は", head: 4}, {words: "頭痛 を", head: 2, certainty: "positive"},
		{words: "訴えて", head: 4, arguments: map[string]int{"ga": 0, "wo": 1}}, {words: "病院 に", head: 4},
		{words: "来た 。", head: -1, arguments: map[string]int{"ga": 0, "ni": 3}}},
	{{words: "医師 が", head: 2}, {words: "肺炎 を", head: 2, certainty: "suspected"},
		{words: "疑った 。", head: -1, arguments: map[string]int{"ga": 0, "wo": 1}}},
	{{words: "医師 は", head: 3}, {words: "患者 に", head: 3}, {words: "薬 を", head: 3},
		{words: "渡した 。", head: -1, arguments: map[string]int{"ga": 0, "ni": 1, "wo": 2}}},
	{{words: "胸部 に", head: 2}, {words: "腫瘤 を", head: 2, certainty: "positive"},
		{words: "認めた 。", head: -1, arguments: map[string]int{"ni": 0, "wo": 1}}},
	{{words: "胸水 は", head: 1, certainty: "negative"}, {words: "ない 。", head: -1, arguments: map[string]int{"ga": 0}}},
	{{words: "咳 が", head: 1, certainty: "positive"}, {words: "ある 。", head: -1, arguments: map[string]int{"ga": 0}}},
}

// labelledCorpus returns documents of two sentences, with every layer that kaiseki's own plugins make.
func labelledCorpus() []*sdk.Document {
	var docs []*sdk.Document
	for sentences := range slices.Chunk(labelledSentences, 2) {
		doc := &sdk.Document{ID: string(rune('1' + len(docs)))}
		for _, p := range slices.Concat(sentences...) {
			doc.Text += strings.ReplaceAll(p.words, " ", "")
		}
		doc.NewLayer(sdk.LayerSpec{Name: "tokens", Standard: "juman"})
		for _, name := range []string{"sentences", "phrases", "predicates", "findings"} {
			doc.NewLayer(sdk.LayerSpec{Name: name})
		}
		at := 0
		for _, sentence := range sentences {
			at = addSentence(doc, at, sentence)
		}
		docs = append(docs, doc)
	}
	return docs
}

func addSentence(doc *sdk.Document, start int, sentence []phrase) (end int) {
	var phrases, firstWords []sdk.Range
	firstToken := doc.Layer("tokens").Len()
	end = start
	for _, p := range sentence {
		words, from := strings.Fields(p.words), end
		for _, word := range words {
			token := doc.Layer("tokens").Add(end, end+len(word))
			for i, tag := range strings.Fields(lexicon[word]) {
				token.SetString([]string{"pos", "subpos", "ctype", "cform", "lemma", "reading"}[i], strings.Trim(tag, "*"))
			}
			end = token.End
		}
		phrases = append(phrases, sdk.Range{Start: from, End: end})
		firstWords = append(firstWords, sdk.Range{Start: from, End: from + len(words[0])})
	}
	doc.Layer("sentences").Add(start, end)
	addTree(doc.Layer("tokens"), firstToken, sentence, firstWords)
	for i, p := range sentence {
		span, word := doc.Layer("phrases").Add(phrases[i].Start, phrases[i].End), firstWords[i]
		if p.head >= 0 {
			span.AddLink(sdk.Link{Role: "head", Range: phrases[p.head]})
		}
		if p.certainty != "" {
			doc.Layer("findings").Add(word.Start, word.End).SetString("certainty", p.certainty)
		}
		if p.arguments == nil {
			continue
		}
		predicate := doc.Layer("predicates").Add(word.Start, word.End)
		for _, role := range []string{"ga", "wo", "ni"} {
			if argument, ok := p.arguments[role]; ok {
				predicate.AddLink(sdk.Link{Role: role, Range: firstWords[argument]})
			}
		}
	}
	return end
}

var (
	universalTags = map[string]string{"名詞": "NOUN", "動詞": "VERB", "形容詞": "ADJ", "助詞": "ADP", "特殊": "PUNCT"}
	// relations gives a word's relation by its universal tag.
	relations = map[string]string{"NOUN": "obl", "VERB": "advcl", "ADP": "case", "PUNCT": "punct"}
)

// addTree makes a phrase's first word the head of its others, and a dependent of the first word of the phrase's head.
func addTree(tokens *sdk.Layer, next int, sentence []phrase, firstWords []sdk.Range) {
	for i, p := range sentence {
		for word := range len(strings.Fields(p.words)) {
			token, head := tokens.At(next), i
			if next++; word == 0 {
				head = p.head
			}
			tag := universalTags[token.String("pos")]
			if token.SetString("upos", tag).SetString("deprel", "root"); head >= 0 {
				token.SetString("deprel", relations[tag]).AddLink(sdk.Link{Role: "head", Range: firstWords[head]})
			}
		}
	}
}
