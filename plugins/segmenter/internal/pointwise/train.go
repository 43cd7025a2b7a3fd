package pointwise

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Job is what Train learns from.
type Job struct {
	Run     *train.Run
	Corpus  *corpus.Corpus
	Lexicon *lexicon.Trained
	// Base, if not nil, is the model to start from.
	Base   *Model
	Epochs int
	// Dev returns the Dev of a stage that trains this model, or nil.
	Dev func(*Model) func(context.Context) (float64, error)
}

// The weights in training are those of the word features, then the lanes of each row, then a row that is never learned.
const firstRow = 1 << wordBits

// An example is a sentence with the places of its weights.
type example struct {
	gaps []corpus.Gap
	// rows has an element for each character from two before the sentence to two after it.
	rows  [][templates]int32
	words [][wordTemplates]uint32
}

type trainer struct {
	model    *Model
	examples []example
	weights  *linear.Weights
}

// Train learns a model from the gaps whose status is known.
func Train(ctx context.Context, job Job) (*Model, error) {
	t := newTrainer(job)
	stage := train.Stage[float32]{
		Name: "words", Epochs: job.Epochs, Patience: 4, Weights: [][]float32{t.weights.Values}, State: t.weights.State(),
		Epoch: func(ctx context.Context, epoch train.Epoch) (float64, error) {
			return linear.Pass(ctx, epoch, len(t.examples), func(i int) (float64, int) { return t.learn(&t.examples[i]) })
		},
	}
	if dev := job.Dev(t.model); dev != nil {
		stage.Dev = func(ctx context.Context) (float64, error) {
			t.quantize()
			return dev(ctx)
		}
	}
	_, err := train.Fit(ctx, job.Run, stage)
	t.quantize()
	return t.model, err
}

func newTrainer(job Job) *trainer {
	t := &trainer{model: &Model{lexicon: job.Lexicon.Lexicon, words: new([1 << wordBits]int8)}}
	counts := map[uint64]int{}
	for _, s := range job.Corpus.Sentences {
		eachNgram(s, func(_, _ int, hash uint64) { counts[hash]++ })
	}
	if job.Base == nil {
		t.model.ngrams = make([]bucket, max(1<<13, min(len(counts)/2, 1<<18)))
	} else {
		t.model.ngrams, *t.model.words = slices.Clone(job.Base.ngrams), *job.Base.words
	}
	rows := claimRows(t.model.ngrams, counts)
	t.weights = linear.New(firstRow+(2*len(t.model.ngrams)+1)*lanes, 0.1, 0.1)
	t.eachWeight(func(stored *int8, weight *float32) { *weight = float32(*stored) / scale })

	t.examples = make([]example, len(job.Corpus.Sentences))
	train.Parallel(len(t.examples), func(i int) {
		s := job.Corpus.Sentences[i]
		e := example{s.Gaps, make([][templates]int32, s.Text.Len()+4), make([][wordTemplates]uint32, s.Text.Len())}
		eachNgram(s, func(at, template int, hash uint64) {
			e.rows[at+2][template] = -1
			if row, ok := rows[hash]; ok {
				e.rows[at+2][template] = int32(firstRow + row*lanes)
			}
		})
		var m matcher
		m.match(job.Lexicon.Without[s.Fold], s.Text.Runes)
		for gap := 1; gap < s.Text.Len(); gap++ {
			wordFeatures(&e.words[gap], m.gaps[gap], s.Text.Types[gap-1], s.Text.Types[gap])
		}
		t.examples[i] = e
	})
	return t
}

func eachNgram(s *corpus.Sentence, visit func(at, template int, hash uint64)) {
	for i := -2; i < s.Text.Len()+2; i++ {
		var hashes [templates]uint64
		hashes[0], hashes[1], hashes[2], hashes[3], hashes[4] = ngrams(charAt(&s.Text, i-1), charAt(&s.Text, i), charAt(&s.Text, i+1))
		for template, hash := range hashes {
			visit(i, template, hash)
		}
	}
}

// claimRows gives rows to n-grams, the commonest first, and returns them. An n-gram keeps
// the row that it has, or else takes one that is free or whose weights hardly matter.
func claimRows(table []bucket, counts map[uint64]int) map[uint64]int {
	const slight = scale / 4
	rows, claimed := map[uint64]int{}, make([]bool, 2*len(table))
	hashes := slices.SortedFunc(maps.Keys(counts), func(a, b uint64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, mayEvict := range []bool{false, true} {
		for _, hash := range hashes {
			at, best, least := bucketOf(hash, len(table)), -1, slight
			for side, row := range table[at] {
				if uint16(row>>48) == checkOf(hash) {
					best = side
					break
				}
				if size := magnitude(row); mayEvict && !claimed[2*at+side] && size < least {
					best, least = side, size
				}
			}
			if best < 0 {
				continue
			}
			if uint16(table[at][best]>>48) != checkOf(hash) {
				table[at][best] = uint64(checkOf(hash)) << 48
			}
			rows[hash], claimed[2*at+best] = 2*at+best, true
		}
	}
	return rows
}

func magnitude(row uint64) int {
	most := 0
	for lane := range lanes {
		weight := int(int8(row >> (8 * lane)))
		most = max(most, weight, -weight)
	}
	return most
}

// eachWeight pairs each of the model's weights with the one that training moves.
func (t *trainer) eachWeight(visit func(stored *int8, weight *float32)) {
	for i := range t.model.words {
		visit(&t.model.words[i], &t.weights.Values[i])
	}
	for i := range 2 * len(t.model.ngrams) {
		row := (*[8]int8)(unsafe.Pointer(&t.model.ngrams[i/2][i%2]))
		for lane := range lanes {
			visit(&row[lane], &t.weights.Values[firstRow+i*lanes+lane])
		}
	}
}

func (t *trainer) quantize() {
	t.eachWeight(func(stored *int8, weight *float32) { *stored = linear.Quantize(*weight, scale) })
}

func (t *trainer) learn(e *example) (loss float64, gaps int) {
	places := make([]uint32, 0, wordTemplates+templates*lanes)
	for gap := 1; gap < len(e.words); gap++ {
		if e.gaps[gap] == corpus.Unknown {
			continue
		}
		places = append(places[:0], e.words[gap][:]...)
		for template, learned := range &templateLanes {
			for lane := learned[0]; lane < learned[1]; lane++ {
				if row := e.rows[gap+laneOffset-lane+2][template]; row >= 0 {
					places = append(places, uint32(int(row)+lane))
				}
			}
		}
		sign := float32(-1)
		if e.gaps[gap] == corpus.Boundary {
			sign = 1
		}
		miss := 1 / (1 + math.Exp(float64(sign*t.weights.Sum(places))))
		t.weights.Step(places, sign*float32(miss))
		loss -= math.Log(max(1-miss, 1e-9))
		gaps++
	}
	return loss, gaps
}
