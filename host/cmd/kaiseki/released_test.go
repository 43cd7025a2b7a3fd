package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// released holds a file of each format version that a release has written. Never regenerate one.
const released = "testdata/released/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestReleasedModelsStillKnowTheirCorpus(t *testing.T) {
	const (
		words     = "segment " + released + "words-1.jsonl --set=segmenter.model="
		arguments = "pas " + released + "arguments-1.jsonl --given=sentences,tokens --set=drgm-pas.model="
		findings  = "full " + released + "findings-1.jsonl --set=medex-crf.model="
	)
	for fixture, c := range map[string]struct{ args, metric string }{
		"pointwise-1": {strings.Replace(words, "segment", "tag", 1), "pos"}, "neural-1": {words, "words"},
		"drgm-plus-1": {arguments, "pas"}, "drm-1": {arguments, "pas"}, "drgm-1": {arguments, "pas"},
		"char-plus-1": {findings, "findings N"}, "char-1": {findings, "findings N"}, "word-1": {findings, "findings N"},
	} {
		model := filepath.Join(t.TempDir(), "released.model")
		packed := must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(released + fixture + ".model.gz")))))
		must(0, os.WriteFile(model, must(io.ReadAll(packed)), 0o600))
		args := strings.Fields("eval --json " + c.args)
		args[len(args)-1] += model
		var report struct {
			Metrics map[string]struct{ F1 float64 }
		}
		output, err := exec.Command(filepath.Join(testprograms.Dir(t), "kaiseki"), args...).Output()
		if err != nil || json.Unmarshal(output, &report) != nil || report.Metrics[c.metric].F1 != 100 {
			t.Errorf("%s: want 100 for %s; got %v, %v", fixture, c.metric, report.Metrics[c.metric], err)
		}
	}
}

func TestReleasedDocumentsOpenWhole(t *testing.T) {
	values := func(lines []byte) (all []any) {
		for line := range bytes.Lines(lines) {
			var value any
			must(0, json.Unmarshal(line, &value))
			all = append(all, value)
		}
		return all
	}
	// The workbook has been corrected, and its documents are those that its own release read from it.
	for file, documents := range map[string]string{"full-1.jsonl": "full-1.jsonl", "workbook-1.xlsx": "workbook-1.jsonl"} {
		// Each holds a failed document too, so the status is 1.
		got, _ := exec.Command(filepath.Join(testprograms.Dir(t), "kaiseki"), "convert", released+file).Output()
		if want := must(os.ReadFile(released + documents)); !reflect.DeepEqual(values(got), values(want)) {
			t.Errorf("%s: got  %s\nwant %s", file, got, want)
		}
	}
}
