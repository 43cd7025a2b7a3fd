package drgm

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// The paper's batches are so small that more shards would cost more than they share.
const shards = 2

// A lesson is the training of one network.
type lesson struct {
	name   string
	params *nn.Params
	// learn adds the loss of some sentences to a tape, times a weight.
	learn     func(*nn.Tape, []*sentence, float32)
	sentences []*sentence
	// hidden is the chance that each word is read as unknown.
	hidden []float64

	epochs, patience, batch int
	rate, l2                float64
	anneal                  bool
}

func hidingChances(sentences []*sentence, words int, strength float64) []float64 {
	chances := make([]float64, words)
	for _, s := range sentences {
		for _, word := range s.words {
			chances[word]++
		}
	}
	for word, count := range chances {
		chances[word] = strength / (strength + max(count, 1))
	}
	return chances
}

func (l lesson) fit(ctx context.Context, run *train.Run, dev func(context.Context) (float64, error)) error {
	adam := nn.NewAdam(l.params, l.rate)
	adam.L2 = l.l2
	_, err := adam.Fit(ctx, run, train.Stage[float32]{
		Name: l.name, Epochs: l.epochs, Patience: l.patience, Dev: dev,
		Epoch: func(ctx context.Context, e train.Epoch) (float64, error) { return l.epoch(ctx, e, adam) },
	})
	return err
}

// epoch returns the mean loss of a sentence.
func (l lesson) epoch(ctx context.Context, e train.Epoch, adam *nn.Adam) (loss float64, err error) {
	order, done := l.draw(e.Rand), 0
	for batch := range slices.Chunk(order, l.batch) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if l.anneal {
			adam.Rate = l.rate * (1 - float64((e.Number-1)*len(order)+done)/float64(l.epochs*len(order)))
		}
		parts := slices.Collect(slices.Chunk(batch, l.batch/shards))
		loss += adam.Step(e.Rand, len(parts), func(shard int, t *nn.Tape) { l.learn(t, parts[shard], 1/float32(l.batch)) })
		done += len(batch)
		e.Progress(done, len(order))
	}
	return loss * float64(l.batch) / float64(len(order)), nil
}

// draw returns copies of the sentences, shuffled, and with some words hidden.
func (l lesson) draw(rng *rand.Rand) (order []*sentence) {
	for _, i := range rng.Perm(len(l.sentences)) {
		s := *l.sentences[i]
		s.words = slices.Clone(s.words)
		for j, word := range s.words {
			if rng.Float64() < l.hidden[word] {
				s.words[j] = unknown
			}
		}
		order = append(order, &s)
	}
	return order
}
