package neural

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// The paper's settings for skip-gram.
const (
	leastCharCount, leastWordCount = 500, 20
	negatives                      = 5
	skipGramRate                   = 0.025
	skipGramReach                  = 15
)

// commonShare is word2vec's threshold: a unit that makes up more of the text is often passed over.
const commonShare = 1e-4

// A rawText is sentences of characters, or of words, as numbers.
type rawText struct {
	numbers   map[string]int32
	counts    []int
	sentences [][]int32
}

func (r *rawText) add(unit []rune) {
	number, ok := r.numbers[string(unit)]
	if !ok {
		number = int32(len(r.counts))
		r.numbers[string(unit)], r.counts = number, append(r.counts, 0)
	}
	r.counts[number]++
	last := &r.sentences[len(r.sentences)-1]
	*last = append(*last, number)
}

func readRaw(ctx context.Context, docs []*sdk.Document) (chars, words *rawText, err error) {
	chars, words = &rawText{numbers: map[string]int32{}}, &rawText{numbers: map[string]int32{}}
	var normal text.Normalized
	for _, doc := range docs {
		if doc.Layer("tokens") == nil {
			return nil, nil, errors.New("the raw corpus has no tokens to learn word vectors from; give it `prepare: segment` in a recipe")
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		tokens := doc.Layer("tokens").Ranges()
		for _, sentence := range text.AppendSentences(nil, doc.Text) {
			chars.sentences, words.sentences = append(chars.sentences, nil), append(words.sentences, nil)
			for ; len(tokens) > 0 && tokens[0].Start < sentence.End; tokens = tokens[1:] {
				if normal.Set(doc.Text[tokens[0].Start:tokens[0].End]); normal.Len() > 0 {
					words.add(normal.Runes)
				}
				for i := range normal.Runes {
					chars.add(normal.Runes[i : i+1])
				}
			}
		}
	}
	return chars, words, nil
}

// A skipGram learns vectors by negative sampling (Mikolov et al., 2013).
type skipGram struct {
	raw *rawText
	// keys are the units that are common enough for a vector, and rows gives the place of each of raw's numbers among them, or -1.
	keys []string
	rows []int32
	// kept is the chance that a row's unit is not passed over, and noise a sample of the rows.
	kept  []float32
	noise []int32

	width            int
	vectors, outputs []float32
}

func newSkipGram(raw *rawText, least, width int, rng *rand.Rand) *skipGram {
	g := &skipGram{raw: raw, width: width, rows: slices.Repeat([]int32{-1}, len(raw.counts))}
	total := 0
	for _, count := range raw.counts {
		total += count
	}
	count := func(key string) int { return raw.counts[raw.numbers[key]] }
	g.keys = slices.DeleteFunc(slices.Collect(maps.Keys(raw.numbers)), func(key string) bool { return count(key) < least })
	slices.SortFunc(g.keys, func(a, b string) int { return cmp.Or(count(b)-count(a), cmp.Compare(a, b)) })
	for row, key := range g.keys {
		g.rows[raw.numbers[key]] = int32(row)
		g.kept = append(g.kept, float32(math.Sqrt(commonShare*float64(total)/float64(count(key)))))
		g.noise = append(g.noise, slices.Repeat([]int32{int32(row)}, 1+int(math.Pow(float64(count(key)/least), 0.75)))...)
	}
	g.vectors, g.outputs = make([]float32, len(g.keys)*width), make([]float32, len(g.keys)*width)
	for i := range g.vectors {
		g.vectors[i] = (rng.Float32() - 0.5) / float32(width)
	}
	return g
}

// epoch makes a pass, during which the rate falls from one share of skipGramRate to another. It returns the mean error of its guesses.
func (g *skipGram) epoch(ctx context.Context, rng *rand.Rand, from, to float32, progress func(done, total int)) float64 {
	var missed float64
	var guesses int
	var sentence []int32
	change := make([]float32, g.width)
	for done, i := range rng.Perm(len(g.raw.sentences)) {
		if ctx.Err() != nil {
			break
		}
		sentence = sentence[:0]
		for _, number := range g.raw.sentences[i] {
			if row := g.rows[number]; row >= 0 && rng.Float32() < g.kept[row] {
				sentence = append(sentence, row)
			}
		}
		rate := skipGramRate * (from + (to-from)*float32(done)/float32(len(g.raw.sentences)))
		for at, row := range sentence {
			reach := 1 + rng.IntN(skipGramReach)
			// The rows to guess for one unit serve all its neighbours, and so stay in the cache.
			targets := [1 + negatives]int32{row}
			for j := 1; j < len(targets); j++ {
				targets[j] = g.noise[rng.IntN(len(g.noise))]
			}
			for other := max(0, at-reach); other < min(len(sentence), at+reach+1); other++ {
				if other != at {
					missed += float64(g.guess(g.row(g.vectors, sentence[other]), change, &targets, rate))
					guesses += len(targets)
				}
			}
		}
		progress(done+1, len(g.raw.sentences))
	}
	return missed / float64(max(guesses, 1))
}

func (g *skipGram) row(table []float32, row int32) []float32 {
	return table[int(row)*g.width:][:g.width]
}

// guess teaches a vector that the first target is its neighbour and the others are not. It returns the sum of its errors.
func (g *skipGram) guess(vector, change []float32, targets *[1 + negatives]int32, rate float32) (missed float32) {
	var misses [1 + negatives]float32
	for i, target := range targets {
		misses[i] = -float32(1 / (1 + math.Exp(-float64(nn.Dot(vector, g.row(g.outputs, target))))))
	}
	misses[0]++
	clear(change)
	for i, target := range targets {
		if i == 0 || target != targets[0] {
			nn.AddScaled(change, g.row(g.outputs, target), rate*misses[i])
			nn.AddScaled(g.row(g.outputs, target), vector, rate*misses[i])
			missed += max(misses[i], -misses[i])
		}
	}
	nn.AddScaled(vector, change, 1)
	return missed
}

// give makes g's vectors, less their mean, the pre-trained ones of a vocabulary.
func (g *skipGram) give(v *vocabulary) (err error) {
	mean := make([]float32, g.width)
	for vector := range slices.Chunk(g.vectors, g.width) {
		nn.AddScaled(mean, vector, 1/float32(len(g.keys)))
	}
	for vector := range slices.Chunk(g.vectors, g.width) {
		nn.AddScaled(vector, mean, -1)
	}
	v.vectors = newFixedVectors(g.vectors, g.width)
	v.pretrained, err = numbered(g.keys)
	return err
}

// pretrain gives the model its fixed vectors, of which it has none without a raw corpus. Characters and words each take a core.
func (m *Model) pretrain(ctx context.Context, job Job) error {
	chars, words, err := readRaw(ctx, job.Raw)
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(uint64(sdk.Seed.Get(job.Options)), 0))
	grams := [...]*skipGram{
		newSkipGram(chars, leastCharCount, m.settings.Widths.Char, rng),
		newSkipGram(words, leastWordCount, m.settings.Widths.Word, rng),
	}
	if len(job.Raw) > 0 {
		if len(grams[1].keys) == 0 {
			return errors.New("the raw corpus is too small: no word occurs 20 times in it; give more text, or none")
		}
		if _, err := train.Fit(ctx, job.Run, skipGramStage(grams, pretrainEpochs.Get(job.Options))); err != nil {
			return err
		}
	}
	return cmp.Or(grams[0].give(&m.chars), grams[1].give(&m.words))
}

func skipGramStage(grams [2]*skipGram, epochs int) train.Stage[float32] {
	return train.Stage[float32]{
		Name: "vectors", Epochs: epochs,
		Weights: [][]float32{grams[0].vectors, grams[1].vectors},
		State:   [][]float32{grams[0].outputs, grams[1].outputs},
		Epoch: func(ctx context.Context, e train.Epoch) (float64, error) {
			var losses [len(grams)]float64
			seed, progress := e.Rand.Uint64(), [len(grams)]func(int, int){func(int, int) {}, e.Progress}
			from, to := 1-float32(e.Number-1)/float32(epochs), 1-float32(e.Number)/float32(epochs)
			train.Parallel(len(grams), func(i int) {
				losses[i] = grams[i].epoch(ctx, rand.New(rand.NewPCG(seed, uint64(i))), from, to, progress[i])
			})
			return (losses[0] + losses[1]) / 2, ctx.Err()
		},
	}
}
