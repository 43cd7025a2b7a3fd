package evaluate

import (
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

const resamples = 2000

// interval returns the 95% percentile interval of b's F1 less a's, by a paired bootstrap. Each side
// holds, for each of its models, the counts of each document. A resample draws the documents once for
// both sides and then draws each side's models, so the interval covers the luck of the seed too.
func interval(a, b [][]score.Counts) (low, high float64) {
	random := rand.New(rand.NewPCG(1, 1)) // the same data always gives the same interval
	drawn := make([]int, len(a[0]))
	resampledF1 := func(models [][]score.Counts) float64 {
		each := make([]float64, len(models))
		for i := range each {
			counts, total := models[random.IntN(len(models))], score.Counts{}
			for _, document := range drawn {
				total = total.Plus(counts[document])
			}
			each[i] = total.F1()
		}
		return mean(each)
	}
	differences := make([]float64, resamples)
	for i := range differences {
		for j := range drawn {
			drawn[j] = random.IntN(len(drawn))
		}
		differences[i] = resampledF1(b) - resampledF1(a)
	}
	slices.Sort(differences)
	const outside = resamples / 40
	return differences[outside], differences[resamples-1-outside]
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
