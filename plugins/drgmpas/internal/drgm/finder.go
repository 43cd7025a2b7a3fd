package drgm

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// A finder says which words are predicates, which the paper is given. It reads the
// labeller's word vectors but never changes them, so the labeller stays the paper's.
type finder struct {
	words, shapes     nn.Embedding
	forward, backward nn.GRU
	hidden, output    nn.Linear
}

func newFinder(ps *nn.Params, words nn.Embedding, shapes int) finder {
	return finder{
		words:    words,
		shapes:   ps.Embedding("finder.shapes", shapes, width, 0.01),
		forward:  ps.GRU("finder.forward", 2*width, width),
		backward: ps.GRU("finder.backward", 2*width, width),
		hidden:   ps.Linear("finder.hidden", 4*width, width),
		output:   ps.Linear("finder.output", width, 2),
	}
}

// logits returns a row for each word: against its being a predicate, and for.
func (f finder) logits(t *nn.Tape, sentences []*sentence) *nn.Matrix {
	var words, lengths []int
	var shapes []nn.Term
	for _, s := range sentences {
		for i, ids := range s.shapes {
			for _, id := range ids {
				shapes = append(shapes, nn.Term{To: int32(len(words) + i), From: int32(id), Weight: 1})
			}
		}
		words, lengths = append(words, s.words...), append(lengths, s.length())
	}
	vectors := t.Zeros(len(words), width)
	for i, id := range words {
		copy(vectors.Row(i), f.words.Row(id))
	}
	x := t.Dropout(t.Concat(vectors, f.shapes.Sum(t, len(words), shapes)), 0.1)
	states := t.Concat(x, f.forward.Run(t, x, lengths, nn.Forward), f.backward.Run(t, x, lengths, nn.Backward))
	return f.output.Apply(t, t.Tanh(f.hidden.Apply(t, states)))
}

func (f finder) find(t *nn.Tape, sentences []*sentence) {
	logits, row := f.logits(t, sentences), 0
	for _, s := range sentences {
		s.Predicates = nil
		for word := s.Start; word < s.End; word, row = word+1, row+1 {
			if odds := logits.Row(row); odds[1] > odds[0] {
				s.Predicates = append(s.Predicates, discourse.Predicate{Word: word})
			}
		}
	}
}

func (f finder) learn(t *nn.Tape, sentences []*sentence, weight float32) {
	logits := f.logits(t, sentences)
	labels, first := make([]int, logits.Rows), 0
	for _, s := range sentences {
		for _, p := range s.Predicates {
			labels[first+p.Word-s.Start] = 1
		}
		first += s.length()
	}
	t.CrossEntropy(logits, labels, weight)
}
