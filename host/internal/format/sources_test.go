package format

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
)

// These tests read files as the formats' own tools write them.

// analysedKNP is two sentences as KNP prints them, with %s for the features of each predicate.
const analysedKNP = `# S-ID:d-1 KNP:5.0
* 1D <体言>
+ 1D <体言><NE:PERSON:太郎><EID:0>
太郎 たろう 太郎 名詞 6 人名 5 * 0 * 0 "人名:日本 疑似代表表記 代表表記:太郎/たろう" <NE:PERSON:S>
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D <用言:動>
+ -1D <用言:動><EID:1>%s
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 "代表表記:来る/くる"
EOS
# S-ID:d-2
* 1D
+ 1D <EID:2>
A/B A/B A/B 名詞 6 普通名詞 1 * 0 * 0 NIL
で で で 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <用言:動><否定表現><モダリティ-疑問><EID:3>%s
遊ば あそば 遊ぶ 動詞 2 * 0 子音動詞バ行 8 未然形 3 NIL
EOS
`

func TestKNPsOwnAnalysesGiveArguments(t *testing.T) {
	for _, c := range []struct{ name, first, second, want string }{
		{
			"case analysis", "<格解析結果:来る/くる:動2:ガ/C/太郎/0/0/d-1;ニ/U/-/-/-/->", "<格解析結果:遊ぶ/あそぶ:動1:ガ/U/-/-/-/-;デ/C/A/B/0/0/d-2>",
			"来た/(ga:太郎) 遊ば/(de:A/B)",
		},
		{
			"anaphora", "<格解析結果:来る/くる:動2:ガ/U/-/-/-/-><述語項構造:来る/くる:動2:ガ/E/著者/-1/-1/9>", "<述語項構造:遊ぶ/あそぶ:動1:ガ/O/太郎/1/0/0;デ/C/A/B/0/0/2>",
			"来た/writer 遊ば/(ga:太郎)(de:A/B)",
		},
		{"anaphora by entity", "<述語項構造:来る/くる:動2>", "<述語項構造:遊ぶ/あそぶ:動1:ガ/O/太郎/0;ヲ/E/不特定-人/7>", "来た/ 遊ば/(ga:太郎)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			docs, notes, _ := readAll(nil, stream.ReadOptions{From: "knp", Stdin: strings.NewReader(fmt.Sprintf(analysedKNP, c.first, c.second))})
			equal(t, show(docs[0], "predicates", "implied_ga")+notes, c.want)
			contains(t, show(docs[0], "predicates", "negated", "modality"), "来た/false/fact", "遊ば/true/question")
			equal(t, show(docs[0], "entities", "label"), "太郎/PERSON")
			contains(t, write(t, "mecab", docs...), ",来る,きた,代表表記:来る/くる\n")
			for _, format := range []string{"knp", "conllu"} {
				equal(t, canonical(t, writeAndRead(t, format, docs...)[0]), canonical(t, docs[0]))
			}
		})
	}
	_, notes, _ := readAll(nil, stream.ReadOptions{From: "knp", Stdin: strings.NewReader(fmt.Sprintf(analysedKNP, "<格解析結果:来る:動2:ガ/太郎>", "<述語項構造:a:動:ガ/O/x/5/0/0>"))})
	contains(t, notes, "could not be read in full: 1", "name no base phrase of the document: 1")
}

func TestKNPWordsWithSpaces(t *testing.T) {
	for line, want := range map[string]string{
		`\  \  \  特殊 1 空白 6 * 0 * 0 NIL`:                   " /特殊",
		`  \  \  特殊 1 空白 6 * 0 * 0 "代表表記:S/* 元半角"`:         " /特殊",
		`      特殊 1 空白 6 * 0 * 0`:                          " /特殊",
		`\ \ \ 特殊 1 記号 5 * 0 * 0 NIL`:                      `\/特殊`,
		`New\ York にゅーよーく New\ York 名詞 6 地名 4 * 0 * 0 NIL`: "New York/名詞",
		`a 1 b a 1 b a 1 b 未定義語 15 その他 1 * 0 * 0 NIL <記号>`: "a 1 b/未定義語",
	} {
		equal(t, show(read(t, "knp", line+"\nEOS\n")[0], "tokens", "pos"), want)
	}
}

func TestKyTeaPartialWithMarksAsCharacters(t *testing.T) {
	for line, want := range map[string]string{
		"熱/名詞|は/助詞|あ-る/動詞|?/特殊":   "熱/名詞 は/助詞 ある/動詞 ?/特殊",
		"3/名詞|-/記号|4/名詞|//記号|||日": "3/名詞 -/記号 4/名詞 //記号 |/ 日/",
		"熱/名詞 |/記号/| 咳/名詞":        "熱/名詞 |/記号 咳/名詞",
		"熱/名詞|はい/助詞":              "standard input:1: partial annotation needs",
	} {
		contains(t, show(read(t, "kytea", line+"\n")[0], "tokens", "pos"), want)
	}
}

func TestBratOffsetsAndFragments(t *testing.T) {
	for _, c := range []struct{ name, text, annotation, want string }{
		{"a byte order mark counts", "\uFEFF咳咳と熱", "T1\tSign 1 2\t咳\n", "0-3"},
		{"an editor added the mark", "\uFEFF熱と咳", "T1\tSign 2 3\t咳\n", "6-9"},
		{"the mark and CRLF", "\uFEFF熱\r\n咳", "T1\tSign 4 5\t咳\n", "5-8"},
		{"fragments in any order", "右の肺と炎", "T1\tSign 4 5;2 3\t炎 肺\n", "6-15"},
	} {
		docs, _, err := readAll([]string{filepath.Join(folder(t, "x.txt", c.text, "x.ann", c.annotation), "x.ann")}, stream.ReadOptions{})
		if err != nil || docs[0].Error != "" {
			t.Fatal(c.name, err, docs[0].Error)
		}
		for _, d := range append(docs, writeAndRead(t, "brat", docs...)...) {
			r := d.Layer("Sign").Ranges()[0]
			equal(t, fmt.Sprint(c.name, " ", r.Start, "-", r.End, " ", d.Layer("entities").Len(), d.Layer("Sign").Len()), c.name+" "+c.want+" 1 1")
		}
	}
}

func TestBratTypesAreTheLabelsOfEntities(t *testing.T) {
	const annotation = "T1\tDrug 0 1\t薬\nA1\tstate T1 given\nT2\tSymptom 2 3\t咳\nA2\tCertainty T2 negative\nR1\ttreats Arg1:T1 Arg2:T2\n"
	docs, _, _ := readAll([]string{folder(t, "x.txt", "薬で咳", "x.ann", annotation)}, stream.ReadOptions{})
	equal(t, show(docs[0], "entities", "label", "state"), "薬/Drug/given(treats:咳) 咳/Symptom/")
	equal(t, write(t, "brat", docs...), annotation)

	const disease = "T1\tDisease 0 1\t咳\n"
	for other, want := range map[string]string{"": "", annotation: "咳/Disease"} {
		docs, _, _ = readAll([]string{folder(t, "a.txt", "咳", "a.ann", disease, "x.txt", "薬で咳", "x.ann", other)}, stream.ReadOptions{})
		equal(t, show(docs[0], "entities", "label"), want)
	}
}

func TestCoNLLUEntityMarks(t *testing.T) {
	var file strings.Builder
	for i, mark := range strings.Fields("NE=B-A NE=I-A NE=B-A NE=I-B _ NER=U-C NE=O NE=B-D NE=L-D NE=I-D") {
		fmt.Fprintf(&file, "%d\t%c\t_\tX\t_\t_\t%d\tdep\t_\t%s\n", i+1, 'a'+i, i, mark)
	}
	equal(t, show(read(t, "conllu", file.String())[0], "entities", "label"), "a b/A c/A d/B f/C h i/D j/D")
}

func TestCoNLLUAlwaysHasATreeAndNoEmptySentence(t *testing.T) {
	docs := read(t, "jsonl", `{"text":"熱だ","tokens":[{"start":0,"end":1,"upos":"NOUN","deprel":"obl"},{"start":1,"end":2,"deprel":"cop"}]}`+"\n"+`{"text":" ","tokens":[]}`)
	var warned string
	written := writeWith(t, stream.WriteOptions{To: "conllu", Warn: func(s string) { warned += s }}, docs...)
	contains(t, written, "\t熱\t_\tNOUN\t_\t_\t2\tdep\t", "\tだ\t_\tX\t_\t_\t0\troot\t")
	contains(t, warned, "no empty sentence: 1")
	back := read(t, "conllu", written)
	equal(t, fmt.Sprint(len(back), show(back[0], "tokens", "upos", "deprel")), "1熱/NOUN/obl だ//cop")
}

func TestMedTxtKeepsItsMetadata(t *testing.T) {
	const file = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root>\n  <metadata>\n    <name>A&amp;B</name>\n  </metadata>\n<articles>\n" +
		`<article id="1" title="">熱に<m-key state="executed">薬</m-key></article>` + "\n</articles>\n</root>\n"
	preamble := new(atomic.Pointer[string])
	docs, _, _ := readAll(nil, stream.ReadOptions{From: "medtxt", Stdin: strings.NewReader(file), Preamble: preamble})
	equal(t, writeWith(t, stream.WriteOptions{To: "medtxt", Preamble: preamble}, docs...), file)
}

func TestMedTxtWritesEntitiesByLabel(t *testing.T) {
	docs := read(t, "jsonl", `{"text":"昨日咳薬京都","entities":[{"start":0,"end":2,"label":"time","state":"date"},`+
		`{"start":2,"end":3,"label":"disease","state":"suspicious"},{"start":3,"end":4,"label":"drug"},{"start":4,"end":6,"label":"LOCATION"}]}`)
	var warned string
	contains(t, writeWith(t, stream.WriteOptions{To: "medtxt", Warn: func(s string) { warned += s }}, docs...),
		`<timex3 type="date">昨日</timex3><d certainty="suspicious">咳</d><m-key state="other">薬</m-key>京都<`)
	contains(t, warned, "no tag for their label: 1")
}
