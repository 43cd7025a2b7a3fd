// Package testprograms builds the real programs for the tests that run them.
package testprograms

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Root returns the repository's root folder.
func Root() string { return root }

// NeedData returns the path of a file or folder in data/, and skips the test if it is not there.
func NeedData(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("data/%s is missing; see docs/training.md", name)
	}
	return path
}

// root is found before any test can leave its package's folder.
var root = func() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	return ""
}()

var (
	product = sync.OnceValues(func() (string, error) { return build("product", "./...") })
	fakes   = sync.OnceValues(func() (string, error) {
		return build("fakes", "./sdk/rpc/testdata/kaiseki-fake", "./sdk/rpc/testdata/kaiseki-raw")
	})
)

// Dir returns a folder that holds kaiseki and its plugins, built from this checkout.
func Dir(t testing.TB) string {
	t.Helper()
	return must(t, product)
}

// Fakes returns a folder that holds the plugins fake and raw, which misbehave on request.
func Fakes(t testing.TB) string {
	t.Helper()
	return must(t, fakes)
}

func must(t testing.TB, build func() (string, error)) string {
	t.Helper()
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// build keeps the programs under bin/, so that all packages' tests together link them once.
func build(name string, packages ...string) (string, error) {
	dir := filepath.Join(Root(), "bin", "test", name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	cmd := exec.Command("go", append([]string{"build", "-o", dir}, packages...)...)
	cmd.Dir = Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return dir, nil
}
