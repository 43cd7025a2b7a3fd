package rpc

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// reserveBytes is never touched, so it takes no memory itself.
	reserveBytes = 40 << 20
	// A process may keep keptBytes for good. Every trimEvery it gives back what it holds unused beyond that.
	keptBytes = 64 << 20
	trimEvery = 5 * time.Second
)

// Headroom tunes the garbage collector for a process that streams documents, until release is called.
//
// The collector waits for about thirteen megabytes and a third of what is alive. By Go's own rule it would
// run after every few batches, and a large scratch space would be doubled. The memory that a long
// document took goes back to the system within seconds, where Go would keep it for many minutes.
func Headroom() (release func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	ctx, stop := context.WithCancel(context.Background())
	go trim(ctx)
	reserve, before := make([]byte, reserveBytes), debug.SetGCPercent(33)
	return func() {
		stop()
		debug.SetGCPercent(before)
		runtime.KeepAlive(reserve)
	}
}

// trim gives unused memory back to the system while the process works, and for a little while after.
func trim(ctx context.Context) {
	const ticksAfterWork = 4
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	ticks := time.Tick(trimEvery)
	var allocated uint64
	for left := 0; ; left-- {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(samples)
		if now := samples[0].Value.Uint64(); now-allocated > 1<<20 {
			allocated, left = now, ticksAfterWork
		}
		if held := samples[1].Value.Uint64() - samples[2].Value.Uint64(); left > 0 && held > reserveBytes+keptBytes {
			// Scratch space in a sync.Pool outlives one collection, and FreeOSMemory makes the second.
			runtime.GC()
			debug.FreeOSMemory()
		}
	}
}
