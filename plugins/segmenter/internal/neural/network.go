package neural

import (
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

type network struct {
	chars, words      nn.Embedding
	forward, backward nn.Recurrent
	// These are the paper's W, split by what it multiplies, as candidates share their first and last characters.
	ofFirst        nn.Linear
	ofLast, ofWord *nn.Param
	cnn            []convolution // none without history
	// output is the paper's v. Its c is the same for every candidate, so no softmax sees it.
	output *nn.Param
}

// A convolution is a causal layer with a window of two: a word, and the one that lies dilation words before it.
type convolution struct {
	dilation  int
	ofEarlier nn.Linear
	ofCurrent *nn.Param
}

func (m *Model) build(ps *nn.Params) {
	// Near Glorot's bounds for the paper's widths.
	const embeddingBound, productBound = 0.05, 0.08
	w := m.settings.Widths
	charWidth, wordWidth := w.Char+m.chars.vectors.width(), w.Word+m.words.vectors.width()
	m.network = network{
		chars:    ps.Embedding("chars", m.chars.learnedCount+1, w.Char, 4*embeddingBound),
		words:    ps.Embedding("words", m.words.learnedCount+1, w.Word, embeddingBound),
		forward:  ps.LSTM("forward", charWidth, w.State),
		backward: ps.LSTM("backward", charWidth, w.State),
		ofFirst:  ps.Linear("first", 2*w.State, w.Candidate),
		ofLast:   ps.Matrix("last", 2*w.State, w.Candidate, productBound),
		ofWord:   ps.Matrix("word", wordWidth, w.Candidate, productBound),
		output:   ps.Matrix("output", w.Candidate, 1, 2*productBound),
	}
	for i := 0; m.settings.History && i < cnnLayers; i++ {
		m.network.cnn = append(m.network.cnn, convolution{
			dilation:  1 << i,
			ofEarlier: ps.Linear(fmt.Sprint("earlier", i), w.Candidate, w.Candidate),
			ofCurrent: ps.Matrix(fmt.Sprint("current", i), w.Candidate, w.Candidate, 1.5*productBound),
		})
	}
}

// weightNames lists the arrays that build makes.
func weightNames(s settings) []string {
	names := []string{
		"chars", "words", "forward.input", "forward.state", "forward.bias", "backward.input", "backward.state", "backward.bias",
		"first.weights", "first.bias", "last", "word", "output",
	}
	for i := 0; s.History && i < cnnLayers; i++ {
		names = append(names, fmt.Sprint("earlier", i, ".weights"), fmt.Sprint("earlier", i, ".bias"), fmt.Sprint("current", i))
	}
	return names
}

// An encoding has two rows for each character: what it adds to a candidate that starts with it, and to one that ends with it.
type encoding struct{ first, last *nn.Matrix }

// encode reads texts of the given lengths, which lie end to end.
func (m *Model) encode(t *nn.Tape, chars []rune, lengths []int) encoding {
	entries := make([]entry, len(chars))
	for i := range chars {
		m.chars.prefixes(entries[i:i+1], chars[i:i+1])
	}
	n := &m.network
	x := m.chars.embed(t, n.chars, entries)
	h := t.Concat(n.forward.Run(t, x, lengths, nn.Forward), n.backward.Run(t, x, lengths, nn.Backward))
	return encoding{n.ofFirst.Apply(t, h), t.MatMul(h, n.ofLast)}
}

// A slate lists the candidates of some choices, each choice's from the shortest up.
type slate struct {
	// sizes counts the candidates of each choice.
	sizes []int
	// These give a candidate's choice, its first and last characters, and its place among entries.
	choice, first, last, word []int
	// entries has no repeats, for nearly all candidates are the one unknown string.
	entries []entry
	places  map[entry]int
}

// add lists the candidates that start at a character. rest is the text from there on. No word holds a space.
func (s *slate) add(words *vocabulary, start int, rest []rune) {
	rest = rest[:min(len(rest), longestWord)]
	if space := slices.Index(rest, ' '); space >= 0 {
		rest = rest[:max(space, 1)]
	}
	if s.places == nil {
		s.places = map[entry]int{}
	}
	var entries [longestWord]entry
	words.prefixes(entries[:], rest)
	for i, e := range entries[:len(rest)] {
		place, ok := s.places[e]
		if !ok {
			place = len(s.entries)
			s.places[e], s.entries = place, append(s.entries, e)
		}
		s.choice, s.first, s.last, s.word = append(s.choice, len(s.sizes)), append(s.first, start), append(s.last, start+i), append(s.word, place)
	}
	s.sizes = append(s.sizes, len(rest))
}

// A history returns, for each choice, what a layer of the CNN read at the word chosen that layer's
// dilation before, or zeros. input is what the layer reads of each candidate.
type history func(layer int, input *nn.Matrix) *nn.Matrix

// score returns the probability of each candidate among those of its choice:
//
//	x = tanh(W [hₙ ; hₘ ; w] + b)    score = v · tanh(x), or with history v · tanh(DCNN([E ; x]))
func (m *Model) score(t *nn.Tape, e encoding, s *slate, earlier history) *nn.Matrix {
	n := &m.network
	words := t.MatMul(m.words.embed(t, n.words, s.entries), n.ofWord)
	x := t.Zeros(len(s.first), words.Cols)
	addRows(t, x, e.first, s.first)
	addRows(t, x, e.last, s.last)
	addRows(t, x, words, s.word)
	x = t.Tanh(x)
	for layer, c := range n.cnn {
		if layer > 0 {
			x = t.Tanh(x)
		}
		past := c.ofEarlier.Apply(t, earlier(layer, x))
		x = t.MatMul(x, c.ofCurrent)
		addRows(t, x, past, s.choice)
	}
	return t.GroupSoftmax(t.MatMul(t.Dropout(t.Tanh(x), dropout), n.output), s.sizes)
}

// addRows adds the given row of src to each row of dst, which no operation has read yet. It
// works in place because a matrix of all candidates is the largest thing that a pass moves.
func addRows(t *nn.Tape, dst, src *nn.Matrix, rows []int) {
	for i, row := range rows {
		nn.AddScaled(dst.Row(i), src.Row(row), 1)
	}
	t.OnBackward(func() {
		for i, row := range rows {
			nn.AddScaled(src.GradRow(row), dst.GradRow(i), 1)
		}
	})
}
