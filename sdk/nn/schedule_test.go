package nn_test

import (
	"math"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

func TestFitAverageSettlesAtARateThatNeverFalls(t *testing.T) {
	params := nn.NewParams(1)
	logits := params.Embedding("logits", 1, 2, 1)
	// One example a step, at this rate, throws the weights far to each side of the best.
	s := nn.Schedule[int]{
		Adam: nn.NewAdam(params, 0), Examples: []int{0, 1, 0, 1, 0, 1, 0, 1}, Epochs: 100, Steps: 8, Shards: 1, Rate: 0.5,
		Learn: func(t *nn.Tape, labels []int) { t.CrossEntropy(logits.Lookup(t, []int{0}), labels, 1) },
	}
	run, err := train.NewRun(sdk.Job{})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.FitAverage(t.Context(), run, "test", nil); err != nil {
		t.Fatal(err)
	}
	if gap := logits.Row(0)[0] - logits.Row(0)[1]; math.Abs(float64(gap)) > 0.03 || s.Adam.Rate != s.Rate {
		t.Errorf("two labels that are equally likely have logits %v apart, at the rate %v", gap, s.Adam.Rate)
	}
}
