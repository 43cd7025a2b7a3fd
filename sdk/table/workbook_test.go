package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func reader(data string) *Reader {
	return must(NewReader(strings.NewReader(data), "a.xlsx", Options{}))
}

func TestIDsReadAsExcelShowsThem(t *testing.T) {
	for _, c := range []struct {
		format      string
		value       any
		cell, shown string
	}{
		{`"P"000000`, 123, "P000123", "P000123"},
		{`000\-0000`, 123, "000-0123", "000-0123"},
		{`000-0000`, 12345678, "1234-5678", "1234-5678"},
		{`0000000;@`, 123, "0000123", "0000123"},
		{`00000_ `, 123, "00123", "00123"},
		{`[Blue]\A00000"号";[Red]\-0`, 123, "A00123号", "A00123号"},
		{`"2025-0."0000`, 123, "2025-0.0123", "2025-0.0123"},
		{`"ID: "0000`, 123, "ID: 0123", "ID: 0123"},
		{`[$-411]000000`, 0, "000000", "000000"},
		{`[<=999]000;[<=9999]000\-00;000\-0000`, 12, "012", "012"},
		{`[<=999]000;[<=9999]000\-00;000\-0000`, 600012, "060-0012", "060-0012"},
		{`"P"@`, "12", "12", "P12"},
		{`"P"General`, 123, "123", "P123"},
		{`"P"#`, 123, "123", "P123"},
		{`#,##0`, 1234567, "1234567", "1,234,567"},
		{`0.00`, 7, "7", "7.00"},
		{`0"歳"`, 80, "80", "80歳"},
		{`G/標準`, 45688, "45688", "45688"},
		{`00.0`, 6.5, "6.5", "6.5"},
		{`0%`, 1, "1", "1"},
		{`0.00E+00`, 45688, "45688", "45688"},
		{`[h]:mm`, 2, "2", "2"},
		{`m"月"d"日"(aaa);@`, 45688, "2025-01-31", "2025-01-31"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, 45688, "2025-01-31", "2025-01-31"},
	} {
		f := excelize.NewFile()
		must(0, f.SetCellValue("Sheet1", "A1", c.value))
		must(0, f.SetCellStyle("Sheet1", "A1", "A1", must(f.NewStyle(&excelize.Style{CustomNumFmt: &c.format}))))
		if row := must(reader(must(f.WriteToBuffer()).String()).Next()); row.Cell(0) != c.cell || row.Shown(0) != c.shown {
			t.Errorf("%v as %s: got %q shown as %q, want %q and %q", c.value, c.format, row.Cell(0), row.Shown(0), c.cell, c.shown)
		}
	}
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`[<=999]"P"000;#,##0.0_);[$-411]@`)
	f.Fuzz(func(_ *testing.T, code string) {
		format := parseFormat(code)
		new(workbook).number("1234", 1234, format)
		format.text.show("熱")
	})
}

func TestACellHasOneValueOrSaysThatItHasNone(t *testing.T) {
	r := reader(packed(`<row><c t="inlineStr"><v>7</v><is><t>007</t></is></c><c><f>A1</f><v/></c><c t="str"><f>A1</f></c>`+
		`<c t="str"><f>""</f><v></v></c><c t="e"><f>X</f><v>#REF!</v></c><c t="inlineStr"><v>8</v></c></row>`, ""))
	row := must(r.Next())
	got := fmt.Sprintf("%v %d %v", row.Cells, row.kinds, r.Unread())
	if want := "[007 #UNCALCULATED #UNCALCULATED  #REF! 8] [0 4 4 0 4 0] [a.xlsx: formulas with no stored value: 2; "; !strings.HasPrefix(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheMainPartMayBeAnywhere(t *testing.T) {
	got := rows(zipped(map[string]string{
		"_rels/.rels":              `<r><R Id="a" Type="x/officeDocument" Target="/book/main.xml"/></r>`,
		"book/main.xml":            `<workbook><sheets><sheet name="s" r:id="a"/></sheets></workbook>`,
		"book/_rels/main.xml.rels": `<r><R Id="a" Target="../data/s%201.xml"/></r>`,
		"data/s 1.xml":             `<worksheet><sheetData><row><c><v>1</v></c></row></sheetData></worksheet>`,
	}), "a.xlsx", Options{})
	if got != "1:1" {
		t.Error(got)
	}
}

func TestAWrittenWorkbookReadsBack(t *testing.T) {
	defer func(rows int) { maxSheetRows = rows }(maxSheetRows)
	maxSheetRows = 4
	var file bytes.Buffer
	book := NewWorkbookWriter(&file)
	first := book.AddSheet("a/b", []Column{{Name: "x", Choices: []string{"yes", "no"}}, {Name: "y", Choices: []string{"1,2", "3"}}})
	second := book.AddSheet("A:B", []Column{{Name: "z", Text: true}})
	for _, text := range []string{"=1+1", " 熱\r\n\x01_x0041_<&", "007", "咳"} {
		first.Write([]Cell{{Text: text}, {"2025-01-31", Date}})
		second.Write([]Cell{{Text: text}})
	}
	must(0, book.Close())

	r := reader(file.String())
	r.KeepLineEnds = true
	if got, want := fmt.Sprint(r.Sheets(), r.HiddenSheets(), first.Names()), "[a_b a_b 3 A_B 2 A_B 4] [choices] [a_b a_b 3]"; got != want {
		t.Errorf("got the sheets %s, want %s", got, want)
	}
	if got, want := fmt.Sprintf("%q", cells(r)), `[["x" "y"] ["=1+1" "2025-01-31"] [" 熱\r\n\x01_x0041_<&" "2025-01-31"] ["007" "2025-01-31"]]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if unread := r.Unread(); len(unread) != 4 || unread[3] != `a.xlsx: the hidden sheet "choices" is not read` {
		t.Errorf("got %q", unread)
	}
	if got := slices.Collect(r.EachSheet()); len(got) != 4 || fmt.Sprint(cells(r)) != "[[z] [咳]]" {
		t.Errorf("went through %q, and did not end in the last", got)
	}
	lists := must(must(excelize.OpenReader(&file)).GetDataValidations("a_b 3"))
	if got, want := lists[0].Formula1+lists[1].Formula1, `"yes,no"'choices'!$A$2:$A$3`; got != want {
		t.Errorf("got the lists %s, want %s", got, want)
	}
}
