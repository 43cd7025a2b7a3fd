package host

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A batch is full at a weight that takes the slowest step about batchTime. Waking a plugin costs
// a fixed amount, so a quick pipeline wants large batches; a slow one shares small ones better among the cores.
const (
	smallestBatch, largestBatch = 16 << 10, 512 << 10
	batchTime                   = 80 * time.Millisecond
)

// weight is what a document counts for in a batch and in the budget: about its size as input.
func weight(d *sdk.Document) int {
	const perDocument, perSpan = 32, 4
	n := perDocument + len(d.ID) + len(d.Text)
	for _, field := range d.Meta {
		switch value := field.Value.(type) {
		case string:
			n += len(value)
		case json.RawMessage:
			n += len(value)
		}
		n += perDocument
	}
	for _, l := range d.Layers() {
		n += perSpan * l.Len()
	}
	return n
}

// A queue gathers the documents that have been read into the next batch.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	docs    []*sdk.Document
	weight  int
	full    int
	// end says why no more will come: io.EOF, the source's error, or the stream's.
	end error
}

func newQueue() *queue {
	q := &queue{full: smallestBatch}
	q.changed.L = &q.mu
	return q
}

// fill reads from source until it or the queue ends, waiting whenever a full batch has not been taken.
func (q *queue) fill(source Source) {
	for {
		d, err := source.Next()
		if err != nil {
			q.close(err)
			return
		}
		if !q.add(d) {
			return
		}
	}
}

func (q *queue) add(d *sdk.Document) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.docs, q.weight = append(q.docs, d), q.weight+weight(d)
	if len(q.docs) == 1 {
		q.changed.Broadcast()
	}
	for q.weight >= q.full && q.end == nil {
		q.changed.Wait()
	}
	return q.end == nil
}

// pace learns from a batch of that weight how much a full one should hold.
func (q *queue) pace(weight int, took time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	// A small batch says more about the fixed cost than about the speed.
	if weight >= smallestBatch {
		q.full = int(min(max(float64(weight)*float64(batchTime)/float64(took+1), smallestBatch), largestBatch))
		q.changed.Broadcast()
	}
}

func (q *queue) close(end error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.end == nil {
		q.end = end
	}
	q.changed.Broadcast()
}

// take waits for a document and returns all that there are, or the queue's end once it is empty.
func (q *queue) take() (docs []*sdk.Document, weight int, end error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.docs) == 0 && q.end == nil {
		q.changed.Wait()
	}
	if len(q.docs) == 0 {
		return nil, 0, q.end
	}
	docs, weight = q.docs, q.weight
	q.docs, q.weight = make([]*sdk.Document, 0, len(docs)), 0
	q.changed.Broadcast()
	return docs, weight, nil
}
