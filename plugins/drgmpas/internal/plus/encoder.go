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

// A bidirectional layer is two recurrent ones, which read in opposite directions.
type bidirectional struct{ forward, backward nn.Recurrent }

func newBiLSTM(ps *nn.Params, name string, in, width int) bidirectional {
	b := bidirectional{ps.LSTM(name+".forward", in, width), ps.LSTM(name+".backward", in, width)}
	b.forward.StateDropout, b.backward.StateDropout = stateDropout, stateDropout
	return b
}

func (b bidirectional) run(t *nn.Tape, x *nn.Matrix, lengths []int) (forward, backward *nn.Matrix) {
	return b.forward.Run(t, x, lengths, nn.Forward), b.backward.Run(t, x, lengths, nn.Backward)
}

// An encoder reads each sentence word by word, and then unit by unit, which is half as many steps.
type encoder struct {
	features nn.Embedding
	entries  *nn.Param // nil with an empty lexicon
	words    bidirectional
	units    []bidirectional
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
	words := make([]*wordType, 0, b.words)
	var wordCounts, unitCounts, heads, lasts []int
	for _, s := range b.sentences {
		wordCounts, unitCounts = append(wordCounts, len(s.unitOf)), append(unitCounts, len(s.units))
		words = append(words, s.words...)
		for _, u := range s.units {
			heads, lasts = append(heads, s.wordRow+u.head), append(lasts, s.wordRow+u.last)
		}
	}
	project := func(words []*wordType) [3]*nn.Matrix {
		x := t.Dropout(e.embed(t, words, l), dropout)
		return [3]*nn.Matrix{x, e.words.forward.Input.Apply(t, x), e.words.backward.Input.Apply(t, x)}
	}
	var in [3]*nn.Matrix
	if t.Learning() {
		in = project(words)
	} else {
		in = cache.inputs(t, words, project)
	}
	forward, backward := e.words.forward.RunProjected(t, in[1], wordCounts, nn.Forward), e.words.backward.RunProjected(t, in[2], wordCounts, nn.Backward)
	// Each direction is taken where it has just read the whole unit.
	units := t.Concat(t.Gather(forward, lasts), t.Gather(backward, heads))
	for _, layer := range e.units {
		units = t.Add(units, t.Concat(layer.run(t, t.Dropout(units, dropout), unitCounts)))
	}
	return encoding{t.Concat(forward, backward), t.Concat(t.Dropout(units, dropout), t.Gather(in[0], heads))}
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
	return t.Add(x, t.MatMul(entries, e.entries))
}

// A perceptron has one hidden layer.
type perceptron struct{ hidden, out nn.Linear }

func newPerceptron(ps *nn.Params, name string, in, hidden, out int) perceptron {
	return perceptron{ps.Linear(name+".hidden", in, hidden), ps.Linear(name+".out", hidden, out)}
}

func (p perceptron) apply(t *nn.Tape, x *nn.Matrix) *nn.Matrix {
	return p.out.Apply(t, t.ReLU(p.hidden.Apply(t, x)))
}
