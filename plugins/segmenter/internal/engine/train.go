package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/casual"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/respell"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/spell"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	dictionary    = sdk.PathOption("dictionary", "the folder of the .csv files of the JUMAN dictionary or of UniDic, whose words go into the model")
	standard      = sdk.StringOption("standard", "", "the name of the corpus's word standard, such as juman, where its format does not say")
	trainTags     = sdk.BoolOption("tags", true, "also learn the attributes of the corpus's tokens")
	respellCorpus = sdk.BoolOption("respell", false, "also learn from copies of the corpus in kana and in casual speech; needs JUMAN's tags and readings")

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
	a := newAnnotator("", t.output)
	a.cutter = c
	return score.Dev(a, t.Dev, "words")
}

func (p plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	t := &training{Job: job}
	v, err := t.start(p)
	if err != nil {
		return nil, err
	}
	hasTags := trainTags.Get(t.Options) && (len(t.corpus.Attributes) > 0 || t.base != nil && t.base.speller != nil)
	if v.usesLexicon || hasTags {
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
	if hasTags {
		a.setSpeller(t.newSpeller())
		a.speller.Save(t.output)
	}
	if hasTags && a.patterns == nil {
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
func (t *training) start(p plugin) (v variant, err error) {
	baseVariant, baseStandard := "", ""
	if t.Init != "" {
		file, err := p.openModel(t.Init)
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
	t.output = modelfile.New(name, v.Name, version, t.Source)
	modelfile.Put(t.output, standardArray, []byte(cmp.Or(t.corpus.Standard, standard.Get(t.Options), baseStandard)))
	if t.base != nil && t.base.marksKana || respellCorpus.Get(t.Options) {
		modelfile.Put(t.output, kanaArray, []uint8{1})
	}
	t.run, err = train.NewRun(t.Job)
	return v, err
}

func (t *training) buildLexicon(ctx context.Context) (err error) {
	sources := lexicon.Sources{Corpus: t.corpus, Dictionary: dictionary.Get(t.Options), Unusable: t.Unusable}
	if t.base != nil {
		sources.Base = t.base.lexicon
	}
	if respellCorpus.Get(t.Options) {
		sources.Augment = func(readingOf func(string) string) []*corpus.Sentence {
			return respell.Copies(t.corpus.Sentences, readingOf, sdk.Seed.Get(t.Options))
		}
	}
	t.Report(sdk.Progress{Stage: "lexicon"})
	if t.lexicon, err = lexicon.Build(ctx, sources); err != nil {
		return err
	}
	t.lexicon.Save(t.output)
	for i := 0; t.output.Has(kanaArray) && i < len(t.corpus.Sentences); i++ {
		casual.MarkKana(&t.corpus.Sentences[i].Text)
	}
	return nil
}

// newSpeller returns one for the attributes of the base model and of the corpus. The first to have readings decides their script.
func (t *training) newSpeller() *spell.Speller {
	var names []string
	katakana := readsInKatakana(t.corpus)
	if t.base != nil && t.base.speller != nil {
		if names = t.base.speller.Names(); slices.Contains(names, "reading") {
			katakana = t.base.speller.Katakana
		}
	}
	for _, name := range t.lexicon.Attributes {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return spell.New(t.lexicon.Lexicon, names, katakana)
}

func readsInKatakana(c *corpus.Corpus) bool {
	balance := 0
	for _, s := range c.Sentences {
		for _, w := range s.Words {
			if strings.ContainsFunc(w.Reading, func(r rune) bool { return text.TypeOf(r) == text.Hiragana }) {
				balance--
			} else if strings.Map(lexicon.Hiragana, w.Reading) != w.Reading {
				balance++
			}
		}
	}
	return balance > 0
}

// trainTagger gives the output, and the annotator that has its cutter, a tagger.
func (t *training) trainTagger(ctx context.Context, a *annotator) error {
	var c cutting
	job := tagger.Job{
		Run: t.run, Corpus: t.corpus, Lexicon: t.lexicon, Epochs: min(taggerEpochs, sdk.Epochs(taggerEpochs).Get(t.Options)),
		Words: func(s *corpus.Sentence) []lexicon.Word {
			c.findCuts(a.cutter, []text.Normalized{s.Text})
			for i, gap := range s.Gaps {
				if gap != corpus.Unknown {
					c.cuts[0][i] = gap == corpus.Boundary
				}
			}
			return c.appendWords(nil, &s.Text, c.cuts[0])
		},
		DevOf: func(learning *tagger.Tagger) func(context.Context) (float64, error) {
			a.tagger = learning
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
