package segmenter

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A textCase is a text with what must come of it. The cases are model-written.
type textCase struct {
	ID, Text string
	// Each of Words is one token, and no token ends within any of Unbroken.
	Sentences, Words, Unbroken []string
	// SameAs is another spelling, which gets the same parts of speech.
	SameAs string `json:"same_as"`
}

func readCases(t *testing.T) (cases []textCase) {
	data, err := os.ReadFile("testdata/text.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var c textCase
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	long := strings.Repeat("廊下を歩いて部屋に戻り", 4000) + "休んだ後に頭痛が出現した。"
	return append(cases,
		textCase{ID: "long sentence", Text: long, Sentences: []string{long}, Words: []string{"頭痛"}},
		textCase{ID: "long line", Text: strings.Repeat("午前中は部屋で静かに本を読んで過ごした。", 1200) + "腹痛がある。", Words: []string{"腹痛"}},
		textCase{ID: "long run of digits", Text: strings.Repeat("1234567890", 4000) + "を学校へ送った。", Words: []string{"学校"}},
		textCase{ID: "long run of broken addresses", Text: strings.Repeat("://", 9000) + strings.Repeat(" a@", 3000)},
		textCase{ID: "long run of drawn-out vowels", Text: strings.Repeat("あーね〜", 3000) + "すご" + strings.Repeat("ー", 9000) + "い"},
		textCase{ID: "long run of flags", Text: strings.Repeat("🇯🇵", 5000)},
		textCase{ID: "vast cluster", Text: "猫" + strings.Repeat("\u0301", 20000)},
	)
}

// checkPromises checks what holds of every text: tokens are in order, are not empty,
// cut no grapheme cluster, cover all but white space, and each lie in one sentence.
func checkPromises(t *testing.T, doc *sdk.Document) {
	t.Helper()
	edges := make([]bool, len(doc.Text)+1)
	for g := uniseg.NewGraphemes(doc.Text); g.Next(); {
		start, end := g.Positions()
		edges[start], edges[end] = true, true
	}
	at, sentences := 0, doc.Layer("sentences").Ranges()
	for token := range doc.Layer("tokens").All() {
		for len(sentences) > 0 && sentences[0].End <= token.Start {
			sentences = sentences[1:]
		}
		if token.Start < at || strings.TrimSpace(token.Text()) == "" || strings.TrimSpace(doc.Text[at:token.Start]) != "" ||
			!edges[token.Start] || !edges[token.End] || len(sentences) == 0 || token.Start < sentences[0].Start || token.End > sentences[0].End {
			t.Fatalf("%+.60q: token %v after byte %d", doc.Text, token.Range, at)
		}
		for _, name := range []string{"pos", "lemma", "reading", "normal"} {
			if value := token.String(name); value == "" || !utf8.ValidString(value) {
				t.Fatalf("%+.60q: token %v has the %s %q", doc.Text, token.Range, name, value)
			}
		}
		at = token.End
	}
	if strings.TrimSpace(doc.Text[at:]) != "" {
		t.Fatalf("%+.60q: tokens end at byte %d", doc.Text, at)
	}
}

func TestAwkwardTexts(t *testing.T) {
	a := open(t, "", nil)
	for _, c := range readCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			doc := analyze(t, a, c.Text)
			checkPromises(t, doc)
			sentences := []string{}
			for sentence := range doc.Layer("sentences").All() {
				sentences = append(sentences, sentence.Text())
			}
			if c.Sentences != nil && !slices.Equal(sentences, c.Sentences) {
				t.Errorf("sentences are %.60q", sentences)
			}
			shown := show(doc)
			for _, word := range c.Words {
				if !hasWord(shown, word) {
					t.Errorf("%s is not one token of %.60s", word, shown)
				}
			}
			for _, piece := range c.Unbroken {
				if !strings.Contains(shown, piece) {
					t.Errorf("%s is cut in %.60s", piece, shown)
				}
			}
			if twin := analyze(t, a, c.SameAs); c.SameAs != "" && !slices.Equal(doc.Layer("tokens").Strings("pos"), twin.Layer("tokens").Strings("pos")) {
				t.Errorf("got %s, but %s", show(doc, "pos"), show(twin, "pos"))
			}
		})
	}
}

func TestWindowsDoNotCutWords(t *testing.T) {
	shown := show(analyze(t, open(t, "", nil), strings.Repeat("廊下を歩いて部屋に戻り", 4000)))
	if got := strings.Count(shown, "廊下|を|歩いて|部屋|に|戻り"); got != 4000 {
		t.Errorf("%d of 4000 clauses are cut rightly", got)
	}
}

func randomUnicode(random *rand.Rand) string {
	pieces := []string{
		"薬を飲んだ", "ｶﾞ", "ﾟ", "゛", "㌔", "ﷺ", "⻑", "。", "「", "」", ".", "！", "12", "ＣＴ", "万", "々", " ", "　", "\r", "\n", "\x00", "\x1c", "\u0085",
		"\u0301", "\u3099", "\u200B", "\u200D", "\uFE0F", "\uFEFF", "\u0600", "\U000E0100", "👩", "🏽", "🇯", "\u1100", "\u1161", "モーニング娘",
		"すげ", "あ", "ー", "ｰ", "〜", "ぁ", "http://a", "a@b.jp", "3", "本", "分の",
	}
	var s strings.Builder
	for range random.IntN(16) {
		switch random.IntN(6) {
		case 0:
			s.WriteRune(random.Int32N(utf8.MaxRune + 1))
		case 1:
			s.WriteRune(random.Int32N(0x3400))
		default:
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return s.String()
}

func TestEveryModelKeepsItsPromisesOnRandomUnicode(t *testing.T) {
	listed := sdk.Values{"user_dictionary": writeFile(t, "words.txt", "モーニング娘。\nロ薬\nガ\nCT 12\nを飲ん\n")}
	for _, model := range New().Describe().Models {
		for _, options := range []sdk.Values{nil, listed} {
			a, random := open(t, model.Name, options), rand.New(rand.NewPCG(1, 1))
			docs := make([]*sdk.Document, 1000)
			for i := range docs {
				docs[i] = &sdk.Document{Text: randomUnicode(random)}
			}
			if err := a.Annotate(t.Context(), docs); err != nil {
				t.Fatal(err)
			}
			for _, doc := range docs {
				checkPromises(t, doc)
				if got, alone := show(doc, "pos", "reading"), show(analyze(t, a, doc.Text), "pos", "reading"); got != alone {
					t.Fatalf("%s gives %+q in a batch, and %+q alone", model.Name, got, alone)
				}
			}
		}
	}
}

func FuzzAnnotate(f *testing.F) {
	a := open(f, "", nil)
	f.Add("ﾊﾟﾝを10㎎、\u200B「食べた。」 \u0301")
	f.Fuzz(func(t *testing.T, text string) { checkPromises(t, analyze(t, a, strings.ToValidUTF8(text, ""))) })
}
