package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomTrainer has random weights for one example of five positions.
func randomTrainer(t *testing.T, seed uint64, e SpanExample) *crfTrainer {
	t.Helper()
	for i := range 5 {
		e.Features.Add(Key(i), 9, 9)
		e.Features.Next()
	}
	o := Options[CRF]{Labels: []string{"a", "b"}}
	trainer, err := newSpanTrainer([]SpanExample{e}, o)
	if err != nil {
		t.Fatal(err)
	}
	trainer.prepare(o)
	rng := rand.New(rand.NewPCG(seed, 0))
	for _, weights := range [][]float32{trainer.weights.Weights, trainer.transitions.Weights} {
		for i := range weights {
			weights[i] = float32(rng.NormFloat64())
		}
	}
	trainer.chain.refresh()
	return trainer
}

// eachLabelling calls see with every set of spans from start on that do not overlap.
func eachLabelling(s scheme, length, start int, spans []Span, see func([]Span)) {
	if start == length {
		see(spans)
		return
	}
	eachLabelling(s, length, start+1, spans, see)
	for end := start + 1; end <= length; end++ {
		for _, label := range s.labels {
			eachLabelling(s, length, end, append(spans, Span{Start: start, End: end, Label: label}), see)
		}
	}
}

func weightOf(l *Lattice, spans []Span) float64 {
	tags := make([]int, l.length)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			tags[i] = l.scheme.tagAt(i, span.Start, span.End, slices.Index(l.scheme.labels, span.Label))
		}
	}
	side := l.chain.tags + 1
	score, before := 0.0, side-1
	for i, tag := range tags {
		score, before = score+float64(l.scores[i*l.chain.tags+tag]+l.chain.scores[before*side+tag]), tag
	}
	return math.Exp(score + float64(l.chain.scores[before*side+side-1]))
}

func TestLatticeMatchesEnumeration(t *testing.T) {
	for seed := range uint64(30) {
		trainer := randomTrainer(t, seed, SpanExample{})
		l, rng := &Lattice{}, rand.New(rand.NewPCG(seed, 1))
		l.reset(trainer.scheme, &trainer.chain, 1+int(seed%5))
		for i := range l.scores {
			l.scores[i] = float32(2 * rng.NormFloat64())
		}
		var best []Span
		top, total, weights := 0.0, 0.0, map[Span]float64{}
		eachLabelling(l.scheme, l.length, 0, nil, func(spans []Span) {
			weight := weightOf(l, spans)
			if total += weight; weight > top {
				top, best = weight, slices.Clone(spans)
			}
			for _, span := range spans {
				weights[span] += weight
			}
		})
		check := func(spans []Span) []Span {
			for i, span := range spans {
				spans[i].Probability = 0
				if want := weights[spans[i]] / total; math.Abs(span.Probability-want) > 1e-4 {
					t.Errorf("seed %d: got %v, want the probability %v", seed, span, want)
				}
			}
			return spans
		}
		if got := check(l.AppendSpans(nil)); !slices.Equal(got, best) {
			t.Errorf("seed %d: the best spans are %v, want %v", seed, got, best)
		}
		likely := check(l.AppendLikely(nil, 0.05))
		for span, weight := range weights {
			if slices.Contains(likely, span) != (weight/total >= 0.05) {
				t.Errorf("seed %d: %v has the probability %v, and the likely spans are %v", seed, span, weight/total, likely)
			}
		}
	}
}

func TestCRFGradientMatchesFiniteDifferences(t *testing.T) {
	for name, e := range map[string]SpanExample{
		"all marked":        {Spans: []Span{{Start: 0, End: 3, Label: "a"}, {Start: 4, End: 5, Label: "b"}}, Weight: 2},
		"a label unmarked":  {Spans: []Span{{Start: 1, End: 2, Label: "a"}}, Unmarked: []string{"b"}},
		"an unknown region": {Spans: []Span{{Start: 1, End: 4}}},
	} {
		trainer := randomTrainer(t, 1, e)
		example, w := &trainer.examples[0], trainer.weights
		trainer.differentiate(example, 1)
		byWeight, byTransition := make([]float64, len(w.Weights)), slices.Clone(trainer.byTransition)
		for i := range example.tags {
			for _, r := range example.at(i) {
				for at := w.starts[r]; at < w.starts[r+1]; at++ {
					byWeight[at] += float64(trainer.byScore[i*w.width+int(w.columns[at])])
				}
			}
		}
		compare := func(weights []float32, derivatives []float64) {
			for i, was := range weights {
				lossAt := func(weight float32) float64 {
					weights[i] = weight
					trainer.chain.refresh()
					return trainer.differentiate(example, 1)
				}
				want := (lossAt(was+0.01) - lossAt(was-0.01)) / 0.02
				if weights[i] = was; math.Abs(derivatives[i]-want) > 2e-3 {
					t.Errorf("%s: derivative %d is %v, want %v", name, i, derivatives[i], want)
				}
			}
		}
		compare(w.Weights, byWeight)
		compare(trainer.transitions.Weights, byTransition)
	}
}
