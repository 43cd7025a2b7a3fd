package sdk_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var words = sdk.LayerSpec{Name: "words", Attributes: []sdk.Attribute{
	{Name: "pos", Type: sdk.String}, {Name: "score", Type: sdk.Number}, {Name: "lemma", Type: sdk.String}, {Name: "known", Type: sdk.Bool},
}}

func TestAttributesSurviveGrowthAndNewColumns(t *testing.T) {
	d := &sdk.Document{Text: strings.Repeat("a", 100)}
	l := d.NewLayer(words)
	for i := range 100 {
		s := l.Add(i, i+1).SetString("lemma", strconv.Itoa(i))
		if i%2 == 0 {
			s.SetNumber("score", float64(i)).SetBool("known", i%4 == 0)
		}
		if i == 37 {
			s.SetList("senses", []string{"x"}).SetNumber("rank", 0).AddLink(sdk.Link{Role: "next", Range: sdk.Range{Start: 38, End: 39}})
		}
	}
	for s := range l.All() {
		i := s.Index()
		score, hasScore := s.Number("score")
		known, hasKnown := s.Bool("known")
		_, hasRank := s.Number("rank")
		got := []any{s.String("pos"), s.String("lemma"), hasScore, score == float64(i), hasKnown, known, hasRank, s.List("senses") != nil, len(s.Links()) == 1}
		want := []any{"", strconv.Itoa(i), i%2 == 0, i%2 == 0, i%2 == 0, i%4 == 0, i == 37, i == 37, i == 37}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("span %d:\n%s", i, diff)
		}
	}
	if err := words.Covers(l.Spec()); err == nil || len(words.Attributes) != 4 {
		t.Errorf("the layer's new attributes did not show in its spec alone: %v, %v", err, words)
	}
}

func TestCloneIsIndependent(t *testing.T) {
	d := &sdk.Document{Text: "咳"}
	d.NewLayer(words).Add(0, 3).SetString("pos", "名詞").SetList("senses", []string{"cough"}).AddLink(sdk.Link{Role: "self"})
	changed := d.Clone().Layer("words").At(0)
	changed.SetString("pos", "動詞").List("senses")[0] = "sneeze"
	changed.Links()[0].Role = "other"
	if s := d.Layer("words").At(0); s.String("pos") != "名詞" || s.List("senses")[0] != "cough" || s.Links()[0].Role != "self" {
		t.Errorf("the original changed: %q %q %v", s.String("pos"), s.List("senses"), s.Links())
	}
}

func TestMissingLayerReadsAsEmpty(t *testing.T) {
	l := new(sdk.Document).Layer("words")
	if l.Len() != 0 || len(l.Strings("pos")) != 0 || l.HasLinks() {
		t.Error("a missing layer has contents")
	}
}

func TestSettingAnotherTypePanics(t *testing.T) {
	defer func() {
		if _, ok := recover().(sdk.Misuse); !ok {
			t.Error("no Misuse")
		}
	}()
	new(sdk.Document).NewLayer(words).Add(0, 0).SetNumber("pos", 1)
}

func TestValidate(t *testing.T) {
	for want, spoil := range map[string]func(*sdk.Layer){
		"span 1 of layer \"words\" is out of bounds": func(l *sdk.Layer) { l.Add(3, 7) },
		"it runs from 3 to 0":                        func(l *sdk.Layer) { l.Add(3, 0) },
		"cuts a character":                           func(l *sdk.Layer) { l.Add(1, 3) },
		"a link of span 0":                           func(l *sdk.Layer) { l.At(0).AddLink(sdk.Link{Range: sdk.Range{Start: -1}}) },
		"score that is not finite":                   func(l *sdk.Layer) { l.At(0).AddLink(sdk.Link{Score: math.Inf(1), Scored: true}) },
		"infinite number":                            func(l *sdk.Layer) { l.At(0).SetNumber("score", math.Inf(-1)) },
	} {
		l := (&sdk.Document{Text: "発熱"}).NewLayer(words)
		l.Add(0, 6)
		if err := l.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(l)
		if err := l.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReservedNamesAreRefused(t *testing.T) {
	for _, spec := range []sdk.LayerSpec{
		{}, {Name: "meta"},
		{Name: "words", Attributes: []sdk.Attribute{{Name: "start"}}},
		{Name: "words", Attributes: []sdk.Attribute{{Name: "pos"}, {Name: "pos"}}},
	} {
		if spec.Validate() == nil {
			t.Errorf("%v passed", spec)
		}
	}
}

func TestLayersMadeTogetherChangeApart(t *testing.T) {
	spec := sdk.LayerSpec{Name: "words", Attributes: []sdk.Attribute{{Name: "kind", Type: sdk.String}, {Name: "score", Type: sdk.Number}}}
	layers := sdk.NewLayers(spec, []sdk.Range{{Start: 0, End: 1}, {Start: 1, End: 2}, {Start: 2, End: 3}}, []int{2, 0, 1})
	layers[0].At(1).SetString("kind", "b")
	layers[0].Add(4, 5)
	layers[1].Add(6, 7).SetNumber("score", 1)
	for i, want := range []string{`[{0 1} {1 2} {4 5}] ["" "b" ""] [NaN NaN NaN]`, `[{6 7}] [""] [1]`, `[{2 3}] [""] [NaN]`} {
		l := &layers[i]
		if got := fmt.Sprintf("%v %q %v", l.Ranges(), l.Strings("kind"), l.Numbers("score")); got != want {
			t.Errorf("layer %d: got %s, want %s", i, got, want)
		}
	}
}
