package format

import (
	"regexp"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
)

func TestPrettyAlignsAnyLayerAndHidesControlCharacters(t *testing.T) {
	docs := read(t, "jsonl", `{"text":"田中a\u001b[2J","theirs":[{"start":0,"end":2,"kind":"人"},{"start":2,"end":3,"kind":"x","links":[{"role":"of","start":0,"end":2,"score":0.5}]}]}`)
	want := `# 1
田中a\x1b[2J

theirs  text  kind  of
  0-2   田中  人
  2-3   a     x     田中 (0.50)

`
	equal(t, write(t, "pretty", docs...), want)
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	coloured := writeWith(t, stream.WriteOptions{Terminal: true}, docs...)
	marked, label := regexp.MustCompile(`\x1b\[1;4;(\d+)m田中\x1b`).FindStringSubmatch(coloured), regexp.MustCompile(`\x1b\[(\d+)m人\x1b`).FindStringSubmatch(coloured)
	if marked == nil || label == nil || marked[1] != label[1] {
		t.Errorf("the span is not underlined in its label's colour: %q", coloured)
	}
	equal(t, regexp.MustCompile(`\x1b\[[\d;]+m`).ReplaceAllString(coloured, ""), want)
	t.Setenv("NO_COLOR", "1")
	equal(t, writeWith(t, stream.WriteOptions{Terminal: true}, docs...), want)
}
