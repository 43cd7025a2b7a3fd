package medexcrf

import (
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestPapersModelLearnsPAndN(t *testing.T) {
	corpus := labelled(t, "[咳]がある。", "[発熱]がある。", "[頭痛|n]はない。", "[咳|n]はない。", "[頭痛|s]がある。", "元気だ。")
	model := trained(t, sdk.Job{Variant: "char", Train: slices.Repeat(corpus, 5)})
	got := show(annotate(t, open(t, model, nil), &sdk.Document{Text: "頭痛がある。発熱はない。"}), "certainty")
	if want := "頭痛/positive 発熱/negative"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAdaptingLearnsCorrectionsAndKeepsTheRest(t *testing.T) {
	corpus := labelled(t, "朝から[ヌポポン]あり。", "[ヌポポン|n]なし。", "不安の傾聴を行う。", "夜は不安を話す。", "[頭痛|n]はクリア。", "[腹痛|n]はクリア。", "[浮腫|n]はクリア。")
	model := open(t, trained(t, sdk.Job{Init: "char-plus", Train: corpus}), nil)
	const text = "夕方にヌポポンが続く。不安あり。嘔気はクリア。咳嗽はあるが発熱はない。"
	if got, want := show(annotate(t, model, &sdk.Document{Text: text}), "certainty"), "ヌポポン/positive 嘔気/negative 咳嗽/positive 発熱/negative"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
