// Package medexcrf is the plugin medex-crf. It finds diseases and symptoms in clinical text,
// judges whether the patient has each, and codes them from the user's dictionary.
package medexcrf

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

const (
	pluginName = "medex-crf"
	// modelVersion counts the changes to what a model's arrays and features mean.
	modelVersion = 1

	charPlus    = "char-plus"
	charVariant = "char"
	wordVariant = "word"

	charPlusSummary = "a character CRF with a lexicon and a cue grammar, for notes as well as reports"
	charSummary     = "MedEx/J as published: one CRF over characters, with P and N"
	wordSummary     = "MedEx/J's baseline: the same CRF over tagged words"
)

var (
	//go:embed models/char-plus.model
	charPlusModel string
	//go:embed models/char.model
	charModel string
	//go:embed models/word.model
	wordModel string

	catalog = modelfile.Catalog{Plugin: pluginName, Builtins: []modelfile.Builtin{
		{Name: charPlus, Summary: charPlusSummary, Data: charPlusModel},
		{Name: charVariant, Summary: charSummary, Data: charModel},
		{Name: wordVariant, Summary: wordSummary, Data: wordModel},
	}}
)

var (
	findingsOption = sdk.ChoiceOption("findings", []string{"find", "given"},
		"find the mentions, or judge and code those that come with the input")
	dictionaryOption = sdk.PathOption("dictionary",
		"names with ICD-10 codes: MANBYO, the receipt disease master, or a table of surface, code and name")
	encodingOption = sdk.StringOption("dictionary_encoding", "utf-8",
		"the dictionary's encoding, such as cp932 for the receipt disease master")
	cuesOption = sdk.PathOption("cues", "a UTF-8 file of rules to add to the cue grammar of char-plus")
)

// Plugin is medex-crf. It is an sdk.Trainer too.
type Plugin struct{}

// New returns the plugin.
func New() *Plugin { return &Plugin{} }

// Describe lists the built-in models, the options and the variants that can be trained.
func (*Plugin) Describe() sdk.Description {
	paperOptions := []sdk.Option{sdk.Seed.Option, paperEpochs.Option, cOption.Option}
	return sdk.Description{
		Name:    pluginName,
		Summary: "finds diseases and symptoms, with their certainty and ICD-10 codes",
		Models:  catalog.Models(),
		Options: []sdk.Option{findingsOption.Option, dictionaryOption.Option, encodingOption.Option, cuesOption.Option},
		Variants: []sdk.Variant{
			{Name: charPlus, Summary: charPlusSummary, Needs: []string{"findings"},
				Options: []sdk.Option{sdk.Seed.Option, plusEpochs.Option, patienceOption.Option, primerOption.Option}},
			{Name: charVariant, Summary: charSummary, Needs: []string{"findings"}, Options: paperOptions},
			{Name: wordVariant, Summary: wordSummary, Needs: []string{"tokens", "findings"}, Options: paperOptions},
		},
	}
}

// Open loads a model with the user's dictionary and cues.
func (*Plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	file, err := openModel(config.Model)
	if err != nil {
		return nil, err
	}
	return newAnnotator(file, config)
}

func openModel(name string) (*modelfile.File, error) {
	file, err := catalog.Open(name)
	if err != nil {
		return nil, err
	}
	if err := file.CheckVersion(modelVersion); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

func unknownVariant(name string) error {
	return fmt.Errorf("%s has no variant %q; it has %s, %s and %s", pluginName, name, charPlus, charVariant, wordVariant)
}
