package discourse

import (
	"context"
	"math"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Schema is what a model reads and makes. It belongs in the model's settings.
type Schema struct {
	// Standard is that of the tokens that the model was trained on, or "" for any.
	Standard string `json:"standard"`
	// Tags names the attributes of tokens that it reads.
	Tags []string `json:"tags"`
	// Phrases says whether it makes phrases.
	Phrases bool `json:"phrases"`
}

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

var (
	predicatesSpec = sdk.LayerSpec{Name: "predicates", Roles: Roles[:]}
	phrasesSpec    = sdk.LayerSpec{Name: "phrases", Attributes: []sdk.Attribute{{Name: "relation"}}, Roles: []string{"head"}}
)

// Layers implements sdk.Annotator.
func (a Annotator) Layers() (needs, makes []sdk.LayerSpec) {
	schema := a.Model.Schema()
	tokens := sdk.LayerSpec{Name: "tokens", Standard: schema.Standard}
	for _, name := range schema.Tags {
		tokens.Attributes = append(tokens.Attributes, sdk.Attribute{Name: name})
	}
	needs = []sdk.LayerSpec{{Name: "sentences"}, tokens}
	if a.Given {
		needs = append(needs, sdk.LayerSpec{Name: predicatesSpec.Name})
	}
	if schema.Phrases {
		makes = append(makes, phrasesSpec)
	}
	return needs, append(makes, predicatesSpec)
}

// Annotate implements sdk.Annotator.
func (a Annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	schema, read := a.Model.Schema(), make([]*Document, len(docs))
	for i, doc := range docs {
		if read[i] = schema.Read(doc); a.Given {
			read[i].givePredicates(doc.Layer(predicatesSpec.Name).Ranges())
		}
	}
	if err := a.Model.Analyse(ctx, read, !a.Given); err != nil {
		return err
	}
	for i, doc := range docs {
		if schema.Phrases {
			read[i].writePhrases(doc.NewLayer(phrasesSpec))
		}
		spans := doc.Layer(predicatesSpec.Name).Ranges()
		if !a.Given {
			spans = read[i].predicateRanges()
		}
		read[i].writePredicates(doc.NewLayer(predicatesSpec), spans)
	}
	return nil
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
func (d *Document) writePredicates(layer *sdk.Layer, spans []sdk.Range) {
	layer.Extend(spans)
	for span := range layer.All() {
		p := d.predicateIn(span.Range)
		if p == nil {
			continue
		}
		for role, slot := range p.Slots {
			for _, a := range slot {
				score := math.Round(float64(a.Score)*1e4) / 1e4
				span.AddLink(sdk.Link{Role: Roles[role], Range: d.Words[a.Word].Range, Score: score, Scored: true})
			}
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
