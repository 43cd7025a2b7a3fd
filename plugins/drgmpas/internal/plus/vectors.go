package plus

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

const (
	spaceWidth  = 40
	vectorWidth = len(spaces) * spaceWidth
	vectorScale = 64

	leastRawCount = 6
	vectorEpochs  = 3
	negatives     = 4
)

// A rawWord is a word of unlabelled text. A lemma too rare for a vector is -1.
type rawWord struct {
	lemma   int32
	content bool
}

// A space is one kind of context that skip-gram predicts. It calls see with each
// context of the word at a place: a lemma, in one of that many slots.
type space struct {
	slots    int
	contexts func(sentence []rawWord, at int, see func(slot int, lemma int32))
}

var spaces = [...]space{{7, frameContexts}, {1, topicContexts}}

// frameContexts are the two words on each side, and the particles that close the three
// units before: for a verb, the cases that it takes.
func frameContexts(sentence []rawWord, at int, see func(int, int32)) {
	for slot, offset := range [...]int{-2, -1, 1, 2} {
		if i := at + offset; 0 <= i && i < len(sentence) {
			see(slot, sentence[i].lemma)
		}
	}
	for i, slot := at-1, 4; i > 0 && slot < 7; i-- {
		if !sentence[i].content && sentence[i-1].content {
			see(slot, sentence[i].lemma)
			slot++
		}
	}
}

// topicContexts are the three content words on each side.
func topicContexts(sentence []rawWord, at int, see func(int, int32)) {
	for _, step := range [...]int{-1, 1} {
		for i, left := at+step, 3; 0 <= i && i < len(sentence) && left > 0; i += step {
			if sentence[i].content {
				see(0, sentence[i].lemma)
				left--
			}
		}
	}
}

// rawText is sentences of numbered lemmas, the commonest first.
type rawText struct {
	sentences [][]rawWord
	lemmas    []string
	counts    []int
	words     int
}

func readRawText(docs []*sdk.Document, schema discourse.Schema, v vocabulary) rawText {
	var raw rawText
	var s speller
	ids, counts := map[string]int32{}, []int{}
	for _, doc := range docs {
		d := schema.Read(doc)
		for _, sentence := range d.Sentences {
			words := make([]rawWord, 0, sentence.End-sentence.Start)
			for word := sentence.Start; word < sentence.End; word++ {
				lemma := string(s.lemmaOf(d, word))
				id, ok := ids[lemma]
				if !ok {
					id = int32(len(counts))
					ids[lemma], counts = id, append(counts, 0)
				}
				counts[id]++
				words = append(words, rawWord{id, v.rankOf(s.classOf(d, word)) != functionWord})
			}
			raw.sentences, raw.words = append(raw.sentences, words), raw.words+len(words)
		}
	}
	renumbered := slices.Repeat([]int32{-1}, len(counts))
	for _, lemma := range slices.SortedFunc(maps.Keys(ids), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[ids[b]], counts[ids[a]]), cmp.Compare(a, b))
	}) {
		if id := ids[lemma]; counts[id] >= leastRawCount && lemma != "" {
			renumbered[id] = int32(len(raw.lemmas))
			raw.lemmas, raw.counts = append(raw.lemmas, lemma), append(raw.counts, counts[id])
		}
	}
	for _, sentence := range raw.sentences {
		for i, w := range sentence {
			sentence[i].lemma = renumbered[w.lemma]
		}
	}
	return raw
}

// A skipGram learns one space by negative sampling (Mikolov et al., 2013).
type skipGram struct {
	space
	raw           *rawText
	words, others []float32
	// noise has, for each slot, a sample of the lemmas seen there.
	noise [][]int32
}

func newSkipGram(s space, raw *rawText, rng *rand.Rand) *skipGram {
	n := len(raw.lemmas)
	g := &skipGram{space: s, raw: raw, words: make([]float32, n*spaceWidth), others: make([]float32, s.slots*n*spaceWidth)}
	for i := range g.words {
		g.words[i] = (rng.Float32() - 0.5) / spaceWidth
	}
	counts := make([]int, s.slots*n)
	for _, sentence := range raw.sentences {
		for at := range sentence {
			s.contexts(sentence, at, func(slot int, lemma int32) {
				if lemma >= 0 {
					counts[slot*n+int(lemma)]++
				}
			})
		}
	}
	g.noise = make([][]int32, s.slots)
	for i, count := range counts {
		copies := int(math.Ceil(math.Pow(float64(count), 0.75) / 4))
		g.noise[i/n] = append(g.noise[i/n], slices.Repeat([]int32{int32(i % n)}, copies)...)
	}
	return g
}

// learn moves a word towards one of its contexts and away from some noise, and returns the mean error of those guesses.
func (g *skipGram) learn(word []float32, slot int, context int32, rate float32, rng *rand.Rand) (missed float32) {
	// The rows lie far apart in memory. In separate short loops, the waits for them overlap.
	lemmas := [1 + negatives]int32{context}
	for i := range negatives {
		lemmas[1+i] = g.noise[slot][rng.IntN(len(g.noise[slot]))]
	}
	var others [len(lemmas)][]float32
	var scores [len(lemmas)]float32
	for i, lemma := range lemmas {
		others[i] = g.others[(slot*len(g.raw.lemmas)+int(lemma))*spaceWidth:][:spaceWidth]
		scores[i] = nn.Dot(word, others[i])
	}
	var change [spaceWidth]float32
	for i, other := range others {
		miss := float32(count(i == 0)) - float32(1/(1+math.Exp(-float64(scores[i]))))
		nn.AddScaled(change[:], other, rate*miss)
		nn.AddScaled(other, word, rate*miss)
		missed += max(miss, -miss) / float32(len(others))
	}
	nn.AddScaled(word, change[:], 1)
	return missed
}

// epoch returns the mean error of its guesses.
func (g *skipGram) epoch(ctx context.Context, number int, rng *rand.Rand) float64 {
	var word []float32
	var rate float32
	var missed, guesses float64
	see := func(slot int, lemma int32) {
		if lemma >= 0 {
			missed, guesses = missed+float64(g.learn(word, slot, lemma, rate, rng)), guesses+1
		}
	}
	for done, i := range rng.Perm(len(g.raw.sentences)) {
		if ctx.Err() != nil {
			break
		}
		rate = 0.05 * (1 - (float32(number-1)+float32(done)/float32(len(g.raw.sentences)))/vectorEpochs)
		for at, w := range g.raw.sentences[i] {
			// A common word is mostly passed over: it has examples to spare.
			if w.lemma >= 0 && rng.Float64() < math.Sqrt(3e-5*float64(g.raw.words)/float64(g.raw.counts[w.lemma])) {
				word = g.words[int(w.lemma)*spaceWidth:][:spaceWidth]
				g.contexts(g.raw.sentences[i], at, see)
			}
		}
	}
	return missed / max(guesses, 1)
}

// quantise centres the space and writes each word's direction, at a length of √spaceWidth / 2.
func (g *skipGram) quantise(vectors []int8, column int) {
	var mean [spaceWidth]float32
	for word := range slices.Chunk(g.words, spaceWidth) {
		nn.AddScaled(mean[:], word, 1/float32(len(g.raw.lemmas)))
	}
	for lemma := range g.raw.lemmas {
		word := g.words[lemma*spaceWidth:][:spaceWidth]
		nn.AddScaled(word, mean[:], -1)
		scale := vectorScale / 2 * math.Sqrt(spaceWidth/(float64(nn.Dot(word, word))+1e-12))
		for i, v := range word {
			vectors[lemma*vectorWidth+column+i] = int8(max(-127, min(127, math.Round(float64(v)*scale))))
		}
	}
}

// learnVectors returns the vectors of raw.lemmas. Each space is learned on a core of its own.
func learnVectors(ctx context.Context, run *train.Run, raw *rawText, seed int) ([]int8, error) {
	var grams [len(spaces)]*skipGram
	train.Parallel(len(spaces), func(i int) {
		grams[i] = newSkipGram(spaces[i], raw, rand.New(rand.NewPCG(uint64(seed), uint64(i))))
	})
	stage := train.Stage[float32]{Name: "word vectors", Epochs: vectorEpochs}
	for _, g := range grams {
		stage.Weights, stage.State = append(stage.Weights, g.words), append(stage.State, g.others)
	}
	stage.Epoch = func(ctx context.Context, e train.Epoch) (loss float64, err error) {
		var losses [len(spaces)]float64
		seed := e.Rand.Uint64()
		train.Parallel(len(spaces), func(i int) { losses[i] = grams[i].epoch(ctx, e.Number, rand.New(rand.NewPCG(seed, uint64(i)))) })
		for _, l := range losses {
			loss += l / float64(len(losses))
		}
		return loss, ctx.Err()
	}
	if _, err := train.Fit(ctx, run, stage); err != nil {
		return nil, err
	}
	vectors := make([]int8, len(raw.lemmas)*vectorWidth)
	for i, g := range grams {
		g.quantise(vectors, i*spaceWidth)
	}
	return vectors, nil
}
