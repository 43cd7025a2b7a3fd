package main

import (
	"bytes"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

// measure scores and times the built-in models.
func measure() error {
	k, err := build("builtins")
	if err != nil {
		return err
	}
	if err := k.scoreBuiltins(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "kaiseki-results")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	t := timings{Processor: processor()}
	if t.Rates, err = k.rates(dir); err != nil {
		return err
	}
	if t.Batch, t.OneByOne, err = k.starts(dir); err != nil {
		return err
	}
	return update(func(r *record) { r.Timings = t })
}

func (k kaiseki) scoreBuiltins() error {
	words := []test{wordsTest("tag", "kwdlc", "test"), wordsTest("tag", "wac", "test"), wordsTest("segment", "kwdlc", "dev")}
	beams := []test{words[0].named("kwdlc test, beam 4", "--set", "segmenter.beam=4"), words[2].named("kwdlc dev, beam 4", "--set", "segmenter.beam=4")}
	pas := []test{givenTest("kwdlc", "test"), givenTest("wac", "test"), rawTest("kwdlc"), rawTest("wac")}
	for model, tests := range map[string][]test{
		"pointwise": words, "neural": slices.Concat(words, beams),
		"drgm-plus": pas, "drm": pas, "drgm": pas,
		"char-plus": {findingsTest}, "char": {findingsTest}, "word": {findingsTest},
	} {
		log.Print("scoring ", model)
		if err := k.score(model, model, tests); err != nil {
			return err
		}
	}
	for name, metric := range map[string]string{"characters": "findings", "characters for N": "findings N"} {
		if err := k.judge(claim{name, []string{"word"}, []string{"char"}, findingsTest, metric}, func(model string) string { return model }); err != nil {
			return err
		}
	}
	return nil
}

const runs = 5

// The papers' models are slow, so they are timed on the first characters of a text.
const shortWikipedia, shortNotes = 100_000, 500_000

func head(dir string, text speed.Text, characters int) (speed.Text, error) {
	data, err := os.ReadFile(text.Path)
	if err != nil {
		return speed.Text{}, err
	}
	return speed.NewText(dir, string(bytes.Runes(data)[:characters]))
}

func (k kaiseki) rates(dir string) (map[string]rate, error) {
	texts, err := speed.Unpack("data", dir)
	if err != nil {
		return nil, err
	}
	var wikipedia, notes speed.Text
	if wikipedia, err = head(dir, texts.Wikipedia, shortWikipedia); err != nil {
		return nil, err
	}
	if notes, err = head(dir, texts.Notes, shortNotes); err != nil {
		return nil, err
	}
	run := func(text speed.Text, args ...string) speed.Job {
		return speed.Job{Command: slices.Concat([]string{string(k), "run"}, args), Text: text}
	}
	type job = speed.Job
	rates := map[string]rate{}
	for _, group := range []struct {
		mecab job
		ours  map[string]job
	}{
		{job{Command: speed.MeCabTags, Text: texts.Wikipedia}, map[string]job{"pointwise, with tags": run(texts.Wikipedia, "tag", "--to", "mecab")}},
		{job{Command: speed.MeCabWords, Text: texts.Wikipedia}, map[string]job{
			"pointwise": run(texts.Wikipedia, "segment", "--to", "wakati"),
			"neural":    run(wikipedia, "segment", "--to", "wakati", "--set", "segmenter.model=neural"),
			"drgm-plus": run(texts.WikipediaHead, "pas"),
			"drm":       run(wikipedia, "pas", "--set", "drgm-pas.model=drm"),
			"drgm":      run(wikipedia, "pas", "--set", "drgm-pas.model=drgm"),
		}},
		{job{Command: speed.MeCabWords, Text: texts.Notes}, map[string]job{
			"char-plus": run(texts.Notes, "clinical"),
			"char":      run(notes, "clinical", "--set", "medex-crf.model=char"),
			"word":      run(notes, wordPipeline),
		}},
	} {
		for name, j := range group.ours {
			log.Print("timing ", name)
			both, err := speed.Race(j, group.mecab, runs)
			if err != nil {
				return nil, err
			}
			rates[name] = rate{round(both[0]), round(both[1])}
		}
	}
	return rates, nil
}

const startedDocuments = 1000

// starts returns the seconds that MedEx/J's model takes over some notes, in one run and in a run for each.
func (k kaiseki) starts(dir string) (batch, oneByOne float64, err error) {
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
		if oneByOne += took; err != nil {
			return 0, 0, err
		}
	}
	batch, err = seconds(documents, runs)
	return round(batch), round(oneByOne), err
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // a processor that gives no name is reported as such
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "an unnamed processor"
}
