package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

// full measures the whole pipeline's use of two cores, its start and its memory.
func (b *bench) full() error {
	full := kaiseki("run", "full")
	var took [2]time.Duration
	for i := range took {
		var err error
		if took[i], err = speed.Time(full, b.texts.WikipediaHead, i+1, runs); err != nil {
			return err
		}
	}
	report("full: two cores against one", took[0].Seconds()/took[1].Seconds())

	line, err := speed.NewText(b.dir, "太郎は薬を飲んで寝た。発熱はない。\n")
	if err != nil {
		return err
	}
	rates, err := speed.Race(speed.Job{Command: full, Text: line}, speed.Job{Command: speed.MeCabWords, Text: b.texts.WikipediaHead}, 2*runs)
	if err != nil {
		return err
	}
	report("full: ms for one line, from a cold start on one core", 1000*float64(line.Characters)/rates[0])
	report("full: ms for MeCab's 430,000 characters", 1000*speed.HeadCharacters/rates[1])

	if err := b.memory("full: MB on Wikipedia", full, b.texts.WikipediaHead); err != nil {
		return err
	}
	return b.memory("full: MB on the notes", full, b.texts.Notes)
}

// memory reports the sum of the peaks of all a command's processes, on two cores.
func (b *bench) memory(name string, command speed.Command, text speed.Text) error {
	peak, err := speed.PeakMemory(command, text, 2)
	if err == nil {
		report(name, float64(peak)/1e6)
	}
	return err
}

// longest measures the memory of a document at the limit.
func (b *bench) longest() error {
	wikipedia, err := os.ReadFile(b.texts.Wikipedia.Path)
	if err != nil {
		return err
	}
	text, err := speed.NewText(b.dir, strings.ToValidUTF8(string(wikipedia[:8<<20]), ""))
	if err != nil {
		return err
	}
	return b.memory("longest document: MB in tag", kaiseki("run", "tag", "--from=text"), text)
}

// hospital measures a table of 60,000 notes, which are those of data/raw over and over.
func (b *bench) hospital() error {
	raw, err := speed.ReadRaw("data", "clinical-notes.jsonl.gz")
	if err != nil {
		return err
	}
	lines := slices.Collect(bytes.Lines(raw))
	rows := [][]string{{"記録ID", "患者ID", "日付", "病棟", "記録"}}
	for i := range 60_000 {
		var note struct{ Text string }
		if err := json.Unmarshal(lines[i%len(lines)], &note); err != nil {
			return err
		}
		rows = append(rows, []string{strconv.Itoa(i), strconv.Itoa(i % 4999), fmt.Sprintf("2025/%d/%d", 1+i%12, 1+i%28), fmt.Sprint(i%7, "階"), note.Text})
	}
	var table strings.Builder
	if err := csv.NewWriter(&table).WriteAll(rows); err != nil {
		return err
	}
	text, err := speed.NewText(b.dir, table.String())
	if err != nil {
		return err
	}
	read := []string{"--from=csv", "--text-column=記録", "--id-column=記録ID", "-o", filepath.Join(b.dir, "result.xlsx")}
	for _, args := range [][]string{{"run", "record"}, {"count", "record", "--by=病棟,日付:month", "--per=患者ID"}} {
		start := time.Now()
		if err := b.memory("60,000 notes: MB for "+args[0], kaiseki(slices.Concat(args, read)...), text); err != nil {
			return err
		}
		report("60,000 notes: seconds for "+args[0], time.Since(start).Seconds())
	}
	return nil
}

var kernelResult = regexp.MustCompile(`(?m)^BenchmarkMatMul/(kaiseki|default)\S*\s+\d+\s+([\d.]+) ns/op`)

// kernel compares the matrix product with that of tensor's default engine.
func kernel() error {
	output, err := exec.Command("go", "test", "-run", "^$", "-bench", "^BenchmarkMatMul$", "-cpu", "1", "./sdk/nn").CombinedOutput()
	took := map[string]float64{}
	for _, match := range kernelResult.FindAllStringSubmatch(string(output), -1) {
		took[match[1]], _ = strconv.ParseFloat(match[2], 64) // the pattern admits only numbers
	}
	if err != nil || len(took) != 2 {
		return fmt.Errorf("the kernel's benchmark failed:\n%s", output)
	}
	report("matrix kernel: against tensor's default engine", took["default"]/took["kaiseki"])
	return nil
}
