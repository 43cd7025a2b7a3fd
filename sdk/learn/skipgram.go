package learn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A SkipGram describes one space of word vectors, which is learned by negative sampling (Mikolov et al., 2013).
type SkipGram struct {
	Text  *RawText
	Width int
	// Negatives is how many wrong contexts go with each right one, 5 by default.
	Negatives int
	// Rate is the first learning rate, 0.025 by default. It falls to zero.
	Rate float32
	// Subsample is the share of the text above which a word is often passed over, 1e-4 by default.
	Subsample float64
	// Window is the most words on each side that are a word's contexts, 5 by default.
	Window int
	// Contexts, if not nil, takes the place of Window. It calls see with each context of the word at a place
	// in a sentence of Text: a word, in one of Slots slots, such as "two to the left". A word of -1 is ignored.
	Contexts func(sentence, at int, see func(slot int, word int32))
	Slots    int
}

// TrainVectors learns the spaces, each on a core of its own, as the next stage of a run. For each it
// returns a matrix with a row for each of its text's Words. The rows have a mean of zero.
func TrainVectors(ctx context.Context, run *train.Run, epochs, seed int, spaces ...SkipGram) ([]*tensor.Dense, error) {
	if slices.ContainsFunc(spaces, func(s SkipGram) bool { return len(s.Text.Words) == 0 }) {
		return nil, errors.New("the raw corpus is too small to learn word vectors from; give more text, or none")
	}
	trainers := make([]*skipGramTrainer, len(spaces))
	train.Parallel(len(spaces), func(i int) {
		trainers[i] = newSkipGramTrainer(spaces[i], rand.New(rand.NewPCG(uint64(seed), uint64(i))))
	})
	stage := train.Stage[float32]{Name: "word vectors", Epochs: epochs}
	for _, t := range trainers {
		stage.Weights, stage.State = append(stage.Weights, t.vectors), append(stage.State, t.outputs)
	}
	stage.Epoch = func(ctx context.Context, e train.Epoch) (loss float64, err error) {
		losses, seed := make([]float64, len(spaces)), e.Rand.Uint64()
		train.Parallel(len(spaces), func(i int) {
			own := train.Epoch{Number: e.Number, Rand: rand.New(rand.NewPCG(seed, uint64(i))), Progress: func(int, int) {}}
			if i == len(spaces)-1 {
				own.Progress = e.Progress
			}
			losses[i] = trainers[i].epoch(ctx, own, epochs)
		})
		for _, l := range losses {
			loss += l / float64(len(losses))
		}
		return loss, ctx.Err()
	}
	if _, err := train.Fit(ctx, run, stage); err != nil {
		return nil, err
	}
	matrices := make([]*tensor.Dense, len(spaces))
	for i, t := range trainers {
		matrices[i] = t.centred()
	}
	return matrices, nil
}

type skipGramTrainer struct {
	SkipGram
	vectors, outputs []float32
	// kept is the chance that a word is not passed over, and noise has, for each slot, a sample of the words seen there.
	kept  []float32
	noise [][]int32

	targets        []int32
	scores, change []float32
}

func newSkipGramTrainer(s SkipGram, rng *rand.Rand) *skipGramTrainer {
	s.Negatives, s.Rate, s.Subsample = cmp.Or(s.Negatives, 5), cmp.Or(s.Rate, 0.025), cmp.Or(s.Subsample, 1e-4)
	s.Window, s.Slots = cmp.Or(s.Window, 5), cmp.Or(s.Slots, 1)
	words := len(s.Text.Words)
	t := &skipGramTrainer{
		SkipGram: s, vectors: make([]float32, words*s.Width), outputs: make([]float32, s.Slots*words*s.Width), noise: make([][]int32, s.Slots),
		targets: make([]int32, 1+s.Negatives), scores: make([]float32, 1+s.Negatives), change: make([]float32, s.Width),
	}
	for i := range t.vectors {
		t.vectors[i] = (rng.Float32() - 0.5) / float32(s.Width)
	}
	for _, count := range s.Text.Counts {
		t.kept = append(t.kept, float32(math.Sqrt(s.Subsample*float64(s.Text.total)/float64(count))))
	}
	for i, count := range s.contextCounts() {
		copies := int(math.Ceil(math.Pow(float64(count), 0.75) / 4))
		t.noise[i/words] = append(t.noise[i/words], slices.Repeat([]int32{int32(i % words)}, copies)...)
	}
	return t
}

// contextCounts returns how often each word is a context in each slot.
func (s *SkipGram) contextCounts() []int {
	if s.Contexts == nil {
		return s.Text.Counts
	}
	counts := make([]int, s.Slots*len(s.Text.Words))
	see := func(slot int, word int32) {
		if word >= 0 {
			counts[slot*len(s.Text.Words)+int(word)]++
		}
	}
	for i, sentence := range s.Text.Sentences {
		for at := range sentence {
			s.Contexts(i, at, see)
		}
	}
	return counts
}

// epoch makes a pass and returns the mean error of its guesses.
func (t *skipGramTrainer) epoch(ctx context.Context, e train.Epoch, epochs int) float64 {
	var vector []float32
	var rate float32
	var missed, guesses float64
	see := func(slot int, word int32) {
		if word >= 0 {
			missed, guesses = missed+float64(t.learn(vector, slot, word, rate, e.Rand)), guesses+1
		}
	}
	var places []int
	for done, i := range e.Rand.Perm(len(t.Text.Sentences)) {
		if ctx.Err() != nil {
			break
		}
		rate = t.Rate * (1 - (float32(e.Number-1)+float32(done)/float32(len(t.Text.Sentences)))/float32(epochs))
		sentence := t.Text.Sentences[i]
		places = places[:0]
		for at, word := range sentence {
			if word >= 0 && e.Rand.Float32() < t.kept[word] {
				places = append(places, at)
			}
		}
		for n, at := range places {
			if vector = row(t.vectors, int(sentence[at]), t.Width); t.Contexts != nil {
				t.Contexts(i, at, see)
				continue
			}
			reach := 1 + e.Rand.IntN(t.Window)
			for _, other := range places[max(0, n-reach):min(len(places), n+reach+1)] {
				if other != at {
					see(0, sentence[other])
				}
			}
		}
		e.Progress(done+1, len(t.Text.Sentences))
	}
	return missed / max(guesses, 1)
}

// learn moves a vector towards one of its contexts and away from some noise, and returns the mean error of those guesses.
func (t *skipGramTrainer) learn(vector []float32, slot int, context int32, rate float32, rng *rand.Rand) (missed float32) {
	// The rows lie far apart in memory. In separate short loops, the waits for them overlap.
	outputs, noise := t.outputs[slot*len(t.vectors):], t.noise[slot]
	t.targets[0] = context
	for i := range t.Negatives {
		t.targets[1+i] = noise[rng.IntN(len(noise))]
	}
	for i, word := range t.targets {
		t.scores[i] = nn.Dot(vector, row(outputs, int(word), t.Width))
	}
	clear(t.change)
	for i, word := range t.targets {
		miss := -float32(1 / (1 + Exp(-t.scores[i])))
		if i == 0 {
			miss++
		} else if word == context {
			continue
		}
		output := row(outputs, int(word), t.Width)
		nn.AddScaled(t.change, output, rate*miss)
		nn.AddScaled(output, vector, rate*miss)
		missed += max(miss, -miss)
	}
	nn.AddScaled(vector, t.change, 1)
	return missed / float32(len(t.targets))
}

func (t *skipGramTrainer) centred() *tensor.Dense {
	mean, words := make([]float32, t.Width), len(t.Text.Words)
	for vector := range slices.Chunk(t.vectors, t.Width) {
		nn.AddScaled(mean, vector, 1/float32(words))
	}
	for vector := range slices.Chunk(t.vectors, t.Width) {
		nn.AddScaled(vector, mean, -1)
	}
	return tensor.New(tensor.WithShape(words, t.Width), tensor.WithBacking(t.vectors))
}
