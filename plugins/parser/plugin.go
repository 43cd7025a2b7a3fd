// Package parser is the plugin parser: it gives each word a universal part of speech
// and a labelled head, so that each sentence is a tree of Universal Dependencies.
package parser

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/biaffine"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

//go:embed models/gsd.model
var gsdModel string

// Plugin is an sdk.Plugin and an sdk.Trainer.
type Plugin struct{ catalog modelfile.Catalog }

// New returns the plugin.
func New() Plugin {
	return Plugin{modelfile.Catalog{Plugin: biaffine.Plugin, Builtins: []modelfile.Builtin{
		{Name: "gsd", Summary: "UD Japanese GSD, over the words of the segmenter's model unidic", Data: gsdModel},
	}}}
}

// Describe implements sdk.Plugin.
func (p Plugin) Describe() sdk.Description {
	return sdk.Description{
		Name:    biaffine.Plugin,
		Summary: "Universal Dependencies: each word's universal part of speech, head and relation",
		Models:  p.catalog.Models(),
		Variants: []sdk.Variant{{
			Name: biaffine.Name, Summary: "a BiLSTM that scores every pair of words, and the best tree of those scores",
			Needs: []string{"sentences", "tokens"}, Options: biaffine.Options,
		}},
	}
}

// Open implements sdk.Plugin.
func (p Plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	f, err := p.catalog.Open(config.Model)
	if err != nil {
		return nil, err
	}
	model, err := biaffine.Open(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Model, err)
	}
	return model, nil
}

// Train implements sdk.Trainer. The model records its dev scores with the words and their tags given.
func (p Plugin) Train(ctx context.Context, job sdk.Job) (model sdk.Model, err error) {
	var start *modelfile.File
	if job.Init != "" {
		if start, err = p.catalog.Open(job.Init); err != nil {
			return nil, err
		}
	}
	return biaffine.Train(ctx, job, start)
}
