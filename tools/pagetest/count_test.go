//go:build ci

package pagetest

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// A note is what the test knows of a row that it wrote, and what kaiseki run found in it.
type note struct {
	patient, ward, month          string
	Text, Error                   string
	Findings, Drugs, Measurements []span
}

type span struct {
	Start, End                           int
	Text, Certainty, Subject, Time, Name string
	StandardName                         string   `json:"standard_name"`
	StandardNames                        []string `json:"standard_names"`
	Concepts, Names, Generic             []string
	Links                                []struct {
		Role       string
		Start, End int
	}
}

var sentences = []string{
	"発熱あり。", "熱発あり。", "発熱なし。", "体温38.4℃。", "BT 36.5℃、BP 120/80。", "夜間に転倒した。", "転倒リスクあり。", "頭痛と嘔気あり。", "悪心・嘔吐あり。",
	"既往歴：転倒\n", "父は糖尿病。", "肺炎の疑い。", "😭ロキソニンの副作用で発疹が出た。", "頭痛に対しカロナールを内服。", "マグミットを中止。", "著変なし。",
}

// writeNotes makes a ward's export, with dates and ids as people type them and a few rows that are wrong.
func writeNotes(t *testing.T, count int) (path string, notes []note) {
	random := rand.New(rand.NewPCG(14, 3))
	rows := [][]string{{"記録ID", "患者ID", "日付", "病棟", "記録"}}
	for i := range count {
		day := time.Date(2024, 11, 1+random.IntN(120), 9, 30, 0, 0, time.UTC)
		n := note{patient: fmt.Sprintf("P%03d", random.IntN(40)), ward: []string{"2東", "10西", "ICU"}[random.IntN(3)], month: day.Format("2006-01")}
		date := []string{
			day.Format("2006/1/2"), day.Format("2006-01-02 15:04"), day.Format("20060102"),
			fmt.Sprintf("令和%d年%s", day.Year()-2018, day.Format("1月2日")), fmt.Sprintf("R%d.%s", day.Year()-2018, day.Format("1.2")),
		}[random.IntN(5)]
		text := ""
		for range 1 + random.IntN(4) {
			text += sentences[random.IntN(len(sentences))]
		}
		row := []string{fmt.Sprint("N", i), n.patient, date, n.ward, text}
		switch i % 60 {
		case 1:
			row[1], row[3] = width.Widen.String(n.patient), " "+width.Widen.String(n.ward)
		case 2:
			row[1], n.patient = "", ""
		case 3:
			row[2], n.month = "先週", "(unreadable date)"
		}
		rows, notes = append(rows, row), append(notes, n)
	}
	var file strings.Builder
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "notes.csv", file.String()), notes
}

// What the docs say that each view counts, written without the product's code. Each function returns a note's mentions, with the names of each.

func firstFilled(lists ...[]string) []string {
	for _, list := range lists {
		if list = slices.DeleteFunc(slices.Clone(list), func(name string) bool { return name == "" }); len(list) > 0 {
			return list
		}
	}
	return nil
}

func (s span) concepts() []string {
	return firstFilled(s.Concepts, s.StandardNames, []string{s.StandardName}, s.Names, []string{s.Text})
}

func (s span) ingredients() []string { return firstFilled(s.Generic, []string{s.Text}) }

func findingsThatAre(certainties ...string) func(note) [][]string {
	return func(n note) (mentions [][]string) {
		for _, f := range n.Findings {
			if slices.Contains(certainties, f.Certainty) && f.Subject == "patient" && f.Time == "present" {
				mentions = append(mentions, f.concepts())
			}
		}
		for _, m := range n.Measurements {
			if slices.Contains(certainties, "positive") {
				mentions = append(mentions, m.Concepts)
			}
		}
		return mentions
	}
}

func drugs(n note) (mentions [][]string) {
	for _, d := range n.Drugs {
		mentions = append(mentions, d.ingredients())
	}
	return mentions
}

func reactions(n note) (mentions [][]string) {
	for _, d := range n.Drugs {
		var pairs []string
		for _, link := range d.Links {
			for _, f := range n.Findings {
				for _, concept := range f.concepts() {
					for _, ingredient := range d.ingredients() {
						if link.Role == "reaction" && link.Start == f.Start && link.End == f.End {
							pairs = append(pairs, concept+","+ingredient)
						}
					}
				}
			}
		}
		mentions = append(mentions, pairs)
	}
	return mentions
}

func measurements(n note) (mentions [][]string) {
	for _, m := range n.Measurements {
		mentions = append(mentions, []string{m.Name})
	}
	return mentions
}

type tally struct {
	mentions        int
	notes, patients map[string]bool
}

// tallyBy counts under each group and name, with all the group's notes under the name "".
func tallyBy(notes []note, groupOf func(note) string, mentionsOf func(note) [][]string) map[[2]string]*tally {
	tallies := map[[2]string]*tally{}
	for i, n := range notes {
		for _, names := range append(mentionsOf(n), []string{""}) {
			for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
				key := [2]string{groupOf(n), norm.NFKC.String(name)}
				if tallies[key] == nil {
					tallies[key] = &tally{notes: map[string]bool{}, patients: map[string]bool{}}
				}
				tallies[key].mentions++
				tallies[key].notes[fmt.Sprint(i)] = true
				tallies[key].patients[n.patient] = true
				delete(tallies[key].patients, "")
			}
		}
	}
	return tallies
}

// countTable returns the sorted rows of the counts by ward and month.
func countTable(notes []note, mentionsOf func(note) [][]string) (rows []string) {
	tallies := tallyBy(notes, func(n note) string { return n.ward + "," + n.month }, mentionsOf)
	for key, c := range tallies {
		if all := tallies[[2]string{key[0], ""}]; key[1] != "" {
			rows = append(rows, fmt.Sprintf("%s,%s,%d,%d,%d,%d,%d", key[0], key[1], c.mentions, len(c.notes), len(all.notes), len(c.patients), len(all.patients)))
		}
	}
	return slices.Sorted(slices.Values(rows))
}

// rowsOf returns a CSV file's header, and its other rows sorted.
func rowsOf(t *testing.T, file string) (header string, rows []string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\uFEFF"))).ReadAll()
	if err != nil || len(records) == 0 {
		t.Fatalf("%v in %s", err, file)
	}
	for _, record := range records {
		rows = append(rows, strings.Join(record, ","))
	}
	return rows[0], slices.Sorted(slices.Values(rows[1:]))
}

func (p tab) savedCounts() string {
	p.t.Helper()
	saved, err := os.ReadFile(p.download("#save-counts", "counts.csv"))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(saved)
}

func TestCountThePageAndTheReportAgreeWithAnIndependentCount(t *testing.T) {
	file, notes := writeNotes(t, 300)
	reading := []string{"record", file, "--text-column", "記録", "--id-column", "記録ID"}
	for i, line := range slices.Collect(strings.Lines(kaiseki(t, append([]string{"run"}, reading...)...))) {
		if err := json.Unmarshal([]byte(line), &notes[i]); err != nil || notes[i].Error != "" {
			t.Fatal(err, notes[i].Error)
		}
	}
	reportFile := filepath.Join(t.TempDir(), "報告 #1.html")
	kaiseki(t, append([]string{"run", "-o", reportFile}, reading...)...)
	page, report := open(t, "record"), openReport(t, reportFile)
	page.analyse(file)

	for _, c := range []struct {
		view, also, by string
		flags          []string
		mentions       func(note) [][]string
	}{
		{"Drugs", "", "", []string{"--layer", "drugs"}, drugs},
		{"Drugs → reaction", "", ",reaction", []string{"--layer", "drugs"}, reactions},
		{"Measurements", "", "", []string{"--layer", "measurements"}, measurements},
		{"Findings", "", "", nil, findingsThatAre("positive")},
		{"Findings", "suspected", "", []string{"--where", "certainty=positive", "--where", "certainty=suspected"}, findingsThatAre("positive", "suspected")},
	} {
		want := countTable(notes, c.mentions)
		header, got := rowsOf(t, kaiseki(t, slices.Concat([]string{"count", "--to", "csv", "--per", "患者ID", "--by", "病棟,日付:month" + c.by}, reading, c.flags)...))
		if len(want) < 10 || !slices.Equal(got, want) {
			t.Errorf("%s: kaiseki count gives\n%s\nwant\n%s", c.view, got, want)
		}
		for name, p := range map[string]tab{"page": page, "report": report} {
			p.press("#question button", c.view)
			if c.also != "" {
				p.press("#filters label", c.also)
			}
			if gotHeader, got := rowsOf(t, p.savedCounts()); gotHeader != header || !slices.Equal(got, want) {
				t.Errorf("%s: the %s gives\n%s %s\nwant\n%s %s", c.view, name, gotHeader, got, header, want)
			}
			if c.also != "" {
				p.press("#filters label", c.also)
			}
		}
	}
	page.showsFallsAndFever(notes)
	report.showsFallsAndFever(notes)
}

// showsFallsAndFever goes through the views for the question "which patients fell or had fever, by ward and month?".
func (p tab) showsFallsAndFever(notes []note) {
	const either = "either"
	mentionsOf := func(n note) [][]string {
		mentions := findingsThatAre("positive")(n)
		for i, names := range mentions {
			if slices.Contains(names, "転倒") || slices.Contains(names, "発熱") {
				mentions[i] = append(slices.Clone(names), either)
			}
		}
		return mentions
	}
	by := func(groupOf func(note) string) func(group, name string) *tally {
		tallies := tallyBy(notes, groupOf, mentionsOf)
		return func(group, name string) *tally { return cmp.Or(tallies[[2]string{group, name}], new(tally)) }
	}
	whole, byWard, byMonth := by(func(note) string { return "" }), by(func(n note) string { return n.ward }), by(func(n note) string { return n.month })
	byBoth, byPatient := by(func(n note) string { return n.ward + n.month }), by(func(n note) string { return n.patient })
	ratio := func(counts func(string, string) *tally, group, name string) string {
		return fmt.Sprintf("%d / %d", len(counts(group, name).patients), len(counts(group, "").patients))
	}

	p.shows("#per-column, #date-column, #period, #group-column", "患者ID | 日付 | month | 病棟")
	p.includes("#summary .remark", "counted apart: 5")
	fever := whole("", "発熱")
	for _, code := range []string{"R50.9", "ｒ５０９", "R50", "熱発"} {
		p.replace("#search", code)
		p.shows("#ranking tbody tr", fmt.Sprintf("発熱 R509 %d %d %d", len(fever.patients), len(fever.notes), fever.mentions))
		p.includes("#counts .tile", fmt.Sprintf("Notes %d / 300", len(fever.notes)))
	}
	p.replace("#search", "転倒 発熱")
	p.press("#ranking label", "転倒")
	p.press("#ranking label", "発熱")
	p.includes("#counts .tile", "Patients "+ratio(whole, "", either))
	p.includes("#counts .tile", fmt.Sprintf("Notes %d / 300", len(whole("", either).notes)))

	var months, wards, cells []string
	for _, month := range []string{"2024-11", "2024-12", "2025-01", "2025-02"} {
		months = append(months, fmt.Sprintf("%s: 転倒 %s, 発熱 %s", month, ratio(byMonth, month, "転倒"), ratio(byMonth, month, "発熱")))
	}
	for _, ward := range []string{"2東", "10西", "ICU"} {
		wards = append(wards, fmt.Sprintf("%s: 転倒 %s, 発熱 %s", ward, ratio(byWard, ward, "転倒"), ratio(byWard, ward, "発熱")))
		cells = append(cells, ratio(byBoth, ward+"2024-12", either))
	}
	p.shows("#over-time .column", strings.Join(months, " | "))
	p.shows("#by-group .bar-row", strings.Join(wards, " | "))
	p.shows("#cross tbody tr:nth-child(3) td:not(:last-child)", strings.Join(cells, " | "))
	p.fits(".column, .bar-row, .tile, #ranking td, #list td, select, button:not(#cross *)")

	p.click("#cross tbody tr:nth-child(3) td button")
	p.shows("#listed", fmt.Sprint("Notes: ", len(byBoth("2東2024-12", either).notes)))
	p.click("#cross .total td:last-child button")
	p.press("#pane button", "Wordings")
	for _, wording := range []string{"発熱", "熱発", "38.4"} {
		p.includes("#list td:first-child", wording)
	}
	p.press("#pane button", "Patients")
	p.shows("#listed", fmt.Sprint("Patients: ", len(whole("", either).patients)))
	patient := p.text("#list tbody tr:first-child td:first-child")
	p.click("#list tbody button")
	p.shows("#listed", fmt.Sprint("Notes: ", len(byPatient(patient, either).notes)))
	p.click("#list .mention")
	p.includes("#note .tag", "患者ID: "+patient)
	p.shows("#note .passage .current", p.text("#list tbody tr:first-child .mention:first-child mark"))
	p.fits("#note mark, #note button, #note aside")
	p.click("#close")

	p.click("#language")
	p.includes("#question", "所見 薬剤")
	p.includes("#counts .tile", "患者 "+ratio(whole, "", either))
	if got := p.text("#report"); english.MatchString(got) {
		p.t.Errorf("the Japanese views say %s", english.FindString(got))
	}
}

func TestReportKeepsTextAsTextAndRunsNoOtherScript(t *testing.T) {
	const text = "</script><!--<script>" + markup + "\u2028"
	long := strings.Repeat("特記なし。\n", 300)
	docs := fmt.Sprintf(`{"id":%q,"text":%q,"meta":{"__proto__":"=1+1"},"constructor":[{"start":0,"end":9,"toString":%[1]q},{"start":5,"end":12,"toString":"b"}]}
		{"id":"long","text":%[3]q,"constructor":[{"start":1500,"end":1502,"toString":"far"}]}
		{"id":"lost","error":"timed out"}`, markup, text, long)
	report := kaiseki(t, "convert", writeFile(t, "docs.jsonl", docs), "--to", "html")
	p := openReport(t, writeFile(t, "report.html", report))
	p.shows("#summary .tile, #failed", "Notes 2 | Notes that failed, and are in no count: 1")
	p.choose("#group-column", "__proto__")
	if saved := p.savedCounts(); !strings.Contains(saved, `"'=1+1","b",1,1,1`) || !strings.Contains(saved, `"","(failed)",0,1,1`) {
		t.Errorf("the counts are %s", saved)
	}
	p.click("#list .mention")
	// The two spans cross, so the second has a part inside the first and a part after it.
	p.shows("#note .passage mark > [data-start]", "</scr | ipt> | <!-")
	p.hasNoMarkup()
	p.click("#next")
	p.MustWait(`() => {
		const [mark, box] = [".current", ".note-text"].map(s => document.querySelector(s).getBoundingClientRect());
		return document.querySelector(".note-text").scrollTop > 1000 && mark.top > box.top && mark.bottom < box.bottom;
	}`)

	// The browser reports each refusal, so this tab is not watched.
	tampered := browser.MustPage("file://" + writeFile(t, "tampered.html", strings.Replace(report, "<main>", `<main><script>document.title = "ran"</script>`, 1)))
	defer tampered.MustClose()
	tampered.MustElement("#summary")
	if title := tampered.MustEval(`() => document.title`).Str(); title != "kaiseki report" {
		t.Errorf("another script ran, and the title is %q", title)
	}

	openReport(t, writeFile(t, "cut.html", report[:len(report)-100])).includes("#trouble", "cut short")
}
