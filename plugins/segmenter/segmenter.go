// Package segmenter is the plugin that finds sentences and words, and gives each word its tags, lemma, reading and normal form.
//
// It has all four built-in models. For a smaller program, import the package of one model, such as [fast].
package segmenter

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/fast"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/engine"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/neural"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/pointwise"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/unidic"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// New returns the plugin, which is also an [sdk.Trainer].
func New() sdk.Plugin {
	return engine.New(pointwise.Model(), neural.Model(), fast.Model(), unidic.Model())
}

// Words returns the words of a text by the default model, without its white space. It is safe for concurrent use.
func Words(text string) []string { return pointwise.Words(text) }

// Tokens returns the words of a text by the default model, with their attributes, such as "pos" and "lemma".
// A byte that is not UTF-8 is read as _. It is safe for concurrent use.
func Tokens(text string) *sdk.Layer { return pointwise.Tokens(text) }
