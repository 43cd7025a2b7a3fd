package evaluate

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// A Result is one pipeline's run over the gold documents.
type Result struct {
	Pipeline string
	Total    score.Table
	// Failures says why each failed document failed. All of its gold answers count as missed.
	Failures []string
	// Notices holds what a reader must know before trusting the figures.
	Notices []string

	documents  []scored
	characters int
	elapsed    time.Duration
}

type scored struct {
	gold, system *sdk.Document
	layers       []sdk.LayerSpec
	counts       score.Table
}

// Run scores the layers that the pipeline makes and the gold data has. The pipeline must have been
// loaded with the same given layers. done is told of each document's bytes as it is finished.
func Run(ctx context.Context, pipeline *host.Pipeline, gold *Gold, given []string, done func(bytes int)) (*Result, error) {
	inputs, err := gold.inputs(given)
	if err != nil {
		return nil, err
	}
	r := &Result{Pipeline: pipeline.Name(), Total: score.Table{}}
	if err := r.checkSteps(pipeline.Steps(), given); err != nil {
		return nil, err
	}
	for _, c := range gold.corpora {
		if len(c.layers) == 0 {
			return nil, mismatchf("%s has no labels; give a labelled corpus, or a workbook (.xlsx) that `kaiseki run` wrote and you corrected", c.name)
		}
		layers := c.scorable(pipeline.Makes())
		if len(layers) == 0 {
			return nil, mismatchf("nothing to score: %s makes %s, and %s has %s", r.Pipeline, list(pipeline.Makes()), c.name, list(c.layers))
		}
		r.Notices = slices.Concat(r.Notices, c.seenBy(pipeline.Steps()), c.unlabelled(layers))
		for _, doc := range c.docs {
			r.documents = append(r.documents, scored{gold: doc, system: inputs[len(r.documents)], layers: layers})
			r.characters += utf8.RuneCountInString(doc.Text)
		}
	}

	start := time.Now()
	if err := pipeline.Stream(ctx, &feed{inputs}, counter(done)); err != nil {
		return nil, err
	}
	r.elapsed = time.Since(start)

	for i := range r.documents {
		d := &r.documents[i]
		if d.system.Error != "" {
			r.Failures = append(r.Failures, fmt.Sprintf("document %s: %s", stream.Name(d.gold, i+1), d.system.Error))
			d.system = &sdk.Document{Text: d.gold.Text}
		}
		d.counts = score.Document(d.gold, d.system, d.layers)
		r.Total.Add(d.counts)
	}
	for _, c := range gold.corpora {
		r.Notices = append(r.Notices, standardNotices(pipeline.Steps(), c, inputs[:len(c.docs)])...)
		inputs = inputs[len(c.docs):]
	}
	return r, nil
}

// checkSteps refuses a step that would lack a layer, and notes one that replaces a given layer.
func (r *Result) checkSteps(steps []host.Step, given []string) error {
	present := slices.Clone(given)
	for _, step := range steps {
		for _, name := range names(step.Needs) {
			if !slices.Contains(present, name) {
				return mismatchf("step %s needs %s, and no earlier step makes %s; add a step that does, or take it from the gold data with --given", step.Name, list(step.Needs), name)
			}
		}
		for _, name := range names(step.Makes) {
			if slices.Contains(given, name) && !slices.Contains(names(step.Needs), name) {
				r.Notices = append(r.Notices, fmt.Sprintf("step %s replaces the given %s with its own; it is skipped only when all that it makes is given: %s", step.Name, name, list(step.Makes)))
			}
			present = append(present, name)
		}
	}
	return nil
}

type feed struct{ docs []*sdk.Document }

func (f *feed) Next() (*sdk.Document, error) {
	if len(f.docs) == 0 {
		return nil, io.EOF
	}
	doc := f.docs[0]
	f.docs = f.docs[1:]
	return doc, nil
}

type counter func(bytes int)

func (c counter) Write(doc *sdk.Document) error {
	c(len(doc.Text))
	return nil
}

func (counter) Flush() error { return nil }
