// Package supervisor finds plugins and keeps one running for each step of a pipeline,
// so that a plugin's fault costs at most the document that caused it.
package supervisor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

const (
	// strikes is how often a document may end the plugin, alone, before it is given up.
	strikes = 3
	// idleStarts is how many starts in a row may get nothing done.
	idleStarts = 5
	// A batch gets the step's timeout, and as much again for every timeoutBytes of text.
	timeoutBytes = 64 << 10
	// Loading a model may take this long even when the step's timeout is shorter.
	leastOpenTimeout = time.Minute
)

// ErrPinned says that a plugin's executable is not the one that its step pins.
var ErrPinned = errors.New("the plugin is not the pinned build")

// A Step is one plugin with one model. Set its fields, then call Launch and Open. It is then safe for concurrent use.
type Step struct {
	Command rpc.Command
	// SHA256, if not empty, is checked before every start.
	SHA256  string
	Timeout time.Duration

	config sdk.Config
	// isolation is shared by whole batches. After a crash it is held alone, so that the next crash has only one document to blame.
	isolation sync.RWMutex

	mu        sync.Mutex
	client    *rpc.Client
	annotator sdk.Annotator // nil until client has the model open
	idle      int           // starts since the last progress
	lastCause error
	closed    bool
}

// Launch starts the plugin for the first time.
func (s *Step) Launch(ctx context.Context) (sdk.Description, error) {
	err := s.launch(ctx)
	for IsCrash(err) && s.idle < idleStarts {
		err = s.launch(ctx)
	}
	if IsCrash(err) {
		err = neverWorked(err)
	}
	if err != nil {
		return sdk.Description{}, err
	}
	return s.client.Describe(), nil
}

// Open loads the model, now and after every restart. The annotator is only for asking about it.
func (s *Step) Open(ctx context.Context, config sdk.Config) (sdk.Annotator, error) {
	s.config = config
	err := s.open(ctx)
	if !IsCrash(err) {
		return s.annotator, err
	}
	s.lastCause = err
	_, annotator, err := s.running(ctx)
	return annotator, err
}

func (s *Step) launch(ctx context.Context) (err error) {
	s.idle++
	if s.SHA256 != "" && s.Command.Plugin != nil {
		return fmt.Errorf("%w: it is part of this program, and has no executable to check; remove the pin", ErrPinned)
	}
	if s.SHA256 != "" {
		digest, err := SHA256(s.Command.Path)
		if err != nil {
			return err
		}
		if !strings.EqualFold(digest, s.SHA256) {
			return fmt.Errorf("%w: the sha256 of %s is %s; install the pinned build, or update the pin", ErrPinned, s.Command.Path, digest)
		}
	}
	s.client, err = rpc.Launch(ctx, s.Command)
	return err
}

func (s *Step) open(ctx context.Context) (err error) {
	limit := max(s.Timeout, leastOpenTimeout)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s.annotator, err = s.client.Open(ctx, s.config)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("its model did not load within %v; raise the step's timeout", limit)
	}
	return err
}

// IsCrash reports whether err comes of a plugin's crash, panic or timeout.
func IsCrash(err error) bool {
	_, ok := errors.AsType[*rpc.CrashError](err)
	return ok
}

// A stopError ends the run, where any other error costs at most a document.
type stopError struct{ error }

func (e stopError) Unwrap() error { return e.error }

func neverWorked(cause error) error {
	return stopError{fmt.Errorf("the plugin was started %d times in a row and got nothing done; the last time, %w", idleStarts, cause)}
}

// running returns the plugin, after restarting it if need be.
func (s *Step) running(ctx context.Context) (*rpc.Client, sdk.Annotator, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.annotator == nil || s.client.Exited() {
		if s.annotator != nil {
			s.lastCause = errors.New("its process ended while it was idle")
		}
		s.stop()
		switch {
		case s.closed:
			return nil, nil, stopError{errors.New("the pipeline is closed")}
		case ctx.Err() != nil:
			return nil, nil, stopError{ctx.Err()}
		case s.idle >= idleStarts:
			s.idle = 0 // a later run, as in a server, gets its own starts
			return nil, nil, neverWorked(s.lastCause)
		}
		if err := s.restart(ctx); err != nil {
			s.lastCause = err
			s.stop()
		}
	}
	return s.client, s.annotator, nil
}

func (s *Step) restart(ctx context.Context) error {
	if err := s.launch(ctx); err != nil {
		return err
	}
	if err := s.open(ctx); err != nil || s.idle < idleStarts {
		return err
	}
	// The last start gets a harmless document, which tells a run of bad documents from a plugin that cannot work at all.
	probe := &sdk.Document{Text: "確認する。"}
	needs, _ := s.annotator.Layers()
	for _, spec := range needs {
		probe.NewLayer(spec)
	}
	if err := s.call(ctx, s.annotator, []*sdk.Document{probe}); IsCrash(err) {
		return err
	}
	s.idle = 0
	return nil
}

func (s *Step) stop() {
	if s.client != nil {
		s.client.Close()
	}
	s.client, s.annotator = nil, nil
}

// call annotates within the timeout, and reports passing it as a crash.
func (s *Step) call(ctx context.Context, annotator sdk.Annotator, docs []*sdk.Document) error {
	size := 0
	for _, d := range docs {
		size += len(d.Text)
	}
	limit := min(s.Timeout.Seconds()*(1+float64(size)/timeoutBytes), 1e9)
	// The deadline is not sent on, or the plugin could answer it first with an error of its own.
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	defer time.AfterFunc(time.Duration(limit*float64(time.Second)), cancel).Stop()
	err := annotator.Annotate(timed, docs)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return stopError{ctx.Err()}
	case timed.Err() != nil:
		return &rpc.CrashError{Cause: fmt.Sprintf("it passed its timeout of %v", s.Timeout)}
	}
	return err
}

// try annotates once, and after a crash leaves the plugin to be restarted.
func (s *Step) try(ctx context.Context, docs []*sdk.Document) error {
	client, annotator, err := s.running(ctx)
	if err != nil {
		return err
	}
	err = s.call(ctx, annotator, docs)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !IsCrash(err) {
		s.idle = 0
	} else if s.client == client {
		s.Command.Logger.Warn("restarting the plugin", "cause", err.Error())
		s.lastCause = err
		s.stop()
	}
	return err
}

// Annotate annotates or fails each document. An error means that the run cannot go on.
func (s *Step) Annotate(ctx context.Context, docs []*sdk.Document) error {
	s.isolation.RLock()
	err := s.try(ctx, docs)
	s.isolation.RUnlock()
	switch {
	case err == nil || errors.As(err, new(stopError)):
		return err
	case IsCrash(err):
		return s.annotateAlone(ctx, docs)
	case len(docs) == 1:
		docs[0].Fail(err)
		return nil
	}
	for i := range docs {
		if err := s.Annotate(ctx, docs[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

// annotateAlone tries each document with nothing else at work in the plugin.
func (s *Step) annotateAlone(ctx context.Context, docs []*sdk.Document) error {
	s.isolation.Lock()
	defer s.isolation.Unlock()
	for i, d := range docs {
		err := s.try(ctx, docs[i:i+1])
		for strike := 1; IsCrash(err) && strike < strikes; strike++ {
			err = s.try(ctx, docs[i:i+1])
		}
		switch {
		case errors.As(err, new(stopError)):
			return err
		case IsCrash(err):
			d.Fail(fmt.Errorf("the document stopped the plugin %d times: %w", strikes, err))
		case err != nil:
			d.Fail(err)
		}
	}
	return nil
}

// PID returns the id of the plugin's process, after restarting it if it has ended.
func (s *Step) PID(ctx context.Context) (int, error) {
	client, _, err := s.running(ctx)
	if err != nil {
		return 0, err
	}
	return client.PID(), nil
}

// Close ends the plugin for good.
func (s *Step) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.stop()
}
