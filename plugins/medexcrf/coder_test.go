package medexcrf

import (
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const dictionary = "悪心,R11,悪心\n嘔吐,R11,嘔吐症\n肺炎,J189,肺炎\nヌポポン,A000,試験病\n"

func TestEveryModelCodesItsFindings(t *testing.T) {
	options := sdk.Values{"dictionary": writeFile(t, "names.csv", dictionary), "findings": "given"}
	for _, model := range []string{"char-plus", "char"} {
		findings := annotate(t, open(t, model, options), labelled(t, "[右肺炎]で[悪心・嘔吐]がある。")[0])
		if got, want := show(findings, "icd10", "standard_name", "match"), "右肺炎/J189/肺炎/modifier 悪心・嘔吐///"; got != want {
			t.Errorf("%s: got %s, want %s", model, got, want)
		}
		list := findings.At(1)
		if got := slices.Concat(list.List("names"), list.List("icd10s"), list.List("standard_names")); !slices.Equal(got, []string{"悪心", "嘔吐", "R11", "R11", "悪心", "嘔吐症"}) {
			t.Errorf("%s: the list has %v", model, got)
		}
	}
}

func TestDictionaryHelpsToFind(t *testing.T) {
	const text = "昨日からヌポポンが続く。"
	without := show(annotate(t, open(t, "", nil), &sdk.Document{Text: text}))
	with := show(annotate(t, open(t, "", sdk.Values{"dictionary": writeFile(t, "names.csv", dictionary)}), &sdk.Document{Text: text}), "icd10")
	if without != "" || with != "ヌポポン/A000" {
		t.Errorf("got %q without the dictionary and %q with it", without, with)
	}
}

func TestNamesOfAListShareTheirHead(t *testing.T) {
	findings := annotate(t, open(t, "", sdk.Values{"findings": "given"}), labelled(t, "[肝・腎障害]あり")[0])
	if got := findings.At(0).List("names"); !slices.Equal(got, []string{"肝障害", "腎障害"}) {
		t.Errorf("got %v", got)
	}
}
