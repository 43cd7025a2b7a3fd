// Command results makes docs/results.md and its plots, by driving the real programs. From the repository's root:
//
//	go run ./tools/results train [PREFIX...]   run the experiments, or those whose names start so
//	go run ./tools/results score [MODEL...]    score the built-in models
//	go run ./tools/results measure [PREFIX...] time them, on a quiet machine
//	go run ./tools/results render              only write the page again
//
// The first three need data/, record their numbers in measured.json, and then render.
// Trained models stay in cache/, so train takes up where it stopped.
package main

import (
	"errors"
	"log"
	"os"
)

// Paths are from the repository's root.
const (
	recordPath = "tools/results/measured.json"
	cacheDir   = "tools/results/cache"
	docsDir    = "docs"
)

func main() {
	log.SetFlags(log.Ltime)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	var err error
	switch {
	case len(args) > 0 && args[0] == "train":
		err = train(args[1:])
	case len(args) > 0 && args[0] == "score":
		err = scoreBuiltins(args[1:])
	case len(args) > 0 && args[0] == "measure":
		err = measure(args[1:])
	case len(args) != 1 || args[0] != "render":
		err = errors.New("usage: go run ./tools/results {train [PREFIX...] | score [MODEL...] | measure [PREFIX...] | render}")
	}
	if err != nil {
		return err
	}
	r, err := readRecord(recordPath)
	if err != nil {
		return err
	}
	return render(r, docsDir)
}
