//go:build ci

package format

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestKyotoCorporaReadAsTheirJSON(t *testing.T) {
	files, _ := filepath.Glob("../../../data/*/[dt]e*.knp.gz") // dev and test
	if len(files) == 0 {
		t.Skip("no corpora in data/")
	}
	for _, file := range files {
		got, notes, err := readAll([]string{file}, stream.ReadOptions{})
		want, _, err2 := readAll([]string{strings.Replace(file, ".knp", ".more.jsonl", 1)}, stream.ReadOptions{})
		if err != nil || err2 != nil || len(got) != len(want) {
			t.Fatalf("%s: %d documents, want %d: %v, %v", file, len(got), len(want), err, err2)
		}
		t.Log(file, notes)
		for i := range got {
			if a, b := canonical(t, got[i]), canonical(t, want[i]); a != b {
				t.Errorf("%s: document %s differs:\n%s", file, want[i].ID, cmp.Diff(b, a))
				break
			}
		}
	}
}

func TestKyotoCorporaReadBackFromKNP(t *testing.T) {
	files, _ := filepath.Glob("../../../data/*/dev.knp.gz")
	for _, file := range files {
		docs, _, err := readAll([]string{file}, stream.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for i, back := range writeAndRead(t, "knp", docs...) {
			// KNP has no order among a slot's answers.
			lines := func(d *sdk.Document) []string { return slices.Sorted(strings.Lines(canonical(t, d))) }
			if diff := cmp.Diff(lines(docs[i]), lines(back)); diff != "" {
				t.Fatalf("%s: document %s differs:\n%s", file, back.ID, diff)
			}
		}
	}
}
