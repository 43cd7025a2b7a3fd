package kaiseki_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kaiseki-nlp/kaiseki/"

func TestImportsRunOneWay(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{.Name}} {{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	var programs []string
	for line := range strings.Lines(strings.ReplaceAll(string(output), module, "")) {
		fields := strings.Fields(line)
		name, path := fields[0], fields[1]
		if name == "main" {
			programs = append(programs, path)
		}
		for _, dependency := range fields[2:] {
			if !mayImport(path, dependency) {
				t.Errorf("%s depends on %s", path, dependency)
			}
		}
	}
	want := []string{"host/cmd/kaiseki"}
	plugins, _ := filepath.Glob("plugins/*/cmd/kaiseki-*")
	for _, plugin := range plugins {
		want = append(want, filepath.ToSlash(plugin))
	}
	if !slices.Equal(programs, want) {
		t.Errorf("the root builds %s, and should build only the host and the plugins: %s", programs, want)
	}
}

func mayImport(path, dependency string) bool {
	from, to := strings.Split(path, "/"), strings.Split(dependency, "/")
	switch to[0] {
	case "host":
		return from[0] == "host"
	case "plugins":
		return from[0] == "plugins" && from[1] == to[1]
	case "gorgonia.org":
		return from[0] != "host" && path != "sdk"
	}
	return true
}

func TestModelsHaveCardsAndRecipesAndFitTheBudget(t *testing.T) {
	models, _ := filepath.Glob("plugins/*/models/*.model")
	var total int64
	for _, model := range models {
		info, err := os.Stat(model)
		if err != nil {
			t.Fatal(err)
		}
		total += info.Size()
		stem := strings.TrimSuffix(model, ".model")
		for path, wanted := range map[string][]string{
			stem + ".md": {"## Data and terms", "## Scores"},
			"pipelines/training/" + filepath.Base(stem) + ".yaml": {"output: ../../" + filepath.ToSlash(model)},
		} {
			content, _ := os.ReadFile(path)
			for _, want := range wanted {
				if !strings.Contains(string(content), want) {
					t.Errorf("%s lacks %q", path, want)
				}
			}
		}
	}
	if len(models) == 0 || total > 100<<20 {
		t.Errorf("%d models weigh %d MiB; the budget is 100", len(models), total>>20)
	}
}
