// Package sample writes small labelled documents for the plugin's tests.
package sample

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// words gives each word's pos, subpos, ctype, cform and lemma. Any other is a common noun.
var words = map[string]string{
	"太郎": "名詞 人名", "花子": "名詞 人名", "発熱": "名詞 サ変名詞", "。": "特殊 句点", "、": "特殊 読点",
	"は": "助詞 副助詞", "が": "助詞 格助詞", "を": "助詞 格助詞", "に": "助詞 格助詞", "と": "助詞 格助詞", "で": "助詞 格助詞",
	"飲んで": "動詞 * 子音動詞マ行 タ系連用テ形 飲む", "飲んだ": "動詞 * 子音動詞マ行 タ形 飲む",
	"寝た": "動詞 * 母音動詞 タ形 寝る", "渡した": "動詞 * 子音動詞サ行 タ形 渡す",
	"来た": "動詞 * カ変動詞来 タ形 来る", "帰った": "動詞 * 子音動詞ラ行 タ形 帰る",
	"ない": "形容詞 * イ形容詞アウオ段 基本形 ない",
}

// Corpus returns a few documents with four roles, coordination, implied subjects, and arguments in earlier sentences.
func Corpus() []*sdk.Document {
	return []*sdk.Document{
		Document("医師 が|来た,ga=医師 。\n太郎 と|花子 に|薬 を|飲んで,ga=医師,wo=薬|渡した,ga=医師,wo=薬,ni=花子 。"),
		Document("太郎 は|薬 を|飲んで,ga=太郎,wo=薬|寝た,ga=太郎 。\n発熱 は|ない,ga=発熱 。"),
		Document("花子 は|病院 に|来た,ga=花子,ni=病院 。\n水 を|飲んで,ga=花子,wo=水|帰った,ga=花子 。"),
		Document("医師 は|太郎 に|水 と|薬 を|渡した,ga=医師,wo=薬,ni=太郎 。\n太郎 が|飲んだ,ga=太郎,wo=薬 。"),
		Document("病院 で|水 を|飲んだ,writer,wo=水,de=病院 。"),
		Document("薬 を|飲んで,reader,wo=薬 。"),
	}
}

// Document reads sentences a line each, with | between phrases and a space between words. A word followed by
// commas is a predicate, whose argument role=word is the last such word before it; a bare name is its implied ga. A phrase
// that ends in と is coordinate with the next, and any other depends on the next predicate's.
func Document(marked string) *sdk.Document {
	doc, seen := &sdk.Document{}, map[string]sdk.Range{}
	sentences, phrases := doc.NewLayer(sdk.LayerSpec{Name: "sentences"}), doc.NewLayer(sdk.LayerSpec{Name: "phrases"})
	tokens, predicates := doc.NewLayer(sdk.LayerSpec{Name: "tokens", Standard: "juman"}), doc.NewLayer(sdk.LayerSpec{Name: "predicates"})
	var text strings.Builder
	for line := range strings.Lines(marked) {
		start := text.Len()
		var waiting []sdk.Span
		for phrase := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == '\n' }) {
			from, known := text.Len(), predicates.Len()
			for field := range strings.FieldsSeq(phrase) {
				parts := strings.Split(field, ",")
				token := tokens.Add(text.Len(), text.Len()+len(parts[0]))
				text.WriteString(parts[0])
				tag(token, parts[0])
				if seen[parts[0]] = token.Range; len(parts) > 1 {
					link(predicates.Add(token.Start, token.End), parts[1:], seen)
				}
			}
			span := phrases.Add(from, text.Len()).SetString("relation", "D")
			if strings.HasSuffix(phrase, " と") {
				span.SetString("relation", "P")
			}
			waiting = append(attach(waiting, span.Range, predicates.Len() > known), span)
		}
		sentences.Add(start, text.Len())
	}
	doc.Text = text.String()
	for _, layer := range doc.Layers() {
		doc.SetLayer(layer)
	}
	return doc
}

func tag(token sdk.Span, word string) {
	tags, ok := words[word]
	if !ok {
		tags = "名詞 普通名詞"
	}
	token.SetString("lemma", word)
	for i, value := range strings.Fields(tags) {
		token.SetString([]string{"pos", "subpos", "ctype", "cform", "lemma"}[i], strings.Trim(value, "*"))
	}
}

func link(predicate sdk.Span, arguments []string, seen map[string]sdk.Range) {
	for _, argument := range arguments {
		if role, word, ok := strings.Cut(argument, "="); ok {
			predicate.AddLink(sdk.Link{Role: role, Range: seen[word]})
		} else if argument != "" {
			predicate.SetList("implied_ga", []string{argument})
		}
	}
}

// attach returns the phrases that still have no head.
func attach(waiting []sdk.Span, head sdk.Range, predicate bool) []sdk.Span {
	return slices.DeleteFunc(waiting, func(span sdk.Span) bool {
		if !predicate && span.String("relation") != "P" {
			return false
		}
		span.AddLink(sdk.Link{Role: "head", Range: head})
		return true
	})
}
