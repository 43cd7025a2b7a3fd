package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

const knp = `# S-ID:ID-1
* 1D
+ 1D <NE:LOCATION:京都>
京都 きょうと 京都 名詞 6 地名 4 * 0 * 0 NIL
で で で 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="著者"/><rel type="デ" target="京都" sid="ID-1" id="0"/>
寝た ねた 寝る 動詞 2 * 0 母音動詞 1 タ形 10 NIL
EOS
`

// clones writes a small clone of each source, in its layout.
func clones(t *testing.T) string {
	const bench = "J-ClinicalBench-release/data/"
	reports := []string{"右膝の関節が痛むため来院", "咳が続いて胸部を撮影した", "発熱のため救急外来を受診"}
	sentence := func(report, line int, text string) string {
		return fmt.Sprintf(`{"ID": [%d, %d], "text": %q, "entities": [{"name": "x", "span": [0, 1], "type": "d_suspicious"}]}`+"\n", report, line, text)
	}
	files := map[string]string{
		"ner-wikipedia-dataset/ner.json": `[{"curid": "9", "text": "森", "entities": []}, {"text": "森だ", "entities": [{"name": "森", "span": [0, 1], "type": "人名"}]},
			{"text": "林", "entities": []}]`,
		bench + "benchmarks/CLU/NER_Disease/train_cr.json": sentence(2, 1, reports[2]) + sentence(0, 1, reports[0]),
		bench + "benchmarks/CLU/NER_Disease/test_cr.json":  sentence(1, 1, reports[1]) + sentence(1, 2, "CT"),
		bench + "benchmarks/CLU/NER_Disease/train_rr.json": sentence(0, 1, "影") + sentence(1, 1, "水") + sentence(2, 1, "癌"),
		bench + "raw/IR/1.txt":                             "転倒\r\nした",
		bench + "raw/MH/2.txt":                             "薬",
		bench + "raw/NR/3.txt":                             "熱",
		"NLP_by_BERT/MedTxt-CR-JA-training.xml": "<root><articles><article id=\"JP1\">\n" + `<d certainty="positive">咳</d>が続いて胸部を撮影した<p>ＣＴ</p>` +
			"\n</article><article id=\"JP2\">" + reports[0] + "</article><article id=\"JP3\">" + reports[2] + "</article></articles></root>",
		"jp-medicine-master-data/data/mhlw_price/2025/20250716.csv": "区分,品名\n内用薬,薬\n",
		"manbyo-manage/backend/resource/dic.csv":                    "咳,R05,咳\n",
		"BilingualCorpus/wiki_corpus_2.01/BDS/BDS00001.xml":         `<art><tit><j>寺</j><e>Temple & Co</e></tit><sen><j>A&amp;B。</j></sen><sen><j>寺</j></sen></art>`,
		"JaQuAD/data/train/jaquad_train_0000.json":                  `{"data": [{"paragraphs": [{"context": "一。二。\n一。"}]}]}`,
		"JaQuAD/data/dev/jaquad_dev_0000.json":                      `{"data": [{"paragraphs": [{"context": "三。"}]}]}`,
	}
	for i, split := range splits {
		web, wiki := fmt.Sprintf("w201106-000000000%d", i), fmt.Sprintf("wiki0000000%d", i)
		files["KWDLC/id/split_for_pas/"+split+".id"], files["KWDLC/knp/w201106-00000/"+web+".knp"] = web+"\n", strings.ReplaceAll(knp, "ID-1", web+"-1")
		files["WikipediaAnnotatedCorpus/id/"+split+".id"], files["WikipediaAnnotatedCorpus/knp/wiki0000/"+wiki+".knp"] = wiki+"\n", strings.ReplaceAll(knp, "ID-1", wiki+"-01")
		files["UD_Japanese-GSD/ja_gsd-ud-"+split+".conllu"] = "1\t森\t森\tPROPN\t_\t_\t0\troot\t_\t_\n\n"
		files["UD_Japanese-GSD/spacy/ja_gsd-ud-"+split+".ne.conllu"] = "1\t森\t森\tPROPN\t_\t_\t0\troot\t_\tNE=B-PERSON\n\n"
	}
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func newBuilder(t *testing.T) *builder {
	return &builder{ctx: t.Context(), dir: t.TempDir(), kaiseki: []string{filepath.Join(testprograms.Dir(t), "kaiseki")}}
}

func TestEveryFileReadsAsTheRecipesExpect(t *testing.T) {
	b := newBuilder(t)
	if err := b.build(clones(t), t.Output()); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"kwdlc/dev.knp.gz":                       `"id":"w201106-0000000001"`,
		"kwdlc/test.more.jsonl.gz":               `"implied_ga":["writer"],"links":[{"role":"de"`,
		"wac/train.jsonl.gz":                     `"predicates":[{"start":3,"end":5,"text":"寝た"}]`,
		"gsd/test.conllu.gz":                     `"label":"PERSON"`,
		"names/dev.jsonl.gz":                     `{"id":"1","text":"森だ","entities":[{"start":0,"end":1,"text":"森","label":"人名"}]}`,
		"clinical/cr.dev.jsonl":                  `{"start":13,"end":14,"text":"C","certainty":"suspected"}`,
		"clinical/rr.test.jsonl":                 `"id":"rr-000"`,
		"medtxt/dev.jsonl":                       `{"id":"cr-001","text":"咳が続いて胸部を撮影したＣＴ","entities":[{"start":0,"end":1,"text":"咳","label":"disease","state":"positive"}]}`,
		"raw/clinical-notes.jsonl.gz":            `{"id":"IR/1","text":"転倒\r\nした"}`,
		"raw/wikipedia-kyoto.txt.gz --to lines":  "寺\nA&B。\n",
		"raw/wikipedia-jaquad.txt.gz --to lines": "一。\n二。\n三。\n",
		"drugs/price-list.csv.gz --from lines":   "内用薬,薬",
		"icd/manbyo-sample.csv.gz --from lines":  "咳,R05",
	} {
		cmd := exec.CommandContext(t.Context(), b.kaiseki[0], strings.Fields("convert "+args)...)
		cmd.Dir = b.dir
		if got, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: %v; want %s in:\n%s", args, err, want, got)
		}
	}
}

func TestMissingAndChangedSourcesAreNamed(t *testing.T) {
	dir := clones(t)
	for _, gone := range []string{"J-ClinicalBench-release", "KWDLC/knp/w201106-00000/w201106-0000000001.knp", "UD_Japanese-GSD/spacy"} {
		if err := os.RemoveAll(filepath.Join(dir, gone)); err != nil {
			t.Fatal(err)
		}
	}
	var report strings.Builder
	got := fmt.Sprint(newBuilder(t).build(dir, &report), &report)
	for _, want := range []string{"git clone https://github.com/seiji-shimizu/", "dev.id lists w201106-0000000001", "nothing for gsd/train", "medtxt: its splits", "made wac/"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
