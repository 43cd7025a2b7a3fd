// Package drgmpas is the plugin drgm-pas: it finds the predicates of a text, the words
// that fill their cases, and phrases with their dependencies.
package drgmpas

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/drgm"
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/plus"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// A variant is one kind of model.
type variant struct {
	name, summary string
	// builtin is the trained model of the same name.
	builtin string
	// options lists what train takes, besides the seed and the standard.
	options []sdk.Option
	open    func(*modelfile.File) (discourse.Model, error)
	// train starts from a model of its own variant, or from nil.
	train func(ctx context.Context, job sdk.Job, start *modelfile.File) (*modelfile.File, error)
}

var (
	//go:embed models/drgm-plus.model
	plusModel string
	//go:embed models/drm.model
	drmModel string
	//go:embed models/drgm.model
	drgmModel string
)

// The first is the default.
var variants = []variant{
	{
		name: plus.Name, summary: "predicates, arguments in this and earlier sentences, and phrases with dependencies",
		builtin: plusModel, options: plus.Options, open: plus.Open, train: plus.Train,
	},
	{
		name: drgm.DRM.Name, summary: "the paper's deep recurrent model: arguments within a sentence, one predicate at a time",
		builtin: drmModel, options: drgm.DRM.Options(), open: drgm.DRM.Open, train: drgm.DRM.Train,
	},
	{
		name: drgm.DRGM.Name, summary: "the paper's grid model: arguments within a sentence, all its predicates at once",
		builtin: drgmModel, options: drgm.DRGM.Options(), open: drgm.DRGM.Open, train: drgm.DRGM.Train,
	},
}

var predicates = sdk.ChoiceOption("predicates", []string{"find", "given"},
	"find the predicates, or take the input's and fill in their links")

// Plugin is an sdk.Plugin and an sdk.Trainer.
type Plugin struct{ catalog modelfile.Catalog }

// New returns the plugin.
func New() Plugin {
	catalog := modelfile.Catalog{Plugin: discourse.Plugin}
	for _, v := range variants {
		catalog.Builtins = append(catalog.Builtins, modelfile.Builtin{Name: v.name, Summary: v.summary, Data: v.builtin})
	}
	return Plugin{catalog}
}

// Describe implements sdk.Plugin.
func (p Plugin) Describe() sdk.Description {
	d := sdk.Description{
		Name:    discourse.Plugin,
		Summary: "who did what to whom: predicates with their arguments, negation and modality",
		Models:  p.catalog.Models(),
		Options: []sdk.Option{predicates.Option},
	}
	for _, v := range variants {
		d.Variants = append(d.Variants, sdk.Variant{
			Name: v.name, Summary: v.summary, Needs: []string{"sentences", "tokens", "predicates"},
			Options: slices.Concat(v.options, []sdk.Option{sdk.Seed.Option, discourse.Standard.Option}),
		})
	}
	return d
}

func variantNamed(name string) (variant, error) {
	for _, v := range variants {
		if name == "" || name == v.name {
			return v, nil
		}
	}
	return variant{}, fmt.Errorf("this release has no variant %q; `kaiseki plugins %s` lists those it has", name, discourse.Plugin)
}

// Open implements sdk.Plugin.
func (p Plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	f, err := p.catalog.Open(config.Model)
	if err != nil {
		return nil, err
	}
	a, err := open(f, predicates.Get(config.Options) == "given")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Model, err)
	}
	return a, nil
}

type recorded struct {
	discourse.Annotator
	record sdk.Record
}

func (r recorded) Record() sdk.Record { return r.record }

func open(f *modelfile.File, given bool) (sdk.Annotator, error) {
	v, err := variantNamed(f.Record.Variant)
	if err != nil {
		return nil, err
	}
	model, err := v.open(f)
	if err != nil {
		return nil, err
	}
	return recorded{discourse.Annotator{Model: model, Given: given}, f.Record}, nil
}

// Train implements sdk.Trainer. The model records its dev scores with the predicates given.
func (p Plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	start, err := p.startingModel(job)
	if err != nil {
		return nil, err
	}
	if start != nil {
		job.Variant = start.Record.Variant
	}
	v, err := variantNamed(job.Variant)
	if err != nil {
		return nil, err
	}
	job.Variant = v.name
	f, err := v.train(ctx, job, start)
	if err != nil {
		return nil, err
	}
	if len(job.Dev) == 0 {
		return f, nil
	}
	saved, err := open(f, true)
	if err != nil {
		return nil, err
	}
	table, err := score.Annotator(ctx, saved, job.Dev)
	if err != nil {
		return nil, err
	}
	f.Record.Scores = table.Scores()
	return f, nil
}

func (p Plugin) startingModel(job sdk.Job) (start *modelfile.File, err error) {
	if job.Init != "" {
		start, err = p.catalog.Open(job.Init)
	}
	if start != nil && job.Variant != "" && job.Variant != start.Record.Variant {
		return nil, fmt.Errorf("the model to start from is a %s, so it cannot become a %s; leave the variant out", start.Record.Variant, job.Variant)
	}
	return start, err
}
