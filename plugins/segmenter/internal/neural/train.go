package neural

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	scorer         = sdk.ChoiceOption("scorer", []string{"cnn", "no-history"}, "score a candidate by a dilated CNN over the words before it, or alone")
	epochs         = sdk.Epochs(10)
	patience       = sdk.IntOption("patience", 3, "stop after this many epochs without a better dev F1; 0 never stops early").AtLeast(0)
	pretrainEpochs = sdk.IntOption("pretrain_epochs", 5, "the passes of skip-gram over the raw corpus, if there is one").AtLeast(1)
	rate           = sdk.FloatOption("learning_rate", 0.001, "Adam's rate; a model that is adapted takes a fifth of it").AtLeast(0)
	anneal         = sdk.BoolOption("anneal", false, "let the rate fall in a line to zero over the epochs, which the paper does not")
	imitate        = sdk.IntOption("imitate", 0, "also learn from the tokens of this many raw documents, as if they were right; the paper has 0").AtLeast(0)
)

// Options lists what Train takes.
var Options = []sdk.Option{scorer.Option, epochs.Option, patience.Option, pretrainEpochs.Option, rate.Option, anneal.Option, imitate.Option}

const (
	l2                = 5e-4
	batchSize, shards = 24, 4
	// A word or a character that the corpus has less often is unknown, so the network learns to accept new ones.
	leastWords, leastChars = 3, 2
)

// A Job is what Train learns from.
type Job struct {
	sdk.Job
	Run    *train.Run
	Corpus *corpus.Corpus
	// Base is a model to adapt, or nil.
	Base *Model
	// Score returns the Dev of the stage that trains a model.
	Score func(*Model) func(context.Context) (float64, error)
}

// Train learns a model, after pre-training on job.Raw if there is any.
func Train(ctx context.Context, job Job) (*Model, error) {
	examples, err := readExamples(job)
	if err != nil {
		return nil, err
	}
	m, err := startingModel(ctx, job)
	if err != nil {
		return nil, err
	}
	imitated, err := readImitated(job)
	if err != nil {
		return nil, err
	}
	knownChars, knownWords := m.chars.learnedCount, m.words.learnedCount
	chars, words := count(examples)
	if err := cmp.Or(m.chars.extend(chars, leastChars), m.words.extend(words, leastWords)); err != nil {
		return nil, err
	}
	params := nn.AdaptParams(m.weights, sdk.Seed.Get(job.Options))
	if m.build(params); params.Err() != nil {
		return nil, params.Err()
	}
	l := learner{m, examples, imitated, nn.NewAdam(params, 0), rate.Get(job.Options), epochs.Get(job.Options), anneal.Get(job.Options)}
	if l.adam.L2 = l2; job.Base != nil {
		l.rate /= 5
		startAsUnknown(m.network.chars, knownChars, m.chars.learnedCount)
		startAsUnknown(m.network.words, knownWords, m.words.learnedCount)
	}
	_, err = l.adam.Fit(ctx, job.Run, train.Stage[float32]{
		Name: "words", Epochs: l.epochs, Patience: patience.Get(job.Options), Epoch: l.epoch, Dev: job.Score(m),
	})
	m.weights = emptyFile()
	params.Save(m.weights)
	return m, err
}

// startingModel returns a model with its settings and pre-trained vectors.
func startingModel(ctx context.Context, job Job) (*Model, error) {
	history := scorer.Get(job.Options) == "cnn"
	switch {
	case job.Base == nil:
		m := &Model{Beam: 1, settings: settings{paperWidths, history}}
		return m, m.pretrain(ctx, job)
	case len(job.Raw) > 0 || job.Options[scorer.Name] != "" && history != job.Base.settings.History:
		return nil, errors.New("a model that is adapted keeps its scorer and its pre-trained vectors; leave out raw and the option scorer, or train a new model")
	}
	m := *job.Base
	return &m, nil
}

// startAsUnknown gives the rows after known what the model took their strings for.
func startAsUnknown(table nn.Embedding, known, all int) {
	for row := known + 1; row <= all; row++ {
		copy(table.Row(row), table.Row(0))
	}
}

// An example is a text of at most a window, and those of its words that can be learned.
type example struct {
	chars []rune
	words []span
}

type span struct{ start, end int }

func readExamples(job Job) (examples []example, err error) {
	long, partial := 0, 0
	for _, s := range job.Corpus.Sentences {
		origin, start, words := 0, 0, []span(nil)
		flush := func(end int) {
			if len(words) > 0 {
				examples = append(examples, example{s.Text.Runes[origin:min(end, origin+window)], words})
			}
			words = nil
		}
		for end := 1; end < len(s.Gaps); end++ {
			if s.Gaps[end] != corpus.Boundary {
				continue
			}
			switch {
			case slices.Contains(s.Gaps[start:end], corpus.Unknown):
				partial++
			case end-start > longestWord:
				long++
			default:
				if end-origin > window {
					flush(start)
					origin = start
				}
				words = append(words, span{start - origin, end - origin})
			}
			start = end
		}
		flush(s.Text.Len())
	}
	job.Unusable("words of more than 22 characters", long)
	job.Unusable("stretches that are only partly annotated, which only pointwise learns from", partial)
	if len(examples) == 0 {
		return nil, errors.New("the training corpus marks no whole word; the variant pointwise learns from gaps alone")
	}
	return examples, nil
}

// readImitated returns examples from raw documents that are spread evenly over their corpus.
func readImitated(job Job) ([]example, error) {
	wanted := imitate.Get(job.Options)
	if wanted == 0 {
		return nil, nil
	}
	if len(job.Raw) == 0 {
		return nil, errors.New("the option imitate needs a raw corpus, with `prepare: segment` in a recipe")
	}
	sample := sdk.Job{Train: make([]*sdk.Document, min(wanted, len(job.Raw)))}
	for i := range sample.Train {
		sample.Train[i] = job.Raw[i*len(job.Raw)/len(sample.Train)]
	}
	read, err := corpus.Read(sample)
	if err != nil {
		return nil, err
	}
	return readExamples(Job{Job: sample, Corpus: read})
}

func count(examples []example) (chars, words map[string]int) {
	chars, words = map[string]int{}, map[string]int{}
	for _, x := range examples {
		for _, c := range x.chars {
			chars[string(c)]++
		}
		for _, w := range x.words {
			words[string(x.chars[w.start:w.end])]++
		}
	}
	return chars, words
}

type learner struct {
	*Model
	examples, imitated []example
	adam               *nn.Adam
	rate               float64
	epochs             int
	anneal             bool
}

// epoch returns the mean loss of an example.
func (l learner) epoch(ctx context.Context, e train.Epoch) (loss float64, err error) {
	examples := slices.Clone(l.examples)
	// Each imitated example comes once, and the last of several epochs has the corpus alone.
	for i, shares := e.Number-1, max(1, l.epochs-1); e.Number <= shares && i < len(l.imitated); i += shares {
		examples = append(examples, l.imitated[i])
	}
	order := e.Rand.Perm(len(examples))
	for done := 0; done < len(order) && ctx.Err() == nil; done += batchSize {
		// Dealt in turn from the longest down, the shards take about as long as each other.
		batch := order[done:min(done+batchSize, len(order))]
		slices.SortStableFunc(batch, func(a, b int) int { return len(examples[b].chars) - len(examples[a].chars) })
		parts := make([][]example, min(shards, len(batch)))
		for i, x := range batch {
			parts[i%shards] = append(parts[i%shards], examples[x])
		}
		if l.adam.Rate = l.rate; l.anneal {
			l.adam.Rate *= 1 - float64((e.Number-1)*len(order)+done)/float64(l.epochs*len(order))
		}
		loss += l.adam.Step(e.Rand, len(parts), func(shard int, t *nn.Tape) { l.learn(t, parts[shard]) })
		e.Progress(done+len(batch), len(order))
	}
	return loss / float64(len(order)), ctx.Err()
}

func (m *Model) learn(t *nn.Tape, examples []example) {
	probabilities, right := m.follow(t, examples)
	for _, row := range right {
		t.LogLoss(probabilities, 0, 1, row)
	}
}

// follow scores the candidates at the start of each word of the examples, with the right
// words as the history. It returns their probabilities, and the row of each right one.
func (m *Model) follow(t *nn.Tape, examples []example) (probabilities *nn.Matrix, right []int) {
	var s slate
	var chars []rune
	var lengths, wordsBefore []int
	for _, x := range examples {
		for i, w := range x.words {
			right, wordsBefore = append(right, len(s.first)+w.end-w.start-1), append(wordsBefore, i)
			s.add(&m.words, len(chars)+w.start, x.chars[w.start:])
		}
		chars, lengths = append(chars, x.chars...), append(lengths, len(x.chars))
	}
	return m.score(t, m.encode(t, chars, lengths), &s, func(layer int, input *nn.Matrix) *nn.Matrix {
		rows, dilation := slices.Repeat([]int{-1}, len(right)), m.network.cnn[layer].dilation
		for i, before := range wordsBefore {
			if before >= dilation {
				rows[i] = right[i-dilation]
			}
		}
		return t.Gather(input, rows)
	}), right
}
