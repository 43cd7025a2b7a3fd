package entities

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/features"
	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// disguises is how many disguised copies are made of a passage that has spans.
const disguises = 2

// A corpus holds the examples for each part of a model.
type corpus struct {
	// disguised holds further copies of those passages that have spans, with some words hidden.
	spans, disguised []learn.SpanExample
	chance           *rand.Rand
	// labels are in the order in which they first occur.
	labels []string
	// attributes holds the examples of each attribute, and values those that it has with each label.
	attributes map[string][]learn.Example
	values     map[string]map[string][]string
	links      []learn.LinkExample
	hasLinks   bool
	unusable   map[string]int
}

func readCorpus(ctx context.Context, docs []*sdk.Document, lists []*wordlist.List, attributes []string, seed int) (*corpus, error) {
	c := &corpus{chance: rand.New(rand.NewPCG(uint64(seed), 0)), attributes: map[string][]learn.Example{}, values: map[string]map[string][]string{}, unusable: map[string]int{}}
	c.hasLinks = slices.ContainsFunc(docs, func(doc *sdk.Document) bool { return doc.Layer(layer).HasLinks() })
	var t features.Text
	for _, doc := range docs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.Set(doc)
		spans, entities := c.goldSpans(&t, doc.Layer(layer))
		c.addPassages(&t, doc, spans, lists)
		for i, span := range spans {
			if span.Label != "" {
				c.addAttributes(&t, span, entities[i], attributes)
			}
		}
		if c.hasLinks {
			c.addLinks(&t, spans, entities)
		}
	}
	return c, nil
}

// goldSpans returns a document's spans in order, with the entity behind each. They do not overlap: of nested
// ones it takes the outer. A span on which readers may differ has no label, so that nothing is learnt there.
func (c *corpus) goldSpans(t *features.Text, gold *sdk.Layer) (spans []learn.Span, entities []sdk.Span) {
	all := slices.Collect(gold.All())
	slices.SortStableFunc(all, func(a, b sdk.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	end := 0
	for _, entity := range all {
		span := learn.Span{Start: t.Index(entity.Start), End: t.Index(entity.End), Label: entity.String("label")}
		// People often take in a space when they mark words.
		for span.Start < span.End && t.Types[span.Start] == text.Space {
			span.Start++
		}
		for span.Start < span.End && t.Types[span.End-1] == text.Space {
			span.End--
		}
		if span.Start >= span.End || span.Start < end {
			c.unusable["entities that are empty, or overlap an earlier or longer one"]++
			continue
		}
		if optional, _ := entity.Bool("optional"); optional || span.Label == "OPTIONAL" {
			span.Label = ""
		} else if span.Label == "" {
			c.unusable["entities with no label"]++
		} else if !slices.Contains(c.labels, span.Label) {
			c.labels = append(c.labels, span.Label)
		}
		spans, entities, end = append(spans, span), append(entities, entity), span.End
	}
	return spans, entities
}

func (c *corpus) addPassages(t *features.Text, doc *sdk.Document, spans []learn.Span, lists []*wordlist.List) {
	var unmarked []string
	for region := range doc.Layer("unmarked").All() {
		unmarked = append(unmarked, region.List("labels")...)
	}
	for start, end := range t.Passages() {
		example := learn.SpanExample{Unmarked: unmarked}
		t.Describe(&example.Features, start, end, lists, nil)
		for _, span := range spans[sort.Search(len(spans), func(i int) bool { return spans[i].End > start }):] {
			if span.Start >= end {
				break
			}
			if span.Start < start || span.End > end {
				if span.Label != "" && span.Start >= start {
					c.unusable["entities that run on past the end of a line or sentence"]++
				}
				span.Label = ""
			}
			example.Spans = append(example.Spans, learn.Span{Start: max(span.Start, start) - start, End: min(span.End, end) - start, Label: span.Label})
		}
		c.spans = append(c.spans, example)
		for range disguises * min(1, len(example.Spans)) {
			example.Features = learn.Sequence{}
			t.Describe(&example.Features, start, end, lists, c.chance)
			c.disguised = append(c.disguised, example)
		}
	}
}

func (c *corpus) addAttributes(t *features.Text, span learn.Span, entity sdk.Span, attributes []string) {
	for _, attribute := range attributes {
		value := entity.String(attribute)
		if c.values[attribute] == nil {
			c.values[attribute] = map[string][]string{}
		}
		if seen := c.values[attribute]; !slices.Contains(seen[span.Label], value) {
			seen[span.Label] = append(seen[span.Label], value)
		}
		c.attributes[attribute] = append(c.attributes[attribute], learn.Example{Features: t.AppendSpan(nil, span), Label: value})
	}
}

func (c *corpus) addLinks(t *features.Text, spans []learn.Span, entities []sdk.Span) {
	var labelled []learn.Span
	index := map[sdk.Range]int{}
	for i, span := range spans {
		if span.Label != "" {
			index[entities[i].Range], labelled = len(labelled), append(labelled, span)
		}
	}
	example := learn.LinkExample{Passage: passage(t, labelled)}
	for _, entity := range entities {
		for _, link := range entity.Links() {
			from, hasFrom := index[entity.Range]
			if to, hasTo := index[link.Range]; hasFrom && hasTo {
				example.Links = append(example.Links, learn.Link{From: from, To: to, Role: link.Role})
			} else {
				c.unusable["links that do not join two labelled entities"]++
			}
		}
	}
	c.links = append(c.links, example)
}
