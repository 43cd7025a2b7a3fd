package engine

import (
	"context"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/pointwise"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

var (
	pointwiseEpochs = sdk.Epochs(6)
	lattice         = sdk.BoolOption("lattice", true, "judge doubtful gaps again by the words that they make; false judges each gap alone, as KyTea does")
)

var pointwiseVariant = variant{
	Variant: sdk.Variant{
		Name:    "pointwise",
		Summary: "a linear model of each gap between characters; learns from partly annotated sentences too",
		Options: []sdk.Option{pointwiseEpochs.Option, lattice.Option, respellCorpus.Option},
	},
	usesLexicon: true,
	load: func(f *modelfile.File, a *annotator) (err error) {
		a.cutter, err = pointwise.Load(f, a.lexicon)
		return err
	},
	train: trainPointwise,
}

func trainPointwise(ctx context.Context, t *training) error {
	job := pointwise.Job{
		Job: t.Job, Run: t.run, Corpus: t.corpus, Lexicon: t.lexicon, Epochs: pointwiseEpochs.Get(t.Options), Lattice: lattice.Get(t.Options),
		DevOf: func(m *pointwise.Model) func(context.Context) (float64, error) { return t.devWords(m) },
	}
	if t.base != nil {
		job.Base = t.base.cutter.(*pointwise.Model)
	}
	model, err := pointwise.Train(ctx, job)
	if err != nil {
		return err
	}
	model.Save(t.output)
	return nil
}
