// Package plus is the variant char-plus. It finds mentions with a character CRF, reads
// the cues around them by a grammar, and then classifies each in its context.
package plus

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/assertion"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/style"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// Name is the variant's name.
const Name = "char-plus"

// A Model is a finding.Model.
type Model struct {
	// Terms is the list that the model cuts a text by.
	Terms *terms.List

	// style is nil in a model of version 1.
	style      *style.Model
	finder     *mention.Model
	classifier *assertion.Model
	grammar    *cue.Grammar
	triggers   *trigger.List
	// lists holds the user's own names.
	lists []mention.List
	// ignored holds the names that corrections always deleted, and dates the words that they gave as `when`.
	ignored map[string]bool
	dates   []string
}

type settings struct {
	Ignored []string `json:"ignored,omitempty"`
	Dates   []string `json:"dates,omitempty"`
}

// Open loads a model, with the user's file of cues if the path is not empty, and the user's lists of names.
func Open(file *modelfile.File, cuesPath string, lists []mention.List) (m *Model, err error) {
	var s settings
	if err := file.Settings(&s); err != nil {
		return nil, err
	}
	m = &Model{lists: lists, ignored: map[string]bool{}}
	for _, name := range s.Ignored {
		m.ignored[name] = true
	}
	if m.Terms, err = terms.Load(file); err != nil {
		return nil, err
	}
	if m.style, err = style.Load(file); err != nil {
		return nil, err
	}
	if m.finder, err = mention.Load(file, m.Terms); err != nil {
		return nil, err
	}
	if m.classifier, err = assertion.Load(file); err != nil {
		return nil, err
	}
	if m.grammar, err = cue.Open(cuesPath); err != nil {
		return nil, err
	}
	return m, m.setDates(s.Dates)
}

func (m *Model) setDates(dates []string) (err error) {
	if m.dates = dates; len(dates) == 0 {
		m.triggers, err = trigger.Builtin()
	} else {
		m.triggers, err = trigger.New(dates)
	}
	return err
}

func (m *Model) save(file *modelfile.File) error {
	m.Terms.Save(file)
	if m.style != nil {
		m.style.Save(file)
	}
	m.finder.Save(file)
	m.classifier.Save(file)
	return file.SetSettings(settings{slices.Sorted(maps.Keys(m.ignored)), m.dates})
}

// Needs returns no layers: the model reads the text alone.
func (*Model) Needs() []sdk.LayerSpec { return nil }

// Attributes names the string attributes that findings get.
func (*Model) Attributes() []string {
	return []string{"certainty", "cue", "subject", "time", "when", "section"}
}

// Labels gives the values of certainty, subject and time.
func (m *Model) Labels() map[string][]string {
	labels := map[string][]string{}
	for a := assertion.Certainty; a < assertion.Attributes; a++ {
		labels[a.String()] = m.classifier.Labels(a)
	}
	return labels
}

// A scratch is the memory that is reused from document to document.
type scratch struct {
	assertion.Text
	finder mention.Scratch
	// spans holds what the finder said of each of Mentions.
	spans []mention.Span
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// release hands the scratch back, unless a long document has made it too large to keep.
func (s *scratch) release() {
	if cap(s.Runes) <= 1<<16 {
		scratches.Put(s)
	}
}

// setText cuts a text into sentences, and gives each the style that styles says.
func (m *Model) setText(s *scratch, text string, styles *style.Model) {
	s.Set(text)
	s.Sentences, s.Mentions, s.spans = s.Sentences[:0], s.Mentions[:0], s.spans[:0]
	// A model of version 1 learned with one style for a whole document.
	whole := style.Note
	if styles == nil && m.grammar.IsReport(&s.Normalized) {
		whole = style.Report
	}
	for start, end := range cue.Sentences(&s.Normalized) {
		sentence := assertion.Sentence{Start: start, End: end, Style: whole}
		if styles != nil {
			sentence.Style = styles.Of(s.Runes[start:end])
		}
		s.Sentences = append(s.Sentences, sentence)
	}
}

func (s *scratch) sentence(at assertion.Sentence) mention.Sentence {
	return mention.Sentence{Runes: s.Runes[at.Start:at.End], Types: s.Types[at.Start:at.End], Style: at.Style}
}

func (s *scratch) mentionAt(r sdk.Range) cue.Mention {
	return cue.Mention{Start: s.Index(r.Start), End: s.Index(r.End)}
}

// propose leaves in s the mentions of a text that may be findings, with their context read.
func (m *Model) propose(s *scratch, text string) {
	m.setText(s, text, m.style)
	for _, sentence := range s.Sentences {
		from := len(s.spans)
		s.spans = m.finder.Find(s.spans, &s.finder, s.sentence(sentence), m.lists)
		for _, span := range s.spans[from:] {
			s.Mentions = append(s.Mentions, cue.Mention{Start: sentence.Start + span.Start, End: sentence.Start + span.End})
		}
	}
	s.Read(m.grammar, m.triggers)
}

// accepts reports whether proposed mention i is a finding. A name of a user's
// short list is one even if our corpus would not have it, unless it states nothing.
func (m *Model) accepts(s *scratch, i int) bool {
	if s.spans[i].Trusted && !s.Mentions[i].Heading && !s.NamesThing(i) {
		return true
	}
	label, _ := m.classifier.Classify(assertion.IsFinding, &s.Text, i)
	return label == assertion.Yes && (len(m.ignored) == 0 || !m.ignored[s.name(i)])
}

func (s *scratch) name(i int) string { return string(s.Runes[s.Mentions[i].Start:s.Mentions[i].End]) }

// Find returns a document's findings in order.
func (m *Model) Find(found []finding.Finding, doc *sdk.Document) []finding.Finding {
	s := scratches.Get().(*scratch)
	defer s.release()
	m.propose(s, doc.Text)
	taken := 0
	for i, proposed := range s.Mentions {
		// Two mentions can share a grapheme cluster, which goes to the first.
		r := s.Range(proposed.Start, proposed.End)
		if r.Start = max(r.Start, taken); r.Start < r.End && m.accepts(s, i) {
			f := m.describe(s, doc.Text, i)
			f.Range, f.Score = r, f.Score*s.spans[i].Probability
			found, taken = append(found, f), r.End
		}
	}
	return found
}

// Classify returns a finding for each range, in the order of the ranges.
func (m *Model) Classify(found []finding.Finding, doc *sdk.Document, ranges []sdk.Range) []finding.Finding {
	if len(ranges) == 0 {
		return found
	}
	s := scratches.Get().(*scratch)
	defer s.release()
	m.setText(s, doc.Text, m.style)
	order := make([]int, len(ranges))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranges[a].Start, ranges[b].Start) })
	for _, i := range order {
		s.Mentions = append(s.Mentions, s.mentionAt(ranges[i]))
	}
	s.Read(m.grammar, m.triggers)
	from := len(found)
	found = append(found, make([]finding.Finding, len(ranges))...)
	for k, i := range order {
		found[from+i] = m.describe(s, doc.Text, k)
		found[from+i].Range = ranges[i]
	}
	return found
}

// describe returns all but the range of mention i of a text.
func (m *Model) describe(s *scratch, text string, i int) finding.Finding {
	words := func(start, end int) string {
		if start >= end {
			return ""
		}
		r := s.Range(start, end)
		return text[r.Start:r.End]
	}
	f := finding.Finding{Section: s.Mentions[i].Section, When: words(s.When(i))}
	f.Certainty, f.Score = m.classifier.Classify(assertion.Certainty, &s.Text, i)
	f.Subject, _ = m.classifier.Classify(assertion.Subject, &s.Text, i)
	f.Time, _ = m.classifier.Classify(assertion.Time, &s.Text, i)
	f.Cue = words(m.classifier.Cue(&s.Text, i, f.Certainty))
	return f
}
