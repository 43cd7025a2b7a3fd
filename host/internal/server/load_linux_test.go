package server

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestLongDocumentsKeepNoRequestWaiting(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile, "--workers", "1")
	ctx, cancel := context.WithCancel(t.Context())
	var long sync.WaitGroup
	defer long.Wait()
	defer cancel()
	for range 2 {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+marks, strings.NewReader(document("!hang "+strings.Repeat("熱", 50_000))))
		if err != nil {
			t.Fatal(err)
		}
		long.Go(func() {
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
				t.Errorf("a document that hangs got %s", response.Status)
			}
		})
	}
	// The long ones reach the plugin at some time during these.
	for range 10 {
		if short, health := s.post(marks, document("!slow")), s.call(http.MethodGet, "/healthz", ""); short.status != http.StatusOK || health.status != http.StatusOK {
			t.Fatalf("a short request got %d, and /healthz %d", short.status, health.status)
		}
	}
}

func residentMB(t *testing.T, processes []*os.Process) (total int) {
	t.Helper()
	for _, p := range processes {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
		if err != nil {
			t.Fatal(err)
		}
		_, rest, _ := strings.Cut(string(status), "RssAnon:")
		kib, _ := strconv.Atoi(strings.Fields(rest)[0])
		total += kib >> 10
	}
	return total
}

func TestALongDocumentsMemoryGoesBack(t *testing.T) {
	t.Parallel()
	s := start(t, "tag")
	processes, err := s.Plugins()
	if err != nil {
		t.Fatal(err)
	}
	processes = append(processes, s.Process)
	if got := s.post("/v1/pipelines/tag", document(strings.Repeat("薬を飲んだ。", 200_000))); got.status != http.StatusOK {
		t.Fatalf("got %d", got.status)
	}
	// Go itself would take minutes, and health checks must not keep the memory in use.
	const mostMB = 130
	for deadline := time.Now().Add(time.Minute); residentMB(t, processes) > mostMB; time.Sleep(200 * time.Millisecond) {
		if s.call(http.MethodGet, "/healthz", ""); time.Now().After(deadline) {
			t.Fatalf("the server and its plugin still hold %d MB", residentMB(t, processes))
		}
	}
}
