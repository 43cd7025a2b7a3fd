package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"
)

// builtinTests gives the tests of each built-in model.
func builtinTests() map[string][]test {
	words := []test{wordsTest("tag", "kwdlc", "test"), wordsTest("tag", "wac", "test"), wordsTest("segment", "kwdlc", "dev")}
	beams := []test{words[0].named("kwdlc test, beam 4", "--set", "segmenter.beam=4"), words[2].named("kwdlc dev, beam 4", "--set", "segmenter.beam=4")}
	pas := []test{givenTest("kwdlc", "test"), givenTest("wac", "test"), rawTest("kwdlc"), rawTest("wac")}
	more := func(corpus string) test {
		t := givenTest(corpus, "test.more")
		return t.named(corpus + " more")
	}
	one := func(name, pipeline, step, path string) test {
		return test{name, pipeline, step, []string{"data/" + path}}
	}
	notes := func(step string) []test {
		return []test{one("notes test", "record", step, "notes/test.jsonl"), one("notes dev", "record", step, "notes/dev.jsonl")}
	}
	return map[string][]test{
		"pointwise": words, "fast": words, "neural": slices.Concat(words, beams),
		"unidic":    {one("gsd test", "tag", "segmenter", "gsd/test.conllu.gz")},
		"gsd":       {one("gsd test", "ud", "parser", "gsd/test.conllu.gz")},
		"drgm-plus": append(pas[:4:4], more("kwdlc"), more("wac")), "drm": pas, "drgm": pas,
		"irex":      {one("kwdlc test", "names", "entities", "kwdlc/test.knp.gz"), one("wac test", "names", "entities", "wac/test.knp.gz")},
		"medtxt":    {one("medtxt test", "names", "entities", "medtxt/test.jsonl")},
		"char-plus": append(notes("medex-crf"), findingsTest), "char": {findingsTest}, "word": {findingsTest},
		"record": notes("medrecord"),
	}
}

// scoreBuiltins scores the named built-in models or, with no names, all of them and MeCab.
func scoreBuiltins(names []string) error {
	k, err := build("builtins")
	if err != nil {
		return err
	}
	tests := builtinTests()
	for _, model := range slices.Sorted(maps.Keys(tests)) {
		if len(names) > 0 && !slices.Contains(names, model) {
			continue
		}
		log.Print("scoring ", model)
		if err := k.score(model, model, tests[model]); err != nil {
			return err
		}
	}
	if len(names) > 0 {
		return nil
	}
	for name, metric := range map[string]string{"characters": "findings", "characters for N": "findings N"} {
		if err := k.judge(claim{name, []string{"word"}, []string{"char"}, findingsTest, metric}, func(model string) string { return model }); err != nil {
			return err
		}
	}
	mecab := map[string]scores{}
	for _, corpus := range []string{"kwdlc", "wac"} {
		f1, err := mecabWords(gold(corpus, "test"))
		if err != nil {
			return err
		}
		mecab[corpus+" test"] = scores{"words": round(f1)}
	}
	return update(func(r *record) { r.Scores["MeCab"] = mecab })
}

// mecabWords returns the F1 of MeCab's words. Offsets count the characters that are no white space, since MeCab drops some.
func mecabWords(path string) (float64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return 0, err
	}
	var texts bytes.Buffer
	var goldWords []string
	for documents := json.NewDecoder(unpacked); ; {
		var d struct {
			Text   string
			Tokens []struct{ Start, End int }
		}
		if err := documents.Decode(&d); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		texts.WriteString(d.Text + "\n")
		for _, token := range d.Tokens {
			goldWords = append(goldWords, string([]rune(d.Text)[token.Start:token.End]))
		}
	}
	cmd := exec.Command("mecab", "-Owakati")
	cmd.Stdin = &texts
	cut, err := cmd.Output()
	if err != nil {
		return 0, fmt.Errorf("mecab: %w", err)
	}
	want, got, right := wordSpans(goldWords), wordSpans(strings.Fields(string(cut))), 0
	for span := range got {
		if want[span] {
			right++
		}
	}
	return 200 * float64(right) / float64(len(want)+len(got)), nil
}

func wordSpans(words []string) map[[2]int]bool {
	spans, end := map[[2]int]bool{}, 0
	for _, word := range words {
		start := end
		for _, r := range word {
			if !unicode.IsSpace(r) {
				end++
			}
		}
		if end > start {
			spans[[2]int{start, end}] = true
		}
	}
	return spans
}
