// Package host runs kaiseki pipelines from a Go program:
//
//	pipeline, err := host.Load(ctx, "full", host.Options{})
//	if err != nil { ... }
//	defer pipeline.Close()
//	doc := &sdk.Document{Text: "太郎は薬を飲んで寝た。"}
//	err = pipeline.Annotate(ctx, doc)
//
// Each step is a plugin's process, which must be installed (see [Options.PluginPath]),
// unless the program imports the plugin and lists it in [Options.Plugins].
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/supervisor"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Options adjust how a pipeline is loaded. The zero value runs it as written, on all cores.
type Options struct {
	// Set overrides steps' models, timeouts and options, each as STEP.KEY=VALUE.
	Set []string
	// Dir is the folder that the pipeline's path and those in Set are relative to; by default the current one.
	Dir string
	// Given names layers that the input brings. A step with an option of such a name, other than
	// a path, gets it set to "given"; any other step that makes nothing else is skipped.
	Given []string
	// Workers is how many batches each step works on at once; by default one for each core. It never changes a result.
	Workers int
	// Plugins run in this process, in place of the executables of their names, with the same checks and results.
	// A panic in one of their calls costs only its document, but a call that never returns cannot be stopped.
	Plugins []sdk.Plugin
	// PluginPath lists folders to look for plugins in before those of KAISEKI_PLUGIN_PATH, the program's own and PATH.
	PluginPath []string
	// Logger takes the plugins' logs and the news of restarts. Nil discards them.
	Logger hclog.Logger
}

// A Pipeline is a running plugin for each step. It is safe for concurrent use.
// The zero Pipeline has no steps, and passes documents on as they are.
type Pipeline struct {
	written config.Pipeline
	steps   []*step
	workers int
}

// A Step describes one step of a loaded pipeline.
type Step struct {
	Name   string
	Plugin sdk.Description
	// Config has the model and the options that were set, with absolute paths.
	Config       sdk.Config
	Needs, Makes []sdk.LayerSpec
	Record       sdk.Record
}

// Builtins returns the names of the built-in pipelines.
func Builtins() []string { return config.Builtins() }

// IsMistake reports whether an error from Load lists mistakes in the pipeline, as opposed to a plugin's failure.
func IsMistake(err error) bool { return errors.As(err, new(config.Mistakes)) }

// Load reads a built-in pipeline by name or a YAML file, starts its plugins and loads
// their models. Its error lists every mistake in the pipeline, each with its place.
func Load(ctx context.Context, pipeline string, options Options) (*Pipeline, error) {
	overrides := config.Flags("--set", options.Set...)
	for i := range overrides {
		overrides[i].Dir = options.Dir
	}
	var mistakes config.Mistakes
	p := &Pipeline{
		written: *config.ReadPipeline(config.Value{Text: pipeline, Dir: options.Dir}, overrides, &mistakes),
		workers: cmp.Or(max(0, options.Workers), runtime.GOMAXPROCS(0)),
	}
	if options.Logger == nil {
		options.Logger = hclog.New(&hclog.LoggerOptions{Level: hclog.Off})
	}
	path := supervisor.NewSearchPath(options.PluginPath...)
	crashes := make([]error, len(p.written.Steps))
	var group sync.WaitGroup
	for i, written := range p.written.Steps {
		s := &step{written: written, slots: make(chan struct{}, p.workers), longSlots: make(chan struct{}, p.workers)}
		p.steps = append(p.steps, s)
		group.Go(func() { crashes[i] = s.start(ctx, path, options) })
	}
	group.Wait()
	for _, s := range p.steps {
		mistakes = append(mistakes, s.mistakes...)
	}
	p.extendSpecs()
	p.checkLayers(&mistakes)
	if err := cmp.Or(ctx.Err(), mistakes.Err(), errors.Join(crashes...)); err != nil {
		p.Close()
		return nil, err
	}
	p.steps = slices.DeleteFunc(p.steps, func(s *step) bool { return s.skipped })
	return p, nil
}

// Name returns a built-in pipeline's name, or its file's without the folder and extension.
func (p *Pipeline) Name() string { return p.written.Name }

// Description returns what the pipeline says of itself.
func (p *Pipeline) Description() string { return p.written.Description }

// Examples returns texts that show what the pipeline does, if it has any.
func (p *Pipeline) Examples() []string { return p.written.Examples }

// Steps describes the steps that run, in order.
func (p *Pipeline) Steps() []Step {
	steps := make([]Step, len(p.steps))
	for i, s := range p.steps {
		steps[i] = s.Step
	}
	return steps
}

// Makes describes the layers that the pipeline gives a document, each as the last step to make it does.
func (p *Pipeline) Makes() []sdk.LayerSpec {
	var makes []sdk.LayerSpec
	for _, s := range p.steps {
		for _, spec := range s.Makes {
			if at := indexOf(makes, spec.Name); at >= 0 {
				makes[at] = spec
			} else {
				makes = append(makes, spec)
			}
		}
	}
	return makes
}

func indexOf(specs []sdk.LayerSpec, name string) int {
	return slices.IndexFunc(specs, func(s sdk.LayerSpec) bool { return s.Name == name })
}

// Processes returns the process id of each step's plugin. It restarts any that has ended, and fails if it cannot.
func (p *Pipeline) Processes(ctx context.Context) ([]int, error) {
	pids := make([]int, len(p.steps))
	for i, s := range p.steps {
		var err error
		if pids[i], err = s.process.PID(ctx); err != nil {
			return nil, fmt.Errorf("step %s: %w", s.Name, err)
		}
	}
	return pids, nil
}

// Close ends the plugins.
func (p *Pipeline) Close() {
	var group sync.WaitGroup
	for _, s := range p.steps {
		group.Go(s.process.Close)
	}
	group.Wait()
}
