package modelfile

import (
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Catalog finds a plugin's models, built in or on disk.
type Catalog struct {
	Plugin string
	// Builtins lists the models inside the plugin, the default first.
	Builtins []Builtin
}

// A Builtin is a model file that go:embed put into a string.
type Builtin struct {
	Name    string
	Summary string
	Data    string
}

// Models lists the built-in models for the plugin's Description.
func (c Catalog) Models() []sdk.BuiltinModel {
	models := make([]sdk.BuiltinModel, len(c.Builtins))
	for i, b := range c.Builtins {
		models[i] = sdk.BuiltinModel{Name: b.Name, Summary: b.Summary}
	}
	return models
}

// Open returns the model that a Config's Model or a Job's Init names. A built-in model is
// part of the executable, so its checksum is not verified, and pages that go unused are never read.
func (c Catalog) Open(model string) (*File, error) {
	for _, b := range c.Builtins {
		if model == "" || model == b.Name {
			data := unsafe.Slice(unsafe.StringData(b.Data), len(b.Data))
			if _, err := checkPrefix(data); err != nil {
				return nil, fmt.Errorf("built-in model %s: %w", b.Name, err)
			}
			return parseBody(data, true)
		}
	}
	if model == "" {
		return nil, fmt.Errorf("%s has no built-in model; make one with `kaiseki train` and name it as the step's model", c.Plugin)
	}
	f, err := read(model)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", model, err)
	}
	if f.Plugin != c.Plugin {
		return nil, fmt.Errorf("%s: the model is for the plugin %s, not for %s", model, f.Plugin, c.Plugin)
	}
	return f, nil
}

func read(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A large file of another kind is refused before it is read.
	prefix, err := io.ReadAll(io.LimitReader(file, prefixSize))
	if err != nil {
		return nil, err
	}
	if _, err := checkPrefix(prefix); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}
