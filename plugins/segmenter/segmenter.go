// Package segmenter is the plugin that finds sentences and words, and gives each word its tags, lemma, reading and normal form.
//
// It has all the built-in models. For a smaller program, import the package of one model, such as [unidic].
package segmenter

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/engine"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/neural"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/pointwise"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/unidic"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// New returns the plugin, which is also an [sdk.Trainer].
func New() sdk.Plugin {
	return engine.New(pointwise.Model(), neural.Model(), unidic.Model())
}
