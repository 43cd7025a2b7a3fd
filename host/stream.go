package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/segmentio/asm/utf8"
	"golang.org/x/sync/semaphore"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// MaxDocumentBytes is the limit on a document's text. A longer one fails, and loses its text.
const MaxDocumentBytes = sdk.MaxDocumentBytes

// A Source yields documents, and then io.EOF. Any other error ends the run.
type Source interface {
	Next() (*sdk.Document, error)
}

// A Sink takes the results, in input order.
type Sink interface {
	Write(*sdk.Document) error
	// Flush is called whenever no further result is ready.
	Flush() error
}

// A batch is documents on their way through the steps.
type batch struct {
	docs   []*sdk.Document
	weight int64
	done   chan error
}

// Stream annotates the source's documents on all cores, in bounded memory. A document that fails
// reaches the sink in its place, with its Error set and no new layers. When Stream returns an
// error, one call of source.Next may still be waiting for input; what that returns is dropped.
func (p *Pipeline) Stream(ctx context.Context, source Source, sink Sink) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	input := newQueue()
	context.AfterFunc(ctx, func() { input.close(ctx.Err()) })
	go input.fill(source)

	// The budget is taken in input order and given back once written. It is enough to keep every step busy.
	width := max(1, p.workers)
	batches := make(chan batch, width*len(p.steps)+1)
	limit := int64(cap(batches)) * largestBatch
	budget := semaphore.NewWeighted(limit)
	var end error
	workers.Go(func() {
		defer close(batches)
		// A batch is cut only when the first step can take it: full under load, and at once when idle.
		firstStep := semaphore.NewWeighted(int64(width))
		for {
			if end = firstStep.Acquire(ctx, 1); end != nil {
				return
			}
			var b batch
			var weight int
			if b.docs, weight, end = input.take(); end != nil {
				return
			}
			b.weight, b.done = min(int64(weight), limit), make(chan error, 1)
			if end = budget.Acquire(ctx, b.weight); end != nil {
				return
			}
			workers.Go(func() {
				slowest, err := p.run(ctx, b.docs, func() { firstStep.Release(1) })
				input.pace(weight, slowest)
				b.done <- err
			})
			select {
			case batches <- b:
			case <-ctx.Done():
			}
		}
	})

	for {
		b, ok, err := await(batches, sink)
		switch {
		case err != nil:
			return err
		case !ok && errors.Is(end, io.EOF):
			return sink.Flush()
		case !ok:
			return errors.Join(end, sink.Flush())
		}
		if err := write(b, sink); err != nil {
			return err
		}
		budget.Release(b.weight)
	}
}

// await receives from c, flushing the sink first if it would have to wait.
func await[T any](c <-chan T, sink Sink) (value T, ok bool, err error) {
	if len(c) == 0 {
		if err := sink.Flush(); err != nil {
			return value, false, err
		}
	}
	value, ok = <-c
	return value, ok, nil
}

func write(b batch, sink Sink) error {
	failure, _, err := await(b.done, sink)
	if err := errors.Join(failure, err); err != nil {
		return err
	}
	for _, d := range b.docs {
		if err := sink.Write(d); err != nil {
			return err
		}
	}
	return nil
}

// run takes one batch through the steps, and calls pastFirst once it has left the first. It returns the slowest step's time.
func (p *Pipeline) run(ctx context.Context, docs []*sdk.Document, pastFirst func()) (slowest time.Duration, err error) {
	pastFirst = sync.OnceFunc(pastFirst)
	defer pastFirst()
	brought := make([][]*sdk.Layer, len(docs))
	for i, d := range docs {
		if err := admit(d); err != nil {
			d.Fail(err)
		}
		brought[i] = slices.Clone(d.Layers())
	}
	for _, s := range p.steps {
		took, err := s.annotate(ctx, docs)
		if err != nil {
			return 0, err
		}
		slowest = max(slowest, took)
		pastFirst()
	}
	for i, d := range docs {
		if d.Error != "" {
			setLayers(d, brought[i])
		}
	}
	return slowest, nil
}

// admit reports a document that no plugin should have to cope with.
func admit(d *sdk.Document) error {
	if size := len(d.Text); size > MaxDocumentBytes {
		d.Text = ""
		d.RemoveLayers()
		return fmt.Errorf("the document has %d bytes, over the limit of %d MiB; split it", size, MaxDocumentBytes>>20)
	}
	if !utf8.Valid(unsafe.Slice(unsafe.StringData(d.Text), len(d.Text))) {
		return errors.New("the text is not valid UTF-8")
	}
	for _, l := range d.Layers() {
		if err := errors.Join(l.Spec().Validate(), l.Validate()); err != nil {
			return err
		}
	}
	return nil
}

func setLayers(d *sdk.Document, layers []*sdk.Layer) {
	d.RemoveLayers()
	for _, l := range layers {
		d.SetLayer(l)
	}
}

// Annotate adds the pipeline's layers to the documents. One that fails has its Error set and no new layers.
func (p *Pipeline) Annotate(ctx context.Context, docs ...*sdk.Document) error {
	return p.Stream(ctx, &sliceSource{docs}, discard{})
}

type sliceSource struct{ docs []*sdk.Document }

func (s *sliceSource) Next() (*sdk.Document, error) {
	if len(s.docs) == 0 {
		return nil, io.EOF
	}
	d := s.docs[0]
	s.docs = s.docs[1:]
	return d, nil
}

type discard struct{}

func (discard) Write(*sdk.Document) error { return nil }
func (discard) Flush() error              { return nil }
