package tagger

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Job is what Train learns from.
type Job struct {
	Run     *train.Run
	Corpus  *corpus.Corpus
	Lexicon *lexicon.Trained
	// Base, if not nil, is the tagger to start from.
	Base   *Tagger
	Epochs int
	// Words returns all the words of a sentence: those that are known, and a model's for the rest.
	Words func(*corpus.Sentence) []lexicon.Word
	// DevOf returns the Dev of a stage that trains this tagger, or nil.
	DevOf func(*Tagger) func(context.Context) (float64, error)
}

type example struct {
	*corpus.Sentence
	words   []lexicon.Word
	answers []lexicon.Answer
}

type trainer struct {
	focus
	lookup  lookup
	tagger  *Tagger
	weights *learn.AdaGrad
	// places holds those of each candidate's weights, end to end.
	places      []uint32
	likelihoods []float64
	agreements  []int
}

// Train learns a tagger from the words that have attributes.
func Train(ctx context.Context, job Job) (*Tagger, error) {
	examples, tagged := readExamples(job)
	base := cmp.Or(job.Base, &Tagger{})
	stored := linear.NewStored(1<<min(19, max(16, bits.Len(uint(tagged))+4)), base.weights)
	t := trainer{tagger: &Tagger{job.Lexicon.Lexicon, stored, stored.Int8s()}}
	t.weights = linear.NewWeights(len(t.tagger.values), learn.Dequantize(t.tagger.values, scale), 0.12, 0.1)
	err := linear.Fit(ctx, job.Run, linear.Stage{
		Name: "tagger", Epochs: job.Epochs, Weights: t.weights, Examples: len(examples), Dev: job.DevOf(t.tagger),
		Learn: func(i int) (float64, int) { return t.learn(job.Lexicon.Without[examples[i].Fold], examples[i]) },
		Store: func() { learn.Quantize(t.tagger.values, t.weights.Weights, scale) },
	})
	return t.tagger, err
}

func readExamples(job Job) (examples []example, tagged int) {
	for _, s := range job.Corpus.Sentences {
		e, known := example{Sentence: s, words: job.Words(s)}, s.Words
		e.answers = make([]lexicon.Answer, len(e.words))
		for i, w := range e.words {
			if len(known) > 0 && known[0].Start <= int(w.Start) {
				if known[0].End == int(w.End) {
					e.answers[i] = job.Lexicon.Answer(s, known[0])
					tagged++
				}
				known = known[1:]
			}
		}
		examples = append(examples, e)
	}
	return examples, tagged
}

func (t *trainer) learn(lex *lexicon.Lexicon, e example) (loss float64, choices int) {
	t.Sentence = lexicon.Sentence{Text: &e.Text, Words: e.words}
	t.lookup.find(lex, []lexicon.Sentence{t.Sentence})
	t.lexicon, t.tokens = lex, t.lookup.tokens
	for i, answer := range e.answers {
		candidates := t.candidates(i)
		if len(candidates) == 1 {
			t.choose(i, candidates[0].analysis.Tag())
			continue
		}
		t.describe(i, candidates[0].analysis.Frequent())
		t.score(candidates)
		t.choose(i, candidates[slices.Index(t.likelihoods, slices.Max(t.likelihoods))].analysis.Tag())
		if answer.Tag != 0 {
			loss += t.step(t.Chars(i), candidates, answer)
			choices++
		}
	}
	return loss, choices
}

// score sets the places of the candidates' weights, and their probabilities.
func (t *trainer) score(candidates []candidate) {
	t.places, t.likelihoods = t.places[:0], t.likelihoods[:0]
	mask := uint32(len(t.tagger.values) - 1)
	total := 0.0
	for _, c := range candidates {
		first := len(t.places)
		t.places = append(t.places, t.priorPlace(c))
		for _, feature := range t.byWord {
			t.places = append(t.places, (feature+c.index)&mask)
		}
		for _, feature := range t.byTag {
			t.places = append(t.places, (feature+uint32(c.analysis.Tag()))&mask)
		}
		for _, feature := range t.byGroup {
			t.places = append(t.places, (feature+c.group)&mask)
		}
		likelihood := math.Exp(float64(t.weights.Sum(t.places[first:])))
		t.likelihoods, total = append(t.likelihoods, likelihood), total+likelihood
	}
	for i := range t.likelihoods {
		t.likelihoods[i] /= total
	}
}

// step moves the weights towards the candidates that agree best with the answer, and returns the loss.
func (t *trainer) step(word []rune, candidates []candidate, answer lexicon.Answer) float64 {
	t.agreements = t.agreements[:0]
	for _, c := range candidates {
		t.agreements = append(t.agreements, t.agreement(word, c.analysis, answer))
	}
	best, right := slices.Max(t.agreements), 0.0
	for i, agreement := range t.agreements {
		if agreement == best {
			right += t.likelihoods[i]
		}
	}
	size := len(t.places) / len(candidates)
	for i, likelihood := range t.likelihoods {
		gradient := -likelihood
		if t.agreements[i] == best {
			gradient += likelihood / right
		}
		t.weights.StepAll(t.places[i*size:(i+1)*size], -float32(gradient))
	}
	return -math.Log(right)
}

// agreement says how near an analysis is to the answer, which may be none of the candidates.
// An attribute counts for more than all those after it, and one that the answer lacks for nothing.
func (t *trainer) agreement(word []rune, a lexicon.Analysis, answer lexicon.Answer) int {
	lex, agreement := t.lexicon, 0
	count := func(agrees bool) {
		if agreement <<= 1; agrees {
			agreement++
		}
	}
	for column := range min(len(lex.Columns), 16) {
		want := lex.Tags[answer.Tag][column]
		count(want == "" || lex.Tags[a.Tag()][column] == want)
	}
	count(lex.Lemma(a) == answer.Lemma)
	count(slices.Contains(answer.Readings, lex.Reading(word, a)))
	return agreement
}
