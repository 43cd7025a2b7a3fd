package segmenter

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestListedWordsWin(t *testing.T) {
	for _, c := range []struct{ name, words, text, want string }{
		{"a compound", "肺門部陰影", "肺門部陰影を認めた。", "肺門部陰影|を"},
		{"the text in another width", "CTスキャン検査", "ＣＴｽｷｬﾝ検査を受けた。", "ＣＴｽｷｬﾝ検査|を"},
		{"the entry in another width", "ＣＴｽｷｬﾝ検査", "CTスキャン検査を受けた。", "CTスキャン検査|を"},
		{"the longest", "急性腎\n急性腎不全", "急性腎不全になった。", "急性腎不全|に"},
		{"the leftmost", "急性腎\n腎不全状態", "急性腎不全状態だ。", "急性腎|不全"},
		{"a long entry within a word", "所在地", "県庁所在地に行く。", "県庁|所在地"},
		{"a short entry", "右肺", "右肺に影がある。", "右肺|に"},
		{"a short entry within an ordinary word", "京都\n本", "東京都の日本料理だ。", "東京|都|の|日本"},
		{"a short entry within katakana", "リン", "インスリンとリンを測る。", "インスリン|と|リン"},
		{"short entries that make up a word", "学\n校", "学校へ行く。", "学|校"},
		{"an entry within a run of letters", "ACT", "ACTHを測る。", "ACTH|を"},
		{"an entry with a space", "vitamin B12", "vitamin B12を飲む。", "vitamin B12|を"},
		{"an entry with a full stop", "モーニング娘。", "モーニング娘。が歌う。", "モーニング娘。|が"},
		{"an entry with a comma", "\"1,2-ジクロロエタン\"", "1,2-ジクロロエタンを使う。", "1,2-ジクロロエタン|を"},
	} {
		for _, withTags := range []string{"true", "false"} {
			doc := analyze(t, open(t, "", sdk.Values{"user_dictionary": writeFile(t, "words.txt", c.words), "tags": withTags}), c.text)
			if got := show(doc); !hasWord(got, c.want) || doc.Layer("sentences").Len() != 1 {
				t.Errorf("%s: got %s in %d sentences, want %s in it", c.name, got, doc.Layer("sentences").Len(), c.want)
			}
		}
	}
}

func TestDictionaryFilesGiveTags(t *testing.T) {
	const table, want = "word,pos,subpos,reading\n肺門影,名詞,固有名詞,はいもんえい\n", "肺門影/名詞/固有名詞/肺門影/はいもんえい"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(table, ",", "\t"))
	cp932, _ := japanese.ShiftJIS.NewEncoder().String(table)
	for _, c := range []struct{ name, content, encoding string }{
		{name: "a table", content: table},
		{name: "BOM and CRLF", content: "\uFEFF" + strings.ReplaceAll(table, "\n", "\r\n")},
		{name: "UTF-16 with tabs", content: utf16},
		{name: "CP932", content: cp932, encoding: "cp932"},
		{name: "a title, Japanese headings and notes", content: "用語集,,,,\n,,,,\n読み,備考,単語,品詞,品詞細分類\nはいもんえい,X線, 肺門影 ,名詞,固有名詞\n"},
		{name: "no header", content: "# 放射線科\n肺門影,名詞,固有名詞,*,*,*,はいもんえい\n"},
		{name: "MeCab with JUMAN's features", content: "肺門影,1133,1133,3000,名詞,固有名詞,*,*,肺門影,はいもんえい,*\n"},
		{name: "MeCab with IPADIC's", content: "肺門影,,,10,名詞,固有名詞,一般,*,*,*,肺門影,ハイモンエイ,ハイモンエー\n"},
		{name: "MeCab with UniDic's", content: "肺門影,1,1,-5,名詞,固有名詞,一般,*,*,*,ハイモンエイ,肺門影,肺門影,ハイモンエー,肺門影,ハイモンエー,漢\n"},
		{name: "numbers as a data frame saves them", content: "肺門影,1133.0,１１３３,3E+03,名詞,固有名詞,*,*,肺門影,はいもんえい,*\n"},
		{name: "Sudachi's", content: "肺門影,4786,4786,5000,肺門影,名詞,固有名詞,一般,*,*,*,ハイモンエイ,肺門影,*,*,*,*,*\n"},
		{name: "MeCab's cheaper row", content: "肺門影,,,9,名詞,人名,*,*,*,えい,*\n肺門影,,,1,名詞,固有名詞,*,*,*,はいもんえい,*\n"},
	} {
		a := open(t, "", sdk.Values{"user_dictionary": writeFile(t, "terms.csv", c.content), "user_dictionary_encoding": c.encoding})
		if got := show(analyze(t, a, "右の肺門影を見た。"), "pos", "subpos", "lemma", "reading"); !hasWord(got, want) {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}

func TestRowsOfEachDictionaryServeEachStandard(t *testing.T) {
	for name, row := range map[string]string{
		"a table":     "word,pos,subpos,reading\n東雲京,名詞,地名,しののめきょう",
		"JUMAN":       "東雲京,1,1,1,名詞,地名,*,*,東雲京,しののめきょう,*",
		"IPADIC":      "東雲京,1,1,1,名詞,固有名詞,地域,一般,*,*,東雲京,シノノメキョウ,シノノメキョー",
		"UniDic's 10": "東雲京,1,1,1,名詞,固有名詞,地名,一般,*,*,シノノメキョウ,シノノメキョウ,東雲京,シノノメキョー",
		"UniDic's 17": "東雲京,1,1,1,名詞,固有名詞,地名,一般,*,*,シノノメキョウ,シノノメキョウ,東雲京,シノノメキョー,東雲京,シノノメキョー,固,*,*,*,*",
		"UniDic's 26": "東雲京,1,1,1,名詞,固有名詞,地名,一般,*,*,シノノメキョウ,シノノメキョウ,東雲京,シノノメキョー,東雲京,シノノメキョー,固,*,*,*,*,シノノメキョウ,シノノメキョウ,シノノメキョウ,シノノメキョウ,*,*,0,*,*",
		"UniDic's 29": "東雲京,1,1,1,名詞,固有名詞,地名,一般,*,*,シノノメキョウ,シノノメキョウ,東雲京,シノノメキョー,東雲京,シノノメキョー,固,*,*,*,*,*,*,地名,シノノメキョウ,シノノメキョウ,シノノメキョウ,シノノメキョウ,0,*,*,1,1",
		"Sudachi":     "東雲京,4792,4792,5000,東雲京,名詞,固有名詞,地名,一般,*,*,シノノメキョウ,東雲京,*,A,*,*,*",
	} {
		for model, want := range map[string]string{
			"pointwise": "東雲京/名詞/地名/東雲京/しののめきょう/東雲京", "fast": "東雲京/名詞/地名/東雲京/しののめきょう/東雲京",
			"unidic": "東雲京/名詞/固有名詞-地名-一般/東雲京/シノノメキョウ/東雲京",
		} {
			a := open(t, model, sdk.Values{"user_dictionary": writeFile(t, "terms.csv", row)})
			if got := show(analyze(t, a, "明日は東雲京へ行く。"), "pos", "subpos", "lemma", "reading", "normal"); !hasWord(got, want) {
				t.Errorf("%s with %s: got %s", model, name, got)
			}
		}
	}
}

func TestRowsGiveNormalForms(t *testing.T) {
	for _, row := range []string{
		"word,normal\nNuPo,ヌポ", "NuPo,1,1,1,名詞,普通名詞,*,*,NuPo,ぬぽ,代表表記:ヌポ/ぬぽ", "nupo,1,1,1,NuPo,名詞,普通名詞,一般,*,*,*,ヌポ,ヌポ,*,*,*,*,*",
		"NuPo,1,1,1,名詞,普通名詞,一般,*,*,*,ヌポ,ヌポ-nupo,NuPo,ヌポ,NuPo,ヌポ,外,*,*,*,*",
	} {
		if got := show(analyze(t, open(t, "", sdk.Values{"user_dictionary": writeFile(t, "terms.csv", row)}), "NuPoを使う。"), "lemma", "normal"); !hasWord(got, "NuPo/NuPo/ヌポ") {
			t.Errorf("%s: got %s", row, got)
		}
	}
}

func TestAListedVerbOrAdjectiveInflects(t *testing.T) {
	const table = "word,pos,reading\nぬぽる,動詞,\n沼げる,動詞,ぬまげる\nもぺむ,動詞,\nぴえみい,形容詞,\nゆるぺただ,形容詞,\n"
	for _, c := range []struct{ model, rows, text, want string }{
		{"", table, "昨日はぬぽった。", "ぬぽった/動詞/タ形/ぬぽる/ぬぽった"},
		{"", table, "今日はぬぽらない。", "ぬぽら/動詞/未然形/ぬぽる/ぬぽら"},
		{"", table, "早く沼げたい。", "沼げ/動詞/基本連用形/沼げる/ぬまげ"},
		{"", table, "まだ沼げない。", "沼げ/動詞/未然形/沼げる/ぬまげ"},
		{"", table, "本をもぺんでいる。", "もぺんで/動詞/タ系連用テ形/もぺむ/もぺんで"},
		{"", table, "昨日はぴえみかった。", "ぴえみかった/形容詞/タ形/ぴえみい/ぴえみかった"},
		{"", table, "ゆるぺたな服だ。", "ゆるぺたな/形容詞/ダ列基本連体形/ゆるぺただ/ゆるぺたな"},
		{"fast", table, "昨日はぬぽった。", "ぬぽった/動詞/タ形/ぬぽる/ぬぽった"},
		{"unidic", table, "昨日はぬぽった。", "ぬぽっ/動詞/連用形-促音便/ぬぽる/ヌポッ"},
		{"unidic", table, "まだ沼げない。", "沼げ/動詞/未然形-一般/沼げる/ヌマゲ"},
		{"", norm.NFD.String(table), "早く沼げたい。", "沼げ/動詞/基本連用形/沼げる/ぬまげ"},
		{"", "word,pos,ctype\nぬぺる,動詞,子音動詞ラ行", "昨日はぬぺった。", "ぬぺった/動詞/タ形/ぬぺる/ぬぺった"},
		{"", "ぬぺる,1,1,1,動詞,*,子音動詞ラ行,基本形,ぬぺる,ぬぺる,*", "昨日はぬぺった。", "ぬぺった/動詞/タ形/ぬぺる/ぬぺった"},
		{"", "沼ぺっ,1,1,1,動詞,自立,*,*,五段・ラ行,連用タ接続,沼ぺる,ヌマペッ,ヌマペッ", "昨日は沼ぺった。", "沼ぺった/動詞/タ形/沼ぺる/ぬまぺった"},
		{"", "沼る,1,1,1,沼る,動詞,一般,*,*,下一段-マ行,終止形-一般,ヌメル,沼る,*,*,*,*,*", "昨日は沼た。", "沼た/動詞/タ形/沼る/ぬめた"},
		{"", "ゆるぺた,1,1,1,名詞,形容動詞語幹,*,*,*,*,ゆるぺた,ユルペタ,ユルペタ", "ゆるぺたな服だ。", "ゆるぺたな/形容詞/ダ列基本連体形/ゆるぺただ/ゆるぺたな"},
		// A row that names a form stands for that form alone.
		{"", "word,pos,cform,lemma\nぬぽっちゃ,動詞,タ形,ぬぽる", "昨日はぬぽっちゃ。", "ぬぽっちゃ/動詞/タ形/ぬぽる/ぬぽっちゃ"},
	} {
		a := open(t, c.model, sdk.Values{"user_dictionary": writeFile(t, "terms.csv", c.rows)})
		if got := show(analyze(t, a, c.text), "pos", "cform", "lemma", "reading"); !hasWord(got, c.want) {
			t.Errorf("%s %.20q: got %s, want %s in it", c.model, c.rows, got, c.want)
		}
	}
}

func TestListedWordWithNoTagsIsNotTakenForAVerb(t *testing.T) {
	a := open(t, "", sdk.Values{"user_dictionary": writeFile(t, "words.txt", "腸ろう\n")})
	if got := show(analyze(t, a, "明日は腸ろうと思う。"), "pos", "lemma"); !hasWord(got, "腸ろう/名詞/腸ろう") {
		t.Errorf("got %s", got)
	}
}

func TestBadRowsAreNamedByLine(t *testing.T) {
	for content, want := range map[string]string{
		"word,pos\n肺門影,名詞\n,名詞\n":            "terms.csv:3: the row has no word",
		"word,pos\n1,2-ジクロロエタン,名詞\n":         "terms.csv:2: the row has 3 cells",
		"word,reding\n肺門影,はいもんえい\n":          `terms.csv:1: column 2 has no known name; did you mean "reading"?`,
		"name,pos,reading\n肺門影,名詞,はいもんえい\n":  "terms.csv:1: no column of the header holds the words",
		"word,単語\n肺,肺\n":                     "terms.csv:1: two columns",
		"肺門影,はいもんえい\n":                       "terms.csv:1: the row has several cells",
		"肺,1,1,1,名詞\n\n肺門影,1133,1133,x,名詞\n": "terms.csv:3: the ids and the cost",
		"肺,1,1,1,名詞\n肺門影,1133,1133\n":        "terms.csv:2: the MeCab row is too short",
		"肺\n\"肺\n門\"\n":                      "terms.csv:2: the word holds a line break",
		"肺\n" + strings.Repeat("肺", 201):     "terms.csv:2: the word is over the limit",
		"word\n\x94\x78\x96\xe5\x89\x65\n":   "terms.csv:2: not valid UTF-8; set user_dictionary_encoding",
	} {
		_, err := New().Open(t.Context(), sdk.Config{Options: sdk.Values{"user_dictionary": writeFile(t, "terms.csv", content)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", content, err, want)
		}
	}
}

func FuzzUserDictionary(f *testing.F) {
	f.Add("word,pos\n肺門影,名詞\n")
	f.Add("肺門影。,,,10,名詞,固有名詞,一般,*,*,*,肺門影,ハイモンエイ,ハイモンエー\n")
	f.Fuzz(func(t *testing.T, content string) {
		if a, err := New().Open(t.Context(), sdk.Config{Options: sdk.Values{"user_dictionary": writeFile(t, "terms.csv", content)}}); err == nil {
			checkPromises(t, analyze(t, a, strings.ToValidUTF8(content, "")))
		}
	})
}
