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
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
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
		"記録\n出力日,2025/2/1\n\n患者ｉｄ , 記録,日付,\n,,\n 007 ,\"熱,\n咳\",2025/1/31,\n患者ｉｄ , 記録,日付,\n8,\n",
		"\uFEFF記録;2025\r\n;患者ID;記録;日付\r\n;007;\"熱,\r\n咳\";2025/1/31\r\n;8;;",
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
		`[["id" "日時" "体温" "meta.text" "text" "note_no" "part" "extra" "error"] ["007" "2025-01-31 09:30:00" "36.6" "TRUE" "=熱\n東" "1"]]`)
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

// corrected returns the findings of sampleFindings after its workbook has been edited.
func corrected(t testing.TB, edit func(f *excelize.File)) string {
	f := opened(write(t, "xlsx", read(t, "jsonl", sampleFindings)...))
	edit(f)
	docs, _, err := readSheet("a.xlsx", saved(f), stream.ReadOptions{})
	if err != nil {
		return err.Error()
	}
	var shown []string
	for _, d := range docs {
		shown = append(shown, show(d, "findings", "certainty"))
	}
	return strings.Join(shown, "|")
}

// set fills cells of the findings sheet, given as pairs of place and value.
func set(cells ...any) func(*excelize.File) {
	return func(f *excelize.File) {
		for i := 0; i < len(cells); i += 2 {
			must(0, f.SetCellValue("findings", cells[i].(string), cells[i+1]))
		}
	}
}

func TestCorrectedWorkbook(t *testing.T) {
	remove := func(row int) func(*excelize.File) {
		return func(f *excelize.File) { must(0, f.RemoveRow("findings", row)) }
	}
	for name, c := range map[string]struct {
		edit func(*excelize.File)
		want string
	}{
		"untouched":                {set(), "熱/positive 悪心・嘔吐/negative|||timed out"},
		"a certainty fixed":        {set("D2", " Suspected"), "熱/suspected 悪心・嘔吐/negative|"},
		"the words widened":        {set("C2", "微熱"), "微熱/positive 悪心"},
		"a row deleted":            {remove(2), "悪心・嘔吐/negative|||"},
		"one name deleted":         {remove(3), "熱/positive 嘔吐/negative|"},
		"one name judged apart":    {set("D3", "positive"), "熱/positive 悪心/positive 嘔吐/negative|"},
		"a note's only row gone":   {remove(5), "嘔吐/negative|||timed out"},
		"added, with a shared id":  {set("A9", 8, "C9", "頭痛"), "||頭痛/positive|"},
		"added, with a number id":  {set("A9", 7, "C9", "あり", "D9", "なし"), "熱/positive あり/negative 悪心"},
		"added, with a start":      {set("A9", "007", "C9", "咳", "O9", 15), "嘔吐/negative 咳/positive|"},
		"words that occur twice":   {set("A9", "007", "C9", "咳"), `sheet "findings", row 9: the words occur 2 times in the note; say which by filling in start with one of 13, 15`},
		"words that do not occur":  {set("A9", "007", "C9", "腹痛"), `row 9: the words under "text" do not occur`},
		"an unknown id":            {set("A9", "70", "C9", "熱"), "row 9: no note has this row's id"},
		"an unknown certainty":     {set("D2", "yes"), "row 2: the certainty must be"},
		"two certainties for once": {set("A9", "007", "C9", "熱", "D9", "negative"), "row 9: another row gives the same words another certainty"},
	} {
		t.Run(name, func(t *testing.T) { contains(t, corrected(t, c.edit), c.want) })
	}
}

func TestWorkbookReadsBackWhole(t *testing.T) {
	docs := read(t, "jsonl", sampleFindings)
	long := &sdk.Document{ID: "long", Text: strings.Repeat("𠮷\x01_x0041_x0042_ ", 5000) + "熱", Meta: docs[0].Meta}
	long.NewLayer(corpus.FindingSpec).Add(len(long.Text)-3, len(long.Text)).SetString("certainty", "general")
	back := writeAndRead(t, "xlsx", docs[0], long)
	equal(t, canonical(t, back[0]), canonical(t, docs[0]))
	if canonical(t, back[1]) != canonical(t, long) {
		t.Error("a note that is longer than a cell did not read back")
	}
}

func FuzzCorrections(f *testing.F) {
	f.Add("007", "咳", "15", "16", "1", "1 of 2", "咳、")
	f.Add("007", "悪心・嘔吐", "5", "10", "", "1 of 9", "")
	f.Fuzz(func(t *testing.T, id, words, start, end, number, part, sentence string) {
		book := opened(write(t, "xlsx", read(t, "jsonl", sampleFindings)...))
		set("A9", id, "C9", words, "O9", start, "P9", end, "Q9", number, "R9", part, "N9", sentence)(book)
		docs, _, _ := readSheet("a.xlsx", saved(book), stream.ReadOptions{})
		checkDocuments(t, docs)
	})
}

func TestOMOP(t *testing.T) {
	var warned string
	got := writeWith(t, stream.WriteOptions{To: "omop", Version: "0.1", Warn: func(s string) { warned += s }}, read(t, "jsonl", sampleFindings)...)
	contains(t, regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(got, "TODAY"), "note_nlp_id,note_id,section_concept_id,",
		"\n1,007,,微熱あり。,1,熱,,,kaiseki 0.1,TODAY,,Y,,\"certainty=positive,icd10=R509,standard_name=発熱\"\n",
		"\n3,007,,悪心・嘔吐なし。,5,嘔吐,,,kaiseki 0.1,TODAY,,N,,certainty=negative\n")
	equal(t, warned, "document 9: timed out")
}
