package server

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

const (
	marksFile = "testdata/marks.yaml"
	marks     = "/v1/pipelines/marks"
)

// A running is a real kaiseki serve, with the test that it belongs to.
type running struct {
	*testprograms.Server
	t *testing.T
}

func start(t *testing.T, args ...string) running {
	t.Helper()
	return running{testprograms.Serve(t, testprograms.Command(t, append([]string{"serve"}, args...)...)), t}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// call sends a request with headers given as names and values in turn. Any goroutine may use it.
func (s running) call(method, path, body string, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Error(err)
		return answer{}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return s.read(http.DefaultClient.Do(request))
}

func (s running) read(response *http.Response, err error) answer {
	s.t.Helper()
	if err != nil {
		s.t.Error(err)
		return answer{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Error(err)
	}
	return answer{response.StatusCode, response.Header, string(body)}
}

func (s running) post(path, body string, headers ...string) answer {
	s.t.Helper()
	return s.call(http.MethodPost, path, body, headers...)
}

// open sends a request that promises size bytes, with only the first of them.
func (s running) open(size int, first string, headers ...string) net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n%s", marks, strings.Join(headers, ""), size, first)
	if err != nil {
		s.t.Fatal(err)
	}
	return conn
}

// wantRefusal checks that a is an error in JSON with that status, which mentions hint.
func wantRefusal(t *testing.T, a answer, status int, hint string) {
	t.Helper()
	var reason struct{ Error string }
	err := json.Unmarshal([]byte(a.body), &reason)
	if err != nil || a.status != status || a.header.Get("Content-Type") != jsonType || !strings.Contains(reason.Error, hint) {
		t.Errorf("got %d %.200s, want %d with an error that mentions %q", a.status, a.body, status, hint)
	}
}

func document(text string) string { return fmt.Sprintf(`{"text":%q}`, text) }

func writeFile(t *testing.T, path, contents string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
