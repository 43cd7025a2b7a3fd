package plus

import (
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// A shape is the sizes of a network.
type shape struct {
	Embedding  int `json:"embedding"`
	State      int `json:"state"`
	UnitLayers int `json:"unit_layers"`
	Arc        int `json:"arc"`
	Cell       int `json:"cell"`
	CellState  int `json:"cell_state"`
	// Joint counts the first roles, which a sentence's predicates decide together.
	Joint int `json:"joint"`
	// Pruner is the width of the pruner, or 0 if every candidate has its cells.
	Pruner int `json:"pruner,omitempty"`
}

// mostJoint roles are enough: in the Kyoto corpora, only the three commonest cases reach beyond their clause.
const mostJoint = 3

func shapeOf(width, roles int) shape {
	return shape{Embedding: width, State: width, UnitLayers: 2, Arc: width * 2 / 3, Cell: width * 2 / 3, CellState: width / 2, Joint: min(roles, mostJoint)}
}

// unitWidth is the width of an encoding's units.
func (s shape) unitWidth() int { return 2*s.State + s.Embedding }

// What learning hides from the network, so that it stands unknown words and wrong tags.
const (
	dropout      = 0.35
	stateDropout = 0.2
	lemmaDropout = 0.3
	entryDropout = 0.1
	tagDropout   = 0.05
	cellDropout  = 0.1
)

func newBiLSTM(ps *nn.Params, name string, in, width int) nn.Bidirectional {
	b := nn.Bidirectional{Forward: ps.LSTM(name+".forward", in, width), Backward: ps.LSTM(name+".backward", in, width)}
	b.Forward.StateDropout, b.Backward.StateDropout = stateDropout, stateDropout
	return b
}

// An encoder reads each sentence word by word, and then unit by unit, which is half as many steps.
type encoder struct {
	features nn.Embedding
	entries  *nn.Param // nil with an empty lexicon
	words    nn.Bidirectional
	units    []nn.Bidirectional
}

func newEncoder(ps *nn.Params, s shape, v vocabulary, l lexicon) encoder {
	e := encoder{
		features: ps.Embedding("features", v.size(), s.Embedding, 0.1),
		words:    newBiLSTM(ps, "words", s.Embedding, s.State),
	}
	if !l.empty() {
		e.entries = ps.Matrix("entries", l.width(), s.Embedding, 0.1)
	}
	for i := range s.UnitLayers {
		e.units = append(e.units, newBiLSTM(ps, fmt.Sprintf("units.%d", i+1), 2*s.State, s.State))
	}
	return e
}

// An encoding has a row for each word and for each unit of a batch.
type encoding struct{ words, units *nn.Matrix }

// split returns the rows of a batch that the encoding starts with, and the others. Neither has a gradient.
func (e encoding) split(b *batch) (first, rest encoding) {
	cut := func(m *nn.Matrix, rows int) (top, bottom *nn.Matrix) {
		return &nn.Matrix{Rows: rows, Cols: m.Cols, Data: m.Data[:rows*m.Cols]}, &nn.Matrix{Rows: m.Rows - rows, Cols: m.Cols, Data: m.Data[rows*m.Cols:]}
	}
	first.words, rest.words = cut(e.words, b.words)
	first.units, rest.units = cut(e.units, b.units)
	return first, rest
}

func (e encoder) encode(t *nn.Tape, b *batch, l lexicon, cache *wordCache) encoding {
	words, heads, ends := make([]*wordType, 0, b.words), make([]int, 0, b.units), make([]int, 0, 2*b.units)
	var wordCounts, unitCounts []int
	for _, s := range b.sentences {
		words, wordCounts, unitCounts = append(words, s.words...), append(wordCounts, len(s.words)), append(unitCounts, len(s.units))
		for _, u := range s.units {
			// Each direction is taken where it has just read the whole unit. A word has a row for each.
			heads, ends = append(heads, s.wordRow+u.head), append(ends, 2*(s.wordRow+u.last), 2*(s.wordRow+u.head)+1)
		}
	}
	states, embeddings := e.readWords(t, words, wordCounts, heads, l, cache)
	units := reshape(t.Gather(reshape(states, states.Cols/2), ends), states.Cols)
	for _, layer := range e.units {
		next := layer.Run(t, t.Dropout(units, dropout), unitCounts)
		t.Accumulate(next, units)
		units = next
	}
	return encoding{states, t.Concat(t.Dropout(units, dropout), embeddings)}
}

// reshape returns the values of m, and their gradient, in rows of another width.
func reshape(m *nn.Matrix, cols int) *nn.Matrix {
	return &nn.Matrix{Rows: len(m.Data) / cols, Cols: cols, Data: m.Data, Grad: m.Grad}
}

// readWords returns the first layer's state at each word, and the embeddings of some of the words.
func (e encoder) readWords(t *nn.Tape, words []*wordType, lengths, some []int, l lexicon, cache *wordCache) (states, embeddings *nn.Matrix) {
	if t.Learning() {
		x := t.Dropout(e.embed(t, words, l), dropout)
		return e.words.Run(t, x, lengths), t.Gather(x, some)
	}
	inputs := cache.inputs(words, func(missing []*wordType) func(int) wordInput {
		x := e.embed(t, missing, l)
		forward, backward := e.words.Forward.Input.Apply(t, x), e.words.Backward.Input.Apply(t, x)
		return func(i int) wordInput { return wordInput{x.Row(i), forward.Row(i), backward.Row(i)} }
	})
	embeddings = t.Zeros(len(some), len(e.features.Row(0)))
	for i, word := range some {
		copy(embeddings.Row(i), inputs[word].embedding)
	}
	return e.words.Predict(t, len(words), lengths, func(word int, d nn.Direction) []float32 {
		if d == nn.Forward {
			return inputs[word].forward
		}
		return inputs[word].backward
	}), embeddings
}

func (e encoder) embed(t *nn.Tape, words []*wordType, l lexicon) *nn.Matrix {
	hidden := func(rate float64) bool { return t.Learning() && t.Rand().Float64() < rate }
	terms := make([]nn.Term, 0, 7*len(words))
	for row, w := range words {
		for _, f := range w.features {
			if f.kind == lemmaFeature && hidden(lemmaDropout) || f.kind != lemmaFeature && hidden(tagDropout) {
				continue
			}
			terms = append(terms, nn.Term{To: int32(row), From: f.id, Weight: f.weight})
		}
	}
	x := e.features.Sum(t, len(words), terms)
	if e.entries == nil {
		return x
	}
	entries := t.Zeros(len(words), l.width())
	for row, w := range words {
		if w.entry.own >= 0 && !hidden(entryDropout) {
			l.describe(entries.Row(row), int(w.entry.own))
		}
		if w.entry.pretrained >= 0 && !hidden(entryDropout) {
			l.describePretrained(entries.Row(row), int(w.entry.pretrained))
		}
	}
	t.Accumulate(x, t.MatMul(entries, e.entries))
	return x
}

// A perceptron has one hidden layer.
type perceptron struct{ hidden, out nn.Linear }

func newPerceptron(ps *nn.Params, name string, in, hidden, out int) perceptron {
	return perceptron{ps.Linear(name+".hidden", in, hidden), ps.Linear(name+".out", hidden, out)}
}

func (p perceptron) apply(t *nn.Tape, x *nn.Matrix) *nn.Matrix {
	return p.out.Apply(t, t.ReLU(p.hidden.Apply(t, x)))
}
