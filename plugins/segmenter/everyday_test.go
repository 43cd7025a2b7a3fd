package segmenter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// quickModels are the built-in models that have a lexicon and tags of their own.
var quickModels = []string{"pointwise", "fast", "unidic"}

func TestCasualWords(t *testing.T) {
	a := open(t, "", nil)
	for _, c := range []struct{ name, text, want string }{
		{"し after a negation", "この靴は重くないし、値段も手頃だ。", "ない/接尾辞/ない|し/助詞/し"},
		{"a coined verb", "猫の写真がバズった。", "バズった/動詞/バズる"},
		{"a coined verb in the passive", "友達にディスられて落ち込んだ。", "ディスら/動詞/ディスる|れて/接尾辞/れる"},
		{"a loanword before って", "テストって明日だっけ。", "テスト/名詞/テスト|って/助詞/って"},
		{"a contracted negation", "それはわかんないよ。", "わかん/動詞/わかる|ない/接尾辞/ない"},
		{"a contracted ておく", "その本は読んどいた。", "読ん/動詞/読む|どいた/接尾辞/どく"},
		{"a dropped particle", "最近、集中力なくなってきた。", "力/名詞/力"},
		{"all in hiragana", "おとうさんとうみへいきました。", "と/助詞/と|うみ/名詞/うみ"},
		{"来 as a verb", "彼は来ません。", "来/動詞/来る"},
		{"a sum in kanji", "保証金は金五百万円とする。", "五百万/名詞/五百万"},
	} {
		if got := show(analyze(t, a, c.text), "pos", "lemma"); !hasWord(got, c.want) {
			t.Errorf("%s: got %s, want %s in it", c.name, got, c.want)
		}
	}
}

func TestDrawnOutVowels(t *testing.T) {
	for _, model := range []string{"pointwise", "fast"} {
		a := open(t, model, nil)
		for text, want := range map[string]string{
			"この店すごーーーい！": "すごーーーい/すごい", "みんな、ありがとー。": "ありがとー/ありがとう", "今朝は寒〜い。": "寒〜い/寒い",
			"この車すげーな。": "すげー/すごい", "あの人うぜーよ。": "うぜー/うざい", "猫がかわいいぃぃ。": "かわいいぃぃ/かわいい",
			// These are not drawn out.
			"らーめんを食べた。": "らーめん/らーめん", "3つ〜5つ買う。": "つ/つ|〜/〜", "朝〜夕方まで働く。": "朝/朝|〜/〜", "〜春のたより〜": "たより/たより|〜/〜",
		} {
			if got := show(analyze(t, a, text), "lemma"); !hasWord(got, want) {
				t.Errorf("%s: got %s, want %s in it", model, got, want)
			}
		}
	}
	listed := open(t, "", sdk.Values{"user_dictionary": writeFile(t, "words.txt", "すごーい君\n")})
	if got := show(analyze(t, listed, "すごーい君が来た。"), "lemma"); !hasWord(got, "すごーい君/すごーい君") {
		t.Errorf("a listed word: got %s", got)
	}
}

func TestAnAddressIsOneNoun(t *testing.T) {
	for _, model := range New().Describe().Models {
		a := open(t, model.Name, nil)
		for _, c := range [][3]string{
			{"詳しくは ", "https://example.com/a?b=1&c=%E3%81%82#top", " を見て。"},
			{"詳細は", "http://example.com:8080/", "を見て。"},
			{"資料（", "https://example.com/a_(b)", "）を読む。"},
			{"資料(", "https://example.com/a", ")を読む。"},
			{"See ", "www.example.org/index.html", ". OK"},
			{"URL:", "ftp://example.net/pub", "、です。"},
			{"出典 ", "https://example.org/wiki/東京タワー", " より"},
			{"宛先は", "ｈｔｔｐｓ：／／ｅｘａｍｐｌｅ．ｃｏｍ", "です。"},
			{"連絡は", "first.last+tag@mail.example.co.jp", "まで。"},
			{"<", "a_1@example.com", ">"},
		} {
			if got := show(analyze(t, a, c[0]+c[1]+c[2]), "pos", "lemma"); !hasWord(got, c[1]+"/名詞/"+c[1]) {
				t.Errorf("%s: got %s", model.Name, got)
			}
		}
		for _, text := range []string{"卵3個@120.50円", "田中@東京", "比は1://です"} {
			if doc := analyze(t, a, text); strings.Contains(show(doc), "@1") || strings.Contains(show(doc), "1://") || strings.Contains(show(doc), "中@") {
				t.Errorf("%s: got %s", model.Name, show(doc))
			}
		}
	}
}

func TestNumbersAreReadWithTheirCounters(t *testing.T) {
	for _, model := range quickModels {
		a := open(t, model, nil)
		for text, want := range map[string]string{
			"鉛筆を3本買った。": "さんぼん", "1日3回飲む。": "いちにちさんかい", "4時に会おう。": "よじ", "一週間休んだ。": "いっしゅうかん", "８つ食べた。": "やっつ",
			"4月1日に来る。": "しがつついたち", "20日に来る。": "はつか", "3日間入院した。": "みっかかん", "6匹の犬と600円。": "ろっぴきのいぬとろっぴゃくえん",
			"2人で10分歩く。": "ふたりでじゅっぷん", "3分の1だ。": "さんぶんのいち", "何本あるか。": "なんぼん", "3が好きだ。": "さんが",
		} {
			got := strings.Map(func(r rune) rune {
				if 'ァ' <= r && r <= 'ヶ' {
					return r - 'ァ' + 'ぁ'
				}
				return r
			}, strings.Join(analyze(t, a, text).Layer("tokens").Strings("reading"), ""))
			if !strings.Contains(got, want) {
				t.Errorf("%s: %s is read %s, want %s in it", model, text, got, want)
			}
		}
	}
}

func TestSpellingsOfAWordHaveOneNormalForm(t *testing.T) {
	for _, model := range quickModels {
		a := open(t, model, nil)
		normals := func(text string) string {
			return strings.Join(analyze(t, a, text).Layer("tokens").Strings("normal"), "")
		}
		for _, spellings := range []string{
			"引っ越しが近い 引越しが近い 引越が近い", "申し込みを行う 申込みを行なう 申込をおこなう", "林檎を食べた りんごを食べた リンゴをたべた",
			"子どもが遊ぶ 子供があそぶ", "コンピューターを使う コンピュータを使う ｺﾝﾋﾟｭｰﾀを使う", "ヴァイオリンを弾く バイオリンを弾く",
			"問い合わせが多い 問合せが多い", "ＣＴを撮る CTを撮る",
		} {
			texts := strings.Fields(spellings)
			for _, text := range texts[1:] {
				if got, want := normals(text), normals(texts[0]); got != want {
					t.Errorf("%s: %s gives %s, but %s gives %s", model, text, got, texts[0], want)
				}
			}
		}
		for _, pair := range [][2]string{{"橋を使う", "箸を使う"}, {"バッタがいる", "バッターがいる"}, {"ビルを見た", "ビールを見た"}} {
			if got := normals(pair[0]); got == normals(pair[1]) {
				t.Errorf("%s: %s and %s both give %s", model, pair[0], pair[1], got)
			}
		}
	}
}

func TestAnUnknownLoanwordLosesItsLastLongVowel(t *testing.T) {
	if got := show(analyze(t, open(t, "", nil), "ヴェクトライザーを使う。"), "normal"); !hasWord(got, "ヴェクトライザー/ベクトライザ") {
		t.Errorf("got %s", got)
	}
}

func TestUniDicGivesShortWords(t *testing.T) {
	a := open(t, "unidic", nil)
	got := show(analyze(t, a, "東京でりんごを食べない。"), "pos", "subpos", "ctype", "cform", "lemma", "reading", "normal")
	const want = "東京/名詞/固有名詞-地名-一般///東京/トウキョウ/東京|で/助詞/格助詞///で/デ/で|りんご/名詞/普通名詞-一般///りんご/リンゴ/林檎|を/助詞/格助詞///を/ヲ/を|" +
		"食べ/動詞/一般/下一段-バ行/未然形-一般/食べる/タベ/食べる|ない/助動詞//助動詞-ナイ/終止形-一般/ない/ナイ/ない|。/補助記号/句点///。/。/。"
	if _, makes := a.Layers(); got != want || makes[1].Standard != "unidic" {
		t.Errorf("in the standard %q:\ngot  %s\nwant %s", makes[1].Standard, got, want)
	}
}

// plainLines returns the text of each sentence of a file in KyTea's full notation.
func plainLines(t *testing.T, path string) (lines []string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var text strings.Builder
		for word := range strings.FieldsSeq(line) {
			word, _, _ = strings.Cut(word, "/")
			text.WriteString(word)
		}
		lines = append(lines, text.String())
	}
	return lines
}

func TestNoModelTrainsOnTheEverydaySentences(t *testing.T) {
	paths, _ := filepath.Glob("../../pipelines/training/words/*.kytea")
	trained := map[string]bool{}
	for _, path := range paths {
		for _, line := range plainLines(t, path) {
			trained[line] = true
		}
	}
	everyday := plainLines(t, "testdata/everyday.kytea")
	if len(everyday) != 200 || len(trained) == 0 {
		t.Fatalf("there are %d everyday sentences and %d to train on", len(everyday), len(trained))
	}
	for _, line := range everyday {
		if trained[line] {
			t.Errorf("%s is in the training text", line)
		}
	}
}
