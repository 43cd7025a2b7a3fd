package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// kyotoCorpus joins the KNP files of each split, and converts them: SPLIT.more.jsonl.gz has
// all that kaiseki reads of them, and SPLIT.jsonl.gz leaves out entities and the further cases.
func kyotoCorpus(name string) func(*builder, string) error {
	return func(b *builder, clone string) error {
		files, err := find(filepath.Join(clone, "knp"), "*.knp")
		if err != nil {
			return err
		}
		byID := map[string]string{}
		for _, path := range files {
			byID[strings.TrimSuffix(filepath.Base(path), ".knp")] = path
		}
		for _, split := range splits {
			joined, err := joinSplit(clone, split, byID)
			if err != nil {
				return err
			}
			converted, err := b.convert("knp", joined)
			if err != nil {
				return err
			}
			docs, err := decodeAll[map[string]any](converted)
			if err != nil {
				return err
			}
			for _, d := range docs {
				keepCoreCases(d)
			}
			stem := name + "/" + split
			if err := cmp.Or(b.write(stem+".knp.gz", joined), b.write(stem+".more.jsonl.gz", converted), writeLines(b, stem+".jsonl.gz", docs)); err != nil {
				return err
			}
		}
		return nil
	}
}

// joinSplit returns the files that a split lists. KWDLC has a split of its own for work on predicates.
func joinSplit(clone, split string, byID map[string]string) (joined []byte, err error) {
	ids, err := os.ReadFile(filepath.Join(clone, "id", "split_for_pas", split+".id"))
	if err != nil {
		if ids, err = os.ReadFile(filepath.Join(clone, "id", split+".id")); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(strings.FieldsSeq(string(ids))) {
		if byID[id] == "" {
			return nil, fmt.Errorf("%s.id lists %s, which has no file in knp/", split, id)
		}
		content, err := os.ReadFile(byID[id])
		if err != nil {
			return nil, err
		}
		joined = append(append(joined, bytes.TrimRight(content, "\n")...), '\n')
	}
	return joined, nil
}

func keepCoreCases(doc map[string]any) {
	delete(doc, "entities")
	predicates, _ := doc["predicates"].([]any)
	for _, p := range predicates {
		predicate := p.(map[string]any)
		delete(predicate, "implied_ga")
		if links, ok := predicate["links"].([]any); ok {
			predicate["links"] = slices.DeleteFunc(links, func(link any) bool {
				return !slices.Contains([]any{"ga", "wo", "ni"}, link.(map[string]any)["role"])
			})
		}
	}
}

// treebank packs the files of GSD that have names marked in them.
func treebank(b *builder, clone string) error {
	for _, split := range splits {
		files, err := find(clone, "ja_gsd-ud-"+split+"*.conllu")
		if err != nil {
			return err
		}
		var marked []byte
		for _, path := range files {
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			// The files of long words (luw) follow another standard.
			if marked == nil && bytes.Contains(content, []byte("NE=B-")) && !strings.Contains(filepath.Base(path), "luw") {
				marked = content
			}
		}
		if err := b.write("gsd/"+split+".conllu.gz", marked); err != nil {
			return err
		}
	}
	return nil
}

// A markedSentence is a sentence as Stockmark's data set and J-ClinicalBench both give it.
type markedSentence struct {
	ID       [2]int // of its document, and within that
	Text     string
	Entities []struct {
		Span [2]int
		Type string
	}
}

// names splits Stockmark's sentences: counting from 0, those that end in 1 are dev, and in 2 test.
func names(b *builder, clone string) error {
	lists, err := readAll[[]markedSentence](filepath.Join(clone, "ner.json"))
	if err != nil {
		return err
	}
	var docs []document
	for i, sentence := range slices.Concat(lists...) {
		d := document{ID: strconv.Itoa(i), Text: sentence.Text, Entities: []span{}}
		for _, e := range sentence.Entities {
			d.Entities = append(d.Entities, span{Start: e.Span[0], End: e.Span[1], Label: e.Type})
		}
		docs = append(docs, d)
	}
	return b.writeSplits("names/*.jsonl.gz", docs, func(i int) string { return cmp.Or(map[int]string{1: "dev", 2: "test"}[i%10], "train") })
}

// distinctLines gathers text a sentence a line, each once.
type distinctLines struct {
	seen  map[string]bool
	lines bytes.Buffer
}

func (d *distinctLines) add(line string) {
	if d.seen == nil {
		d.seen = map[string]bool{"": true}
	}
	if line = strings.TrimSpace(line); !d.seen[line] {
		d.seen[line] = true
		d.lines.WriteString(line + "\n")
	}
}

// A pattern reads these files, since some of them are not well-formed XML.
var japaneseSide = regexp.MustCompile(`<j>([^<]*)</j>`)

func kyotoArticles(b *builder, clone string) error {
	files, err := find(clone, "*.xml")
	if err != nil {
		return err
	}
	var text distinctLines
	for _, path := range files {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, match := range japaneseSide.FindAllSubmatch(content, -1) {
			text.add(html.UnescapeString(string(match[1])))
		}
	}
	return b.write("raw/wikipedia-kyoto.txt.gz", text.lines.Bytes())
}

func jaquad(b *builder, clone string) error {
	var text distinctLines
	for _, split := range splits[:2] {
		files, err := find(filepath.Join(clone, "data", split), "*.json")
		if err != nil {
			return err
		}
		for _, path := range files {
			parts, err := readAll[struct {
				Data []struct{ Paragraphs []struct{ Context string } }
			}](path)
			if err != nil {
				return err
			}
			for _, part := range parts {
				for _, article := range part.Data {
					for _, paragraph := range article.Paragraphs {
						for line := range strings.Lines(strings.ReplaceAll(paragraph.Context, "。", "。\n")) {
							text.add(line)
						}
					}
				}
			}
		}
	}
	return b.write("raw/wikipedia-jaquad.txt.gz", text.lines.Bytes())
}
