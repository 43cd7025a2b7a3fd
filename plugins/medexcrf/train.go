package medexcrf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/paper"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/plus"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

func trainModel(ctx context.Context, job sdk.Job) (file *modelfile.File, err error) {
	variant := cmp.Or(job.Variant, plus.Name)
	var from *modelfile.File
	if job.Init != "" {
		if from, err = openModel(job.Init); err != nil {
			return nil, err
		}
		if variant = from.Record.Variant; job.Variant != "" && job.Variant != variant {
			return nil, fmt.Errorf("%s is a %s model, and cannot start a %s one; leave out the variant", job.Init, variant, job.Variant)
		}
	}
	corpus := finding.ReadCorpus(job.Train, job.Unusable)
	if !slices.ContainsFunc(corpus, func(doc finding.Labelled) bool { return len(doc.Findings) > 0 || from != nil && doc.Text != "" }) {
		return nil, errors.New("the training corpus has no findings to learn from")
	}
	file = modelfile.New(pluginName, variant, modelVersion, job.Source)
	switch variant {
	case plus.Name:
		err = plus.Train(ctx, job, corpus, func(model finding.Model, metric string) func(context.Context) (float64, error) {
			return score.Dev(newAnnotator(model, nil), job.Dev, metric)
		}, from, file)
	case paper.Char, paper.Word:
		err = paper.Train(ctx, job, corpus, from, file)
	default:
		err = unknownVariant(variant)
	}
	if err != nil {
		return nil, err
	}
	coder, _, err := openCoder(cmp.Or(from, file), sdk.Config{})
	if err != nil {
		return nil, err
	}
	coder.Learn(job.Train)
	if coder.Corrections.Save(file); len(job.Dev) == 0 {
		return file, nil
	}
	trained, err := openAnnotator(file, sdk.Config{})
	if err != nil {
		return nil, err
	}
	scores, err := score.Annotator(ctx, trained, job.Dev)
	file.Record.Scores = scores.Scores()
	return file, err
}
