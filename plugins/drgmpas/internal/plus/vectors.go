package plus

import (
	"context"
	"math"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

const (
	// A lemma's vector has two parts, learned from the frames that it stands in and from its topics.
	spaceWidth  = 40
	vectorWidth = 2 * spaceWidth
	vectorScale = 64

	leastRawCount = 6
	vectorEpochs  = 3
)

// rawText is sentences of lemmas, and says of each word whether it is a content word.
type rawText struct {
	learn.RawText
	content [][]bool
}

func readRawText(docs []*sdk.Document, schema discourse.Schema, v vocabulary) *rawText {
	raw := &rawText{}
	var s speller
	for _, doc := range docs {
		d := schema.Read(doc)
		for _, sentence := range d.Sentences {
			raw.StartSentence()
			content := make([]bool, sentence.End-sentence.Start)
			for i := range content {
				raw.Add(string(s.lemmaOf(d, sentence.Start+i)))
				content[i] = v.rankOf(s.classOf(d, sentence.Start+i)) != functionWord
			}
			raw.content = append(raw.content, content)
		}
	}
	raw.Prune(leastRawCount)
	return raw
}

const frameSlots = 7

// frameContexts are the two words on each side, and the particles that close the three
// units before: for a verb, the cases that it takes.
func (raw *rawText) frameContexts(sentence, at int, see func(slot int, lemma int32)) {
	lemmas, content := raw.Sentences[sentence], raw.content[sentence]
	for slot, offset := range [...]int{-2, -1, 1, 2} {
		if i := at + offset; 0 <= i && i < len(lemmas) {
			see(slot, lemmas[i])
		}
	}
	for i, slot := at-1, 4; i > 0 && slot < frameSlots; i-- {
		if !content[i] && content[i-1] {
			see(slot, lemmas[i])
			slot++
		}
	}
}

// topicContexts are the three content words on each side.
func (raw *rawText) topicContexts(sentence, at int, see func(slot int, lemma int32)) {
	lemmas, content := raw.Sentences[sentence], raw.content[sentence]
	for _, step := range [...]int{-1, 1} {
		for i, left := at+step, 3; 0 <= i && i < len(lemmas) && left > 0; i += step {
			if content[i] {
				see(0, lemmas[i])
				left--
			}
		}
	}
}

// learnVectors returns the vectors of raw.Words.
func learnVectors(ctx context.Context, run *train.Run, raw *rawText, seed int) ([]int8, error) {
	frames := learn.SkipGram{Text: &raw.RawText, Width: spaceWidth, Negatives: 4, Rate: 0.05, Subsample: 3e-5}
	topics := frames
	frames.Contexts, frames.Slots, topics.Contexts = raw.frameContexts, frameSlots, raw.topicContexts
	spaces, err := learn.TrainVectors(ctx, run, vectorEpochs, seed, frames, topics)
	if err != nil {
		return nil, err
	}
	vectors := make([]int8, len(raw.Words)*vectorWidth)
	for i, space := range spaces {
		for lemma := range raw.Words {
			storeDirection(vectors[lemma*vectorWidth+i*spaceWidth:][:spaceWidth], space.Float32s()[lemma*spaceWidth:][:spaceWidth])
		}
	}
	return vectors, nil
}

// storeDirection quantises a vector, scaled so that its values are about ±½.
func storeDirection(stored []int8, vector []float32) {
	learn.Quantize(stored, vector, float32(vectorScale/2*math.Sqrt(float64(len(vector))/(float64(nn.Dot(vector, vector))+1e-12))))
}
