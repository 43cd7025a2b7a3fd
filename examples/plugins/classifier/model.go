package main

import (
	"context"
	"hash/crc32"
	"math"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// N-grams are hashed, so the model holds no word of its corpus.
const (
	buckets      = 1 << 16
	longestNgram = 3
)

type model struct {
	labels  []string
	weights *tensor.Dense // buckets × labels
	record  sdk.Record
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
			p := m.probabilities(features(doc.Text[r.Start:r.End]))
			best := slices.Index(p, slices.Max(p))
			layer.Add(r.Start, r.End).SetString("label", m.labels[best]).SetNumber("score", math.Round(p[best]*1000)/1000)
		}
	}
	return nil
}

// features returns the bucket of each n-gram of a sentence.
func features(sentence string) []int {
	runes := []rune("^" + text.Normalize(sentence) + "$")
	var found []int
	for i := range runes {
		for j := i + 1; j <= min(i+longestNgram, len(runes)); j++ {
			found = append(found, int(crc32.ChecksumIEEE([]byte(string(runes[i:j])))%buckets))
		}
	}
	return found
}

func (m *model) row(bucket int) []float32 {
	return m.weights.Float32s()[bucket*len(m.labels):][:len(m.labels)]
}

// scale keeps a long sentence's scores in the range of a short one's.
func scale(features []int) float64 { return 1 / math.Sqrt(float64(len(features))) }

// probabilities is softmax(scale · Σ weights[feature]).
func (m *model) probabilities(features []int) []float64 {
	p := make([]float64, len(m.labels))
	for _, bucket := range features {
		for label, w := range m.row(bucket) {
			p[label] += float64(w)
		}
	}
	top, sum := slices.Max(p), 0.0
	for label := range p {
		p[label] = math.Exp((p[label] - top) * scale(features))
		sum += p[label]
	}
	for label := range p {
		p[label] /= sum
	}
	return p
}

// learn takes one step down the gradient of the cross-entropy, and returns the loss before it.
func (m *model) learn(e example, rate float64) float64 {
	gradient := m.probabilities(e.features)
	loss := -math.Log(gradient[e.label])
	gradient[e.label]--
	for _, bucket := range e.features {
		row := m.row(bucket)
		for label, g := range gradient {
			row[label] -= float32(rate * scale(e.features) * g)
		}
	}
	return loss
}
