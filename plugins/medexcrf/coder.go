package medexcrf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

func readDictionary(config sdk.Config) (*icd.Dictionary, error) {
	path := dictionaryOption.Get(config.Options)
	if path == "" {
		return nil, nil
	}
	encoding := encodingOption.Get(config.Options)
	if _, err := table.LookupEncoding(encoding); err != nil {
		return nil, fmt.Errorf("%s: %w", encodingOption.Name, err)
	}
	dictionary, err := icd.Read(path, encoding, func(message string) {
		if config.Logger != nil {
			config.Logger.Warn(message)
		}
	})
	if errors.Is(err, table.ErrEncoding) {
		return nil, fmt.Errorf("%w; set the option %s, to cp932 for the receipt disease master or a CSV file from Japanese Excel", err, encodingOption.Name)
	}
	return dictionary, err
}

// A coder lists the names in a coordinated mention and, with a dictionary, codes each name.
type coder struct {
	lexicon *lexicon.Lexicon
	// dictionary may be nil.
	dictionary *icd.Dictionary
}

// builtinCoder returns the coder of a model that has no lexicon of its own, or nil with no dictionary.
func builtinCoder(dictionary *icd.Dictionary) (*coder, error) {
	if dictionary == nil {
		return nil, nil
	}
	file, err := catalog.Open(charPlus)
	if err != nil {
		return nil, err
	}
	lex, err := lexicon.Load(file)
	return &coder{lex, dictionary}, err
}

func (c *coder) attributes() []sdk.Attribute {
	if c.dictionary == nil {
		return attributes(sdk.List, "names")
	}
	return slices.Concat(attributes(sdk.String, "icd10", "standard_name", "match"), attributes(sdk.List, "names", "icd10s", "standard_names", "matches"))
}

func (c *coder) code(span sdk.Span, s *scratch) {
	s.name.Set(span.Text())
	s.words = c.lexicon.Cut(s.words[:0], s.name.Runes, s.name.Types)
	names := c.lexicon.Split(span.Text(), &s.name, s.words)
	if c.dictionary != nil && len(names) > 0 && c.dictionary.Has(span.Text()) && !c.areNames(names, s) {
		names = nil
	}
	span.SetList("names", names)
	if c.dictionary == nil {
		return
	}
	if names == nil {
		found := c.lookUp(span.Text(), s)
		span.SetString("icd10", found.Code).SetString("standard_name", found.Name).SetString("match", found.Match)
		return
	}
	codes, standard, matches := make([]string, len(names)), make([]string, len(names)), make([]string, len(names))
	for i, name := range names {
		found := c.lookUp(name, s)
		codes[i], standard[i], matches[i] = found.Code, found.Name, found.Match
	}
	span.SetList("icd10s", codes).SetList("standard_names", standard).SetList("matches", matches)
}

// areNames reports whether each is a name in the dictionary or the lexicon.
func (c *coder) areNames(names []string, s *scratch) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		s.name.Set(name)
		class, _, _ := c.lexicon.Lookup(s.name.Runes)
		return !class.IsName() && !c.dictionary.Has(name)
	})
}

func (c *coder) lookUp(name string, s *scratch) icd.Result {
	s.name.Set(name)
	_, term, _ := c.lexicon.Lookup(s.name.Runes)
	return c.dictionary.Lookup(name, term)
}
