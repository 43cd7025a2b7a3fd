package main

import (
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Run(t, plugin{}) }

func TestWords(t *testing.T) {
	for _, c := range []struct{ mode, text, want string }{
		{"normal", "晴れ。 薬を 飲んだ", "晴れ/名詞/晴れ 。/記号/。 薬/名詞/薬 を/助詞/を 飲ん/動詞/飲む だ/助動詞/だ"},
		{"normal", "関西国際空港", "関西国際空港/名詞/関西国際空港"},
		{"search", "関西国際空港", "関西/名詞/関西 国際/名詞/国際 空港/名詞/空港"},
	} {
		model, err := plugin{}.Open(t.Context(), sdk.Config{Options: sdk.Values{"mode": c.mode}})
		if err != nil {
			t.Fatal(err)
		}
		doc := &sdk.Document{Text: c.text}
		if err := model.Annotate(t.Context(), []*sdk.Document{doc}); err != nil {
			t.Fatal(err)
		}
		var words []string
		for word := range doc.Layer("tokens").All() {
			words = append(words, word.Text()+"/"+word.String("pos")+"/"+word.String("lemma"))
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s in %s mode: got %s, want %s", c.text, c.mode, got, c.want)
		}
	}
}
