//go:build ci

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// output runs a program in data/. It skips the test if an argument names a corpus that is not there.
func output(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	testprograms.NeedData(t, ".")
	for _, arg := range args {
		if path := arg[strings.LastIndex(arg, "=")+1:]; strings.Contains(path, "/") && !filepath.IsAbs(path) {
			testprograms.NeedData(t, path)
		}
	}
	if program == "kaiseki" {
		program = filepath.Join(testprograms.Dir(t), program)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = filepath.Join(testprograms.Root(), "data"), bytes.NewReader(input), &stderr
	result, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &stderr)
	}
	return result
}

// scores maps a metric to its F1.
type scores map[string]float64

func evaluate(t *testing.T, args string) scores {
	var report struct {
		Metrics map[string]struct{ F1 float64 }
	}
	if err := json.Unmarshal(output(t, nil, "kaiseki", strings.Fields("eval --json "+args)...), &report); err != nil {
		t.Fatal(err)
	}
	got := scores{}
	for name, metric := range report.Metrics {
		got[name] = metric.F1
	}
	return got
}

// TestAccuracyFloors holds the built-in models to testdata/floors/*.txt. A line has the arguments of `kaiseki eval`,
// with paths inside data/, and the least F1 of some metrics, as in "tag wac/dev.jsonl.gz: words 97.5, pos 96.8".
func TestAccuracyFloors(t *testing.T) {
	files, _ := filepath.Glob("testdata/floors/*.txt")
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			args, floors, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if args == "" || args[0] == '#' {
				continue
			}
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
				if !ok || strings.Contains(args, "test") {
					t.Fatalf("%s: a floor is ARGUMENTS: METRIC F1, on dev data; one on test data would choose models by it", args)
				}
				got := evaluate(t, args)
				for floor := range strings.SplitSeq(floors, ", ") {
					at := strings.LastIndex(floor, " ")
					if least, err := strconv.ParseFloat(floor[at+1:], 64); err != nil || got[floor[:max(at, 0)]] < least {
						t.Errorf("eval %s: got %.2f, want %s", args, got[floor[:max(at, 0)]], floor)
					}
				}
			})
		}
	}
}

// scorer returns the path of an outside scorer, which lies beside the one that KAISEKI_SCORER names and shares no code with ours.
func scorer(t *testing.T, name string) string {
	if os.Getenv("KAISEKI_SCORER") == "" {
		t.Skip("KAISEKI_SCORER names no scorer")
	}
	return filepath.Join(filepath.Dir(os.Getenv("KAISEKI_SCORER")), name)
}

// independentScores returns the F1 of each line that an outside scorer prints.
func independentScores(t *testing.T, name, gold string, system []byte) map[string]string {
	got := map[string]string{}
	for line := range strings.Lines(string(output(t, system, "python3", scorer(t, name), gold, "-"))) {
		if fields := strings.Fields(line); len(fields) == 2 {
			got[fields[0]] = fields[1]
		} else if len(fields) > 4 {
			got[strings.Join(fields[:len(fields)-4], " ")] = fields[len(fields)-2]
		}
	}
	if len(got) == 0 {
		t.Fatalf("nothing of %s was scored", gold)
	}
	return got
}

func TestEvalAgreesWithIndependentScorers(t *testing.T) {
	for _, c := range []struct{ scorer, pipeline, gold string }{
		{"score.py", "full", "wac/dev.more.jsonl.gz"},
		{"score.py", "clinical", "notes/dev.jsonl"},
		{"notes.py", "full", "notes/dev.jsonl"},
	} {
		t.Run(c.scorer+" "+c.gold, func(t *testing.T) {
			ours := evaluate(t, c.pipeline+" "+c.gold)
			if c.scorer == "notes.py" {
				ours["findings"] = ours["findings by overlap"]
			}
			// Gold's own layers would pass through the pipeline.
			bare := output(t, nil, "python3", scorer(t, "score.py"), "strip", c.gold)
			for metric, want := range independentScores(t, c.scorer, c.gold, output(t, bare, "kaiseki", "run", c.pipeline, "--from", "jsonl")) {
				if got := fmt.Sprintf("%.2f", ours[metric]); got != want {
					t.Errorf("%s is %s, want %s", metric, got, want)
				}
			}
		})
	}
}

func TestEvalAgreesWithAnIndependentScorerOfTrees(t *testing.T) {
	const gold = "gsd/dev.conllu.gz"
	ours, text := evaluate(t, "ud "+gold), output(t, nil, "kaiseki", "convert", gold, "--to", "lines")
	for metric, want := range independentScores(t, "ud.py", gold, output(t, text, "kaiseki", "run", "ud", "--to", "conllu")) {
		if got := fmt.Sprintf("%.2f", ours[metric]); got != want {
			t.Errorf("%s is %s, want %s", metric, got, want)
		}
	}
}

func TestCorporaConvertWithoutLoss(t *testing.T) {
	for _, stem := range []string{"kwdlc/dev", "kwdlc/test", "wac/dev", "wac/test"} {
		for metric, got := range independentScores(t, "score.py", stem+".more.jsonl.gz", output(t, nil, "kaiseki", "convert", stem+".knp.gz")) {
			if got != "100.00" {
				t.Errorf("%s: %s is %s", stem, metric, got)
			}
		}
	}
}

func TestRealNotesGiveTheSameBytesWithAnyWorkers(t *testing.T) {
	const count = 2000
	notes := bytes.SplitAfter(output(t, nil, "gzip", "-dc", "raw/clinical-notes.jsonl.gz"), []byte("\n"))
	run := func(workers string) []byte {
		return output(t, bytes.Join(notes[:count], nil), "kaiseki", "run", "full", "--from", "jsonl", "--workers", workers)
	}
	if one := run("1"); len(one) == 0 || !bytes.Equal(one, run("4")) {
		t.Error("the output of one worker is not that of four")
	}
}
