package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// reportSplit gives the split of a report by its number: every fifth is test, and 1, 11, 21 and so on are dev.
func reportSplit(number int) string {
	switch {
	case number%5 == 0:
		return "test"
	case number%10 == 1:
		return "dev"
	}
	return "train"
}

var certainties = map[string]string{
	"d_": "positive", "d_positive": "positive", "d_negative": "negative", "d_suspicious": "suspected", "d_general": "general",
}

func clinicalBench(b *builder, clone string) error {
	dir := filepath.Join(clone, "data", "benchmarks", "CLU", "NER_Disease")
	// The source's own test file of radiology reports is in none of our splits.
	for kind, files := range map[string][]string{"cr": {"train_cr.json", "test_cr.json"}, "rr": {"train_rr.json"}} {
		var sentences []markedSentence
		for _, file := range files {
			more, err := readAll[markedSentence](filepath.Join(dir, file))
			if err != nil {
				return err
			}
			sentences = append(sentences, more...)
		}
		docs, numbers, err := joinReports(kind, sentences)
		if err != nil {
			return err
		}
		if err := b.writeSplits("clinical/"+kind+".*.jsonl", docs, func(i int) string { return reportSplit(numbers[i]) }); err != nil {
			return err
		}
	}
	return rawNotes(b, filepath.Join(clone, "data", "raw"))
}

// joinReports makes a document of each report's sentences, with line breaks between them.
func joinReports(kind string, sentences []markedSentence) (docs []document, numbers []int, err error) {
	slices.SortStableFunc(sentences, func(a, b markedSentence) int { return slices.Compare(a.ID[:], b.ID[:]) })
	for _, s := range sentences {
		if len(docs) == 0 || numbers[len(docs)-1] != s.ID[0] {
			docs, numbers = append(docs, document{ID: fmt.Sprintf("%s-%03d", kind, s.ID[0]), Findings: []span{}}), append(numbers, s.ID[0])
		} else {
			docs[len(docs)-1].Text += "\n"
		}
		d := &docs[len(docs)-1]
		start := utf8.RuneCountInString(d.Text)
		d.Text += s.Text
		for _, e := range s.Entities {
			if certainties[e.Type] == "" {
				return nil, nil, fmt.Errorf("%s has a mention of the unknown type %q", d.ID, e.Type)
			}
			d.Findings = append(d.Findings, span{Start: start + e.Span[0], End: start + e.Span[1], Certainty: certainties[e.Type]})
		}
	}
	return docs, numbers, nil
}

// rawNotes joins the incident reports, pharmacy notes and nursing records.
func rawNotes(b *builder, dir string) error {
	var docs []document
	for _, kind := range []string{"IR", "MH", "NR"} {
		files, err := find(filepath.Join(dir, kind), "*.txt")
		if err != nil {
			return err
		}
		for _, path := range files {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			docs = append(docs, document{ID: kind + "/" + strings.TrimSuffix(filepath.Base(path), ".txt"), Text: strings.TrimPrefix(string(text), "\uFEFF")})
		}
	}
	return writeLines(b, "raw/clinical-notes.jsonl.gz", docs)
}

// medtxt gives each case report the id and the split that it has in clinical/, where its characters are narrow.
func medtxt(b *builder, clone string) error {
	xml, err := os.ReadFile(filepath.Join(clone, "MedTxt-CR-JA-training.xml"))
	if err != nil {
		return err
	}
	converted, err := b.convert("medtxt", xml)
	if err != nil {
		return err
	}
	docs, err := decodeAll[document](converted)
	if err != nil {
		return err
	}
	holders, splitOf := map[string][]string{}, map[string]string{}
	for _, split := range splits {
		reports, err := readAll[document](filepath.Join(b.dir, "clinical", "cr."+split+".jsonl"))
		if err != nil {
			return fmt.Errorf("its splits are those of clinical/, so clone J-ClinicalBench-release too: %w", err)
		}
		for _, report := range reports {
			splitOf[report.ID] = split
			for _, gram := range grams(report.Text) {
				holders[gram] = append(holders[gram], report.ID)
			}
		}
	}
	for i, d := range docs {
		shared, own, id := map[string]int{}, grams(d.Text), ""
		for _, gram := range own {
			for _, holder := range holders[gram] {
				if shared[holder]++; shared[holder] > shared[id] {
					id = holder
				}
			}
		}
		if 2*shared[id] <= len(own) {
			return fmt.Errorf("article %s is none of the case reports of clinical/", d.ID)
		}
		docs[i] = trimmed(id, d)
	}
	return b.writeSplits("medtxt/*.jsonl", docs, func(i int) string { return splitOf[docs[i].ID] })
}

// grams returns the distinct runs of four letters of a text, in any width.
func grams(text string) []string {
	letters := slices.DeleteFunc([]rune(norm.NFKC.String(text)), func(r rune) bool { return !unicode.IsLetter(r) })
	var all []string
	for i := range len(letters) - 3 {
		all = append(all, string(letters[i:i+4]))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// trimmed returns an article without the line breaks around it, and without the spans whose kind was left pending.
func trimmed(id string, article document) document {
	d := document{ID: id, Text: strings.Trim(article.Text, "\n"), Entities: []span{}}
	lost := len(article.Text) - len(strings.TrimLeft(article.Text, "\n"))
	for _, e := range article.Entities {
		if e.Start, e.End = e.Start-lost, e.End-lost; e.Label != "pending" {
			d.Entities = append(d.Entities, e)
		}
	}
	return d
}
