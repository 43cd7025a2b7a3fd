package segmenter

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Run(t, New()) }

func TestTagsLemmasAndReadings(t *testing.T) {
	a := open(t, "", nil)
	got := show(analyze(t, a, "太郎は薬を飲んだ。"), "pos", "subpos", "ctype", "cform", "lemma", "reading")
	const want = "太郎/名詞/人名///太郎/たろう|は/助詞/副助詞///は/は|薬/名詞/普通名詞///薬/くすり|を/助詞/格助詞///を/を|" +
		"飲んだ/動詞//子音動詞マ行/タ形/飲む/のんだ|。/特殊/句点///。/。"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, c := range []struct{ name, text, word string }{
		{"half-width kana", "ﾊﾟﾝを焼く。", "ﾊﾟﾝ/パン/ぱん"},
		{"radicals", "⾼い⼭だ。", "⾼い/高い/たかい"},
		{"letters keep their width", "ＸＱＺを使う。", "ＸＱＺ/ＸＱＺ/えっくすきゅーぜっと"},
		{"a form that only the dictionary has", "川で泳げば疲れる。", "泳げば/泳ぐ/およげば"},
		{"unknown katakana", "ヌポポンを使う。", "ヌポポン/ヌポポン/ぬぽぽん"},
		{"a number", "答えは38,614だ。", "38,614/38,614/さんまんはっせんろっぴゃくじゅうよん"},
		{"a reading by context", "4月に会う。", "4/4/し"},
	} {
		if got := show(analyze(t, a, c.text), "lemma", "reading"); !hasWord(got, c.word) {
			t.Errorf("%s: got %s, want %s in it", c.name, got, c.word)
		}
	}
}

func TestWordsThatShareARowAreWrittenAlike(t *testing.T) {
	for _, model := range quickModels {
		tokens := analyze(t, open(t, model, nil), "パンがすごい。ﾊﾟﾝがすごーい。パンがすごい。").Layer("tokens")
		_, rows := tokens.Table()
		written := map[uint32]string{}
		for i, row := range rows {
			if other, ok := written[row]; ok && other != tokens.At(i).Text() {
				t.Errorf("%s: %s and %s share a row", model, other, tokens.At(i).Text())
			}
			written[row] = tokens.At(i).Text()
		}
		if len(written) == len(rows) {
			t.Errorf("%s: no row is shared", model)
		}
	}
}

func TestWithoutTagsThereAreTheSameWordsAndNoAttributes(t *testing.T) {
	const text = "太郎は薬を飲んで寝た。発熱はない。"
	a := open(t, "", sdk.Values{"tags": "false"})
	doc := analyze(t, a, text)
	if _, makes := a.Layers(); len(makes[1].Attributes) > 0 || len(doc.Layer("tokens").Spec().Attributes) > 0 || makes[1].Standard != "juman" {
		t.Errorf("tokens are declared as %v", makes[1])
	}
	if got, want := show(doc), show(analyze(t, open(t, "", nil), text)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkAnnotate(b *testing.B) {
	text := strings.Repeat("患者は昨夜から続く腹痛のため、午前9時に救急外来を受診した。", 100)
	for _, withTags := range []string{"false", "true"} {
		b.Run("tags="+withTags, func(b *testing.B) {
			a := open(b, "", sdk.Values{"tags": withTags})
			for b.Loop() {
				analyze(b, a, text)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*utf8.RuneCountInString(text)), "ns/char")
		})
	}
}
