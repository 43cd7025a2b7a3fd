package drgm

import (
	"context"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochs      = sdk.Epochs(50)
	patience    = sdk.IntOption("patience", 10, "stop after this many epochs without a better dev F1; 0 never stops early").AtLeast(0)
	residual    = sdk.BoolOption("residual", true, "add each layer's input to its output")
	l2          = sdk.FloatOption("l2", 0.0005, "the weight of the L2 penalty, beside the mean loss of a sentence").AtLeast(0)
	rate        = sdk.FloatOption("learning_rate", 0.001, "Adam's rate; a model that is adapted takes a tenth of it").AtLeast(0)
	anneal      = sdk.BoolOption("anneal", false, "let the rate fall in a line to zero over the epochs, which the paper does not")
	wordDropout = sdk.FloatOption("word_dropout", 0, "read a word seen n times as unknown with a chance of this / (this + n); the paper has 0").AtLeast(0)
	dropout     = sdk.FloatOption("dropout", 0, "the share of each layer's input that is hidden in training; the paper has 0").AtLeast(0).AtMost(0.9)
)

func (v Variant) layersOption() sdk.TypedOption[int] {
	return sdk.IntOption("layers", v.layers, "the number of GRU layers").AtLeast(1).AtMost(mostLayers)
}

// Options lists what Train takes.
func (v Variant) Options() []sdk.Option {
	return []sdk.Option{
		v.layersOption().Option, residual.Option, epochs.Option, patience.Option, l2.Option, rate.Option, anneal.Option, wordDropout.Option,
		dropout.Option,
	}
}

const (
	finderEpochs = 3
	finderBatch  = 16
	finderRate   = 8 // times the labeller's
)

// Train learns a model, or adapts start if that is not nil: first the paper's network, and then the finder of predicates.
func (v Variant) Train(ctx context.Context, job sdk.Job, start *modelfile.File) (*modelfile.File, error) {
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	m, corpus, err := v.prepare(job, start)
	if err != nil {
		return nil, err
	}
	known := m.words.size()
	m.extendVocabularies(corpus)
	seed := sdk.Seed.Get(job.Options)
	forLabeller, forFinder := nn.AdaptParams(start, seed), nn.AdaptParams(start, seed+1)
	m.build(forLabeller, forFinder)
	m.labeller.dropout = dropout.Get(job.Options)
	for _, params := range []*nn.Params{forLabeller, forFinder} {
		if err := params.Err(); err != nil {
			return nil, err
		}
	}
	learningRate := rate.Get(job.Options)
	if start != nil {
		learningRate /= 10
		// A new word starts as what the model took it for.
		for id := known; id < m.words.size(); id++ {
			copy(m.labeller.words.Row(id), m.labeller.words.Row(unknown))
		}
	}
	sentences := m.read(corpus)
	job.Unusable("slots whose arguments are all in another sentence", countUnreachable(sentences, m.labeller.roles))

	arguments := stage{
		name: "arguments", params: forLabeller, learn: m.labeller.learn, sentences: withPredicates(sentences),
		epochs: epochs.Get(job.Options), patience: patience.Get(job.Options), batch: v.batch,
		rate: learningRate, anneal: anneal.Get(job.Options), l2: l2.Get(job.Options),
		hidden: hidingChances(sentences, m.words.size(), wordDropout.Get(job.Options)),
	}
	if err := arguments.fit(ctx, run, score.Dev(discourse.Annotator{Model: m, Given: true}, job.Dev, "pas")); err != nil {
		return nil, err
	}
	predicates := stage{
		name: "predicates", params: forFinder, learn: m.finder.learn, sentences: sentences,
		epochs: min(finderEpochs, arguments.epochs), batch: finderBatch,
		rate: finderRate * learningRate, anneal: true, hidden: arguments.hidden,
	}
	if err := predicates.fit(ctx, run, score.Dev(discourse.Annotator{Model: m}, job.Dev, "predicates")); err != nil {
		return nil, err
	}
	return m.save(job.Source, forLabeller, forFinder)
}

// prepare returns a model with its settings and any vocabularies that it starts from, and the corpus.
func (v Variant) prepare(job sdk.Job, start *modelfile.File) (*model, []*discourse.Document, error) {
	asked := settings{Layers: v.layersOption().Get(job.Options), Residual: residual.Get(job.Options)}
	m := &model{variant: v, settings: asked}
	var has *discourse.Schema
	if start != nil {
		var err error
		if m, err = v.loadTables(start); err != nil {
			return nil, nil, err
		}
		kept := m.settings
		if job.Options["layers"] != "" && asked.Layers != kept.Layers || job.Options[residual.Name] != "" && asked.Residual != kept.Residual {
			return nil, nil, fmt.Errorf("the model to start from has layers=%d and residual=%t, and keeps them; leave those options out, or train a new model", kept.Layers, kept.Residual)
		}
		has = &kept.Schema
	}
	schema, err := discourse.SchemaOf(job, has)
	if err != nil {
		return nil, nil, err
	}
	if has != nil {
		schema.Roles = has.Roles
	}
	m.settings.Schema = discourse.Schema{Standard: schema.Standard, Roles: schema.Roles}
	corpus, err := discourse.ReadCorpus(job, m.settings.Schema)
	return m, corpus.Documents, err
}

func countUnreachable(sentences []*sentence, roles int) (count int) {
	for _, s := range sentences {
		for _, p := range s.Predicates {
			for role := range roles {
				if _, ok := s.answer(&p, role); !ok && p.Has(role) {
					count++
				}
			}
		}
	}
	return count
}
