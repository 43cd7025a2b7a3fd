package paper

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func randomVectors(rng *rand.Rand, vectors []vector) []vector {
	for i := range vectors {
		for y := range labels {
			vectors[i][y] = 2 * rng.NormFloat64()
		}
	}
	return vectors
}

// eachPath calls do with every labelling and its score.
func eachPath(scores []vector, trans *transitions, do func(path []uint8, score float64)) {
	path := make([]uint8, len(scores))
	for number := range int(math.Pow(labels, float64(len(scores)))) {
		score := 0.0
		for t := range path {
			path[t], number = uint8(number%labels), number/labels
			if score += scores[t][path[t]]; t > 0 {
				score += trans[path[t-1]][path[t]]
			}
		}
		do(path, score)
	}
}

func TestViterbiAndPosteriorMatchEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 30 {
		var trans transitions
		randomVectors(rng, trans[:])
		scores := randomVectors(rng, make([]vector, 1+trial%5))
		start := rng.IntN(len(scores))
		end := start + 1 + rng.IntN(len(scores)-start)
		mention := append([]uint8{beginNegative}, slices.Repeat([]uint8{insideNegative}, end-start-1)...)

		var best []uint8
		top, total, withMention := math.Inf(-1), 0.0, 0.0
		eachPath(scores, &trans, func(path []uint8, score float64) {
			if total += math.Exp(score); score > top {
				top, best = score, slices.Clone(path)
			}
			if slices.Equal(path[start:end], mention) && (end == len(path) || path[end] != insideNegative) {
				withMention += math.Exp(score)
			}
		})
		if got := viterbi(scores, &trans); !slices.Equal(got, best) {
			t.Errorf("%v: the best path is %v, want %v", scores, got, best)
		}
		p := newPosterior(&trans)
		p.run(scores)
		if math.Abs(p.logPartition-math.Log(total)) > 1e-9 {
			t.Errorf("%v: the log partition is %v, want %v", scores, p.logPartition, math.Log(total))
		}
		if got := p.mention(start, end, beginNegative); math.Abs(got-withMention/total) > 1e-9 {
			t.Errorf("%v: the mention %d to %d has the probability %v, want %v", scores, start, end, got, withMention/total)
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	trainer := newTrainer(characterTemplates, 2, nil)
	trainer.Add(&sdk.Document{Text: "咳あり。発熱なし"}, []mention{{Range: sdk.Range{End: 3}}, {Range: sdk.Range{Start: 12, End: 18}, Negative: true}})
	trainer.Start()
	rng, weights := rand.New(rand.NewPCG(2, 1)), trainer.Weights
	for i := range weights {
		weights[i] = rng.NormFloat64() / 4
	}
	gradient, unused := make([]float64, len(weights)), make([]float64, len(weights))
	trainer.objective(weights, gradient)
	const step = 1e-5
	for i, w := range weights {
		weights[i] = w + step
		above := trainer.objective(weights, unused)
		weights[i] = w - step
		below := trainer.objective(weights, unused)
		weights[i] = w
		if want := (above - below) / (2 * step); math.Abs(gradient[i]-want) > 1e-6 {
			t.Fatalf("weight %d has the derivative %v, want %v", i, gradient[i], want)
		}
	}
}

func TestMinimizeFindsTheBottomOfANarrowValley(t *testing.T) {
	f := func(x, gradient []float64) (value float64) {
		for i := range x {
			steepness, off := math.Pow(3, float64(i)), x[i]-float64(i)
			value, gradient[i] = value+steepness*off*off, 2*steepness*off
		}
		return value
	}
	x := make([]float64, 6)
	if _, _, err := minimize(t.Context(), f, x, 200, func(int, int) {}); err != nil {
		t.Fatal(err)
	}
	for i := range x {
		if math.Abs(x[i]-float64(i)) > 1e-3 {
			t.Fatalf("ended at %v, want 0, 1, 2 and so on", x)
		}
	}
}
