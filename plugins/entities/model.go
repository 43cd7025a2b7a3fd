package entities

import (
	"maps"
	"slices"
	"strconv"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// version counts the layouts of a model's file and of its features.
const version = 1

// A model finds spans, and then their attributes and links. The zero model finds nothing.
type model struct {
	settings
	record      sdk.Record
	lists       []*wordlist.List
	spans       *learn.CRF
	classifiers map[string]*learn.Classifier // by attribute
	linker      *learn.Linker                // nil if the corpus had no links
}

type settings struct {
	// Standard is that of the tokens that the model learnt from.
	Standard string `json:"standard"`
	Lists    int    `json:"lists"`
	// Threshold is the least probability of a span that is given.
	Threshold float64 `json:"threshold"`
	// Values holds, by attribute and then by label, the values that the corpus had. "" is absent.
	Values map[string]map[string][]string `json:"values"`
}

func (m *model) attributes() []string { return slices.Sorted(maps.Keys(m.classifiers)) }

func loadModel(f *modelfile.File) (_ *model, err error) {
	m := &model{record: f.Record, classifiers: map[string]*learn.Classifier{}}
	if err := f.CheckVersion(version); err != nil {
		return nil, err
	}
	if err := f.Settings(&m.settings); err != nil {
		return nil, err
	}
	for i := range m.Lists {
		list, err := wordlist.LoadList(f, "list"+strconv.Itoa(i))
		if err != nil {
			return nil, err
		}
		m.lists = append(m.lists, list)
	}
	for attribute := range m.Values {
		if m.classifiers[attribute], err = learn.LoadClassifier(f, "attribute."+attribute); err != nil {
			return nil, err
		}
	}
	if f.Has("links.reach") {
		if m.linker, err = learn.LoadLinker(f, "links"); err != nil {
			return nil, err
		}
	}
	m.spans, err = learn.LoadCRF(f, "spans")
	return m, err
}

func (m *model) save(source sdk.Source) (*modelfile.File, error) {
	f := modelfile.New(name, variant, version, source)
	for i, list := range m.lists {
		list.Save(f, "list"+strconv.Itoa(i))
	}
	for attribute, classifier := range m.classifiers {
		classifier.Save(f, "attribute."+attribute)
	}
	if m.linker != nil {
		m.linker.Save(f, "links")
	}
	m.spans.Save(f, "spans")
	m.Lists = len(m.lists)
	return f, f.SetSettings(m.settings)
}
