package scaffold

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki"
)

const checkout = "../../.."

// Listing resolves every import and checks every sum, without the minutes that a cold build takes.
func TestModuleResolvesOutsideTheCheckout(t *testing.T) {
	for _, sdkDir := range []string{"", checkout, checkout + "/sdk"} {
		m, err := New("my-plugin", sdkDir)
		if err != nil {
			t.Fatal(err)
		}
		dir := filepath.Join(t.TempDir(), "a folder")
		if err := m.Write(dir); err != nil {
			t.Fatal(err)
		}
		list := exec.Command("go", "list", "-deps", "-test", ".", kaisekiModule+"/sdk/modelfile", kaisekiModule+"/sdk/nn")
		list.Dir, list.Env = dir, append(os.Environ(), "GOWORK=off")
		if out, err := list.CombinedOutput(); err != nil || !strings.Contains(string(out), "\nkaiseki-my-plugin\n") {
			t.Errorf("--sdk %q: %v\n%s", sdkDir, err, out)
		}
		if err := m.Write(dir); err == nil {
			t.Error("an existing plugin was overwritten")
		}
	}
}

func TestCopyHoldsTheWholeSDK(t *testing.T) {
	err := fs.WalkDir(os.DirFS(checkout), "sdk", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == "nogenproto" {
			return fs.SkipDir
		}
		if _, err := fs.Stat(kaiseki.Source, path); err != nil && !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			t.Errorf("%s is missing from the patterns in source.go", path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, sdkDir, want string }{
		{"../up", "", "small letters"},
		{"My Plugin", "", "small letters"},
		{"segmenter", "", "already uses"},
		{"mine", t.TempDir(), "not a copy"},
		{"mine", checkout + "/no-such-folder", "not a copy"},
	} {
		if _, err := New(c.name, c.sdkDir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("New(%q, %q): got %v, want %q", c.name, c.sdkDir, err, c.want)
		}
	}
}
