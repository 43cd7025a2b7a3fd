package cli

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// runAsBatch tells the kernel that a thread which wakes, here or in a plugin started later, need not
// interrupt one that is at work. On few cores, Go's own timers otherwise cost a tenth of a run.
func runAsBatch() {
	threads, _ := os.ReadDir("/proc/self/task") // it is only a hint
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
			attr.Policy = unix.SCHED_BATCH
			_ = unix.SchedSetAttr(id, attr, 0)
		}
	}
}
