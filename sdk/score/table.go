package score

import (
	"maps"
	"math"
	"slices"
)

// Counts is what one metric found. The counts of documents add up to those of their corpus.
type Counts struct {
	// Right of the System's answers are among the Gold ones.
	Right, Gold, System int
	// Further counts the gold answers that right ones earned beyond one each, as a span of two names does.
	Further int
}

// Plus returns the sum of c and other.
func (c Counts) Plus(other Counts) Counts {
	return Counts{c.Right + other.Right, c.Gold + other.Gold, c.System + other.System, c.Further + other.Further}
}

// Precision is the share of the system's answers that are right, in percent.
func (c Counts) Precision() float64 { return percent(c.Right, c.System) }

// Recall is the share of the gold answers that the system gave, in percent.
func (c Counts) Recall() float64 { return percent(c.Right+c.Further, c.Gold) }

// F1 is the harmonic mean of precision and recall, in percent.
func (c Counts) F1() float64 {
	if c.Further == 0 {
		return percent(2*c.Right, c.Gold+c.System)
	}
	return 2 * c.Precision() * c.Recall() / (c.Precision() + c.Recall())
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// A Table holds counts by metric. A metric that it lacks reads as zero.
type Table map[string]Counts

// Add adds other's counts to t's.
func (t Table) Add(other Table) {
	for metric, counts := range other {
		t[metric] = t[metric].Plus(counts)
	}
}

// Metrics returns the names of the table's metrics in alphabetical order.
func (t Table) Metrics() []string { return slices.Sorted(maps.Keys(t)) }

// Scores returns each metric's F1 to two decimal places, for an sdk.Record.
func (t Table) Scores() map[string]float64 {
	scores := make(map[string]float64, len(t))
	for metric, counts := range t {
		scores[metric] = math.Round(100*counts.F1()) / 100
	}
	return scores
}
