package sdktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A subject is an open model with the samples that it is checked on.
type subject struct {
	annotator    sdk.Annotator
	needs, makes []sdk.LayerSpec
	said         *transcript
	samples      []sample
	// alone holds the result of each sample in a batch of its own.
	alone []*sdk.Document
}

func (s *suite) checkModel(ctx context.Context, model string, first bool) {
	prefix := filepath.Base(cmp.Or(model, s.description.Name)) + "/"
	var m *subject
	if !s.check(ctx, prefix+"open", func(ctx context.Context) (err error) {
		m, err = s.open(ctx, model, s.options)
		return err
	}) {
		return
	}
	defer m.close()
	// These build on one another: results can be compared only once they are sound.
	if !s.check(ctx, prefix+"annotate", m.annotateAlone) ||
		!s.check(ctx, prefix+"untouched text", m.eachResult(m.untouched)) ||
		!s.check(ctx, prefix+"declared layers", m.eachResult(m.declared)) {
		return
	}
	s.check(ctx, prefix+"span bounds", m.checkBounds)
	s.check(ctx, prefix+"awkward input", m.checkAwkward)
	if s.check(ctx, prefix+"any batch", m.checkBatches) {
		s.check(ctx, prefix+"concurrent use", m.checkConcurrent)
		s.check(ctx, prefix+"cancelling", m.checkCancel)
		if first {
			s.check(ctx, prefix+"options", func(ctx context.Context) error { return s.checkOptionValues(ctx, model, m) })
		}
	}
	s.check(ctx, prefix+"no text in messages", m.checkSilence)
}

func (s *suite) open(ctx context.Context, model string, options sdk.Values) (*subject, error) {
	m := &subject{said: &transcript{}, samples: ordinarySamples(s.texts)}
	var err error
	m.annotator, err = s.plugin.Open(ctx, sdk.Config{Model: model, Options: maps.Clone(options), Logger: m.said.logger()})
	if err != nil {
		return nil, fmt.Errorf("the model does not open: %w", err)
	}
	m.needs, m.makes = m.annotator.Layers()
	return m, nil
}

func (m *subject) close() {
	if closer, ok := m.annotator.(io.Closer); ok {
		closer.Close()
	}
}

// annotate runs the samples as one batch.
func (m *subject) annotate(ctx context.Context, samples ...sample) ([]*sdk.Document, error) {
	docs := make([]*sdk.Document, len(samples))
	for i, s := range samples {
		docs[i] = s.document(m.needs)
	}
	err := guard(func() error { return m.annotator.Annotate(ctx, slices.Clone(docs)) })
	if err != nil && !errors.Is(err, errPanic) {
		fmt.Fprintln(m.said, err)
	}
	for _, doc := range docs {
		fmt.Fprintln(m.said, doc.Error)
	}
	return docs, err
}

func (m *subject) annotateAlone(ctx context.Context) error {
	if len(m.makes) == 0 {
		return errors.New("the model makes no layer; return the spec of each one from Layers")
	}
	for _, spec := range slices.Concat(m.needs, m.makes) {
		if err := spec.Validate(); err != nil {
			return fmt.Errorf("%w; change the spec that Layers returns", err)
		}
	}
	for _, s := range m.samples {
		docs, err := m.annotate(ctx, s)
		if err == nil && docs[0].Error != "" {
			err = errors.New(docs[0].Error)
		}
		if err != nil {
			return fmt.Errorf("on %s, which has every layer that the model declares it needs: %w", s.name, err)
		}
		m.alone = append(m.alone, docs[0])
	}
	return nil
}

func (m *subject) eachResult(check func(sample, *sdk.Document) error) func(context.Context) error {
	return func(context.Context) error {
		for i, s := range m.samples {
			if err := check(s, m.alone[i]); err != nil {
				return fmt.Errorf("on %s: %w", s.name, err)
			}
		}
		return nil
	}
}

func (m *subject) checkBounds(ctx context.Context) error {
	for _, doc := range m.alone {
		if slices.ContainsFunc(m.makes, func(spec sdk.LayerSpec) bool { return doc.Layer(spec.Name).Len() > 0 }) {
			return m.eachResult(m.inBounds)(ctx)
		}
	}
	return skip("the model found nothing in the suite's texts; give some of your own, with sdktest.Texts or as files to `kaiseki plugins test`")
}

func (m *subject) checkAwkward(ctx context.Context) error {
	for _, s := range awkwardSamples(m.samples) {
		docs, err := m.annotate(ctx, s)
		if err != nil {
			return fmt.Errorf("on %s, the whole batch failed; handle it, or fail that document alone with Document.Fail: %w", s.name, err)
		}
		if err := m.sound(s, docs[0]); err != nil {
			return fmt.Errorf("on %s: %w", s.name, err)
		}
	}
	return nil
}

// repeat runs the samples in this order as one batch, and compares each result with the one that it had alone.
func (m *subject) repeat(ctx context.Context, order []int) error {
	samples := make([]sample, len(order))
	for i, at := range order {
		samples[i] = m.samples[at]
	}
	docs, err := m.annotate(ctx, samples...)
	if err != nil {
		return err
	}
	for i, at := range order {
		if difference := differ(m.alone[at], docs[i]); difference != "" {
			return fmt.Errorf("on %s, %s", samples[i].name, difference)
		}
	}
	return nil
}

// rotation returns the index of every sample, starting at one of them.
func (m *subject) rotation(start int) []int {
	order := make([]int, len(m.samples))
	for i := range order {
		order[i] = (start + i) % len(order)
	}
	return order
}

func (m *subject) checkBatches(ctx context.Context) error {
	backwards := m.rotation(0)
	slices.Reverse(backwards)
	for _, order := range [][]int{m.rotation(0), backwards, {1, 1, 0}} {
		if err := m.repeat(ctx, order); err != nil {
			return fmt.Errorf("a result changed with its batch: %w; carry nothing from one document to the next, and let no map's order reach a result", err)
		}
	}
	return nil
}

func (m *subject) checkConcurrent(ctx context.Context) error {
	errs := make([]error, 4)
	var group sync.WaitGroup
	for worker := range errs {
		group.Go(func() {
			for round := 0; round < 3 && errs[worker] == nil; round++ {
				errs[worker] = m.repeat(ctx, m.rotation(worker+round*len(errs)))
			}
		})
	}
	group.Wait()
	if err := cmp.Or(errs...); err != nil {
		return fmt.Errorf("a result changed when Annotate ran concurrently: %w; keep scratch space in the call or a sync.Pool, and run `go test -race`", err)
	}
	return nil
}

func (m *subject) checkCancel(ctx context.Context) error {
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := m.annotate(cancelled, m.samples...); err == nil || errors.Is(err, errPanic) {
		return errors.Join(errors.New("a cancelled Annotate must return an error; return ctx.Err() between documents"), err)
	}
	midway, cancel := context.WithTimeout(ctx, 200*time.Microsecond)
	defer cancel()
	if _, err := m.annotate(midway, m.samples...); errors.Is(err, errPanic) {
		return err
	}
	if err := m.repeat(ctx, m.rotation(0)); err != nil {
		return fmt.Errorf("after a cancelled call: %w; leave the model as it was when Annotate returns early", err)
	}
	return nil
}

// checkOptionValues opens the model with its defaults spelled out, and with each other choice of each option.
func (s *suite) checkOptionValues(ctx context.Context, model string, base *subject) error {
	spelled := sdk.Values{}
	for _, o := range s.description.Options {
		if o.Default != "" {
			spelled[o.Name] = o.Default
		}
	}
	maps.Copy(spelled, s.options)
	m, err := s.open(ctx, model, spelled)
	if err == nil {
		defer m.close()
		m.alone = base.alone
		err = m.repeat(ctx, m.rotation(0))
	}
	if err != nil {
		return fmt.Errorf("setting each option to its declared default changes the model: %w; read options with their Get method", err)
	}
	for _, o := range s.description.Options {
		choices := o.Choices
		if o.Type == sdk.OptionBool {
			choices = []string{"true", "false"}
		}
		for _, choice := range choices {
			if choice == spelled[o.Name] {
				continue
			}
			values := maps.Clone(s.options)
			values[o.Name] = choice
			// Open may refuse a choice that this model cannot serve.
			if m, err := s.open(ctx, model, values); err == nil {
				err = m.checkSound(ctx)
				m.close()
				if err != nil {
					return fmt.Errorf("with %s=%s: %w", o.Name, choice, err)
				}
			}
		}
	}
	return nil
}

func (m *subject) checkSound(ctx context.Context) error {
	if err := m.annotateAlone(ctx); err != nil {
		return err
	}
	return m.eachResult(m.sound)(ctx)
}

func (m *subject) checkSilence(context.Context) error {
	if slices.ContainsFunc(slices.Concat(m.samples, awkwardSamples(nil)), func(s sample) bool { return m.said.quotes(s.text) }) {
		return errors.New("a log or an error quotes a document, which could be a patient's record; give offsets and counts instead")
	}
	return nil
}

// A transcript holds all that a plugin logged or gave as an error.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(p)
}

func (t *transcript) logger() hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{Level: hclog.Trace, Output: t, JSONFormat: true})
}

// quotes reports whether the transcript holds a few Japanese characters in a row from text.
func (t *transcript) quotes(text string) bool {
	const telling = 4
	t.mutex.Lock()
	defer t.mutex.Unlock()
	// Package rpc leaves this mark where a plugin in another process quoted a document.
	if strings.Contains(t.text.String(), "[text]") {
		return true
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x3040 }) {
		for runes := []rune(run); len(runes) >= telling; runes = runes[1:] {
			if strings.Contains(t.text.String(), string(runes[:telling])) {
				return true
			}
		}
	}
	return false
}
