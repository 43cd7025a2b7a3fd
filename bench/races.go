package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

// A race is a command to time in turn with MeCab's like job.
type race struct {
	name    string
	command speed.Command
	text    speed.Text
	mecab   speed.Job
	// module is one that Python must have, and prepare a command to run first. Either may be empty.
	module  string
	prepare speed.Command
}

var python = cmp.Or(os.Getenv("KAISEKI_PYTHON"), "python3")

func (b *bench) races() []race {
	wikipedia, head, notes := b.texts.Wikipedia, b.texts.WikipediaHead, b.texts.Notes
	mecabWords := speed.Job{Command: speed.MeCabWords, Text: wikipedia}
	mecabTags := speed.Job{Command: speed.MeCabTags, Text: wikipedia}
	mecabNotes := speed.Job{Command: speed.MeCabWords, Text: notes}
	const fast = "--set=segmenter.model=fast"
	inGo := func(name, program string) race {
		path := filepath.Join(b.dir, program)
		return race{name, speed.Command{path}, wikipedia, mecabWords, "", speed.Command{"go", "build", "-o", path, "./bench/" + program}}
	}
	inPython := func(name, reader, module string, text speed.Text) race {
		command := speed.Command{"env", "PYTHONPATH=python", "KAISEKI_PROGRAM=bin/kaiseki", python, "bench/words.py", reader}
		return race{name, command, text, mecabWords, module, nil}
	}
	crfsuite := speed.Command{python, "bench/crfsuite.py", filepath.Join(b.dir, "crfsuite.model")}
	return []race{
		{name: "segment", command: kaiseki("run", "segment", "--to=wakati"), text: wikipedia, mecab: mecabWords},
		{name: "tag", command: kaiseki("run", "tag", "--to=mecab"), text: wikipedia, mecab: mecabTags},
		{name: "fast segment", command: kaiseki("run", "segment", "--to=wakati", fast), text: wikipedia, mecab: mecabWords},
		{name: "fast tag", command: kaiseki("run", "tag", "--to=mecab", fast), text: wikipedia, mecab: mecabTags},
		{name: "clinical", command: kaiseki("run", "clinical"), text: notes, mecab: mecabNotes},
		{name: "record", command: kaiseki("run", "record"), text: notes, mecab: mecabNotes},
		{name: "pas", command: kaiseki("run", "pas"), text: head, mecab: mecabWords},
		{name: "names", command: kaiseki("run", "names"), text: head, mecab: mecabWords},
		{name: "ud", command: kaiseki("run", "ud"), text: head, mecab: mecabWords},
		{name: "unidic", command: kaiseki("run", "segment", "--to=wakati", "--set=segmenter.model=unidic"), text: wikipedia, mecab: mecabWords},
		{name: "medtxt", command: kaiseki("run", "names", "--set=entities.model=medtxt"), text: b.texts.ShortNotes, mecab: mecabNotes},
		{name: "neural", command: kaiseki("run", "segment", "--to=wakati", "--set=segmenter.model=neural"), text: b.texts.ShortWikipedia, mecab: mecabWords},
		{name: "drm", command: kaiseki("run", "pas", "--set=drgm-pas.model=drm"), text: b.texts.ShortWikipedia, mecab: mecabWords},
		{name: "drgm", command: kaiseki("run", "pas", "--set=drgm-pas.model=drgm"), text: b.texts.ShortWikipedia, mecab: mecabWords},
		{name: "char", command: kaiseki("run", "clinical", "--set=medex-crf.model=char"), text: b.texts.ShortNotes, mecab: mecabNotes},
		{name: "word", command: kaiseki("run", "examples/pipelines/word.yaml"), text: b.texts.ShortNotes, mecab: mecabNotes},
		inPython("spaCy", "spacy", "ja_core_news_md", head),
		inPython("Python pipe", "kaiseki", "json", wikipedia),
		inPython("SudachiPy", "sudachipy", "sudachidict_core", wikipedia),
		inPython("fugashi", "fugashi", "unidic_lite", wikipedia),
		inGo("Go call", "words"),
		inGo("Kagome", "kagome"),
		{"CRFsuite", crfsuite, notes, mecabNotes, "pycrfsuite", append(crfsuite[:3:3], "data/clinical/cr.train.jsonl", "data/clinical/rr.train.jsonl")},
	}
}

func (b *bench) race(r race) error {
	if !b.wants(r.name) {
		return nil
	}
	if r.module != "" && exec.Command(python, "-c", "import "+r.module).Run() != nil {
		log.Printf("%s is left out: %s has no %s", r.name, python, r.module)
		return nil //nolint:nilerr // the peers in Python are optional
	}
	if r.prepare != nil {
		if output, err := exec.Command(r.prepare[0], r.prepare[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("prepare %s: %w\n%s", r.name, err, output)
		}
	}
	rates, err := speed.Race(speed.Job{Command: r.command, Text: r.text}, r.mecab, runs)
	if err != nil {
		return err
	}
	report(r.name+": thousands of characters a second", rates[0]/1000)
	report(r.name+": ratio to MeCab", rates[0]/rates[1])
	return nil
}
