// Command bench times the built-in pipelines beside MeCab and other peers, in one run.
// Run it from the repository's root, on a quiet machine, with `make bench`.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

const runs = 3

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "kaiseki-bench")
	if err != nil {
		log.Fatal(err)
	}
	err = run(dir)
	os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
}

func kaiseki(args ...string) speed.Command {
	return slices.Concat([]string{"bin/kaiseki", "run"}, args)
}

func run(dir string) error {
	texts, err := speed.Unpack("data", dir)
	if err != nil {
		return err
	}
	words := speed.Job{Command: speed.MeCabWords, Text: texts.Wikipedia}
	tags := speed.Job{Command: speed.MeCabTags, Text: texts.Wikipedia}
	notes := speed.Job{Command: speed.MeCabWords, Text: texts.Notes}
	rows := []row{
		{"segment", kaiseki("segment", "--to", "wakati"), texts.Wikipedia, words},
		{"tag", kaiseki("tag", "--to", "mecab"), texts.Wikipedia, tags},
		{"clinical", kaiseki("clinical"), texts.Notes, notes},
		{"pas", kaiseki("pas"), texts.WikipediaHead, words},
	}
	peers, err := peerRows(dir, texts, words, notes)
	if err != nil {
		return err
	}
	fmt.Printf("%-12s %14s %14s %12s\n", "one core", "characters/s", "MeCab's", "ratio")
	fastestMeCab := 0.0
	for _, r := range slices.Concat(rows, peers) {
		rates, err := speed.Race(speed.Job{Command: r.command, Text: r.text}, r.mecab, runs)
		if err != nil {
			return err
		}
		fmt.Printf("%-12s %14.0f %14.0f %12.3f\n", r.name, rates[0], rates[1], rates[0]/rates[1])
		fastestMeCab = max(fastestMeCab, rates[1])
	}
	fmt.Println()
	if err := full(dir, texts, fastestMeCab); err != nil {
		return err
	}
	return kernel()
}

// A row is a command to time, with MeCab's like job.
type row struct {
	name    string
	command speed.Command
	text    speed.Text
	mecab   speed.Job
}

// peerRows sets up Kagome and, where Python has it, CRFsuite with the features of MedEx/J.
func peerRows(dir string, texts speed.Texts, words, notes speed.Job) ([]row, error) {
	kagome := filepath.Join(dir, "kagome")
	if output, err := exec.Command("go", "build", "-o", kagome, "./bench/kagome").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("build Kagome: %w\n%s", err, output)
	}
	rows := []row{{"Kagome", speed.Command{kagome}, texts.Wikipedia, words}}
	if exec.Command("python3", "-c", "import pycrfsuite").Run() != nil {
		log.Print("CRFsuite is left out: python3 has no python-crfsuite")
		return rows, nil //nolint:nilerr // that peer is optional
	}
	model := filepath.Join(dir, "crfsuite.model")
	train := exec.Command("python3", "bench/crfsuite.py", model, "data/clinical/cr.train.jsonl", "data/clinical/rr.train.jsonl")
	if output, err := train.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("train CRFsuite: %w\n%s", err, output)
	}
	return append(rows, row{"CRFsuite", speed.Command{"python3", "bench/crfsuite.py", model}, texts.Notes, notes}), nil
}

// full measures the whole pipeline's use of two cores, its start and its memory.
func full(dir string, texts speed.Texts, mecabRate float64) error {
	var took [2]time.Duration
	for i := range took {
		var err error
		if took[i], err = speed.Time(kaiseki("full"), texts.WikipediaHead, i+1, runs); err != nil {
			return err
		}
	}
	fmt.Printf("full on two cores: %.2f times as fast as on one\n", took[0].Seconds()/took[1].Seconds())

	line, err := speed.NewText(dir, "太郎は薬を飲んで寝た。発熱はない。\n")
	if err != nil {
		return err
	}
	start, err := speed.Time(kaiseki("full"), line, 1, runs)
	if err != nil {
		return err
	}
	fmt.Printf("full on one line, from a cold start on one core: %d ms; MeCab on %d characters: %.0f ms\n",
		start.Milliseconds(), speed.HeadCharacters, 1000*speed.HeadCharacters/mecabRate)

	for i, text := range []speed.Text{texts.WikipediaHead, texts.Notes} {
		peak, err := speed.PeakMemory(kaiseki("full"), text, 2)
		if err != nil {
			return err
		}
		fmt.Printf("full on %s, all processes together: %d MB\n", []string{"Wikipedia", "the notes"}[i], peak/1e6)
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
	fmt.Printf("matrix kernel: %.1f times as fast as tensor's default engine\n", took["default"]/took["kaiseki"])
	return nil
}
