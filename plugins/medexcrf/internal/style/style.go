// Package style tells how much a sentence reads like one of a published report. The corpus of reports marks long
// spans, such as 脱水による腎障害, where the corpus of notes marks each name. The finder has weights
// for each, and mixes them by the style, so that neither has to give way. It depends on the sentence alone.
package style

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Style is how much a sentence reads like a report, from Note to Report.
type Style float32

// The two ends of the scale.
const (
	Note   Style = 0
	Report Style = 1
)

// Nearest returns 0 for a style that is nearer Note, and 1 for one that is nearer Report.
func (s Style) Nearest() int { return int(s + 0.5) }

// Mix returns the value for a style, given those for Note and Report.
func (s Style) Mix(note, report float64) float64 { return note + float64(s)*(report-note) }

// The scale runs between these log odds of a report. They lean to Report, since a span too
// long for a note still gives its names, where one too short for a report is wrong.
const noteOdds, reportOdds = -3.25, -1.75

const arrayName = "style"

var labels = []string{"note", "report"}

// A Model is a classifier of sentences by their pairs of characters. It is safe for concurrent use.
type Model struct{ classifier *learn.Classifier }

// Load returns the model that Save stored, or nil if the file has none.
func Load(f *modelfile.File) (*Model, error) {
	if !f.Has(arrayName + ".labels") {
		return nil, nil
	}
	classifier, err := learn.LoadClassifier(f, arrayName)
	if err == nil && len(classifier.Labels()) != len(labels) {
		err = fmt.Errorf("the model's array %q is damaged; train it again", arrayName)
	}
	return &Model{classifier}, err
}

// Save stores the model.
func (m *Model) Save(f *modelfile.File) { m.classifier.Save(f, arrayName) }

func appendFeatures(keys []learn.Key, sentence []rune) []learn.Key {
	keys, before := append(keys, learn.Key(1).With(0), learn.Key(2).With(learn.Key(bits.Len(uint(len(sentence)*len(sentence)))))), rune(0)
	for _, r := range sentence {
		r = trigger.Fold(r)
		keys, before = append(keys, learn.Key(before).With(0).With(learn.Key(r))), r
	}
	return append(keys, learn.Key(before).With(0).With(0))
}

// Of returns the style of a sentence in normal form.
func (m *Model) Of(sentence []rune) Style {
	var scores [2]float32
	m.classifier.AddScores(scores[:], appendFeatures(make([]learn.Key, 0, 256), sentence))
	return Style(max(0, min(1, (scores[1]-scores[0]-noteOdds)/(reportOdds-noteOdds))))
}

// An Example is a sentence, and the kind and number of its document.
type Example struct {
	Runes    []rune
	Report   bool
	Document int
}

const folds = 4

// Train learns a model. For each document it also returns one that did not learn from it, and
// which gives its sentences the styles that they would get as new text.
func Train(ctx context.Context, run *train.Run, sentences []Example) (whole *Model, without func(document int) *Model, err error) {
	models := make([]*Model, folds+1)
	for fold := range models {
		examples := []learn.Example{{Label: labels[0]}}
		for _, s := range sentences {
			if e := (learn.Example{Label: labels[0]}); s.Document%folds != fold {
				if s.Report {
					e.Label, e.Weight = labels[1], 4
				}
				e.Features = appendFeatures(nil, s.Runes)
				examples = append(examples, e)
			}
		}
		classifier, err := learn.TrainClassifier(ctx, run, examples, learn.Options[learn.Classifier]{
			Name: fmt.Sprintf("style %d of %d", fold+1, len(models)), Rate: 0.05, Epochs: 4, Dropout: 0.5, MinCount: 2, MaxWeights: 40_000, Labels: labels,
		})
		if err != nil {
			return nil, nil, err
		}
		models[fold] = &Model{classifier}
	}
	return models[folds], func(document int) *Model { return models[document%folds] }, nil
}
