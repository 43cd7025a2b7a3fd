// Command kaiseki-classifier gives each sentence one of the labels that it was trained on.
// It shows a trainable plugin: the sdk's classifier and model file, and a new layer.
package main

import (
	"context"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(plugin{}) }

const (
	name    = "classifier"
	variant = "softmax"
	version = 2
)

var (
	classes = sdk.LayerSpec{Name: "classes", Attributes: []sdk.Attribute{
		{Name: "label", Type: sdk.String}, {Name: "score", Type: sdk.Number},
	}}

	epochs       = sdk.Epochs(30)
	learningRate = sdk.FloatOption("learning_rate", 0.2, "AdaGrad's learning rate").AtLeast(0)

	catalog = modelfile.Catalog{Plugin: name}
)

type plugin struct{}

func (plugin) Describe() sdk.Description {
	return sdk.Description{
		Name:    name,
		Summary: "a label for each sentence, learned from your own examples",
		Variants: []sdk.Variant{{
			Name:    variant,
			Summary: "softmax regression over character n-grams",
			Needs:   []string{classes.Name},
			Options: []sdk.Option{sdk.Seed.Option, epochs.Option, learningRate.Option},
		}},
	}
}

func (plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	return load(config.Model)
}

func load(path string) (*model, error) {
	file, err := catalog.Open(path)
	if err != nil {
		return nil, err
	}
	if err := file.CheckVersion(version); err != nil {
		return nil, err
	}
	classifier, err := learn.LoadClassifier(file, "classes")
	return &model{classifier, file.Record}, err
}
