package drgm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

const testIDs = 9

// randomSentence has predicates at the given words, each with the next word as one of its arguments.
func randomSentence(rng *rand.Rand, length int, predicates ...int) *sentence {
	const start = 7
	s := &sentence{Sentence: &discourse.Sentence{Start: start, End: start + length}}
	for range length {
		s.words, s.shapes = append(s.words, rng.IntN(testIDs)), append(s.shapes, [...]int{rng.IntN(testIDs), rng.IntN(testIDs)})
	}
	for _, word := range predicates {
		p := discourse.Predicate{Word: start + word}
		p.Arguments = []discourse.Argument{{Role: rng.IntN(3), Word: start + (word+1)%length}}
		s.Predicates = append(s.Predicates, p)
	}
	return s
}

func testSentences() []*sentence {
	rng := rand.New(rand.NewPCG(1, 2))
	return []*sentence{randomSentence(rng, 3, 1), randomSentence(rng, 6, 0, 2, 5), randomSentence(rng, 4, 1, 3)}
}

// enlarge draws embeddings large enough for a finite difference to see past them.
func enlarge(tables ...nn.Embedding) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, table := range tables {
		values := table.Tensor().Float32s()
		for i := range values {
			values[i] = 2*rng.Float32() - 1
		}
	}
}

func eachLabeller(t *testing.T, test func(*testing.T, *nn.Params, labeller)) {
	for _, grid := range []bool{false, true} {
		for _, residual := range []bool{false, true} {
			t.Run(fmt.Sprintf("grid=%t,residual=%t", grid, residual), func(t *testing.T) {
				params := nn.NewParams(1)
				l := newLabeller(params, testIDs, settings{Schema: discourse.Schema{Roles: make([]string, 3)}, Layers: 3, Residual: residual}, grid)
				enlarge(l.words, l.marks)
				test(t, params, l)
			})
		}
	}
}

func TestLabellerGradientsMatchFiniteDifferences(t *testing.T) {
	eachLabeller(t, func(t *testing.T, params *nn.Params, l labeller) {
		sentences := testSentences()
		if err := nn.CheckGradients(params, func(tape *nn.Tape) { l.learn(tape, sentences, 1) }); err != nil {
			t.Error(err)
		}
	})
}

func TestFinderGradientsMatchFiniteDifferences(t *testing.T) {
	params, sentences := nn.NewParams(1), testSentences()
	f := newFinder(params, nn.NewParams(2).Embedding("words", testIDs, width, 1), testIDs)
	enlarge(f.shapes)
	if err := nn.CheckGradients(params, func(tape *nn.Tape) { f.learn(tape, sentences, 1) }); err != nil {
		t.Error(err)
	}
}

// cellByCell follows the paper's equations one cell at a time, and returns logits by predicate and word.
func (l labeller) cellByCell(t *nn.Tape, s *sentence) [][]*nn.Matrix {
	zero := t.Zeros(1, width)
	embed := func(word int) *nn.Matrix {
		if word < 0 || word >= s.length() {
			return l.words.Lookup(t, []int{beyond})
		}
		return l.words.Lookup(t, []int{s.words[word]})
	}
	x := make([][]*nn.Matrix, len(s.Predicates))
	for p, predicate := range s.Predicates {
		at := predicate.Word - s.Start
		about := t.Concat(embed(at), embed(at-2), embed(at-1), embed(at), embed(at+1), embed(at+2))
		for word := range s.words {
			mark := 0
			if max(word-at, at-word) <= 2 {
				mark = 1
			}
			x[p] = append(x[p], t.Add(t.MatMul(embed(word), l.ofWord), t.MatMul(about, l.ofPredicate), t.MatMul(l.marks.Lookup(t, []int{mark}), l.ofMark)))
		}
	}
	for i, layer := range l.layers {
		back := 2*(i%2) - 1
		var h func(p, word int) *nn.Matrix
		h = func(p, word int) *nn.Matrix {
			if p < 0 || p >= len(x) || word < 0 || word >= s.length() {
				return zero
			}
			in := x[p][word]
			if l.grid {
				in = t.Concat(in, h(p+back, word))
			}
			return layer.Step(t, layer.Input.Apply(t, in), h(p, word+back))
		}
		next := make([][]*nn.Matrix, len(x))
		for p := range x {
			for word := range s.words {
				if next[p] = append(next[p], h(p, word)); l.residual {
					next[p][word] = t.Add(x[p][word], next[p][word])
				}
			}
		}
		x = next
	}
	for _, row := range x {
		for word := range row {
			row[word] = l.output.Apply(t, row[word])
		}
	}
	return x
}

func TestBandsMatchTheEquationsCellByCell(t *testing.T) {
	eachLabeller(t, func(t *testing.T, _ *nn.Params, l labeller) {
		tape := nn.NewTape()
		defer tape.Release()
		bands, logits := l.logits(tape, testSentences())
		cell := 0
		for _, b := range bands {
			for _, row := range b.rows {
				p := slices.IndexFunc(row.Predicates, func(p discourse.Predicate) bool { return p.Word == row.predicate.Word })
				for word, want := range l.cellByCell(tape, row.sentence)[p] {
					if !slices.EqualFunc(logits.Row(cell), want.Data, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
						t.Errorf("predicate %d, word %d of %d: got %v, want %v", p, word, row.length(), logits.Row(cell), want.Data)
					}
					cell++
				}
			}
		}
		if want := 1*3 + 3*6 + 2*4; cell != want {
			t.Errorf("the bands have %d cells, want %d", cell, want)
		}
	})
}
