package score

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var roles = []string{"ga", "wo", "ni"}

// A slot is one case of one predicate.
type slot struct {
	predicate sdk.Range
	role      string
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

func arguments(doc *sdk.Document) map[slot][]sdk.Range {
	found := map[slot][]sdk.Range{}
	for predicate := range doc.Layer("predicates").All() {
		for _, link := range predicate.Links() {
			if slices.Contains(roles, link.Role) {
				at := slot{predicate.Range, link.Role}
				found[at] = append(found[at], link.Range)
			}
		}
	}
	return found
}

// slots counts each slot once, earned by any of its answers, and each wrong link against the kind that it would have had.
func (s *scorer) slots() {
	answers, guesses := arguments(s.gold), arguments(s.system)
	all := slices.AppendSeq(slices.Collect(maps.Keys(answers)), maps.Keys(guesses))
	slices.SortFunc(all, func(a, b slot) int {
		return cmp.Or(compareRanges(a.predicate, b.predicate), strings.Compare(a.role, b.role))
	})
	tree := syntax{newLocator(s.gold.Layer("sentences")), newLocator(s.gold.Layer("phrases"))}
	for _, at := range slices.Compact(all) {
		s.slot(tree, at, answers[at], guesses[at])
	}
}

func (s *scorer) slot(tree syntax, at slot, answers, guesses []sdk.Range) {
	slotKind, right := unfilled, make(map[sdk.Range]bool, len(answers))
	for _, a := range answers {
		slotKind, right[a] = min(slotKind, tree.kind(at.predicate, a)), true
	}
	if slotKind == same {
		return
	}
	hit, blamed := 0, []string(nil)
	for _, guess := range guesses {
		if right[guess] {
			hit = 1
		} else if metrics := tree.kind(at.predicate, guess).metrics(at.role); metrics != nil {
			s.count(metrics, Counts{System: 1})
			blamed = metrics
		}
	}
	if metrics := slotKind.metrics(at.role); metrics != nil {
		s.count(metrics, Counts{Right: hit, Gold: 1, System: hit})
		if hit == 0 {
			blamed = metrics
		}
	}
	if s.listing && blamed != nil {
		s.mistakes = append(s.mistakes, Mistake{blamed[len(blamed)-1], at.predicate, s.showSlot(at, answers), s.showSlot(at, guesses)})
	}
}

func (s *scorer) count(metrics []string, counts Counts) {
	for _, metric := range metrics {
		s.table[metric] = s.table[metric].Plus(counts)
	}
}

func (s *scorer) showSlot(at slot, arguments []sdk.Range) string {
	shown := make([]string, len(arguments))
	for i, r := range arguments {
		shown[i] = at.role + " " + s.gold.Text[r.Start:r.End]
	}
	return strings.Join(shown, ", ")
}

// syntax is the gold sentences and dependencies, which decide a link's kind on both sides.
type syntax struct{ sentences, phrases locator }

func (t syntax) kind(predicate, argument sdk.Range) kind {
	if t.sentences.enclosing(predicate.Start) != t.sentences.enclosing(argument.Start) {
		return inter
	}
	a, b := t.phrases.enclosing(predicate.Start), t.phrases.enclosing(argument.Start)
	switch {
	case a == sdk.Span{} || b == sdk.Span{}:
		return zero
	case a == b:
		return same
	case depends(a, b) || depends(b, a):
		return dep
	}
	return zero
}

func depends(phrase, head sdk.Span) bool {
	return slices.ContainsFunc(phrase.Links(), func(link sdk.Link) bool { return link.Range == head.Range })
}

// A locator finds the span that encloses an offset.
type locator struct {
	spans []sdk.Span // by start
	reach []int      // the furthest end among the spans up to each
}

func newLocator(layer *sdk.Layer) locator {
	l := locator{spans: slices.Collect(layer.All())}
	slices.SortStableFunc(l.spans, func(a, b sdk.Span) int { return cmp.Compare(a.Start, b.Start) })
	furthest := 0
	for _, span := range l.spans {
		furthest = max(furthest, span.End)
		l.reach = append(l.reach, furthest)
	}
	return l
}

// enclosing returns the first span that holds the offset, or the zero Span.
func (l locator) enclosing(offset int) sdk.Span {
	if i := sort.SearchInts(l.reach, offset+1); i < len(l.spans) && l.spans[i].Start <= offset {
		return l.spans[i]
	}
	return sdk.Span{}
}
