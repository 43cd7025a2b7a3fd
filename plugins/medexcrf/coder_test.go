package medexcrf

import (
	"fmt"
	"slices"
	"strings"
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

// coded returns the findings of a marked line, as given, with some of their attributes.
func coded(t *testing.T, options sdk.Values, line string, attributes ...string) string {
	t.Helper()
	options["findings"] = "given"
	return show(annotate(t, open(t, "", options), labelled(t, line)[0]), attributes...)
}

func TestConceptsAndBuiltinCodes(t *testing.T) {
	for line, want := range map[string]string{
		"[熱発]":         "熱発/発熱/R509/builtin",
		"[ﾒﾏｲ]":        "ﾒﾏｲ/めまい/R42/builtin",
		"[頭がちょっと痛かった]": "頭がちょっと痛かった/頭痛,疼痛/R51/builtin",
		"[右下腿浮腫]":      "右下腿浮腫/下腿浮腫,下肢浮腫,浮腫/R600/builtin",
		"[軽度の陰嚢浮腫]":    "軽度の陰嚢浮腫/陰嚢浮腫,浮腫//",
		"腹部に強い[痛み]がある": "痛み/腹痛,疼痛/R104/builtin",
		"[排便－３日目]":     "排便－３日目/便秘/K590/builtin",
		"[胸の鈍い痛み]":     "胸の鈍い痛み/胸痛,疼痛/R074/builtin",
		"[肺高血圧]":       "肺高血圧/肺高血圧症/I272/builtin",
		"[せん妄状態]":      "せん妄状態/せん妄/F059/builtin",
		"[不安]":         "不安/不安//",
		"[右ヌポポン症状]":    "右ヌポポン症状/ヌポポン症状//",
		"[嘔気嘔吐]":       "嘔気嘔吐/悪心,嘔吐//",
		"[脱水による発熱]":    "脱水による発熱/脱水,発熱//",
	} {
		if got := coded(t, sdk.Values{}, line, "concepts", "icd10", "match"); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
	if got, want := coded(t, sdk.Values{}, "[嘔気嘔吐]", "names", "name_concepts", "icd10s"), "嘔気嘔吐/嘔気,嘔吐/悪心,嘔吐/R11,R11"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUsersConceptsExtendAndOverride(t *testing.T) {
	options := sdk.Values{"concepts": writeFile(t, "concepts.csv", "病棟の用語\n概念,ICD10,上位概念,表現\n"+
		"スキンケア事象,L98.9,,ヌポポン、ヌポる~\n微熱,,,熱っぽい\n頭痛,G44.2,神経症状,\n便秘,-,,\n")}
	got := show(annotate(t, open(t, "", options), &sdk.Document{Text: "ヌポポンあり。熱っぽい。頭が痛い。便秘あり。嘔気あり。"}), "concepts", "icd10", "match")
	if want := "ヌポポン/スキンケア事象/L98.9/concepts 熱っぽい/微熱,発熱/R509/builtin 頭が痛い/頭痛,神経症状/G44.2/concepts 便秘/便秘// 嘔気/悪心/R11/builtin"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for content, want := range map[string]string{
		"concept,icd10\n発熱,ねつ\n":  "concepts.csv:2: column 2 holds no ICD-10 code",
		"concept,wordings\n,熱発\n": "concepts.csv:2: column 1 holds no concept",
		"発熱,熱発\n":                 "found no concept",
	} {
		_, err := New().Open(t.Context(), sdk.Config{Options: sdk.Values{"concepts": writeFile(t, "concepts.csv", content)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestDictionaryComesBeforeBuiltinCodes(t *testing.T) {
	options := sdk.Values{"dictionary": writeFile(t, "names.csv", "発熱,R50,熱\n頭痛,-1,\n")}
	got := coded(t, options, "[発熱]、[熱発]、[頭痛]、[便秘]", "icd10", "match")
	if want := "発熱/R50/exact 熱発/R50/synonym 頭痛// 便秘/K590/builtin"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAWholeMentionThatIsAnEntryIsNotSplit(t *testing.T) {
	options := sdk.Values{"dictionary": writeFile(t, "names.csv", "網膜症・１型糖尿病,E103,\n網膜症,H350,\n１型糖尿病,E10,\n")}
	got := show(annotate(t, open(t, "", options), &sdk.Document{Text: "網膜症・１型糖尿病あり。"}), "icd10", "match", "names")
	if want := "網膜症・１型糖尿病/E103/exact/"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongDictionaryIsOnlyEvidence(t *testing.T) {
	var long strings.Builder
	long.WriteString("IC,K029,う蝕\nNS,N049,ネフローゼ症候群\n平熱,R509,発熱\n血圧,I10,高血圧症\nED,N484,勃起不全\n")
	for i := range 50_000 {
		fmt.Fprintf(&long, "試験病%d型,A000,試験病\n", i)
	}
	a := open(t, "", sdk.Values{"dictionary": writeFile(t, "names.csv", long.String())})
	got := show(annotate(t, a, &sdk.Document{Text: "医師からICがあった。NSが血圧を測った。平熱だった。EDチューブを入れた。咳あり。"}))
	if got != "咳" {
		t.Errorf("got %s, want 咳 alone", got)
	}
}

func TestAShortListIsTrustedOutsideTheNamesOfThings(t *testing.T) {
	a := open(t, "", sdk.Values{"dictionary": writeFile(t, "names.csv", "副作用,T887,\n飲み忘れ,Z911,\nED,N484,\n")})
	got := show(annotate(t, a, &sdk.Document{Text: "副作用はない。今朝は飲み忘れあり。EDチューブを交換。EDの相談あり。"}), "certainty")
	if want := "副作用/negative 飲み忘れ/positive ED/positive"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
