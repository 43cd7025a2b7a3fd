package pipelines_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/marked"
)

// labels has the values of each attribute of each layer. A trainer takes its labels from the corpus, so a misspelt one
// would become a class of the model.
var labels = map[string]map[string][]string{
	"findings": {
		"certainty": {"positive", "negative", "suspected", "general"},
		"subject":   {"patient", "family", "other"},
		"time":      {"present", "past"},
	},
	"drugs": {"status": {"given", "stopped", "planned", "other"}},
}

func TestTrainingNotesUseOnlyKnownLabels(t *testing.T) {
	paths, err := filepath.Glob("training/*/*.marked")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files, error %v", len(paths), err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var parser marked.Parser
		for i, line := range strings.Split(string(data), "\n") {
			doc, err := parser.Line(strings.TrimSuffix(line, "\r"))
			if err != nil {
				t.Errorf("%s:%d: %v", path, i+1, err)
			} else if doc != nil {
				for _, fault := range faults(doc) {
					t.Errorf("%s:%d: %s", path, i+1, fault)
				}
			}
		}
	}
}

func faults(doc *sdk.Document) []string {
	var found []string
	for _, layer := range doc.Layers() {
		attributes, ok := labels[layer.Name()]
		if !ok {
			found = append(found, "unknown layer "+layer.Name())
		}
		for span := range layer.All() {
			for _, attribute := range layer.Spec().Attributes {
				if value := span.String(attribute.Name); !slices.Contains(attributes[attribute.Name], value) {
					found = append(found, span.Text()+" has "+attribute.Name+"="+value)
				}
			}
			for _, link := range span.Links() {
				isKnown := link.Role == "reaction" || link.Role == "indication"
				if !isKnown || layer.Name() != "drugs" || !slices.Contains(doc.Layer("findings").Ranges(), link.Range) {
					found = append(found, span.Text()+" has a stray link "+link.Role)
				}
			}
		}
	}
	return found
}
