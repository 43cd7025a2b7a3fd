package plus

import (
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// How much each loss counts beside that of the slots.
const (
	firstRoundWeight = 0.5
	finderWeight     = 0.5
	phraseWeight     = 0.5
	arcWeight        = 1
	prunerWeight     = 0.2
	furtherWeight    = 0.7
	impliedWeight    = 0.5
)

const (
	shards = 4
	decay  = 0.1
	// A step learns from about this many words, or from fewer when an epoch would have under leastSteps.
	stepWords  = 900
	leastSteps = 24
)

type learner struct {
	*model
	corpus        discourse.Corpus
	passages      []*passage
	epochs, steps int
	rate          float64
	adam          *nn.Adam
}

func newLearner(m *model, corpus discourse.Corpus, job sdk.Job) *learner {
	l := &learner{model: m, corpus: corpus, epochs: epochs.Get(job.Options), rate: rate.Get(job.Options), adam: nn.NewAdam(m.params, 0)}
	l.adam.Beta2, l.adam.Decay, l.adam.Clip = 0.99, decay, 200
	r := wordReader{model: m}
	words, unreachable := 0, 0
	for _, d := range corpus.Documents {
		l.passages, words = slices.AppendSeq(l.passages, r.passages(d)), words+len(d.Words)
	}
	for _, p := range l.passages {
		for _, s := range newBatch([]*passage{p}).sentences {
			s.setCandidates(s.referentsInReach(), func(int) bool { return true })
			l.eachSlot(s, func(_, _ int, columns []int) { unreachable += count(len(columns) == 0) })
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
func (l *learner) learn(t *nn.Tape, passages []*passage) {
	b := newBatch(passages)
	scores := l.run(t, b, l.encoder.encode(t, b, l.lexicon, nil), false)
	for _, s := range b.sentences {
		l.eachSlot(s, func(predicate, role int, columns []int) {
			if len(columns) == 0 {
				columns = append(columns, len(s.candidates))
			}
			for i, column := range columns {
				columns[i] = s.cell(predicate, column)
			}
			if matrix, column := scores.of(role); matrix == scores.further {
				t.LogLoss(matrix, column, furtherWeight, columns...)
			} else {
				t.LogLoss(scores.first, role, firstRoundWeight, columns...)
				t.LogLoss(matrix, column, 1, columns...)
			}
		})
		if l.corpus.ImpliedLabelled && !s.context {
			l.learnImplied(t, s, scores.implied)
		}
	}
}

func (l *learner) learnImplied(t *nn.Tape, s *analysis, implied *nn.Matrix) {
	// LogLoss sums over rows, so each value of each predicate becomes one.
	values := *implied
	values.Rows, values.Cols = len(values.Data), 1
	for i, p := range s.Predicates {
		if p.Has(l.corpus.Schema.ImpliedRole()) {
			continue
		}
		rows := slices.Clone(p.Implied)
		if len(rows) == 0 {
			rows = append(rows, implied.Cols-1)
		}
		for j := range rows {
			rows[j] += (s.predicateRow + i) * implied.Cols
		}
		t.LogLoss(&values, 0, impliedWeight, rows...)
	}
}

// eachSlot calls do with the right columns of each slot that the corpus labels: for an
// empty slot that of no argument, and none for a slot whose arguments are no candidates.
func (l *learner) eachSlot(a *analysis, do func(predicate, role int, columns []int)) {
	if a.context {
		return
	}
	var columns []int
	for predicate, p := range a.Predicates {
		for role, labelled := range l.corpus.Labelled {
			if !labelled {
				continue
			}
			if columns = columns[:0]; !p.Has(role) {
				columns = append(columns, len(a.candidates))
			}
			for word := range p.Slot(role) {
				if column, ok := slices.BinarySearchFunc(a.candidates, word, func(c candidate, word int) int { return c.word() - word }); ok {
					columns = append(columns, column)
				}
			}
			do(predicate, role, columns)
		}
	}
}
