package main

import (
	"context"
	"errors"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

type example struct {
	features []int
	label    int
}

func (plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	m, examples, err := prepare(job)
	if err != nil {
		return nil, err
	}
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	_, err = train.Fit(ctx, run, train.Stage[float32]{
		Name:     variant,
		Epochs:   epochs.Get(job.Options),
		Patience: 5,
		Weights:  [][]float32{m.weights.Float32s()},
		Dev:      score.Dev(m, job.Dev, "classes with label"),
		Epoch: func(ctx context.Context, epoch train.Epoch) (float64, error) {
			loss, rate := 0.0, learningRate.Get(job.Options)
			for done, i := range epoch.Rand.Perm(len(examples)) {
				if err := ctx.Err(); err != nil {
					return 0, err
				}
				loss += m.learn(examples[i], rate)
				epoch.Progress(done, len(examples))
			}
			return loss / float64(len(examples)), nil
		},
	})
	if err != nil {
		return nil, err
	}
	table, err := score.Annotator(ctx, m, job.Dev)
	if err != nil {
		return nil, err
	}
	file := modelfile.New(name, variant, version, job.Source)
	file.Record.Scores = table.Scores()
	file.PutTensor("weights", m.weights)
	return file, file.SetSettings(m.labels)
}

// prepare returns the model to start from, with a column for every label of the corpus, and the examples.
func prepare(job sdk.Job) (*model, []example, error) {
	start := &model{}
	if job.Init != "" {
		var err error
		if start, err = load(job.Init); err != nil {
			return nil, nil, err
		}
	}
	m := &model{labels: slices.Clone(start.labels)}
	var examples []example
	unlabelled := 0
	for _, doc := range job.Train {
		for span := range doc.Layer(classes.Name).All() {
			label := span.String("label")
			if label == "" {
				unlabelled++
				continue
			}
			if !slices.Contains(m.labels, label) {
				m.labels = append(m.labels, label)
			}
			examples = append(examples, example{features(span.Text()), slices.Index(m.labels, label)})
		}
	}
	job.Unusable("spans with no label", unlabelled)
	if len(examples) == 0 || len(m.labels) < 2 {
		return nil, nil, errors.New("the corpus needs spans in the layer classes with at least two different values of label")
	}
	m.weights = tensor.New(tensor.Of(tensor.Float32), tensor.WithShape(buckets, len(m.labels)))
	if job.Init != "" {
		for bucket := range buckets {
			copy(m.row(bucket), start.row(bucket))
		}
	}
	return m, examples, nil
}
