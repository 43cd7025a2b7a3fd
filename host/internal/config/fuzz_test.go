package config

import (
	"os"
	"path/filepath"
	"testing"
)

// FuzzRead holds that any file is either a usable pipeline or has mistakes, each with a place.
func FuzzRead(f *testing.F) {
	f.Add("steps:\n  - &a {plugin: x, options: {a: 1}, env: [A], timeout: 1s}\n  - *a\ntests: [{text: t, expect: {l: [{links: {ga: t}}]}}]\n")
	f.Add("plugin: x\ntrain: [{files: [a], prepare: p, set: [a.b=c]}, b]\n---\n")
	f.Add("&a [*a]")
	path := filepath.Join(f.TempDir(), "fuzz.yaml")
	f.Fuzz(func(t *testing.T, source string) {
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		var mistakes Mistakes
		if p := ReadPipeline(Value{Text: path}, nil, &mistakes); len(p.Steps) == 0 && len(mistakes) == 0 {
			t.Error("no step and no mistake")
		}
		ReadRecipe(path, &mistakes)
		for _, m := range mistakes {
			if m.Place.File == "" {
				t.Errorf("no place: %s", m.Message)
			}
		}
	})
}
