package paper

import (
	"context"
	"errors"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochsOption = sdk.Epochs(10)
	cOption      = sdk.FloatOption("c", 1, "CRF++'s C: a larger one fits the corpus more closely").AtLeast(1e-6).AtMost(1e6)

	// Options lists what training takes.
	Options = []sdk.Option{sdk.Seed.Option, epochsOption.Option, cOption.Option}
)

// adaptingGain multiplies C when a model is adapted: a correction occurs once, and must outweigh what the model learned before.
const adaptingGain = 10

// Train fills file with a new model, or with from adapted if that is not nil.
func Train(ctx context.Context, job sdk.Job, corpus []finding.Labelled, from, file *modelfile.File) error {
	templates := templatesOf(file)
	words := templates.words
	c := cOption.Get(job.Options)
	var settings settings
	var prior *crf
	if from != nil {
		old, err := Open(from)
		if err != nil {
			return err
		}
		prior, settings, c = old.crf, old.settings, c*adaptingGain
	}
	trainer := newTrainer(templates, c, prior)
	var altered, lost, further int
	for _, doc := range corpus {
		if words && doc.Layer("tokens") == nil {
			return errors.New("the variant word learns from tokens, and the corpus has none; add `prepare: tag` to the recipe")
		}
		mentions := make([]mention, len(doc.Findings))
		for i, f := range doc.Findings {
			mentions[i] = mention{Range: f.Range, Negative: f.Certainty == negative}
			if f.Subject != "" || f.Time != "" {
				further++
			}
		}
		a, l := trainer.Add(doc.Document, mentions)
		altered, lost = altered+a, lost+l
	}
	job.Unusable("findings that cut a word or cross a sentence's end (learned as the nearest span that does not)", altered)
	job.Unusable("findings that hold no word or character of their own", lost)
	job.Unusable("subjects and times, which this variant does not give", further)
	if trainer.Empty() {
		return finding.ErrNoText
	}
	if words && from == nil {
		settings.Standard = corpus[0].Layer("tokens").Spec().Standard
		for _, tag := range []string{"pos", "reading"} {
			if slices.ContainsFunc(corpus, func(doc finding.Labelled) bool { return slices.Max(append(doc.Layer("tokens").Strings(tag), "")) != "" }) {
				settings.Tags = append(settings.Tags, tag)
			}
		}
	}
	trainer.Start()
	run, err := train.NewRun(job)
	if err != nil {
		return err
	}
	// The objective is convex and the paper takes its minimum, so dev chooses nothing here.
	if _, err := train.Fit(ctx, run, train.Stage[float64]{
		Name: "crf", Epochs: epochsOption.Get(job.Options), Weights: [][]float64{trainer.Weights}, Epoch: trainer.Epoch,
	}); err != nil {
		return err
	}
	trainer.model().save(file)
	return file.SetSettings(settings)
}
