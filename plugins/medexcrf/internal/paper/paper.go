// Package paper is the variants char and word, which are MedEx/J as published: one
// linear-chain CRF that labels each character, or each word, B-P, I-P, B-N, I-N or O.
package paper

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// The names of the variants.
const (
	Char = "char"
	Word = "word"
)

// The certainties that stand for the paper's P and N.
const positive, negative = "positive", "negative"

// A Model is a finding.Model.
type Model struct {
	crf      *crf
	settings settings
}

type settings struct {
	// Standard is that of the tokens which the word model learned from.
	Standard string `json:"standard,omitempty"`
	// Tags lists which of pos and reading those tokens had.
	Tags []string `json:"tags,omitempty"`
}

func templatesOf(file *modelfile.File) templateSet {
	if file.Record.Variant == Word {
		return wordTemplates
	}
	return characterTemplates
}

// Open loads a model of either variant.
func Open(file *modelfile.File) (m *Model, err error) {
	m = &Model{}
	if err := file.Settings(&m.settings); err != nil {
		return nil, err
	}
	m.crf, err = loadCRF(file, templatesOf(file))
	return m, err
}

// Needs returns the tokens that the word model reads.
func (m *Model) Needs() []sdk.LayerSpec {
	if !m.crf.templates.words {
		return nil
	}
	tokens := sdk.LayerSpec{Name: "tokens", Standard: m.settings.Standard}
	for _, tag := range m.settings.Tags {
		tokens.Attributes = append(tokens.Attributes, sdk.Attribute{Name: tag, Type: sdk.String})
	}
	return []sdk.LayerSpec{tokens}
}

// Attributes names the one string attribute that findings get.
func (*Model) Attributes() []string { return []string{"certainty"} }

// Labels gives the paper's two certainties.
func (*Model) Labels() map[string][]string {
	return map[string][]string{"certainty": {positive, negative}}
}

// Find returns a document's findings in order.
func (m *Model) Find(found []finding.Finding, doc *sdk.Document) []finding.Finding {
	return appendMentions(found, m.crf.find(doc))
}

// Classify returns a finding for each range, in the order of the ranges.
func (m *Model) Classify(found []finding.Finding, doc *sdk.Document, ranges []sdk.Range) []finding.Finding {
	return appendMentions(found, m.crf.classify(doc, ranges))
}

func appendMentions(found []finding.Finding, mentions []mention) []finding.Finding {
	for _, m := range mentions {
		certainty := positive
		if m.Negative {
			certainty = negative
		}
		found = append(found, finding.Finding{Range: m.Range, Certainty: certainty, Score: m.Probability})
	}
	return found
}
