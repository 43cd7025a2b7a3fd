package format

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const benchmarkLine = "太郎は昨日の夜に病院でもらった薬を飲んで、朝までぐっすりと眠ることができたと話している。"

func reportPerCharacter(b *testing.B, text string) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*utf8.RuneCountInString(text)), "ns/char")
}

func BenchmarkRead(b *testing.B) {
	const lines = 10000
	for from, line := range map[string]string{"lines": benchmarkLine, "jsonl": `{"id":"1","text":"` + benchmarkLine + `\n"}`} {
		b.Run(from, func(b *testing.B) {
			data := strings.Repeat(line+"\n", lines)
			for b.Loop() {
				in := must(Open(nil, stream.ReadOptions{From: from, Stdin: strings.NewReader(data)}))
				for range lines {
					must(in.Next())
				}
			}
			reportPerCharacter(b, strings.Repeat(benchmarkLine, lines))
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	d := &sdk.Document{ID: "1", Text: benchmarkLine}
	tokens := d.NewLayer(corpus.JumanSpec)
	for start, size := 0, 3; start < len(d.Text); start, size = start+size, 9-size {
		token := tokens.Add(start, min(start+size, len(d.Text)))
		token.SetString("pos", "名詞").SetString("subpos", "普通名詞").SetString("lemma", token.Text()).SetString("reading", "よみ")
	}
	for _, to := range []string{"wakati", "mecab", "jsonl", "knp", "conllu", "csv", "xlsx"} {
		b.Run(to, func(b *testing.B) {
			b.ReportAllocs()
			w := must(NewWriter(io.Discard, stream.WriteOptions{To: to}))
			for b.Loop() {
				must(0, w.Write(d))
			}
			reportPerCharacter(b, d.Text)
		})
	}
}
