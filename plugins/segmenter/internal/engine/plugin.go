// Package engine is the segmenter without its built-in models: it loads a model, annotates with it, and trains new ones.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/spell"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/userdict"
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
	// load gives an annotator, which has the model's lexicon if there is one, what train saved.
	load func(*modelfile.File, *annotator) error
	// train adds a cutter's arrays to the training's output, with names that start with the variant's.
	train func(context.Context, *training) error
	// usesLexicon says that the cutter needs the lexicon, even in a model with no tagger.
	usesLexicon bool
}

// variants lists the default first.
var variants = []variant{pointwiseVariant, neuralVariant, fastVariant}

// version counts the layouts of model files. Since version 2, a lexicon has normal forms
// and conjugations, and the rules for addresses, drawn-out vowels and counters apply.
const version = 2

var (
	tags           = sdk.BoolOption("tags", true, "give each word its part of speech, inflection, lemma, reading and normal form")
	userDictionary = sdk.PathOption("user_dictionary", "words to keep whole: a list, a table with tags, or a user CSV of MeCab or Sudachi")
	userEncoding   = sdk.StringOption("user_dictionary_encoding", "utf-8", "the user dictionary's encoding, such as cp932 or euc-jp")
)

type plugin struct{ catalog modelfile.Catalog }

// New returns the plugin with some built-in models, the default first. It is also an [sdk.Trainer].
func New(models ...modelfile.Builtin) sdk.Plugin {
	return plugin{modelfile.Catalog{Plugin: name, Builtins: models}}
}

func (p plugin) Describe() sdk.Description {
	d := sdk.Description{
		Name:    name,
		Summary: "sentences, and words with their tags, lemmas and readings",
		Models:  p.catalog.Models(),
		Options: []sdk.Option{tags.Option, userDictionary.Option, userEncoding.Option, beam.Option},
	}
	for _, v := range variants {
		v.Needs, v.Options = []string{"tokens"}, slices.Concat(v.Options, sharedTrainingOptions)
		d.Variants = append(d.Variants, v.Variant)
	}
	return d
}

func (p plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	file, err := p.openModel(config.Model)
	if err != nil {
		return nil, err
	}
	a, err := load(file, tags.Get(config.Options))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Model, err)
	}
	setBeam(a.cutter, config.Options)
	if path := userDictionary.Get(config.Options); path != "" {
		model := userdict.Model{Standard: a.tokens.Standard, Lexicon: a.lexicon, Katakana: a.speller != nil && a.speller.Katakana}
		warn := func(warning string) { cmp.Or(config.Logger, hclog.NewNullLogger()).Warn(warning) }
		if a.user, err = userdict.Read(path, userEncoding.Get(config.Options), model, warn); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// openModel returns a model that is complete in itself. A built-in one with no tagger borrows that of pointwise.
func (p plugin) openModel(model string) (*modelfile.File, error) {
	file, err := p.catalog.Open(model)
	isBuiltin := model == "" || slices.ContainsFunc(p.catalog.Builtins, func(b modelfile.Builtin) bool { return b.Name == model })
	if err != nil || spell.In(file) || !isBuiltin {
		return file, err
	}
	lender, err := p.catalog.Open(pointwiseVariant.Name)
	if err != nil {
		return nil, err
	}
	file.Include(lender, lexicon.Prefix)
	file.Include(lender, tagger.Prefix)
	file.Version = lender.Version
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

// These arrays are no settings, as a model's settings are its variant's own.
const (
	// standardArray names the word standard.
	standardArray = "standard"
	// kanaArray is there if the model learned sentences in kana with weights of their own. A model that borrows the tagger gets it too.
	kanaArray = tagger.Prefix + "kana"
)

func load(file *modelfile.File, withTags bool) (*annotator, error) {
	v, err := findVariant(file.Record.Variant)
	if err != nil {
		return nil, err
	}
	if err := file.CheckVersion(version); err != nil {
		return nil, err
	}
	standard, err := modelfile.Get[byte](file, standardArray)
	if err != nil {
		return nil, err
	}
	a := newAnnotator(string(standard), file)
	if lexicon.In(file) || v.usesLexicon || spell.In(file) {
		if a.lexicon, err = lexicon.Load(file); err != nil {
			return nil, err
		}
	}
	if err := v.load(file, a); err != nil {
		return nil, err
	}
	if !withTags || !spell.In(file) {
		return a, nil
	}
	speller, err := spell.Load(file, a.lexicon)
	if a.setSpeller(speller); err == nil && a.patterns == nil {
		a.tagger, err = tagger.Load(file, a.lexicon)
	}
	return a, err
}
