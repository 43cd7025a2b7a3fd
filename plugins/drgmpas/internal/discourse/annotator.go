package discourse

import (
	"context"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

// A Model is a variant, ready to run.
type Model interface {
	Schema() Schema
	// Analyse fills the slots of each sentence's Predicates, having first found them if find is
	// set, and its Phrases if the schema has them. It is safe for concurrent use.
	Analyse(ctx context.Context, docs []*Document, find bool) error
}

// An Annotator runs a model on documents' layers.
type Annotator struct {
	Model Model
	// Given takes the predicates from the input.
	Given bool
}

// Layers implements sdk.Annotator.
func (a Annotator) Layers() (needs, makes []sdk.LayerSpec) {
	schema := a.Model.Schema()
	tokens := sdk.LayerSpec{Name: "tokens", Standard: schema.Standard}
	for _, name := range schema.Tags {
		tokens.Attributes = append(tokens.Attributes, sdk.Attribute{Name: name})
	}
	needs = []sdk.LayerSpec{{Name: "sentences"}, tokens}
	if a.Given {
		needs = append(needs, sdk.LayerSpec{Name: predicatesLayer})
	}
	if schema.Phrases {
		makes = append(makes, phrasesSpec)
	}
	return needs, append(makes, schema.predicatesSpec())
}

// Annotate implements sdk.Annotator.
func (a Annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	schema, read := a.Model.Schema(), make([]*Document, len(docs))
	for i, doc := range docs {
		if read[i] = schema.Read(doc); a.Given {
			read[i].givePredicates(doc.Layer(predicatesLayer).Ranges())
		}
	}
	if err := a.Model.Analyse(ctx, read, !a.Given); err != nil {
		return err
	}
	spec := schema.predicatesSpec()
	for i, doc := range docs {
		if schema.Phrases {
			read[i].writePhrases(doc.NewLayer(phrasesSpec))
		}
		spans := doc.Layer(predicatesLayer).Ranges()
		if !a.Given {
			spans = read[i].predicateRanges()
		}
		var described []juman.Predicate
		if schema.Standard == juman.Standard {
			spans, described = describe(doc, spans, !a.Given)
		}
		layer := doc.NewLayer(spec)
		read[i].writePredicates(layer, spans, schema)
		for j, p := range described {
			if p.Lemma != "" {
				layer.At(j).SetString("lemma", p.Lemma).SetBool("negated", p.Negated).SetString("voice", p.Voice).SetString("modality", p.Modality)
			}
		}
	}
	return nil
}

// describe returns what JUMAN's tags say of each predicate: nothing, where its word has no tags or the tokens are out
// of order. Of predicates that were found, it leaves out those that are part of the one before, as the ない of 好きではない is.
func describe(doc *sdk.Document, spans []sdk.Range, found bool) (kept []sdk.Range, described []juman.Predicate) {
	syntax, err := juman.NewSyntax(doc)
	if err != nil {
		return spans, nil
	}
	grammar, end := juman.NewGrammar(syntax), 0
	for _, span := range spans {
		var p juman.Predicate
		if head, ok := syntax.TokenAt(span); ok && syntax.POS[head] != "" {
			if found && head < end {
				continue
			}
			p = grammar.Predicate(head)
			end = p.End
		}
		kept, described = append(kept, span), append(described, p)
	}
	return kept, described
}

func (d *Document) predicateRanges() (ranges []sdk.Range) {
	for _, s := range d.Sentences {
		for _, p := range s.Predicates {
			ranges = append(ranges, d.Words[p.Word].Range)
		}
	}
	return ranges
}

// writePredicates keeps every span as it is, and gives no links to one that holds no word.
func (d *Document) writePredicates(layer *sdk.Layer, spans []sdk.Range, schema Schema) {
	layer.Extend(spans)
	for span := range layer.All() {
		p := d.predicateIn(span.Range)
		if p == nil {
			continue
		}
		slices.SortFunc(p.Arguments, func(a, b Argument) int { return a.Role - b.Role })
		for _, a := range p.Arguments {
			score := math.Round(float64(a.Score)*1e4) / 1e4
			span.AddLink(sdk.Link{Role: schema.Roles[a.Role], Range: d.Words[a.Word].Range, Score: score, Scored: true})
		}
		for _, value := range p.Implied {
			span.SetString(impliedPrefix+schema.Implied.Role, schema.Implied.Values[value])
		}
	}
}

func (d *Document) writePhrases(layer *sdk.Layer) {
	var ranges []sdk.Range
	for _, s := range d.Sentences {
		for _, p := range s.Phrases {
			r := sdk.Range{Start: d.Words[p.Start].Start, End: d.Words[p.End-1].End}
			// As in the corpora, white space within a sentence belongs to the phrase before it.
			if p.End < s.End || s.Continues {
				r.End = d.Words[p.End].Start
			}
			ranges = append(ranges, r)
		}
	}
	layer.Extend(ranges)
	first := 0
	for _, s := range d.Sentences {
		for i, p := range s.Phrases {
			span := layer.At(first+i).SetString("relation", p.Relation)
			if p.Head < 0 && s.Continues {
				// A window's root hangs on the next phrase, so that a sentence is still one tree.
				p.Head = len(s.Phrases)
			}
			if p.Head >= 0 {
				span.AddLink(sdk.Link{Role: "head", Range: ranges[first+p.Head]})
			}
		}
		first += len(s.Phrases)
	}
}
