package server

import (
	"context"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A batcher gathers the small requests that arrive while its workers are busy.
// It never waits to fill a batch, so a lone request goes at once.
type batcher struct {
	annotate func(context.Context, ...*sdk.Document) error

	mu      sync.Mutex
	idle    int // workers that could start
	waiting []*job
}

type job struct {
	docs []*sdk.Document
	size int
	// wanted reports whether the client is still there.
	wanted func() bool
	done   chan error
}

// do annotates docs, which came in size bytes, or leaves them alone if ctx ends before their turn.
func (b *batcher) do(ctx context.Context, docs []*sdk.Document, size int) error {
	j := &job{docs: docs, size: size, wanted: func() bool { return ctx.Err() == nil }, done: make(chan error, 1)}
	b.mu.Lock()
	b.waiting = append(b.waiting, j)
	if b.idle > 0 {
		b.idle--
		go b.work()
	}
	b.mu.Unlock()
	if err := <-j.done; err != nil {
		return err
	}
	return ctx.Err()
}

func (b *batcher) work() {
	for jobs := b.take(); len(jobs) > 0; jobs = b.take() {
		var docs []*sdk.Document
		for _, j := range jobs {
			if j.wanted() {
				docs = append(docs, j.docs...)
			}
		}
		// One client's leaving must not cancel the batch that it shares.
		err := b.annotate(context.Background(), docs...)
		for _, j := range jobs {
			j.done <- err
		}
	}
}

// take returns the next batch's jobs. With none, the worker counts as idle again.
func (b *batcher) take() []*job {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := 0
	for size := 0; n < len(b.waiting) && size < smallBytes; n++ {
		size += b.waiting[n].size
	}
	if n == 0 {
		b.idle++
	}
	jobs := slices.Clone(b.waiting[:n])
	b.waiting = slices.Delete(b.waiting, 0, n)
	return jobs
}
