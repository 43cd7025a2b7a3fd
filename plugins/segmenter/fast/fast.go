// Package fast is the segmenter with one built-in model, fast: the fastest in JUMAN's standard.
package fast

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/engine"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/models"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// Model returns the built-in model.
func Model() modelfile.Builtin {
	return modelfile.Builtin{Name: "fast", Summary: "words and tags in JUMAN's standard, by the longest pattern that matches; the fastest", Data: models.Fast}
}

// New returns the plugin segmenter with this model as its default. It links no other model.
func New() sdk.Plugin { return engine.New(Model()) }

var direct = engine.NewDirect(New())

// Words returns the words of a text, without its white space. It is safe for concurrent use.
func Words(text string) []string { return direct.Words(text) }

// Tokens returns the words of a text with their attributes, such as "pos" and "lemma".
// A byte that is not UTF-8 is read as _. It is safe for concurrent use.
func Tokens(text string) *sdk.Layer { return direct.Tokens(text) }
