package medexcrf

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// checkFinding checks that a finding of this certainty covers a range, and that none of another touches it.
func checkFinding(t *testing.T, text string, findings *sdk.Layer, r sdk.Range, certainty string) {
	t.Helper()
	covered, contradicted := false, false
	for f := range findings.All() {
		covered = covered || f.Start <= r.Start && r.End <= f.End
		contradicted = contradicted || f.Start < r.End && r.Start < f.End && f.String("certainty") != certainty
	}
	if !covered || contradicted {
		t.Errorf("%q: want %s %s, got %s", text, text[r.Start:r.End], certainty, show(findings, "certainty"))
	}
}

func TestCertaintyInNoteStyle(t *testing.T) {
	data, err := os.ReadFile("testdata/notes.txt")
	if err != nil {
		t.Fatal(err)
	}
	a := open(t, "", nil)
	for line := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n") {
		if strings.HasPrefix(line, "//") {
			continue
		}
		gold := labelled(t, strings.ReplaceAll(line, "⏎", `\n`))[0]
		findings := annotate(t, a, &sdk.Document{Text: gold.Text})
		for want := range gold.Layer("findings").All() {
			checkFinding(t, gold.Text, findings, want.Range, want.String("certainty"))
		}
	}
}

func TestReportedKindsOfFault(t *testing.T) {
	data, err := os.ReadFile("testdata/clinical.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	a := open(t, "", nil)
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var c struct {
			Text     string
			SameAs   string `json:"same_as"`
			Findings []struct{ Text, Certainty string }
		}
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{c.Text, c.SameAs} {
			findings := annotate(t, a, &sdk.Document{Text: text})
			for _, want := range c.Findings {
				if at := strings.Index(text, want.Text); at >= 0 {
					checkFinding(t, text, findings, sdk.Range{Start: at, End: at + len(want.Text)}, want.Certainty)
				}
			}
		}
	}
}

func TestFindingsSayWhyAndOfWhom(t *testing.T) {
	a := open(t, "", nil)
	for _, c := range []struct{ text, want string }{
		{"頭痛の訴えなし。", "頭痛/訴えなし/patient/present/"},
		{"発熱（－）", "発熱/（－）/patient/present/"},
		{"母が乳癌。", "乳癌//family/present/"},
		{"同室者がインフルエンザと診断された。", "インフルエンザ/診断/other/present/"},
		{"妻が発熱に気づいた。", "発熱//patient/present/"},
		{"10年前に胃潰瘍。", "胃潰瘍//patient/past/"},
		{"既往歴：喘息\n家族歴：父 糖尿病\nA：肺炎の疑い", "喘息//patient/past/既往歴 糖尿病//family/present/家族歴 肺炎/疑い/patient/present/A"},
		{"【家族歴】\n高血圧\n【現病歴】\n腹痛", "高血圧//family/present/家族歴 腹痛//patient/present/現病歴"},
	} {
		if got := show(annotate(t, a, &sdk.Document{Text: c.text}), "cue", "subject", "time", "section"); got != c.want {
			t.Errorf("%q:\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestWhatIsNoFinding(t *testing.T) {
	a := open(t, "", nil)
	for _, text := range []string{
		"【褥瘡】\n", "アレルギー：\n喫煙：", "## 疼痛\n", "痛み止めを内服した。", "糖尿病内科を受診。", "インフルエンザワクチンを接種。",
		"朝食は全量摂取した。", "オルガンを弾いて過ごす。", "家族が面会に来た。",
	} {
		if got := show(annotate(t, a, &sdk.Document{Text: text})); got != "" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestGivenMentionsAreJudgedAsTheyStand(t *testing.T) {
	doc := labelled(t, "[ヌポポン]はないが、[右の耳]が痛い。")[0]
	got := show(annotate(t, open(t, "", sdk.Values{"findings": "given"}), doc), "certainty")
	if want := "ヌポポン/negative 右の耳/positive"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUsersCuesComeFirst(t *testing.T) {
	a := open(t, "", sdk.Values{"cues": writeFile(t, "cues.txt", "\ufeffnegative: {|は}クリア\r\nsuspected: 消失\r\n")})
	got := show(annotate(t, a, &sdk.Document{Text: "発熱はクリア。頭痛消失。"}), "certainty")
	if want := "発熱/negative 頭痛/suspected"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err := New().Open(t.Context(), sdk.Config{Options: sdk.Values{"cues": writeFile(t, "cues.txt", "\nnegativ: クリア")}})
	if err == nil || !strings.Contains(err.Error(), "cues.txt:2: ") {
		t.Errorf("a wrong label gave %v", err)
	}
}
