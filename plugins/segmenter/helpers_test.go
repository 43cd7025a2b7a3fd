package segmenter

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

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

func analyze(t testing.TB, a sdk.Annotator, text string) *sdk.Document {
	t.Helper()
	doc := &sdk.Document{Text: text}
	if err := a.Annotate(t.Context(), []*sdk.Document{doc}); err != nil {
		t.Fatal(err)
	}
	return doc
}

// show returns a document's tokens with bars between them, each followed by these attributes after slashes.
func show(doc *sdk.Document, attributes ...string) string {
	var words []string
	for token := range doc.Layer("tokens").All() {
		word := token.Text()
		for _, name := range attributes {
			word += "/" + token.String(name)
		}
		words = append(words, word)
	}
	return strings.Join(words, "|")
}

// hasWord reports whether a stretch of what show returned is made of whole tokens.
func hasWord(shown, word string) bool { return strings.Contains("|"+shown+"|", "|"+word+"|") }

// annotated is the reverse of show.
func annotated(shown string, attributes ...string) *sdk.Document {
	var words [][]string
	doc := &sdk.Document{}
	for word := range strings.SplitSeq(shown, "|") {
		words = append(words, strings.Split(word, "/"))
		doc.Text += words[len(words)-1][0]
	}
	tokens, at := doc.NewLayer(sdk.LayerSpec{Name: "tokens"}), 0
	for _, word := range words {
		token := tokens.Add(at, at+len(word[0]))
		for i, value := range word[1:] {
			token.SetString(attributes[i], value)
		}
		at = token.End
	}
	return doc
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
	model, err := New().(sdk.Trainer).Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	if _, err := model.WriteTo(&data); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "test.model", data.String())
}
