package plus

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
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
	corpus discourse.Corpus
	nn.Schedule[*passage]
}

func newLearner(m *model, corpus discourse.Corpus, job sdk.Job) *learner {
	l := &learner{model: m, corpus: corpus}
	l.Schedule = nn.Schedule[*passage]{
		Adam: nn.NewAdam(m.params, 0), Epochs: epochs.Get(job.Options), Rate: rate.Get(job.Options), Shards: shards, Learn: l.learn,
	}
	l.Adam.Beta2, l.Adam.Decay, l.Adam.Clip = 0.99, decay, 200
	r := wordReader{model: m}
	words, unreachable := 0, 0
	for _, d := range corpus.Documents {
		l.Examples, words = slices.AppendSeq(l.Examples, r.passages(d)), words+len(d.Words)
	}
	for _, p := range l.Examples {
		for _, s := range newBatch([]*passage{p}).sentences {
			s.setCandidates(s.referentsInReach(), func(int) bool { return true })
			l.eachSlot(s, func(_, _ int, columns []int) { unreachable += count(len(columns) == 0) })
		}
	}
	job.Unusable("slots whose arguments are all in a later sentence, too far back, or function words", unreachable)
	l.Steps = max(words/stepWords, leastSteps)
	return l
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
	values := reshape(implied, 1)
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
		t.LogLoss(values, 0, impliedWeight, rows...)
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
