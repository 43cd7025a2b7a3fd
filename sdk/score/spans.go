package score

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// An answer is right when the other side has one equal to it.
type answer struct {
	sdk.Range
	tags   [2]string
	target sdk.Range
}

// A view appends the answers that a span gives to one metric.
type view func([]answer, sdk.Span) []answer

// A blame says which of a metric's mistakes are worth listing.
type blame int

const (
	blameSpans  blame = iota
	blameValues       // only at spans that both sides have
	blameNone         // other metrics list them all
)

// tagged gives a span with up to two of its string attributes.
func tagged(attributes ...string) view {
	return func(answers []answer, span sdk.Span) []answer {
		a := answer{Range: span.Range}
		for i, name := range attributes {
			a.tags[i] = span.String(name)
		}
		return append(answers, a)
	}
}

// valued gives a span with an attribute of any type. An absent bool is false, and a list has no order.
func valued(a sdk.Attribute) view {
	return func(answers []answer, span sdk.Span) []answer {
		var value string
		switch number, ok := span.Number(a.Name); {
		case a.Type == sdk.Bool:
			value = strconv.FormatBool(number != 0)
		case ok:
			value = strconv.FormatFloat(number, 'g', -1, 64)
		default:
			value = strings.Join(values(span, a.Name), "; ")
		}
		return append(answers, answer{Range: span.Range, tags: [2]string{value}})
	}
}

// values returns the set that a string or list attribute holds, sorted.
func values(span sdk.Span, attribute string) []string {
	if value := span.String(attribute); value != "" {
		return []string{value}
	}
	return slices.Compact(slices.Sorted(slices.Values(span.List(attribute))))
}

func only(keep func(sdk.Span) bool, v view) view {
	return func(answers []answer, span sdk.Span) []answer {
		if !keep(span) {
			return answers
		}
		return v(answers, span)
	}
}

// attached gives one answer for all of a span's links together, with its label if that is not nil. A root's has no target.
func attached(label func(sdk.Span) string) view {
	return func(answers []answer, span sdk.Span) []answer {
		a := answer{Range: span.Range}
		for i, link := range span.Links() {
			if i == 0 {
				a.target = link.Range
			} else {
				a.tags[1] += fmt.Sprint(link.Range)
			}
		}
		if label != nil {
			a.tags[0] = label(span)
		}
		return append(answers, a)
	}
}

// linked gives an answer for each link of these roles.
func linked(roles ...string) view {
	return func(answers []answer, span sdk.Span) []answer {
		for _, link := range span.Links() {
			if slices.Contains(roles, link.Role) {
				answers = append(answers, answer{Range: span.Range, tags: [2]string{link.Role}, target: link.Range})
			}
		}
		return answers
	}
}

func compareRanges(a, b sdk.Range) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

func compareAnswers(a, b answer) int {
	if a == b {
		return 0
	}
	return cmp.Or(compareRanges(a.Range, b.Range), slices.Compare(a.tags[:], b.tags[:]), compareRanges(a.target, b.target))
}

func (s *scorer) sortedAnswers(doc *sdk.Document, v view) []answer {
	layer := doc.Layer(s.spec.Name)
	answers := make([]answer, 0, layer.Len())
	for span := range layer.All() {
		if s.judged == nil || s.judged(span) {
			answers = v(answers, span)
		}
	}
	slices.SortFunc(answers, compareAnswers)
	return answers
}

// tally counts the answers that both sides give, each as often as both give it.
func (s *scorer) tally(metric string, b blame, v view) {
	gold, system := s.sortedAnswers(s.gold, v), s.sortedAnswers(s.system, v)
	counts := Counts{Gold: len(gold), System: len(system)}
	missed, wrong := gold[:0], system[:0]
	for len(gold) > 0 && len(system) > 0 {
		switch order := compareAnswers(gold[0], system[0]); {
		case order < 0:
			missed, gold = append(missed, gold[0]), gold[1:]
		case order > 0:
			wrong, system = append(wrong, system[0]), system[1:]
		default:
			counts.Right++
			gold, system = gold[1:], system[1:]
		}
	}
	s.count(counts, metric)
	if s.listing && b != blameNone {
		s.list(metric, b, append(missed, gold...), append(wrong, system...))
	}
}

// list pairs the missed and the wrong answers, both sorted, by their span.
func (s *scorer) list(metric string, b blame, missed, wrong []answer) {
	sides := map[sdk.Range]int{}
	for side, doc := range []*sdk.Document{s.gold, s.system} {
		for _, r := range doc.Layer(s.spec.Name).Ranges() {
			sides[r] |= 1 << side
		}
	}
	for len(missed)+len(wrong) > 0 {
		m := Mistake{Metric: metric}
		if len(wrong) == 0 || len(missed) > 0 && compareRanges(missed[0].Range, wrong[0].Range) <= 0 {
			m.Range, m.Gold, missed = missed[0].Range, s.show(missed[0], b), missed[1:]
		}
		if len(wrong) > 0 && (m.Gold == "" || wrong[0].Range == m.Range) {
			m.Range, m.System, wrong = wrong[0].Range, s.show(wrong[0], b), wrong[1:]
		}
		if b == blameSpans || sides[m.Range] == 0b11 {
			s.mistakes = append(s.mistakes, m)
		}
	}
}

func (s *scorer) show(a answer, b blame) string {
	parts := []string{a.tags[0], a.tags[1], s.gold.Text[a.target.Start:a.target.End]}
	if b == blameSpans {
		parts = []string{s.gold.Text[a.Start:a.End], a.tags[0]}
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " "), "*")
}
