package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// prepareClinical writes each share of the clinical training documents into the cache, and records their coverage.
func prepareClinical() error {
	var lines [][]byte
	for _, name := range []string{"cr.train", "cr.dev", "rr.train", "rr.dev"} {
		data, err := os.ReadFile("data/clinical/" + name + ".jsonl")
		if err != nil {
			return err
		}
		lines = slices.AppendSeq(lines, bytes.Lines(data))
	}
	for _, share := range shares {
		// Of every ten documents the first few, so that each share has both kinds and holds the smaller ones.
		var part []byte
		for i, line := range lines {
			if 10*(i%10) < share {
				part = append(part, line...)
			}
		}
		if err := os.WriteFile(filepath.Join(cacheDir, curveName(share)+".jsonl"), part, 0o666); err != nil {
			return err
		}
	}
	c, err := coverageOf(lines)
	if err != nil {
		return err
	}
	return update(func(r *record) { r.Coverage = c })
}

func coverageOf(lines [][]byte) (coverage, error) {
	c, mentions := coverage{Terms: map[int]int{}}, map[string]int{}
	for _, line := range lines {
		var doc struct {
			Text     string
			Findings []struct{ Start, End int }
		}
		if err := json.Unmarshal(line, &doc); err != nil {
			return c, err
		}
		text := []rune(doc.Text)
		for _, f := range doc.Findings {
			mentions[string(text[f.Start:f.End])]++
		}
		c.Mentions += len(doc.Findings)
	}
	for _, count := range mentions {
		c.Terms[count]++
	}
	return c, nil
}

// Curve returns the percentage of all mentions that the commonest term covers, then the commonest two, and so on.
func (c coverage) Curve() (covered []float64) {
	sum := 0
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(c.Terms))) {
		for range c.Terms[count] {
			sum += count
			covered = append(covered, 100*float64(sum)/float64(c.Mentions))
		}
	}
	return covered
}

// Half returns how many terms it takes to cover half of all mentions.
func (c coverage) Half() int {
	return 1 + slices.IndexFunc(c.Curve(), func(covered float64) bool { return covered >= 50 })
}
