// Package unidic is the segmenter with one built-in model, unidic: UniDic's short words.
package unidic

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/engine"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/models"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// Model returns the built-in model.
func Model() modelfile.Builtin {
	return modelfile.Builtin{Name: "unidic", Summary: "UniDic's short words with their tags and lemmas, as in Universal Dependencies", Data: models.UniDic}
}

// New returns the plugin segmenter with this model as its default. It links no other model.
func New() sdk.Plugin { return engine.New(Model()) }

var direct = engine.NewDirect(New())

// Words returns the words of a text, without its white space. It is safe for concurrent use.
func Words(text string) []string { return direct.Words(text) }

// Tokens returns the words of a text with their attributes, such as "pos" and "lemma".
// A byte that is not UTF-8 is read as _. It is safe for concurrent use.
func Tokens(text string) *sdk.Layer { return direct.Tokens(text) }
