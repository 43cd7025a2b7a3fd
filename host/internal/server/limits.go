package server

import (
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	maxBodyBytes   = 32 << 20
	maxUploadBytes = 256 << 20
	// A body up to smallBytes shares a batch with others. A longer one fills batches by itself.
	smallBytes = 64 << 10

	// A client may send nothing for readPatience, take nothing for writePatience, and over a
	// whole body fall that far behind leastBytesPerSecond.
	readPatience        = 10 * time.Second
	writePatience       = 30 * time.Second
	leastBytesPerSecond = 64 << 10
)

// A pool bounds the bytes that one kind of request holds at a time.
type pool struct {
	bytes *semaphore.Weighted
	// A request counts as no less than least and no more than most.
	least, most int64
}

// pools keeps the kinds of request apart, so that no number of large ones can shut out the
// small. Each has room for more than its largest request, so neither can one slow client.
type pools struct {
	// bodies holds long bodies, and uploads the page's files, from when they begin to arrive.
	bodies, uploads pool
	// small and large hold requests from analysis until the reply, which is tens of times their size, is sent.
	small, large pool
}

func newPools() pools {
	return pools{
		bodies:  pool{semaphore.NewWeighted(2 * maxBodyBytes), 0, maxBodyBytes},
		uploads: pool{semaphore.NewWeighted(maxUploadBytes + 64<<20), 32 << 20, maxUploadBytes},
		small:   pool{semaphore.NewWeighted(64 * smallBytes), 4 << 10, smallBytes},
		// A long array streams, so it never has more than one document's limit in analysis.
		large: pool{semaphore.NewWeighted(16 << 20), smallBytes, 8 << 20},
	}
}

// A claim is one request's share of a pool.
type claim struct {
	pool
	held int64
}

var errBusy = refuse(http.StatusTooManyRequests, "the server is busy; try again after the seconds in Retry-After")

// grow raises the claim to cover size bytes, or returns errBusy at once.
func (c *claim) grow(size int) error {
	more := min(max(int64(size), c.least), c.most) - c.held
	if !c.bytes.TryAcquire(more) {
		return errBusy
	}
	c.held += more
	return nil
}

func (c *claim) release() {
	c.bytes.Release(c.held)
	c.held = 0
}
