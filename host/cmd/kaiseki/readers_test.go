//go:build ci

package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// awkwardText has what breaks a naive writer: empty lines, spaces, the formats' own marks, and characters that are not in NFC.
const awkwardText = `{"id":"a","text":"太郎は2025年に京都で薬を飲まなかった。\n\n明日 New York へ行きたい。"}
{"id":"患者 2","text":""}
{"id":"3","text":" \t"}
{"id":"4","text":"* + # EOS <a>\"b\"|c\\d_ @　熱が38.5℃ある？"}
{"id":"5","text":"\ufa19田さんか\u3099東京大学を卒業した"}
`

// written returns the path of a file in which a pipeline's results are written in a format.
func written(t *testing.T, pipeline, format string) string {
	sample, err := os.ReadFile(filepath.Join(testprograms.Root(), "examples", "samples", "demo.txt"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := cmp.Or(os.WriteFile(filepath.Join(dir, "a.jsonl"), []byte(awkwardText), 0o600), os.WriteFile(filepath.Join(dir, "b.txt"), sample, 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(testprograms.Dir(t), "kaiseki"), strings.Fields("run "+pipeline+" a.jsonl b.txt -o out."+format)...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(dir, "out."+format)
}

func runPython(t *testing.T, args ...string) string {
	output, err := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("KAISEKI_PYTHON"), "python3"), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestUDsValidatorPassesOurCoNLLU(t *testing.T) {
	for _, pipeline := range []string{"segment", "names", "pas", "ud"} {
		t.Run(pipeline, func(t *testing.T) {
			if output := runPython(t, "-m", "udtools.cli", "--lang", "ja", "--level", "2", written(t, pipeline, "conllu")); !strings.Contains(output, "*** PASSED ***") {
				t.Error(output)
			}
		})
	}
}

func TestRhoknpReadsOurKNP(t *testing.T) {
	for pipeline, wants := range map[string][]string{
		"names": {"text 明日 New York へ行きたい。", "entity PERSON 太郎", "entity DATE 2025年", "entity LOCATION 京都"},
		"full":  {"entity LOCATION 京都", "argument 飲まなかった。 ヲ 薬を", "negated 飲まなかった。"},
	} {
		got := runPython(t, "testdata/read_knp.py", written(t, pipeline, "knp"))
		for _, want := range wants {
			if !strings.Contains(got, want+"\n") {
				t.Errorf("%s: %q is not in:\n%s", pipeline, want, got)
			}
		}
	}
}
