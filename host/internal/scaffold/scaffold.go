// Package scaffold writes the module of a new plugin.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki"
)

const (
	kaisekiModule = "github.com/kaiseki-nlp/kaiseki"
	copyFolder    = "third_party/kaiseki"
	// placeholder stands for the plugin's name in the templates.
	placeholder = "PLUGIN_NAME"
)

var (
	//go:embed template/* pythontemplate/*
	templates embed.FS

	validName  = regexp.MustCompile(`^[a-z]([a-z0-9_-]*[a-z0-9])?$`)
	moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+)`)
	takenNames = []string{"new", "test", "segmenter", "drgm-pas", "medex-crf", "medrecord", "entities", "parser"}
)

// A Module is a plugin that is yet to be written.
type Module struct {
	name string
	// source is the sdk's module, and sourceDir the folder that it lies in, or "" for the host's own copy.
	source    fs.FS
	sourceDir string
	// Python makes it a plugin in Python, with a copy of the Python package.
	Python bool
}

// New plans a plugin. sdkDir is a checkout of kaiseki, or its sdk folder, to build
// against; with "", the plugin gets a copy of the sdk that this program was built with.
func New(name, sdkDir string) (*Module, error) {
	if !validName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a plugin; use small letters and digits, with - or _ between them, as in my-plugin", name)
	}
	if slices.Contains(takenNames, name) {
		return nil, fmt.Errorf("kaiseki already uses the name %q; choose another", name)
	}
	if sdkDir == "" {
		return &Module{name: name, source: kaiseki.Source}, nil
	}
	dir, err := filepath.Abs(sdkDir)
	if err != nil {
		return nil, err
	}
	roots := []string{dir}
	if filepath.Base(dir) == "sdk" {
		roots = append(roots, filepath.Dir(dir))
	}
	for _, root := range roots {
		goMod, _ := os.ReadFile(filepath.Join(root, "go.mod")) // an unreadable one matches nothing
		if match := moduleLine.FindSubmatch(goMod); match != nil && string(match[1]) == kaisekiModule {
			return &Module{name: name, source: os.DirFS(root), sourceDir: root}, nil
		}
	}
	return nil, fmt.Errorf("%s is not a copy of kaiseki's source; give --sdk the folder with the go.mod of %s, or leave it out", sdkDir, kaisekiModule)
}

// Write makes the folder dir, which must be new or empty, and writes the module there.
func (m *Module) Write(dir string) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s already exists; choose another name, or move it away", dir)
	}
	files, err := m.files()
	if err != nil {
		return err
	}
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		mode := fs.FileMode(0o666)
		if strings.HasPrefix(data, "#!") {
			mode = 0o777
		}
		if err := os.WriteFile(path, []byte(data), mode); err != nil {
			return err
		}
	}
	return nil
}

// files returns the module's files by their slash-separated paths.
func (m *Module) files() (map[string]string, error) {
	files, folder := map[string]string{}, "template/"
	if m.Python {
		folder = "pythontemplate/"
	}
	err := eachFile(templates, func(path, data string) {
		if name, ok := strings.CutPrefix(strings.TrimSuffix(path, ".tmpl"), folder); ok {
			files[strings.ReplaceAll(name, placeholder, m.name)] = strings.ReplaceAll(data, placeholder, m.name)
		}
	})
	if err != nil {
		return nil, err
	}
	if m.Python {
		return files, eachFile(kaiseki.PythonSource, func(path, data string) { files[strings.TrimPrefix(path, "python/")] = data })
	}
	replacement := filepath.ToSlash(m.sourceDir)
	if m.sourceDir == "" {
		replacement = "./" + copyFolder
		err := eachFile(m.source, func(path, data string) {
			if !strings.HasSuffix(path, "_test.go") {
				files[copyFolder+"/"+path] = data
			}
		})
		if err != nil {
			return nil, err
		}
	}
	goMod, modErr := fs.ReadFile(m.source, "go.mod")
	goSum, sumErr := fs.ReadFile(m.source, "go.sum")
	// With all of kaiseki's requirements and sums, any package of the sdk can be imported without `go mod tidy`.
	files["go.mod"] = moduleLine.ReplaceAllLiteralString(string(goMod), "module kaiseki-"+m.name) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %s\n", kaisekiModule, strconv.Quote(replacement))
	files["go.sum"] = string(goSum)
	return files, errors.Join(modErr, sumErr)
}

func eachFile(tree fs.FS, use func(path, data string)) error {
	return fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, path)
		use(path, string(data))
		return err
	})
}
