//go:build ci

package pagetest

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"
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
	got, err := os.ReadFile(p.download("#download-"+format, "table"))
	if want := kaiseki(p.t, append([]string{"run", "--to", format}, runArgs...)...); err != nil || want == "" || string(got) != want {
		p.t.Errorf("the %s download has %d bytes, and differs from the %d of kaiseki run (%v)", format, len(got), len(want), err)
	}
}

// analyse drops a file, and analyses it as the page suggests.
func (p tab) analyse(path string) {
	p.t.Helper()
	p.drop(path)
	p.start()
}

func (p tab) start() {
	p.t.Helper()
	p.MustElement("#start:enabled").MustClick()
	p.MustElement("#summary")
}

// notes returns the start of every note that was analysed.
func (p tab) notes() string {
	p.t.Helper()
	p.click("#pane button:last-child")
	return p.text("#list .mention")
}

func workbookOf(t *testing.T, sheets ...[][]string) string {
	t.Helper()
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		for line := 0; line < len(rows) && err == nil; line++ {
			err = book.SetSheetRow(name, fmt.Sprint("A", line+1), &rows[line])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "book.xlsx")
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	return path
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
	p.start()
	p.shows("#summary .tile", "Notes 4 | Patients 4")
	p.shows("#per-column, #date-column, #group-column", "患者ID | (none) | <u>病棟</u>")
	p.press("#ranking label", "頭痛")
	p.shows("#list tbody tr", "007 4E 頭痛 presentあり。")
	p.click("#pane button:last-child")
	p.press("#list .mention", "母に")
	p.shows("#note-title, #note .passage", "<u>9</u> | "+markup+"母に頭痛 present · familyがある。")
	p.hasNoMarkup()
	p.click("#close")
	for _, format := range []string{"xlsx", "csv", "html"} {
		p.downloadsAsRun(format, "clinical", file, dictionary, "--encoding", "cp932", "--text-column", "記録", "--id-column", "患者ID")
	}
}

func TestTheHeaderThatIsShownIsTheOneThatIsRead(t *testing.T) {
	p := open(t, "clinical")
	const table, notes = "患者名,日付,病棟,記録\n山田,2025/1/3,4東,発熱あり。\n佐藤,2025/1/4,5西,頭痛あり。\n", "発熱あり。 | 頭痛あり。"
	for _, c := range []struct{ name, file, header string }{
		{"a title that has the column's name", "抽出条件,記録,病棟\n" + table, "2: 患者名"},
		{"a title as wide as the table", "抽出条件,記録,病棟,全件\n" + table, "2: 患者名"},
		{"a long way down", strings.Repeat("注意,\"この表は、院外に\n持ち出さないこと。\"\n\n", 70) + table, "71: 患者名"},
		{"no header", "001,4東,発熱あり。\n002,5西,頭痛あり。\n", "(no header)"},
		{"no header and one column", "発熱あり。\n頭痛あり。\n", "(no header)"},
		{"two columns of one name", "番号,記録,記録\n1,看護,発熱あり。\n2,医師,頭痛あり。\n", "1: 番号"},
		{"a column with no name", "番号,病棟,\n1,4東,発熱あり。\n2,5西,頭痛あり。\n", "1: 番号"},
	} {
		p.drop(writeFile(t, "notes.csv", c.file))
		p.shows(".preview td.text", notes)
		p.includes("#header-row", c.header)
		if p.start(); p.notes() != notes {
			t.Errorf("%s: the notes are %s", c.name, p.notes())
		}
	}

	// Where the guess is wrong, the user's choice holds, however far down it is.
	p.drop(writeFile(t, "notes.csv", "項目,内容,備考,説明\n"+strings.Repeat("凡例,1,2,これは、説明です。\n", 150)+table))
	p.choose("#header-row", "A row further down")
	p.choose("#header-row", "152: 患者名")
	p.shows("#text-column", "記録")
	if p.start(); p.notes() != notes {
		t.Errorf("under the chosen header, the notes are %s", p.notes())
	}
	p.drop(writeFile(t, "notes.csv", "著変なし\n頭痛あり。\n"))
	p.choose("#header-row", "(no header)")
	if p.start(); p.notes() != "著変なし | 頭痛あり。" {
		t.Errorf("with no header, the notes are %s", p.notes())
	}
}

func TestWorkbookWithACoverAPatientListAndTwoWards(t *testing.T) {
	patients := [][]string{{"患者ID", "氏名", "ふりがな", "住所"}}
	for i := range 400 {
		patients = append(patients, []string{fmt.Sprint(i), "山田 さくら", "やまだ さくら", fmt.Sprintf("東京都千代田区霞が関%d丁目", i)})
	}
	ward := func(name string, notes int, titles ...[]string) [][]string {
		rows := slices.Concat(titles, [][]string{{"整理番号", "備考", "経過"}})
		for i := range notes {
			rows = append(rows, []string{fmt.Sprintf("%s-%04d", name, i), "本日の担当は日勤の看護師です", fmt.Sprintf("%d時に頭痛あり。", i)})
		}
		return rows
	}
	file := workbookOf(t, [][]string{{"この資料は、院内での利用に限ります。持ち出しは禁止です。"}}, patients, ward("4E", 200, []string{"4E 看護記録"}), ward("5W", 100))

	p := open(t, "clinical")
	p.click("#sheet-tab")
	p.MustElement("#file").MustSetFiles(file)
	p.shows("#sheet, #text-column, #id-column", "Sheet3 | 経過 | 整理番号")
	p.start()
	p.shows("#summary .tile, #summary div:nth-child(3).remark", "Notes 300 | Sheets read, with their notes: Sheet3 (200), Sheet4 (100)")
	p.downloadsAsRun("xlsx", "clinical", file, "--text-column", "経過", "--id-column", "整理番号")

	p.click("#all-sheets")
	p.start()
	p.shows("#summary .tile", "Notes 200")
	p.replace("#find", "４Ｅ-0007")
	p.shows("#list td:first-child", "4E-0007")
}

func TestProgressCancellingAndFailedNotes(t *testing.T) {
	p := open(t, writeFile(t, "marks.yaml", "steps:\n  - plugin: fake\n"))
	// A batch of slow notes comes after several batches that are quick.
	p.drop(writeFile(t, "slow.csv", "本文\n"+strings.Repeat("熱\n", 10000)+strings.Repeat("!slow\n", 10000)))
	p.click("#start")
	p.MustWait(`() => document.querySelector("progress").value > 0.2`)
	p.click("#cancel")
	p.shows("#sheet-status, #running, #report > *", "Cancelled.")

	p.analyse(writeFile(t, "bad.csv", "本文\n熱\n!fail\n咳\n"))
	p.shows("#summary .tile, #failed", "Notes 2 | Notes that failed, and are in no count: 1")
}
