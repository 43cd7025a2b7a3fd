//go:build unix

package server

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func (s running) signalPlugin(signal os.Signal) *os.Process {
	s.t.Helper()
	plugins, err := s.Plugins()
	if err == nil {
		err = plugins[0].Signal(signal)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return plugins[0]
}

func TestKilledPluginCostsNoRequest(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile)
	var clients sync.WaitGroup
	halfway := make(chan struct{})
	for client := range 16 {
		clients.Go(func() {
			for i := range 50 {
				if client == 0 && i == 25 {
					close(halfway)
				}
				letter := string(rune('一' + 50*client + i))
				want := fmt.Sprintf(`{"id":"1","text":%q,"characters":[{"start":0,"end":1,"text":%[1]q}]}`+"\n", letter)
				if got := s.post(marks, document(letter)); got.body != want {
					t.Errorf("got %d %s, want %s", got.status, got.body, want)
				}
			}
		})
	}
	<-halfway
	killed := s.signalPlugin(os.Kill)
	clients.Wait()
	if now, err := s.Plugins(); err != nil || now[0].Pid == killed.Pid {
		t.Errorf("after the kill, /healthz gives %v, %v", now, err)
	}
}

func TestPluginThatCannotRestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	install := func() error {
		return os.Symlink(filepath.Join(testprograms.Fakes(t), "kaiseki-fake"), filepath.Join(dir, "kaiseki-fake"))
	}
	if err := install(); err != nil {
		t.Fatal(err)
	}
	cmd := testprograms.Command(t, "serve", marksFile)
	cmd.Env = append(cmd.Env, "KAISEKI_PLUGIN_PATH="+dir)
	s := running{testprograms.Serve(t, cmd), t}
	if err := os.Remove(filepath.Join(dir, "kaiseki-fake")); err != nil {
		t.Fatal(err)
	}
	s.signalPlugin(os.Kill)
	for _, got := range []answer{s.post(marks, document("熱")), s.call("GET", "/healthz", "")} {
		if wantRefusal(t, got, 503, ""); got.header.Get("Retry-After") == "" || !strings.Contains(got.body, "step fake") {
			t.Errorf("want Retry-After and the step's name; got %v %s", got.header, got.body)
		}
	}
	if err := install(); err != nil {
		t.Fatal(err)
	}
	if got := s.call("GET", "/healthz", ""); got.status != http.StatusOK {
		t.Errorf("with the plugin back: %d %s", got.status, got.body)
	}
}

// isRunning reports whether Linux shows a thread that has not stopped: a signal takes a moment to reach them all.
func isRunning(p *os.Process) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", p.Pid))
	return slices.ContainsFunc(threads, func(path string) bool {
		stat, err := os.ReadFile(path)
		return err == nil && !strings.Contains(string(stat), ") T ")
	})
}

func TestOverloadIsRefusedAndStoppedPluginReported(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile)
	plugin := s.signalPlugin(syscall.SIGSTOP)
	for isRunning(plugin) {
		time.Sleep(time.Millisecond)
	}
	const room, excess = 64, 6
	body := document("熱")
	body += strings.Repeat(" ", smallBytes-len(body))
	answers := make(chan answer)
	for range room + excess {
		go func() { answers <- s.post(marks, body) }()
	}
	for range excess {
		got := <-answers
		if wantRefusal(t, got, 429, "busy"); got.header.Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
	}
	if got := s.call("GET", "/healthz", ""); got.status != 503 || !strings.Contains(got.body, "did not answer") {
		t.Errorf("/healthz of a stopped plugin: %d %s", got.status, got.body)
	}
	if err := plugin.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	for range room {
		if got := <-answers; got.status != http.StatusOK {
			t.Errorf("an admitted request got %d %s", got.status, got.body)
		}
	}
}

func TestSlowClientsHoldNobodyUp(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile)
	for range 100 {
		s.open(maxBodyBytes, `{"text":"`)
	}
	// This reply is far more than a socket holds, and is read no further than its first byte.
	long := "[" + strings.Repeat(document(strings.Repeat("a", 1000))+",", 9000) + document("") + "]"
	if _, err := s.open(len(long), long).Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	for _, body := range []string{document("熱"), document(strings.Repeat("熱", smallBytes))} {
		if got := s.post(marks, body); got.status != http.StatusOK {
			t.Errorf("a body of %d bytes got %d %s", len(body), got.status, got.body)
		}
	}
}

func TestPaceEndsATrickleAndSparesASteadyClient(t *testing.T) {
	for bytesPerSecond, want := range map[int]error{1: os.ErrDeadlineExceeded, leastBytesPerSecond: io.EOF} {
		synctest.Test(t, func(t *testing.T) {
			ours, theirs := net.Pipe()
			var client sync.WaitGroup
			client.Go(func() {
				defer theirs.Close()
				for range 60 {
					time.Sleep(time.Second)
					_, _ = theirs.Write(make([]byte, bytesPerSecond)) // it fails once we have given up
				}
				time.Sleep(time.Second)
			})
			var err error
			for c, buffer := (pace{patience: readPatience}), make([]byte, leastBytesPerSecond); err == nil; {
				_, err = c.move(buffer, ours.SetReadDeadline, ours.Read)
			}
			ours.Close()
			if client.Wait(); !errors.Is(err, want) {
				t.Errorf("at %d bytes a second: got %v, want %v", bytesPerSecond, err, want)
			}
		})
	}
}

func TestSIGTERMLetsOpenRequestsFinish(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile)
	body := document("熱")
	conn := s.open(len(body), "", "Expect: 100-continue\r\n")
	replies := bufio.NewReader(conn)
	next := func() answer { return s.read(http.ReadResponse(replies, nil)) }
	if got := next(); got.status != http.StatusContinue {
		t.Fatalf("got %d", got.status)
	}
	if err := s.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	for {
		other, err := net.Dial("tcp", conn.RemoteAddr().String())
		if err != nil {
			break
		}
		other.Close()
		time.Sleep(10 * time.Millisecond)
	}
	fmt.Fprint(conn, body)
	if got := next(); got.status != http.StatusOK || !strings.Contains(got.body, "characters") {
		t.Errorf("got %d %s", got.status, got.body)
	}
	if log, err := s.Wait(); err != nil {
		t.Errorf("the server ended with %v: %s", err, log)
	}
}

func TestRequestsThatWaitShareABatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		b := batcher{idle: 1, annotate: func(_ context.Context, docs ...*sdk.Document) error {
			sizes = append(sizes, len(docs))
			time.Sleep(time.Second)
			return nil
		}}
		gone, leave := context.WithCancel(t.Context())
		leave()
		var clients sync.WaitGroup
		for _, ctx := range append([]context.Context{t.Context(), gone}, slices.Repeat([]context.Context{t.Context()}, 10)...) {
			clients.Go(func() {
				if err := b.do(ctx, []*sdk.Document{{}}, smallBytes/8); !errors.Is(err, ctx.Err()) {
					t.Errorf("got %v, want %v", err, ctx.Err())
				}
			})
			synctest.Wait()
		}
		// The first goes alone and at once. Eight fill a batch, and one of them has left.
		if clients.Wait(); !slices.Equal(sizes, []int{1, 7, 3}) {
			t.Errorf("batches of %v", sizes)
		}
	})
}
