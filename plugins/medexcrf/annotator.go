package medexcrf

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/coding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/concept"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/paper"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/plus"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

type annotator struct {
	model finding.Model
	// coder is nil while a model is in training.
	coder  *coding.Coder
	given  bool
	makes  sdk.LayerSpec
	record sdk.Record
}

func newAnnotator(model finding.Model, coder *coding.Coder) *annotator {
	a := &annotator{model: model, coder: coder, makes: sdk.LayerSpec{Name: finding.Layer, Schema: layers.Findings}}
	for _, name := range model.Attributes() {
		a.makes.Attributes = append(a.makes.Attributes, sdk.Attribute{Name: name, Type: sdk.String})
	}
	a.makes.Attributes = slices.Insert(a.makes.Attributes, 1, sdk.Attribute{Name: "score", Type: sdk.Number})
	if coder != nil {
		a.makes.Attributes = append(a.makes.Attributes, coding.Attributes...)
	}
	for attribute, labels := range model.Labels() {
		if slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(layers.Findings.Values[attribute], label) }) {
			a.makes.Schema = layers.WithValues(a.makes.Schema, attribute, labels)
		}
	}
	return a
}

func openAnnotator(file *modelfile.File, config sdk.Config) (*annotator, error) {
	coder, lists, err := openCoder(file, config)
	if err != nil {
		return nil, err
	}
	var model finding.Model
	switch variant, cues := file.Record.Variant, cuesOption.Get(config.Options); {
	case variant == plus.Name:
		model, err = plus.Open(file, cues, lists)
	case variant != paper.Char && variant != paper.Word:
		err = unknownVariant(variant)
	case cues != "":
		err = fmt.Errorf("a %s model reads no cues; remove that option, or use %s", variant, plus.Name)
	default:
		model, err = paper.Open(file)
	}
	if err != nil {
		return nil, err
	}
	a := newAnnotator(model, coder)
	a.given, a.record = findingsOption.Get(config.Options) == "given", file.Record
	return a, nil
}

// openCoder returns a model's coder, and the user's lists of names.
func openCoder(file *modelfile.File, config sdk.Config) (c *coding.Coder, lists []mention.List, err error) {
	c = &coding.Coder{}
	if c.Corrections, err = coding.LoadCorrections(file); err != nil {
		return nil, nil, err
	}
	// The paper's models have no terms of their own to split a list of names by.
	if file.Record.Variant != plus.Name {
		if file, err = catalog.Open(plus.Name); err != nil {
			return nil, nil, err
		}
	}
	if c.Terms, err = terms.Load(file); err != nil {
		return nil, nil, err
	}
	rows, err := readTable(config, conceptsOption, conceptsEncodingOption, concept.Read)
	if err != nil {
		return nil, nil, err
	}
	if c.Concepts, err = concept.New(rows); err != nil {
		return nil, nil, err
	}
	if rows != nil {
		wordings, err := concept.Wordings(rows)
		if err != nil {
			return nil, nil, err
		}
		lists = append(lists, wordings)
	}
	if c.Dictionary, err = readTable(config, dictionaryOption, encodingOption, icd.Read); c.Dictionary != nil {
		lists = append(lists, c.Dictionary)
	}
	return c, lists, err
}

func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) {
	if needs = a.model.Needs(); a.given {
		needs = append(slices.Clone(needs), sdk.LayerSpec{Name: finding.Layer})
	}
	return needs, []sdk.LayerSpec{a.makes}
}

func (a *annotator) Record() sdk.Record { return a.record }

func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	var found []finding.Finding
	for i, doc := range docs {
		// Asking takes a lock, which would show on lines of a few characters.
		if i%64 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if a.given {
			found = a.model.Classify(found[:0], doc, doc.Layer(finding.Layer).Ranges())
		} else {
			found = a.model.Find(found[:0], doc)
		}
		layer := doc.NewLayer(a.makes)
		if len(found) == 0 {
			continue
		}
		if fill(layer, found); a.coder != nil {
			a.coder.Code(doc.Text, layer)
		}
	}
	return nil
}

func fill(layer *sdk.Layer, found []finding.Finding) {
	layer.Grow(len(found))
	for _, f := range found {
		layer.Add(f.Start, f.End)
	}
	certainties, scores := layer.Strings("certainty"), layer.Numbers("score")
	for i, f := range found {
		certainties[i], scores[i] = f.Certainty, math.Round(f.Score*1000)/1000
	}
	if _, ok := layer.Spec().Attribute("subject"); !ok {
		return
	}
	cues, subjects, times, whens, sections := layer.Strings("cue"), layer.Strings("subject"), layer.Strings("time"), layer.Strings("when"), layer.Strings("section")
	for i, f := range found {
		cues[i], subjects[i], times[i], whens[i], sections[i] = f.Cue, f.Subject, f.Time, f.When, f.Section
	}
}
