// Package style tells how much a sentence reads like one of a published report. The corpus of reports marks long
// spans, such as 脱水による腎障害, where the corpus of notes marks each name. The style is a feature of the
// models that learn from both, so that neither has to give way. It depends on the sentence alone.
package style

import (
	"context"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Style is a manner of writing. Models depend on these numbers.
type Style uint8

// The styles.
const (
	Note Style = iota
	Report
)

// leastReport is the probability from which a sentence is taken for a report's. It is low, since
// a span too long for a note still gives its names, where one too short for a report is wrong.
const leastReport = 0.12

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
	keys, before := append(keys, learn.Key(1).With(0)), rune(0)
	for _, r := range sentence {
		r = trigger.Fold(r)
		keys, before = append(keys, learn.Key(before).With(0).With(learn.Key(r))), r
	}
	return append(keys, learn.Key(before).With(0).With(0))
}

// Of returns the style of a sentence in normal form.
func (m *Model) Of(sentence []rune) Style {
	var scores [2]float32
	m.classifier.AddScores(scores[:], appendFeatures(make([]learn.Key, 0, 128), sentence))
	if learn.Softmax(scores[:]); scores[1] < leastReport {
		return Note
	}
	return Report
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
		examples := []learn.Example{{Label: labels[Note]}}
		for _, s := range sentences {
			if e := (learn.Example{Label: labels[0]}); s.Document%folds != fold {
				if s.Report {
					e.Label, e.Weight = labels[1], 2
				}
				e.Features = appendFeatures(nil, s.Runes)
				examples = append(examples, e)
			}
		}
		classifier, err := learn.TrainClassifier(ctx, run, examples, learn.Options[learn.Classifier]{
			Name: fmt.Sprintf("style %d of %d", fold+1, len(models)), Epochs: 3, Dropout: 0.3, MinCount: 2, MaxWeights: 40_000, Labels: labels,
		})
		if err != nil {
			return nil, nil, err
		}
		models[fold] = &Model{classifier}
	}
	return models[folds], func(document int) *Model { return models[document%folds] }, nil
}
