package juman

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const row = "しずかだ,1,1,7000,形容詞,*,ナ形容詞,基本形,しずかだ,しずかだ,代表表記:静かだ/しずかだ 反義:騒がしい"

func readRows(t *testing.T, content string) (entries []Entry, invalid int, err error) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "Words.CSV"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	invalid, err = ReadDictionary(t.Context(), folder, func(e Entry) { entries = append(entries, e) })
	return entries, invalid, err
}

func TestReadDictionaryAsItIsSaved(t *testing.T) {
	want := Entry{"しずかだ", "形容詞", "", "ナ形容詞", "基本形", "しずかだ", "しずかだ", "代表表記:静かだ/しずかだ 反義:騒がしい", 7000}
	for _, content := range []string{row, row + "\n\n", "\ufeff" + row + "\r\n", strings.Replace(row, "しずかだ", `"しずかだ"`, 1)} {
		if got, _, err := readRows(t, content); err != nil || !slices.Equal(got, []Entry{want}) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
	if got := want.Spellings(); !slices.Equal(got, []string{"静かだ", "しずか", "静か"}) {
		t.Errorf("got the spellings %q", got)
	}
}

func TestReadDictionaryCountsAFewBrokenRowsAndRefusesOtherFiles(t *testing.T) {
	if _, invalid, err := readRows(t, strings.Repeat(row+"\n", 100)+row[1:]); invalid != 1 || err != nil {
		t.Errorf("got %d invalid rows and %v", invalid, err)
	}
	for content, want := range map[string]string{
		"":                           "holds no word",
		row[1:]:                      "UTF-8 edition",
		row + "\n語,名詞\n":             "Words.CSV:2: not a row",
		row + "\n合計,1,1,7000,,,,,,,": "Words.CSV:2: not a row",
		row + "\r" + row:             "Words.CSV:1: a cell holds a line break",
	} {
		if _, _, err := readRows(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
