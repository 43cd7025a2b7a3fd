package main

import (
	"bytes"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

// measure times the built-in models with `make bench`, or takes again only the figures whose names start with the prefixes.
func measure(prefixes []string) error {
	if _, err := output("make", "build"); err != nil {
		return err
	}
	printed, err := output("go", slices.Concat([]string{"run", "./bench"}, prefixes)...)
	if err != nil {
		return err
	}
	figures := map[string]float64{}
	for line := range strings.Lines(string(printed)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if figures[name], err = strconv.ParseFloat(value, 64); err != nil {
			return err
		}
	}
	if len(prefixes) == 0 {
		if figures[asOneBatch], figures[oneByOne], err = kaiseki("bin/kaiseki").starts(); err != nil {
			return err
		}
	}
	return update(func(r *record) {
		r.Processor = processor()
		maps.Copy(r.Timings, figures)
	})
}

const (
	startedDocuments     = 1000
	asOneBatch, oneByOne = "1,000 documents: seconds as one batch", "1,000 documents: seconds with a start for each"
	runs                 = 5
)

// starts returns the seconds that MedEx/J's model takes over some notes, in one run and in a run for each.
func (k kaiseki) starts() (batch, each float64, err error) {
	dir, err := os.MkdirTemp("", "kaiseki-results")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(dir)
	notes, err := speed.ReadRaw("data", "clinical-notes.jsonl.gz")
	if err != nil {
		return 0, 0, err
	}
	seconds := func(documents []string, runs int) (float64, error) {
		text, err := speed.NewText(dir, strings.Join(documents, ""))
		if err != nil {
			return 0, err
		}
		took, err := speed.Time(speed.Command{string(k), "run", "clinical", "--from", "jsonl", "--set", "medex-crf.model=char"}, text, 1, runs)
		return took.Seconds(), err
	}
	log.Print("timing one start for each document")
	var documents []string
	for line := range bytes.Lines(notes) {
		if len(documents) == startedDocuments {
			break
		}
		documents = append(documents, string(line))
		took, err := seconds(documents[len(documents)-1:], 1)
		if each += took; err != nil {
			return 0, 0, err
		}
	}
	batch, err = seconds(documents, runs)
	return round(batch), round(each), err
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // a processor that gives no name is reported as such
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "an unnamed processor"
}
