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

	// average is nil but in FitAverage.
	average *average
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
		if s.average != nil {
			s.Adam.Rate = s.Rate * min(done*float64(s.Epochs), 1)
		}
		batch := part(order, step, steps)
		if s.Length != nil {
			slices.SortStableFunc(batch, func(a, b E) int { return s.Length(a) - s.Length(b) })
		}
		shards := min(s.Shards, len(batch))
		loss += s.Adam.Step(e.Rand, shards, func(shard int, t *Tape) { s.Learn(t, part(batch, shard, shards)) })
		if s.average != nil && (steps-1-step)%max(1, steps/8) == 0 {
			s.average.add()
		}
		e.Progress(step+1, steps)
	}
	return loss / float64(len(order)), nil
}

// FitAverage trains at a rate that climbs for one epoch and then stays level. The network that dev, which may be nil,
// scores and that is kept has an average of the weights so far (Izmailov et al., 2018). On a small corpus this
// overfits less than a falling rate does.
func (s *Schedule[E]) FitAverage(ctx context.Context, run *train.Run, name string, dev func(context.Context) (float64, error)) error {
	a := &average{params: s.Adam.params, samples: []float32{0}}
	for _, p := range a.params.all {
		a.live, a.mean = append(a.live, slices.Clone(p.data)), append(a.mean, make([]float32, len(p.data)))
	}
	s.average = a
	defer func() { s.average = nil }()
	_, err := s.Adam.Fit(ctx, run, train.Stage[float32]{
		Name: name, Epochs: s.Epochs, Dev: dev, State: append(slices.Concat(a.live, a.mean), a.samples),
		Epoch: func(ctx context.Context, e train.Epoch) (float64, error) {
			a.load(a.live)
			loss, err := s.Epoch(ctx, e)
			for i, p := range a.params.all {
				copy(a.live[i], p.data)
			}
			a.load(a.mean)
			return loss, err
		},
	})
	return err
}

// An average holds the weights that the optimiser moves, and their mean, in which the nth sample counts about n² times.
type average struct {
	params     *Params
	live, mean [][]float32
	samples    []float32 // one count, in a form that a checkpoint takes
}

func (a *average) add() {
	a.samples[0]++
	share := 3 / (a.samples[0] + 2)
	for i, p := range a.params.all {
		AddScaled(a.mean[i], a.mean[i], -share)
		AddScaled(a.mean[i], p.data, share)
	}
}

func (a *average) load(weights [][]float32) {
	for i, p := range a.params.all {
		copy(p.data, weights[i])
	}
	a.params.changed()
}

// part returns part i of n nearly equal ones.
func part[E any](examples []E, i, n int) []E {
	return examples[i*len(examples)/n : (i+1)*len(examples)/n]
}
