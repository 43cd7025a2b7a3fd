package mention

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// eachLabelling calls do with every set of mentions from a character on, and its score.
func eachLabelling(scores []gap, from int, mentions [][2]int, score float64, do func([][2]int, float64)) {
	do(mentions, score)
	for start := from; start < len(scores)-1; start++ {
		open := score + float64(scores[start].start)
		for end := start + 1; end < len(scores); end++ {
			open += float64(scores[end-1].inside)
			eachLabelling(scores, end, append(mentions, [2]int{start, end}), open+float64(scores[end].end), do)
		}
	}
}

func TestLatticeMatchesEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 30 {
		scores := make([]gap, 2+trial%6)
		for i := range scores {
			scores[i] = gap{float32(rng.NormFloat64()), float32(rng.NormFloat64()), float32(rng.NormFloat64())}
		}
		total, best, weights := 0.0, math.Inf(-1), map[[2]int]float64{}
		eachLabelling(scores, 0, nil, 0, func(mentions [][2]int, score float64) {
			total += math.Exp(score)
			for _, m := range mentions {
				weights[m] += math.Exp(score)
			}
			if len(mentions) == 1 {
				best = max(best, score)
			}
		})
		var l lattice
		l.run(scores)
		if math.Abs(l.logPartition()-math.Log(total)) > 1e-4 || math.Abs(float64(bestScore(scores))-best) > 1e-4 {
			t.Errorf("%v: log partition %v and best score %v, want %v and %v", scores, l.logPartition(), bestScore(scores), math.Log(total), best)
		}
		spans := l.appendLikely(nil, 0)
		if len(spans) != len(weights) {
			t.Errorf("%v: %d spans, want %d", scores, len(spans), len(weights))
		}
		for _, s := range spans {
			if want := weights[[2]int{s.Start, s.End}] / total; math.Abs(s.Probability-want) > 1e-4 {
				t.Errorf("%v: got %v, want the probability %v", scores, s, want)
			}
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	lex, err := terms.New([]terms.Entry{{Word: "発熱", Class: terms.Finding}})
	if err != nil {
		t.Fatal(err)
	}
	var n text.Normalized
	n.Set("夜間発熱と咳")
	trainer := NewTrainer(lex, []Example{{Sentence: Sentence{Runes: n.Runes, Types: n.Types}, Mentions: []Span{{Start: 2, End: 4}, {Start: 5, End: 6}}}})
	e, l, rng := trainer.examples[0], learner{AdaGrad: trainer.AdaGrad}, rand.New(rand.NewPCG(2, 1))
	for i := range l.Weights {
		l.Weights[i] = float32(rng.NormFloat64() / 10)
	}
	l.differentiate(e, 1)
	gradient, from := make([]float64, len(l.Weights)), int32(0)
	for _, u := range e.units {
		for lane, g := range collect(l.gradient, u) {
			for _, id := range e.features[from:u.features] {
				gradient[int(id)*lanes+lane] += float64(g)
			}
		}
		from = u.features
	}
	const step = 0.01
	for i, w := range l.Weights {
		l.Weights[i] = w + step
		above := l.differentiate(e, 1)
		l.Weights[i] = w - step
		below := l.differentiate(e, 1)
		l.Weights[i] = w
		if want := (above - below) / (2 * step); math.Abs(gradient[i]-want) > 2e-3 {
			t.Fatalf("weight %d has the derivative %v, want %v", i, gradient[i], want)
		}
	}
}
