// Package entities is the plugin entities: it finds names, or spans of whatever labels its model was
// trained on, with their attributes and links. It also marks the terms of a user's own table.
package entities

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

const (
	name    = "entities"
	layer   = "entities"
	variant = "crf"
	// noModel is the built-in model that finds nothing of its own.
	noModel = "none"
	// leastThreshold bounds the candidates at each place, and so keeps the time linear.
	leastThreshold = 0.01
)

var (
	//go:embed models/irex.model
	irexModel string
	//go:embed models/medtxt.model
	medtxtModel string

	catalog = modelfile.Catalog{Plugin: name, Builtins: []modelfile.Builtin{
		{Name: "irex", Summary: "people, places, organisations, artefacts, dates, times, money and percentages", Data: irexModel},
		{Name: "medtxt", Summary: "the twelve clinical kinds of MedTxt, such as disease, test and drug, with their states", Data: medtxtModel},
	}}
)

var (
	termsOption   = sdk.PathOption("terms", "a table (CSV, TSV or xlsx) of words and their labels, to mark wherever they occur")
	termsEncoding = sdk.StringOption("terms_encoding", "", "the encoding of a table of terms that is not UTF-8, such as cp932")
	threshold     = sdk.FloatOption("threshold", 0, "the least score of an entity; lower finds more, and 0 is the model's own").AtLeast(0).AtMost(1)
)

// Plugin is an sdk.Plugin and an sdk.Trainer.
type Plugin struct{}

// New returns the plugin.
func New() Plugin { return Plugin{} }

// Describe implements sdk.Plugin.
func (Plugin) Describe() sdk.Description {
	return sdk.Description{
		Name:    name,
		Summary: "names, and any other labelled spans that you list or train it on",
		Models:  append(catalog.Models(), sdk.BuiltinModel{Name: noModel, Summary: "only the words of the option terms"}),
		Options: []sdk.Option{termsOption.Option, termsEncoding.Option, threshold.Option},
		Variants: []sdk.Variant{{
			Name: variant, Summary: "a CRF over characters, with words and word lists as evidence; then each span's attributes and links",
			Needs: []string{"sentences", "tokens", layer}, Prepare: "tag", Options: trainingOptions,
		}},
	}
}

// Open implements sdk.Plugin.
func (Plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	m, err := openModel(config.Model)
	if err != nil {
		return nil, err
	}
	if chosen := threshold.Get(config.Options); chosen > 0 {
		m.Threshold = max(chosen, leastThreshold)
	}
	path := termsOption.Get(config.Options)
	if path == "" {
		return newAnnotator(m, nil), nil
	}
	terms, warnings, err := wordlist.ReadTerms(path, termsEncoding.Get(config.Options))
	if errors.Is(err, table.ErrEncoding) {
		return nil, fmt.Errorf("%w; set terms_encoding to the file's encoding, such as cp932 (Shift_JIS, as Excel saves it)", err)
	} else if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		if config.Logger != nil {
			config.Logger.Warn(warning)
		}
	}
	return newAnnotator(m, terms), nil
}

func openModel(which string) (*model, error) {
	if which == noModel {
		return &model{}, nil
	}
	f, err := catalog.Open(which)
	if err != nil {
		return nil, err
	}
	m, err := loadModel(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", which, err)
	}
	return m, nil
}
