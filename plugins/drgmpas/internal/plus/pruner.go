package plus

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

const (
	prunerWidth = 32
	// A candidate needs at least this chance of being some predicate's argument.
	leastChance = 0.01
	// mostEarlier bounds the candidates of earlier sentences that the pruner keeps.
	mostEarlier = 12
)

// A pruner spares the grid the candidates that cannot win. It judges each unit alone.
type pruner struct {
	hidden nn.Linear
	// own says whether a unit is an argument in its sentence, and later whether it is one in a later sentence.
	own, later nn.Linear
}

func newPruner(ps *nn.Params, s shape) *pruner {
	return &pruner{
		ps.Linear("pruner.hidden", s.unitWidth(), s.Pruner), ps.Linear("pruner.own", s.Pruner, 2), ps.Linear("pruner.later", s.Pruner, 2),
	}
}

// listCandidates gives each sentence its candidates. A nil pruner keeps all that are within reach.
func (p *pruner) listCandidates(t *nn.Tape, b *batch, e encoding) {
	if p == nil {
		for _, s := range b.sentences {
			s.setCandidates(s.referentsInReach(), func(int) bool { return true })
		}
		return
	}
	hidden := t.ReLU(p.hidden.Apply(t, e.units))
	ownLogits, laterLogits := p.own.Apply(t, hidden), p.later.Apply(t, hidden)
	own, later := t.Softmax(ownLogits), t.Softmax(laterLogits)
	for _, s := range b.sentences {
		// The further back a word lies, the less often it is taken up.
		chance := func(c candidate) float32 {
			return later.Row(c.of.unitRow + c.unit)[1] / float32(len(s.earlier)-len(c.of.earlier))
		}
		earlier := slices.DeleteFunc(s.referentsInReach(), func(c candidate) bool { return chance(c) < leastChance })
		if len(earlier) > mostEarlier {
			slices.SortStableFunc(earlier, func(x, y candidate) int { return cmp.Compare(chance(y), chance(x)) })
			earlier = earlier[:mostEarlier]
			slices.SortFunc(earlier, func(x, y candidate) int { return x.word() - y.word() })
		}
		s.setCandidates(earlier, func(unit int) bool {
			// The predicates stay, as they heed each other through their cells.
			return own.Row(s.unitRow + unit)[1] >= leastChance || slices.Contains(s.predicates, unit)
		})
	}
	if t.Learning() {
		ownLabels, laterLabels := argumentLabels(b)
		t.CrossEntropy(ownLogits, ownLabels, prunerWeight)
		t.CrossEntropy(laterLogits, laterLabels, prunerWeight)
	}
}

// argumentLabels says of each unit whether the corpus has it as an argument in its sentence, and in a later one.
func argumentLabels(b *batch) (own, later []int) {
	own, later = slices.Repeat([]int{-1}, b.units), slices.Repeat([]int{-1}, b.units)
	for _, s := range b.sentences {
		if s.context {
			continue
		}
		clear(own[s.unitRow:][:len(s.units)])
		if n := len(s.earlier); n > 0 {
			clear(later[s.earlier[n-1].unitRow:s.unitRow])
		}
		for _, p := range s.Predicates {
			for _, a := range p.Arguments {
				s.label(own, a.Word)
				for _, other := range s.earlier {
					other.label(later, a.Word)
				}
			}
		}
	}
	return own, later
}

// label marks the unit of a word, if the word is the sentence's.
func (a *analysis) label(labels []int, word int) {
	if a.Start <= word && word < a.End {
		labels[a.unitRow+a.unitOf[word-a.Start]] = 1
	}
}

// referentsInReach returns the referents of earlier sentences that may be arguments, in the order of the text.
func (a *analysis) referentsInReach() (referents []candidate) {
	for _, s := range a.earlier[max(0, len(a.earlier)-reachSentences):] {
		for i, u := range s.units {
			if u.referent {
				referents = append(referents, candidate{s, i})
			}
		}
	}
	return referents[max(0, len(referents)-reachReferents):]
}

// setCandidates lists some earlier candidates, and then those of the sentence's own units that are kept.
func (a *analysis) setCandidates(earlier []candidate, keep func(unit int) bool) {
	a.candidates, a.columnOf = slices.Grow(earlier, len(a.units)), make([]int, len(a.units))
	for i := range a.units {
		if a.columnOf[i] = -1; keep(i) {
			a.columnOf[i], a.candidates = len(a.candidates), append(a.candidates, candidate{a, i})
		}
	}
}
