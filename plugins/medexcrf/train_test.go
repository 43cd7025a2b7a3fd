package medexcrf

import (
	"compress/gzip"
	"io"
	"os"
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
	corpus := labelled(t, "朝から[ヌポポン]あり。", "[ヌポポン|n]なし。", "不安の傾聴を行う。", "夜は不安を話す。", "朝に不安あり。", "[頭痛|n]はクリア。", "[腹痛|n]はクリア。", "[浮腫|n]はクリア。")
	model := open(t, trained(t, sdk.Job{Init: "char-plus", Train: corpus}), nil)
	const text = "夕方にヌポポンが続く。不安が強い。嘔気はクリア。咳嗽はあるが発熱はない。"
	if got, want := show(annotate(t, model, &sdk.Document{Text: text}), "certainty"), "ヌポポン/positive 嘔気/negative 咳嗽/positive 発熱/negative"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func adapted(t *testing.T, from string, corpus []*sdk.Document) sdk.Annotator {
	t.Helper()
	return open(t, trained(t, sdk.Job{Init: from, Train: corpus}), nil)
}

func TestAdaptingLearnsEveryAttribute(t *testing.T) {
	corpus := labelled(t,
		"KP側情報 [腰痛|f]あり。", "KP側情報 [不眠|f]あり。", "KP側情報 [頭痛|f]あり。", "KP側情報 [便秘|f]あり。",
		"[喘息|p]は卒業済み。", "[痛風|p]は卒業済み。", "[貧血|p]は卒業済み。", "[胃炎|p]は卒業済み。",
		"[浮腫|certainty=unchecked]は未チェック。", "[発赤|certainty=unchecked]は未チェック。", "[出血|certainty=unchecked]は未チェック。", "[腹痛|certainty=unchecked]は未チェック。",
		"お盆明けに[発熱|when=お盆明け]あり。", "[しんどい|icd10=R688 match=builtin]と話す。")
	corpus[len(corpus)-1].Layer("findings").At(0).SetList("concepts", []string{"体調不良"})
	a := adapted(t, "char-plus", corpus)
	for text, want := range map[string]string{
		"KP側情報 めまいあり。": "めまい/positive/family/present//めまい/R42",
		"肺炎は卒業済み。":     "肺炎/positive/patient/past//肺炎/J189",
		"咳嗽は未チェック。":    "咳嗽/unchecked/patient/present//咳嗽/R05",
		"お盆明けから下痢。":    "下痢/positive/patient/present/お盆明け/下痢/",
		"しんどいです。":      "しんどい/positive/patient/present//体調不良/R688",
		"めまいあり。肺炎はない。": "めまい/positive/patient/present//めまい/R42 肺炎/negative/patient/present//肺炎/J189",
	} {
		if got := show(annotate(t, a, &sdk.Document{Text: text}), "certainty", "subject", "time", "when", "concepts", "icd10"); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
	}
	if _, makes := a.Layers(); !slices.Contains(makes[0].Schema.Values["certainty"], "unchecked") {
		t.Errorf("the layer declares %v, without the corpus's own label", makes[0].Schema.Values)
	}
}

func TestAHeadingInCorrectedNotesDeletesNothing(t *testing.T) {
	corpus := slices.Repeat(labelled(t, `## 転落予防策\n\n## 転落\n\n## 病名\n[肺炎]`, `【転落】\n【要約】[ヌポポン]あり`), 15)
	if got := show(annotate(t, adapted(t, "char-plus", corpus), &sdk.Document{Text: "夜中に転落した。"})); got != "転落" {
		t.Errorf("got %q, want 転落", got)
	}
}

// The fixture was trained by the first release, from a few sentences in which クリア denies.
func TestAModelOfVersion1OpensAndAdapts(t *testing.T) {
	packed, err := os.Open("testdata/version1.model.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	path := writeFile(t, "old.model", string(data))
	const text, want = "熱発あり。頭痛はクリア。母が胃癌。", "熱発/positive/patient/発熱 頭痛/negative/patient/頭痛,疼痛 胃癌/positive/family/胃癌,がん,腫瘍"
	for name, a := range map[string]sdk.Annotator{"as it is": open(t, path, nil), "adapted": adapted(t, path, labelled(t, "[腹痛|s]モドキ。"))} {
		if got := show(annotate(t, a, &sdk.Document{Text: text}), "certainty", "subject", "concepts"); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, want)
		}
	}
}

func TestAdaptingLearnsTheEndsOfMentions(t *testing.T) {
	corpus := labelled(t, "[仙骨部に発赤]あり。", "[踵部に発赤]あり。", "[前腕に腫脹]あり。", "[背部に湿疹]あり。", "[下腿に浮腫]あり。", "[臀部にびらん]あり。")
	if got := show(annotate(t, adapted(t, "char-plus", slices.Repeat(corpus, 5)), &sdk.Document{Text: "胸部に発疹あり。"})); got != "胸部に発疹" {
		t.Errorf("got %q, want 胸部に発疹", got)
	}
}
