package training

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/supervisor"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A recordedRecipe is a recipe as its model records it. Files are named without their
// folders, so that the model is the same wherever it is trained and tells nothing of that place.
type recordedRecipe struct {
	Plugin  string                      `yaml:"plugin"`
	Variant string                      `yaml:"variant"`
	Init    string                      `yaml:"init,omitempty"`
	Options sdk.Values                  `yaml:"options,omitempty,flow"`
	Corpora map[string][]recordedCorpus `yaml:",inline"`
}

type recordedCorpus struct {
	Files    []string          `yaml:"files,flow"`
	Prepare  string            `yaml:"prepare,omitempty"`
	Set      []string          `yaml:"set,omitempty,flow"`
	IDs      string            `yaml:"ids,omitempty"`
	Labels   map[string]string `yaml:"labels,omitempty,flow"`
	Unmarked []string          `yaml:"unmarked,omitempty,flow"`
}

// source describes the job for the model's record.
func (r *run) source() (sdk.Source, error) {
	var source sdk.Source
	var err error
	// add records the checksum of a file or folder, and returns its name.
	add := func(role, path string) string {
		if path == "" {
			return ""
		}
		digest, failure := Checksum(path)
		if err = cmp.Or(err, failure); digest != "" {
			source.Data = append(source.Data, sdk.Checksum{Role: role, Name: filepath.Base(path), SHA256: digest})
		}
		return filepath.Base(path)
	}
	recipe := recordedRecipe{
		Plugin: r.recipe.Plugin.Text, Variant: r.job.Variant, Init: r.job.Init,
		Options: maps.Clone(r.job.Options), Corpora: map[string][]recordedCorpus{},
	}
	if filepath.IsAbs(r.job.Init) {
		recipe.Init = add("init", r.job.Init)
	}
	for _, role := range r.roles() {
		for _, corpus := range role.corpora {
			recorded := recordedCorpus{Prepare: lastElement(corpus.Prepare.Text), IDs: add(role.name, corpus.IDs.Path())}
			recorded.Unmarked, recorded.Labels = texts(corpus.Unmarked), map[string]string{}
			for _, label := range corpus.Labels {
				recorded.Labels[label.Key.Text] = label.Value.Text
			}
			for _, file := range corpus.Files {
				recorded.Files = append(recorded.Files, add(role.name, file.Path()))
			}
			for _, override := range corpus.Set {
				key, value, _ := strings.Cut(override.Text, "=")
				recorded.Set = append(recorded.Set, key+"="+lastElement(value))
			}
			recipe.Corpora[role.name] = append(recipe.Corpora[role.name], recorded)
		}
	}
	for _, o := range r.variant.Options {
		if path := r.job.Options[o.Name]; o.Type == sdk.OptionPath && path != "" {
			recipe.Options[o.Name] = add(o.Name, path)
		}
	}
	if err != nil {
		return source, err
	}
	for _, data := range r.inherited {
		if role := strings.TrimPrefix(data.Role, "init "); role == "train" || role == "dev" {
			data.Role = "init " + role
			source.Data = append(source.Data, data)
		}
	}
	text, err := yaml.Marshal(recipe)
	source.Recipe = string(text)
	return source, err
}

func lastElement(path string) string {
	_, name := filepath.Split(path)
	return name
}

// Checksum returns a file's SHA-256 or, for a folder, that of a listing of its files' checksums and names.
// For anything else, such as a pipe, it returns "".
func Checksum(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil || !info.IsDir() && !info.Mode().IsRegular():
		return "", nil //nolint:nilerr // the path may be "-"; reading reports one that is missing
	case !info.IsDir():
		return supervisor.SHA256(path)
	}
	listing := sha256.New()
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		digest, err := supervisor.SHA256(filepath.Join(path, name))
		fmt.Fprintf(listing, "%s  %s\n", digest, name)
		return err
	})
	return fmt.Sprintf("%x", listing.Sum(nil)), err
}

// fingerprint identifies all that the model follows from: the plugin's build, the recipe, and the documents as prepared.
func (r *run) fingerprint() ([]byte, error) {
	build, err := supervisor.SHA256(r.executable)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode([]any{build, r.job.Source}); err != nil {
		return nil, err
	}
	var line []byte
	for _, role := range r.roles() {
		fmt.Fprintln(digest, role.name)
		for _, d := range *role.docs {
			line = jsonl.Append(line[:0], d)
			digest.Write(line)
		}
	}
	return digest.Sum(nil), nil
}
