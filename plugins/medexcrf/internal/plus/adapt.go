package plus

import (
	"maps"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/assertion"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// longestName is the most characters of a name or a date that adapting lists. A longer one is a phrase of one note.
const longestName = 16

// leastDeletions is in how many different contexts a name that is never kept must be deleted to be ignored everywhere.
const leastDeletions = 3

// corrections is what corrected notes change in the output of the earlier model, name by name.
type corrections struct {
	missed, dates map[string]bool
	// kept holds each listed name that is part of a finding somewhere.
	kept map[string]bool
	// deleted gives, for a name, the characters that followed it where it was deleted.
	deleted map[string]map[string]bool
}

// prepareToAdapt starts from a copy of a model. Only what the corpus changes in that model's own output
// is a correction: a name that the model proposes and then turns down, as in a heading, was not deleted by anyone.
func (t *trainer) prepareToAdapt(from *modelfile.File, corpus, builtin []finding.Labelled) error {
	old, err := Open(from, "", nil)
	if err != nil {
		return err
	}
	t.asserting = assertion.NewTrainer(old.classifier)
	t.Model = &Model{style: old.style, classifier: t.asserting.Model, grammar: old.grammar, triggers: old.triggers, ignored: maps.Clone(old.ignored)}
	c := corrections{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]map[string]bool{}}
	for _, doc := range corpus {
		t.addCorrected(old, doc, &c)
	}
	var entries []terms.Entry
	for _, name := range slices.Sorted(maps.Keys(c.missed)) {
		entries = append(entries, terms.Entry{Word: name, Class: terms.Finding})
	}
	if t.Terms, err = terms.New(append(entries, old.Terms.Entries()...)); err != nil {
		return err
	}
	for name, places := range c.deleted {
		t.ignored[name] = t.ignored[name] || len(places) >= leastDeletions
	}
	maps.DeleteFunc(t.ignored, func(name string, ignored bool) bool { return !ignored || c.kept[name] })
	var unchanged []mention.Example
	for _, doc := range builtin {
		unchanged = append(unchanged, t.addUnchanged(old, doc.Text)...)
	}
	t.finding = mention.NewAdapter(old.finder, t.Terms, t.sentences, unchanged)
	return t.setDates(slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(old.dates), maps.Keys(c.dates))))))
}

// addCorrected gathers the examples of a corrected note, and counts its corrections.
func (t *trainer) addCorrected(old *Model, doc finding.Labelled, c *corrections) {
	s := new(scratch)
	old.propose(s, doc.Text)
	covered, proposed := make([]bool, s.Len()), make([]bool, s.Len())
	var findings, turnedDown, deleted []labelledMention
	for _, f := range doc.Findings {
		m := labelledMention{s.mentionAt(f.Range), f, assertion.Yes}
		findings, c.kept[string(s.Runes[m.Start:m.End])] = append(findings, m), true
		for i := m.Start; i < m.End; i++ {
			covered[i] = true
		}
	}
	for i, m := range s.Mentions {
		for at := m.Start; at < m.End; at++ {
			proposed[at] = true
		}
		switch name := s.name(i); {
		case slices.Contains(covered[m.Start:m.End], true):
			c.kept[name] = true
		case !old.accepts(s, i):
			turnedDown = append(turnedDown, labelledMention{Mention: m, isFinding: assertion.No})
		default:
			if deleted = append(deleted, labelledMention{Mention: m, isFinding: assertion.No}); c.deleted[name] == nil {
				c.deleted[name] = map[string]bool{}
			}
			c.deleted[name][string(s.Runes[m.End:min(s.Len(), m.End+2)])] = true
		}
	}
	for _, m := range findings {
		if n := m.End - m.Start; 1 < n && n <= longestName && !slices.Contains(proposed[m.Start:m.End], true) {
			c.missed[string(s.Runes[m.Start:m.End])] = true
		}
	}
	// The finder goes on proposing what was deleted, and the classifier, which sees more of the context, learns to turn it down.
	all := slices.Concat(findings, turnedDown, deleted)
	t.addAssertions(s, all)
	sentences, crossing := s.examples(all)
	t.sentences, t.crossCount = append(t.sentences, sentences...), t.crossCount+crossing
	for i, m := range all {
		start, end := s.When(i)
		if when := text.Normalize(m.labels.When); when != "" && when != string(s.Runes[start:end]) && len([]rune(when)) <= longestName {
			c.dates[strings.Map(trigger.Fold, when)] = true
		}
	}
}

// addUnchanged gathers examples that hold the new model to what the old one says of a text, and returns those for the finder.
func (t *trainer) addUnchanged(old *Model, text string) []mention.Example {
	s := new(scratch)
	old.propose(s, text)
	var proposed []labelledMention
	for i, m := range s.Mentions {
		proposed = append(proposed, labelledMention{Mention: m})
		for a := range assertion.Attributes {
			t.asserting.Keep(a, &s.Text, i)
		}
	}
	sentences, _ := s.examples(proposed)
	return sentences
}
