package medexcrf

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/primer"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func open(t testing.TB, model string, options sdk.Values) sdk.Annotator {
	t.Helper()
	a, err := New().Open(t.Context(), sdk.Config{Model: model, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func annotate(t testing.TB, a sdk.Annotator, doc *sdk.Document) *sdk.Layer {
	t.Helper()
	if err := a.Annotate(t.Context(), []*sdk.Document{doc}); err != nil {
		t.Fatal(err)
	}
	return doc.Layer("findings")
}

// show returns the findings with spaces between them, each followed by these attributes after slashes.
func show(findings *sdk.Layer, attributes ...string) string {
	var shown []string
	for f := range findings.All() {
		values := []string{f.Text()}
		for _, name := range attributes {
			values = append(values, f.String(name))
		}
		shown = append(shown, strings.Join(values, "/"))
	}
	return strings.Join(shown, " ")
}

func marked(t testing.TB, lines ...string) (docs []*sdk.Document) {
	t.Helper()
	for _, line := range lines {
		doc, err := primer.Parse(line)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		docs = append(docs, doc)
	}
	return docs
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// trained returns the path of a job's model.
func trained(t testing.TB, job sdk.Job) string {
	t.Helper()
	model, err := New().Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	if _, err := model.WriteTo(&data); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "test.model", data.String())
}
