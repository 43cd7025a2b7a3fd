package certainty

import (
	"context"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

const (
	rate    = 0.2
	dropout = 0.5
	// correctingGain multiplies the rate of the specific features in adapting, and divides that of the others.
	correctingGain = 5
)

// An Example is a mention with its right certainty.
type Example struct {
	verdict, gold cue.Label
	rows          []uint16
}

// NewExample returns the example of a mention that the grammar has read.
func NewExample(runes []rune, m *cue.Mention, note bool, gold cue.Label) Example {
	return Example{m.Certainty, gold, appendRows(nil, runes, m, note)}
}

// A Trainer learns a Model by AdaGrad.
type Trainer struct {
	*Model
	// Weights is the model's table, and Squares the sums of its squared gradients.
	Weights, Squares []float32
	examples         []Example
	adapting         bool
}

// NewTrainer prepares to train a new model or, if from is not nil, to adapt a copy of it. Adapting
// moves most the features that spell out a mention's own words, and so leaves other mentions be.
func NewTrainer(from *Model, examples []Example) *Trainer {
	m := New()
	if from != nil {
		copy(m.table, from.table)
	}
	return &Trainer{m, m.table, make([]float32, len(m.table)), examples, from != nil}
}

// Epoch makes one pass and returns the mean loss of a mention.
func (t *Trainer) Epoch(ctx context.Context, epoch train.Epoch) (float64, error) {
	loss := 0.0
	var rows []uint16
	for _, i := range epoch.Rand.Perm(len(t.examples)) {
		e := t.examples[i]
		if rows = append(rows[:0], e.rows...); !t.adapting {
			rows = slices.DeleteFunc(rows, func(uint16) bool { return epoch.Rand.Float64() < dropout })
		}
		exampleLoss, gradient := t.differentiate(e, rows)
		loss += exampleLoss
		for place, row := range rows {
			step := float32(rate)
			if t.adapting && place < specific {
				step *= correctingGain
			} else if t.adapting {
				step /= correctingGain
			}
			for class, g := range gradient {
				at := int(row)*classes + class
				t.Squares[at] += g * g
				t.Weights[at] -= step * g / float32(math.Sqrt(float64(t.Squares[at]+1)))
			}
		}
	}
	return loss / float64(max(1, len(t.examples))), ctx.Err()
}

// differentiate returns the negative log likelihood of e with these rows, and its derivatives by the weights of each.
func (t *Trainer) differentiate(e Example, rows []uint16) (float64, scores) {
	gradient := t.probabilities(e.verdict, rows)
	loss := -math.Log(float64(gradient[e.gold-cue.Positive]))
	gradient[e.gold-cue.Positive]--
	return loss, gradient
}
