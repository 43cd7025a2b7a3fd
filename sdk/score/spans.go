package score

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A scorer compares one pair of documents.
type scorer struct {
	gold, system *sdk.Document
	table        Table
	listing      bool
	mistakes     []Mistake
}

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

func (s *scorer) score(layers []sdk.LayerSpec) {
	for _, spec := range layers {
		switch spec.Name {
		case "tokens":
			s.tokens(spec)
		case "phrases":
			s.tally(spec.Name, "phrases", blameSpans, tagged())
			s.tally(spec.Name, "dependencies", blameValues, heads)
		case "predicates":
			s.tally(spec.Name, "predicates", blameSpans, tagged())
			s.slots()
		case "findings":
			s.findings(spec)
		default:
			s.other(spec)
		}
	}
}

func (s *scorer) findings(spec sdk.LayerSpec) {
	s.tally(spec.Name, "findings", blameSpans, tagged())
	if _, ok := spec.Attribute("certainty"); !ok {
		return
	}
	denied := func(f sdk.Span) bool { return f.String("certainty") == "negative" }
	s.tally(spec.Name, "findings P", blameNone, only(func(f sdk.Span) bool { return !denied(f) }, tagged()))
	s.tally(spec.Name, "findings N", blameNone, only(denied, tagged()))
	s.tally(spec.Name, "findings with certainty", blameValues, tagged("certainty"))
}

func (s *scorer) other(spec sdk.LayerSpec) {
	s.tally(spec.Name, spec.Name, blameSpans, tagged())
	for _, a := range spec.Attributes {
		switch metric := spec.Name + " with " + a.Name; a.Type {
		case sdk.String:
			s.tally(spec.Name, metric, blameValues, tagged(a.Name))
		case sdk.Bool:
			s.tally(spec.Name, metric, blameValues, flagged(a.Name))
		}
	}
	if len(spec.Roles) > 0 {
		s.tally(spec.Name, spec.Name+" links", blameValues, links)
	}
}

func tagged(attributes ...string) view {
	return func(answers []answer, span sdk.Span) []answer {
		a := answer{Range: span.Range}
		for i, name := range attributes {
			a.tags[i] = span.String(name)
		}
		return append(answers, a)
	}
}

func flagged(attribute string) view {
	return func(answers []answer, span sdk.Span) []answer {
		value, _ := span.Bool(attribute)
		return append(answers, answer{Range: span.Range, tags: [2]string{strconv.FormatBool(value)}})
	}
}

func only(keep func(sdk.Span) bool, v view) view {
	return func(answers []answer, span sdk.Span) []answer {
		if !keep(span) {
			return answers
		}
		return v(answers, span)
	}
}

// heads gives one answer for all of a phrase's links together.
func heads(answers []answer, phrase sdk.Span) []answer {
	links := phrase.Links()
	if len(links) == 0 {
		return answers
	}
	a := answer{Range: phrase.Range, target: links[0].Range}
	for _, link := range links[1:] {
		a.tags[0] += fmt.Sprint(link.Range)
	}
	return append(answers, a)
}

func links(answers []answer, span sdk.Span) []answer {
	for _, link := range span.Links() {
		answers = append(answers, answer{Range: span.Range, tags: [2]string{link.Role}, target: link.Range})
	}
	return answers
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

func sortedAnswers(layer *sdk.Layer, v view) []answer {
	answers := make([]answer, 0, layer.Len())
	for span := range layer.All() {
		answers = v(answers, span)
	}
	slices.SortFunc(answers, compareAnswers)
	return answers
}

// tally counts the answers that both sides give, each as often as both give it.
func (s *scorer) tally(layer, metric string, b blame, v view) {
	gold, system := sortedAnswers(s.gold.Layer(layer), v), sortedAnswers(s.system.Layer(layer), v)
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
	s.table[metric] = s.table[metric].Plus(counts)
	if s.listing && b != blameNone {
		s.list(layer, metric, b, append(missed, gold...), append(wrong, system...))
	}
}

// list pairs the missed and the wrong answers, both sorted, by their span.
func (s *scorer) list(layer, metric string, b blame, missed, wrong []answer) {
	sides := map[sdk.Range]int{}
	for side, doc := range []*sdk.Document{s.gold, s.system} {
		for _, r := range doc.Layer(layer).Ranges() {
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
	if b == blameSpans {
		a.target = a.Range
	}
	parts := []string{a.tags[0], a.tags[1], s.gold.Text[a.target.Start:a.target.End]}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " "), "*")
}
