// Package medrecord is the plugin medrecord. It finds the drugs and the measurements in clinical text,
// and links each drug to the findings that it is said to have caused or is given for.
package medrecord

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/drug"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

const (
	pluginName = "medrecord"
	// modelVersion counts the changes to what a model's arrays and features mean.
	modelVersion = 1

	variant = "record"
	summary = "the names of the price list, with linear models for a drug's status and links"
)

var (
	//go:embed models/record.model
	recordModel string

	catalog = modelfile.Catalog{Plugin: pluginName, Builtins: []modelfile.Builtin{{Name: variant, Summary: summary, Data: recordModel}}}
)

var (
	drugsOption        = sdk.PathOption("drugs", "more drugs: a newer price list, or a table with the columns 品名 (name) and 成分名 (generic)")
	encodingOption     = sdk.StringOption("drugs_encoding", "utf-8", "the encoding of that table, such as cp932")
	feverOption        = sdk.FloatOption("fever", 37.5, "the temperature in ℃ from which a measurement counts as 発熱").AtLeast(35).AtMost(43)
	hypoglycemiaOption = sdk.FloatOption("hypoglycemia", 70, "the blood glucose in mg/dL under which a measurement counts as 低血糖").AtLeast(0)
	epochsOption       = sdk.Epochs(20)
)

// Plugin is medrecord. It is an sdk.Trainer too.
type Plugin struct{}

// New returns the plugin.
func New() *Plugin { return &Plugin{} }

// Describe lists the built-in model, the options and the variant that can be trained.
func (*Plugin) Describe() sdk.Description {
	return sdk.Description{
		Name:    pluginName,
		Summary: "finds drugs with their reactions, and measurements such as vital signs",
		Models:  catalog.Models(),
		Options: []sdk.Option{drugsOption.Option, encodingOption.Option, feverOption.Option, hypoglycemiaOption.Option},
		Variants: []sdk.Variant{{
			Name: variant, Summary: summary, Needs: []string{"findings", "drugs"},
			Options: []sdk.Option{sdk.Seed.Option, epochsOption.Option, drugsOption.Option, encodingOption.Option},
		}},
	}
}

// Open loads a model with the user's own list of drugs.
func (*Plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	m, err := openModel(config.Model)
	if err != nil {
		return nil, err
	}
	own, err := readProducts(config.Options, config.Logger)
	if err != nil {
		return nil, err
	}
	return newAnnotator(m, own, config.Options)
}

// A model is the names that it knows, and what it has learnt of their contexts.
type model struct {
	entries []formulary.Entry
	drugs   *drug.Model
	record  sdk.Record
}

func openModel(name string) (*model, error) {
	file, err := catalog.Open(name)
	if err != nil {
		return nil, err
	}
	if err := file.CheckVersion(modelVersion); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m := &model{record: file.Record}
	if m.entries, err = formulary.Load(file); err != nil {
		return nil, err
	}
	m.drugs, err = drug.Load(file)
	return m, err
}

// readProducts returns the products of the option drugs, or nil if it is not set.
func readProducts(options sdk.Values, logger hclog.Logger) ([]formulary.Product, error) {
	path := drugsOption.Get(options)
	if path == "" {
		return nil, nil
	}
	products, warnings, err := formulary.Read(path, encodingOption.Get(options))
	if errors.Is(err, table.ErrEncoding) {
		return nil, fmt.Errorf("%w; if Excel saved it, set the option %s to cp932", err, encodingOption.Name)
	}
	for _, warning := range warnings {
		cmp.Or(logger, hclog.NewNullLogger()).Warn(warning)
	}
	return products, err
}
