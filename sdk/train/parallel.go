package train

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Parallel calls do for each shard from 0 up to shards, on all cores, and waits. For
// a result that is the same on any machine, fix the number of shards without regard to
// the cores, let each write only its own memory, and sum them afterwards in order.
func Parallel(shards int, do func(shard int)) {
	var next atomic.Int64
	work := func() {
		for shard := int(next.Add(1)) - 1; shard < shards; shard = int(next.Add(1)) - 1 {
			do(shard)
		}
	}
	var group sync.WaitGroup
	for range min(shards, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}
