package medrecord

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/marked"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func parse(t *testing.T, lines string) []*sdk.Document {
	t.Helper()
	docs, err := marked.Parse("@layer [] findings certainty=positive subject=patient time=present\n@layer {} drugs status=given\n" +
		"@code g certainty=general\n@code n certainty=negative\n" + lines)
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

func TestConformance(t *testing.T) {
	sdktest.Run(t, New(), sdktest.Corpus(parse(t, `
{リリカ|reaction>1}を始めてから[眠気|#1]がある。BT37.8℃
[腰痛|#1]に{ﾛｷｿﾆﾝ|indication>1}６０㎎を内服。
{ワーファリン|status=stopped}は中止。血清カリウム4.0`)))
}

// annotate runs a model over a line whose findings are marked.
func annotate(t *testing.T, config sdk.Config, line string) *sdk.Document {
	t.Helper()
	a, err := New().Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	docs := parse(t, line)
	if err := a.Annotate(t.Context(), docs); err != nil {
		t.Fatal(err)
	}
	return docs[0]
}

func drugs(d *sdk.Document) string {
	var all []string
	for s := range d.Layer("drugs").All() {
		fields := []string{s.Text(), strings.Join(s.List("generic"), "/"), s.String("dose"), s.String("status")}
		for _, link := range s.Links() {
			fields = append(fields, link.Role+">"+d.Text[link.Start:link.End])
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(fields, " ")), " "))
	}
	return strings.Join(all, ", ")
}

func TestDrugsHaveIngredientsDosesStatusAndLinks(t *testing.T) {
	for line, want := range map[string]string{
		"ﾒｲﾝﾃｰﾄ錠２．５ｍｇを内服中。":             "ﾒｲﾝﾃｰﾄ ビソプロロール 2.5mg given",
		"CTRX 2g/日とmPSL 40mgを投与した。":     "CTRX セフトリアキソン 2g/日 given, mPSL メチルプレドニゾロン 40mg given",
		"ミカムロ配合錠を服用している。":               "ミカムロ テルミサルタン/アムロジピン given",
		"チラージンを飲んでいる。":                  "チラージン レボチロキシン given",
		"併用薬：ロスバスタチソ、アトルバスタン":           "ロスバスタチソ ロスバスタチン given, アトルバスタン アトルバスタチン given",
		"イグザレルトは昨日で中止した。":               "イグザレルト リバーロキサバン stopped",
		"ラキソベロン中止。KT36.5。[熱発|n]なし。":     "ラキソベロン ピコスルファート stopped",
		"ボルタレンで[悪心]あり。BT37.2":           "ボルタレン ジクロフェナク given reaction>悪心",
		"来週からフォシーガを開始する予定。":             "フォシーガ ダパグリフロジン planned",
		"ジャヌビアによる[便秘]が考えられる。":           "ジャヌビア シタグリプチン given reaction>便秘",
		"[発熱]に対しアセリオを投与した。":             "アセリオ アセトアミノフェン given indication>発熱",
		"タリージェを開始。[めまい|g]が出ることがあると伝えた。": "タリージェ ミロガバリン given",
		"ナースコールあり。排尿はコンスタントにある。":        "",
		"へパリンとメトホルミン、ぺンタジンを投与。":         "へパリン ヘパリン given, メトホルミン メトホルミン given, ぺンタジン ペンタゾシン given",
		"コレステロール値が心配でアルコールを減らした。":       "",
		"[咳]のためレニベースをニューロタンへ変更。":        "レニベース エナラプリル stopped reaction>咳, ニューロタン ロサルタン given",
		"採血でカリウム3.1、アルブミン2.8。":          "",
	} {
		if got := drugs(annotate(t, sdk.Config{}, line)); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func writeFile(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFormularyAddsAndOverridesNames(t *testing.T) {
	path := writeFile(t, "formulary.csv", "採用薬一覧,,\n薬品名,一般名,薬効分類\nアオゾラン錠５ｍｇ「甲」,ソラミジン塩酸塩,試験薬\n痛み止めセット,ロキソニン・ムコスタ,\nカマ,炭酸マグネシウム,\n")
	d := annotate(t, sdk.Config{Options: sdk.Values{"drugs": path}}, "アオゾランとカマを内服。痛み止めセットも服用した。")
	if got, want := drugs(d), "アオゾラン ソラミジン given, カマ 炭酸マグネシウム given, 痛み止めセット ロキソプロフェン/レバミピド given"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if class := d.Layer("drugs").At(0).String("class"); class != "試験薬" {
		t.Errorf("the class is %q", class)
	}
}

func TestABadFormularyNamesItsFault(t *testing.T) {
	for contents, hint := range map[string]string{"a,b\n1,2\n": "needs a column headed 品名", "\x95\x69\x96\xbc\n": "drugs_encoding to cp932"} {
		_, err := New().Open(t.Context(), sdk.Config{Options: sdk.Values{"drugs": writeFile(t, "list.csv", contents)}})
		if err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("got %v, want a mention of %q", err, hint)
		}
	}
}

func TestThresholdsAreOptions(t *testing.T) {
	const line = "BT37.4 BT37.5 BT38.0 BS69 BS70"
	for want, options := range map[string]sdk.Values{
		"[][発熱][発熱][低血糖][]":  nil,
		"[][][発熱][低血糖][低血糖]": {"fever": "38", "hypoglycemia": "80"},
	} {
		got := ""
		for s := range annotate(t, sdk.Config{Options: options}, line).Layer("measurements").All() {
			got += fmt.Sprint(s.List("concepts"))
		}
		if got != want {
			t.Errorf("with %v: got %s, want %s", options, got, want)
		}
	}
}

func TestTrainingFromAModelKeepsItAndLearnsNewNames(t *testing.T) {
	corpus := parse(t, "{青空散}を内服した。")
	corpus[0].Layer("drugs").At(0).SetList("generic", []string{"ソラミジン"})
	trained, err := New().Train(t.Context(), sdk.Job{Train: corpus, Init: variant})
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	if _, err := trained.WriteTo(&file); err != nil {
		t.Fatal(err)
	}
	d := annotate(t, sdk.Config{Model: writeFile(t, "ward.model", file.String())}, "青空散を服用中。ジャヌビアによる[便秘]あり。")
	if got, want := drugs(d), "青空散 ソラミジン given, ジャヌビア シタグリプチン given reaction>便秘"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
