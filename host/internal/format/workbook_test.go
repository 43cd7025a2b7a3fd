package format

import (
	"encoding/csv"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

type edit func(*excelize.File)

// set fills cells of a sheet's row, given as pairs of heading and value.
func set(sheet string, row int, cells ...any) edit {
	return func(f *excelize.File) {
		header := must(f.GetRows(sheet))[0]
		for i := 0; i < len(cells); i += 2 {
			must(0, f.SetCellValue(sheet, must(excelize.CoordinatesToCellName(slices.Index(header, cells[i].(string))+1, row)), cells[i+1]))
		}
	}
}

func remove(sheet string, row int) edit {
	return func(f *excelize.File) { must(0, f.RemoveRow(sheet, row)) }
}

func backUp(sheet string) edit {
	return func(f *excelize.File) {
		must(0, f.CopySheet(must(f.GetSheetIndex(sheet)), must(f.NewSheet(sheet+" (2)"))))
	}
}

func rename(sheet, name string) edit {
	return func(f *excelize.File) { must(0, f.SetSheetName(sheet, name)) }
}

func drop(sheet string) edit { return func(f *excelize.File) { must(0, f.DeleteSheet(sheet)) } }

// corrected describes each document of a workbook after some edits, and then what the reader said.
func corrected(book string, describe func(*sdk.Document) string, edits ...edit) string {
	f := opened(book)
	for _, e := range edits {
		e(f)
	}
	docs, notes, err := readSheet("a.xlsx", saved(f), stream.ReadOptions{})
	if err != nil {
		return err.Error()
	}
	var shown []string
	for _, d := range docs {
		shown = append(shown, describe(d))
	}
	return strings.Join(shown, "|") + "\n" + notes
}

func certainties(d *sdk.Document) string { return show(d, "findings", "certainty") }

func TestCorrectedWorkbook(t *testing.T) {
	const f, untouched = "findings", "熱/positive 悪心・嘔吐/negative|||timed out\n"
	book := write(t, "xlsx", read(t, "jsonl", sampleFindings)...)
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"untouched":                {nil, untouched},
		"a certainty fixed":        {[]edit{set(f, 2, "certainty", " Suspected")}, "熱/suspected 悪心・嘔吐/negative|"},
		"the words widened":        {[]edit{set(f, 2, "text", "微熱")}, "微熱/positive 悪心"},
		"the words cleared":        {[]edit{set(f, 2, "text", "")}, "|timed out\nrows skipped because their words were cleared: 1"},
		"only the name changed":    {[]edit{set(f, 2, "name", "微熱")}, untouched + "rows whose name was changed"},
		"a row deleted":            {[]edit{remove(f, 2)}, "悪心・嘔吐/negative|||"},
		"one name deleted":         {[]edit{remove(f, 3)}, "熱/positive 嘔吐/negative|"},
		"one name judged apart":    {[]edit{set(f, 3, "certainty", "陽性")}, "熱/positive 悪心/positive 嘔吐/negative|"},
		"one name another's":       {[]edit{set(f, 3, "subject", "家族")}, "熱/positive 悪心/negative 嘔吐/negative|"},
		"a note's only row gone":   {[]edit{remove(f, 5)}, untouched},
		"added, with a shared id":  {[]edit{set(f, 9, "id", 8, "text", "頭痛")}, "||頭痛/positive|"},
		"added, with a number id":  {[]edit{set(f, 9, "id", 7, "text", "あり", "certainty", "なし")}, "熱/positive あり/negative 悪心"},
		"added, with a start":      {[]edit{set(f, 9, "id", "007", "text", "咳", "start", 15)}, "嘔吐/negative 咳/positive|"},
		"added under name":         {[]edit{set(f, 6, "name", "頭痛")}, "||頭痛/positive|"},
		"added with no words":      {[]edit{set(f, 6, "certainty", "negative")}, "row 6: the row has no words"},
		"words that occur twice":   {[]edit{set(f, 9, "id", "007", "text", "咳")}, `sheet "findings", row 9: the words occur 2 times in the note; say which by filling in start with one of 13, 15`},
		"words that do not occur":  {[]edit{set(f, 9, "id", "007", "text", "腹痛")}, `row 9: the words under "text" do not occur`},
		"an unknown id":            {[]edit{set(f, 9, "id", "70", "text", "熱")}, "row 9: no note has this row's id"},
		"an unknown certainty":     {[]edit{set(f, 2, "certainty", "yes")}, "row 2: the certainty must be one of positive, negative,"},
		"two certainties for once": {[]edit{set(f, 9, "id", "007", "text", "熱", "certainty", "negative")}, "row 9: another row gives the same words another certainty"},
		"a note deleted":           {[]edit{remove("notes", 2)}, "||timed out\nrows skipped because their note is gone from the notes sheet: 3"},
		"a note's row copied":      {[]edit{func(f *excelize.File) { must(0, f.DuplicateRow("notes", 2)) }}, untouched + "rows of the notes sheet skipped as copies"},
		"backups of the sheets":    {[]edit{backUp(f), backUp("notes"), remove(f, 2)}, "悪心・嘔吐/negative|||timed out\nsheets not read, since they are not those that kaiseki wrote to be corrected: 2"},
		"the sheets renamed":       {[]edit{rename(f, "所見"), rename("notes", "記録")}, untouched},
		"renamed beside a backup":  {[]edit{backUp(f), rename(f, "所見")}, `no sheet is named "findings", and it could be any of ["所見" "findings (2)"]`},
		"the notes gone":           {[]edit{drop("notes")}, `the sheet "notes", which held the whole texts, is gone`},
		"the manifest gone":        {[]edit{drop("kaiseki")}, untouched},
		"it and a column gone":     {[]edit{drop("kaiseki"), set(f, 1, "part", "memo")}, "熱/positive 悪心・嘔吐/negative|"},
		"the manifest changed":     {[]edit{func(f *excelize.File) { must(0, f.SetCellValue("kaiseki", "A2", "{")) }}, `a.xlsx: the hidden sheet "kaiseki" has been changed`},
	} {
		t.Run(name, func(t *testing.T) { contains(t, corrected(book, certainties, c.edits...), c.want) })
	}
}

func TestOffsetsDoNotDriftWhenANoteChanges(t *testing.T) {
	book := write(t, "xlsx", read(t, "jsonl", `{"text":"\r\n\r\n\r\n\r\n咳あり。咳なし。咳多い。","findings":[`+
		`{"start":8,"end":9,"certainty":"positive"},{"start":12,"end":13,"certainty":"negative"},{"start":16,"end":17,"certainty":"general"}]}`)...)
	asLF := set("notes", 2, "text", "\n\n\n\n咳あり。咳なし。咳多い。")
	length := func(d *sdk.Document) string { return fmt.Sprint(certainties(d), " ", len(d.Text)) }
	equal(t, corrected(book, length), "咳/positive 咳/negative 咳/general 44\n")
	equal(t, corrected(book, length, asLF), "咳/positive 咳/negative 咳/general 44\n")
	equal(t, corrected(book, length, asLF, drop("kaiseki"), set("notes", 2, "exact", "")), "咳/positive 咳/negative 咳/general 44\n")
	equal(t, corrected(book, length, set("notes", 2, "text", "名は消す咳あり。咳なし。咳多い。")), "咳/positive 咳/negative 咳/general 48\n")
}

func TestAUsersSheetIsNotTakenForOurs(t *testing.T) {
	type row = []any
	docs, _, _ := readSheet("a.xlsx", saved(sheets(row{"notes", row{"note_no", "id", "text", "extra", "error"}, row{1, "7", "熱"}, row{1, "7", "咳"}})), stream.ReadOptions{})
	equal(t, summary(docs), "7=熱|7=咳")
}

const sampleRecord = `{"id":"1","text":"薬で悪心・嘔吐。発疹あり。翌日も発疹。体温38度。","findings":[` +
	`{"start":2,"end":7,"certainty":"positive","names":["悪心","嘔吐"],"concepts":["悪心","嘔吐","吐く"],"name_concepts":["悪心","嘔吐; 吐く"]},` +
	`{"start":8,"end":10,"certainty":"positive"},{"start":16,"end":18,"certainty":"positive"}],` +
	`"drugs":[{"start":0,"end":1,"status":"given","generic":["a","b"],"oral":true,"links":[{"role":"reaction","start":2,"end":7,"score":0.5}]}],` +
	`"measurements":[{"start":19,"end":24,"name":"temperature","value":38}]}`

// everything describes the attributes and links of all a document's spans.
func everything(d *sdk.Document) string {
	parts := []string{d.Error}
	for _, l := range d.Layers() {
		for s := range l.All() {
			part := s.Text()
			for _, a := range l.Spec().Attributes {
				if value := display.AttributeText(s, a); value != "" && a.Name != "certainty" {
					part += "/" + value
				}
			}
			for _, link := range s.Links() {
				part += fmt.Sprintf("/%s:%s@%d(%v)", link.Role, d.Text[link.Start:link.End], offset.CodePoints.Count(d.Text[:link.Start]), link.Score)
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func TestEveryLayerHasASheetThatCanBeCorrected(t *testing.T) {
	book := write(t, "xlsx", read(t, "jsonl", sampleRecord)...)
	f := opened(book)
	equal(t, fmt.Sprint(f.GetSheetList()), "[findings drugs measurements notes kaiseki]")
	var lists []string
	for _, list := range must(f.GetDataValidations("drugs")) {
		lists = append(lists, list.Formula1)
	}
	equal(t, fmt.Sprint(lists), `["given,stopped,planned,other" "TRUE,FALSE"]`)
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"untouched": {nil, " 悪心・嘔吐/悪心; 嘔吐/悪心; 嘔吐; 吐く/悪心; 嘔吐; 吐く 発疹 発疹 薬/given/a; b/true/reaction:悪心・嘔吐@2(0.5) 体温38度/temperature/38\n"},
		"values of every type": {
			[]edit{set("drugs", 2, "status", "中止", "generic", "c；d", "oral", false), set("measurements", 2, "value", "３７．５")},
			"薬/stopped/c; d/false/reaction:悪心・嘔吐@2(0.5) 体温38度/temperature/37.5\n",
		},
		"no number":               {[]edit{set("measurements", 2, "value", "38度")}, `sheet "measurements", row 2: the value must be a number`},
		"no bool":                 {[]edit{set("drugs", 2, "oral", "maybe")}, "the oral must be TRUE or FALSE"},
		"a link deleted":          {[]edit{set("drugs", 2, "reaction", "")}, "薬/given/a; b/true 体温"},
		"a link added":            {[]edit{set("drugs", 2, "reaction", "悪心・嘔吐; 発疹@16")}, "/reaction:悪心・嘔吐@2(0.5)/reaction:発疹@16(0) "},
		"a link to one name":      {[]edit{set("drugs", 2, "reaction", "嘔吐")}, "true/reaction:悪心・嘔吐@2(0) "},
		"a link to the only span": {[]edit{set("drugs", 2, "reaction", "発疹"), remove("findings", 4)}, "true/reaction:発疹@16(0) "},
		"a link to either":        {[]edit{set("drugs", 2, "reaction", "発疹")}, `under "reaction", some words occur 2 times in the note; say which by putting @ and one of 8, 16 after them`},
		"a link to nothing":       {[]edit{set("drugs", 2, "reaction", "頭痛")}, "some words do not occur"},
		"a link follows its span": {[]edit{remove("findings", 2)}, " 嘔吐/嘔吐; 吐く 発疹 発疹 薬/given/a; b/true/reaction:嘔吐@5(0.5) "},
		"its span deleted":        {[]edit{remove("findings", 2), remove("findings", 2)}, "links whose words have no row on the sheet that they point into: 1"},
		"a sheet deleted":         {[]edit{backUp("findings"), drop("measurements")}, "@2(0.5)\nlayers left out because their sheets are gone: 1"},
	} {
		t.Run(name, func(t *testing.T) { contains(t, corrected(book, everything, c.edits...), c.want) })
	}
}

func TestARowWithNewWordsLosesTheOldOnesCodes(t *testing.T) {
	book := write(t, "xlsx", read(t, "jsonl", `{"text":"微熱、咳","findings":[{"start":1,"end":2,"certainty":"positive","icd10":"R509","concepts":["発熱"]}]}`)...)
	equal(t, corrected(book, everything, set("findings", 2, "text", "微熱")), " 微熱/R509/発熱\n")
	equal(t, corrected(book, everything, set("findings", 2, "text", "咳", "icd10", "R05", "concepts", "咳嗽")), " 咳/R05/咳嗽\n")
	contains(t, corrected(book, everything, set("findings", 2, "text", "咳")), " 咳\nrows with new words, read without the codes")

	book = write(t, "xlsx", read(t, "jsonl", `{"text":"カマグとラシックス","drugs":[{"start":0,"end":3,"status":"given","generic":["酸化マグネシウム"]}]}`)...)
	contains(t, corrected(book, everything, set("drugs", 2, "text", "ラシックス")), " ラシックス/given\nrows with new words")
}

func TestAnAddedRowGetsTheValuesThatCountByDefault(t *testing.T) {
	book := write(t, "xlsx", read(t, "jsonl", `{"id":"1","text":"熱と咳","findings":[{"start":0,"end":1,"certainty":"positive","subject":"family","time":"past"}]}`)...)
	equal(t, corrected(book, everything, set("findings", 2, "time", ""), set("findings", 3, "id", "1", "text", "咳")), " 熱/family 咳/patient/present\n")
}

func TestTextsWithNoLayerGetAnEmptySheetToFill(t *testing.T) {
	book := writeWith(t, stream.WriteOptions{To: "xlsx", Layer: "places"}, read(t, "lines", "東京へ行く\n雨だ")...)
	equal(t, corrected(book, everything, set("places", 2, "text", "東京", "label", "都市")), " 東京/都市|\n")
}

func TestAMentionKeepsTheListsThatItHad(t *testing.T) {
	const lists = `{"id":"1","text":"咳・痰","findings":[{"start":0,"end":3,"text":"咳・痰","certainty":"positive","names":["咳","痰"]%s}]}` + "\n"
	documents := fmt.Sprintf(lists+lists+lists, `,"icd10s":["",""]`, "", `,"icd10s":["","R093"]`)
	equal(t, write(t, "jsonl", writeAndRead(t, "xlsx", read(t, "jsonl", documents)...)...), documents)
}

func TestANoteMayBeLongerThanACell(t *testing.T) {
	long := &sdk.Document{ID: "long", Text: strings.Repeat("𠮷\x01_x0041_x0042_ \r\n", 5000) + "熱"}
	long.NewLayer(corpus.FindingSpec).Add(len(long.Text)-3, len(long.Text)).SetString("certainty", "general")
	if canonical(t, writeAndRead(t, "xlsx", long)[0]) != canonical(t, long) {
		t.Error("it did not read back")
	}
}

// awkwardNames are those of our own columns and sheets, and others that a reader might take for them.
var awkwardNames = []string{
	"part", "certainty", "note_no", "Note No", "ID", "Text", "sentence", "Start", "extra", "exact", "Error", "name", "label", "meta.text",
	"notes", "kaiseki", "choices", "a_b", "AB", "病棟", "=1", "a/b", "-", "x,y",
}

// awkwardTable draws a CSV file of notes with any line ends and column names, and returns it with its texts.
func awkwardTable(t *rapid.T) (data string, texts []string) {
	piece := rapid.SampledFrom(slices.Concat(awkwardWords, awkwardGaps))
	names := rapid.SliceOfNDistinct(rapid.SampledFrom(awkwardNames), 0, 4, rapid.ID).Draw(t, "columns")
	records := [][]string{append([]string{"id", "text"}, names...)}
	for range rapid.IntRange(1, 3).Draw(t, "rows") {
		record := []string{rapid.SampledFrom(awkwardIDs).Draw(t, "id"), strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "text"), "")}
		texts = append(texts, record[1])
		records = append(records, append(record, rapid.SliceOfN(piece, len(names), len(names)).Draw(t, "meta")...))
	}
	var file strings.Builder
	must(0, csv.NewWriter(&file).WriteAll(records))
	return file.String(), texts
}

// addAwkwardLayer draws a layer of any name, with attributes of every type, and gives it to each document.
func addAwkwardLayer(t *rapid.T, docs []*sdk.Document) {
	name, piece := rapid.SampledFrom(awkwardNames), rapid.SampledFrom(slices.Concat(awkwardWords, awkwardGaps))
	spec := sdk.LayerSpec{Name: name.Draw(t, "layer"), Roles: rapid.SliceOfNDistinct(name, 0, 2, rapid.ID).Draw(t, "roles")}
	for _, attribute := range rapid.SliceOfNDistinct(name, 0, 4, rapid.ID).Draw(t, "attributes") {
		spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: attribute, Type: sdk.Type(rapid.IntRange(0, int(sdk.List)).Draw(t, "type"))})
	}
	if len(spec.Attributes) > 0 && spec.Attributes[0].Type == sdk.String {
		label := spec.Attributes[0].Name
		spec.Schema = &sdk.Schema{Label: label, Values: map[string][]string{label: {"eos", "熱", ","}}}
	}
	for _, d := range docs {
		l, bytes := d.NewLayer(spec), offset.NewBytes(d.Text)
		anyRange := rapid.Custom(func(t *rapid.T) sdk.Range {
			start := rapid.IntRange(0, len(bytes)-1).Draw(t, "start")
			return must(bytes.Bytes(start, rapid.IntRange(start, len(bytes)-1).Draw(t, "end")))
		})
		ranges := rapid.SliceOfN(anyRange, 0, 4).Draw(t, "spans")
		slices.SortStableFunc(ranges, func(a, b sdk.Range) int { return slices.Compare([]int{a.Start, a.End}, []int{b.Start, b.End}) })
		for _, r := range ranges {
			span := l.Add(r.Start, r.End)
			for _, a := range spec.Attributes {
				switch {
				case rapid.Bool().Draw(t, "absent"):
				case a.Type == sdk.String:
					span.SetString(a.Name, piece.Draw(t, "string"))
				case a.Type == sdk.Number:
					span.SetNumber(a.Name, float64(rapid.IntRange(-999, 999).Draw(t, "number"))/8)
				case a.Type == sdk.Bool:
					span.SetBool(a.Name, rapid.Bool().Draw(t, "bool"))
				default:
					span.SetList(a.Name, append([]string{}, rapid.SliceOfN(piece, 0, 3).Draw(t, "list")...))
				}
			}
			for range rapid.IntRange(0, 2*len(spec.Roles)).Draw(t, "links") {
				span.AddLink(sdk.Link{Role: rapid.SampledFrom(spec.Roles).Draw(t, "role"), Range: anyRange.Draw(t, "target"), Scored: rapid.Bool().Draw(t, "scored")})
			}
		}
	}
}

func TestAnyTableWithAnyLayersReadsBackFromAWorkbook(t *testing.T) {
	must(0, flag.Set("rapid.seed", "1"))
	must(0, flag.Set("rapid.nofailfile", "true"))
	sorted := func(docs []*sdk.Document) (all string) {
		for _, d := range docs {
			all += canonical(t, d)
		}
		return all
	}
	rapid.Check(t, func(rt *rapid.T) {
		data, texts := awkwardTable(rt)
		docs, _, err := readSheet("a.csv", data, stream.ReadOptions{})
		if err != nil || !slices.EqualFunc(docs, texts, func(d *sdk.Document, text string) bool { return d.Text == text && d.Error == "" }) {
			rt.Fatalf("%q gave %q, %v", data, summary(docs), err)
		}
		for range rapid.IntRange(0, 3).Draw(rt, "layers") {
			addAwkwardLayer(rt, docs)
		}
		unit := offset.Unit(rapid.IntRange(0, 2).Draw(rt, "unit"))
		for _, name := range []string{"xlsx", "jsonl"} {
			back, notes, err := readSheet("a."+name, writeWith(t, stream.WriteOptions{To: name, Offsets: unit}, docs...), stream.ReadOptions{Offsets: unit})
			if diff := cmp.Diff(sorted(docs), sorted(back)); diff != "" || notes != "" || err != nil {
				rt.Fatalf("%s: %s %s %v", name, diff, notes, err)
			}
		}
	})
}

func FuzzCorrections(f *testing.F) {
	f.Add("1", "発疹", "16", "18", "1", "1 of 2", "発疹あり。", `{"twin":1,"values":{"oral":3},"links":[{"role":"reaction","start":9,"end":2}]}`)
	f.Add("1", "悪心・嘔吐", "2", "7", "", "1 of 9", "", "")
	f.Fuzz(func(t *testing.T, id, words, start, end, number, part, sentence, exact string) {
		book := opened(write(t, "xlsx", read(t, "jsonl", sampleRecord)...))
		for _, sheet := range []string{"findings", "drugs"} {
			set(sheet, 9, "id", id, "text", words, "start", start, "end", end, "note_no", number, "part", part, "sentence", sentence, "exact", exact)(book)
		}
		set("drugs", 2, "reaction", sentence)(book)
		docs, _, _ := readSheet("a.xlsx", saved(book), stream.ReadOptions{})
		checkDocuments(t, docs)
	})
}
