package plus

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/assertion"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/concept"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// An augmenter alters labelled notes in ways that keep their labels right, so that
// a model learns from the context of a finding, and not from the few names that a corpus has.
type augmenter struct {
	*rand.Rand
	list *terms.List
	// names holds those of symptoms and those of diseases, to swap in.
	names map[bool][]string
	// openings holds the short notes that may stand before another with no full stop between them.
	openings []finding.Labelled
}

// These are the chances of each alteration.
const swapChance, listChance, joinChance = 0.6, 0.15, 0.25

func newAugmenter(list *terms.List, corpus []finding.Labelled, rng *rand.Rand) (*augmenter, error) {
	a := &augmenter{Rand: rng, list: list, names: map[bool][]string{}}
	rows, err := concept.BuiltinRows()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		for _, name := range append([]string{row.Concept}, row.Wordings...) {
			if a.isNoun(name) {
				a.names[isDisease(name)] = append(a.names[isDisease(name)], name)
			}
		}
	}
	for _, doc := range corpus {
		if !isReport(doc) && canOpen(doc) {
			a.openings = append(a.openings, doc)
		}
	}
	return a, nil
}

func isDisease(name string) bool {
	last, _ := utf8.DecodeLastRuneInString(name)
	return assertion.IsDisease(last)
}

func (a *augmenter) isNoun(name string) bool {
	class, _, _ := a.list.Lookup([]rune(text.Normalize(name)))
	return class == terms.Finding
}

// canOpen reports whether a note ends in a plain statement of the patient now, which has no bearing on what follows.
func canOpen(doc finding.Labelled) bool {
	body := strings.TrimSuffix(doc.Text, "。")
	return len(body) < 120 && !strings.Contains(body, "\n") &&
		slices.ContainsFunc([]string{"なし", "あり", "ず", "良好"}, func(ending string) bool { return strings.HasSuffix(body, ending) }) &&
		!slices.ContainsFunc(doc.Findings, func(f finding.Finding) bool {
			return f.Certainty == "general" || f.Subject != "patient" || f.Time != "present" || f.End > len(body)
		})
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// A draft is an altered note as it is written.
type draft struct {
	strings.Builder
	findings    []finding.Finding
	punctuation *strings.Replacer
}

var punctuations = []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("、", "，", "。", "．"), strings.NewReplacer("，", "、", "．", "。")}

func (d *draft) addText(s string) { d.WriteString(d.punctuation.Replace(s)) }

func (d *draft) addFinding(name string, labels finding.Finding) {
	labels.Range = sdk.Range{Start: d.Len(), End: d.Len() + len(name)}
	d.findings = append(d.findings, labels)
	d.WriteString(name)
}

// alter returns a copy of a note with other names, longer lists, other punctuation, or another note before it.
func (a *augmenter) alter(doc finding.Labelled) finding.Labelled {
	d := &draft{punctuation: pick(a.Rand, punctuations...)}
	if len(a.openings) > 0 && !strings.Contains(doc.Text, "\n") && !strings.HasPrefix(doc.Text, "#") && a.Float64() < joinChance {
		opening := pick(a.Rand, a.openings...)
		a.write(d, strings.TrimSuffix(opening.Text, "。"), opening.Findings)
		d.addText(pick(a.Rand, " ", "　", "、"))
	}
	a.write(d, doc.Text, doc.Findings)
	return finding.Labelled{Document: &sdk.Document{Text: d.String()}, Findings: d.findings}
}

func (a *augmenter) write(d *draft, note string, findings []finding.Finding) {
	at := 0
	for _, f := range findings {
		d.addText(note[at:f.Start])
		name, others := note[f.Start:f.End], a.names[isDisease(note[f.Start:f.End])]
		before, _ := utf8.DecodeLastRuneInString(note[:f.Start])
		// Whether history goes on depends on its name coming again.
		if a.isNoun(name) && len(others) > 0 && (len(note) < 240 || strings.Count(note, name) == 1 && !isDisease(name)) {
			if text.TypeOf(before) != text.Kanji && before != '・' && a.Float64() < listChance {
				joiner := pick(a.Rand, "、", "、", "・", "や", " ")
				for range 1 + a.IntN(2) {
					d.addFinding(pick(a.Rand, others...), f)
					d.addText(joiner)
				}
			}
			if a.Float64() < swapChance {
				name = pick(a.Rand, others...)
			}
		}
		d.addFinding(name, f)
		at = f.End
	}
	d.addText(note[at:])
}
