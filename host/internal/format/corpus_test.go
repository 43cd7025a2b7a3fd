package format

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// show lists a layer's spans as text/attribute/attribute(role:target).
func show(d *sdk.Document, layer string, attributes ...string) string {
	if d.Error != "" {
		return d.Error
	}
	var spans []string
	for s := range d.Layer(layer).All() {
		span := s.Text()
		for _, name := range attributes {
			a, _ := d.Layer(layer).Spec().Attribute(name)
			span += "/" + display.AttributeText(s, a)
		}
		for _, link := range s.Links() {
			span += "(" + link.Role + ":" + d.Text[link.Start:link.End] + ")"
		}
		spans = append(spans, span)
	}
	return strings.Join(spans, " ")
}

const sampleKNP = `# S-ID:d1-1
* 1D
+ 1D
太郎 たろう 太郎 名詞 6 人名 5 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D <rel type="ガ" target="太郎" sid="d1-1" id="0"/><rel type="ニ" target="不特定:人"/>
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 NIL
EOS
# S-ID:d1-2
* 1D
+ 2D <rel type="=" target="太郎" sid="d1-1" id="0"/>
彼 かれ 彼 名詞 6 普通名詞 1 * 0 * 0 NIL
\␣ \␣ \␣ 特殊 1 空白 6 * 0 * 0 NIL
* -1D
+ 2D
* * * 特殊 1 記号 5 * 0 * 0 NIL
+ -1D <rel type="ガ≒" target="太郎" sid="d1-1" id="0"/><rel type="ヲ" target="薬" sid="d9-1" id="0"/>
お お お 接頭辞 13 名詞接頭辞 1 * 0 * 0 NIL
休み やすみ 休み 名詞 6 普通名詞 1 * 0 * 0 "代表表記:休み" <付属>
@ 休み やすみ 休む 動詞 2 * 0 子音動詞マ行 9 基本連用形 8 NIL
EOS
`

func TestKNPGivesHeadWordsAndTheNearestMention(t *testing.T) {
	docs, notes, err := readAll(nil, stream.ReadOptions{From: "knp", Stdin: strings.NewReader(sampleKNP + strings.ReplaceAll(sampleKNP, "d1-", "d2-"))})
	equal(t, fmt.Sprint(summary(docs), err), "d1=太郎が来た\n彼 *お休み|d2=太郎が来た\n彼 *お休み<nil>")
	equal(t, show(docs[0], "predicates"), "来た(ga:太郎) 休み(ga:彼)")
	equal(t, show(docs[0], "phrases", "relation"), "太郎が/D(head:来た) 来た/D 彼 /D(head:*お休み) *お休み/D")
	equal(t, docs[0].Layer("tokens").Spec().Standard, "juman")
	contains(t, notes, "name no base phrase of the document: 2 (standard input:18")
}

func TestKNPIsWrittenWithJumansNumbers(t *testing.T) {
	first, _, _ := strings.Cut(sampleKNP, "# S-ID:d1-2")
	equal(t, write(t, "knp", read(t, "knp", first)...), strings.Replace(first, `<rel type="ニ" target="不特定:人"/>`, "", 1))
}

func TestFolderOfKNPWithAListOfIDs(t *testing.T) {
	dir := folder(t, "a/d1.knp", sampleKNP, "a/d2.KNP", strings.ReplaceAll(sampleKNP, "d1-", "d2-"), "README.txt", "説明", "test.id", "\uFEFFd2\r\n\r\nd3\r\n")
	docs, notes, err := readAll([]string{dir}, stream.ReadOptions{IDList: filepath.Join(dir, "test.id")})
	equal(t, fmt.Sprint(len(docs), docs[0].ID, err), "1d2<nil>")
	contains(t, notes, "stray files skipped: 2", "ids that no document has: 1")
}

const sampleNTC = `# S-ID:950101001-001
* 0 1D
熱 ねつ * 名詞 普通名詞 * * eq="1"/id="1"
が が * 助詞 格助詞 * * _
* 1 -1D
出た でた 出る 動詞 * 母音動詞 タ形 alt="active"/ga="1"/ga_type="dep"/ni="exog"/type="pred"
EOS
# S-ID:950101001-002
* 0 -1D
測定 そくてい * 名詞 サ変名詞 * * o="1"/type="noun"
高い	たかい	*	形容詞	*	イ形容詞アウオ段	基本形	ga="1" o="7" type="pred"
EOS
`

func TestNTC(t *testing.T) {
	docs, notes, _ := readAll(nil, stream.ReadOptions{From: "ntc", Stdin: strings.NewReader(sampleNTC)})
	equal(t, summary(docs), "950101001=熱が出た\n測定高い")
	equal(t, show(docs[0], "predicates"), "出た(ga:熱) 高い(ga:熱)")
	equal(t, show(docs[0], "tokens", "lemma"), "熱/熱 が/が 出た/出る 測定/測定 高い/高い")
	contains(t, notes, "event nouns left out because they are not predicates: 1", "has their id: 1 (standard input:11)")
}

const sampleCoNLLU = "# sent_id = a\n# text = 熱　だ CT\n1\t熱\t熱\tNOUN\t名詞-普通名詞-一般\t_\t0\troot\t_\t_\n" +
	"2\tだ\tだ\tAUX\t_\t_\t1\tcop\t_\t_\n2.1\t_\t_\t_\t_\t_\t_\t_\t_\t_\n3-4\tCT\t_\t_\t_\t_\t_\t_\t_\t_\n" +
	"3\tC\t_\tX\t_\t_\t1\tdep\t_\t_\n4\tT\t_\tX\t_\t_\t1\tdep\t_\t_\n\n" +
	"# sent_id = b\n1\t咳\t咳\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No\n2\t_\t_\tSYM\t_\t_\t1\tdep\t_\t_"

func TestCoNLLUTreebank(t *testing.T) {
	docs, notes, _ := readAll(nil, stream.ReadOptions{From: "conllu", Stdin: strings.NewReader(sampleCoNLLU)})
	equal(t, summary(docs), "a=熱　だ CT|b=咳_")
	equal(t, show(docs[0], "tokens", "pos", "subpos", "upos", "deprel"), "熱/名詞/普通名詞-一般/NOUN/root だ/AUX//AUX/cop(head:熱) CT////")
	contains(t, notes, "empty nodes", "multiword token: 2")
	equal(t, write(t, "jsonl", read(t, "conllu", write(t, "conllu", docs...))...), write(t, "jsonl", docs...))
}

func TestCoNLLUTreeFollowsTheBunsetsu(t *testing.T) {
	contains(t, write(t, "conllu", read(t, "knp", sampleKNP)...), "# text = 太郎が来た\n1\t太郎\t太郎\tPROPN\t名詞-人名\t_\t3\tnsubj\t_\t",
		"2\tが\tが\tADP\t助詞-格助詞\t_\t1\tcase\t", "3\t来た\t来る\tVERB\t動詞\t_\t0\troot\t_\tArguments=ga:1|")
}

const sampleKyTea = "熱/名詞/ねつ&あつ が/助詞 \\/ 3-4\n3-4\n右 の|肺-炎/名詞|だ\n右 の\n右?の/助詞|肺\n"

func TestKyTeaFullAndPartial(t *testing.T) {
	docs, notes, _ := readAll(nil, stream.ReadOptions{From: "kytea", Stdin: strings.NewReader(sampleKyTea)})
	equal(t, summary(docs), "1=熱が/3-4|2=3-4|3=右の肺炎だ|4=右の|5=右の肺")
	equal(t, show(docs[0], "tokens", "pos", "reading"), "熱/名詞/ねつ が/助詞/ /// 3-4//")
	equal(t, show(docs[2], "tokens", "pos"), "肺炎/名詞 だ/")
	contains(t, write(t, "jsonl", docs[2]), `"gaps":[{"start":2,"end":2,"text":"","boundary":true},{"start":3,"end":3,"text":"","boundary":false},{"start":4,`)
	contains(t, write(t, "jsonl", docs[3]), `"tokens":[],"gaps":[]`)
	contains(t, notes, "tags left out", "standard input:5")
	equal(t, write(t, "kytea", docs[2]), "右 の|肺-炎/名詞|だ\n")

	docs, _, _ = readAll([]string{folder(t, "a.kytea", "右 の\n肺-炎\n")}, stream.ReadOptions{})
	equal(t, show(docs[0], "tokens"), "")
}

const sampleMedEx = `<N value="肺炎;icd=J189/lv=S/freq=100;肺炎">肺炎</N>はなく、BP<90で<C>咳</C>&lt;P>` + "\n"

func TestMedEx(t *testing.T) {
	d := read(t, "medex", sampleMedEx)[0]
	equal(t, d.Text+" "+show(d, "findings", "certainty", "icd10"), "肺炎はなく、BP<90で咳<P> 肺炎/negative/J189 咳/positive/")
	d.Layer("findings").Add(6, 9).SetString("certainty", "general")
	d.Layer("findings").Add(9, 15).SetString("certainty", "suspected")
	equal(t, write(t, "medex", d), `<N value="肺炎;icd=J189;肺炎">肺炎</N>は<P>なく</P>、BP<90で<P>咳</P>&lt;P>`+"\n")
}

const sampleMedTxt = `<?xml version="1.0" encoding="UTF-8"?>
<root><articles>
<article id="1" title="例"><timex3 type="date">昨日</timex3><d certainty="suspicious">肺炎</d>&amp;<d>熱</d></article>
</articles></root>
`

func TestMedTxt(t *testing.T) {
	d := read(t, "medtxt", sampleMedTxt)[0]
	equal(t, show(d, "findings", "certainty")+" "+show(d, "entities", "tag", "type"), "肺炎/suspected 熱/positive 昨日/timex3/date 肺炎/d/ 熱/d/")
	equal(t, show(d, "entities", "label", "state"), "昨日/time/date 肺炎/disease/suspicious 熱/disease/")
	contains(t, write(t, "medtxt", d),
		`<article id="1" title="例"><timex3 type="date">昨日</timex3><d certainty="suspicious">肺炎</d>&amp;<d certainty="positive">熱</d></article>`)
}

const (
	sampleBratText = "熱なし。右\n肺炎"
	sampleBrat     = "A1\tCertainty T1 negative\nT2\tDisease 4 5;6 8\t右 肺炎\nT1\tDisease 0 1\t熱\nT3\tSide 4 5\t右\nR1\tRelated Arg1:T1 Arg2:T2\t\nE1\tSide:T3\n"
)

func TestBrat(t *testing.T) {
	for _, text := range []string{sampleBratText, strings.ReplaceAll(sampleBratText, "\n", "\r\n")} {
		dir := folder(t, "x.txt", text, "x.ann", sampleBrat)
		for _, input := range []string{dir, filepath.Join(dir, "x.ann"), filepath.Join(dir, "x.txt")} {
			docs, notes, err := readAll([]string{input}, stream.ReadOptions{From: "brat"})
			equal(t, fmt.Sprint(summary(docs), err), "x="+sampleBratText+"<nil>")
			equal(t, show(docs[0], "findings", "certainty")+" "+show(docs[0], "Side"), "熱/negative(Related:右\n肺炎) 右\n肺炎/positive 右")
			contains(t, notes, "brat annotations left out", "x.ann:6")
		}
	}
}

func TestMalformedCorporaAreNamedByLine(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.knp", strings.Replace(sampleKNP, "が 助詞 9", "秘密 助詞", 1), "a.knp:5: this is no line of KNP"},
		{"a.knp", strings.Replace(sampleKNP, "EOS\n", "", 1), "a.knp:9: a sentence starts before"},
		{"a.knp", strings.TrimSuffix(sampleKNP, "EOS\n"), "a.knp:21: the sentence has no EOS"},
		{"a.ntc", strings.Replace(sampleNTC, " * * _", " 秘密", 1), "a.ntc:4: this is no line"},
		{"a.conllu", "1 秘密\n", "a.conllu:1: a word of CoNLL-U has 10 columns"},
		{"a.conllu", strings.Replace(sampleCoNLLU, "1\tcop", "9\tcop", 1), "a.conllu:4: the word's head"},
		{"a.conllu", strings.Replace(sampleCoNLLU, "= 熱", "= 秘密", 1), "the word of line 3 is not"},
		{"a.kytea", "熱\n右 の|秘密|だ\n", "a.kytea:2: partial annotation needs"},
		{"a.medex", "<P>秘密</N>", "a.medex:1: the P and N tags do not pair up"},
		{"a.medex", "<P>秘密", "not closed"},
		{"a.xml", strings.Replace(sampleMedTxt, "&amp;", "&秘密;", 1), "a.xml:3: the XML is not well formed"},
		{"a.xml", strings.Replace(sampleMedTxt, "suspicious", "秘密", 1), "a.xml:3: the certainty must be"},
		{"a.xml", "<html>秘密</html>", "not MedTxt"},
		{"x.ann", "T1\tDisease 0 2\t秘密\n", "x.ann:1: the entity's words are not those at its offsets"},
		{"x.ann", "T1\tDisease 0 99\t秘密\n", "x.ann:1: the entity is outside the text"},
		{"y.ann", "", "y.txt beside it"},
	} {
		docs, _, err := readAll([]string{filepath.Join(folder(t, c.name, c.data, "x.txt", sampleBratText), c.name)}, stream.ReadOptions{})
		messages := fmt.Sprint(err)
		for _, d := range docs {
			messages += d.Error
		}
		if contains(t, messages, c.want); strings.Contains(messages, "秘") {
			t.Errorf("the error quotes the text: %s", messages)
		}
	}
}

func TestMeCabLayouts(t *testing.T) {
	docs := read(t, "jsonl", `{"text":"熱 ,　だ","tokens":[{"start":0,"end":1,"pos":"名詞","subpos":"普通名詞","lemma":"熱","reading":"ねつ"},`+
		`{"start":1,"end":2},{"start":2,"end":3,"lemma":","},{"start":4,"end":5}]}`+"\n{\n"+`{"text":"","tokens":[]}`)
	var warned string
	equal(t, writeWith(t, stream.WriteOptions{To: "wakati", Warn: func(s string) { warned += s }}, docs...), "熱 , 　 だ \n\n\n")
	contains(t, warned, "document 2: standard input:2: broken JSON")
	equal(t, write(t, "mecab", docs...),
		"熱\t名詞,普通名詞,*,*,熱,ねつ,*\n,\t*,*,*,*,\",\",*,*\n　\t特殊,空白,*,*,　,　,*\nだ\t*,*,*,*,*,*,*\nEOS\nEOS\nEOS\n")
}
