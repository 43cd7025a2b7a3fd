// Command data makes the folder data/, which the recipes and benchmarks read, from clones of the public sources:
//
//	go run ./tools/data [-o data] SOURCES
//
// SOURCES is a folder that holds the clones under their own names. For each that is missing, it says how to get it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A source is a public repository, and what is made from it.
type source struct {
	repository string // on GitHub
	commit     string // that the built-in models were trained from, if it is known
	makes      string
	make       func(b *builder, clone string) error
}

// The sources are in an order in which each has what it needs of the others.
var sources = []source{
	{"ku-nlp/KWDLC", "c6ae49d", "kwdlc/", kyotoCorpus("kwdlc")},
	{"ku-nlp/WikipediaAnnotatedCorpus", "7d87af5", "wac/", kyotoCorpus("wac")},
	{"megagonlabs/UD_Japanese-GSD", "4dd49a8", "gsd/", treebank},
	{"stockmarkteam/ner-wikipedia-dataset", "5e525c2", "names/", names},
	{"seiji-shimizu/J-ClinicalBench-release", "f7ea47a", "clinical/ and raw/clinical-notes.jsonl.gz", clinicalBench},
	{"Tomohiro-git/NLP_by_BERT", "0df42fd", "medtxt/", medtxt},
	{"shiro46mt/jp-medicine-master-data", "6f1b294", "drugs/", packed("data/mhlw_price/2025/20250716.csv", "drugs/price-list.csv.gz")},
	{"ujiuji1259/manbyo-manage", "113d2db", "icd/", packed("backend/resource/dic.csv", "icd/manbyo-sample.csv.gz")},
	{"venali/BilingualCorpus", "", "raw/wikipedia-kyoto.txt.gz", kyotoArticles},
	{"SkelterLabsInc/JaQuAD", "", "raw/wikipedia-jaquad.txt.gz", jaquad},
}

// dictionaries are linked to where Debian's packages put them.
var dictionaries = []struct{ name, path, debian string }{
	{"jumandic", "/usr/share/mecab/dic/juman", "mecab-jumandic-utf8"},
	{"unidic", "/usr/share/mecab/dic/unidic", "unidic-mecab"},
}

func main() {
	out := flag.String("o", "data", "the `folder` to fill")
	kaiseki := flag.String("kaiseki", "", "the kaiseki `program` that converts corpora (default: this checkout's)")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/data [-o data] SOURCES\nSOURCES is a folder of clones; an empty one lists those to make.")
		os.Exit(2)
	}
	b := &builder{ctx: context.Background(), dir: *out, kaiseki: []string{*kaiseki}}
	if *kaiseki == "" {
		b.kaiseki = []string{"go", "run", "github.com/kaiseki-nlp/kaiseki/host/cmd/kaiseki"}
	}
	if err := b.build(flag.Arg(0), os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "data:", err)
		os.Exit(1)
	}
}

// build makes all that it has the source of, and reports what it made and what it skipped.
func (b *builder) build(clones string, report io.Writer) error {
	var errs []error
	for _, s := range sources {
		clone := filepath.Join(clones, filepath.Base(s.repository))
		if _, err := os.Stat(clone); err != nil {
			get := fmt.Sprintf("git clone https://github.com/%s %s", s.repository, clone)
			if s.commit != "" {
				get += fmt.Sprintf(" && git -C %s checkout %s", clone, s.commit)
			}
			fmt.Fprintf(report, "skipped %s; to make it:\n  %s\n", s.makes, get)
		} else if err := s.make(b, clone); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", strings.TrimSuffix(s.makes, "/"), err))
		} else {
			fmt.Fprintln(report, "made", s.makes)
		}
	}
	for _, d := range dictionaries {
		link := filepath.Join(b.dir, d.name)
		if _, err := os.Stat(link); err == nil {
			continue
		}
		if _, err := os.Stat(d.path); err != nil {
			fmt.Fprintf(report, "skipped %s/; to make it:\n  apt-get install %s\n", d.name, d.debian)
			continue
		}
		errs = append(errs, os.MkdirAll(b.dir, 0o777), os.Symlink(d.path, link))
		fmt.Fprintf(report, "made %s/\n", d.name)
	}
	return errors.Join(errs...)
}
