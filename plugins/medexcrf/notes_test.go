package medexcrf

import (
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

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
		"【褥瘡】\n", "アレルギー：\n喫煙：", "## 疼痛\n", "経鼻イレウス管を抜去した。", "目立った副作用や合併症はない。", "痛み止めを内服した。", "糖尿病内科を受診。", "インフルエンザワクチンを接種。",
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

func TestASentenceIsReadAloneWhateverTheRestSoundsLike(t *testing.T) {
	const note = "朝から頭痛、嘔気あり。ふらつきによる転倒リスクが高い。お腹が痛いと話す。"
	a, attributes := open(t, "", nil), []string{"certainty", "subject", "time", "concepts"}
	want := show(annotate(t, a, &sdk.Document{Text: note}), attributes...)
	for _, text := range []string{note + "経過は良好と思われた。", "若干の文献的考察を加えて報告する。\n" + note} {
		if got := show(annotate(t, a, &sdk.Document{Text: text}), attributes...); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestWhenGivesTheWordsThatDateAFinding(t *testing.T) {
	a := open(t, "", sdk.Values{"findings": "given"})
	for line, want := range map[string]string{
		"３日前から[発熱]と[咳]がある。":            "発熱/３日前 咳/３日前",
		"入院前に自宅で[転倒]し、本日[腰痛]を訴える。":     "転倒/入院前 腰痛/本日",
		"昨日の夜10時頃、廊下で[転倒]した。":          "転倒/昨日の夜10時頃",
		"既往歴：[胃癌]（2015年）、[高血圧]":        "胃癌/2015年 高血圧/",
		"10年前に[胃潰瘍]を患い、[腰痛]もある。":       "胃潰瘍/10年前 腰痛/",
		"5/17 [嘔吐]あり。血圧 120/80 [頭痛]あり": "嘔吐/5/17 頭痛/",
		"1日3回の[下痢]が2時間続く。":             "下痢/",
	} {
		if got := show(annotate(t, a, labelled(t, line)[0]), "when"); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", line, got, want)
		}
	}
}

func TestUsersCuesOfSubjectAndTimeAreFinal(t *testing.T) {
	cues := writeFile(t, "cues.txt", "[before]\nfamily: KP:\n[sections]\n昔話: 昔話\n[within]\npast: 昔話\n")
	got := show(annotate(t, open(t, "", sdk.Values{"cues": cues}), &sdk.Document{Text: "本人の話ではKP:腰痛あり。\n昔話：今も喘息で治療中"}), "subject", "time")
	if want := "腰痛/family/present 喘息/patient/past"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzAnyTextAndGivenRanges(f *testing.F) {
	f.Add("昨日(5/17)から嘔気嘔吐と発熱(2015年)・お腹が少し痛い\n・既往:肺炎を疑う所見", 9, 0)
	f.Add("発熱と", 9, 0)
	f.Add(" \n", 0, 1)
	found, given := open(f, "", nil), open(f, "", sdk.Values{"findings": "given"})
	f.Fuzz(func(t *testing.T, text string, start, length int) {
		doc := &sdk.Document{Text: strings.ToValidUTF8(text, "")}
		findings := annotate(t, found, doc)
		if err := findings.Validate(); err != nil {
			t.Fatal(err)
		}
		if start >= 0 && length >= 0 && length <= len(doc.Text)-start {
			if findings.Add(start, start+length); findings.Validate() == nil {
				annotate(t, given, doc)
			}
		}
	})
}
