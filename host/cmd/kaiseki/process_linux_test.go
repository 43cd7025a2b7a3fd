package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// A running is a kaiseki process that a test feeds, in a folder that is also its TMPDIR.
type running struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func start(t *testing.T, dir string, args ...string) *running {
	t.Helper()
	r := &running{Cmd: exec.CommandContext(t.Context(), filepath.Join(testprograms.Dir(t), "kaiseki"), args...)}
	r.Dir, r.Env, r.Stderr = dir, []string{"TMPDIR=" + dir, "KAISEKI_PLUGIN_PATH=" + testprograms.Fakes(t)}, &r.stderr
	r.stdin = must(r.StdinPipe())
	r.stdout = bufio.NewReader(must(r.StdoutPipe()))
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	return r
}

// plugins returns the ids of the process's children.
func (r *running) plugins() []int {
	var pids []int
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", r.Process.Pid))) {
		children, _ := os.ReadFile(list) // a thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			pids = append(pids, must(strconv.Atoi(child)))
		}
	}
	return pids
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func hasEnded(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || bytes.Contains(stat, []byte(") Z "))
}

func fakePipeline(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "fake.yaml")
	must(0, os.WriteFile(path, []byte("steps: [{plugin: fake}]"), 0o600))
	return path
}

// shortTempDir is short enough for the plugins' sockets to go into it.
func shortTempDir(t *testing.T) string {
	dir := must(os.MkdirTemp("/tmp", "k")) //nolint:usetesting // t.TempDir has the test's whole name in it
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func TestEachLineIsAnsweredBeforeTheNext(t *testing.T) {
	// A path too long for a socket must not matter.
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	must(0, os.Mkdir(dir, 0o700))
	r := start(t, dir, "run", fakePipeline(t))
	for _, line := range []string{"発熱", "", "咳"} {
		fmt.Fprintln(r.stdin, line)
		if answer := must(r.stdout.ReadString('\n')); !strings.Contains(answer, `"text":"`+line+`","characters"`) {
			t.Errorf("%q got %s", line, answer)
		}
	}
	r.stdin.Close()
	if err := r.Wait(); err != nil {
		t.Errorf("%v: %s", err, &r.stderr)
	}
}

func TestNothingOutlivesTheHost(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			dir := shortTempDir(t)
			output := filepath.Join(dir, "out.jsonl")
			must(0, os.WriteFile(output, []byte("earlier"), 0o600))
			r := start(t, dir, "run", fakePipeline(t), "-o", output)
			// This is more than the pipe and the budget hold, so results have been written by its end.
			must(io.WriteString(r.stdin, strings.Repeat("秘密の病歴\n", 100_000)+"!hang\n"))
			plugins := r.plugins()
			must(0, r.Process.Signal(signal))
			if r.Wait() == nil || len(plugins) != 1 {
				t.Errorf("it ended well, with the plugins %v", plugins)
			}
			eventually(t, "the plugin end", func() bool { return hasEnded(plugins[0]) })
			if left := must(os.ReadDir(dir)); len(left) != 1 || string(must(os.ReadFile(output))) != "earlier" {
				t.Errorf("left %v, or changed the earlier output", left)
			}
		})
	}
}
