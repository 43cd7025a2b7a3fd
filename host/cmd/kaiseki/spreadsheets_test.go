//go:build ci

package main

import (
	"strconv"
	"testing"
)

// TestOtherProgramsReadAndSaveOurWorkbooks needs LibreOffice Calc and Debian's python3-openpyxl.
func TestOtherProgramsReadAndSaveOurWorkbooks(t *testing.T) {
	newShell(t).runBlock("$ profile=" + strconv.Quote(t.TempDir()) + `; export profile
$ cp "$KAISEKI"/host/cmd/kaiseki/testdata/spreadsheets/* .
$ kaiseki convert documents.jsonl -o ours.xlsx
$ /usr/bin/python3 check.py
checked
$ soffice "-env:UserInstallation=file://$profile" --headless --convert-to xlsx --outdir saved ours.xlsx edited.xlsx notes.xlsx
$ kaiseki convert documents.jsonl >want.jsonl
$ kaiseki convert ours.xlsx 2>&1 | diff want.jsonl -
$ kaiseki convert saved/ours.xlsx 2>&1 | diff want.jsonl -
$ sed 's/"stopped"/"planned"/' want.jsonl | diff - <(kaiseki convert edited.xlsx 2>&1)
$ sed 's/"stopped"/"planned"/' want.jsonl | diff - <(kaiseki convert saved/edited.xlsx 2>&1)
$ kaiseki convert notes.xlsx # fails
{"id":"P000123","text":"発熱あり。","meta":{"日付":"2025-01-31","体温":38.2}}
a formula with no stored value
$ kaiseki convert saved/notes.xlsx
{"id":"P000123","text":"発熱あり。","meta":{"日付":"2025-01-31","体温":38.2}}
{"id":"000-0124","text":"発熱あり。\n咳なし。","meta":{"日付":"2025-02-01","体温":37}}
hidden sheets of notes skipped
`)
}
