package medexcrf

import (
	"context"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A finding is one row of the layer, before it is coded.
type finding struct {
	sdk.Range
	certainty, cue, subject, time, section string
	score                                  float64
}

// A reader is the model of one variant. Both methods append to found, and are safe for concurrent use with different scratches.
type reader interface {
	// find returns a document's findings in order.
	find(found []finding, doc *sdk.Document, s *scratch) []finding
	// judge returns a finding for each range, in the order of the ranges.
	judge(found []finding, doc *sdk.Document, ranges []sdk.Range, s *scratch) []finding
}

type annotator struct {
	reader reader
	// coder is nil for a model that neither splits lists nor has a dictionary.
	coder *coder
	given bool
	// explains says that findings have a cue, a subject, a time and a section.
	explains bool
	needs    []sdk.LayerSpec
	makes    sdk.LayerSpec
	record   sdk.Record
}

func attributes(t sdk.Type, names ...string) []sdk.Attribute {
	list := make([]sdk.Attribute, len(names))
	for i, name := range names {
		list[i] = sdk.Attribute{Name: name, Type: t}
	}
	return list
}

func newAnnotator(file *modelfile.File, config sdk.Config) (*annotator, error) {
	a := &annotator{given: findingsOption.Get(config.Options) == "given", record: file.Record}
	dictionary, err := readDictionary(config)
	if err != nil {
		return nil, err
	}
	switch file.Record.Variant {
	case charPlus:
		plus, err := openPlus(file, cuesOption.Get(config.Options), dictionary)
		if err != nil {
			return nil, err
		}
		a.reader, a.coder, a.explains = plus, &coder{plus.lexicon, dictionary}, true
	case charVariant, wordVariant:
		paper, err := openPaper(file, cuesOption.Get(config.Options))
		if err != nil {
			return nil, err
		}
		a.reader, a.needs = paper, paper.needs
		if a.coder, err = builtinCoder(dictionary); err != nil {
			return nil, err
		}
	default:
		return nil, unknownVariant(file.Record.Variant)
	}
	if a.given {
		a.needs = append(a.needs, sdk.LayerSpec{Name: "findings"})
	}
	a.declare()
	return a, nil
}

func (a *annotator) declare() {
	a.makes = sdk.LayerSpec{Name: "findings", Attributes: slices.Concat(attributes(sdk.String, "certainty"), attributes(sdk.Number, "score"))}
	if a.explains {
		a.makes.Attributes = append(a.makes.Attributes, attributes(sdk.String, "cue", "subject", "time", "section")...)
	}
	if a.coder != nil {
		a.makes.Attributes = append(a.makes.Attributes, a.coder.attributes()...)
	}
}

func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) { return a.needs, []sdk.LayerSpec{a.makes} }

func (a *annotator) Record() sdk.Record { return a.record }

func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	s := scratches.Get().(*scratch)
	defer s.release()
	for i, doc := range docs {
		// Asking takes a lock, which would show on lines of a few characters.
		if i%64 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if a.given {
			s.found = a.reader.judge(s.found[:0], doc, doc.Layer("findings").Ranges(), s)
		} else {
			s.found = a.reader.find(s.found[:0], doc, s)
		}
		if layer := doc.NewLayer(a.makes); len(s.found) > 0 {
			a.fill(layer, s)
		}
	}
	return nil
}

func (a *annotator) fill(layer *sdk.Layer, s *scratch) {
	layer.Grow(len(s.found))
	for _, f := range s.found {
		layer.Add(f.Start, f.End)
	}
	certainties, scores := layer.Strings("certainty"), layer.Numbers("score")
	for i, f := range s.found {
		certainties[i], scores[i] = f.certainty, math.Round(f.score*1000)/1000
	}
	if a.explains {
		cues, subjects, times, sections := layer.Strings("cue"), layer.Strings("subject"), layer.Strings("time"), layer.Strings("section")
		for i, f := range s.found {
			cues[i], subjects[i], times[i], sections[i] = f.cue, f.subject, f.time, f.section
		}
	}
	if a.coder != nil {
		for span := range layer.All() {
			a.coder.code(span, s)
		}
	}
}
