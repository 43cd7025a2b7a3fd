package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A kaiseki is the path of the host, which has its plugins beside it.
type kaiseki string

// build makes the programs of this checkout, in a folder of the cache.
func build(folder string) (kaiseki, error) {
	dir := filepath.Join(cacheDir, folder)
	if _, err := output("go", "build", "-o", dir+string(filepath.Separator), "./..."); err != nil {
		return "", err
	}
	return kaiseki(filepath.Join(dir, "kaiseki")), nil
}

func output(program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}

func (k kaiseki) json(into any, args ...string) error {
	out, err := output(string(k), append(args, "--json")...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

// A test is a way to score the model of one step of a pipeline.
type test struct {
	name, pipeline, step string
	// args are the gold files and any flags.
	args []string
}

func (t test) named(name string, more ...string) test {
	t.name, t.args = name, slices.Concat(t.args, more)
	return t
}

func gold(corpus, split string) string { return "data/" + corpus + "/" + split + ".jsonl.gz" }

func wordsTest(pipeline, corpus, split string) test {
	return test{corpus + " " + split, pipeline, "segmenter", []string{gold(corpus, split)}}
}

func rawTest(corpus string) test {
	return test{corpus + " raw", "pas", "drgm-pas", []string{gold(corpus, "test")}}
}

func givenTest(corpus, split string) test {
	return test{corpus + " " + split, "pas", "drgm-pas", []string{gold(corpus, split), "--given", "sentences,tokens,predicates"}}
}

// findingsTest runs a segmenter first, as the word model needs one.
var findingsTest = test{"clinical test", wordPipeline, "medex-crf", []string{"data/clinical/cr.test.jsonl", "data/clinical/rr.test.jsonl"}}

const wordPipeline = "examples/pipelines/word.yaml"

// reported lists the metrics that the page shows.
var reported = []string{
	"words", "pos", "lemma", "reading", "predicates", "pas", "pas dep", "pas zero", "pas inter",
	"pas dep ga", "pas dep wo", "pas dep ni", "pas zero ga", "pas zero wo", "pas zero ni",
	"findings", "findings P", "findings N", "findings with certainty",
	"findings by overlap", "findings in context", "has now", "notes by concept", "drugs", "drugs with ingredient", "drugs not given", "reactions", "measurements",
	"pas other", "implied ga", "entities", "upos", "uas", "las",
}

// score records, under a name, how a model does in some tests.
func (k kaiseki) score(name, model string, tests []test) error {
	all := map[string]scores{}
	for _, t := range tests {
		var result struct {
			Metrics map[string]struct{ Precision, Recall, F1 float64 }
		}
		if err := k.json(&result, slices.Concat([]string{"eval", t.pipeline, "--set", t.step + ".model=" + model}, t.args)...); err != nil {
			return err
		}
		all[t.name] = scores{}
		for metric, m := range result.Metrics {
			if !slices.Contains(reported, metric) {
				continue
			}
			if all[t.name][metric] = round(m.F1); strings.HasPrefix(metric, "findings") || metric == "has now" {
				all[t.name][metric+"/precision"], all[t.name][metric+"/recall"] = round(m.Precision), round(m.Recall)
			}
		}
	}
	return update(func(r *record) { r.Scores[name] = all })
}

// A claim is that some models score higher than others, on average.
type claim struct {
	name          string
	worse, better []string
	test          test
	metric        string
}

// judge records how much higher a claim's better models score. path turns a name of the claim's into a model.
func (k kaiseki) judge(c claim, path func(string) string) error {
	args := slices.Concat([]string{"compare", c.test.pipeline, c.test.pipeline}, c.test.args)
	for _, name := range c.worse {
		args = append(args, "--set-a", c.test.step+".model="+path(name))
	}
	for _, name := range c.better {
		args = append(args, "--set-b", c.test.step+".model="+path(name))
	}
	var result struct{ Metrics map[string]difference }
	if err := k.json(&result, args...); err != nil {
		return err
	}
	d, ok := result.Metrics[c.metric]
	if !ok {
		return fmt.Errorf("%s: the comparison has no metric %q", c.name, c.metric)
	}
	return update(func(r *record) { r.Differences[c.name] = difference{round(d.Difference), round(d.Low), round(d.High)} })
}
