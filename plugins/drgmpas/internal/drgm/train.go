package drgm

import (
	"context"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochs   = sdk.Epochs(50)
	patience = sdk.IntOption("patience", 10, "stop after this many epochs without a better dev F1; 0 never stops early").AtLeast(0)
	residual = sdk.BoolOption("residual", true, "add each layer's input to its output")
	l2       = sdk.FloatOption("l2", 0.0005, "the weight of the L2 penalty, beside the mean loss of a sentence").AtLeast(0)
	rate     = sdk.FloatOption("learning_rate", 0.001, "Adam's rate; a model that is adapted takes a tenth of it").AtLeast(0)
)

func (v Variant) layersOption() sdk.TypedOption[int] {
	return sdk.IntOption("layers", v.layers, "the number of GRU layers").AtLeast(1).AtMost(mostLayers)
}

// Options lists what Train takes.
func (v Variant) Options() []sdk.Option {
	return []sdk.Option{v.layersOption().Option, residual.Option, epochs.Option, patience.Option, l2.Option, rate.Option}
}

const (
	finderEpochs = 6
	finderBatch  = 16
	finderRate   = 3 // times the labeller's
	// The paper's batches are so small that more shards would cost more than they share.
	shards = 2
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
	job.Unusable("slots whose arguments are all in another sentence", countUnreachable(sentences))

	adam := nn.NewAdam(forLabeller, learningRate)
	adam.L2 = l2.Get(job.Options)
	if _, err := adam.Fit(ctx, run, train.Stage[float32]{
		Name: "arguments", Epochs: epochs.Get(job.Options), Patience: patience.Get(job.Options),
		Epoch: epochOf(adam, withPredicates(sentences), v.batch, m.labeller.learn),
		Dev:   score.Dev(discourse.Annotator{Model: m, Given: true}, job.Dev, "pas"),
	}); err != nil {
		return nil, err
	}
	adam = nn.NewAdam(forFinder, finderRate*learningRate)
	if _, err := adam.Fit(ctx, run, train.Stage[float32]{
		Name: "predicates", Epochs: min(finderEpochs, epochs.Get(job.Options)),
		Epoch: epochOf(adam, sentences, finderBatch, m.finder.learn),
		Dev:   score.Dev(discourse.Annotator{Model: m}, job.Dev, "predicates"),
	}); err != nil {
		return nil, err
	}
	return m.save(job.Source, forLabeller, forFinder)
}

// prepare returns a model with its settings and any vocabularies that it starts from, and the corpus.
func (v Variant) prepare(job sdk.Job, start *modelfile.File) (*model, []*discourse.Document, error) {
	asked := settings{Layers: v.layersOption().Get(job.Options), Residual: residual.Get(job.Options)}
	m := &model{variant: v, settings: asked}
	var schema *discourse.Schema
	if start != nil {
		var err error
		if m, err = v.loadTables(start); err != nil {
			return nil, nil, err
		}
		has := m.settings
		if job.Options["layers"] != "" && asked.Layers != has.Layers || job.Options[residual.Name] != "" && asked.Residual != has.Residual {
			return nil, nil, fmt.Errorf("the model to start from has layers=%d and residual=%t, and keeps them; leave those options out, or train a new model", has.Layers, has.Residual)
		}
		schema = &has.Schema
	}
	corpus, err := discourse.ReadCorpus(job, schema)
	m.settings.Schema = discourse.Schema{Standard: corpus.Schema.Standard}
	return m, corpus.Documents, err
}

func countUnreachable(sentences []*sentence) (count int) {
	for _, s := range sentences {
		for _, p := range s.Predicates {
			for _, slot := range p.Slots {
				if _, ok := s.answer(slot); !ok && len(slot) > 0 {
					count++
				}
			}
		}
	}
	return count
}

// epochOf returns a pass over the sentences in shuffled batches, whose loss is the mean of a sentence's.
func epochOf(adam *nn.Adam, sentences []*sentence, size int, learn func(*nn.Tape, []*sentence, float32)) func(context.Context, train.Epoch) (float64, error) {
	return func(ctx context.Context, e train.Epoch) (loss float64, err error) {
		order, done := slices.Clone(sentences), 0
		e.Rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for batch := range slices.Chunk(order, size) {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			parts := slices.Collect(slices.Chunk(batch, size/shards))
			loss += adam.Step(e.Rand, len(parts), func(shard int, t *nn.Tape) { learn(t, parts[shard], 1/float32(size)) })
			done += len(batch)
			e.Progress(done, len(order))
		}
		return loss * float64(size) / float64(len(order)), nil
	}
}
