package main

import (
	"context"
	"math"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

type model struct {
	classifier *learn.Classifier
	record     sdk.Record
}

func (m *model) Record() sdk.Record { return m.record }

func (m *model) Layers() (needs, makes []sdk.LayerSpec) { return nil, []sdk.LayerSpec{classes} }

func (m *model) Annotate(ctx context.Context, docs []*sdk.Document) error {
	for _, doc := range docs {
		if err := ctx.Err(); err != nil {
			return err
		}
		layer := doc.NewLayer(classes)
		for _, r := range text.AppendSentences(nil, doc.Text) {
			label, probability := m.classifier.Classify(features(doc.Text[r.Start:r.End]))
			layer.Add(r.Start, r.End).SetString("label", label).SetNumber("score", math.Round(probability*1000)/1000)
		}
	}
	return nil
}

const longestNgram = 3

// features returns the key of each n-gram of a sentence. Keys are hashes, so the model holds no word of its corpus.
func features(sentence string) (keys []learn.Key) {
	runes := []rune("^" + text.Normalize(sentence) + "$")
	for i := range runes {
		for j := i + 1; j <= min(i+longestNgram, len(runes)); j++ {
			keys = append(keys, learn.Text(runes[i:j]))
		}
	}
	return keys
}
