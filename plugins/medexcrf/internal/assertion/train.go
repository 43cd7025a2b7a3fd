package assertion

import (
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Trainer gathers examples, and then trains its Model.
type Trainer struct {
	Model    *Model
	from     *Model
	examples [Attributes][]learn.Example
}

// NewTrainer prepares to train a new model or, if from is not nil, to adapt a copy of it.
func NewTrainer(from *Model) *Trainer {
	if from == nil {
		return &Trainer{Model: &Model{}}
	}
	adapted := *from
	adapted.Adapted = true
	return &Trainer{Model: &adapted, from: from}
}

// Add adds mention i of a text that has been read, with the label of an attribute. With no label it adds nothing.
//
// In adapting, a label that the earlier model gives too was not corrected. The example then asks for
// that model's own probabilities, so that nothing moves until a correction does, and it then pulls back.
func (t *Trainer) Add(a Attribute, text *Text, i int, label string) {
	if t.from != nil {
		if _, best := t.from.probabilities(a, text, i); label == "" || label == t.from.Labels(a)[best] {
			t.Keep(a, text, i)
			return
		}
	}
	if label != "" {
		t.add(a, text, i, learn.Example{Label: label})
	}
}

// Keep adds a mention for which adapting must not change an attribute.
func (t *Trainer) Keep(a Attribute, text *Text, i int) {
	p, _ := t.from.probabilities(a, text, i)
	soft := map[string]float32{}
	for k, label := range t.from.Labels(a) {
		soft[label] = p[k]
	}
	t.add(a, text, i, learn.Example{Soft: soft})
}

func (t *Trainer) add(a Attribute, text *Text, i int, e learn.Example) {
	e.Features, e.Prior = slices.Clone(t.Model.describe(a, text, i)), t.Model.appendPrior(nil, a, text, i)
	t.examples[a] = append(t.examples[a], e)
}

// mostWeights bounds each classifier, for the size of the model's file.
var mostWeights = [Attributes]int{40_000, 300_000, 20_000, 30_000}

// Fit trains the classifier of an attribute, as the next stage of a run. Dev, if not nil, scores t.Model as it then is.
func (t *Trainer) Fit(ctx context.Context, run *train.Run, a Attribute, epochs, patience int, dev func(context.Context) (float64, error)) error {
	if !slices.ContainsFunc(t.examples[a], func(e learn.Example) bool { return e.Label != "" }) {
		return nil
	}
	o := learn.Options[learn.Classifier]{
		Name: a.String(), Epochs: epochs, Patience: patience, Labels: grammarLabels[a], Rate: 0.05, Dropout: 0.5, MaxWeights: mostWeights[a],
	}
	if t.from != nil {
		o.Init, o.Rate, o.Dropout, o.MaxWeights, o.Epochs = t.from.classifiers[a], 0.02, 0, 0, 3*epochs
	}
	if dev != nil {
		o.Dev = func(ctx context.Context, c *learn.Classifier) (float64, error) {
			t.Model.classifiers[a] = c
			return dev(ctx)
		}
	}
	c, err := learn.TrainClassifier(ctx, run, t.examples[a], o)
	t.Model.classifiers[a], t.examples[a] = c, nil
	return err
}
