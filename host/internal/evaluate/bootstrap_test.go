package evaluate

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// model has one answer in each of n documents, so that its F1 is its accuracy.
func model(n int, right func(document int) bool) []score.Counts {
	counts := make([]score.Counts, n)
	for i := range counts {
		if counts[i] = (score.Counts{Gold: 1, System: 1}); right(i) {
			counts[i].Right = 1
		}
	}
	return counts
}

func firstOf400(right int) []score.Counts { return model(400, func(i int) bool { return i < right }) }

func TestIntervalMatchesThePairedNormalOne(t *testing.T) {
	low, high := interval([][]score.Counts{firstOf400(200)}, [][]score.Counts{firstOf400(240)})
	// The sides differ on a tenth of the documents. Unpaired, the margin would be 6.9.
	margin := 100 * 1.96 * math.Sqrt(0.1*0.9/400)
	if math.Abs(low-(10-margin)) > 0.4 || math.Abs(high-(10+margin)) > 0.4 {
		t.Errorf("got [%.2f, %.2f], want 10 ± %.2f", low, high, margin)
	}
}

func TestSpreadOfSeedsWidensTheInterval(t *testing.T) {
	a := [][]score.Counts{firstOf400(200)}
	steady, _ := interval(a, [][]score.Counts{firstOf400(220), firstOf400(220), firstOf400(220)})
	lucky, _ := interval(a, [][]score.Counts{firstOf400(180), firstOf400(190), firstOf400(290)})
	if steady <= 0 || lucky >= 0 {
		t.Errorf("with the same mean, steady seeds give a low end of %.2f and one lucky seed %.2f", steady, lucky)
	}
}

func TestEqualSystemsSeldomDiffer(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	toss := func(int) bool { return random.Float64() < 0.7 }
	const trials = 200
	differed := 0
	for range trials {
		if low, high := interval([][]score.Counts{model(100, toss)}, [][]score.Counts{model(100, toss)}); low > 0 || high < 0 {
			differed++
		}
	}
	if differed < 2 || differed > 18 {
		t.Errorf("%d of %d intervals left out zero; want about 5%%", differed, trials)
	}
}
