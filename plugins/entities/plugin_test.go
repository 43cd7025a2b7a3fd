package entities

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// document makes one from words with spaces between them. A word may be WORD/LABEL, WORD/LABEL/STATE,
// or WORD/LABEL/STATE/ROLE, which links it to the first entity.
func document(words string) *sdk.Document {
	doc := &sdk.Document{}
	for word := range strings.FieldsSeq(words) {
		surface, _, _ := strings.Cut(word, "/")
		doc.Text += surface
	}
	doc.NewLayer(sdk.LayerSpec{Name: "sentences"}).Extend(text.AppendSentences(nil, doc.Text))
	tokens, entities, at := doc.NewLayer(sdk.LayerSpec{Name: "tokens"}), doc.NewLayer(sdk.LayerSpec{Name: layer}), 0
	for word := range strings.FieldsSeq(words) {
		parts := append(strings.Split(word, "/"), "", "", "")
		token := tokens.Add(at, at+len(parts[0])).SetString("pos", "名詞")
		if strings.Contains("がはをにとへでの", parts[0]) {
			token.SetString("pos", "助詞")
		}
		if at = token.End; parts[1] == "" {
			continue
		}
		entity := entities.Add(token.Start, token.End).SetString("label", parts[1]).SetString("state", parts[2])
		if parts[3] != "" {
			entity.AddLink(sdk.Link{Role: parts[3], Range: entities.Ranges()[0]})
		}
	}
	return doc
}

// annotate returns what a model finds in the words, in the notation of document.
func annotate(t *testing.T, config sdk.Config, words string) string {
	t.Helper()
	a, err := New().Open(t.Context(), config)
	if err != nil {
		return err.Error()
	}
	doc := document(words)
	if err := a.Annotate(t.Context(), []*sdk.Document{doc}); err != nil {
		t.Fatal(err)
	}
	var found []string
	for entity := range doc.Layer(layer).All() {
		shown := entity.Text() + "/" + entity.String("label") + "/" + entity.String("state")
		for _, link := range entity.Links() {
			shown += "/" + link.Role
		}
		found = append(found, strings.TrimSuffix(shown, "/"))
	}
	return strings.Join(found, " ")
}

func file(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// repairs is a corpus with labels, states and links of its own.
func repairs() (docs []*sdk.Document) {
	for i, part := range strings.Fields("ポンプ モーター バルブ ベルト ファン 配管 軸受 センサー") {
		for j, fault := range strings.Fields("異音 亀裂 腐食 摩耗") {
			verb, state := "見つかった", "seen"
			if (i+j)%2 == 0 {
				verb, state = "なかった", "absent"
			}
			docs = append(docs, document(fmt.Sprintf("%s/part に %s/fault/%s/of が %s 。", part, fault, state, verb)))
		}
	}
	return docs
}

func TestConformance(t *testing.T) {
	sdktest.Run(t, New(), sdktest.Corpus(repairs()[:8]), sdktest.Texts("山田太郎は2020年に京都大学を卒業した。", "昨日から発熱があり、CTを撮った。"),
		sdktest.Set("terms", file(t, "terms.csv", "熱,症状\n㈱,会社\n")))
}

func TestTermsAreReadAsPeopleSaveThem(t *testing.T) {
	const words, want = "ｱｽﾋﾟﾘﾝ 錠 と ＡＣＴＨ と ＣＴ 。", "ｱｽﾋﾟﾘﾝ錠/薬 ＣＴ/検査"
	for name, content := range map[string]string{
		"no header":                         "アスピリン,成分\nアスピリン錠,薬\nCT,検査\n",
		"a title, and columns in any order": "\uFEFF用語集,,\r\n\r\n備考,ラベル,用語\r\n,薬, アスピリン錠 \r\nx,検査,ＣＴ\r\n",
		"one known heading":                 "製品名\t種類\nアスピリン錠\t薬\nCT\t検査\n",
	} {
		if got := annotate(t, sdk.Config{Model: noModel, Options: sdk.Values{"terms": file(t, "terms.csv", content)}}, words); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for content, want := range map[string]string{
		"CT\nアスピリン\n":              "ｱｽﾋﾟﾘﾝ/term ＣＴ/term",
		"word,label\nCT,検査\n秘密,\n": "terms.csv:3: the word has no label",
		"\x94\x4d,a\n":             "set terms_encoding",
		"word,label\n":             "has no word",
	} {
		if got := annotate(t, sdk.Config{Model: noModel, Options: sdk.Values{"terms": file(t, "terms.csv", content)}}, words); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestTermsGoBeforeTheModel(t *testing.T) {
	var log strings.Builder
	config := sdk.Config{Options: sdk.Values{"terms": file(t, "terms.csv", "京都,支店\n京都,本店\n")}, Logger: hclog.New(&hclog.LoggerOptions{Output: &log})}
	if got, want := annotate(t, config, "京都 と フランス へ 行った 。"), "京都/支店 フランス/LOCATION"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !strings.Contains(log.String(), "terms.csv:2: an earlier row") {
		t.Errorf("the second label passed in silence: %s", &log)
	}
}

// unusable records what a trainer could not use.
type unusable map[string]int

func (unusable) Report(sdk.Progress)               {}
func (unusable) Checkpoint([]byte) error           { return nil }
func (u unusable) Unusable(what string, count int) { u[what] += count }

func trained(t *testing.T, job sdk.Job) sdk.Config {
	t.Helper()
	m, err := New().Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if _, err := m.WriteTo(&saved); err != nil {
		t.Fatal(err)
	}
	return sdk.Config{Model: file(t, "trained.model", saved.String())}
}

func TestLabelsStatesAndLinksComeFromTheCorpus(t *testing.T) {
	docs, left := repairs(), unusable{}
	docs[0].Layer(layer).Add(0, 3).SetString("label", "part")
	docs[1].Layer(layer).At(0).SetNumber("price", 3).AddLink(sdk.Link{Role: "of", Range: sdk.Range{Start: 9, End: 12}})
	config := trained(t, sdk.Job{Train: docs, Monitor: left})
	const words, want = "タービン に 変形 が なかった 。", "タービン/part 変形/fault/absent/of"
	if got := annotate(t, config, words); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if len(left) != 3 {
		t.Errorf("an overlap, a number and a stray link cannot be learnt, but it reported %v", left)
	}
	// A corpus that has no states or links takes none away.
	again := trained(t, sdk.Job{Init: config.Model, Train: []*sdk.Document{document("歯車/part を 替えた 。")}})
	if got := annotate(t, again, words); got != want {
		t.Errorf("after adapting: got %s, want %s", got, want)
	}
}

func TestAdaptingAddsLabelsOrReplacesThem(t *testing.T) {
	const words = "フランス で ポンプ に 亀裂 が 見つかった 。"
	if got := annotate(t, trained(t, sdk.Job{Init: "irex", Train: repairs()}), words); got != "フランス/LOCATION ポンプ/part 亀裂/fault/seen/of" {
		t.Errorf("new labels beside the old: got %s", got)
	}
	var docs []*sdk.Document
	for place := range strings.FieldsSeq("日本 中国 アメリカ ドイツ 東京 大阪 イギリス 韓国") {
		docs = append(docs, document(place+"/地名 へ 行った 。"))
	}
	if got := annotate(t, trained(t, sdk.Job{Init: "irex", Train: docs}), "2020 年 に フランス で 生まれた 。"); got != "フランス/地名" {
		t.Errorf("a scheme of its own: got %s", got)
	}
}

func TestAListOfOnesOwnIsEvidence(t *testing.T) {
	var docs []*sdk.Document
	list := "word,label\n"
	for i, word := range strings.Fields("甲 乙 丙 丁 戊 己 庚 辛 壬 癸 子 丑 寅 卯 辰 巳 午 未 申 酉") {
		if list += fmt.Sprintf("%s,class%d\n", word, i%2); i < 18 {
			docs = append(docs, document(fmt.Sprintf("%s/label%d を 見た 。", word, i%2)))
		}
	}
	config := trained(t, sdk.Job{Train: docs, Options: sdk.Values{"lists": file(t, "list.csv", list)}})
	if got := annotate(t, config, "申 を 見た 。 酉 を 見た 。"); got != "申/label0 酉/label1" {
		t.Errorf("got %s", got)
	}
}
