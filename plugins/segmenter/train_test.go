package segmenter

import (
	"bytes"
	"context"
	"maps"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// shortUnits returns a corpus whose standard and tags are not JUMAN's. It never has 犬 drink.
func shortUnits() (docs []*sdk.Document) {
	for _, subject := range []string{"猫/N/ネコ", "犬/N/イヌ", "先生/N/センセイ", "子供/N/コドモ"} {
		for _, act := range []string{"水/N/ミズ|を/P/ヲ|飲ん/V/ノン|だ/AUX/ダ", "本/N/ホン|を/P/ヲ|読ん/V/ヨン|だ/AUX/ダ", "公園/N/コウエン|で/P/デ|走っ/V/ハシッ|た/AUX/タ"} {
			if !strings.HasPrefix(subject, "犬") || !strings.HasPrefix(act, "水") {
				docs = append(docs, annotated(subject+"|が/P/ガ|"+act+"|。/S/。", "xpos", "reading"))
			}
		}
	}
	return docs
}

// partly returns a document from KyTea's partial notation: | is a boundary, - is none, and a space is unknown.
func partly(notation string) *sdk.Document {
	doc := &sdk.Document{Text: strings.NewReplacer("|", "", "-", "", " ", "").Replace(notation)}
	doc.NewLayer(sdk.LayerSpec{Name: "tokens"})
	gaps, at := doc.NewLayer(sdk.LayerSpec{Name: "gaps"}), 0
	for _, r := range notation {
		switch r {
		case '|', '-':
			gaps.Add(at, at).SetBool("boundary", r == '|')
		case ' ':
		default:
			at += len(string(r))
		}
	}
	return doc
}

func TestTrainsAnyStandardAndTagSet(t *testing.T) {
	for _, withLattice := range []string{"true", "false"} {
		a := open(t, trained(t, sdk.Job{Train: shortUnits(), Options: sdk.Values{"standard": "short", "lattice": withLattice}}), nil)
		if got, want := show(analyze(t, a, "犬が水を飲んだ。"), "xpos", "reading"), "犬/N/イヌ|が/P/ガ|水/N/ミズ|を/P/ヲ|飲ん/V/ノン|だ/AUX/ダ|。/S/。"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if _, makes := a.Layers(); makes[1].Standard != "short" || len(makes[1].Attributes) != 2 {
			t.Errorf("tokens are declared as %v", makes[1])
		}
		// The corpus has no letter and no digit, but these still get a tag.
		if got := show(analyze(t, a, "A 1"), "xpos"); strings.Contains(got+"|", "/|") {
			t.Errorf("got %s", got)
		}
	}
}

func TestLearnsFromGapsAlone(t *testing.T) {
	var docs []*sdk.Document
	for range 3 {
		docs = append(docs, partly("先-生|が|水 を 飲 ん だ"), partly("先 生 が 水|を|飲 ん だ"), partly("先 生 が 水 を 飲-ん|だ"))
	}
	if got := show(analyze(t, open(t, trained(t, sdk.Job{Train: docs}), nil), "先生が水を飲んだ")); got != "先生|が|水|を|飲ん|だ" {
		t.Errorf("got %s", got)
	}
}

func TestDictionaryGivesWordsThatTheCorpusLacks(t *testing.T) {
	dictionary := writeFile(t, "words.csv", "泳いだ,1,1,5000,動詞,*,ガ行,タ形,泳ぐ,およいだ,*\n飲んだ,1,1,5000,動詞,*,マ行,タ形,飲む,のんだ,*\n猫,1,1,5000,名詞,*,*,*,猫,ねこ,*\n")
	docs := []*sdk.Document{annotated("猫/名詞///猫/ねこ|飲んだ/動詞/マ行/タ形/飲む/のんだ", "pos", "ctype", "cform", "lemma", "reading")}
	a := open(t, trained(t, sdk.Job{Train: docs, Options: sdk.Values{"dictionary": dictionary}}), sdk.Values{"user_dictionary": writeFile(t, "user.txt", "泳いだ")})
	if got := show(analyze(t, a, "泳いだ"), "pos", "lemma", "reading"); got != "泳いだ/動詞/泳ぐ/およいだ" {
		t.Errorf("got %s", got)
	}
}

func TestUniDicGivesWhatATreebankLacks(t *testing.T) {
	dictionary := writeFile(t, "lex.csv", "猫,1,1,1,名詞,普通名詞,一般,*,*,*,ネコ,猫,猫,ネコ,猫,ネコ,和,*,*,*,*\nねこ,1,1,1,名詞,普通名詞,一般,*,*,*,ネコ,猫,ねこ,ネコ,ねこ,ネコ,和,*,*,*,*\n"+
		"飲ん,1,1,1,動詞,一般,*,*,五段-マ行,連用形-撥音便,ノム,飲む,飲ん,ノン,飲む,ノム,和,*,*,*,*\n")
	docs := []*sdk.Document{annotated("猫/名詞/普通名詞-一般/猫/nsubj|飲ん/動詞/一般/飲む/root", "pos", "subpos", "lemma", "deprel")}
	a := open(t, trained(t, sdk.Job{Train: docs, Options: sdk.Values{"dictionary": dictionary}}), sdk.Values{"user_dictionary": writeFile(t, "user.txt", "ねこ\n飲ん")})
	if got, want := show(analyze(t, a, "ねこ飲ん"), "subpos", "cform", "reading", "normal", "deprel"), "ねこ/普通名詞-一般//ネコ/猫/|飲ん/一般/連用形-撥音便/ノン/飲む/"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRespellingTeachesKana(t *testing.T) {
	var docs []*sdk.Document
	for range 20 {
		docs = append(docs, annotated("庭/名詞/にわ|に/助詞/に|鶏/名詞/にわとり|が/助詞/が|いる/動詞/いる|の/助詞/の|だ/判定詞/だ", "pos", "reading"))
	}
	const want = "にわ|に|にわとり|が|いる|の|だ"
	for respell, learns := range map[string]bool{"true": true, "false": false} {
		a := open(t, trained(t, sdk.Job{Train: docs, Options: sdk.Values{"respell": respell}}), nil)
		if got := show(analyze(t, a, "にわににわとりがいるのだ")); (got == want) != learns {
			t.Errorf("with respell %s: got %s", respell, got)
		}
	}
}

func TestFastLearnsFromACorpusAndATeacher(t *testing.T) {
	job := sdk.Job{Variant: "fast", Train: shortUnits()}
	for range 3 {
		job.Raw = append(job.Raw, annotated("看護師/N/カンゴシ|が/P/ガ|走っ/V/ハシッ|た/AUX/タ", "xpos", "reading"))
	}
	if got, want := show(analyze(t, open(t, trained(t, job), nil), "看護師が水を飲んだ。"), "xpos"), "看護師/N|が/P|水/N|を/P|飲ん/V|だ/AUX|。/S"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAdaptsAModelWithoutForgetting(t *testing.T) {
	base := trained(t, sdk.Job{Train: shortUnits(), Options: sdk.Values{"standard": "short"}})
	docs := []*sdk.Document{annotated("看護師/JOB/カンゴシ|が/P/ガ|来/V/キ|た/AUX/タ", "xpos", "reading"), partly("猫 が|点-滴|を 見 た")}
	a := open(t, trained(t, sdk.Job{Train: docs, Init: base}), nil)
	if got, want := show(analyze(t, a, "看護師が公園で走った。"), "xpos"), "看護師/JOB|が/P|公園/N|で/P|走っ/V|た/AUX|。/S"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := show(analyze(t, a, "猫が点滴を見た")); !hasWord(got, "点滴") {
		t.Errorf("got %s", got)
	}
	if _, makes := a.Layers(); makes[1].Standard != "short" {
		t.Errorf("the standard is %q", makes[1].Standard)
	}
}

type monitor struct {
	unusable   map[string]int
	checkpoint func([]byte)
}

func (monitor) Report(sdk.Progress)               {}
func (m monitor) Unusable(what string, count int) { m.unusable[what] = count }
func (m monitor) Checkpoint(state []byte) error {
	if m.checkpoint != nil {
		m.checkpoint(state)
	}
	return nil
}

func TestReportsWhatItCannotUse(t *testing.T) {
	overlapping, contradicted := annotated("先生|が"), partly("先|生")
	overlapping.Layer("tokens").Add(3, 9)
	contradicted.Layer("tokens").Add(0, 6)
	m := monitor{unusable: map[string]int{}}
	trained(t, sdk.Job{Monitor: m, Train: []*sdk.Document{overlapping, contradicted, annotated("New York| |へ"), annotated("先生ｶ|ﾞ")}})
	want := map[string]int{
		"tokens that are empty or overlap another": 1, "tokens that hold white space": 1, "tokens and gaps that cut a character from its marks": 2,
		"gaps that contradict a token or have no boundary attribute": 1,
	}
	if !maps.Equal(m.unusable, want) {
		t.Errorf("got %v, want %v", m.unusable, want)
	}
}

func TestRefusesWhatCannotTrain(t *testing.T) {
	for want, job := range map[string]sdk.Job{
		"marks no word and no gap":     {Train: []*sdk.Document{partly("猫 が")}},
		"a.csv:2: not a row of the JU": {Train: shortUnits(), Options: sdk.Values{"dictionary": writeFile(t, "a.csv", "猫,1,1,1,名詞,*,*,*,猫,ねこ\n犬\n")}},
		"the UTF-8 edition":            {Train: shortUnits(), Options: sdk.Values{"dictionary": writeFile(t, "a.csv", "\xc7\xad,1,1,1,\xcc\xbe\xbb\xec\n")}},
		"give it `prepare: tag`":       {Variant: "fast", Train: shortUnits(), Raw: []*sdk.Document{{Text: "猫"}}},
		"cannot be adapted":            {Init: "fast", Train: shortUnits()},
		"holds no word":                {Train: shortUnits(), Options: sdk.Values{"dictionary": t.TempDir()}},
	} {
		if _, err := New().(sdk.Trainer).Train(t.Context(), job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSameBytesOnAnyCoresAndAfterResuming(t *testing.T) {
	job := sdk.Job{Train: shortUnits()[2:], Dev: shortUnits()[:2]}
	want, _ := os.ReadFile(trained(t, job))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupted := job
	interrupted.Monitor = monitor{checkpoint: func(state []byte) {
		job.Resume = bytes.Clone(state)
		cancel()
	}}
	if _, err := New().(sdk.Trainer).Train(ctx, interrupted); err == nil || job.Resume == nil {
		t.Fatalf("the interrupted run gave %v and a checkpoint of %d bytes", err, len(job.Resume))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got, _ := os.ReadFile(trained(t, job)); !bytes.Equal(got, want) {
		t.Error("the models differ")
	}
}
