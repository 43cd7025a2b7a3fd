package biaffine

import (
	"context"
	"errors"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochs   = sdk.Epochs(20)
	rate     = sdk.FloatOption("learning_rate", 0.005, "Adam's highest rate; a model that is adapted takes a fifth of it").AtLeast(0)
	width    = sdk.IntOption("width", 96, "the width of each direction of the encoder; time grows with its square").AtLeast(4).AtMost(1024)
	depth    = sdk.IntOption("layers", 2, "the layers of the encoder").AtLeast(1).AtMost(8)
	vectors  = sdk.PathOption("vectors", "word vectors in word2vec's text format, the commonest words first")
	standard = sdk.StringOption("standard", "", "the word standard of the corpus, such as unidic; the model then refuses tokens of another")
)

// Options lists what Train takes.
var Options = []sdk.Option{epochs.Option, rate.Option, width.Option, depth.Option, vectors.Option, standard.Option, sdk.Seed.Option}

const (
	// maxVectors bounds the words that are taken from a file of vectors, and so the model's size.
	maxVectors = 150_000
	shards     = 2
	decay      = 0.1
	// A step learns from about this many words, or from fewer when an epoch would have under minSteps.
	stepWords = 700
	minSteps  = 24
	// tagNoise is the chance that a word is given the tags of another occurrence of its form, as a tagger's mistakes are.
	tagNoise = 0.15
)

// Train learns a model, or adapts start if that is not nil.
func Train(ctx context.Context, job sdk.Job, start *modelfile.File) (*modelfile.File, error) {
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	m, params, err := startingModel(ctx, job, start)
	if err != nil {
		return nil, err
	}
	c, err := m.readCorpus(job)
	if err != nil {
		return nil, err
	}
	if err := m.build(params); err != nil {
		return nil, err
	}
	schedule := nn.Schedule[*example]{
		Adam: nn.NewAdam(params, 0), Examples: c.examples, Learn: m.learn, Length: func(e *example) int { return len(e.entries) },
		Epochs: epochs.Get(job.Options), Steps: max(c.words/stepWords, minSteps), Shards: shards, Rate: rate.Get(job.Options),
	}
	schedule.Adam.Beta2, schedule.Adam.Decay, schedule.Adam.Clip = 0.98, decay, 300
	if start != nil {
		schedule.Rate /= 5
	}
	stage := train.Stage[float32]{Name: "trees", Epochs: schedule.Epochs, Epoch: schedule.Epoch, Dev: score.Dev(m, job.Dev, "las")}
	if _, err := schedule.Adam.Fit(ctx, run, stage); err != nil {
		return nil, err
	}
	return m.saveWithScores(ctx, job)
}

// startingModel returns a model that lacks its corpus's words and labels and its network, and the weights to build that from.
func startingModel(ctx context.Context, job sdk.Job, start *modelfile.File) (m *Model, params *nn.Params, err error) {
	path, seed := vectors.Get(job.Options), sdk.Seed.Get(job.Options)
	switch {
	case len(job.Raw) > 0:
		return nil, nil, errors.New("the parser learns nothing from raw text; leave it out, and give word vectors with the option vectors")
	case start != nil && path != "":
		return nil, nil, errors.New("a model that is adapted keeps its word vectors; leave out the option vectors, or train a new model")
	case start != nil:
		m, weights, err := load(start)
		return m, nn.GrowParams(weights, seed), err
	}
	m = &Model{settings: settings{Width: width.Get(job.Options), Layers: depth.Get(job.Options)}}
	if path != "" {
		m.vocabulary.vectors, err = learn.ReadVectors(ctx, path, maxVectors)
	}
	return m, nn.NewParams(seed), err
}

// saveWithScores records the dev scores of the model as it is stored, which is in int8.
func (m *Model) saveWithScores(ctx context.Context, job sdk.Job) (*modelfile.File, error) {
	f, err := m.save(job.Source)
	if err != nil {
		return nil, err
	}
	saved, err := Open(f)
	if err != nil {
		return nil, err
	}
	table, err := score.Annotator(ctx, saved, job.Dev)
	f.Record.Scores = table.Scores()
	return f, err
}

// learn adds the losses of some examples to a tape.
func (m *Model) learn(t *nn.Tape, examples []*example) {
	var b batch
	var choices, heads, tags, relations []int
	for _, e := range examples {
		first := len(b.words)
		for i, word := range e.entries {
			if t.Rand().Float64() < tagNoise {
				word = e.homographs[i][t.Rand().IntN(len(e.homographs[i]))]
			}
			b.entries, b.words, choices = append(b.entries, word), append(b.words, first+i), append(choices, len(e.entries))
			if heads = append(heads, -1); e.heads[i] >= 0 {
				heads[first+i] = first + e.heads[i]
			}
		}
		b.lengths, tags, relations = append(b.lengths, len(e.entries)), append(tags, e.tags...), append(relations, e.relations...)
	}
	states := m.network.encode(t, b)
	arcs, row := t.GroupSoftmax(m.network.scoreArcs(t, states, b.lengths), choices), 0
	for _, e := range examples {
		for _, head := range e.heads {
			if head >= 0 {
				t.LogLoss(arcs, 0, 1, row+head)
			}
			row += len(e.heads)
		}
	}
	tagScores, relationScores := m.network.label(t, states, heads)
	t.CrossEntropy(tagScores, tags, 1)
	t.CrossEntropy(relationScores, relations, 1)
}
