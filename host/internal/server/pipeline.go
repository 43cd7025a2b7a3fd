package server

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/report"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Pipeline is a loaded pipeline under the name that it is served by.
type Pipeline struct {
	name    string
	loaded  *host.Pipeline
	batcher batcher
	probes  singleflight.Group
}

// NewPipeline readies a pipeline to be served, with as many batches at work at once as workers.
func NewPipeline(name string, loaded *host.Pipeline, workers int) *Pipeline {
	return &Pipeline{name: name, loaded: loaded, batcher: batcher{annotate: loaded.Annotate, idle: workers}}
}

type pipelineDescription struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Plugins     []string `json:"plugins"`
	Layers      []string `json:"layers"`
	// Files are the dictionaries and the like that the steps read, without their folders.
	Files []string `json:"files"`
	// Offsets names the unit of the server's offsets.
	Offsets  string         `json:"offsets"`
	Examples []string       `json:"examples"`
	Specs    []report.Layer `json:"specs"`
}

func (s *server) list(x *exchange) error {
	descriptions := make([]pipelineDescription, len(s.pipelines))
	for i, p := range s.pipelines {
		d := pipelineDescription{
			Name: p.name, Description: p.loaded.Description(), Layers: []string{}, Files: []string{},
			Offsets: s.Offsets.String(), Examples: append([]string{}, p.loaded.Examples()...), Specs: []report.Layer{},
		}
		for _, step := range p.loaded.Steps() {
			d.Plugins = append(d.Plugins, step.Plugin.Name)
			for _, option := range step.Plugin.Options {
				if path := step.Config.Options[option.Name]; option.Type == sdk.OptionPath && path != "" {
					d.Files = append(d.Files, filepath.Base(path))
				}
			}
		}
		for _, layer := range p.loaded.Makes() {
			d.Layers, d.Specs = append(d.Layers, layer.Name), append(d.Specs, report.Describe(layer))
		}
		descriptions[i] = d
	}
	return x.sendJSON(http.StatusOK, descriptions)
}

// healthPatience is how long /healthz waits for a pipeline's answer.
const healthPatience = 3 * time.Second

type health struct {
	Status    string           `json:"status"`
	Error     string           `json:"error,omitempty"`
	Pipelines []pipelineHealth `json:"pipelines,omitempty"`
}

type pipelineHealth struct {
	Name   string       `json:"name"`
	Status string       `json:"status"`
	Error  string       `json:"error,omitempty"`
	Steps  []stepHealth `json:"steps,omitempty"`
}

type stepHealth struct {
	Name string `json:"name"`
	PID  int    `json:"pid"`
}

func (s *server) health(x *exchange) error {
	answers := make([]<-chan singleflight.Result, len(s.pipelines))
	for i, p := range s.pipelines {
		// A probe outlives its request, so that a plugin which hangs meets its timeout and is restarted.
		answers[i] = p.probes.DoChan("", func() (any, error) { return p.probe(context.Background()) })
	}
	status, report := http.StatusOK, health{Status: "ok"}
	deadline := time.Now().Add(healthPatience)
	for i, p := range s.pipelines {
		h := pipelineHealth{Name: p.name, Status: "ok"}
		if answer, ok := await(answers[i], deadline); !ok {
			h.Error = "its plugins did not answer within " + healthPatience.String()
		} else if answer.Err != nil {
			h.Error = answer.Err.Error()
		} else {
			h.Steps = answer.Val.([]stepHealth)
		}
		if h.Error != "" {
			status, h.Status = http.StatusServiceUnavailable, "down"
			report.Status, report.Error = "down", "a pipeline cannot run"
		}
		if s.hasToken(x.Request) {
			report.Pipelines = append(report.Pipelines, h)
		}
	}
	return x.sendJSON(status, report)
}

// await receives from c by the deadline, or after it what is already there.
func await[T any](c <-chan T, deadline time.Time) (value T, ok bool) {
	if len(c) > 0 {
		return <-c, true
	}
	select {
	case value = <-c:
		return value, true
	case <-time.After(time.Until(deadline)):
		return value, false
	}
}

// probe sends a sentence through every step: a process that exists may still not work.
func (p *Pipeline) probe(ctx context.Context) ([]stepHealth, error) {
	steps := p.loaded.Steps()
	d := &sdk.Document{Text: "確認する。"}
	// What a step needs of the input is given empty, as the first step to need it describes it.
	for _, step := range slices.Backward(steps) {
		for _, need := range step.Needs {
			d.NewLayer(need)
		}
	}
	if err := p.loaded.Annotate(ctx, d); err != nil {
		return nil, err
	}
	if d.Error != "" {
		return nil, refuse(http.StatusServiceUnavailable, "%s", d.Error)
	}
	pids, err := p.loaded.Processes(ctx)
	report := make([]stepHealth, len(pids))
	for i, pid := range pids {
		report[i] = stepHealth{steps[i].Name, pid}
	}
	return report, err
}
