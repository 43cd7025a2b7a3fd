package table

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rows lists the rows as line:cell/cell, and then any error.
func rows(data, name string, o Options) string {
	r, err := NewReader(strings.NewReader(data), name, o)
	var list []string
	for err == nil {
		var row Row
		if row, err = r.Next(); err == nil {
			list = append(list, fmt.Sprintf("%d:%s", row.Line, strings.Join(row.Cells, "/")))
		}
	}
	if !errors.Is(err, io.EOF) {
		list = append(list, err.Error())
	}
	return strings.Join(list, " ")
}

func TestDelimitedFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,本文\n007,\"熱,\n\"\"咳\"\"\"\n,\n\n8,5\"の痰\n"
	const want = "1:id/本文 2:007/熱,\n\"咳\" 6:8/5\"の痰"
	with := func(separator string) string {
		return strings.ReplaceAll(strings.ReplaceAll(clean, ",", separator), "熱"+separator, "熱,")
	}
	for name, c := range map[string]struct{ data, encoding string }{
		"clean":           {data: clean},
		"no last newline": {data: strings.TrimSpace(clean)},
		"BOM and CRLF":    {data: "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"CR":              {data: strings.ReplaceAll(clean, "\n", "\r")},
		"semicolons":      {data: with(";")},
		"Unicode text":    {data: must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with("\t")))},
		"CP932":           {must(japanese.ShiftJIS.NewEncoder().String(clean)), "cp932"},
	} {
		if got := rows(c.data, "a.csv", Options{Encoding: c.encoding}); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAwkwardDelimitedFiles(t *testing.T) {
	heading := Options{Heading: func(cell string) bool { return cell == "本文" }}
	for _, c := range []struct {
		name, data string
		options    Options
		want       string
	}{
		{"a.csv", "", Options{}, ""},
		{"a.csv", "sep=;\na;b,c,d\n", Options{}, "2:a/b,c,d"},
		{"a.csv", "a, b\n1, \" c\"\n2, d\n", Options{}, "1:a/b 2:1/ c 3:2/d"},
		{"a.csv", "a;1,5;x\nb;2,5;y\n", Options{}, "1:a/1,5/x 2:b/2,5/y"},
		{"a.txt", "熱\n咳;痰\n頭痛\n", Options{}, "1:熱 2:咳;痰 3:頭痛"},
		{"a.tsv", "1\t\"痛い\"と言う\n", Options{}, "1:1/\"痛い\"と言う"},
		{"a.csv", "本文\n熱,咳\n痰,咳\n", heading, "1:本文 2:熱,咳 3:痰,咳"},
		{"a.csv", "本文\nid;本文\n1;a,b,c\n", heading, "1:本文 2:id/本文 3:1/a,b,c"},
		{"a.csv", "a,b\n1,\"熱\n2,咳\n", Options{}, "1:a/b a.csv:2: " + errOpenQuote.Error()},
		{"a.csv", "a,b\n1,\"熱\n2,\"咳\"\n", Options{}, "1:a/b a.csv:2: " + errOpenQuote.Error()},
		{"a.csv", "a,b\n1,\"\n\x94\x4d\"\n", Options{}, "1:a/b a.csv:3: not valid UTF-8"},
		{"a.xls", "\r\n<html>\n<table><tr><td>本文</td>\x94\x4d", heading, "a.xls: " + ErrMarkup.Error()},
		{"a.csv", "<TABLE border=1><tr><td>a,b</td>", Options{}, "a.csv: " + ErrMarkup.Error()},
		{"a.csv", "<記録>\n本文,id\n", heading, "1:<記録> 2:本文/id"},
		{"a.csv", "\xffa,b\n", Options{}, "a.csv:1: not valid UTF-8"},
		{"a.csv", "a\n" + strings.Repeat("a", maxRowBytes+1), Options{}, "1:a a.csv:2: " + errLongRow.Error()},
	} {
		if got := rows(c.data, c.name, c.options); got != c.want {
			t.Errorf("%.40q: got %.200q, want %q", c.data, got, c.want)
		}
	}
}

func TestPackageCSVWouldChangeOrLoseNotes(t *testing.T) {
	for data, want := range map[string]string{
		"1,\"S:\r\n熱\rO:\n\"\r\n": `[["1" "S:\r\n熱\rO:\n"]]`,
		"1,\"痛い\"と言う\n2,咳\n":      `[["1" "\"痛い\"と言う"] ["2" "咳"]]`,
	} {
		r := must(NewReader(strings.NewReader(data), "a.csv", Options{}))
		r.KeepLineEnds = true
		if got := fmt.Sprintf("%q", cells(r)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, lazy := range []bool{false, true} {
			library := csv.NewReader(strings.NewReader(data))
			library.LazyQuotes = lazy
			if records, _ := library.ReadAll(); fmt.Sprintf("%q", records) == want {
				t.Errorf("package csv now reads %q rightly", data)
			}
		}
	}
}

// cells returns those of the rows that are left in the sheet.
func cells(r *Reader) (all [][]string) {
	for row, err := r.Next(); !errors.Is(err, io.EOF); row, err = r.Next() {
		all = append(all, must(row, err).Cells)
	}
	return all
}

func TestColumnOverlooksCaseWidthAndSpace(t *testing.T) {
	if got := (Row{Cells: []string{"出現形", " ＩＣＤ code\n"}}).Column("ICDコード", "icd_code"); got != 1 {
		t.Errorf("got column %d, want 1", got)
	}
}

func sampleWorkbook() []byte {
	f := excelize.NewFile()
	padded, era := "000000", `[$-411]ggge"年"m"月"d"日"`
	err := errors.Join(
		f.SetSheetRow("Sheet1", "A2", &[]any{"007", 36.6, time.Date(2025, 1, 31, 9, 30, 0, 0, time.UTC), true, nil, "熱\r\n咳", 42, 45688}),
		f.SetCellStyle("Sheet1", "G2", "G2", must(f.NewStyle(&excelize.Style{CustomNumFmt: &padded}))),
		f.SetCellStyle("Sheet1", "H2", "H2", must(f.NewStyle(&excelize.Style{CustomNumFmt: &era}))),
		f.SetCellRichText("Sheet1", "B4", []excelize.RichTextRun{{Text: "発"}, {Text: "熱", Font: &excelize.Font{Bold: true}}}),
	)
	must(f.NewSheet("二"))
	return must(must(f, err).WriteToBuffer()).Bytes()
}

func TestWorkbookKeepsIDsAndDates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.XLSX")
	must(0, os.WriteFile(path, sampleWorkbook(), 0o600))
	r := must(Open(path, Options{}))
	defer r.Close()
	row := must(r.Next())
	got := fmt.Sprintf("%d %q %v %q %v", row.Line, row.Cells, row.kinds, must(r.Next()).Cells, r.Sheets())
	const want = `2 ["007" "36.6" "2025-01-31 09:30:00" "TRUE" "" "熱\n咳" "000042" "2025-01-31"] [0 1 3 2 0 0 0 3] ["" "発熱"] [Sheet1 二]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	r.UseSheet(1)
	if _, err := r.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("the empty sheet gave %v", err)
	}
}

// packed returns a workbook with these rows and shared strings.
func packed(sheetData, shared string) string {
	return zipped(map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="hidden" state="hidden" r:id="x"/><sheet name="s" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<r><R Id="a" Target="/xl/s.xml"/><R Id="b" Type="x/sharedStrings" Target="t.xml"/></r>`,
		"xl/s.xml":                   "<worksheet><sheetData>" + sheetData + "</sheetData></worksheet>",
		"xl/t.xml":                   "<sst>" + shared + "</sst>",
	})
}

func zipped(parts map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		must(io.WriteString(must(archive.Create(name)), content))
	}
	must(0, archive.Close())
	return file.String()
}

const (
	sampleRows    = `<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_b_x005F_x0041_</t></is></c><c t="str"><f>A1</f><v>x</v></c><c><v>1.0E3</v></c></row>`
	sampleStrings = `<si><t>発熱</t><rPh sb="0" eb="2"><t>ハツネツ</t></rPh><phoneticPr fontId="1"/></si>`
)

func TestWorkbookCellsLoseFuriganaAndEscapes(t *testing.T) {
	if got, want := rows(packed(sampleRows, sampleStrings), "a.xlsx", Options{}), "1:発熱/a\nb_x0041_/x/1000"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNotesFromOneTemplateAreNoBomb(t *testing.T) {
	note := "<si><t>" + strings.Repeat("著変なし。", 60) + "</t></si>"
	if got := rows(packed(sampleRows, sampleStrings+strings.Repeat(note, 40_000)), "a.xlsx", Options{}); !strings.HasPrefix(got, "1:発熱/") {
		t.Errorf("got %q", got)
	}
}

func TestBadWorkbooksAreRefused(t *testing.T) {
	whole := packed(sampleRows, sampleStrings)
	long := func(n int) string { return "<si><t>" + strings.Repeat(" ", n) + "</t></si>" }
	for want, data := range map[string]string{
		"damaged or cut short":       whole[:len(whole)/2],
		"row 1: the workbook is dam": packed(sampleRows, ""),
		"a.xlsx: the workbook unpac": packed("", long(129<<20)),
		"limit of 8 MiB":             packed("", long(17<<20)),
		"far more than its size":     packed(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 1000), strings.Replace(long(1<<20), "<t>", "<t>a", 1)),
		"old Office file":            "\xD0\xCF\x11\xE0",
	} {
		r, err := NewReader(strings.NewReader(data), "a.xlsx", Options{})
		for err == nil {
			_, err = r.Next()
		}
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDelimited(f *testing.F) {
	f.Add("id,本文\r\n1,\"熱\n\"\"\"\n")
	f.Add("\xff\xfea\x00\t\x00")
	f.Add("sep=;\n\"a\"b;c")
	f.Fuzz(func(t *testing.T, data string) {
		if got := rows(data, "a.csv", Options{Heading: func(cell string) bool { return cell == "id" }}); !utf8.ValidString(got) {
			t.Errorf("not UTF-8: %q", got)
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	f.Add(sampleRows, sampleStrings)
	f.Add(`<row r="3"><c r="B3" t="d" s="1"><v>2025-01-31T00:00:00</v></c><c t="b"><v>1</v></c></row>`, "")
	f.Fuzz(func(t *testing.T, sheetData, shared string) {
		if got := rows(packed(sheetData, shared), "a.xlsx", Options{}); !utf8.ValidString(got) {
			t.Errorf("not UTF-8: %q", got)
		}
	})
}
