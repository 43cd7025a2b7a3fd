//go:build ci

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// output runs a program in data/.
func output(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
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

const (
	kwdlc    = " kwdlc/test.jsonl.gz"
	wac      = " wac/test.jsonl.gz"
	clinical = " clinical/cr.test.jsonl clinical/rr.test.jsonl"
	given    = " --given sentences,tokens,predicates"
)

func TestAccuracyFloors(t *testing.T) {
	for args, floors := range map[string]scores{
		"tag" + kwdlc:                     {"words": 98.4, "pos": 97, "lemma": 96.3, "reading": 95},
		"tag" + wac:                       {"words": 98.1, "pos": 96.7, "lemma": 96, "reading": 92},
		"pas" + kwdlc + given:             {"pas": 87, "pas zero": 46, "pas inter": 25},
		"pas" + wac + given:               {"pas": 89},
		"pas" + kwdlc:                     {"pas": 82},
		"pas" + wac:                       {"pas": 84},
		"clinical" + clinical:             {"findings": 75, "findings P": 72, "findings N": 73, "findings with certainty": 69},
		"clinical clinical/rr.test.jsonl": {"findings": 87},

		"clinical --set medex-crf.dictionary=icd/manbyo-sample.csv.gz" + clinical: {"findings": 76},

		"segment --set segmenter.model=neural" + kwdlc:   {"words": 96},
		"pas --set drgm-pas.model=drm" + kwdlc + given:   {"pas": 79},
		"pas --set drgm-pas.model=drgm" + kwdlc + given:  {"pas": 79},
		"clinical --set medex-crf.model=char" + clinical: {"findings": 73},
		"full --set medex-crf.model=word" + clinical:     {"findings": 69},
	} {
		got := evaluate(t, args)
		for metric, floor := range floors {
			if got[metric] < floor {
				t.Errorf("eval %s: %s is %.2f, under %v", args, metric, got[metric], floor)
			}
		}
	}
}

// independentScores returns the F1 of each line that the scorer in KAISEKI_SCORER prints, which shares no code with ours.
func independentScores(t *testing.T, gold string, system []byte) map[string]string {
	scorer := os.Getenv("KAISEKI_SCORER")
	if scorer == "" {
		t.Skip("KAISEKI_SCORER names no scorer")
	}
	got := map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(output(t, system, "python3", scorer, gold, "-"))), "\n")[1:] {
		fields := strings.Fields(line)
		got[strings.Join(fields[:len(fields)-4], " ")] = fields[len(fields)-2]
	}
	if len(got) == 0 {
		t.Fatalf("nothing of %s was scored", gold)
	}
	return got
}

func TestEvalAgreesWithAnIndependentScorer(t *testing.T) {
	for gold, pipeline := range map[string]string{"kwdlc/test.jsonl.gz": "pas", "wac/test.jsonl.gz": "pas", "clinical/cr.test.jsonl": "clinical"} {
		ours := evaluate(t, pipeline+" "+gold)
		for metric, want := range independentScores(t, gold, output(t, nil, "kaiseki", "run", pipeline, gold)) {
			if got := fmt.Sprintf("%.2f", ours[metric]); got != want {
				t.Errorf("%s: %s is %s, want %s", gold, metric, got, want)
			}
		}
	}
}

func TestCorporaConvertWithoutLoss(t *testing.T) {
	for _, stem := range []string{"kwdlc/dev", "kwdlc/test", "wac/dev", "wac/test"} {
		for metric, got := range independentScores(t, stem+".jsonl.gz", output(t, nil, "kaiseki", "convert", stem+".knp.gz")) {
			if got != "100.00" {
				t.Errorf("%s: %s is %s", stem, metric, got)
			}
		}
	}
}

func TestRealNotesGiveTheSameBytesWithAnyWorkers(t *testing.T) {
	run := func(workers string) []byte {
		return output(t, nil, "kaiseki", "run", "full", "raw/clinical-notes.jsonl.gz", "--workers", workers)
	}
	if one := run("1"); len(one) == 0 || !bytes.Equal(one, run("4")) {
		t.Error("the output of one worker is not that of four")
	}
}
