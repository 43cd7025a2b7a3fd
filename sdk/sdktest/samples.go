package sdktest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A sample is a text, and what a message calls it.
type sample struct {
	name, text string
	// labelled has the built-in layers of the text, where the suite has written them out.
	labelled *sdk.Document
}

func ordinarySamples(own []string) []sample {
	var samples []sample
	for _, doc := range labelledCorpus() {
		samples = append(samples, sample{fmt.Sprintf("%q", doc.Text), doc.Text, doc})
	}
	for _, text := range []string{
		"入院時に発熱と呼吸困難を認め、胸部CTで間質性肺炎と診断した。貧血や黄疸は認めない。",
		"2024年3月15日、東京の佐藤医師がアムロジピン5mgを1日1回処方した。",
		"体温38.2℃、血圧 128/76 mmHg。\n連絡先は03-1234-5678、info@example.com です。",
	} {
		samples = append(samples, sample{name: fmt.Sprintf("%q", text), text: text})
	}
	for i, text := range own {
		samples = append(samples, sample{name: fmt.Sprintf("your text %d", i+1), text: text})
	}
	return samples
}

// awkwardSamples includes one long sentence that is made of the ordinary samples.
func awkwardSamples(ordinary []sample) []sample {
	var long strings.Builder
	for i := 0; len(ordinary) > 0 && long.Len() < 6000; i++ {
		long.WriteString(strings.NewReplacer("。", "、", "\n", "").Replace(ordinary[i%len(ordinary)].text))
	}
	return []sample{
		{name: "an empty text"},
		{name: "white space alone", text: " \u3000\t\n"},
		{name: "one character", text: "咳"},
		{name: "punctuation alone", text: "。。「」（、"},
		{name: "line breaks of every kind", text: "\n発熱あり\r\n\r\n咳なし\r頭痛\u2028めまい\n"},
		{name: "control characters and a byte order mark", text: "\ufeff昨夜から熱が\x00下がら\x1bない\ufffd\u200b"},
		{name: "half-width kana and full-width letters", text: "ｶﾞﾝの疑いでＣＴ１２０㎎を㍉単位で"},
		{name: "combining marks and variation selectors", text: "\u3099か\u3099んの葛\U000E0100城さん e\u0301"},
		{name: "emoji and characters of four bytes", text: "𠮷田さん👨\u200d👩\u200d👧🇯🇵👍🏽が𩸽を食べた"},
		{name: "text that is not Japanese", text: "No fever, <b>\"5 mg\"</b> \\ 发烧 열 حمى"},
		{name: "one character repeated", text: strings.Repeat("ア", 300)},
		{name: "a very long sentence", text: long.String()},
	}
}

// document returns the sample as the host would send it: the text and the needed layers, as they are declared.
func (s sample) document(needs []sdk.LayerSpec) *sdk.Document {
	doc := &sdk.Document{Text: s.text}
	for _, spec := range needs {
		layer := doc.NewLayer(spec)
		if s.labelled != nil && s.labelled.Layer(spec.Name) != nil {
			copySpans(layer, s.labelled.Layer(spec.Name))
			continue
		}
		for _, r := range guessRanges(spec.Name, s.text) {
			fill(layer.Add(r.Start, r.End), spec)
		}
	}
	return doc
}

func copySpans(to, from *sdk.Layer) {
	spec := to.Spec()
	for span := range from.All() {
		copied := to.Add(span.Start, span.End)
		for _, a := range spec.Attributes {
			if a.Type == sdk.String {
				copied.SetString(a.Name, span.String(a.Name))
			}
		}
		for _, link := range span.Links() {
			if slices.Contains(spec.Roles, link.Role) {
				copied.AddLink(link)
			}
		}
	}
}

// fill leaves every other attribute absent, which any span may.
func fill(span sdk.Span, spec sdk.LayerSpec) {
	for name, value := range map[string]string{"pos": "名詞", "lemma": span.Text(), "certainty": "positive"} {
		if a, ok := spec.Attribute(name); ok && a.Type == sdk.String {
			span.SetString(name, value)
		}
	}
}

// guessRanges makes up a layer: sentences, words as runs of one script, and for a sparse layer every fifth word.
func guessRanges(layer, text string) []sdk.Range {
	var ranges []sdk.Range
	last, joined := 0, false
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		start, end := clusters.Positions()
		if strings.TrimSpace(clusters.Str()) == "" {
			joined = joined && layer == "sentences" && !strings.ContainsAny(clusters.Str(), "\r\n")
			continue
		}
		first := clusters.Runes()[0]
		script := slices.IndexFunc(scripts, func(table *unicode.RangeTable) bool { return unicode.Is(table, first) })
		if joined && (layer == "sentences" || script == last) {
			ranges[len(ranges)-1].End = end
		} else {
			ranges = append(ranges, sdk.Range{Start: start, End: end})
		}
		last, joined = script, first != '。'
	}
	if layer == "sentences" || layer == "tokens" || layer == "phrases" {
		return ranges
	}
	var sparse []sdk.Range
	for five := range slices.Chunk(ranges, 5) {
		sparse = append(sparse, five[0])
	}
	return sparse
}

var scripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Latin, unicode.Digit}
