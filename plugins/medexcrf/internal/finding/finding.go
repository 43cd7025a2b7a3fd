// Package finding holds what the variants of medex-crf have in common: the findings that
// each gives, and the labelled documents that each learns from.
package finding

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Layer is the name of the layer that the plugin makes.
const Layer = "findings"

// A Finding is one span of the layer, before it is coded. What a model or a corpus does not say is "".
type Finding struct {
	sdk.Range
	Certainty, Subject, Time string
	Cue, Section, When       string
	Score                    float64
}

// A Model is one variant's model. Its methods append to found, and are safe for concurrent use.
type Model interface {
	// Find returns a document's findings in order.
	Find(found []Finding, doc *sdk.Document) []Finding
	// Classify returns a finding for each range, in the order of the ranges.
	Classify(found []Finding, doc *sdk.Document, ranges []sdk.Range) []Finding
	// Needs returns the layers that a document must have.
	Needs() []sdk.LayerSpec
	// Labels gives the values of each attribute that the model classifies findings by.
	Labels() map[string][]string
	// Attributes names the string attributes that findings get.
	Attributes() []string
}

// A Scorer returns the function that scores a model on the dev corpus by a metric, or nil with no such corpus.
type Scorer func(model Model, metric string) func(context.Context) (float64, error)

// ErrNoText is the error of a corpus whose documents are all blank.
var ErrNoText = errors.New("the training corpus holds no text")

// A Labelled document has findings that are in order and do not overlap.
type Labelled struct {
	*sdk.Document
	Findings []Finding
}

// ReadCorpus returns the findings of documents, and tells unusable of those that it leaves out.
func ReadCorpus(docs []*sdk.Document, unusable func(what string, count int)) []Labelled {
	corpus := make([]Labelled, len(docs))
	var empty, overlapping int
	for i, doc := range docs {
		var found []Finding
		for _, span := range slices.SortedStableFunc(doc.Layer(Layer).All(), func(a, b sdk.Span) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
		}) {
			switch {
			case span.Start == span.End:
				empty++
			case len(found) > 0 && span.Start < found[len(found)-1].End:
				overlapping++
			default:
				found = append(found, Finding{
					Range: span.Range, Certainty: span.String("certainty"), Subject: span.String("subject"), Time: span.String("time"), When: span.String("when"),
				})
			}
		}
		corpus[i] = Labelled{doc, found}
	}
	unusable("empty findings", empty)
	unusable("findings that overlap an earlier or a longer one", overlapping)
	return corpus
}
