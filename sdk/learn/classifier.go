package learn

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Classifier gives a label to a set of features, by multinomial logistic regression.
// It has no bias of its own: give every set one constant feature.
type Classifier struct {
	labels []string
	table  *table
}

// Labels returns the labels, in the order of their scores. The caller must not change them.
func (c *Classifier) Labels() []string { return c.labels }

// AddScores adds the weights of the features to a score for each label. [Softmax] makes probabilities of them.
func (c *Classifier) AddScores(scores []float32, features []Key) { c.table.addScores(scores, features) }

// Classify returns the likeliest label and its probability.
func (c *Classifier) Classify(features []Key) (label string, probability float64) {
	scores := resized(make([]float32, 0, 64), len(c.labels))
	c.AddScores(scores, features)
	best := Softmax(scores)
	return c.labels[best], float64(scores[best])
}

// Save stores the classifier in arrays whose names start with name.
func (c *Classifier) Save(f *modelfile.File, name string) {
	f.PutStrings(name+".labels", c.labels)
	c.table.save(f, name)
}

// LoadClassifier returns what Save stored. Its weights lie in the file's own bytes.
func LoadClassifier(f *modelfile.File, name string) (*Classifier, error) {
	labels, labelsErr := loadLabels(f, name)
	t, tableErr := loadTable(f, name)
	if err := cmp.Or(labelsErr, tableErr); err != nil {
		return nil, err
	}
	if len(labels) == 0 {
		return nil, errDamaged
	}
	return &Classifier{labels, t}, nil
}

// An Example is a set of features with its right label.
type Example struct {
	Features []Key
	Label    string
	// Soft, if it is not empty, stands in for Label with a probability for each label, such as a teacher's.
	Soft map[string]float32
	// Prior holds the scores that the weights are added to, in the order of the labels; see [Options.Labels].
	// To predict, pass the same to [Classifier.AddScores].
	Prior []float32
	// Weight is how much the example counts. Zero means 1.
	Weight float32
}

// An encodedExample has the rows of an example's features, and the probability of each of its columns.
type encodedExample struct {
	rows, columns  []int32
	targets, prior []float32
	weight         float32
}

type classifierTrainer struct {
	labels   labelSet
	census   census
	examples []encodedExample
	weights  *sparseWeights
	kept     []int32
	scores   []float32
}

// TrainClassifier learns a classifier as the next stage of a run.
func TrainClassifier(ctx context.Context, run *train.Run, examples []Example, o Options[Classifier]) (*Classifier, error) {
	t := newClassifierTrainer(o)
	for _, e := range examples {
		t.add(e)
	}
	return t.fit(ctx, run, o)
}

func newClassifierTrainer(o Options[Classifier]) *classifierTrainer {
	t := &classifierTrainer{}
	if o.Init != nil {
		t.labels.add(o.Init.labels)
	}
	t.labels.add(o.Labels)
	return t
}

func (t *classifierTrainer) add(e Example) {
	encoded := encodedExample{prior: e.Prior, weight: cmp.Or(e.Weight, 1)}
	if len(e.Soft) == 0 {
		encoded.columns, encoded.targets = []int32{int32(t.labels.number(e.Label))}, []float32{1}
	}
	for _, label := range slices.Sorted(maps.Keys(e.Soft)) {
		encoded.columns, encoded.targets = append(encoded.columns, int32(t.labels.number(label))), append(encoded.targets, e.Soft[label])
	}
	encoded.rows = t.census.see(make([]int32, 0, len(e.Features)), e.Features, encoded.columns...)
	t.examples = append(t.examples, encoded)
}

func (t *classifierTrainer) fit(ctx context.Context, run *train.Run, o Options[Classifier]) (*Classifier, error) {
	width := len(t.labels.names)
	if width == 0 {
		return nil, errors.New("there are no labelled examples to learn from")
	}
	var earlier *table
	var renumber []int
	if o.Init != nil {
		earlier = o.Init.table
		for _, label := range o.Init.labels {
			renumber = append(renumber, t.labels.number(label))
		}
	}
	t.weights, t.scores = t.census.weights(width, o.MinCount, o.rate(), earlier, renumber), make([]float32, width)
	t.census = census{}
	epoch := Pass(len(t.examples), func(i int, rng *rand.Rand) (float64, int) {
		e := &t.examples[i]
		t.kept = appendKept(t.kept[:0], e.rows, o.Dropout, rng)
		loss := t.differentiate(e, t.kept, o.gain())
		t.weights.step(t.kept, t.scores)
		return loss, 1
	})
	store := func() *Classifier { return &Classifier{t.labels.names, t.weights.table(o.MaxWeights)} }
	return o.fit(ctx, run, epoch, store, t.weights.AdaGrad)
}

// differentiate returns the weighted cross-entropy of an example, and leaves its derivatives in t.scores.
func (t *classifierTrainer) differentiate(e *encodedExample, rows []int32, gain float32) (loss float64) {
	clear(t.scores)
	copy(t.scores, e.prior)
	t.weights.addScores(t.scores, rows, gain)
	Softmax(t.scores)
	for i, column := range e.columns {
		loss -= float64(e.weight*e.targets[i]) * math.Log(float64(t.scores[column]))
		t.scores[column] -= e.targets[i]
	}
	for i := range t.scores {
		t.scores[i] *= e.weight
	}
	return loss
}
