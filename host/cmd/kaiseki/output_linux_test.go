package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// waitsIn reports whether a thread of the process is blocked in a kernel function with one of these words in its name.
func (r *running) waitsIn(words ...string) bool {
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/wchan", r.Process.Pid))) {
		function, _ := os.ReadFile(path) // a thread may have ended
		for _, word := range words {
			if strings.Contains(string(function), word) {
				return true
			}
		}
	}
	return false
}

func TestASignalEndsARunThatWaitsOnAPipe(t *testing.T) {
	dir := shortTempDir(t)
	must(0, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	must(0, os.WriteFile(filepath.Join(dir, "long.txt"), []byte(strings.Repeat("発熱\n", 100_000)), 0o600))
	for name, args := range map[string]string{
		"no reader":        "convert long.txt -o pipe",
		"no writer":        "convert pipe",
		"a stalled reader": "convert long.txt",
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, dir, strings.Fields(args)...)
			// Where the kernel does not say what a thread waits for, the signal comes a little later.
			polls := 0
			eventually(t, "it wait", func() bool { polls++; return polls > 200 || r.waitsIn("partner", "fifo", "pipe_w") })
			must(0, r.Process.Signal(syscall.SIGTERM))
			eventually(t, "it end", func() bool { return hasEnded(r.Process.Pid) })
			if err := r.Wait(); err == nil || !strings.Contains(r.stderr.String(), "interrupted") {
				t.Errorf("it ended with %v: %s", err, &r.stderr)
			}
		})
	}
}

func TestAKilledRunLeavesNoFolder(t *testing.T) {
	dir := shortTempDir(t)
	r := start(t, dir, "convert", "--to", "brat", "-o", "annotated")
	// This is more than the pipe and the budget hold, so documents have been written by its end.
	must(io.WriteString(r.stdin, strings.Repeat(strings.Repeat("秘密の病歴", 100)+"\n", 5000)))
	must(0, r.Process.Kill())
	if _ = r.Wait(); len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("it left %v", must(os.ReadDir(dir)))
	}
}

func TestWhatIsReplacedKeepsItsOwner(t *testing.T) {
	dir := shortTempDir(t)
	file, folder := filepath.Join(dir, "out.jsonl"), filepath.Join(dir, "annotated")
	must(0, os.WriteFile(file, nil, 0o640))
	must(0, os.Mkdir(folder, 0o750))
	for path, to := range map[string]string{file: "jsonl", folder: "brat"} {
		if os.Chown(path, 1234, 5678) != nil {
			t.Skip("only root can give a file away")
		}
		before := must(os.Stat(path))
		r := start(t, dir, "convert", "--to", to, "-o", path)
		fmt.Fprintln(r.stdin, "発熱")
		r.stdin.Close()
		must(0, r.Wait())
		after := must(os.Stat(path))
		if stat := after.Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 || after.Mode() != before.Mode() {
			t.Errorf("%s is now %d:%d %v", to, stat.Uid, stat.Gid, after.Mode())
		}
	}
	if len(must(os.ReadFile(file))) == 0 || len(must(os.ReadDir(folder))) < 2 {
		t.Error("an output is empty")
	}
}
