package neural

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

func TestSkipGramGroupsWordsOfOneTopic(t *testing.T) {
	topics := [][]rune{[]rune("薬熱咳痰"), []rune("寺社僧仏")}
	raw, rng := &rawText{numbers: map[string]int32{}}, rand.New(rand.NewPCG(1, 2))
	for i := range 400 {
		raw.sentences = append(raw.sentences, nil)
		for range 8 {
			raw.add([]rune{topics[i%2][rng.IntN(4)]})
		}
	}
	raw.add([]rune("稀"))
	const width = 16
	g := newSkipGram(raw, 2, width, rng)
	for row := range g.kept {
		g.kept[row] = 1 // in so small a text every word is common
	}
	g.epoch(t.Context(), rng, 1, 0, func(int, int) {})
	var v vocabulary
	must(t, g.give(&v))
	if _, ok := v.pretrained.Lookup([]rune("稀")); ok {
		t.Error("a word below the least count has a vector")
	}
	vector := func(word rune) []float32 {
		number, _ := v.pretrained.Lookup([]rune{word})
		values := make([]float32, width)
		v.vectors.read(values, number-1)
		return values
	}
	for topic, words := range topics {
		for _, word := range words {
			a, b := vector('薬'), vector(word)
			cosine := float64(nn.Dot(a, b)) / math.Sqrt(float64(nn.Dot(a, a)*nn.Dot(b, b)))
			if near := cosine > 0.5; near != (topic == 0) {
				t.Errorf("the cosine of 薬 and %c is %.2f", word, cosine)
			}
		}
	}
}
