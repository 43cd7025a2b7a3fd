package segmenter

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	dictionary = sdk.PathOption("dictionary", "the folder of the JUMAN dictionary's .csv files, whose words go into the model")
	standard   = sdk.StringOption("standard", "", "the name of the corpus's word standard, such as juman, where its format does not say")
	trainTags  = sdk.BoolOption("tags", true, "also learn the attributes of the corpus's tokens")

	sharedTrainingOptions = []sdk.Option{sdk.Seed.Option, dictionary.Option, standard.Option, trainTags.Option}
)

// taggerEpochs is the most that the tagger gains from, however many a cutter is given.
const taggerEpochs = 4

// A training is a job as a variant sees it.
type training struct {
	sdk.Job
	run    *train.Run
	corpus *corpus.Corpus
	// lexicon is nil when neither the variant nor a tagger needs one.
	lexicon *lexicon.Trained
	// base is the model to start from, of the same variant, or nil.
	base   *annotator
	output *modelfile.File
}

// devWords returns the Dev of a stage that trains a cutter, or nil when there are no dev documents.
func (t *training) devWords(c cutter) func(context.Context) (float64, error) {
	return score.Dev(&annotator{cutter: c, tokens: sdk.LayerSpec{Name: "tokens"}}, t.Dev, "words")
}

func (plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	t := &training{Job: job}
	v, err := t.start()
	if err != nil {
		return nil, err
	}
	hasTagger := trainTags.Get(t.Options) && (len(t.corpus.Attributes) > 0 || t.base != nil && t.base.tagger != nil)
	if v.usesLexicon || hasTagger {
		if err := t.buildLexicon(ctx); err != nil {
			return nil, err
		}
	}
	if err := v.train(ctx, t); err != nil {
		return nil, err
	}
	a, err := load(t.output, false)
	if err != nil {
		return nil, err
	}
	if hasTagger {
		if err := t.trainTagger(ctx, a); err != nil {
			return nil, err
		}
	}
	if len(t.Dev) > 0 {
		table, err := score.Annotator(ctx, a, t.Dev)
		if err != nil {
			return nil, err
		}
		t.output.Record.Scores = table.Scores()
	}
	return t.output, nil
}

// start reads the job's corpus and the model to start from, and returns the variant to train.
func (t *training) start() (v variant, err error) {
	baseVariant, baseStandard := "", ""
	if t.Init != "" {
		file, err := openModel(t.Init)
		if err != nil {
			return v, err
		}
		if t.base, err = load(file, true); err != nil {
			return v, fmt.Errorf("%s: %w", t.Init, err)
		}
		baseVariant, baseStandard = file.Record.Variant, t.base.tokens.Standard
	}
	if v, err = findVariant(cmp.Or(t.Variant, baseVariant, variants[0].Name)); err != nil {
		return v, err
	}
	if t.base != nil && baseVariant != v.Name {
		return v, fmt.Errorf("%s is a %s model, so it cannot start a %s one; leave the variant out", t.Init, baseVariant, v.Name)
	}
	if t.corpus, err = corpus.Read(t.Job); err != nil {
		return v, err
	}
	t.output = modelfile.New(name, v.Name, v.version, t.Source)
	modelfile.Put(t.output, standardArray, []byte(cmp.Or(t.corpus.Standard, standard.Get(t.Options), baseStandard)))
	t.run, err = train.NewRun(t.Job)
	return v, err
}

func (t *training) buildLexicon(ctx context.Context) (err error) {
	sources := lexicon.Sources{Corpus: t.corpus, Dictionary: dictionary.Get(t.Options), Unusable: t.Unusable}
	if t.base != nil {
		sources.Base = t.base.lexicon
	}
	t.Report(sdk.Progress{Stage: "lexicon"})
	if t.lexicon, err = lexicon.Build(ctx, sources); err != nil {
		return err
	}
	t.lexicon.Save(t.output)
	return nil
}

// trainTagger gives the output, and the annotator that has its cutter, a tagger.
func (t *training) trainTagger(ctx context.Context, a *annotator) error {
	var c cutting
	job := tagger.Job{
		Run: t.run, Corpus: t.corpus, Lexicon: t.lexicon, Epochs: min(taggerEpochs, sdk.Epochs(taggerEpochs).Get(t.Options)),
		Words: func(s *corpus.Sentence) []tagger.Word {
			c.findCuts(a.cutter, []text.Normalized{s.Text})
			for i, gap := range s.Gaps {
				if gap != corpus.Unknown {
					c.cuts[0][i] = gap == corpus.Boundary
				}
			}
			var words []tagger.Word
			for _, w := range c.appendWords(nil, &s.Text, c.cuts[0]) {
				words = append(words, tagger.Word{Start: int(w.start), End: int(w.end)})
			}
			return words
		},
		DevOf: func(learning *tagger.Tagger) func(context.Context) (float64, error) {
			a.setTagger(learning)
			return score.Dev(a, t.Dev, "pos")
		},
	}
	if t.base != nil {
		job.Base = t.base.tagger
	}
	learned, err := tagger.Train(ctx, job)
	if err != nil {
		return err
	}
	learned.Save(t.output)
	return nil
}
