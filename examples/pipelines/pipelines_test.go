package pipelines_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

func TestEachBuiltinModelHasAPipelineThatPassesItsTests(t *testing.T) {
	models, _ := filepath.Glob("../../plugins/*/models/*.model")
	if len(models) == 0 {
		t.Fatal("found no built-in model")
	}
	for _, path := range models {
		model := strings.TrimSuffix(filepath.Base(path), ".model")
		t.Run(model, func(t *testing.T) {
			pipeline, err := os.ReadFile(model + ".yaml")
			if err != nil || !strings.Contains(string(pipeline), "model: "+model+"\n") || !strings.Contains(string(pipeline), "\ntests:\n") {
				t.Fatalf("want a pipeline that names the model and has tests; got %q, %v", pipeline, err)
			}
			if output, err := exec.Command(filepath.Join(testprograms.Dir(t), "kaiseki"), "check", model+".yaml").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
