// Package neural is the segmenter with one built-in model, neural: the paper's network.
package neural

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/engine"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/models"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/pointwise"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// Model returns the built-in model.
func Model() modelfile.Builtin {
	return modelfile.Builtin{Name: "neural", Summary: "the paper's network, which chooses one word after another; its tags are pointwise's", Data: models.Neural}
}

// New returns the plugin segmenter with this model as its default. It links pointwise too, for its tags.
func New() sdk.Plugin { return engine.New(Model(), pointwise.Model()) }

var direct = engine.NewDirect(New())

// Words returns the words of a text, without its white space. It is safe for concurrent use.
func Words(text string) []string { return direct.Words(text) }

// Tokens returns the words of a text with their attributes, such as "pos" and "lemma".
// A byte that is not UTF-8 is read as _. It is safe for concurrent use.
func Tokens(text string) *sdk.Layer { return direct.Tokens(text) }
