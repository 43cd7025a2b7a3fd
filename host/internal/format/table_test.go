package format

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

func readSheet(name, data string, o stream.ReadOptions) ([]*sdk.Document, string, error) {
	o.Stdin, o.StdinName = strings.NewReader(data), name
	return readAll(nil, o)
}

var byColumns = stream.ReadOptions{TextColumn: "記録", IDColumn: "患者ID"}

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	const want = `{"id":"007","text":"熱,\n咳","meta":{"日付":"2025/1/31"}}` + "\n" + `{"id":"8","text":"","meta":{"日付":""}}` + "\n"
	for _, data := range []string{
		"患者ID,記録,日付\n007,\"熱,\n咳\",2025/1/31\n8,,\n",
		"記録\n出力日,2025/2/1\n\n患者ｉｄ , 記録,日付,\n,,\n 007 ,\"熱,\n咳\",2025/1/31,\n患者ｉｄ , 記録,日付,\n8,,\n",
		"\uFEFF記録;2025\r\n;患者ID;記録;日付\r\n;007;\"熱,\n咳\";2025/1/31\r\n;8;;",
	} {
		docs, notes, err := readSheet("a.CSV", data, byColumns)
		equal(t, fmt.Sprint(write(t, "jsonl", docs...), notes, err), want+"<nil>")
	}
}

func TestBadSheetsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		data    string
		options stream.ReadOptions
		want    string
	}{
		{"ID,記事\n1,秘密\n", byColumns, `no column is named "記録"; the columns are "ID", "記事"`},
		{"ID,記録\n1,秘密\n", byColumns, `no column is named "患者ID"`},
		{"ID,記録\n1,秘密\n", stream.ReadOptions{}, "--text-column"},
		{"1,秘密\n", byColumns, "needs a row that names its columns"},
		{"山田,秘密あり\n", byColumns, "needs a row that names its columns"},
		{"患者ＩＤ,秘密\n", byColumns, `the columns are "患者ＩＤ" and 1 more`},
		{"患者ID,記録,記録\n1,秘密,秘密\n", byColumns, "two columns"},
		{"患者ID,記録\n1,\x94\x4d\n", byColumns, "a.csv:2: not valid UTF-8; name the file's encoding with --encoding"},
		{"患者ID,記録\n1,秘密,秘密\n", byColumns, "a.csv:2: the row has 3 cells and the header 2"},
		{"患者ID,記録\n1,熱\n秘密\n", byColumns, "a.csv:3: the row has 1 cell"},
	} {
		docs, _, err := readSheet("a.csv", c.data, c.options)
		if contains(t, fmt.Sprint(summary(docs), err), c.want); strings.Contains(fmt.Sprint(summary(docs), err), "秘") {
			t.Errorf("the message quotes the text: %v", err)
		}
		if strings.Contains(c.want, "UTF-8") && !errors.Is(err, table.ErrEncoding) {
			t.Errorf("%v is no ErrEncoding", err)
		}
	}
}

func saved(f *excelize.File) string { return must(f.WriteToBuffer()).String() }

func opened(data string) *excelize.File { return must(excelize.OpenReader(strings.NewReader(data))) }

func TestWorkbookToWorkbookKeepsTypes(t *testing.T) {
	f := excelize.NewFile()
	must(0, f.SetCellValue("Sheet1", "A1", "表紙"))
	for _, ward := range []string{"東", "西"} {
		must(f.NewSheet(ward))
		must(0, f.SetSheetRow(ward, "B3", &[]any{"患者ID", "記録", "日時", "体温", "text"}))
		must(0, f.SetSheetRow(ward, "B5", &[]any{"007", "=熱\n" + ward, time.Date(2025, 1, 31, 9, 30, 0, 0, time.UTC), 36.6, true}))
	}
	docs, notes, err := readAll([]string{filepath.Join(folder(t, "a.xlsx", saved(f)), "a.xlsx")}, byColumns)
	equal(t, fmt.Sprint(summary(docs), err), "007==熱\n東|007==熱\n西<nil>")
	contains(t, notes, `sheets skipped because they lack the text column: 1`)

	written := write(t, "xlsx", docs...)
	out := opened(written)
	equal(t, fmt.Sprintf("%q", must(out.GetRows("documents"))[:2]),
		`[["id" "日時" "体温" "meta.text" "text" "note_no" "part" "extra" "error" "exact"] ["007" "2025-01-31 09:30:00" "36.6" "TRUE" "=熱\n東" "1"]]`)
	equal(t, must(out.GetCellValue("documents", "B2", excelize.Options{RawCellValue: true}))[:7]+must(out.GetCellFormula("documents", "E2")), "45688.3")
	equal(t, write(t, "jsonl", read(t, "xlsx", written)...), write(t, "jsonl", docs...))

	docs, _, _ = readSheet("a.xlsx", saved(f), stream.ReadOptions{TextColumn: "記録", Sheet: "西"})
	equal(t, summary(docs), "1==熱\n西")
}

func TestMergedCellsReachEveryRow(t *testing.T) {
	f := excelize.NewFile()
	for i, row := range [][]any{{"患者ID", "記録", "体温"}, {nil, nil, "朝"}, {"007", "熱"}, {nil, "咳"}, {nil, "痰"}, {nil, "頭痛"}} {
		must(0, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	must(0, errors.Join(f.MergeCell("Sheet1", "A1", "A2"), f.MergeCell("Sheet1", "B1", "B2"), f.MergeCell("Sheet1", "A3", "A5")))
	docs, notes, _ := readSheet("a.xlsx", saved(f), byColumns)
	equal(t, summary(docs), "007=熱|007=咳|007=痰|row-4=頭痛")
	contains(t, notes, "rows with no id")
}

const sampleFindings = `{"id":"007","text":"微熱あり。悪心・嘔吐なし。咳、咳。","meta":{"time":"-朝"},"findings":[` +
	`{"start":1,"end":2,"certainty":"positive","score":0.5,"icd10":"R509","standard_name":"発熱","match":"exact"},` +
	`{"start":5,"end":10,"certainty":"negative","cue":"なし","names":["悪心","嘔吐"],"icd10s":["R11",""],"standard_names":["嘔気",""],"matches":["exact",""]}]}
{"id":"8","text":"=1+1 <b>著変なし","meta":{"ward":"東"},"findings":[]}
{"id":"8","text":"頭痛","findings":[]}
{"id":"9","text":"痰","error":"timed out"}
`

func TestCSVHasARowForEachNameAndForEachNoteWithNone(t *testing.T) {
	equal(t, write(t, "csv", read(t, "jsonl", sampleFindings)...), "\uFEFF"+strings.ReplaceAll(
		`id,meta.time,text,certainty,subject,time,section,cue,score,name,icd10,standard_name,match,sentence,start,end,extra,error
007,"'-朝",熱,positive,,,,,0.5,熱,R509,発熱,exact,微熱あり。,1,2,,
007,"'-朝",悪心・嘔吐,negative,,,,なし,,悪心,R11,嘔気,exact,悪心・嘔吐なし。,5,10,,
007,"'-朝",悪心・嘔吐,negative,,,,なし,,嘔吐,,,,悪心・嘔吐なし。,5,10,,
8,,,,,,,,,,,,,,,,"{""ward"":""東""}",
8,,,,,,,,,,,,,,,,,
9,,,,,,,,,,,,,,,,,timed out
`, "\n", "\r\n"))
}

func TestLayerPicksAnyLayer(t *testing.T) {
	docs := read(t, "jsonl", `{"text":"a","theirs":[],"x":[]}`+"\n"+`{"text":"＝b","theirs":[{"start":0,"end":2,"n":-1,"links":[{"role":"of","start":1,"end":2}]}]}`)
	equal(t, writeWith(t, stream.WriteOptions{To: "tsv", Layer: "theirs"}, docs...),
		"id\ttext\tn\tof\tsentence\tstart\tend\textra\terror\n1\t\t\t\t\t\t\t\t\n2\t\"'＝b\"\t-1\tb\t\"'＝b\"\t0\t2\t\t\n")
	err := must(NewWriter(new(strings.Builder), stream.WriteOptions{To: "csv", Layer: "thiers"})).Write(docs[0])
	contains(t, fmt.Sprint(err), `no layer "thiers"; the layers are: theirs, x`)
}

func TestARowThatIsOutOfLineFailsAndItsCellsStayText(t *testing.T) {
	docs, notes, _ := readSheet("a.csv", "id,text,nurse\n1,熱,佐藤\n2,咳\nＡ３,痰\n秘密の肺炎。,佐藤\n秘密の肺炎,佐藤\n4,秘密,肺炎,だ\n", stream.ReadOptions{})
	contains(t, notes, "rows with fewer cells than the header", ": 2 (a.csv:3, a.csv:4)")
	contains(t, summary(docs), "1=熱|2=咳|Ａ３=痰|row-4!a.csv:5: the row has 2 cells", "|row-5!a.csv:6: the row has 2", "|row-6!a.csv:7: the row has 4 cells")
	equal(t, fmt.Sprint(docs[5].Text, docs[5].Meta), "4,秘密,肺炎,だ[{nurse }]")

	docs, _, _ = readSheet("a.csv", "id,ward,text,nurse\n山田,東,熱\n鈴木,東\n田中,肺炎。,佐藤\n", stream.ReadOptions{})
	contains(t, summary(docs), "山田=熱|鈴木=|row-3!a.csv:4")
}

func TestAWarningNeverQuotesAnIDThatMayBeText(t *testing.T) {
	var warned string
	writeWith(t, stream.WriteOptions{To: "omop", Warn: func(s string) { warned += s }}, read(t, "jsonl", `{"id":"秘密","text":"熱","findings":[{"start":0,"end":1}]}`)...)
	if contains(t, warned, "document number 1: NOTE_NLP takes only"); strings.Contains(warned, "秘") {
		t.Errorf("a warning quotes the text: %s", warned)
	}
}

func TestTheHeaderMayBeGivenOrMissing(t *testing.T) {
	const titled = "抽出条件,記録,病棟\n患者名,日付,病棟,記録\n山田,1/3,東,熱\n"
	deep := strings.Repeat("題\n", 70) + "番号,記録\n1,熱\n2,咳\n"
	for _, c := range []struct {
		data    string
		options stream.ReadOptions
		want    string
	}{
		{titled, stream.ReadOptions{TextColumn: "記録"}, "1=熱<nil>"},
		{"種別,記録,\n記録,熱,\n", stream.ReadOptions{TextColumn: "記録"}, "1=熱<nil>"},
		{titled, stream.ReadOptions{TextColumn: "column D", IDColumn: "A", HeaderRow: 2}, "山田=熱<nil>"},
		{deep, stream.ReadOptions{TextColumn: "記録", HeaderRow: 71}, "1=熱|2=咳<nil>"},
		{"7,熱\n8,咳\n", stream.ReadOptions{TextColumn: "B", IDColumn: "column A", HeaderRow: stream.NoHeader}, "7=熱|8=咳<nil>"},
		{"熱\n咳\n", stream.ReadOptions{HeaderRow: stream.NoHeader}, "1=熱|2=咳<nil>"},
		{"記録,記録\n熱,咳\n", stream.ReadOptions{TextColumn: "B", HeaderRow: 1}, "1=咳<nil>"},
		{"7,熱\n", stream.ReadOptions{HeaderRow: stream.NoHeader}, "a.csv: with no header, --text-column takes a column's letter, from A to B"},
		{titled, stream.ReadOptions{TextColumn: "記録", HeaderRow: 9}, "a.csv: row 9, which --header-row names, is empty or is inside another"},
	} {
		docs, _, err := readSheet("a.csv", c.data, c.options)
		equal(t, fmt.Sprint(summary(docs), err), c.want)
	}
}

// sheets returns a workbook with these sheets, each a name and then its rows. A name that starts with a dot is hidden.
func sheets(list ...[]any) *excelize.File {
	f := excelize.NewFile()
	for _, sheet := range list {
		name := sheet[0].(string)
		must(f.NewSheet(name))
		for i, row := range sheet[1:] {
			cells := row.([]any)
			must(0, f.SetSheetRow(name, fmt.Sprint("A", i+1), &cells))
		}
		must(0, f.SetSheetVisible(name, name[0] != '.'))
	}
	return f
}

func TestEverySheetIsAccountedFor(t *testing.T) {
	type row = []any
	header := row{"患者ID", "病棟", "記録"}
	book := saved(sheets(
		row{"凡例", row{"項目", "説明"}, row{"記録", "看護記録の本文"}, row{"病棟", "入院中の病棟"}},
		row{"全部", header, row{"1", "東", "熱"}, row{"2", "西", "咳"}, row{"2", "西", "咳"}},
		row{"抜粋", header, row{"2", "西", "咳"}, row{"3", "西", "痰"}},
		row{"集計", row{"病棟", "記録"}, row{"東", 1}, row{"西", 3}},
		row{"合計", row{"記録", 4}, row{"人数", 3}},
		row{".控え", header, row{"4", "東", "頭痛"}},
	))
	for _, id := range []string{"", "患者ID"} {
		docs, notes, err := readSheet("a.xlsx", book, stream.ReadOptions{TextColumn: "記録", IDColumn: id})
		equal(t, fmt.Sprint(len(docs), err), "5 <nil>")
		contains(t, notes, `notes read from a.xlsx: 3 from sheet "全部", 2 from sheet "抜粋"`, `count twice; --sheet reads one sheet alone: 1 (a.xlsx, sheet "抜粋", row 2)`,
			`: 3 (a.xlsx, sheet "凡例", a.xlsx, sheet "集計", a.xlsx, sheet "合計")`, `hidden sheets of notes skipped, which --sheet reads: 1`)
	}
	docs, _, err := readSheet("a.xlsx", book, stream.ReadOptions{TextColumn: "記録", Sheet: ".控え"})
	equal(t, fmt.Sprint(summary(docs), err), "1=頭痛<nil>")

	docs, _, _ = readSheet("a.xlsx", saved(sheets(row{"東", row{"番号", "text"}, row{1, "熱"}}, row{"西", row{"text", "担当"}, row{"咳", "佐藤"}})), stream.ReadOptions{})
	equal(t, summary(docs), "1=熱|2=咳")
}

func TestAnExtractIsNotReadTwice(t *testing.T) {
	type row = []any
	day := func(month time.Month) time.Time { return time.Date(2025, month, 3, 0, 0, 0, 0, time.UTC) }
	all := row{"全部", row{"日付", "text", "担当"}, row{day(1), "熱", "甲"}, row{day(2), "咳", "乙"}}
	for _, c := range []struct {
		sheets      [][]any
		want, notes string
	}{
		{[][]any{{"抜粋", row{"text", "確認", "日付"}, row{"咳", "済", day(2)}}, all}, "1=熱|2=咳", `--sheet reads it: 1 (a.xlsx, sheet "抜粋")`},
		{[][]any{all, append(row{"写し"}, all[1:]...)}, "1=熱|2=咳", `--sheet reads it: 2 (a.xlsx, sheet "写し")`},
		{[][]any{all, {"三月", row{"日付", "text"}, row{day(3), "熱"}}}, "1=熱|2=咳|3=熱", `1 from sheet "三月"`},
		{[][]any{all, {"西", row{"text"}, row{"熱"}}}, "1=熱|2=咳|3=熱", `count twice; --sheet reads one sheet alone: 1 (a.xlsx, sheet "西", row 2)`},
	} {
		docs, notes, _ := readSheet("a.xlsx", saved(sheets(c.sheets...)), stream.ReadOptions{})
		if equal(t, summary(docs), c.want); !strings.HasSuffix(strings.TrimSpace(notes), c.notes) {
			t.Errorf("the notes do not end in %s: %s", c.notes, notes)
		}
	}
}

func TestCellsWithNoValueAndIDsWithAFormat(t *testing.T) {
	type row = []any
	f := sheets(row{"s", row{"id", "text", "age"}, row{123, "熱"}, row{2}, row{nil, "咳"}})
	format := `"P"#`
	must(0, errors.Join(f.SetCellStyle("s", "A2", "A2", must(f.NewStyle(&excelize.Style{CustomNumFmt: &format}))),
		f.SetCellFormula("s", "C2", "1+1"), f.SetCellFormula("s", "B3", "B2"), f.SetCellFormula("s", "A4", "A3+1")))
	docs, notes, _ := readSheet("a.xlsx", saved(f), stream.ReadOptions{})
	contains(t, summary(docs), `P123=熱|2!a.xlsx, sheet "s", row 3: the text is an error such as #N/A, or a formula with no stored value`, `row 4: the id is an error`)
	contains(t, notes, "formulas with no stored value, read as empty")
}

func TestEarlierResultsInAFolderAreSkipped(t *testing.T) {
	const notes = "id,text\n1,熱あり\n"
	docs := read(t, "jsonl", `{"id":"1","text":"熱あり","findings":[{"start":0,"end":1}]}`)
	var counts strings.Builder
	must(0, tables.WritePlain(&counts, stream.WriteOptions{To: "xlsx"}, tables.Plain{Name: "counts", Columns: []string{"name"}}))
	results := []string{"a.xlsx", write(t, "xlsx", docs...), "b.csv", write(t, "csv", docs...), "c.jsonl", write(t, "jsonl", docs...),
		"d.csv", write(t, "omop", docs...), "e.xlsx", counts.String()}
	for name, content := range map[string]string{"notes.csv": notes, "notes.txt": "熱あり", "notes.jsonl": `{"text":"熱あり"}`} {
		got, told, err := readAll([]string{folder(t, append(results, name, content)...)}, stream.ReadOptions{})
		if contains(t, told, "earlier results skipped; name one by itself to read it: 5"); err != nil || len(got) != 1 || len(got[0].Layers()) > 0 {
			t.Errorf("beside %s: got %s, %v", name, summary(got), err)
		}
	}
	got, _, _ := readAll([]string{folder(t, "a.xlsx", results[1], "b.xlsx", results[1])}, stream.ReadOptions{})
	equal(t, summary(got), "1=熱あり|1=熱あり")
	_, told, _ := readSheet("b.csv", results[3], stream.ReadOptions{})
	contains(t, told, "holds single spans and not the notes")
}

func TestATableOfMarkedPhrases(t *testing.T) {
	const marks = "text,語句,種類,出典\n東京大学は東京の東京,東京,地名,a\n,東京大学,組織\n雨だ,,,b\n東京大学は東京の東京,の,助詞\n晴れ,雲,天気\n"
	docs, _, err := readSheet("a.csv", marks, stream.ReadOptions{Phrases: stream.Phrases{Column: "語句", LabelColumn: "種類", Layer: "theirs"}})
	equal(t, fmt.Sprint(show(docs[0], "theirs", "label"), docs[0].Meta, docs[1].Layer("theirs") != nil, len(docs), err),
		"東京大学/組織 東京/地名 の/助詞 東京/地名[{出典 a}] true 3 <nil>")
	contains(t, docs[2].Error, "a.csv:6: the phrase does not occur")
}

func omopRows(t *testing.T, o stream.WriteOptions, docs ...*sdk.Document) (rows, warned string) {
	o.To, o.Version, o.Warn = "omop", "0.1", func(s string) { warned += s + "\n" }
	rows = regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(writeWith(t, o, docs...), "TODAY")
	return rows, warned
}

func TestOMOP(t *testing.T) {
	got, warned := omopRows(t, stream.WriteOptions{}, read(t, "jsonl", sampleFindings)...)
	contains(t, got, "note_nlp_id,note_id,section_concept_id,",
		"\n1,007,,微熱あり。,1,熱,,,kaiseki 0.1,TODAY,,Y,,\"certainty=positive,icd10=R509,standard_name=発熱\"\n",
		"\n3,007,,悪心・嘔吐なし。,8,嘔吐,,,kaiseki 0.1,TODAY,,N,,certainty=negative\n")
	equal(t, warned, "document 9: timed out\n")
}

func TestOMOPPointsIntoTheNoteAsTheDatabaseHoldsIt(t *testing.T) {
	docs, _, _ := readSheet("a.csv", "note_id,text\r\n900,\"S:\r\n😭\r\n- 肝・腎障害あり\"\r\n2147483648,＋熱\r\n", stream.ReadOptions{})
	start := strings.Index(docs[0].Text, "肝")
	docs[0].NewLayer(corpus.FindingSpec).Add(start, start+len("肝・腎障害")).SetList("names", []string{"肝障害", "腎障害"}).
		SetList("concepts", []string{"肝障害", "腎障害", "腎疾患"}).SetList("name_concepts", []string{"肝障害", "腎障害; 腎疾患"})
	docs[1].NewLayer(corpus.FindingSpec).Add(0, len("＋熱"))
	got, warned := omopRows(t, stream.WriteOptions{}, docs...)
	contains(t, got, "\n1,900,,肝・腎障害あり,9,肝,", `,"name=肝障害,concepts=肝障害"`, "\n2,900,,肝・腎障害あり,11,腎障害,", ",concepts=腎障害|腎疾患\n", "\n3,2147483648,,熱,1,熱,")
	contains(t, warned, "32 bits")
	got, warned = omopRows(t, stream.WriteOptions{Offsets: offset.UTF16, IDsChosen: true}, docs[0], docs[0])
	contains(t, got+warned, "\n1,1,,肝・腎障害あり,10,肝,", "an earlier note has the same id")
}
