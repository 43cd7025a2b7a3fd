//go:build ci

package pagetest

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

var manyNotes = flag.Int("notes", 60000, "how many notes BenchmarkManyNotes takes")

// BenchmarkManyNotes times the page and the report on 60,000 notes of 4,000 patients, in 12 wards and 12 months.
// The texts are the raw clinical notes in turn. Run it once: go test -tags ci -run none -bench ManyNotes -benchtime 1x
func BenchmarkManyNotes(b *testing.B) {
	patience = 20 * time.Minute
	raw := kaiseki(b, "convert", testprograms.NeedData(b, "raw/clinical-notes.jsonl.gz"), "--to", "jsonl")
	var texts []string
	for line := range strings.Lines(raw) {
		var n note
		if err := json.Unmarshal([]byte(line), &n); err != nil {
			b.Fatal(err)
		}
		texts = append(texts, n.Text)
	}
	rows := [][]string{{"記録ID", "患者ID", "日付", "病棟", "記録"}}
	for i := range *manyNotes {
		patient := i * 7 % 4000
		rows = append(rows, []string{fmt.Sprint("N", i), fmt.Sprint("P", patient), fmt.Sprintf("2025/%d/%d", 1 + i*12 / *manyNotes, 1+i%28), fmt.Sprint(patient%12, "東"), texts[i%len(texts)]})
	}
	var table strings.Builder
	if err := csv.NewWriter(&table).WriteAll(rows); err != nil {
		b.Fatal(err)
	}
	file, reportFile := writeFile(b, "notes.csv", table.String()), filepath.Join(b.TempDir(), "report.html")

	p := open(b, "record")
	// The tests' watch on requests would copy every upload.
	if err := (proto.NetworkDisable{}).Call(p); err != nil {
		b.Fatal(err)
	}
	timed := func(name string, act func()) {
		start := time.Now()
		act()
		p.resize(1280) // waits for the next frame
		b.ReportMetric(time.Since(start).Seconds(), name+"-s")
	}
	p.click("#sheet-tab")
	timed("preview", func() { p.MustElement("#file").MustSetFiles(file); p.MustElement(".preview") })
	timed("analyse", p.start)
	timed("choose", func() { p.click("#ranking input") })
	timed("filter", func() { p.click("#filters label:nth-of-type(3)") })
	timed("search", func() { p.MustElement("#search").MustInput("R50") })
	timed("open-note", func() { p.click("#list .mention") })
	timed("correct", func() { p.click("#delete"); p.MustElement("#undo:enabled") })
	p.click("#close")
	timed("download", func() { p.download("#download-xlsx", "corrected.xlsx") })
	if err := (proto.HeapProfilerCollectGarbage{}).Call(p); err != nil {
		b.Fatal(err)
	}
	heap, err := proto.RuntimeGetHeapUsage{}.Call(p)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(heap.UsedSize/1e6, "heap-MB")

	kaiseki(b, "run", "record", file, "--text-column", "記録", "-o", reportFile)
	info, err := os.Stat(reportFile)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(info.Size())/1e6, "report-MB")
	timed("open-report", func() { openReport(b, reportFile).MustElement("#ranking tr") })
}
