package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

func TestNoReplyIsWrongOrLost(t *testing.T) {
	var lines []byte
	for day := range 300 {
		lines = fmt.Appendf(lines, "入院%d日目、薬を飲んで寝た。発熱はない。\n", day)
	}
	notes := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notes, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := benchmark{program: filepath.Join(testprograms.Dir(t), "kaiseki"), pipeline: "tag", notes: notes, clients: 64, requests: 2000}.run()
	if err != nil {
		t.Fatal(err)
	}
	if r.wrong.Load() != 0 || r.lost.Load() != 0 {
		t.Errorf("%d wrong, %d lost", r.wrong.Load(), r.lost.Load())
	}
}
