package pointwise

import (
	"cmp"
	"context"
	"math"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Job is what Train learns from.
type Job struct {
	sdk.Job
	Run     *train.Run
	Corpus  *corpus.Corpus
	Lexicon *lexicon.Trained
	// Base, if not nil, is the model to start from.
	Base   *Model
	Epochs int
	// Lattice asks for a model that judges doubtful stretches again as a whole.
	Lattice bool
	// DevOf returns the Dev of a stage that trains this model, or nil.
	DevOf func(*Model) func(context.Context) (float64, error)
}

// Train learns a model from the gaps whose status is known.
func Train(ctx context.Context, job Job) (*Model, error) {
	m, base := &Model{lexicon: job.Lexicon.Lexicon}, cmp.Or(job.Base, &Model{})
	m.setWords(linear.NewStored(1<<wordBits, base.wordWeights))
	job.Report(sdk.Progress{Stage: "choosing n-grams"})
	t := newNgramTrainer(job)
	t.placeRows(m, job.Base, t.sketch(ctx, job, func(int) bool { return false }).Weights)
	scores, weights := t.crossScores(ctx, job), t.newWeights()
	err := linear.Fit(ctx, job.Run, linear.Stage{
		Name: "n-grams", Epochs: job.Epochs, Weights: weights, Examples: len(t.examples), Dev: job.DevOf(m),
		Learn: func(i int) (float64, int) { return t.examples[i].learn(weights) },
		Store: func() { m.storeRows(weights.Weights) },
	})
	if err != nil {
		return nil, err
	}
	if err := trainWords(ctx, job, m, scores); err != nil || !job.Lattice {
		return m, err
	}
	m.setLattice(linear.NewStored(1<<latticeBits, base.latticeWeights))
	return m, trainLattice(ctx, job, m, scores)
}

// trainWords gives m the weights of known words, and adds them to the scores that the gaps got as new text.
func trainWords(ctx context.Context, job Job, m *Model, scores [][]int32) error {
	type decision struct {
		places [wordTemplates]uint32
		score  float32
		status corpus.Gap
	}
	var gaps []decision
	var words matcher
	match := func(i int) {
		s := job.Corpus.Sentences[i]
		words.reset()
		copy(words.extend(&s.Text), scores[i])
		words.startWalks(job.Lexicon.Trie, &s.Text)
		words.match(job.Lexicon.Without[s.Fold])
	}
	for i, s := range job.Corpus.Sentences {
		match(i)
		for _, gap := range words.open {
			if d := (decision{score: float32(scores[i][gap.at]) / scale, status: s.Gaps[gap.at]}); d.status != corpus.Unknown {
				words.describe(&d.places, gap)
				gaps = append(gaps, d)
			}
		}
	}
	weights := linear.NewWeights(len(m.words), learn.Dequantize(m.words[:], scale), 0.08, 0.3)
	err := linear.Fit(ctx, job.Run, linear.Stage{
		Name: "known words", Epochs: job.Epochs, Weights: weights, Examples: len(gaps), Dev: job.DevOf(m),
		Learn: func(i int) (float64, int) {
			return learnGap(weights, gaps[i].places[:], gaps[i].score, gaps[i].status), 1
		},
		Store: func() { learn.Quantize(m.words[:], weights.Weights, scale) },
	})
	for i := range scores {
		match(i)
		words.addWeights(m.words)
		copy(scores[i], words.scores)
		temper(&job.Corpus.Sentences[i].Text, scores[i])
	}
	return err
}

// learnGap takes a step of logistic regression on a gap whose score is base plus its weights, and returns the loss.
func learnGap(weights *learn.AdaGrad, places []uint32, base float32, status corpus.Gap) float64 {
	sign := float32(2*linear.One(status == corpus.Boundary) - 1)
	margin := sign * (base + weights.Sum(places))
	// Most gaps are soon so well known that they would teach nothing.
	if margin > 7 {
		return 0
	}
	miss := 1 / (1 + math.Exp(float64(margin)))
	weights.StepAll(places, -sign*float32(miss))
	return -math.Log(max(1-miss, 1e-9))
}
