package score

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// eachSlot calls visit with the gold and the system's answers for each span and first tag, such as a predicate and a role.
func (s *scorer) eachSlot(v view, visit func(slot answer, answers, guesses []answer)) {
	sides := [2][]answer{slices.Compact(s.sortedAnswers(s.gold, v)), slices.Compact(s.sortedAnswers(s.system, v))}
	for len(sides[0])+len(sides[1]) > 0 {
		next := 0
		if len(sides[0]) == 0 || len(sides[1]) > 0 && compareAnswers(sides[1][0], sides[0][0]) < 0 {
			next = 1
		}
		slot := sides[next][0]
		var filled [2][]answer
		for i, side := range sides {
			n := 0
			for n < len(side) && side[n].Range == slot.Range && side[n].tags[0] == slot.tags[0] {
				n++
			}
			filled[i], sides[i] = side[:n], side[n:]
		}
		visit(slot, filled[0], filled[1])
	}
}

func among(sorted []answer, a answer) bool {
	_, found := slices.BinarySearchFunc(sorted, a, compareAnswers)
	return found
}

// slots counts each slot once. Any of its answers earns it, and every other guess is wrong.
func (s *scorer) slots(metric string, b blame, v view) {
	s.count(Counts{}, metric)
	s.eachSlot(v, func(slot answer, answers, guesses []answer) {
		counts := Counts{Gold: min(1, len(answers))}
		for _, guess := range guesses {
			if among(answers, guess) {
				counts.Right = 1
			} else {
				counts.System++
			}
		}
		if b != blameNone && (counts.System > 0 || counts.Right < counts.Gold) {
			s.listSlot(metric, slot, answers, guesses)
		}
		counts.System += counts.Right
		s.count(counts, metric)
	})
}

func (s *scorer) listSlot(metric string, slot answer, answers, guesses []answer) {
	if !s.listing {
		return
	}
	show := func(answers []answer) string {
		shown := make([]string, len(answers))
		for i, a := range answers {
			shown[i] = s.show(a, blameValues)
		}
		return strings.Join(shown, ", ")
	}
	s.mistakes = append(s.mistakes, Mistake{metric, slot.Range, show(answers), show(guesses)})
}

// coreRoles are the cases that papers on predicate-argument structure score.
var coreRoles = []string{"ga", "wo", "ni"}

func (s *scorer) predicates() {
	s.tally("predicates", blameSpans, tagged())
	s.coreSlots()
	var other, unknown []string
	for _, role := range s.spec.Roles {
		if layers.Predicates.Targets[role] == "" {
			unknown = append(unknown, role)
		} else if !slices.Contains(coreRoles, role) {
			s.slots("pas other "+role, blameValues, linked(role))
			other = append(other, role)
		}
	}
	if other != nil {
		// A role that only one side has is still wrong or missed.
		s.slots("pas other", blameNone, func(answers []answer, predicate sdk.Span) []answer {
			for _, link := range predicate.Links() {
				if layers.Predicates.Targets[link.Role] != "" && !slices.Contains(coreRoles, link.Role) {
					answers = append(answers, answer{predicate.Range, [2]string{link.Role}, link.Range})
				}
			}
			return answers
		})
	}
	if s.has("implied_ga") {
		s.slots("implied ga", blameValues, func(answers []answer, predicate sdk.Span) []answer {
			for _, value := range values(predicate, "implied_ga") {
				answers = append(answers, answer{Range: predicate.Range, tags: [2]string{1: value}})
			}
			return answers
		})
	}
	s.attributes("implied_ga")
	s.links(unknown)
}

// A kind says where an argument lies. A slot has the least kind among its answers.
type kind int

const (
	dep   kind = iota // a dependency joins the two phrases, either way
	same              // one phrase; not scored
	zero              // elsewhere in the sentence
	inter             // another sentence
	unfilled
)

// metrics lists what a link of this kind counts towards, the narrowest last.
func (k kind) metrics(role string) []string {
	switch k {
	case dep:
		return []string{"pas", "pas dep", "pas dep " + role}
	case zero:
		return []string{"pas", "pas zero", "pas zero " + role}
	case inter:
		return []string{"pas inter"}
	}
	return nil
}

// coreSlots counts each slot under its kind, and each wrong link against the kind that it would have had.
func (s *scorer) coreSlots() {
	phrases := s.gold.Layer("phrases")
	tree := syntax{phrases, newLocator(s.gold.Layer("sentences").Ranges()), newLocator(phrases.Ranges())}
	s.eachSlot(linked(coreRoles...), func(slot answer, answers, guesses []answer) {
		role, slotKind := slot.tags[0], unfilled
		for _, a := range answers {
			slotKind = min(slotKind, tree.kind(a))
		}
		if slotKind == same {
			return
		}
		hit, blamed := 0, []string(nil)
		for _, guess := range guesses {
			if among(answers, guess) {
				hit = 1
			} else if metrics := tree.kind(guess).metrics(role); metrics != nil {
				s.count(Counts{System: 1}, metrics...)
				blamed = metrics
			}
		}
		if metrics := slotKind.metrics(role); metrics != nil {
			s.count(Counts{Right: hit, Gold: 1, System: hit}, metrics...)
			if hit == 0 {
				blamed = metrics
			}
		}
		if blamed != nil {
			s.listSlot(blamed[len(blamed)-1], slot, answers, guesses)
		}
	})
}

// syntax is the gold sentences and dependencies, which decide a link's kind on both sides.
type syntax struct {
	layer              *sdk.Layer // of the phrases
	sentences, phrases locator
}

func (t syntax) kind(link answer) kind {
	if t.sentences.enclosing(link.Start) != t.sentences.enclosing(link.target.Start) {
		return inter
	}
	a, b := t.phrases.enclosing(link.Start), t.phrases.enclosing(link.target.Start)
	switch {
	case a < 0 || b < 0:
		return zero
	case a == b:
		return same
	case t.depends(a, b) || t.depends(b, a):
		return dep
	}
	return zero
}

func (t syntax) depends(phrase, head int) bool {
	return slices.ContainsFunc(t.layer.At(phrase).Links(), func(link sdk.Link) bool { return link.Range == t.phrases.ranges[head] })
}
