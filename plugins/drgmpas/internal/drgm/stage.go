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

// A stage is the training of one network.
type stage struct {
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

func (st stage) fit(ctx context.Context, run *train.Run, dev func(context.Context) (float64, error)) error {
	adam := nn.NewAdam(st.params, st.rate)
	adam.L2 = st.l2
	_, err := adam.Fit(ctx, run, train.Stage[float32]{
		Name: st.name, Epochs: st.epochs, Patience: st.patience, Dev: dev,
		Epoch: func(ctx context.Context, e train.Epoch) (float64, error) { return st.epoch(ctx, e, adam) },
	})
	return err
}

// epoch returns the mean loss of a sentence.
func (st stage) epoch(ctx context.Context, e train.Epoch, adam *nn.Adam) (loss float64, err error) {
	order, done := st.draw(e.Rand), 0
	for batch := range slices.Chunk(order, st.batch) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if st.anneal {
			adam.Rate = st.rate * (1 - float64((e.Number-1)*len(order)+done)/float64(st.epochs*len(order)))
		}
		parts := slices.Collect(slices.Chunk(batch, st.batch/shards))
		loss += adam.Step(e.Rand, len(parts), func(shard int, t *nn.Tape) { st.learn(t, parts[shard], 1/float32(st.batch)) })
		done += len(batch)
		e.Progress(done, len(order))
	}
	return loss * float64(st.batch) / float64(len(order)), nil
}

// draw returns copies of the sentences, shuffled, and with some words hidden.
func (st stage) draw(rng *rand.Rand) (order []*sentence) {
	for _, i := range rng.Perm(len(st.sentences)) {
		s := *st.sentences[i]
		s.words = slices.Clone(s.words)
		for j, word := range s.words {
			if rng.Float64() < st.hidden[word] {
				s.words[j] = unknown
			}
		}
		order = append(order, &s)
	}
	return order
}
