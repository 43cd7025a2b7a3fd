// Package treebank reads and writes the formats that list words: KNP, NTC, CoNLL-U, KyTea and MeCab.
package treebank

import (
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

// NewSyntax returns the syntax of d for a writer, or an error that names the document.
func NewSyntax(out *stream.Output, d *sdk.Document) (*juman.Syntax, error) {
	s, err := juman.NewSyntax(d)
	if err != nil {
		return nil, fmt.Errorf("document %s: %w, which this format cannot hold; use jsonl", out.Name(d), err)
	}
	return s, nil
}
