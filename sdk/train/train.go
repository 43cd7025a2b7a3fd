// Package train runs the epochs of any trainer: it reports progress, keeps the
// best epoch, stops early, and resumes from a checkpoint to the very same weights.
package train

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Run is one job's training, as a sequence of stages that is the same each time.
type Run struct {
	job    sdk.Job
	stages []stageState
	next   int
	saved  time.Time
}

// stageState is what a checkpoint holds of a stage.
type stageState struct {
	Epoch, BestEpoch int
	BestF1           float64
	Finished         bool
	// Live holds the weights and the optimiser's state, and Best the best epoch's weights.
	Live, Best []byte
}

// NewRun starts a job, or takes it up from its checkpoint.
func NewRun(job sdk.Job) (*Run, error) {
	r := &Run{job: job}
	if job.Resume != nil {
		if err := gob.NewDecoder(bytes.NewReader(job.Resume)).Decode(&r.stages); err != nil {
			return nil, errCheckpoint
		}
	}
	return r, nil
}

var errCheckpoint = errors.New("the checkpoint does not fit this trainer; delete it to start again")

// A Stage trains one part of a model.
type Stage[T float32 | float64] struct {
	Name   string
	Epochs int
	// Patience is how many epochs may pass without a better dev F1; 0 never stops early.
	Patience int
	// Weights are the slices that Dev reads and that the model keeps. State is every other
	// number that an epoch leaves for the next, such as an optimiser's. Neither may move.
	Weights, State [][]T
	// Epoch makes one pass and returns its mean loss. It may return Converged with that.
	Epoch func(context.Context, Epoch) (loss float64, err error)
	// Dev returns the F1 of the current weights, in percent. With none, the last epoch is kept.
	Dev func(context.Context) (float64, error)
}

// Converged is what a stage's Epoch returns when further epochs would change nothing.
var Converged = errors.New("converged") //nolint:revive,staticcheck // a signal like fs.SkipAll, not a failure

// An Epoch is one pass over the corpus.
type Epoch struct {
	// Number counts from 1.
	Number int
	// Rand follows from the seed, the stage and Number alone. So that a resumed run
	// is the same, shuffle a fresh order with it, never the last epoch's.
	Rand *rand.Rand
	// Progress says that done of total steps are done. It is cheap, and not for concurrent use.
	Progress func(done, total int)
}

// A checkpoint can be large, so quick epochs do not each write one.
const checkpointInterval = 2 * time.Second

// Fit runs a stage and leaves the best epoch's weights in s.Weights. It returns that epoch's dev F1, or 0 with no Dev.
func Fit[T float32 | float64](ctx context.Context, r *Run, s Stage[T]) (float64, error) {
	index := r.next
	r.next++
	if index == len(r.stages) {
		r.stages = append(r.stages, stageState{})
	}
	state := &r.stages[index]
	live := slices.Concat(s.Weights, s.State)
	if state.Epoch > 0 && !state.Finished {
		if err := restore(live, state.Live); err != nil {
			return 0, err
		}
	}
	for !state.Finished {
		if err := runEpoch(ctx, r.job, s, index, state); err != nil {
			return 0, err
		}
		state.Live = nil
		if time.Since(r.saved) < checkpointInterval {
			continue
		}
		if !state.Finished {
			state.Live = snapshot(live)
		}
		if err := r.save(); err != nil {
			return 0, err
		}
	}
	return state.BestF1, restore(s.Weights, state.Best)
}

func runEpoch[T float32 | float64](ctx context.Context, job sdk.Job, s Stage[T], index int, state *stageState) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	state.Epoch++
	progress := sdk.Progress{Stage: s.Name, Epoch: state.Epoch, Epochs: s.Epochs}
	loss, err := s.Epoch(ctx, Epoch{
		Number: state.Epoch,
		Rand:   rand.New(rand.NewPCG(uint64(sdk.Seed.Get(job.Options)), uint64(index)<<32|uint64(state.Epoch))),
		Progress: func(done, total int) {
			if done-progress.Done > total/100 {
				progress.Done, progress.Total = done, total
				job.Report(progress)
			}
		},
	})
	converged := errors.Is(err, Converged)
	if err != nil && !converged {
		return err
	}
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return fmt.Errorf("%s: the loss of epoch %d is not finite; lower the learning rate", s.Name, state.Epoch)
	}
	progress.Done, progress.Finished, progress.Loss = progress.Total, true, loss
	state.Finished = converged || state.Epoch >= s.Epochs
	if s.Dev != nil {
		f1, err := s.Dev(ctx)
		if err != nil {
			return err
		}
		progress.DevF1 = &f1
		// A tie goes to the later epoch, so a model that still scores 0 keeps learning.
		if f1 >= state.BestF1 {
			state.BestF1, state.BestEpoch, state.Best = f1, state.Epoch, snapshot(s.Weights)
		}
		state.Finished = state.Finished || s.Patience > 0 && state.Epoch-state.BestEpoch >= s.Patience
	} else if state.Finished {
		state.Best = snapshot(s.Weights)
	}
	job.Report(progress)
	return nil
}

func (r *Run) save() error {
	var buffer bytes.Buffer
	if err := gob.NewEncoder(&buffer).Encode(r.stages); err != nil {
		return err
	}
	err := r.job.Checkpoint(buffer.Bytes())
	r.saved = time.Now()
	return err
}
