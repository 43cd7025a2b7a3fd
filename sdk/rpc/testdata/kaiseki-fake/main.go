// Command kaiseki-fake is a plugin for the host's tests. It marks each character, and
// misbehaves when a document starts with "!" and the name of a fault, or the option fault has one.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

var (
	layer    = sdk.StringOption("layer", "characters", "the layer to make")
	needs    = sdk.StringOption("needs", "", "a layer to need")
	standard = sdk.StringOption("standard", "", "the standard of both")
	fault    = sdk.StringOption("fault", "", "how to misbehave on every document")
	marker   = sdk.StringOption("marker", "", "a file that the fault once creates")
	mode     = sdk.ChoiceOption("characters", []string{"find", "given"}, "whether the input brings the characters")
	width    = sdk.IntOption("width", 1, "a number").AtLeast(1)
	file     = sdk.PathOption("file", "a path")
	epochs   = sdk.Epochs(3)
)

type plugin struct{}

func (plugin) Describe() sdk.Description {
	return sdk.Description{
		Name: "fake", Summary: "misbehaves on request",
		Models:   []sdk.BuiltinModel{{Name: "plain", Summary: "the only one"}},
		Options:  []sdk.Option{layer.Option, needs.Option, standard.Option, fault.Option, marker.Option, mode.Option, width.Option, file.Option},
		Variants: []sdk.Variant{{Name: "plain", Summary: "counts", Needs: []string{"characters"}, Options: []sdk.Option{epochs.Option, sdk.Seed.Option, marker.Option, file.Option}}},
	}
}

type annotator struct {
	options sdk.Values
	logger  hclog.Logger
}

func (plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	switch fault.Get(config.Options) {
	case "refuse":
		return nil, errors.New("refused to open")
	case "crash-in-open":
		os.Exit(3)
	}
	return annotator{config.Options, config.Logger}, nil
}

func (a annotator) Layers() (needed, made []sdk.LayerSpec) {
	if name := needs.Get(a.options); name != "" {
		needed = append(needed, sdk.LayerSpec{Name: name, Standard: standard.Get(a.options)})
	}
	return needed, []sdk.LayerSpec{{
		Name: layer.Get(a.options), Standard: standard.Get(a.options),
		Attributes: []sdk.Attribute{{Name: "note", Type: sdk.String}},
	}}
}

func (a annotator) Annotate(_ context.Context, docs []*sdk.Document) error {
	_, made := a.Layers()
	for _, d := range docs {
		spans := d.NewLayer(made[0])
		for at, r := range d.Text {
			spans.Add(at, at+utf8.RuneLen(r))
		}
		name := fault.Get(a.options)
		if request, ok := strings.CutPrefix(d.Text, "!"); ok && name == "" {
			name, _, _ = strings.Cut(request, " ")
		}
		if err := a.misbehave(name, d, spans); err != nil {
			return err
		}
	}
	return nil
}

func (a annotator) misbehave(name string, d *sdk.Document, spans *sdk.Layer) error {
	switch name {
	case "exit":
		os.Exit(3)
	case "once":
		exitOnce(marker.Get(a.options))
	case "panic":
		panic(d.Text)
	case "stray-panic":
		go panic(d.Text)
		select {}
	case "hang":
		time.Sleep(time.Hour)
	case "slow":
		time.Sleep(50 * time.Millisecond)
	case "error":
		return fmt.Errorf("cannot cope with %q", d.Text)
	case "fail":
		d.Fail(fmt.Errorf("will not have %s", d.Text))
	case "chatter":
		fmt.Println(d.Text)
		fmt.Fprintln(os.Stderr, d.Text)
		println(d.Text)
		a.logger.Warn("looking at "+d.Text, "text", d.Text, "bytes", len(d.Text))
	case "beyond":
		spans.Add(0, len(d.Text)+1)
	case "cut":
		spans.Add(0, len(d.Text)-1)
	case "undeclared":
		d.NewLayer(sdk.LayerSpec{Name: "surprise"})
	case "attribute":
		spans.At(0).SetBool("surprise", true)
	case "missing":
		d.RemoveLayer(spans.Spec().Name)
	case "rewrite":
		d.Text += "。"
	case "environment":
		spans.At(0).SetString("note", strings.Join(os.Environ(), " "))
	case "stdin":
		stolen, _ := io.ReadAll(os.Stdin)
		spans.At(0).SetString("note", fmt.Sprintf("%d bytes", len(stolen)))
	case "layers":
		var names []string
		for _, l := range d.Layers() {
			names = append(names, l.Spec().Name)
		}
		spans.At(0).SetString("note", strings.Join(slices.Concat(names, []string{mode.Get(a.options), d.ID}), " "))
	}
	return nil
}

func exitOnce(marker string) {
	if _, err := os.OpenFile(marker, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		os.Exit(3)
	}
}

// Train adds a byte to its state each epoch, and dies once after the second if it has a marker.
func (plugin) Train(_ context.Context, job sdk.Job) (sdk.Model, error) {
	job.Unusable("odd spans", 2)
	state := job.Resume
	for len(state) < epochs.Get(job.Options) {
		state = append(state, byte('a'+len(state)))
		job.Report(sdk.Progress{Stage: "counting", Epoch: len(state), Epochs: epochs.Get(job.Options), Finished: true, Loss: 1})
		if err := job.Checkpoint(state); err != nil {
			return nil, err
		}
		if len(state) == 2 && marker.Get(job.Options) != "" {
			time.Sleep(200 * time.Millisecond) // for the checkpoint to leave the process
			exitOnce(marker.Get(job.Options))
		}
	}
	return strings.NewReader(fmt.Sprintf("%s train=%d dev=%d raw=%d\n%s%v\n", state, len(job.Train), len(job.Dev), len(job.Raw), job.Source.Recipe, job.Source.Data)), nil
}

func main() { rpc.Serve(plugin{}) }
