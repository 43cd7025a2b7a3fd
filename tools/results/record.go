package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
)

// A record is every number that was measured, and all that the page is made from.
type record struct {
	// Scores has, for an experiment or a built-in model, each test's metrics.
	Scores map[string]map[string]scores `json:"scores"`
	// Differences has one for each claim.
	Differences map[string]difference `json:"differences"`
	Coverage    coverage              `json:"coverage"`
	// Timings has the figures of `make bench` by name, as they were on Processor.
	Timings   map[string]float64 `json:"timings"`
	Processor string             `json:"processor"`
}

// scores holds F1 in percent, by metric. For the lines about findings it also has precision and recall, as "findings/precision".
type scores map[string]float64

// A difference is in points of F1, with its 95% interval.
type difference struct {
	Difference float64 `json:"difference"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
}

type coverage struct {
	Mentions int `json:"mentions"`
	// Terms says how many terms have each number of mentions.
	Terms map[int]int `json:"terms"`
}

func round(x float64) float64 { return math.Round(100*x) / 100 }

func readRecord(path string) (*record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the repository's root", err)
	}
	r := &record{Scores: map[string]map[string]scores{}, Differences: map[string]difference{}}
	return r, json.Unmarshal(data, r)
}

// update changes the record on disk, so that each result is kept as soon as it is had.
func update(change func(*record)) error {
	r, err := readRecord(recordPath)
	if err != nil {
		return err
	}
	change(r)
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(recordPath, append(data, '\n'), 0o666)
}
