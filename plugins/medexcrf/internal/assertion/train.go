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
	// ownWords holds, in adapting, the features of each example for the corrections.
	ownWords [Attributes][][]learn.Key
}

// NewTrainer prepares to train a new model or, if from is not nil, to adapt a copy of it.
func NewTrainer(from *Model) *Trainer {
	if from == nil {
		return &Trainer{Model: &Model{}}
	}
	adapted := *from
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
	e.Features, e.Prior = slices.Clone(text.describe(a, i)), t.Model.appendPrior(nil, a, text, i)
	if t.examples[a] = append(t.examples[a], e); t.from != nil {
		t.ownWords[a] = append(t.ownWords[a], slices.Clone(text.spellOut(a, i)))
	}
}

// mostWeights bounds each classifier of a new model, for the size of its file.
var mostWeights = [Attributes]int{40_000, 300_000, 20_000, 30_000}

const (
	rate, dropout = 0.1, 0.4
	// In adapting, the rate of a classifier's own weights grows with the corrections, and is full at this many.
	// So a few corrections stay with their own words, and thousands can teach a new way of writing.
	manyCorrections = 3000
	correctionsRate = 0.2
)

// Fit trains an attribute, as the next stages of a run. Dev, if not nil, scores t.Model as it then is.
func (t *Trainer) Fit(ctx context.Context, run *train.Run, a Attribute, epochs, patience int, dev func(context.Context) (float64, error)) (err error) {
	examples, labelled := t.examples[a], float32(0)
	for _, e := range examples {
		if e.Label != "" {
			labelled++
		}
	}
	if t.examples[a] = nil; labelled == 0 {
		return nil
	}
	m := t.Model
	o := learn.Options[learn.Classifier]{Name: a.String(), Epochs: epochs, Patience: patience, Labels: grammarLabels[a], Rate: rate, Dropout: dropout}
	if t.from == nil {
		o.MaxWeights = mostWeights[a]
		return fit(ctx, run, examples, o, &m.classifiers[a], dev)
	}
	// Each of the two classifiers learns on top of what the other says.
	general := slices.Clone(examples)
	for i := range general {
		general[i].Prior = addScores(slices.Clone(general[i].Prior), m.corrections[a], func() []learn.Key { return t.ownWords[a][i] })
	}
	o.Init, o.Rate, o.Dropout = m.classifiers[a], rate*min(1, labelled/manyCorrections), 0
	if err := fit(ctx, run, general, o, &m.classifiers[a], nil); err != nil {
		return err
	}
	dropRarePatterns(examples, t.ownWords[a])
	for i := range examples {
		e := &examples[i]
		e.Prior, e.Features = addScores(e.Prior, m.classifiers[a], func() []learn.Key { return e.Features }), t.ownWords[a][i]
	}
	o.Name, o.Init, o.Labels, o.Rate, o.Epochs = "corrections of "+o.Name, m.corrections[a], m.Labels(a), correctionsRate, 3*epochs
	return fit(ctx, run, examples, o, &m.corrections[a], nil)
}

// dropRarePatterns leaves in the features of each example its sentence, and the patterns that were corrected to
// one label in at least two sentences and in most of their examples. One correction may be a slip or an exception.
func dropRarePatterns(examples []learn.Example, features [][]learn.Key) {
	type correction struct {
		pattern learn.Key
		label   string
	}
	// Both give the sentences in which something occurs.
	all, corrected := map[learn.Key]map[learn.Key]bool{}, map[correction]map[learn.Key]bool{}
	for i, e := range examples {
		for _, pattern := range features[i][sentenceEmphasis:] {
			addTo(all, pattern, features[i][0])
			if e.Label != "" {
				addTo(corrected, correction{pattern, e.Label}, features[i][0])
			}
		}
	}
	habitual := map[learn.Key]bool{}
	for c, sentences := range corrected {
		habitual[c.pattern] = habitual[c.pattern] || len(sentences) >= 2 && 2*len(sentences) > len(all[c.pattern])
	}
	for i, keys := range features {
		features[i] = slices.DeleteFunc(keys, func(k learn.Key) bool { return all[k] != nil && !habitual[k] })
	}
}

func addTo[K comparable](sets map[K]map[learn.Key]bool, key K, member learn.Key) {
	if sets[key] == nil {
		sets[key] = map[learn.Key]bool{}
	}
	sets[key][member] = true
}

// fit trains a classifier into a model's place for it.
func fit(ctx context.Context, run *train.Run, examples []learn.Example, o learn.Options[learn.Classifier], into **learn.Classifier, dev func(context.Context) (float64, error)) (err error) {
	if dev != nil {
		o.Dev = func(ctx context.Context, c *learn.Classifier) (float64, error) {
			*into = c
			return dev(ctx)
		}
	}
	*into, err = learn.TrainClassifier(ctx, run, examples, o)
	return err
}
