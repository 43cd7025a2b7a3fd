// Package drgm holds the two models of Ouchi, Shindo and Matsumoto (2016), which label each word
// of a sentence once for each predicate, from the words alone. The deep recurrent model (drm)
// reads each predicate's row apart, and the grid model (drgm) lets the rows see each other.
package drgm

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// A Variant is one of the paper's models, with the paper's settings.
type Variant struct {
	Name string

	grid   bool
	layers int
	// batch is how many sentences a step of training learns from.
	batch int
}

// The variants.
var (
	DRM  = Variant{Name: "drm", layers: 8, batch: 8}
	DRGM = Variant{Name: "drgm", grid: true, layers: 6, batch: 4}
)

// version counts the layouts of the settings and arrays.
const version = 1

const mostLayers = 32

type settings struct {
	Schema   discourse.Schema `json:"schema"`
	Layers   int              `json:"layers"`
	Residual bool             `json:"residual"`
}

type model struct {
	variant       Variant
	settings      settings
	words, shapes vocabulary
	labeller      labeller
	finder        finder
}

// Open loads a model of the variant.
func (v Variant) Open(f *modelfile.File) (discourse.Model, error) {
	m, err := v.loadTables(f)
	if err != nil {
		return nil, err
	}
	params := nn.LoadParams(f)
	m.build(params, params)
	return m, params.Err()
}

// loadTables returns a model that lacks only its networks.
func (v Variant) loadTables(f *modelfile.File) (*model, error) {
	if err := f.CheckVersion(version); err != nil {
		return nil, err
	}
	words, wordsErr := f.Strings("words")
	shapes, shapesErr := f.Strings("shapes")
	m := &model{variant: v, words: newVocabulary(words.All()), shapes: newVocabulary(shapes.All())}
	if err := cmp.Or(f.Settings(&m.settings), wordsErr, shapesErr); err != nil {
		return nil, err
	}
	if m.settings.Layers < 1 || m.settings.Layers > mostLayers {
		return nil, fmt.Errorf("the model claims %d layers; train it again", m.settings.Layers)
	}
	return m, nil
}

func (m *model) build(forLabeller, forFinder *nn.Params) {
	m.labeller = newLabeller(forLabeller, m.words.size(), m.settings, m.variant.grid)
	m.finder = newFinder(forFinder, m.labeller.words, m.shapes.size())
}

func (m *model) save(source sdk.Source, networks ...*nn.Params) (*modelfile.File, error) {
	f := modelfile.New(discourse.Plugin, m.variant.Name, version, source)
	f.PutStrings("words", m.words.keys)
	f.PutStrings("shapes", m.shapes.keys)
	for _, params := range networks {
		params.Save(f)
	}
	return f, f.SetSettings(m.settings)
}

func (m *model) Schema() discourse.Schema { return m.settings.Schema }

// passRows is about how many rows go through a network at once, so that they stay in the cache.
const passRows = 512

func (m *model) Analyse(ctx context.Context, docs []*discourse.Document, find bool) error {
	sentences := m.read(docs)
	if find {
		if err := inPasses(ctx, sentences, (*sentence).length, m.finder.find); err != nil {
			return err
		}
	}
	return inPasses(ctx, withPredicates(sentences), (*sentence).cells, m.labeller.fill)
}

// inPasses calls pass on runs of sentences that have about passRows rows together.
func inPasses(ctx context.Context, sentences []*sentence, rows func(*sentence) int, pass func(*nn.Tape, []*sentence)) error {
	for len(sentences) > 0 && ctx.Err() == nil {
		count := 0
		for total := 0; count < len(sentences) && total < passRows; count++ {
			total += rows(sentences[count])
		}
		t := nn.NewTape()
		pass(t, sentences[:count])
		t.Release()
		sentences = sentences[count:]
	}
	return ctx.Err()
}
