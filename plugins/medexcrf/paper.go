package medexcrf

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/chain"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	paperEpochs = sdk.Epochs(10)
	cOption     = sdk.FloatOption("c", 1, "CRF++'s C: a larger one fits the corpus more closely").AtLeast(1e-6).AtMost(1e6)
)

// adaptingGain multiplies C when a model is adapted: a correction occurs once, and must outweigh what the model learned before.
const adaptingGain = 10

// paper is char or word, the models of MedEx/J.
type paper struct {
	model *chain.Model
	needs []sdk.LayerSpec
}

type paperSettings struct {
	// Standard is that of the tokens which the word model learned from.
	Standard string `json:"standard,omitempty"`
	// Tags lists which of pos and reading those tokens had.
	Tags []string `json:"tags,omitempty"`
}

func templatesOf(variant string) (chain.Templates, bool) {
	if variant == wordVariant {
		return chain.Words, true
	}
	return chain.Characters, false
}

func openPaper(file *modelfile.File, cuesPath string) (*paper, error) {
	if cuesPath != "" {
		return nil, fmt.Errorf("a %s model reads no cues; remove that option, or use %s", file.Record.Variant, charPlus)
	}
	var settings paperSettings
	if err := file.Settings(&settings); err != nil {
		return nil, err
	}
	p := &paper{}
	templates, words := templatesOf(file.Record.Variant)
	if words {
		p.needs = []sdk.LayerSpec{{Name: "tokens", Standard: settings.Standard, Attributes: attributes(sdk.String, settings.Tags...)}}
	}
	var err error
	p.model, err = chain.Load(file, templates)
	return p, err
}

func (p *paper) find(found []finding, doc *sdk.Document, _ *scratch) []finding {
	return appendMentions(found, p.model.Find(doc))
}

func (p *paper) judge(found []finding, doc *sdk.Document, ranges []sdk.Range, _ *scratch) []finding {
	return appendMentions(found, p.model.Judge(doc, ranges))
}

func appendMentions(found []finding, mentions []chain.Mention) []finding {
	for _, m := range mentions {
		label := cue.Positive
		if m.Negative {
			label = cue.Negative
		}
		found = append(found, finding{Range: m.Range, certainty: label.String(), score: m.Probability})
	}
	return found
}

// trainPaper fills file with a new model, or with from adapted.
func trainPaper(ctx context.Context, job sdk.Job, corpus []labelled, from, file *modelfile.File) error {
	templates, words := templatesOf(file.Record.Variant)
	c := cOption.Get(job.Options)
	var settings paperSettings
	var prior *chain.Model
	if from != nil {
		p, err := openPaper(from, "")
		if err != nil {
			return err
		}
		prior, c = p.model, c*adaptingGain
		if err := from.Settings(&settings); err != nil {
			return err
		}
	}
	trainer := chain.NewTrainer(templates, c, prior)
	var altered, lost int
	for _, doc := range corpus {
		if words && doc.Layer("tokens") == nil {
			return errors.New("the variant word learns from tokens, and the corpus has none; add `prepare: tag` to the recipe")
		}
		mentions := make([]chain.Mention, len(doc.ranges))
		for i, r := range doc.ranges {
			mentions[i] = chain.Mention{Range: r, Negative: doc.certainties[i] == cue.Negative}
		}
		a, l := trainer.Add(doc.Document, mentions)
		altered, lost = altered+a, lost+l
	}
	job.Unusable("findings that cut a word or cross a sentence's end (learned as the nearest span that does not)", altered)
	job.Unusable("findings that hold no word or character of their own", lost)
	if trainer.Empty() {
		return errNoText
	}
	if words && from == nil {
		settings.Standard = corpus[0].Layer("tokens").Spec().Standard
		for _, tag := range []string{"pos", "reading"} {
			if slices.ContainsFunc(corpus, func(doc labelled) bool { return slices.Max(append(doc.Layer("tokens").Strings(tag), "")) != "" }) {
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
		Name: "crf", Epochs: paperEpochs.Get(job.Options), Weights: [][]float64{trainer.Weights}, Epoch: trainer.Epoch,
	}); err != nil {
		return err
	}
	trainer.Model().Save(file)
	return file.SetSettings(settings)
}
