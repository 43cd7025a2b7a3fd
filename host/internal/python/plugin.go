package python

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

// ServePlugin speaks the plugin protocol for the Python program that started this process.
//
// That program first writes its description. It passes the first line of standard output, the handshake, on
// to the host, and answers each later line. This process ends when the program does.
func ServePlugin() error {
	p := &plugin{requests: os.Stdout, answers: make(chan []byte)}
	lines := bufio.NewReader(os.Stdin)
	description, err := lines.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(description, &p.description)
	}
	if err != nil {
		return fmt.Errorf("read the plugin's description: %w", err)
	}
	// rpc.Serve takes standard input for a lifeline, so it gets one that ends with the real one.
	var lifeline *os.File
	if os.Stdin, lifeline, err = os.Pipe(); err != nil {
		return err
	}
	go func() {
		defer lifeline.Close()
		for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
			p.answers <- line
		}
	}()
	rpc.Serve(p)
	return nil
}

// A plugin is the Python program, which takes one request at a time.
type plugin struct {
	description sdk.Description

	mu       sync.Mutex
	requests io.Writer
	answers  chan []byte
}

func (p *plugin) ask(request []byte) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, err := p.requests.Write(append(request, '\n')); err != nil {
		return nil, err
	}
	return <-p.answers, nil
}

func (p *plugin) Describe() sdk.Description { return p.description }

func (p *plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	request, _ := json.Marshal(map[string]any{"model": config.Model, "options": config.Options}) // it holds only strings
	line, err := p.ask(append([]byte("open\t"), request...))
	if err != nil {
		return nil, err
	}
	var answer struct {
		Error        string
		Annotator    int
		Needs, Makes []jsonl.Spec
	}
	if err := json.Unmarshal(line, &answer); err != nil {
		return nil, err
	}
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return &annotator{plugin: p, number: answer.Annotator, needs: layerSpecs(answer.Needs), makes: layerSpecs(answer.Makes)}, nil
}

func layerSpecs(specs []jsonl.Spec) (all []sdk.LayerSpec) {
	for _, s := range specs {
		all = append(all, s.LayerSpec())
	}
	return all
}

type annotator struct {
	plugin       *plugin
	number       int
	needs, makes []sdk.LayerSpec
}

func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) { return a.needs, a.makes }

// Annotate sends each document's text and columns, and reads back a JSON document.
func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	var c columns
	for _, d := range docs {
		if err := ctx.Err(); err != nil {
			return err
		}
		request := jsonl.AppendJSONString(fmt.Appendf(nil, "%d\t", a.number), d.Text)
		line, err := a.plugin.ask(c.append(append(request, '\t'), d))
		if err != nil {
			return err
		}
		if err := a.take(d, line); err != nil {
			d.Fail(err)
		}
	}
	return nil
}

// take gives a document the layers of an answer, as they were declared.
func (a *annotator) take(d *sdk.Document, answer []byte) error {
	result, err := jsonl.Parse(answer)
	if result != nil && result.Error != "" {
		return errors.New(result.Error)
	} else if err != nil {
		return err
	}
	for _, declared := range a.makes {
		made := result.Layer(declared.Name)
		if err := declared.Covers(made.Spec()); err != nil {
			return err
		}
		l := d.NewLayer(declared)
		l.Extend(made.Ranges())
		for _, attribute := range made.Spec().Attributes {
			switch name := attribute.Name; attribute.Type {
			case sdk.String:
				copy(l.Strings(name), made.Strings(name))
			case sdk.List:
				copy(l.Lists(name), made.Lists(name))
			default:
				copy(l.Numbers(name), made.Numbers(name))
			}
		}
		for span := range made.All() {
			for _, link := range span.Links() {
				l.At(span.Index()).AddLink(link)
			}
		}
	}
	return nil
}
