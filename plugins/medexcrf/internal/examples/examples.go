// Package examples holds some invented, model-labelled sentences in the style of notes. A new model
// learns from them beside its corpus, and an adapted one is held to what it said of them before.
package examples

import (
	_ "embed"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/marked"
)

//go:embed notes.marked
var notes string

// Documents returns a document for each sentence.
func Documents() ([]*sdk.Document, error) { return marked.Parse(notes) }
