package plus

import "github.com/kaiseki-nlp/kaiseki/sdk/nn"

const styleWidth = 32

// An impliedClassifier says who fills a slot that no word does: one of the schema's implied values or, last, no one.
// Whether that is the writer or anyone at all depends on the kind of text, so it also reads the style of the other predicates.
type impliedClassifier struct {
	style  nn.Linear
	hidden nn.Linear
	// The score of no one is 0, so that a model that is adapted can add values.
	values nn.Linear
}

func newImpliedClassifier(ps *nn.Params, s shape, values int) *impliedClassifier {
	return &impliedClassifier{
		style:  ps.Linear("implied.style", s.unitWidth(), styleWidth),
		hidden: ps.Linear("implied.hidden", s.unitWidth()+2*s.CellState+2*styleWidth, s.Cell),
		values: ps.Linear("implied.values", s.Cell, values),
	}
}

// classify returns a row of probabilities for each predicate, given its unit and the state of its cell for no argument.
func (c *impliedClassifier) classify(t *nn.Tape, b *batch, predicates, empty *nn.Matrix) *nn.Matrix {
	var mean []nn.Term
	passageOf, last := make([]int, 0, predicates.Rows), make([]int, 0, predicates.Rows)
	for i, passage := range b.passages {
		first := len(last)
		for _, s := range passage {
			for range s.predicates {
				passageOf, last = append(passageOf, i), append(last, s.predicateRow+len(s.predicates)-1)
			}
		}
		for row := first; row < len(last); row++ {
			mean = append(mean, nn.Term{To: int32(i), From: int32(row), Weight: 1 / float32(len(last)-first)})
		}
	}
	styles := t.Tanh(c.style.Apply(t, predicates))
	x := t.Concat(predicates, empty, t.Gather(styles, last), t.Gather(t.Sum(styles, len(b.passages), mean), passageOf))
	hidden := t.Dropout(t.ReLU(c.hidden.Apply(t, x)), stateDropout)
	return t.Softmax(t.Concat(c.values.Apply(t, hidden), t.Zeros(x.Rows, 1)))
}
