package learn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// describe gives each character four features: a constant, itself and its two neighbours.
func describe(sentence string) (s learn.Sequence) {
	runes := []rune("^" + sentence + "$")
	for i := 1; i < len(runes)-1; i++ {
		s.Add(0, learn.Key(1).With(learn.Text(runes[i-1:i])), learn.Key(2).With(learn.Text(runes[i:i+1])), learn.Key(3).With(learn.Text(runes[i+1:i+2])))
		s.Next()
	}
	return s
}

// A CRF learns to find places from three sentences.
func Example() {
	examples := []learn.SpanExample{
		{Features: describe("京都へ行く"), Spans: []learn.Span{{Start: 0, End: 2, Label: "place"}}},
		{Features: describe("明日は奈良へ行く"), Spans: []learn.Span{{Start: 3, End: 5, Label: "place"}}},
		{Features: describe("私は神戸へ行く"), Spans: []learn.Span{{Start: 2, End: 4, Label: "place"}}},
	}
	run, err := train.NewRun(sdk.Job{}) // a plugin passes the job that its Train was given
	if err != nil {
		log.Fatal(err)
	}
	crf, err := learn.TrainSpans(context.Background(), run, examples, learn.Options[learn.CRF]{Epochs: 50, Dropout: 0.3})
	if err != nil {
		log.Fatal(err)
	}

	var lattice learn.Lattice
	features := describe("明日は大阪へ行く")
	lattice.Fill(crf, &features)
	for _, span := range lattice.AppendSpans(nil) {
		fmt.Println(span.Start, span.End, span.Label)
	}
	// Output: 3 5 place
}
