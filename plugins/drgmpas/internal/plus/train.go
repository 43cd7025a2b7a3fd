package plus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochs     = sdk.Epochs(20)
	rate       = sdk.FloatOption("learning_rate", 0.004, "Adam's highest rate; a model that is adapted takes a tenth of it").AtLeast(0)
	width      = sdk.IntOption("width", 96, "the width of the encoder; time grows with its square").AtLeast(6).AtMost(1024)
	dictionary = sdk.PathOption("dictionary", "the folder of the JUMAN dictionary's CSV files, for the semantic categories of words")
)

// Options lists what Train takes.
var Options = []sdk.Option{epochs.Option, rate.Option, width.Option, dictionary.Option}

// How much each loss counts beside that of the slots.
const (
	firstRoundWeight = 0.5
	finderWeight     = 0.5
	phraseWeight     = 0.5
	arcWeight        = 1
)

const (
	shards = 4
	decay  = 0.1
	// A step learns from about this many words, or from fewer when an epoch would have under leastSteps.
	stepWords  = 900
	leastSteps = 24
)

// Train learns a model, or adapts start if that is not nil. From job.Raw, which needs
// sentences and tokens, it first learns word vectors.
func Train(ctx context.Context, job sdk.Job, start *modelfile.File) (*modelfile.File, error) {
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	m, corpus, err := prepare(ctx, run, job, start)
	if err != nil {
		return nil, err
	}
	if err := m.build(nn.AdaptParams(start, sdk.Seed.Get(job.Options))); err != nil {
		return nil, err
	}
	l := newLearner(m, corpus, job)
	if start != nil {
		l.rate /= 10
	}
	if _, err := l.adam.Fit(ctx, run, train.Stage[float32]{
		Name: "arguments", Epochs: l.epochs, Epoch: l.epoch,
		Dev: score.Dev(discourse.Annotator{Model: m, Given: true}, job.Dev, "pas"),
	}); err != nil {
		return nil, err
	}
	return m.save(job.Source)
}

// prepare returns a model that lacks only its network, and the corpus as that model reads it.
func prepare(ctx context.Context, run *train.Run, job sdk.Job, start *modelfile.File) (*model, []*discourse.Document, error) {
	if start != nil {
		return prepareToAdapt(job, start)
	}
	corpus, err := discourse.ReadCorpus(job, nil)
	if err != nil {
		return nil, nil, err
	}
	m := &model{settings: settings{Schema: corpus.Schema, Shape: shapeOf(width.Get(job.Options)), Relations: relationsOf(corpus.Documents)}}
	if m.vocabulary, err = m.vocabulary.extend(corpus.Documents); err != nil {
		return nil, nil, err
	}
	m.lexicon, err = m.learnLexicon(ctx, run, job)
	return m, corpus.Documents, err
}

func prepareToAdapt(job sdk.Job, start *modelfile.File) (*model, []*discourse.Document, error) {
	if len(job.Raw) > 0 || dictionary.Get(job.Options) != "" {
		return nil, nil, errors.New("a model that is adapted keeps its word vectors and its dictionary; leave out raw and the option dictionary, or train a new model")
	}
	m, err := loadTables(start)
	if err != nil {
		return nil, nil, err
	}
	corpus, err := discourse.ReadCorpus(job, &m.settings.Schema)
	if err != nil {
		return nil, nil, err
	}
	m.vocabulary, err = m.vocabulary.extend(corpus.Documents)
	return m, corpus.Documents, err
}

func (m *model) learnLexicon(ctx context.Context, run *train.Run, job sdk.Job) (l lexicon, err error) {
	var traits map[string]uint64
	if folder := dictionary.Get(job.Options); folder != "" {
		if traits, err = readTraits(folder); err != nil {
			return l, err
		}
	}
	if len(job.Raw) == 0 {
		return newLexicon(nil, nil, traits)
	}
	if !slices.ContainsFunc(job.Raw, func(doc *sdk.Document) bool { return doc.Layer("tokens").Len() > 0 }) {
		return l, errors.New("the raw corpus has no tokens; give it `prepare: tag` in the recipe")
	}
	raw := readRawText(slices.Concat(job.Raw, job.Train), m.settings.Schema, m.vocabulary)
	vectors, err := learnVectors(ctx, run, &raw, sdk.Seed.Get(job.Options))
	if err != nil {
		return l, err
	}
	return newLexicon(raw.lemmas, vectors, traits)
}

// relationsOf lists the labels of a corpus's dependencies, the commonest first.
func relationsOf(docs []*discourse.Document) []string {
	counts := map[string]int{}
	for _, d := range docs {
		for _, s := range d.Sentences {
			for _, p := range s.Phrases {
				counts[p.Relation]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

type learner struct {
	*model
	passages      []*passage
	epochs, steps int
	rate          float64
	adam          *nn.Adam
}

func newLearner(m *model, corpus []*discourse.Document, job sdk.Job) *learner {
	l := &learner{model: m, epochs: epochs.Get(job.Options), rate: rate.Get(job.Options), adam: nn.NewAdam(m.params, 0)}
	l.adam.Beta2, l.adam.Decay, l.adam.Clip = 0.99, decay, 200
	var s speller
	words, unreachable := 0, 0
	for _, d := range corpus {
		l.passages, words = slices.AppendSeq(l.passages, m.passages(&s, d)), words+len(d.Words)
	}
	for _, p := range l.passages {
		for _, s := range newBatch([]*passage{p}).sentences {
			s.listCandidates()
			s.eachSlot(func(_, _ int, columns []int) { unreachable += count(len(columns) == 0) })
		}
	}
	job.Unusable("slots whose arguments are all in a later sentence, too far back, or function words", unreachable)
	l.steps = min(max(words/stepWords, leastSteps), len(l.passages))
	return l
}

// epoch returns the loss per passage.
func (l *learner) epoch(ctx context.Context, e train.Epoch) (loss float64, err error) {
	order := slices.Clone(l.passages)
	e.Rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	for step := range l.steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		// The rate climbs for the first thirtieth of the run, and then falls in a line to zero.
		done := (float64((e.Number-1)*l.steps+step) + 0.5) / float64(l.epochs*l.steps)
		l.adam.Rate = l.rate * min(30*done, 1-done)
		passages := part(order, step, l.steps)
		n := min(shards, len(passages))
		loss += l.adam.Step(e.Rand, n, func(shard int, t *nn.Tape) { l.learn(t, part(passages, shard, n)) })
		e.Progress(step+1, l.steps)
	}
	return loss / float64(len(order)), nil
}

// part returns part i of n nearly equal ones.
func part(passages []*passage, i, n int) []*passage {
	return passages[i*len(passages)/n : (i+1)*len(passages)/n]
}

// learn adds the losses of some passages to a tape. Any of a slot's right answers earns it.
func (m *model) learn(t *nn.Tape, passages []*passage) {
	b := newBatch(passages)
	first, second := m.run(t, b, false)
	for _, s := range b.sentences {
		s.eachSlot(func(predicate, role int, columns []int) {
			if len(columns) == 0 {
				columns = append(columns, len(s.candidates))
			}
			for i, column := range columns {
				columns[i] = s.cell(predicate, column)
			}
			t.LogLoss(first, role, firstRoundWeight, columns...)
			t.LogLoss(second, role, 1, columns...)
		})
	}
}

// eachSlot calls do with the right columns of each of the corpus's slots: for an empty
// slot that of no argument, and none for a slot whose arguments are no candidates.
func (a *analysis) eachSlot(do func(predicate, role int, columns []int)) {
	if a.context {
		return
	}
	var columns []int
	for predicate, p := range a.Predicates {
		for role, slot := range p.Slots {
			columns = columns[:0]
			if len(slot) == 0 {
				columns = append(columns, len(a.candidates))
			}
			for _, argument := range slot {
				if column, ok := slices.BinarySearchFunc(a.candidates, argument.Word, func(c candidate, word int) int { return c.word() - word }); ok {
					columns = append(columns, column)
				}
			}
			do(predicate, role, columns)
		}
	}
}
