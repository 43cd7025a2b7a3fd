package sdktest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// A trainee is one variant on its way from a corpus to an open model.
type trainee struct {
	*suite
	variant sdk.Variant
	docs    []*sdk.Document
	said    transcript
	saved   []byte
}

func (s *suite) checkVariant(ctx context.Context, variant sdk.Variant) {
	t := &trainee{suite: s, variant: variant}
	prefix := "training " + variant.Name + "/"
	if !s.check(ctx, prefix+"train and save", t.checkTrain) {
		return
	}
	s.check(ctx, prefix+"same seed, same model", t.checkRepeat)
	s.check(ctx, prefix+"cancelling", t.checkCancel)
	s.check(ctx, prefix+"no text in messages", t.checkSilence)
	s.check(ctx, prefix+"damaged model", t.checkDamaged)
	s.check(ctx, prefix+"open and annotate", func(ctx context.Context) error {
		return withFile(t.saved, variant.Name, func(path string) error { return t.checkSaved(ctx, path) })
	})
	if len(s.modelsToOpen()) > 0 {
		return
	}
	// With no built-in model, the one just trained stands in for it.
	if err := withFile(t.saved, variant.Name, func(path string) error {
		s.checkModel(ctx, path, true)
		return nil
	}); err != nil {
		s.report(Result{Name: prefix + "open and annotate", Err: err})
	}
}

func withFile(data []byte, name string, use func(path string) error) error {
	dir, err := os.MkdirTemp("", "kaiseki-sdktest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, filepath.Base(name)+".model")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return use(path)
}

func (t *trainee) gatherCorpus(ctx context.Context) error {
	lacking := func() int {
		return slices.IndexFunc(t.variant.Needs, func(name string) bool { return t.docs[0].Layer(name) == nil })
	}
	if t.docs = t.corpus; len(t.docs) == 0 {
		t.docs = labelledCorpus()
		if models := t.modelsToOpen(); lacking() >= 0 && len(models) > 0 {
			m, err := t.open(ctx, models[0], t.options)
			if err != nil {
				return err
			}
			defer m.close()
			if t.docs, err = m.annotate(ctx, m.samples...); err != nil {
				return err
			}
		}
	}
	if i := lacking(); i >= 0 {
		return skip(fmt.Sprintf("no corpus has layer %q; give one, with sdktest.Corpus or as files to `kaiseki plugins test`", t.variant.Needs[i]))
	}
	return nil
}

// train returns the bytes of the model's file.
func (t *trainee) train(ctx context.Context) ([]byte, error) {
	job := sdk.Job{Variant: t.variant.Name, Options: sdk.Values{"epochs": "2"}, Logger: t.said.logger()}
	for name, value := range t.trainOptions {
		if declares(t.variant.Options, name) {
			job.Options[name] = value
		}
	}
	for _, doc := range t.docs {
		job.Train, job.Dev = append(job.Train, doc.Clone()), append(job.Dev, doc.Clone())
	}
	model, err := t.plugin.(sdk.Trainer).Train(ctx, job)
	if err != nil {
		return nil, fmt.Errorf("training on %d documents with the layers that the variant needs failed: %w", len(t.docs), err)
	}
	var file bytes.Buffer
	if _, err := model.WriteTo(&file); err != nil {
		return nil, fmt.Errorf("the model cannot be saved: %w", err)
	}
	return file.Bytes(), nil
}

func (t *trainee) checkTrain(ctx context.Context) (err error) {
	if err := t.gatherCorpus(ctx); err != nil {
		return err
	}
	t.saved, err = t.train(ctx)
	return err
}

func (t *trainee) checkRepeat(ctx context.Context) error {
	again, err := t.train(ctx)
	if err == nil && !bytes.Equal(again, t.saved) {
		return errors.New("the same job gave two different files; draw every random number from sdk.Seed, sort a map's keys before use, and store no time")
	}
	return err
}

func (t *trainee) checkCancel(ctx context.Context) error {
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := t.train(cancelled); err == nil {
		return errors.New("a cancelled Train must return an error; return ctx.Err() between steps, as train.Fit does")
	}
	return nil
}

func (t *trainee) checkSilence(context.Context) error {
	if slices.ContainsFunc(t.docs, func(doc *sdk.Document) bool { return t.said.quotes(doc.Text) }) {
		return errors.New("the log quotes the corpus, which could hold patients' records; give offsets and counts instead")
	}
	return nil
}

func (t *trainee) checkDamaged(ctx context.Context) error {
	return withFile(t.saved[:len(t.saved)/2], t.variant.Name, func(path string) error {
		if m, err := t.open(ctx, path, t.options); err == nil {
			m.close()
			return errors.New("half of a model's file opened without an error; read Config.Model, and keep a checksum as package modelfile does")
		}
		return nil
	})
}

func (t *trainee) checkSaved(ctx context.Context, path string) error {
	m, err := t.open(ctx, path, t.options)
	if err != nil {
		return fmt.Errorf("%w; Open must read what Train's model writes", err)
	}
	defer m.close()
	if err := m.checkSound(ctx); err != nil {
		return err
	}
	recorded, ok := m.annotator.(sdk.Recorded)
	if !ok {
		return nil
	}
	scores := recorded.Record().Scores
	disagreement := t.checkScores(ctx, m, scores)
	// A trainer may score itself with gold spans as input, as `kaiseki eval --given` does.
	for _, spec := range m.makes {
		if disagreement == nil || !declares(t.description.Options, spec.Name) {
			continue
		}
		options := maps.Clone(t.options)
		options[spec.Name] = "given"
		if given, err := t.open(ctx, path, options); err == nil {
			if t.checkScores(ctx, given, scores) == nil {
				disagreement = nil
			}
			given.close()
		}
	}
	return disagreement
}

func (t *trainee) checkScores(ctx context.Context, m *subject, recorded map[string]float64) error {
	table, err := score.Annotator(ctx, m.annotator, t.docs)
	if err != nil {
		return err
	}
	for _, metric := range table.Metrics() {
		if want, ok := recorded[metric]; ok && math.Abs(want-table[metric].F1()) > 0.01 {
			return fmt.Errorf("training recorded a dev F1 of %.2f for %q, but the saved model scores %.2f; save all that the model reads, and take Record.Scores from the model as Open loads it",
				want, metric, table[metric].F1())
		}
	}
	return nil
}
