//go:build ci

package pagetest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// drop drops a file on the page, as a file manager would.
func (p tab) drop(path string) {
	p.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		p.t.Fatal(err)
	}
	p.MustElement(`[aria-selected="true"]`)
	p.MustEval(`(name, base64) => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(base64), c => c.charCodeAt(0))], name));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	}`, filepath.Base(path), base64.StdEncoding.EncodeToString(data))
}

// downloadsAsRun checks that the page's table is the file that kaiseki run writes.
func (p tab) downloadsAsRun(format string, runArgs ...string) {
	p.t.Helper()
	downloaded := p.Browser().MustWaitDownload()
	p.click("#download-" + format)
	got := downloaded()
	want, err := testprograms.Command(p.t, append([]string{"run", "--to", format}, runArgs...)...).Output()
	if len(want) == 0 || !bytes.Equal(got, want) {
		p.t.Errorf("the %s download has %d bytes, and differs from the %d of kaiseki run (%v)", format, len(got), len(want), err)
	}
}

func TestCSVInShiftJIS(t *testing.T) {
	notes, err := japanese.ShiftJIS.NewEncoder().String("看護記録\r\n患者ID,<u>病棟</u>,記録\r\n" +
		"007,4E,\"発熱はない。\n頭痛あり。\"\r\n008,4E,発熱あり。\r\n<u>9</u>,5W,\"" + strings.ReplaceAll(markup, `"`, `""`) + "母に頭痛がある。\"\r\n010,5W,\r\n")
	if err != nil {
		t.Fatal(err)
	}
	file, dictionary := writeFile(t, "<u>記録.csv", notes), withDictionary(t)
	p := open(t, "clinical", dictionary)
	p.drop(file)
	p.MustElementR("#preview .error", "not UTF-8")
	p.choose("#encoding", "Shift_JIS")
	p.shows(".preview th", "患者ID | <u>病棟</u> | 記録")
	p.shows(".preview th.id, .preview th.text, #dictionary", "患者ID | 記録 | Dictionary: terms.csv")
	p.click("#start")
	p.shows(".tile", "4 Notes | 4 Findings | 2 + present | 1 − absent | 0 ? suspected | 0 ◇ general | 1 Not the patient")
	p.shows("#counts tbody tr", "発熱 R509 1 1 2 2 | 頭痛 R51 1 1 2 2")
	p.shows("#mentions td:first-child", "007 | 007 | 008 | <u>9</u>")
	p.click("#mentions tr:last-child summary")
	p.shows("#mentions .passage", markup+"母に頭痛+ presentがある。")
	p.hasNoMarkup()

	p.click("#counts button.link")
	p.shows("#mentions summary", "発熱− absentはない。 | 発熱+ presentあり。")
	p.choose("#certainty", "absent")
	p.shows("#mentions td:first-child", "007")
	for _, format := range []string{"xlsx", "csv"} {
		p.downloadsAsRun(format, "clinical", file, dictionary, "--encoding", "cp932", "--text-column", "記録", "--id-column", "患者ID")
	}
}

func TestWorkbookWithACoverAndTwoWards(t *testing.T) {
	book := excelize.NewFile()
	err := book.SetCellStr("Sheet1", "A1", "表紙")
	for ward, notes := range map[string]int{"4E": 2000, "5W": 1000} {
		if _, err := book.NewSheet(ward); err != nil {
			t.Fatal(err)
		}
		for row := 0; row <= notes && err == nil; row++ {
			cells := []string{fmt.Sprintf("%s-%04d", ward, row), "本日の担当は日勤の看護師です", "頭痛あり。"}
			if row == 0 {
				cells = []string{"整理", "備考", "経過"}
			}
			err = book.SetSheetRow(ward, fmt.Sprint("A", row+1), &cells)
		}
	}
	file := filepath.Join(t.TempDir(), "wards.xlsx")
	if err != nil || book.SaveAs(file) != nil {
		t.Fatal("cannot make the workbook", err)
	}

	p := open(t, "clinical")
	p.click("#sheet-tab")
	p.MustElement("#file").MustSetFiles(file)
	p.choose("#text-column", "経過")
	p.choose("#id-column", "整理")
	p.click("#start")
	p.shows(".tile:nth-child(-n+3)", "3,000 Notes | 3,000 Findings | 3,000 + present")
	p.downloadsAsRun("xlsx", "clinical", file, "--text-column", "経過", "--id-column", "整理")

	p.click("#all-sheets")
	p.click("#start")
	p.shows(".tile:first-child", "2,000 Notes")
	p.MustElement("#search").MustInput("４Ｅ-0007")
	p.shows("#mentions td:first-child", "4E-0007")
}

func TestProgressCancellingAndFailedNotes(t *testing.T) {
	p := open(t, writeFile(t, "marks.yaml", "steps:\n  - plugin: fake\n"))
	// A batch of slow notes comes after several batches that are quick.
	p.drop(writeFile(t, "slow.csv", "本文\n"+strings.Repeat("熱\n", 10000)+strings.Repeat("!slow\n", 10000)))
	p.click("#start")
	p.MustWait(`() => document.querySelector("progress").value > 0.2`)
	p.click("#cancel")
	p.shows("#sheet-status, #running, #report > *", "Cancelled.")

	p.drop(writeFile(t, "bad.csv", "本文\n熱\n!fail\n咳\n"))
	p.shows(".preview td.text", "熱 | !fail | 咳")
	p.click("#start")
	p.shows(".tile, #failed", "3 Notes | 2 characters | Notes that failed: 1")

	p.drop(writeFile(t, "notes.xlsx", "%PDF-1.7"))
	p.MustElementR("#preview .error", "PDF")
	p.shows("#start:disabled, #report > *", "Start")
}
