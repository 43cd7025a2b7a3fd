package nn

import (
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Schedule takes an optimiser through examples of type E, in a new random order each epoch. The
// rate climbs for the first thirtieth of the run, and then falls in a line to zero.
type Schedule[E any] struct {
	Adam     *Adam
	Examples []E
	// Steps counts the batches of an epoch, and Shards the parts of a batch that may run at once.
	Epochs, Steps, Shards int
	// Rate is the highest learning rate.
	Rate float64
	// Length, if not nil, puts examples of like length in one shard, which keeps its recurrent products tall.
	Length func(E) int
	// Learn adds the losses of some examples to a tape.
	Learn func(*Tape, []E)
}

// Epoch is that of a [train.Stage]. It returns the mean loss of an example.
func (s *Schedule[E]) Epoch(ctx context.Context, e train.Epoch) (loss float64, err error) {
	order, steps := slices.Clone(s.Examples), min(s.Steps, len(s.Examples))
	e.Rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		done := (float64((e.Number-1)*steps+step) + 0.5) / float64(s.Epochs*steps)
		s.Adam.Rate = s.Rate * min(30*done, 1-done)
		batch := part(order, step, steps)
		if s.Length != nil {
			slices.SortStableFunc(batch, func(a, b E) int { return s.Length(a) - s.Length(b) })
		}
		shards := min(s.Shards, len(batch))
		loss += s.Adam.Step(e.Rand, shards, func(shard int, t *Tape) { s.Learn(t, part(batch, shard, shards)) })
		e.Progress(step+1, steps)
	}
	return loss / float64(len(order)), nil
}

// part returns part i of n nearly equal ones.
func part[E any](examples []E, i, n int) []E {
	return examples[i*len(examples)/n : (i+1)*len(examples)/n]
}
