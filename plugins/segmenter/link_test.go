package segmenter

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/models"
)

func TestAProgramLinksOnlyTheModelThatItImports(t *testing.T) {
	program := filepath.Join(t.TempDir(), "onemodel")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "./testdata/onemodel").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	linked, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	for name, model := range map[string]string{"fast": models.Fast, "pointwise": models.Pointwise, "neural": models.Neural, "unidic": models.UniDic} {
		// The start of a model holds its checksum.
		if got := strings.Contains(string(linked), model[:64]); got != (name == "fast") {
			t.Errorf("%s is linked: %v", name, got)
		}
	}
}
