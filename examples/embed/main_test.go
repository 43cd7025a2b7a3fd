package main

import (
	"strings"
	"testing"
)

func TestPrintsFindings(t *testing.T) {
	var out strings.Builder
	if err := printFindings(t.Context(), &out, []string{"頭痛を認めた。", "発熱はない。"}); err != nil {
		t.Fatal(err)
	}
	if want := "1 頭痛 positive\n2 発熱 negative\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
