package score

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// annotate makes a document from rows such as "tokens 薬 pos=名詞" and "predicates 寝た ga>太郎".
// Words name their first occurrence, and _ is a space.
func annotate(text string, rows ...string) *sdk.Document {
	doc := &sdk.Document{Text: text}
	at := func(words string) sdk.Range {
		words = strings.ReplaceAll(words, "_", " ")
		start := strings.Index(text, words)
		return sdk.Range{Start: start, End: start + len(words)}
	}
	for _, row := range rows {
		fields := strings.Fields(row)
		if doc.Layer(fields[0]) == nil {
			doc.NewLayer(sdk.LayerSpec{Name: fields[0]})
		}
		r := at(fields[1])
		span := doc.Layer(fields[0]).Add(r.Start, r.End)
		for _, field := range fields[2:] {
			if role, target, ok := strings.Cut(field, ">"); ok {
				span.AddLink(sdk.Link{Role: role, Range: at(target)})
			} else if name, value, _ := strings.Cut(field, "="); value == "true" {
				span.SetBool(name, true)
			} else if number, err := strconv.ParseFloat(value, 64); err == nil {
				span.SetNumber(name, number)
			} else if strings.Contains(value, ",") {
				span.SetList(name, strings.Split(strings.TrimSuffix(value, ","), ","))
			} else {
				span.SetString(name, value)
			}
		}
	}
	return doc
}

const story = "太郎は薬を飲んで寝た。朝に治療終了した。"

func parsed(predicates ...string) []string {
	return append(predicates, "sentences 太郎は薬を飲んで寝た。", "sentences 朝に治療終了した。",
		"phrases 太郎は head>寝た。", "phrases 薬を head>飲んで", "phrases 飲んで head>寝た。", "phrases 寝た。",
		"phrases 朝に head>治療終了した。", "phrases 治療終了した。")
}

func TestCountsAndMistakes(t *testing.T) {
	for _, c := range []struct {
		name, text   string
		gold, system []string
		want         Table
		mistakes     []string
	}{
		{
			name: "a tag is right when its word is too, and spaces are no words", text: "頭痛 あり",
			gold:     []string{"tokens 頭痛 pos=名詞", "tokens _ pos=特殊", "tokens あり pos=動詞 lemma=ある"},
			system:   []string{"tokens 頭 pos=名詞", "tokens 痛 pos=名詞", "tokens あり pos=名詞"},
			want:     Table{"words": {1, 2, 3, 0}, "pos": {0, 2, 3, 0}},
			mistakes: []string{"words 頭: →頭", "words 頭痛: 頭痛→", "words 痛: →痛", "pos あり: 動詞→名詞"},
		},
		{
			name: "a repeated span is right once", text: "咳",
			gold: []string{"tokens 咳"}, system: []string{"tokens 咳", "tokens 咳"},
			want: Table{"words": {1, 1, 2, 0}}, mistakes: []string{"words 咳: →咳"},
		},
		{
			name: "the last phrase has no dependency", text: "薬を飲む人",
			gold:     []string{"phrases 薬を head>飲む", "phrases 飲む head>人", "phrases 人"},
			system:   []string{"phrases 薬を head>人", "phrases 飲む head>人", "phrases 人"},
			want:     Table{"phrases": {3, 3, 3, 0}, "dependencies": {1, 2, 2, 0}},
			mistakes: []string{"dependencies 薬を: 飲む→人"},
		},
		{
			name: "any answer earns a slot, under the kind of the nearest", text: story,
			gold:   parsed("predicates 飲んで ga>太郎 wo>太郎 wo>薬"),
			system: []string{"predicates 飲んで ga>太郎 wo>太郎 de>薬"},
			want: Table{"predicates": {1, 1, 1, 0}, "pas": {2, 2, 2, 0},
				"pas dep": {1, 1, 1, 0}, "pas dep wo": {1, 1, 1, 0}, "pas zero": {1, 1, 1, 0}, "pas zero ga": {1, 1, 1, 0}},
		},
		{
			name: "a wrong link counts against its own kind, and a slot within one phrase not at all", text: story,
			gold:   parsed("predicates 終了 ga>治療 ni>太郎"),
			system: []string{"predicates 終了 ga>朝 ni>朝"},
			want: Table{"predicates": {1, 1, 1, 0}, "pas inter": {0, 1, 0, 0},
				"pas": {0, 0, 1, 0}, "pas dep": {0, 0, 1, 0}, "pas dep ni": {0, 0, 1, 0}},
			mistakes: []string{"pas inter 終了: ni 太郎→ni 朝"},
		},
		{
			name: "suspected is P", text: "咳や痰はなく肺炎疑い",
			gold:     []string{"findings 咳 certainty=negative", "findings 痰 certainty=negative", "findings 肺炎 certainty=suspected"},
			system:   []string{"findings 痰 certainty=negative", "findings 肺炎 certainty=positive"},
			want:     Table{"findings": {2, 3, 2, 0}, "findings P": {1, 1, 1, 0}, "findings N": {1, 2, 1, 0}, "findings with certainty": {1, 3, 2, 0}, "findings by overlap": {2, 3, 2, 0}},
			mistakes: []string{"findings 咳: 咳→", "findings with certainty 肺炎: suspected→positive"},
		},
		{
			name: "another layer is scored by spans, attributes and links", text: "朝に5mg、夜に2錠",
			gold:     []string{"doses 5mg unit=mg when>朝", "doses 2錠 unit=錠 oral=true when>夜"},
			system:   []string{"doses 5mg unit=g when>朝", "doses 2錠 unit=錠 oral=true"},
			want:     Table{"doses": {2, 2, 2, 0}, "doses with unit": {1, 2, 2, 0}, "doses with oral": {2, 2, 2, 0}, "doses links": {1, 2, 1, 0}, "doses by overlap": {2, 2, 2, 0}},
			mistakes: []string{"doses with unit 5mg: mg→g", "doses links 2錠: when 夜→"},
		},
		{
			name: "numbers and lists are scored, each role apart, and evidence not at all", text: "朝に5mg、夜に2錠",
			gold:   []string{"doses 5mg amount=5 tags=a,b score=1 when>朝 until>夜", "doses 2錠 amount=2 tags=a,"},
			system: []string{"doses 5mg amount=5 tags=b,a score=2 when>朝 until>朝", "doses 2錠 amount=3 tags=a,b"},
			want: Table{"doses": {2, 2, 2, 0}, "doses by overlap": {2, 2, 2, 0}, "doses with amount": {1, 2, 2, 0}, "doses with tags": {1, 2, 2, 0},
				"doses links": {1, 2, 2, 0}, "doses links when": {1, 1, 1, 0}, "doses links until": {0, 1, 1, 0}},
			mistakes: []string{"doses with amount 2錠: 2→3", "doses with tags 2錠: a→a; b", "doses links 5mg: until 夜→until 朝"},
		},
		{
			name: "further cases, implied subjects and a stranger's roles are slots", text: story,
			gold:   []string{"predicates 飲んで de>朝 de>薬 implied_ga=writer,someone why>治療", "predicates 寝た implied_ga=reader,"},
			system: []string{"predicates 飲んで de>薬 implied_ga=someone why>朝", "predicates 寝た implied_ga=writer kara>朝"},
			want: Table{"predicates": {2, 2, 2, 0}, "pas other": {1, 1, 2, 0}, "pas other de": {1, 1, 1, 0},
				"implied ga": {1, 2, 2, 0}, "predicates links": {0, 1, 1, 0}},
			mistakes: []string{"implied ga 寝た: reader→writer", "predicates links 飲んで: why 治療→why 朝"},
		},
		{
			name: "a tree of words, without the subtypes of its relations", text: "薬を飲む",
			gold:     []string{"tokens 薬 deprel=obj:x head>飲む", "tokens を deprel=case head>薬", "tokens 飲む deprel=root"},
			system:   []string{"tokens 薬 deprel=obj head>飲む", "tokens を deprel=mark head>薬", "tokens 飲む deprel=root"},
			want:     Table{"words": {3, 3, 3, 0}, "uas": {3, 3, 3, 0}, "las": {2, 3, 3, 0}},
			mistakes: []string{"las を: case 薬→mark 薬"},
		},
		{
			name: "an entity needs its label, and whatever overlaps an optional one is left out", text: "英語で京都大学の森",
			gold:   []string{"entities 英 label=OPTIONAL", "entities 京都大学 label=ORG", "entities 森 label=PER"},
			system: []string{"entities 英語 label=ART", "entities 大学 label=ORG", "entities 森 label=PER"},
			want: Table{"entities": {1, 2, 2, 0}, "entities with any label": {1, 2, 2, 0}, "entities by overlap": {2, 2, 2, 0},
				"entities ORG": {0, 1, 1, 0}, "entities PER": {1, 1, 1, 0}},
			mistakes: []string{"entities 京都大学: 京都大学 ORG→", "entities 大学: →大学 ORG"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			gold, system := annotate(c.text, c.gold...), annotate(c.text, c.system...)
			golds, systems := []*sdk.Document{gold, gold}, []*sdk.Document{system, system}
			layers := Shared(Layers(golds), Layers(systems))
			got := Document(gold, system, layers)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("counts (-want +got):\n%s", diff)
			}
			got.Add(c.want)
			if diff := cmp.Diff(got, Corpus(golds, systems)); diff != "" {
				t.Errorf("two documents do not add up (-want +got):\n%s", diff)
			}
			var mistakes []string
			for _, m := range Mistakes(gold, system, layers) {
				mistakes = append(mistakes, m.Metric+" "+c.text[m.Start:m.End]+": "+m.Gold+"→"+m.System)
			}
			if diff := cmp.Diff(c.mistakes, mistakes); diff != "" {
				t.Errorf("mistakes (-want +got):\n%s", diff)
			}
		})
	}
}

func TestNotesAreScoredByOverlap(t *testing.T) {
	const text, now = "薬Aで嘔気嘔吐と頭痛。母に熱。BT38", " certainty=positive subject=patient time=present"
	gold := annotate(text, "findings 嘔気 concept=悪心"+now, "findings 嘔吐 concept=嘔吐"+now, "findings 頭痛 optional=true concept=頭痛"+now,
		"findings 熱 certainty=positive subject=family time=present", "drugs 薬A generic=a,b status=stopped reaction>嘔吐", "measurements 38 name=temperature value=38")
	system := annotate(text, "findings 嘔気嘔吐 names=嘔気,嘔吐 concepts=悪心,"+now, "findings 頭痛 concepts=頭痛,疼痛"+now, "findings 熱 concepts=発熱,"+now,
		"drugs A generic=b,a status=given reaction>嘔気嘔吐", "measurements BT38 name=temperature value=38")
	got := Corpus([]*sdk.Document{gold}, []*sdk.Document{system})
	for metric, want := range (Table{
		"findings by overlap": {2, 3, 2, 1}, "findings in context": {1, 3, 2, 1}, "has now": {1, 2, 2, 1}, "notes by concept": {1, 2, 2, 0},
		"drugs": {1, 1, 1, 0}, "drugs with ingredient": {1, 1, 1, 0}, "drugs not given": {0, 1, 0, 0}, "reactions": {1, 1, 1, 0}, "measurements": {1, 1, 1, 0},
	}) {
		if got[metric] != want {
			t.Errorf("%s: got %v, want %v", metric, got[metric], want)
		}
	}
	if f1 := got["findings by overlap"].F1(); f1 != 100 {
		t.Errorf("a span of two names that earns both gives an F1 of %v", f1)
	}
}

func TestQuestionsHoldNoAnswer(t *testing.T) {
	gold := annotate(story, "predicates 寝た implied_ga=writer, wo>薬", "tokens 薬 pos=名詞 deprel=obj head>寝た")
	predicate, token := Questions(gold.Layer("predicates")).At(0), Questions(gold.Layer("tokens")).At(0)
	if predicate.List("implied_ga") != nil || predicate.Links() != nil || token.Links() != nil || token.String("deprel") != "" || token.String("pos") == "" {
		t.Errorf("got %v and %v", predicate, token)
	}
}

func TestPartialAnnotationJudgesOnlyWhatItKnows(t *testing.T) {
	// In KyTea's notation, 右 の|肺-炎|だ|と 言 う.
	gold := annotate("右の肺炎だと言う", "tokens 肺炎", "tokens だ")
	gaps := gold.NewLayer(sdk.LayerSpec{Name: "gaps"})
	for before, boundary := range map[string]bool{"右の": true, "右の肺": false, "右の肺炎": true, "右の肺炎だ": true} {
		gaps.Add(len(before), len(before)).SetBool("boundary", boundary)
	}
	system := annotate(gold.Text, "tokens 右", "tokens の", "tokens 肺炎", "tokens だと", "tokens 言う")
	if got, want := Document(gold, system, []sdk.LayerSpec{{Name: "tokens"}})["words"], (Counts{1, 2, 2, 0}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFigures(t *testing.T) {
	c := Counts{Right: 1, Gold: 2, System: 4}
	scores := Table{"words": c, "none": {}}.Scores()
	if c.Precision() != 25 || c.Recall() != 50 || scores["words"] != 33.33 || scores["none"] != 0 {
		t.Errorf("P %v, R %v, scores %v", c.Precision(), c.Recall(), scores)
	}
}

// subjectFirst gives every given predicate the first two characters as its ga.
type subjectFirst struct{ failure error }

func (subjectFirst) Layers() (needs, makes []sdk.LayerSpec) {
	return []sdk.LayerSpec{{Name: "predicates"}}, []sdk.LayerSpec{{Name: "predicates", Roles: coreRoles}}
}

func (m subjectFirst) Annotate(_ context.Context, docs []*sdk.Document) error {
	for _, doc := range docs {
		if m.failure != nil {
			doc.Fail(m.failure)
		}
		for predicate := range doc.Layer("predicates").All() {
			predicate.AddLink(sdk.Link{Role: "ga", Range: sdk.Range{End: len("太郎")}})
		}
	}
	return nil
}

func TestDevHidesTheAnswersAndKeepsGold(t *testing.T) {
	var dev []*sdk.Document
	for range 2*devBatch + 1 {
		dev = append(dev, annotate(story, parsed("predicates 飲んで ga>太郎 wo>薬 ni>寝た")...))
	}
	for range 2 {
		if f1, err := Dev(subjectFirst{}, dev, "pas")(t.Context()); f1 != 50 || err != nil {
			t.Errorf("got %v, %v; want 50", f1, err)
		}
	}
	if _, err := Annotator(t.Context(), subjectFirst{errors.New("too long")}, dev); err == nil {
		t.Error("a failed document went unreported")
	}
	if Dev(subjectFirst{}, nil, "pas") != nil {
		t.Error("no dev documents must give no Dev")
	}
}
