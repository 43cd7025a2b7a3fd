// Package sdktest checks that a plugin does all that the host relies on:
//
//	func TestConformance(t *testing.T) { sdktest.Run(t, New()) }
//
// It opens each built-in model and trains each variant. Layers that a model needs are
// made up from its declaration, so the suite checks conduct and never accuracy.
// `kaiseki plugins test` runs the same suite on an executable.
package sdktest

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"testing"
	"time"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Run reports each check as a subtest of t.
func Run(t *testing.T, plugin sdk.Plugin, options ...Option) {
	t.Helper()
	Check(t.Context(), plugin, func(r Result) {
		t.Run(r.Name, func(t *testing.T) {
			if r.Err != nil {
				t.Error(r.Err)
			} else if r.Skipped != "" {
				t.Skip(r.Skipped)
			}
		})
	}, options...)
}

// A Result is the outcome of one check.
type Result struct {
	// Name is the check, after the model or variant that it was run on: "pointwise/span bounds".
	Name string
	// Err says what is wrong and what to change. It is nil for a check that passed or was skipped.
	Err error
	// Skipped says why the check could not be made.
	Skipped string
}

// Check runs the suite outside a test, and reports each result as it comes. It stops when ctx is done.
func Check(ctx context.Context, plugin sdk.Plugin, report func(Result), options ...Option) {
	s := &suite{plugin: plugin, report: report, patience: 2 * time.Minute, options: sdk.Values{}, trainOptions: sdk.Values{}}
	for _, option := range options {
		option(s)
	}
	if !s.check(ctx, "description", s.describe) {
		return
	}
	for i, model := range s.modelsToOpen() {
		s.checkModel(ctx, model, i == 0)
	}
	for _, variant := range s.description.Variants {
		s.checkVariant(ctx, variant)
	}
}

// An Option adjusts the suite to a plugin.
type Option func(*suite)

// Model checks this model, a built-in one's name or a file's absolute path, in place of every built-in one. It may be repeated.
func Model(model string) Option { return func(s *suite) { s.models = append(s.models, model) } }

// Set gives an option to every model that the suite opens.
func Set(name, value string) Option { return func(s *suite) { s.options[name] = value } }

// TrainSet gives an option to every variant that declares it. Without it, the suite trains for two epochs with the defaults.
func TrainSet(name, value string) Option { return func(s *suite) { s.trainOptions[name] = value } }

// Texts adds texts to the suite's own. Give some in which the plugin finds something.
func Texts(texts ...string) Option { return func(s *suite) { s.texts = append(s.texts, texts...) } }

// Corpus gives a few labelled documents to train on, whose texts are also annotated. Without
// it, the suite has its own for the built-in layers, and labels any other with the plugin's first model.
func Corpus(docs []*sdk.Document) Option {
	return func(s *suite) {
		s.corpus = append(s.corpus, docs...)
		for _, doc := range docs[:min(len(docs), 20)] {
			s.texts = append(s.texts, doc.Text)
		}
	}
}

type suite struct {
	plugin      sdk.Plugin
	description sdk.Description
	report      func(Result)
	// patience is how long one check may take before it counts as hung.
	patience time.Duration

	models, texts         []string
	options, trainOptions sdk.Values
	corpus                []*sdk.Document
}

func (s *suite) modelsToOpen() []string {
	if len(s.models) > 0 {
		return s.models
	}
	var models []string
	for _, m := range s.description.Models {
		models = append(models, m.Name)
	}
	if len(models) == 0 && len(s.description.Variants) == 0 {
		return []string{""}
	}
	return models
}

// A skip is the error of a check that cannot be made.
type skip string

func (s skip) Error() string { return string(s) }

// check runs one check, reports it, and says whether it passed.
func (s *suite) check(ctx context.Context, name string, run func(context.Context) error) bool {
	if ctx.Err() != nil {
		return false
	}
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- guard(func() error { return run(limited) }) }()
	var err error
	select {
	case err = <-done:
	case <-time.After(s.patience):
		err = fmt.Errorf("the plugin did not answer in %v; look for an endless loop, or a lock that is never released", s.patience)
	case <-ctx.Done():
		return false
	}
	if reason, ok := errors.AsType[skip](err); ok {
		s.report(Result{Name: name, Skipped: string(reason)})
	} else {
		s.report(Result{Name: name, Err: err})
	}
	return err == nil
}

var errPanic = errors.New("the plugin panicked")

func guard(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%w: %v; return an error instead\n%s", errPanic, value, debug.Stack())
		}
	}()
	return call()
}
