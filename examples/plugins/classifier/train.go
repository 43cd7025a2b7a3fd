package main

import (
	"context"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

func (plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	options := learn.Options[learn.Classifier]{
		Name:    variant,
		Epochs:  epochs.Get(job.Options),
		Rate:    float32(learningRate.Get(job.Options)),
		Dropout: 0.3,
	}
	if job.Init != "" {
		start, err := load(job.Init)
		if err != nil {
			return nil, err
		}
		options.Init = start.classifier
	}
	if len(job.Dev) > 0 {
		options.Patience, options.Dev = 5, func(ctx context.Context, c *learn.Classifier) (float64, error) {
			return score.Dev(&model{classifier: c}, job.Dev, "classes with label")(ctx)
		}
	}
	classifier, err := learn.TrainClassifier(ctx, run, examples(job), options)
	if err != nil {
		return nil, err
	}
	table, err := score.Annotator(ctx, &model{classifier: classifier}, job.Dev)
	if err != nil {
		return nil, err
	}
	file := modelfile.New(name, variant, version, job.Source)
	file.Record.Scores = table.Scores()
	classifier.Save(file, "classes")
	return file, nil
}

func examples(job sdk.Job) (all []learn.Example) {
	unlabelled := 0
	for _, doc := range job.Train {
		for span := range doc.Layer(classes.Name).All() {
			if label := span.String("label"); label != "" {
				all = append(all, learn.Example{Features: features(span.Text()), Label: label})
			} else {
				unlabelled++
			}
		}
	}
	job.Unusable("spans with no label", unlabelled)
	return all
}
