// Package segmenter is the plugin that finds sentences and words, and gives each word its tags, lemma and reading.
package segmenter

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

const name = "segmenter"

// A cutter finds word boundaries. Sentences, white space, grapheme clusters, the
// user dictionary and tags are the same for every variant, and not its concern.
type cutter interface {
	// Cut sets cuts[i] to whether a word ends before character i of a sentence, for i from 1 to
	// t.Len()-1. The sentence is not empty, may hold spaces and may be very long. It is safe for concurrent use.
	Cut(t *text.Normalized, cuts []bool)
}

// A groupCutter is a cutter that is faster on several sentences at once, any of which may be empty.
type groupCutter interface {
	CutAll(sentences []text.Normalized, cuts [][]bool)
}

// A variant is one way to find word boundaries.
type variant struct {
	sdk.Variant
	// version counts the layouts of the variant's model file.
	version int
	// load reads what train saved. The lexicon is nil for a model that has none.
	load func(*modelfile.File, *lexicon.Lexicon) (cutter, error)
	// train adds a cutter's arrays to the training's output, with names that start with the variant's.
	train func(context.Context, *training) error
	// usesLexicon says that the cutter needs the lexicon, even in a model with no tagger.
	usesLexicon bool
}

// variants lists the default first.
var variants = []variant{pointwiseVariant, neuralVariant}

var (
	//go:embed models/pointwise.model
	pointwiseModel string
	//go:embed models/neural.model
	neuralModel string
)

var catalog = modelfile.Catalog{Plugin: name, Builtins: []modelfile.Builtin{
	{Name: "pointwise", Summary: "words and tags in JUMAN's standard, by a linear model and the JUMAN dictionary", Data: pointwiseModel},
	{Name: "neural", Summary: "the paper's network, which chooses one word after another; its tags are pointwise's", Data: neuralModel},
}}

var (
	tags           = sdk.BoolOption("tags", true, "give each word its part of speech, inflection, lemma and reading")
	userDictionary = sdk.PathOption("user_dictionary", "words to keep whole: a list, a table with tags, or a MeCab user CSV")
	userEncoding   = sdk.StringOption("user_dictionary_encoding", "utf-8", "the user dictionary's encoding, such as cp932 or euc-jp")
)

type plugin struct{}

// New returns the plugin, which is also an [sdk.Trainer].
func New() sdk.Plugin { return plugin{} }

func (plugin) Describe() sdk.Description {
	d := sdk.Description{
		Name:    name,
		Summary: "sentences, and words with their tags, lemmas and readings",
		Models:  catalog.Models(),
		Options: []sdk.Option{tags.Option, userDictionary.Option, userEncoding.Option, beam.Option},
	}
	for _, v := range variants {
		v.Needs, v.Options = []string{"tokens"}, slices.Concat(v.Options, sharedTrainingOptions)
		d.Variants = append(d.Variants, v.Variant)
	}
	return d
}

func (plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	file, err := openModel(config.Model)
	if err != nil {
		return nil, err
	}
	a, err := load(file, tags.Get(config.Options))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Model, err)
	}
	setBeam(a.cutter, config.Options)
	if path := userDictionary.Get(config.Options); path != "" {
		if err := a.readUserDictionary(path, userEncoding.Get(config.Options)); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// openModel returns a model that is complete in itself. A built-in one with no tagger borrows the default model's.
func openModel(model string) (*modelfile.File, error) {
	file, err := catalog.Open(model)
	if err != nil || tagger.In(file) || !slices.ContainsFunc(catalog.Builtins, func(b modelfile.Builtin) bool { return b.Name == model }) {
		return file, err
	}
	lender, err := catalog.Open("")
	if err != nil {
		return nil, err
	}
	file.Include(lender, lexicon.Prefix)
	file.Include(lender, tagger.Prefix)
	return file, nil
}

func findVariant(name string) (variant, error) {
	for _, v := range variants {
		if v.Name == name {
			return v, nil
		}
	}
	return variant{}, fmt.Errorf("this segmenter has no variant %q; `kaiseki plugins segmenter` lists those that it has", name)
}

// standardArray names the word standard. It is no setting, as a model's settings are its variant's own.
const standardArray = "standard"

func load(file *modelfile.File, withTags bool) (*annotator, error) {
	v, err := findVariant(file.Record.Variant)
	if err != nil {
		return nil, err
	}
	if err := file.CheckVersion(v.version); err != nil {
		return nil, err
	}
	standard, err := modelfile.Get[byte](file, standardArray)
	if err != nil {
		return nil, err
	}
	a := &annotator{record: file.Record, tokens: sdk.LayerSpec{Name: "tokens", Standard: string(standard)}}
	if lexicon.In(file) || v.usesLexicon || tagger.In(file) {
		if a.lexicon, err = lexicon.Load(file); err != nil {
			return nil, err
		}
	}
	if a.cutter, err = v.load(file, a.lexicon); err != nil {
		return nil, err
	}
	if withTags && tagger.In(file) {
		t, err := tagger.Load(file, a.lexicon)
		if err != nil {
			return nil, err
		}
		a.setTagger(t)
	}
	return a, nil
}
