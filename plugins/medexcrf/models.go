package medexcrf

import (
	_ "embed"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/paper"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/plus"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

const (
	pluginName = "medex-crf"
	// modelVersion counts the changes to what a model's arrays and features mean.
	modelVersion = 2

	charPlusSummary = "a character CRF and classifiers of certainty, subject and time, for notes as well as reports"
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
		{Name: plus.Name, Summary: charPlusSummary, Data: charPlusModel},
		{Name: paper.Char, Summary: charSummary, Data: charModel},
		{Name: paper.Word, Summary: wordSummary, Data: wordModel},
	}}
)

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
	return fmt.Errorf("%s has no variant %q; it has %s, %s and %s", pluginName, name, plus.Name, paper.Char, paper.Word)
}
