package entities

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/features"
	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

type annotator struct {
	*model
	terms *wordlist.Terms
	spec  sdk.LayerSpec
}

func newAnnotator(m *model, terms *wordlist.Terms) *annotator {
	spec := sdk.LayerSpec{Name: layer, Attributes: []sdk.Attribute{{Name: "label"}}}
	var labels []string
	if m.spans != nil {
		labels = slices.Sorted(slices.Values(m.spans.Labels()))
	}
	if terms != nil {
		labels = append(labels, slices.DeleteFunc(slices.Clone(terms.Labels), func(l string) bool { return slices.Contains(labels, l) })...)
	}
	spec.Schema = layers.WithValues(layers.Entities, "label", labels)
	for _, attribute := range m.attributes() {
		spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: attribute})
		values := slices.DeleteFunc(slices.Clone(m.classifiers[attribute].Labels()), func(v string) bool { return v == "" })
		spec.Schema = layers.WithValues(spec.Schema, attribute, values)
	}
	spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: "score", Type: sdk.Number})
	if m.linker != nil {
		spec.Roles, spec.Schema.Targets = m.linker.Roles(), map[string]string{}
		for _, role := range spec.Roles {
			spec.Schema.Targets[role] = layer
		}
	}
	return &annotator{m, terms, spec}
}

// Layers implements sdk.Annotator. Terms alone need no words.
func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) {
	if a.spans != nil {
		needs = []sdk.LayerSpec{{Name: "sentences"}, {Name: "tokens", Standard: a.Standard}}
	}
	return needs, []sdk.LayerSpec{a.spec}
}

// Record implements sdk.Recorded.
func (a *annotator) Record() sdk.Record { return a.record }

// scratch is the memory that one document needs.
type scratch struct {
	text                 features.Text
	sequence             learn.Sequence
	lattice              learn.Lattice
	spans, terms, likely []learn.Span
	taken                []bool
	keys                 []learn.Key
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Annotate implements sdk.Annotator.
func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for _, doc := range docs {
		s.text.Set(doc)
		if err := a.find(ctx, s); err != nil {
			return err
		}
		entities := doc.NewLayer(a.spec)
		entities.Grow(len(s.spans))
		for _, span := range s.spans {
			r := s.text.Range(span.Start, span.End)
			entity := entities.Add(r.Start, r.End).SetString("label", span.Label).SetNumber("score", rounded(span.Probability))
			for attribute := range a.classifiers {
				entity.SetString(attribute, a.classify(s, attribute, span))
			}
		}
		if a.linker == nil {
			continue
		}
		for _, link := range a.linker.AppendLinks(nil, passage(&s.text, s.spans), leastLink) {
			entities.At(link.From).AddLink(sdk.Link{Role: link.Role, Range: entities.Ranges()[link.To], Score: rounded(link.Probability), Scored: true})
		}
	}
	return nil
}

// leastLink is the probability from which a link is given. F1 is best a little under one half.
const leastLink = 0.4

func rounded(probability float64) float64 { return math.Round(1000*probability) / 1000 }

// find leaves in s.spans the user's terms and what the model finds around them, in order.
func (a *annotator) find(ctx context.Context, s *scratch) error {
	s.terms = a.terms.Append(s.terms[:0], &s.text.Normalized)
	if s.spans = append(s.spans[:0], s.terms...); a.spans == nil {
		return ctx.Err()
	}
	terms := s.terms
	for start, end := range s.text.Passages() {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.sequence.Reset()
		s.text.Describe(&s.sequence, start, end, a.lists, nil)
		s.lattice.Fill(a.spans, &s.sequence)
		for i := start; i < end; i++ {
			for len(terms) > 0 && terms[0].End <= i {
				terms = terms[1:]
			}

			if len(terms) > 0 && terms[0].Start <= i {
				s.lattice.Scores(i - start)[learn.Outside] += 1000
			}
		}
		first := len(s.spans)
		s.spans = s.appendLikeliest(s.spans, end-start, a.Threshold)
		for i := first; i < len(s.spans); i++ {
			s.spans[i].Start += start
			s.spans[i].End += start
		}
	}
	slices.SortFunc(s.spans, func(a, b learn.Span) int { return a.Start - b.Start })
	// One character of the text, such as ㈱, may be several to the model, which could put them in two spans.
	end := int32(0)
	s.spans = slices.DeleteFunc(s.spans, func(span learn.Span) bool {
		if s.text.Starts[span.Start] < end {
			return true
		}
		end = s.text.Ends[span.End-1]
		return false
	})
	return nil
}

// appendLikeliest appends the likely spans of the lattice, but for any that overlaps a likelier one. The
// single best path finds too few: there a name whose ends or label are in doubt loses to no name at all.
func (s *scratch) appendLikeliest(spans []learn.Span, length int, threshold float64) []learn.Span {
	s.likely = s.lattice.AppendLikely(s.likely[:0], threshold)
	slices.SortStableFunc(s.likely, func(a, b learn.Span) int { return cmp.Compare(b.Probability, a.Probability) })
	s.taken = append(s.taken[:0], make([]bool, length)...)
	for _, span := range s.likely {
		if taken := s.taken[span.Start:span.End]; !slices.Contains(taken, true) {
			for i := range taken {
				taken[i] = true
			}
			spans = append(spans, span)
		}
	}
	return spans
}

// classify returns the likeliest value of an attribute, among those that the corpus had with the span's label.
func (m *model) classify(s *scratch, attribute string, span learn.Span) (value string) {
	classifier, allowed := m.classifiers[attribute], m.Values[attribute][span.Label]
	s.keys = s.text.AppendSpan(s.keys[:0], span)
	scores := make([]float32, len(classifier.Labels()))
	classifier.AddScores(scores, s.keys)
	best := float32(math.Inf(-1))
	for i, label := range classifier.Labels() {
		if scores[i] > best && slices.Contains(allowed, label) {
			value, best = label, scores[i]
		}
	}
	return value
}

// passage returns a whole text with its spans, as the linker reads them.
func passage(t *features.Text, spans []learn.Span) learn.Passage {
	p := learn.Passage{Words: make([]learn.Key, t.Len()), Spans: spans}
	// sentences counts the line breaks and full stops before each character.
	sentences := make([]int32, t.Len()+1)
	for i, r := range t.Runes {
		if p.Words[i], sentences[i+1] = t.Char(i), sentences[i]; r == '\n' || r == '。' {
			sentences[i+1]++
		}
	}
	p.Extra = func(keys []learn.Key, from, to int) []learn.Key {
		apart := sentences[spans[max(from, to)].Start] - sentences[spans[min(from, to)].Start]
		return append(keys, learn.String("sentences apart").With(learn.Key(min(apart, 2))))
	}
	return p
}
