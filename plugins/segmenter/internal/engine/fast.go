package engine

import (
	"context"
	"errors"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/patterns"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

var fastVariant = variant{
	Variant: sdk.Variant{
		Name:    "fast",
		Summary: "patterns that each give the next word and its tags; learns from a raw corpus too, once another model has tagged it",
		Options: []sdk.Option{sdk.Epochs(1).Option, respellCorpus.Option},
	},
	usesLexicon: true,
	load: func(f *modelfile.File, a *annotator) (err error) {
		a.patterns, err = patterns.Load(f, a.lexicon)
		return err
	},
	train: trainFast,
}

func trainFast(ctx context.Context, t *training) error {
	if t.base != nil {
		return errors.New("a fast model cannot be adapted; adapt pointwise, and train a fast model on raw text that it has tagged")
	}
	model, err := patterns.Train(ctx, patterns.Job{Job: t.Job, Corpus: t.corpus, Lexicon: t.lexicon})
	if err != nil {
		return err
	}
	model.Save(t.output)
	return nil
}
