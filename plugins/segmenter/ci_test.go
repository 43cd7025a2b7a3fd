//go:build ci

package segmenter

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// wrongWords returns the percentage of gold's words that are not words of the system, given each as lines of words.
func wrongWords(gold, system []string) float64 {
	wrong, all := 0, 0
	for i, line := range gold {
		found, at := map[sdk.Range]bool{}, 0
		for word := range strings.FieldsSeq(system[i]) {
			found[sdk.Range{Start: at, End: at + len(word)}], at = true, at+len(word)
		}
		at = 0
		for word := range strings.FieldsSeq(line) {
			if all++; !found[sdk.Range{Start: at, End: at + len(word)}] {
				wrong++
			}
			at += len(word)
		}
	}
	return 100 * float64(wrong) / float64(all)
}

// With -v, this prints the figures of the models' cards.
func TestFewerWrongWordsThanMeCabInEverydayText(t *testing.T) {
	const path = "testdata/everyday.kytea"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gold, texts := strings.Split(strings.TrimSpace(string(data)), "\n"), plainLines(t, path)
	mecab := exec.CommandContext(t.Context(), "mecab", "-Owakati", "-d", "/var/lib/mecab/dic/juman-utf8")
	mecab.Stdin = strings.NewReader(strings.Join(texts, "\n") + "\n")
	output, err := mecab.Output()
	if err != nil {
		t.Fatal(err)
	}
	ofMeCab := wrongWords(gold, strings.Split(string(output), "\n"))
	t.Logf("MeCab: %.1f%% of words are wrong", ofMeCab)
	for _, model := range []string{"pointwise", "fast", "neural"} {
		a, system := open(t, model, sdk.Values{"tags": "false"}), []string{}
		for _, text := range texts {
			system = append(system, strings.ReplaceAll(show(analyze(t, a, text)), "|", " "))
		}
		ours := wrongWords(gold, system)
		if t.Logf("%s: %.1f%% of words are wrong", model, ours); model == "pointwise" && ours >= ofMeCab {
			t.Error("the default model is no better than MeCab")
		}
	}
}
