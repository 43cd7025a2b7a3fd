package tree

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// bestByEnumeration tries every head for every word.
func bestByEnumeration(scores []float32, n int) (best []int) {
	heads, top := make([]int, n), float32(-1e9)
	var try func(word int, score float32)
	try = func(word int, score float32) {
		if word == n {
			if score > top && IsTree(heads) && !Crosses(heads) {
				best, top = slices.Clone(heads), score
			}
			return
		}
		for head := range n {
			heads[word] = head
			try(word+1, score+scores[word*n+head])
		}
	}
	try(0, 0)
	return best
}

func TestDecodeMatchesEnumeration(t *testing.T) {
	var d Decoder
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 120 {
		n := 1 + trial%6
		scores, got := make([]float32, n*n), make([]int, n)
		for i := range scores {
			scores[i] = float32(rng.NormFloat64())
		}
		if d.Decode(got, scores); !slices.Equal(got, bestByEnumeration(scores, n)) {
			t.Fatalf("scores %v: got %v, want %v", scores, got, bestByEnumeration(scores, n))
		}
	}
}

func TestArcsCrossOnlyWhereAllowed(t *testing.T) {
	crossing := []int{2, 3, 3, 3}
	scores, got := make([]float32, 16), make([]int, 4)
	for i, head := range crossing {
		scores[4*i+head] = 1
	}
	for _, allowed := range []bool{false, true} {
		if (&Decoder{Crossing: allowed}).Decode(got, scores); !IsTree(got) || slices.Equal(got, crossing) != allowed {
			t.Errorf("with Crossing %t: got %v", allowed, got)
		}
	}
}
