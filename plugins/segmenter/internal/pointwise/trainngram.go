package pointwise

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// An example is a sentence with the numbers of its n-grams.
type example struct {
	gaps []corpus.Gap
	// ngrams has those of each character from two before the sentence to two after it; -1 has no weights.
	ngrams [][templates]int32
}

// An ngramTrainer has a weight for each lane of each n-gram.
type ngramTrainer struct {
	examples []example
	// keys holds the hash of each n-gram, the base model's first.
	keys []uint64
	// start holds the base model's weights.
	start []float32
}

func newNgramTrainer(job Job) *ngramTrainer {
	t := &ngramTrainer{}
	numbers := map[uint64]int32{}
	number := func(key uint64) int32 {
		n, ok := numbers[key]
		if !ok {
			n = int32(len(t.keys))
			numbers[key], t.keys = n, append(t.keys, key)
		}
		return n
	}
	for i := 0; job.Base != nil && i < len(job.Base.keys); i++ {
		if key := job.Base.keys[i]; key != 0 {
			number(key)
			for lane := range lanes {
				t.start = append(t.start, float32(int8(job.Base.ngrams[i/2][i%2]>>(8*lane)))/scale)
			}
		}
	}
	for _, s := range job.Corpus.Sentences {
		e := example{s.Gaps, make([][templates]int32, s.Text.Len()+2*laneOffset)}
		for i := range e.ngrams {
			at := i - laneOffset
			for template, key := range ngrams(charAt(&s.Text, at-1), charAt(&s.Text, at), charAt(&s.Text, at+1)) {
				e.ngrams[i][template] = number(key)
			}
		}
		t.examples = append(t.examples, e)
	}
	return t
}

func (t *ngramTrainer) newWeights() *learn.AdaGrad {
	return linear.NewWeights(len(t.keys)*lanes, t.start, 0.08, 0.1)
}

// sketch returns weights that are learned quickly, from the examples that are not left out.
func (t *ngramTrainer) sketch(ctx context.Context, job Job, leftOut func(example int) bool) *learn.AdaGrad {
	const epochs = 3
	weights, random := t.newWeights(), rand.New(rand.NewPCG(uint64(sdk.Seed.Get(job.Options)), 0))
	for range min(epochs, job.Epochs) {
		for _, i := range random.Perm(len(t.examples)) {
			if !leftOut(i) && ctx.Err() == nil {
				t.examples[i].learn(weights)
			}
		}
	}
	return weights
}

// crossScores returns the score that each gap gets from a model that never saw its part of the corpus, as new text would.
func (t *ngramTrainer) crossScores(ctx context.Context, job Job) [][]int32 {
	const parts = 5
	scores := make([][]int32, len(t.examples))
	train.Parallel(parts, func(part int) {
		leftOut := func(i int) bool { return job.Corpus.Sentences[i].Fold%parts == part }
		weights := t.sketch(ctx, job, leftOut)
		for i := range t.examples {
			if leftOut(i) {
				scores[i] = t.examples[i].scores(weights)
				temper(&job.Corpus.Sentences[i].Text, scores[i])
				settle(&job.Corpus.Sentences[i].Text, scores[i])
			}
		}
	})
	return scores
}

// usualBuckets is the size of a new model's table. Most n-grams teach nothing, and a small table stays in the processor's cache.
const usualBuckets = 1 << 14

// placeRows gives the model a table with a row for each n-gram that has large weights in a sketch. From
// then on an n-gram's number is its row, and the others have no weights.
func (t *ngramTrainer) placeRows(m, base *Model, sketch []float32) {
	buckets, inherited := min(usualBuckets, len(t.keys)), len(t.start)/lanes
	if base != nil {
		// Doubling splits each bucket in two, so every inherited row finds buffer.
		for buckets = len(base.ngrams); buckets < inherited+min(len(t.keys)-inherited, usualBuckets); {
			buckets *= 2
		}
	}
	order, sizes := make([]int, len(t.keys)), make([]float32, len(t.keys))
	for i, weight := range sketch {
		order[i/lanes] = i / lanes
		sizes[i/lanes] += float32(weight * weight)
	}
	slices.SortFunc(order[inherited:], func(a, b int) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), a-b) })
	m.setNgrams(tensor.New(tensor.WithShape(buckets, 2), tensor.WithBacking(make([]uint64, 2*buckets))))
	m.keys = make([]uint64, 2*buckets)
	rows, start := slices.Repeat([]int32{-1}, len(t.keys)), make([]float32, len(m.keys)*lanes)
	for _, number := range order[:min(len(order), inherited+4*usualBuckets)] {
		row := 2 * bucketOf(t.keys[number], buckets)
		side := slices.Index(m.keys[row:row+2], 0)
		if row += side; side < 0 {
			continue
		}
		if rows[number], m.keys[row] = int32(row), t.keys[number]; number < inherited {
			copy(start[row*lanes:][:lanes], t.start[number*lanes:])
		}
	}
	for _, e := range t.examples {
		for at := range e.ngrams {
			for template, number := range e.ngrams[at] {
				e.ngrams[at][template] = rows[number]
			}
		}
	}
	t.keys, t.start = m.keys, start
}

func (m *Model) storeRows(weights []float32) {
	for i, key := range m.keys {
		var stored [lanes]int8
		learn.Quantize(stored[:], weights[i*lanes:], scale)
		row := uint64(checkOf(key)) << 48
		for lane, weight := range stored {
			row |= uint64(uint8(weight)) << (8 * lane)
		}
		m.ngrams[i/2][i%2] = row
	}
	m.index()
}

type gapPlaces [templates * lanes]uint32

func (e *example) places(buffer *gapPlaces, gap int) []uint32 {
	places := buffer[:0]
	for template, learned := range &templateLanes {
		for lane := learned[0]; lane < learned[1]; lane++ {
			if number := e.ngrams[gap+2*laneOffset-lane][template]; number >= 0 {
				places = append(places, uint32(int(number)*lanes+lane))
			}
		}
	}
	return places
}

func (e *example) scores(weights *learn.AdaGrad) []int32 {
	var buffer gapPlaces
	scores := make([]int32, len(e.gaps))
	for gap := 1; gap < len(scores)-1; gap++ {
		scores[gap] = int32(weights.Sum(e.places(&buffer, gap)) * scale)
	}
	return scores
}

func (e *example) learn(weights *learn.AdaGrad) (loss float64, gaps int) {
	var buffer gapPlaces
	for gap := 1; gap < len(e.gaps)-1; gap++ {
		if e.gaps[gap] != corpus.Unknown {
			loss += learnGap(weights, e.places(&buffer, gap), 0, e.gaps[gap])
			gaps++
		}
	}
	return loss, gaps
}
