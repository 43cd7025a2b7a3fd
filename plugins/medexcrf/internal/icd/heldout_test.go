//go:build ci

package icd

import (
	"math/rand/v2"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

func TestCodesOfUnlistedNamesAreMostlyRight(t *testing.T) {
	whole, err := Read(testprograms.NeedData(t, "icd/manbyo-sample.csv.gz"), "", func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	var kept, unlisted []Entry
	rng, isLeftOut := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for _, e := range whole.entries {
		if _, ok := isLeftOut[e.Surface]; !ok {
			if isLeftOut[e.Surface] = rng.IntN(10) == 0; isLeftOut[e.Surface] {
				unlisted = append(unlisted, e)
			}
		}
		if !isLeftOut[e.Surface] {
			kept = append(kept, e)
		}
	}
	d, err := New(kept)
	if err != nil {
		t.Fatal(err)
	}
	coded, right := 0, 0
	for _, e := range unlisted {
		if code := d.Lookup(e.Surface, "").Code; code != "" {
			if coded++; category(code) == category(e.Code) {
				right++
			}
		}
	}
	t.Logf("of %d names, %.1f%% get a code, and %.1f%% of those are right", len(unlisted), 100*float64(coded)/float64(len(unlisted)), 100*float64(right)/float64(coded))
	if right*10 < coded*9 || coded*10 < len(unlisted) {
		t.Error("want a code for at least 10%, and 90% of those right")
	}
}
