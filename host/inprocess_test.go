package host_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// unruly is a plugin for this process, which misbehaves as its document says.
type unruly struct {
	logger  hclog.Logger
	release <-chan struct{}
}

func (unruly) Describe() sdk.Description { return sdk.Description{Name: "fake"} }

func (u unruly) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	u.logger = config.Logger
	return u, nil
}

func (unruly) Layers() (needs, makes []sdk.LayerSpec) { return nil, []sdk.LayerSpec{{Name: "marks"}} }

func (u unruly) Annotate(_ context.Context, docs []*sdk.Document) error {
	for _, d := range docs {
		marks := d.NewLayer(sdk.LayerSpec{Name: "marks"})
		switch fault, _, _ := strings.Cut(d.Text, " "); fault {
		case "panic":
			panic(d.Text)
		case "error":
			return errors.New(d.Text)
		case "log":
			u.logger.Warn("saw " + d.Text)
		case "beyond":
			marks.Add(0, 99)
		case "rewrite":
			d.Text = ""
		case "hang":
			<-u.release
		}
	}
	return nil
}

func TestAPluginInThisProcessMeetsTheSameChecks(t *testing.T) {
	var log strings.Builder
	p := load(t, "steps: [{plugin: fake, timeout: 500ms}]", host.Options{
		Plugins: []sdk.Plugin{unruly{release: t.Context().Done()}}, Logger: hclog.New(&hclog.LoggerOptions{Output: &log}),
	})
	if pids, err := p.Processes(t.Context()); err != nil || pids[0] != os.Getpid() {
		t.Fatalf("the step runs in %v: %v", pids, err)
	}
	for fault, want := range map[string]string{
		"panic": "it panicked at inprocess_test.go", "error": "[text]", "log": "", "beyond": "out of bounds", "rewrite": "changed the document's text", "hang": "timeout",
	} {
		bad, good := &sdk.Document{Text: fault + " 秘密の記録"}, &sdk.Document{Text: "咳"}
		if err := p.Annotate(t.Context(), bad, good); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(bad.Error, want) || strings.Contains(bad.Error, "秘密") || bad.Text == "" || good.Layer("marks") == nil {
			t.Errorf("%s: the errors are %q and %q", fault, bad.Error, good.Error)
		}
	}
	if !strings.Contains(log.String(), "saw ") || strings.Contains(log.String(), "秘密") {
		t.Errorf("the log is %s", &log)
	}
}
