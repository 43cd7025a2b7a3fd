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
