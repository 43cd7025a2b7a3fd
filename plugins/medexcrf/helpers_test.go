package medexcrf

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/marked"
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
			if a, _ := findings.Spec().Attribute(name); a.Type == sdk.List {
				values = append(values, strings.Join(f.List(name), ","))
			} else {
				values = append(values, f.String(name))
			}
		}
		shown = append(shown, strings.Join(values, "/"))
	}
	return strings.Join(shown, " ")
}

const marks = `@layer [] findings certainty=positive subject=patient time=present
@code n certainty=negative
@code s certainty=suspected
@code g certainty=general
@code f subject=family
@code o subject=other
@code p time=past
`

// labelled returns a document for each line, whose findings are marked as in the training text.
func labelled(t testing.TB, lines ...string) []*sdk.Document {
	t.Helper()
	docs, err := marked.Parse(marks + strings.Join(lines, "\n"))
	if err != nil {
		t.Fatal(err)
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
