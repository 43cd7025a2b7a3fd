// Package medexcrf is the plugin medex-crf. It finds diseases and symptoms in clinical text, says
// whether the patient has each, and gives each its concepts and its ICD-10 code.
package medexcrf

import (
	"context"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/paper"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/plus"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Plugin is medex-crf. It is an sdk.Trainer too.
type Plugin struct{}

// New returns the plugin.
func New() *Plugin { return &Plugin{} }

// Describe lists the built-in models, the options and the variants that can be trained.
func (*Plugin) Describe() sdk.Description {
	return sdk.Description{
		Name:    pluginName,
		Summary: "finds diseases and symptoms, with their certainty, concepts and ICD-10 codes",
		Models:  catalog.Models(),
		Options: []sdk.Option{
			findingsOption.Option, conceptsOption.Option, conceptsEncodingOption.Option, dictionaryOption.Option, encodingOption.Option, cuesOption.Option,
		},
		Variants: []sdk.Variant{
			{Name: plus.Name, Summary: charPlusSummary, Needs: []string{finding.Layer}, Options: plus.Options},
			{Name: paper.Char, Summary: charSummary, Needs: []string{finding.Layer}, Options: paper.Options},
			{Name: paper.Word, Summary: wordSummary, Needs: []string{"tokens", finding.Layer}, Options: paper.Options},
		},
	}
}

// Open loads a model with the user's concepts, dictionary and cues.
func (*Plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	file, err := openModel(config.Model)
	if err != nil {
		return nil, err
	}
	return openAnnotator(file, config)
}

// Train learns a new model, or adapts the job's Init.
func (*Plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	file, err := trainModel(ctx, job)
	if err != nil {
		return nil, err
	}
	return file, nil
}
