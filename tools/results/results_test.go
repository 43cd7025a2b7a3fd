package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPageIsMadeFromTheRecord(t *testing.T) {
	t.Chdir("../..")
	r, err := readRecord(recordPath)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := render(r, dir); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(filepath.Join(dir, "results.md"))
	if want, _ := os.ReadFile(filepath.Join(docsDir, "results.md")); !bytes.Equal(got, want) {
		t.Error("docs/results.md is not what the record gives; edit results.md.tmpl, and run `go run ./tools/results render`")
	}
}

func TestVerdictFollowsTheInterval(t *testing.T) {
	for want, d := range map[string]difference{"**holds**": {1, 0.1, 2}, "not shown": {1, -0.1, 2}, "does not hold": {-1, -2, -0.1}} {
		r := record{Differences: map[string]difference{"claim": d}}
		if got := r.verdict("claim"); !strings.Contains(got, want) {
			t.Errorf("%v: got %q, want %q", d, got, want)
		}
	}
}

func TestCoverageCountsTheCommonestTermFirst(t *testing.T) {
	c, err := coverageOf([][]byte{
		[]byte(`{"text": "咳と発熱", "findings": [{"start": 0, "end": 1}, {"start": 2, "end": 4}]}`),
		[]byte(`{"text": "発熱と頭痛", "findings": [{"start": 0, "end": 2}, {"start": 3, "end": 5}]}`),
	})
	if want := []float64{50, 75, 100}; err != nil || !slices.Equal(c.Curve(), want) || c.Half() != 1 {
		t.Errorf("got %v, half at %d, %v; want %v", c.Curve(), c.Half(), err, want)
	}
}
