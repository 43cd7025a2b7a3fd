package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// readAll returns the documents before the end or an error, and the notes.
func readAll(inputs []string, o stream.ReadOptions) (docs []*sdk.Document, notes string, err error) {
	in, err := Open(inputs, o)
	if err != nil {
		return nil, "", err
	}
	defer in.Close()
	for {
		d, err := in.Next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return docs, strings.Join(in.Notes(), "\n"), err
		}
		docs = append(docs, d)
	}
}

func read(t testing.TB, from, data string) []*sdk.Document {
	t.Helper()
	docs, _, err := readAll(nil, stream.ReadOptions{From: from, Stdin: strings.NewReader(data)})
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

func writeWith(t testing.TB, o stream.WriteOptions, docs ...*sdk.Document) string {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(&out, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range docs {
		if err := w.Write(d); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func write(t testing.TB, to string, docs ...*sdk.Document) string {
	t.Helper()
	return writeWith(t, stream.WriteOptions{To: to}, docs...)
}

// folder makes a folder of files, given as pairs of name and content.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(files[i+1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func contains(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

// canonical returns d as indented JSON with its keys sorted.
func canonical(t testing.TB, d *sdk.Document) string {
	t.Helper()
	var value any
	if err := json.Unmarshal(jsonl.Append(nil, d), &value); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.MarshalIndent(value, "", " ")
	return string(sorted)
}
