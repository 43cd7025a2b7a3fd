package drgm

import (
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

const (
	// width is that of embeddings and hidden states.
	width = 32
	// reach is the paper's C: the words on each side of a predicate that make its context.
	reach = 2
	// aboutPredicate counts the words that describe a predicate: itself, and its context.
	aboutPredicate = 1 + 2*reach + 1
)

// A labeller is the paper's network.
type labeller struct {
	words, marks nn.Embedding
	// These are the paper's W, split by what it multiplies, as the cells of a sentence share most of their input.
	ofWord, ofPredicate, ofMark *nn.Param

	layers         []nn.GRU
	output         nn.Linear
	grid, residual bool
	// A word's label is one of that many roles, or the predicateLabel, or noLabel.
	roles int
	// dropout is the share of each layer's input that learning hides.
	dropout float64
}

func newLabeller(ps *nn.Params, words int, s settings, grid bool) labeller {
	const glorot = 0.144 // √(6 / (8 width + width)), for the whole of W
	l := labeller{
		words:       ps.Embedding("embedding", words, width, 0.01),
		marks:       ps.Embedding("marks", 2, width, 0.01),
		ofWord:      ps.Matrix("input.word", width, width, glorot),
		ofPredicate: ps.Matrix("input.predicate", aboutPredicate*width, width, glorot),
		ofMark:      ps.Matrix("input.mark", width, width, glorot),
		output:      ps.Linear("output", width, len(s.Schema.Roles)+2),
		roles:       len(s.Schema.Roles),
		grid:        grid,
		residual:    s.Residual,
	}
	in := width
	if grid {
		in += width
	}
	for i := range s.Layers {
		l.layers = append(l.layers, ps.GRU(fmt.Sprint("layer", i+1), in, width))
	}
	return l
}

func (l labeller) predicateLabel() int { return l.roles }

func (l labeller) noLabel() int { return l.roles + 1 }

// A row is a sentence as one of its predicates sees it, with a cell for each word.
type row struct {
	*sentence
	predicate *discourse.Predicate
	// firstWord is the place of the sentence among the words of its batch.
	firstWord int
}

// A band is rows that go through a layer together, as none of them reads another.
type band struct {
	rows    []row
	lengths []int
	cells   int
}

// bands returns one band of all rows or, for a grid, one for the first predicate of each sentence,
// one for the second, and so on. Sentences with the most predicates come first, so that
// a cell has the same place in its band as the cells above and below it have in theirs.
func (l labeller) bands(sentences []*sentence) (bands []band, words []int) {
	sentences = slices.Clone(sentences)
	slices.SortStableFunc(sentences, func(a, b *sentence) int { return len(b.Predicates) - len(a.Predicates) })
	for _, s := range sentences {
		for p := range s.Predicates {
			if len(bands) == 0 || l.grid && p == len(bands) {
				bands = append(bands, band{})
			}
			b := &bands[min(p, len(bands)-1)]
			b.rows = append(b.rows, row{s, &s.Predicates[p], len(words)})
			b.lengths, b.cells = append(b.lengths, s.length()), b.cells+s.length()
		}
		words = append(words, s.words...)
	}
	return bands, words
}

// input returns W [word ; predicate ; context ; mark] for each cell of a band, given the word's and the mark's share.
func (l labeller) input(t *nn.Tape, b band, words, marks *nn.Matrix) *nn.Matrix {
	var about, word, predicate, mark []nn.Term
	for r, row := range b.rows {
		at := row.predicate.Word - row.Start
		about = appendPick(about, row.words[at])
		for i := at - reach; i <= at+reach; i++ {
			if row.holds(row.Start + i) {
				about = appendPick(about, row.words[i])
			} else {
				about = appendPick(about, beyond)
			}
		}
		for i := range row.words {
			inContext := 0
			if at-reach <= i && i <= at+reach {
				inContext = 1
			}
			word, predicate, mark = appendPick(word, row.firstWord+i), appendPick(predicate, r), appendPick(mark, inContext)
		}
	}
	// Rows lie end to end, so the words about one predicate are already side by side.
	contexts := *l.words.Sum(t, len(about), about)
	contexts.Rows, contexts.Cols = len(b.rows), aboutPredicate*width
	return t.Add(t.Sum(words, b.cells, word), t.Sum(t.MatMul(&contexts, l.ofPredicate), b.cells, predicate), t.Sum(marks, b.cells, mark))
}

// appendPick adds a term that makes the next row a copy of row from.
func appendPick(terms []nn.Term, from int) []nn.Term {
	return append(terms, nn.Term{To: int32(len(terms)), From: int32(from), Weight: 1})
}

// logits returns the bands of some sentences, and a row of logits for each cell of each in turn.
// In a grid, with x a layer's input,
//
//	odd layer:   h[p,t] = GRU([x[p,t] ; h[p-1,t]], h[p,t-1])
//	even layer:  h[p,t] = GRU([x[p,t] ; h[p+1,t]], h[p,t+1])
func (l labeller) logits(t *nn.Tape, sentences []*sentence) ([]band, *nn.Matrix) {
	bands, ids := l.bands(sentences)
	words, marks := t.MatMul(l.words.Lookup(t, ids), l.ofWord), t.MatMul(l.marks.Lookup(t, []int{0, 1}), l.ofMark)
	x := make([]*nn.Matrix, len(bands))
	for p, b := range bands {
		x[p] = l.input(t, b, words, marks)
	}
	for i, layer := range l.layers {
		direction, inTurn := nn.Forward, slices.All(bands)
		if i%2 == 1 {
			direction, inTurn = nn.Backward, slices.Backward(bands)
		}
		h := t.Zeros(0, width)
		for p, b := range inTurn {
			in := t.Dropout(x[p], l.dropout)
			if l.grid {
				in = t.Concat(in, resize(t, h, b.cells))
			}
			h = layer.Run(t, in, b.lengths, direction)
			if l.residual {
				x[p] = t.Add(x[p], h)
			} else {
				x[p] = h
			}
		}
	}
	return bands, l.output.Apply(t, t.Stack(x...))
}

// resize returns the first rows of h, followed by zeros if it has too few.
func resize(t *nn.Tape, h *nn.Matrix, rows int) *nn.Matrix {
	if rows > h.Rows {
		return t.Stack(h, t.Zeros(rows-h.Rows, h.Cols))
	}
	top := *h
	top.Rows = rows
	return &top
}

// fill gives each word its likeliest label, and each slot the most probable of the words that have its label.
func (l labeller) fill(t *nn.Tape, sentences []*sentence) {
	bands, logits := l.logits(t, sentences)
	probabilities, cell := t.Softmax(logits), 0
	for _, b := range bands {
		for _, row := range b.rows {
			p := row.predicate
			for word := row.Start; word < row.End; word, cell = word+1, cell+1 {
				score := slices.Max(probabilities.Row(cell))
				role := slices.Index(probabilities.Row(cell), score)
				if role < 0 || role >= l.roles || word == p.Word {
					continue
				}
				found := discourse.Argument{Role: role, Word: word, Score: score}
				if at := slices.IndexFunc(p.Arguments, func(a discourse.Argument) bool { return a.Role == role }); at < 0 {
					p.Arguments = append(p.Arguments, found)
				} else if score > p.Arguments[at].Score {
					p.Arguments[at] = found
				}
			}
		}
	}
}

// answer returns the first link of a slot that lies in the sentence.
func (s *sentence) answer(p *discourse.Predicate, role int) (word int, ok bool) {
	for word := range p.Slot(role) {
		if s.holds(word) {
			return word, true
		}
	}
	return 0, false
}

func (l labeller) learn(t *nn.Tape, sentences []*sentence, weight float32) {
	bands, logits := l.logits(t, sentences)
	labels, first := slices.Repeat([]int{l.noLabel()}, logits.Rows), 0
	for _, b := range bands {
		for _, row := range b.rows {
			for role := l.roles - 1; role >= 0; role-- {
				if word, ok := row.answer(row.predicate, role); ok {
					labels[first+word-row.Start] = role
				}
			}
			labels[first+row.predicate.Word-row.Start] = l.predicateLabel()
			first += row.length()
		}
	}
	t.CrossEntropy(logits, labels, weight)
}
