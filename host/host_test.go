package host_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const twoSteps = `
steps:
  - {name: a, plugin: fake, options: {layer: tokens}}
  - {name: b, plugin: fake, options: {needs: tokens}}
`

func load(t *testing.T, yaml string, options host.Options) *host.Pipeline {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipeline.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	options.PluginPath = []string{testprograms.Fakes(t)}
	p, err := host.Load(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

type source func() (*sdk.Document, error)

func (s source) Next() (*sdk.Document, error) { return s() }

type sink func(*sdk.Document) error

func (s sink) Write(d *sdk.Document) error { return s(d) }
func (sink) Flush() error                  { return nil }

func TestResultsKeepTheirOrderAndReadingWaitsForWriting(t *testing.T) {
	const total, size = 6000, 2000
	var read atomic.Int64
	written, mostAhead := 0, 0
	err := load(t, twoSteps, host.Options{Workers: 4}).Stream(t.Context(),
		source(func() (*sdk.Document, error) {
			i := read.Add(1) - 1
			if i == total {
				return nil, io.EOF
			}
			text := strings.Repeat("熱", size/3)
			if i%500 == 0 {
				text = "!slow " + text
			}
			return &sdk.Document{ID: fmt.Sprint(i), Text: text}, nil
		}),
		sink(func(d *sdk.Document) error {
			if d.ID != fmt.Sprint(written) || d.Layer("characters").Len() < size/3 {
				return fmt.Errorf("result %d is document %s, with the error %q", written, d.ID, d.Error)
			}
			written++
			mostAhead = max(mostAhead, int(read.Load())-written)
			return nil
		}))
	if err != nil || written != total {
		t.Fatalf("%d written: %v", written, err)
	}
	if mostAhead*size > 6<<20 {
		t.Errorf("reading ran %d documents ahead of writing", mostAhead)
	}
}

func TestWhatCameBeforeASourceErrorIsWritten(t *testing.T) {
	broken, read, written := errors.New("broken"), 0, 0
	err := load(t, twoSteps, host.Options{}).Stream(t.Context(),
		source(func() (*sdk.Document, error) {
			if read++; read > 10 {
				return nil, broken
			}
			return &sdk.Document{Text: "咳"}, nil
		}),
		sink(func(*sdk.Document) error { written++; return nil }))
	if !errors.Is(err, broken) || written != 10 {
		t.Errorf("%d written: %v", written, err)
	}
}

func TestCancellingEndsAStreamWhoseSourceAndPluginHang(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	p, first := load(t, twoSteps, host.Options{}), true
	err := p.Stream(ctx, source(func() (*sdk.Document, error) {
		if !first {
			<-t.Context().Done()
		}
		first = false
		return &sdk.Document{Text: "!hang"}, nil
	}), sink(func(*sdk.Document) error { return errors.New("a hung document came out") }))
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	d := &sdk.Document{Text: "咳"}
	if err := p.Annotate(t.Context(), d); err != nil || d.Layer("characters").Len() != 1 {
		t.Errorf("the pipeline is of no more use: %v, %q", err, d.Error)
	}
}

func TestBadDocumentsFailAloneAndKeepWhatTheyBrought(t *testing.T) {
	outside, failing := &sdk.Document{Text: "咳"}, &sdk.Document{Text: "!fail"}
	outside.NewLayer(sdk.LayerSpec{Name: "notes"}).Add(0, 4)
	failing.NewLayer(sdk.LayerSpec{Name: "tokens"}).Add(0, 5)
	oversize, largest := &sdk.Document{Text: strings.Repeat("x", host.MaxDocumentBytes+1)}, &sdk.Document{Text: strings.Repeat("𠮷", host.MaxDocumentBytes/4)}
	want := map[*sdk.Document]string{outside: "out of bounds", failing: "step b: will not have", oversize: "limit of 8 MiB", {Text: "\xff"}: "not valid UTF-8"}
	docs := []*sdk.Document{largest, {}}
	for d := range want {
		docs = append(docs, d)
	}
	if err := load(t, twoSteps, host.Options{Set: []string{"a.fault=none"}}).Annotate(t.Context(), docs...); err != nil {
		t.Fatal(err)
	}
	for i, d := range docs {
		if !strings.Contains(d.Error, want[d]) || (d.Layer("characters") == nil) != (want[d] != "") {
			t.Errorf("document %d: got %q, want %q", i, d.Error, want[d])
		}
	}
	if failing.Layer("tokens").Len() != 1 || oversize.Text != "" {
		t.Error("a failed document has a new layer, or an oversize one its text")
	}
}

func TestGivenLayersSkipAStepOrSetItsOption(t *testing.T) {
	if steps := load(t, twoSteps, host.Options{Given: []string{"tokens"}}).Steps(); len(steps) != 1 || steps[0].Name != "b" {
		t.Errorf("the steps are %v", steps)
	}
	p := load(t, "steps: [{plugin: fake, options: {needs: tokens}}]", host.Options{Given: []string{"characters"}})
	with, without := &sdk.Document{Text: "!layers"}, &sdk.Document{Text: "咳"}
	with.NewLayer(sdk.LayerSpec{Name: "tokens"})
	if err := p.Annotate(t.Context(), with, without); err != nil || len(p.Steps()) != 1 {
		t.Fatalf("%d steps: %v", len(p.Steps()), err)
	}
	if note := with.Layer("characters").At(0).String("note"); note != "tokens characters given " {
		t.Errorf("the step saw %q", note)
	}
	if !strings.Contains(without.Error, `needs the layer "tokens"`) {
		t.Errorf("got %q", without.Error)
	}
}

func TestLongDocumentsKeepNoShortOneWaiting(t *testing.T) {
	p := load(t, "steps: [{plugin: fake}]", host.Options{Workers: 1})
	ctx, cancel := context.WithCancel(t.Context())
	var long sync.WaitGroup
	for range 2 {
		long.Go(func() { _ = p.Annotate(ctx, &sdk.Document{Text: "!hang " + strings.Repeat("熱", 100<<10)}) })
	}
	defer long.Wait()
	defer cancel()
	// The long ones take their place at some time during these. A batch that the plugin refuses must not wait for them either.
	patient, stop := context.WithTimeout(ctx, 30*time.Second)
	defer stop()
	for range 5 {
		short, refused := &sdk.Document{Text: "!slow"}, &sdk.Document{Text: "!error"}
		if err := p.Annotate(patient, short, refused); err != nil || short.Error != "" || refused.Error == "" {
			t.Fatalf("got %v, with the errors %q and %q", err, short.Error, refused.Error)
		}
	}
}
