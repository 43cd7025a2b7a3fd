package plus

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
)

// A linkKind is a class of links that has its own least score and its own calibration.
type linkKind int

const (
	// The first three are of joint roles: to a phrase that a dependency ties to the predicate's, to another one of the sentence, and to an earlier sentence.
	directLink linkKind = iota
	zeroLink
	earlierLink
	furtherLink
	linkKinds
)

// An answer raises F1 when its probability is over about half of that F1. These least scores are the network's, before
// calibration, and were chosen on the dev sets.
var leastScores = [linkKinds]float32{directLink: 0.5, zeroLink: 0.47, earlierLink: 0.2, furtherLink: 0.42}

const leastImpliedScore = 0.28

func (m *model) kindOf(s *discourse.Sentence, predicate int, a discourse.Argument) linkKind {
	switch {
	case a.Word < s.Start:
		return earlierLink
	case a.Role >= m.settings.Shape.Joint:
		return furtherLink
	case s.Phrases == nil:
		return directLink
	}
	if i, j := s.PhraseOf(predicate), s.PhraseOf(a.Word); i != j && s.Phrases[i].Head != j && s.Phrases[j].Head != i {
		return zeroLink
	}
	return directLink
}

// decide fills a predicate's slots, the surest first. A word fills at most one joint role and one further
// role: in 彼は英雄と呼ばれた the corpora have 英雄 as both ga and to.
func (m *model) decide(a *analysis, predicate int, s scores) {
	p, choices := &a.Predicates[predicate], make([]discourse.Argument, 0, 8)
	lowest := slices.Min(leastScores[:])
	for role := range m.settings.Schema.Roles {
		matrix, column := s.of(role)
		for i, c := range a.candidates {
			score := matrix.Data[a.cell(predicate, i)*matrix.Cols+column]
			if score < lowest || c.word() == p.Word {
				continue
			}
			if choice := (discourse.Argument{Role: role, Word: c.word(), Score: score}); score >= leastScores[m.kindOf(a.Sentence, p.Word, choice)] {
				choices = append(choices, choice)
			}
		}
	}
	slices.SortStableFunc(choices, func(x, y discourse.Argument) int { return cmp.Compare(y.Score, x.Score) })
	for _, c := range choices {
		excludes := func(taken discourse.Argument) bool {
			return taken.Role == c.Role || taken.Word == c.Word && (taken.Role < s.second.Cols) == (c.Role < s.second.Cols)
		}
		if !slices.ContainsFunc(p.Arguments, excludes) {
			p.Arguments = append(p.Arguments, c)
		}
	}
	if s.implied != nil {
		m.decideImplied(a, predicate, s)
	}
	for i, c := range p.Arguments {
		p.Arguments[i].Score = m.settings.Calibration[m.kindOf(a.Sentence, p.Word, c)].apply(c.Score)
	}
}

// decideImplied says who fills the implied role, unless a word does. A likelier implied value
// takes the place of a word of an earlier sentence, which needs so low a score.
func (m *model) decideImplied(a *analysis, predicate int, s scores) {
	p, role := &a.Predicates[predicate], m.settings.Schema.ImpliedRole()
	matrix, column := s.of(role)
	values := s.implied.Row(a.predicateRow + predicate)[:s.implied.Cols-1]
	best := slices.Max(values)
	score := best * matrix.Row(a.cell(predicate, len(a.candidates)))[column]
	if score < leastImpliedScore {
		return
	}
	p.Arguments = slices.DeleteFunc(p.Arguments, func(x discourse.Argument) bool { return x.Role == role && x.Word < a.Start && x.Score < score })
	if !p.Has(role) {
		p.Implied = []int{slices.Index(values, best)}
	}
}
