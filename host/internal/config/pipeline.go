package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/kaiseki-nlp/kaiseki/pipelines"
)

// A Pipeline is a pipeline as written, before its plugins have had their say.
type Pipeline struct {
	// Name is a built-in pipeline's, or its file's without the folder and extension.
	Name        string
	Description string
	// Examples are texts that show what the pipeline does.
	Examples []string
	Steps    []*Step
	Tests    []Test
}

// A Step is one plugin with its model and options.
type Step struct {
	Place         Place
	Name          string
	Plugin, Model Value
	Options       []Setting
	Timeout       time.Duration
	Env           []string
	SHA256        Value
}

// DefaultTimeout is a step's timeout when its pipeline gives none.
const DefaultTimeout = 30 * time.Second

// Builtins returns the names of the built-in pipelines.
func Builtins() []string {
	files, _ := fs.Glob(pipelines.Files, "*.yaml") // the pattern is well formed
	for i, file := range files {
		files[i] = strings.TrimSuffix(file, ".yaml")
	}
	return files
}

// ReadPipeline reads a built-in pipeline or a file, and applies overrides to it, each
// STEP.KEY=VALUE. Whatever it adds to mistakes, it returns all that it could read.
func ReadPipeline(name Value, overrides []Value, mistakes *Mistakes) *Pipeline {
	p := &Pipeline{Name: strings.TrimSuffix(filepath.Base(name.Text), filepath.Ext(name.Text))}
	r, root := openPipeline(name, mistakes)
	if root == nil {
		return p
	}
	var description Value
	var examples []Value
	r.fields(root, "a pipeline", map[string]field{
		"description": r.scalar(&description),
		"examples":    r.scalars(&examples),
		"steps":       r.list(func(n *yaml.Node) { p.readStep(r, n) }),
		"tests":       r.list(func(n *yaml.Node) { p.Tests = append(p.Tests, readTest(r, n)) }),
	}, "steps")
	p.Description = description.Text
	for _, example := range examples {
		p.Examples = append(p.Examples, example.Text)
	}
	for _, override := range overrides {
		p.override(override, mistakes)
	}
	return p
}

func openPipeline(name Value, mistakes *Mistakes) (*reader, *yaml.Node) {
	if data, err := pipelines.Files.ReadFile(name.Text + ".yaml"); err == nil {
		r := &reader{file: name.Text + " (built in)", mistakes: mistakes}
		return r, r.parse(data)
	}
	extension := strings.ToLower(filepath.Ext(name.Text))
	isYAML := extension == ".yaml" || extension == ".yml"
	if _, err := os.Stat(name.Path()); !isYAML && (err != nil || extension != "" && extension != ".json") {
		// An input file in the pipeline's place is not parsed, lest a message quote it.
		mistakes.Add(name.Place, "%s", Unknown("pipeline", name.Text, append(Builtins(), "a .yaml file")))
		return nil, nil
	}
	return readFile(name.Path(), mistakes)
}

var (
	variableName = regexp.MustCompile(`^[^=\s]+$`)
	sha256Digest = regexp.MustCompile(`^[0-9a-fA-F]{64}$`)
)

func (p *Pipeline) readStep(r *reader, n *yaml.Node) {
	if n.Kind == yaml.ScalarNode && !isNull(n) {
		r.add(n, `a step must be a mapping, such as "- plugin: segmenter"`)
		return
	}
	s := &Step{Place: r.place(n), Timeout: DefaultTimeout}
	var name, timeout Value
	var env []Value
	r.fields(n, "a step", map[string]field{
		"name":    r.scalar(&name),
		"plugin":  r.scalar(&s.Plugin),
		"model":   r.scalar(&s.Model),
		"options": r.settings(&s.Options),
		"timeout": r.scalar(&timeout),
		"env":     r.scalars(&env),
		"sha256":  r.scalar(&s.SHA256),
	}, "plugin")
	s.Name = cmp.Or(name.Text, s.Plugin.Text)
	if name.Text != "" && len(p.stepsNamed(name.Text)) > 0 {
		r.mistakes.Add(name.Place, "an earlier step is also named %q; give each its own name", name.Text)
	}
	if timeout != (Value{}) {
		s.setTimeout(timeout, r.mistakes)
	}
	for _, v := range env {
		if !variableName.MatchString(v.Text) {
			r.mistakes.Add(v.Place, "env lists the names of variables to pass on, without their values")
		}
		s.Env = append(s.Env, v.Text)
	}
	if s.SHA256 != (Value{}) && !sha256Digest.MatchString(s.SHA256.Text) {
		r.mistakes.Add(s.SHA256.Place, "sha256 must be 64 hexadecimal digits, as `kaiseki plugins %s` prints them", s.Plugin.Text)
		s.SHA256 = Value{}
	}
	p.Steps = append(p.Steps, s)
}

func (s *Step) setTimeout(v Value, mistakes *Mistakes) {
	timeout, err := time.ParseDuration(v.Text)
	if err != nil || timeout <= 0 {
		mistakes.Add(v.Place, "timeout must be a length of time with its unit, such as 30s or 2m")
		return
	}
	s.Timeout = timeout
}

func (p *Pipeline) stepsNamed(name string) []*Step {
	return slices.DeleteFunc(slices.Clone(p.Steps), func(s *Step) bool { return s.Name != name })
}

func (p *Pipeline) override(v Value, mistakes *Mistakes) {
	target, text, hasValue := strings.Cut(v.Text, "=")
	dot := strings.LastIndex(target, ".")
	var names []string
	for _, s := range p.Steps {
		names = append(names, s.Name)
	}
	if !hasValue || dot < 0 {
		mistakes.Add(v.Place, "write it as STEP.KEY=VALUE, where STEP is %s", strings.Join(names, " or "))
		return
	}
	steps := p.stepsNamed(target[:dot])
	key, value := Value{Text: target[dot+1:], Place: v.Place}, Value{Text: text, Place: v.Place, Dir: v.Dir}
	switch {
	case len(steps) == 0:
		mistakes.Add(v.Place, "%s", Unknown("step", target[:dot], names))
	case len(steps) > 1:
		mistakes.Add(v.Place, "%d steps are named %q; give each its own name in the pipeline", len(steps), target[:dot])
	case key.Text == "model":
		steps[0].Model = value
	case key.Text == "timeout":
		steps[0].setTimeout(value, mistakes)
	default:
		steps[0].Options = Override(steps[0].Options, Setting{key, value})
	}
}

// Override returns the settings with s in place of any other of its key.
func Override(settings []Setting, s Setting) []Setting {
	return append(slices.DeleteFunc(settings, func(old Setting) bool { return old.Key.Text == s.Key.Text }), s)
}

// Flags returns the values of a command-line flag, each placed at itself.
func Flags(flag string, texts ...string) []Value {
	values := make([]Value, len(texts))
	for i, text := range texts {
		values[i] = Value{Text: text, Place: Place{File: flag + " " + text}}
	}
	return values
}
