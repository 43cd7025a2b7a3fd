// Package evaluate scores pipelines against gold documents, for `kaiseki eval` and `kaiseki compare`.
package evaluate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// Gold is the labelled documents of one or more corpora.
type Gold struct {
	corpora []corpus
}

// A corpus is labelled with the layers that any of its documents has, and says nothing of any other.
type corpus struct {
	name     string
	checksum string
	docs     []*sdk.Document
	layers   []sdk.LayerSpec
}

// Add appends a corpus, with the checksum that a model trained on it would have recorded.
func (g *Gold) Add(name, checksum string, docs []*sdk.Document) {
	if len(docs) > 0 {
		g.corpora = append(g.corpora, corpus{name, checksum, docs, score.Layers(docs)})
	}
}

// Bytes returns the length of all the texts together.
func (g *Gold) Bytes() (total int64) {
	for _, c := range g.corpora {
		for _, doc := range c.docs {
			total += int64(len(doc.Text))
		}
	}
	return total
}

// scorable returns the layers to score: those that the corpus shares with the pipeline. One of which it
// has no span at all is left out, unless all are so: its format gives that layer whether or not anyone marked it.
func (c corpus) scorable(makes []sdk.LayerSpec) []sdk.LayerSpec {
	shared := score.Shared(c.layers, makes)
	marked := slices.DeleteFunc(slices.Clone(shared), func(spec sdk.LayerSpec) bool {
		return !slices.ContainsFunc(c.docs, func(d *sdk.Document) bool { return d.Layer(spec.Name).Len() > 0 })
	})
	if len(marked) == 0 {
		return shared
	}
	return marked
}

// seenBy says which steps' models have seen the corpus in training.
func (c corpus) seenBy(steps []host.Step) (notices []string) {
	for _, step := range steps {
		saw := func(role string) bool {
			return slices.ContainsFunc(step.Record.Data, func(d sdk.Checksum) bool {
				return d.SHA256 == c.checksum && strings.TrimPrefix(d.Role, "init ") == role
			})
		}
		if saw("train") {
			notices = append(notices, fmt.Sprintf("the model of step %s was trained on %s, so it will do worse on new text than these figures say; score other documents", step.Name, c.name))
		} else if saw("dev") {
			notices = append(notices, fmt.Sprintf("the model of step %s was chosen by its scores on %s, so these figures are a little high", step.Name, c.name))
		}
	}
	return notices
}

// unlabelled says which of the layers some documents lack, as when corpora of different tasks were joined.
func (c corpus) unlabelled(layers []sdk.LayerSpec) []string {
	var notices []string
	for _, name := range names(layers) {
		lacking := 0
		for _, doc := range c.docs {
			if doc.Text != "" && doc.Layer(name) == nil {
				lacking++
			}
		}
		if lacking > 0 {
			notices = append(notices, fmt.Sprintf("%s: %d of %d documents have no layer %q, so any span found in them counts as wrong", c.name, lacking, len(c.docs), name))
		}
	}
	return notices
}

// A MismatchError says that the pipeline, the gold data and the given layers do not fit together.
type MismatchError string

func (e MismatchError) Error() string { return string(e) }

func mismatchf(format string, args ...any) error { return MismatchError(fmt.Sprintf(format, args...)) }

// inputs returns each document as the pipeline gets it: the text, and the given layers less their answers.
func (g *Gold) inputs(given []string) ([]*sdk.Document, error) {
	var inputs []*sdk.Document
	for _, c := range g.corpora {
		for _, name := range given {
			if !slices.Contains(names(c.layers), name) {
				return nil, mismatchf("--given: %s has no layer %q; it has %s", c.name, name, list(c.layers))
			}
		}
		for _, doc := range c.docs {
			input := &sdk.Document{ID: doc.ID, Text: doc.Text}
			for _, name := range given {
				if layer := doc.Layer(name); layer != nil {
					input.SetLayer(score.Questions(layer))
				} else {
					input.NewLayer(sdk.LayerSpec{Name: name})
				}
			}
			inputs = append(inputs, input)
		}
	}
	return inputs, nil
}

func names(layers []sdk.LayerSpec) []string {
	all := make([]string, len(layers))
	for i, spec := range layers {
		all[i] = spec.Name
	}
	return all
}

func list(layers []sdk.LayerSpec) string {
	if len(layers) == 0 {
		return "no layer"
	}
	return strings.Join(names(layers), ", ")
}
