package medexcrf

import (
	"errors"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

var (
	findingsOption = sdk.ChoiceOption("findings", []string{"find", "given"},
		"find the mentions, or classify and code those that come with the input")
	conceptsOption = sdk.PathOption("concepts",
		"a table of concept, wordings, broader and icd10, which extends and overrides the built-in one")
	dictionaryOption = sdk.PathOption("dictionary",
		"names with ICD-10 codes: MANBYO, the receipt disease master, or a table of surface, code and name")
	encodingOption = sdk.StringOption("dictionary_encoding", "utf-8",
		"the dictionary's encoding, such as cp932 for the receipt disease master")
	conceptsEncodingOption = sdk.StringOption("concepts_encoding", "utf-8",
		"the encoding of the table of concepts, such as cp932 for a CSV file from Japanese Excel")
	cuesOption = sdk.PathOption("cues", "a UTF-8 file of rules to add to the cue grammar of char-plus")
)

// readTable reads the user's table that an option names, in the encoding that another does. With no path it returns the zero T.
func readTable[T any](config sdk.Config, path, encoding sdk.TypedOption[string], read func(path, encoding string, warn func(string)) (T, error)) (contents T, err error) {
	if path.Get(config.Options) == "" {
		return contents, nil
	}
	if _, err := table.LookupEncoding(encoding.Get(config.Options)); err != nil {
		return contents, fmt.Errorf("%s: %w", encoding.Name, err)
	}
	contents, err = read(path.Get(config.Options), encoding.Get(config.Options), func(message string) {
		if config.Logger != nil {
			config.Logger.Warn(message)
		}
	})
	if errors.Is(err, table.ErrEncoding) {
		err = fmt.Errorf("%w; set the option %s, to cp932 for the receipt disease master or a CSV file from Japanese Excel", err, encoding.Name)
	}
	return contents, err
}
