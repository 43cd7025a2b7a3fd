package testprograms

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// A Server is a running kaiseki serve.
type Server struct {
	// URL has no slash at its end.
	URL     string
	Process *os.Process
	// Wait waits for the server to end, and returns all that it wrote to standard error.
	Wait func() (string, error)
}

var servingAt = regexp.MustCompile(`serving at (\S+)/`)

// StartServer starts a command that runs kaiseki serve, and waits until it listens.
func StartServer(cmd *exec.Cmd) (*Server, error) {
	pipe, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var log strings.Builder
	stderr := io.TeeReader(pipe, &log)
	s := &Server{Process: cmd.Process}
	for lines := bufio.NewScanner(stderr); s.URL == "" && lines.Scan(); {
		if match := servingAt.FindStringSubmatch(lines.Text()); match != nil {
			s.URL = match[1]
		}
	}
	s.Wait = sync.OnceValues(func() (string, error) {
		_, _ = io.Copy(io.Discard, stderr) // it ends with the process
		return log.String(), cmd.Wait()
	})
	if s.URL == "" {
		said, err := s.Wait()
		return nil, fmt.Errorf("kaiseki serve ended (%w): %s", err, said)
	}
	go s.Wait() //nolint:errcheck // this keeps the pipe from filling; Stop reports the outcome
	return s, nil
}

// Command returns a kaiseki command that finds the misbehaving plugins as well as ours.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(Dir(t), "kaiseki"), args...)
	cmd.Env = append(os.Environ(), "KAISEKI_PLUGIN_PATH="+Fakes(t), "KAISEKI_TOKEN=")
	return cmd
}

// Serve runs a command from [Command] on a free port of loopback, until the test ends.
func Serve(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	cmd.Args = append(cmd.Args, "--listen", "127.0.0.1:0")
	s, err := StartServer(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.Process.Kill() // the test may have stopped it
		_, _ = s.Wait()
	})
	return s
}

// Stop sends SIGTERM, and waits.
func (s *Server) Stop() (string, error) {
	if err := s.Process.Signal(syscall.SIGTERM); err != nil {
		return "", err
	}
	return s.Wait()
}

// Plugins returns the processes that /healthz lists.
func (s *Server) Plugins() ([]*os.Process, error) {
	response, err := http.Get(s.URL + "/healthz")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("/healthz answered %s", response.Status)
	}
	var health struct {
		Pipelines []struct{ Steps []struct{ PID int } }
	}
	if err := json.NewDecoder(response.Body).Decode(&health); err != nil {
		return nil, err
	}
	var processes []*os.Process
	for _, pipeline := range health.Pipelines {
		for _, step := range pipeline.Steps {
			process, err := os.FindProcess(step.PID)
			if err != nil {
				return nil, err
			}
			processes = append(processes, process)
		}
	}
	return processes, nil
}
