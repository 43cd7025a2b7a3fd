package train

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

type recorder struct {
	finished    []int
	checkpoints [][]byte
}

func (r *recorder) Report(p sdk.Progress) {
	if p.Finished {
		r.finished = append(r.finished, p.Epoch)
	}
}
func (*recorder) Unusable(string, int) {}
func (r *recorder) Checkpoint(state []byte) error {
	r.checkpoints = append(r.checkpoints, state)
	return nil
}

// twoStages trains two weights by a random walk with momentum, the first against a dev F1 that peaks in epoch 3.
func twoStages(t *testing.T, job sdk.Job) []float64 {
	run, err := NewRun(job)
	if err != nil {
		t.Fatal(err)
	}
	var result []float64
	for _, withDev := range []bool{true, false} {
		weights, momentum := []float64{0, 0}, []float64{0}
		stage := Stage[float64]{
			Epochs: 8, Patience: 2, Weights: [][]float64{weights}, State: [][]float64{momentum},
			Epoch: func(_ context.Context, e Epoch) (float64, error) {
				run.saved = time.Time{} // so that every epoch leaves a checkpoint
				momentum[0] = momentum[0]/2 + e.Rand.Float64()
				weights[0], weights[1] = float64(e.Number), weights[1]+momentum[0]
				return 1, nil
			},
		}
		if withDev {
			stage.Dev = func(context.Context) (float64, error) { return 90 - math.Abs(weights[0]-3), nil }
		}
		if _, err := Fit(t.Context(), run, stage); err != nil {
			t.Fatal(err)
		}
		result = append(result, weights...)
	}
	return result
}

func TestKeepsTheBestEpochAndStopsEarly(t *testing.T) {
	log := &recorder{}
	got := twoStages(t, sdk.Job{Monitor: log})
	if want := []int{1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6, 7, 8}; got[0] != 3 || got[2] != 8 || !slices.Equal(log.finished, want) {
		t.Errorf("kept epochs %v and %v of %v", got[0], got[2], log.finished)
	}
}

func TestResumingFromAnyCheckpointGivesTheSameWeights(t *testing.T) {
	whole := &recorder{}
	want := twoStages(t, sdk.Job{Monitor: whole})
	if len(whole.checkpoints) != len(whole.finished) {
		t.Fatalf("%d checkpoints for %d epochs", len(whole.checkpoints), len(whole.finished))
	}
	for i, checkpoint := range whole.checkpoints {
		rest := &recorder{}
		if got := twoStages(t, sdk.Job{Monitor: rest, Resume: checkpoint}); !slices.Equal(got, want) || !slices.Equal(rest.finished, whole.finished[i+1:]) {
			t.Errorf("from checkpoint %d: %v after epochs %v, want %v", i, got, rest.finished, want)
		}
	}
	if other := twoStages(t, sdk.Job{Options: sdk.Values{"seed": "2"}}); slices.Equal(other, want) {
		t.Error("another seed gave the same weights")
	}
}

func TestEndsOfAStage(t *testing.T) {
	failure := errors.New("failure")
	for _, c := range []struct {
		loss  float64
		err   error
		fails bool
	}{{1, Converged, false}, {math.NaN(), nil, true}, {1, failure, true}} {
		epochs := 0
		_, err := Fit(t.Context(), &Run{}, Stage[float32]{Epochs: 5, Epoch: func(context.Context, Epoch) (float64, error) {
			epochs++
			return c.loss, c.err
		}})
		if epochs != 1 || (err != nil) != c.fails {
			t.Errorf("%+v: %d epochs, %v", c, epochs, err)
		}
	}
}

func TestParallelDoesEachShardOnce(t *testing.T) {
	for _, shards := range []int{0, 1, 100} {
		done := make([]int, shards)
		Parallel(shards, func(shard int) { done[shard]++ })
		if !slices.Equal(done, slices.Repeat([]int{1}, shards)) {
			t.Errorf("%d shards: %v", shards, done)
		}
	}
}
