package plus

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochs    = sdk.Epochs(20)
	rate      = sdk.FloatOption("learning_rate", 0.003, "Adam's rate; a model that is adapted takes a tenth of it").AtLeast(0)
	width     = sdk.IntOption("width", 96, "the width of the encoder; time grows with its square").AtLeast(6).AtMost(1024)
	prune     = sdk.BoolOption("prune", true, "learn to leave out the candidates that cannot win; a model that is adapted stays as it is unless this is set")
	dropShare = sdk.FloatOption("drop_particles", 0, "the share of documents that are also read without the particles that speech leaves out").AtLeast(0).AtMost(1)

	dictionaryPath = sdk.PathOption("dictionary", "the folder of the JUMAN dictionary's CSV files, for the semantic categories and the spellings of words")
	vectorsPath    = sdk.PathOption("vectors", "pretrained word vectors in word2vec's text format, the commonest words first")
)

// Options lists what Train takes.
var Options = []sdk.Option{epochs.Option, rate.Option, width.Option, prune.Option, dropShare.Option, dictionaryPath.Option, vectorsPath.Option}

// Train learns a model, or adapts start if that is not nil. From job.Raw, which needs
// sentences and tokens, it first learns word vectors.
func Train(ctx context.Context, job sdk.Job, start *modelfile.File) (*modelfile.File, error) {
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	m, corpus, err := prepare(ctx, run, job, start)
	if err != nil {
		return nil, err
	}
	weights := start
	if start != nil {
		if weights, err = weightsOf(start); err != nil {
			return nil, err
		}
	}
	if err := m.build(nn.GrowParams(weights, sdk.Seed.Get(job.Options))); err != nil {
		return nil, err
	}
	l := newLearner(m, corpus, job)
	if start != nil {
		l.Rate /= 10
	}
	if err := l.FitAverage(ctx, run, "arguments", score.Dev(discourse.Annotator{Model: m, Given: true}, job.Dev, "pas")); err != nil {
		return nil, err
	}
	if err := m.calibrate(ctx, job); err != nil {
		return nil, err
	}
	return m.save(job.Source)
}

// prepare returns a model that lacks only its network, and the corpus as that model reads it.
func prepare(ctx context.Context, run *train.Run, job sdk.Job, start *modelfile.File) (m *model, corpus discourse.Corpus, err error) {
	m = &model{}
	var known *discourse.Schema
	if start != nil {
		if m, err = loadTables(start); err != nil {
			return nil, corpus, err
		}
		if err := m.checkAdapting(job); err != nil {
			return nil, corpus, err
		}
		known = &m.settings.Schema
	}
	if m.settings.Schema, err = discourse.SchemaOf(job, known); err != nil {
		return nil, corpus, err
	}
	job.Train = slices.Concat(job.Train, withoutParticles(job.Train, dropShare.Get(job.Options), sdk.Seed.Get(job.Options)))
	if corpus, err = discourse.ReadCorpus(job, m.settings.Schema); err != nil {
		return nil, corpus, err
	}
	if start == nil {
		m.settings.Shape, m.settings.Relations = shapeOf(width.Get(job.Options), len(corpus.Schema.Roles)), relationsOf(corpus.Documents)
	}
	if start == nil || job.Options[prune.Name] != "" {
		m.settings.Shape.Pruner = prunerWidth * count(prune.Get(job.Options))
	}
	if m.vocabulary, err = m.vocabulary.extend(corpus.Documents); err != nil {
		return nil, corpus, err
	}
	return m, corpus, m.completeLexicon(ctx, run, job)
}

func (m *model) checkAdapting(job sdk.Job) error {
	switch addsVectors := vectorsPath.Get(job.Options) != ""; {
	case len(job.Raw) > 0 || dictionaryPath.Get(job.Options) != "" && !addsVectors:
		return errors.New("a model that is adapted keeps its word vectors and its dictionary; leave out raw and the option dictionary, or train a new model")
	case addsVectors && m.lexicon.pretrained.Width() > 0:
		return errors.New("the model to start from has pretrained vectors, and keeps them; leave out the option vectors, or train a new model")
	}
	return nil
}

// withoutParticles returns copies of a share of the documents, whose tokens lack the particles that speech leaves out.
func withoutParticles(docs []*sdk.Document, share float64, seed int) (copies []*sdk.Document) {
	rng := rand.New(rand.NewPCG(uint64(seed), 1))
	for _, doc := range docs {
		if rng.Float64() >= share {
			continue
		}
		tokens, terse := doc.Layer("tokens"), doc.Clone()
		kept := terse.NewLayer(tokens.Spec())
		for token := range tokens.All() {
			if juman.Omissible(tokens, token.Index()) {
				continue
			}
			span := kept.Add(token.Start, token.End)
			for _, a := range tokens.Spec().Attributes {
				if a.Type == sdk.String {
					span.SetString(a.Name, token.String(a.Name))
				}
			}
		}
		if kept.Len() < tokens.Len() {
			copies = append(copies, terse)
		}
	}
	return copies
}

// completeLexicon gives a new model its lexicon, and any model the pretrained vectors that the job names.
func (m *model) completeLexicon(ctx context.Context, run *train.Run, job sdk.Job) (err error) {
	var d dictionary
	if folder := dictionaryPath.Get(job.Options); folder != "" {
		if d, err = readDictionary(ctx, job, folder); err != nil {
			return err
		}
	}
	pretrained := m.lexicon.pretrained
	if path := vectorsPath.Get(job.Options); path != "" {
		if pretrained, err = learn.ReadVectors(ctx, path, mostPretrained); err != nil {
			return err
		}
		pretrained.Alias(d.spellings)
	}
	if m.lexicon.lemmas == nil {
		m.lexicon, err = m.learnLexicon(ctx, run, job, d.traits)
	}
	m.lexicon.pretrained = pretrained
	return err
}

func (m *model) learnLexicon(ctx context.Context, run *train.Run, job sdk.Job, traits map[string]uint64) (l lexicon, err error) {
	if len(job.Raw) == 0 {
		return newLexicon(nil, nil, traits)
	}
	if !slices.ContainsFunc(job.Raw, func(doc *sdk.Document) bool { return doc.Layer("tokens").Len() > 0 }) {
		return l, errors.New("the raw corpus has no tokens; give it `prepare: tag` in the recipe")
	}
	raw := readRawText(slices.Concat(job.Raw, job.Train), m.settings.Schema, m.vocabulary)
	vectors, err := learnVectors(ctx, run, raw, sdk.Seed.Get(job.Options))
	if err != nil {
		return l, err
	}
	return newLexicon(raw.Words, vectors, traits)
}

// relationsOf lists the labels of a corpus's dependencies, the commonest first.
func relationsOf(docs []*discourse.Document) []string {
	counts := map[string]int{}
	for _, d := range docs {
		for _, s := range d.Sentences {
			for _, p := range s.Phrases {
				counts[p.Relation]++
			}
		}
	}
	return discourse.AppendByCount(nil, counts)
}
