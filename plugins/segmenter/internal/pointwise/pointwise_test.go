package pointwise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

func sample(t *testing.T) (*corpus.Sentence, Job) {
	s := &corpus.Sentence{}
	s.Text.Set("すもももももももものうちABC12")
	s.Gaps = make([]corpus.Gap, s.Text.Len()+1)
	c := &corpus.Corpus{Sentences: []*corpus.Sentence{s}}
	lex, err := lexicon.Build(t.Context(), lexicon.Sources{Corpus: c})
	if err != nil {
		t.Fatal(err)
	}
	return s, Job{Corpus: c, Lexicon: lex}
}

func TestPackedNgramScoresMatchPlainSums(t *testing.T) {
	s, job := sample(t)
	trainer, m := newNgramTrainer(job), &Model{}
	trainer.placeRows(m, nil, trainer.newWeights().Weights)
	weights := trainer.newWeights()
	random, e := rand.New(rand.NewPCG(1, 1)), trainer.examples[0]
	for gap := 1; gap < s.Text.Len(); gap++ {
		for _, place := range e.places(new(gapPlaces), gap) {
			weights.Weights[place] = float32(random.IntN(255)-127) / scale
		}
	}
	m.storeRows(weights.Weights)
	got := make([]int32, s.Text.Len()+1)
	m.score(new(ngramScratch), &s.Text, got)
	if want := e.scores(weights); !slices.Equal(got[1:s.Text.Len()], want[1:s.Text.Len()]) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// eachLattice calls check with each doubtful stretch under random scores and weights.
func eachLattice(t *testing.T, check func(l *latticeTrainer, weights *[1 << latticeBits]int8, random *rand.Rand, length int)) {
	s, job := sample(t)
	random, weights := rand.New(rand.NewPCG(1, 2)), new([1 << latticeBits]int8)
	for i := range weights {
		weights[i] = int8(random.IntN(33) - 16)
	}
	l := &latticeTrainer{weights: linear.NewWeights(len(weights), learn.Dequantize(weights[:], scale), 1, 1)}
	for range 20 {
		scores := make([]int32, s.Text.Len()+1)
		for i := range scores {
			scores[i] = random.Int32N(3*doubt) - 3*doubt/2
		}
		settle(&s.Text, scores)
		for from := 0; l.next(scores, from); from = l.end() {
			l.build(job.Lexicon.Lexicon, &s.Text, scores)
			check(l, weights, random, len(scores))
		}
	}
}

// pathScore returns the score of the path that cuts at the points for which isCut is true.
func pathScore(l *latticeTrainer, isCut func(point int) bool) (score float32) {
	last, at := len(l.points)-1, 0
	for _, e := range l.edges {
		n := &l.nodes[e.to]
		next := n.from + 1
		for next < last && !isCut(next) {
			next++
		}
		if e.from == at && n.to == next {
			score, at = score+l.weights.Sum(e.places[:])+l.weights.Sum(n.places[:])+float32(n.lean)/scale, e.to
		}
	}
	return score
}

func TestDecodeMatchesEnumeration(t *testing.T) {
	eachLattice(t, func(l *latticeTrainer, weights *[1 << latticeBits]int8, _ *rand.Rand, length int) {
		best := float32(math.Inf(-1))
		for cuts := range 1 << (len(l.points) - 1) {
			best = max(best, pathScore(l, func(point int) bool { return cuts>>point&1 != 0 }))
		}
		cuts := make([]bool, length)
		l.decode(weights, cuts)
		if got := pathScore(l, func(point int) bool { return cuts[l.points[point]] }); got != best {
			t.Errorf("points %v: the decoded path scores %v, and the best %v", l.points, got, best)
		}
	})
}

func TestLatticeGradientMatchesFiniteDifferences(t *testing.T) {
	eachLattice(t, func(l *latticeTrainer, _ *[1 << latticeBits]int8, random *rand.Rand, length int) {
		gaps := make([]corpus.Gap, length)
		for i := range gaps {
			gaps[i] = corpus.Gap(random.IntN(3))
		}
		l.differentiate(gaps)
		gradients := map[uint32]float64{}
		for i, e := range l.edges {
			for _, place := range e.places {
				gradients[place] += l.edgeGradients[i]
			}
		}
		for i, n := range l.nodes {
			for _, place := range n.places {
				gradients[place] += l.nodeGradients[i]
			}
		}
		const step = 1.0 / 1024
		for _, place := range slices.Concat(l.nodes[1].places[:], l.edges[len(l.edges)/2].places[:]) {
			l.weights.Weights[place] -= step
			lower := l.differentiate(gaps)
			l.weights.Weights[place] += 2 * step
			upper := l.differentiate(gaps)
			l.weights.Weights[place] -= step
			if want := (lower - upper) / (2 * step); math.Abs(gradients[place]-want) > 1e-3 {
				t.Fatalf("points %v: got %v, want %v", l.points, gradients[place], want)
			}
		}
	})
}
