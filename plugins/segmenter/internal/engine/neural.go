package engine

import (
	"context"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/neural"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

var beam = sdk.IntOption("beam", 1, "how many segmentations a neural model keeps as it reads; 1 is the paper's search").AtLeast(1).AtMost(64)

var neuralVariant = variant{
	Variant: sdk.Variant{
		Name:    "neural",
		Summary: "the paper's network, which chooses one word after another; pre-trains on a raw corpus if given one",
		Options: neural.Options,
	},
	load: func(f *modelfile.File, a *annotator) (err error) {
		a.cutter, err = neural.Load(f)
		return err
	},
	train: trainNeural,
}

func setBeam(c cutter, options sdk.Values) {
	if m, ok := c.(*neural.Model); ok {
		m.Beam = beam.Get(options)
	}
}

func trainNeural(ctx context.Context, t *training) error {
	job := neural.Job{
		Job: t.Job, Run: t.run, Corpus: t.corpus,
		Score: func(m *neural.Model) func(context.Context) (float64, error) { return t.devWords(m) },
	}
	if t.base != nil {
		job.Base = t.base.cutter.(*neural.Model)
	}
	model, err := neural.Train(ctx, job)
	if err != nil {
		return err
	}
	return model.Save(t.output)
}
