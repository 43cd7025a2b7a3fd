package score

import (
	"context"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

const devBatch = 32

// Annotator runs a model over gold's texts, on all cores, and scores the layers that
// it makes. The model gets the gold layers that it needs and, of one that it also
// makes, only the [Questions]. Gold is left as it was.
func Annotator(ctx context.Context, model sdk.Annotator, gold []*sdk.Document) (Table, error) {
	needs, makes := model.Layers()
	system := make([]*sdk.Document, len(gold))
	for i, doc := range gold {
		system[i] = &sdk.Document{Text: doc.Text}
		for _, spec := range needs {
			layer := doc.Layer(spec.Name)
			if layer == nil {
				system[i].NewLayer(spec)
				continue
			}
			if find(makes, spec.Name) >= 0 {
				system[i].SetLayer(Questions(layer))
			} else {
				system[i].SetLayer(layer.Clone())
			}
		}
	}
	batches := slices.Collect(slices.Chunk(system, devBatch))
	errs := make([]error, len(batches))
	train.Parallel(len(batches), func(i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = model.Annotate(ctx, batches[i])
		}
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	for i, doc := range system {
		if doc.Error != "" {
			return nil, fmt.Errorf("score document %d: %s", i+1, doc.Error)
		}
	}
	return corpus(gold, system, Shared(Layers(gold), makes)), nil
}

// Questions returns a copy of a gold layer without the answers that a model is to give
// about its spans: its links, the labels of a tree's links, and the attributes of frames.
func Questions(gold *sdk.Layer) *sdk.Layer {
	spec, schema := gold.Spec(), layers.Schema(gold.Spec())
	if schema.Kind == sdk.Frames {
		spec.Attributes = nil
		questions := new(sdk.Document).NewLayer(spec)
		questions.Extend(gold.Ranges())
		return questions
	}
	questions := gold.Clone()
	if questions.RemoveLinks(); schema.Kind == sdk.Tree {
		clear(questions.Strings(schema.Label))
	}
	return questions
}

// Dev returns the Dev of a train.Stage: the F1 of one metric, by [Annotator], of a
// model that reads the stage's weights. With no dev documents it returns nil.
func Dev(model sdk.Annotator, dev []*sdk.Document, metric string) func(context.Context) (float64, error) {
	if len(dev) == 0 {
		return nil
	}
	return func(ctx context.Context) (float64, error) {
		table, err := Annotator(ctx, model, dev)
		return table[metric].F1(), err
	}
}
