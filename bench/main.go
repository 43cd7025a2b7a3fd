// Command bench times the built-in pipelines beside MeCab and other peers, in one run.
// Run it from the repository's root, on a quiet machine, with `make bench`.
//
// It prints a figure on each line: its name, a tab and its value. Arguments choose the figures whose names start so.
// The peers in Python are those that $KAISEKI_PYTHON, or else python3, has.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

const runs = 3

// A bench is one run, with its texts and a scratch folder.
type bench struct {
	dir    string
	texts  speed.Texts
	chosen []string
}

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "kaiseki-bench")
	if err != nil {
		log.Fatal(err)
	}
	b := &bench{dir: dir, chosen: os.Args[1:]}
	err = b.run()
	os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run() (err error) {
	if b.texts, err = speed.Unpack("data", b.dir); err != nil {
		return err
	}
	for _, r := range b.races() {
		if err := b.race(r); err != nil {
			return err
		}
	}
	for _, part := range []struct {
		name    string
		measure func() error
	}{{"full", b.full}, {"longest document", b.longest}, {"60,000 notes", b.hospital}, {"matrix kernel", kernel}} {
		if !b.wants(part.name) {
			continue
		}
		if err := part.measure(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) wants(name string) bool {
	return len(b.chosen) == 0 || slices.ContainsFunc(b.chosen, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func report(name string, value float64) { fmt.Printf("%s\t%.4g\n", name, value) }

func kaiseki(args ...string) speed.Command { return slices.Concat([]string{"bin/kaiseki"}, args) }
