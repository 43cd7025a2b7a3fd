package format

import (
	"cmp"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// parsed builds a sentence from bunsetsu such as "2D 薬/名詞 を/助詞", each word being surface/pos/subpos/lemma/cform.
// links names the predicate and its arguments by their surfaces, as in "飲む ga:太郎".
func parsed(links string, bunsetsu ...string) *sdk.Document {
	var knp strings.Builder
	for _, b := range bunsetsu {
		fields := strings.Fields(b)
		knp.WriteString("* " + fields[0] + "\n")
		for _, word := range fields[1:] {
			w := append(strings.Split(word, "/"), "", "", "")
			knp.WriteString(strings.Join([]string{w[0], "*", cmp.Or(w[3], w[0]), w[1], "0", cmp.Or(w[2], "*"), "0 * 0", cmp.Or(w[4], "*"), "0\n"}, " "))
		}
	}
	docs, _, err := readAll(nil, stream.ReadOptions{From: "knp", Stdin: strings.NewReader(knp.String() + "EOS\n")})
	d := must(docs, err)[0]
	find := func(word string) sdk.Range {
		return sdk.Range{Start: strings.Index(d.Text, word), End: strings.Index(d.Text, word) + len(word)}
	}
	fields := strings.Fields(links)
	predicate := d.NewLayer(corpus.PredicateSpec).Add(find(fields[0]).Start, find(fields[0]).End)
	for _, link := range fields[1:] {
		role, word, _ := strings.Cut(link, ":")
		predicate.AddLink(sdk.Link{Role: role, Range: find(word)})
	}
	return d
}

func TestTriples(t *testing.T) {
	for want, d := range map[string]*sdk.Document{
		"発表する|true|active|東京大学の研究者|新しい論文|": parsed("発表 ga:研究 wo:論文",
			"1D 東京/名詞 大学/名詞 の/助詞", "4D 研究/名詞/サ変名詞 者/接尾辞/名詞性名詞接尾辞 は/助詞 、/特殊", "3D 新しい/形容詞", "4D 論文/名詞 を/助詞",
			"-1D 発表/名詞/サ変名詞 し/動詞//する ませ/接尾辞//ます ん/助動詞//ぬ"),
		"飲む|false|causative-passive|太郎と花子|「薬」|": parsed("飲ま ga:太郎 wo:薬",
			"1P 太郎/名詞 と/助詞", "3D 花子/名詞 が/助詞", "3D 「/特殊/括弧始 薬/名詞 」/特殊/括弧終 を/助詞",
			"-1D 飲ま/動詞//飲む せ/接尾辞//せる られた/接尾辞//られる"),
		"飲む|false|active|若い患者|薬|": parsed("飲んだ ga:患者 wo:薬",
			"1D 薬/名詞 を/助詞", "3D 飲んだ/動詞//飲む/タ形", "3D 若い/形容詞///基本形", "-1D 患者/名詞 が/助詞"),
		"折り返す|false|active|||": parsed("折り",
			"-1D 折り/動詞//折る/基本連用形 返さ/動詞//返す なければ/接尾辞//ない/基本条件形 なら/接尾辞//なる ない/接尾辞"),
		"学生だ|true|active|彼||": parsed("学生 ga:彼",
			"1D 彼/名詞 は/助詞", "2D 学生/名詞 で/判定詞//だ/ダ列タ系連用テ形 は/助詞", "-1D ない/形容詞"),
		"来る|false|active|||": parsed("来る", "-1D 来る/動詞 かも/助詞 しれ/動詞//しれる ない/接尾辞"),
	} {
		rows := strings.Split(write(t, "triples", d), "\n")
		equal(t, strings.Join(strings.Split(rows[1], "\t")[1:7], "|"), want)
	}
}

func TestTriplesKeepACompanionApartFromThePlace(t *testing.T) {
	d := parsed("行く to:同僚 he:札幌", "1P 同僚/名詞 と/助詞", "2D 札幌/名詞 へ/助詞", "-1D 行く/動詞")
	d.Layer("predicates").At(0).SetString("modality", "wish").SetBool("negated", true).SetList("implied_ga", []string{"writer"})
	rows := strings.Split(strings.ReplaceAll(write(t, "triples", d), "\t", "|"), "\n")
	equal(t, rows[0], "id|predicate|negated|voice|ga|wo|ni|modality|implied_ga|de|to|kara|made|he|yori|time|niyotte|sentence|start|end|extra|error")
	equal(t, strings.Join(strings.Split(rows[1], "|")[1:14], "|"), "行く|true|active||||wish|writer||同僚|||札幌")
}
