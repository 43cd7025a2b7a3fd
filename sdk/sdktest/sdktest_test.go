package sdktest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// A memory learns the words that its corpus marks, and marks them. Its hooks break it in one way each.
type memory struct {
	describe func(*sdk.Description)
	open     func(*marker, sdk.Config)
	before   func(context.Context, []*sdk.Document) error
	after    func(*marker, *sdk.Document)
	trained  func(*marker, sdk.Job)
	deaf     bool
	trusting bool
}

type marker struct {
	Words  []string
	Scores map[string]float64

	plugin memory
	spec   sdk.LayerSpec
	loud   bool
	logger hclog.Logger
}

var loud = sdk.BoolOption("loud", false, "raise the score")

func (p memory) Describe() sdk.Description {
	d := sdk.Description{
		Name: "memory", Summary: "marks words that it has seen marked",
		Models: []sdk.BuiltinModel{{Name: "small"}}, Options: []sdk.Option{loud.Option},
		Variants: []sdk.Variant{{Name: "list", Needs: []string{"marks"}, Options: []sdk.Option{sdk.Seed.Option, sdk.Epochs(1).Option}}},
	}
	if p.describe != nil {
		p.describe(&d)
	}
	return d
}

func (p memory) marker() *marker {
	return &marker{plugin: p, spec: sdk.LayerSpec{Name: "marks", Attributes: []sdk.Attribute{{Name: "score", Type: sdk.Number}}}}
}

func (p memory) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	m := p.marker()
	m.Words, m.loud, m.logger = []string{"薬", "咳"}, loud.Get(config.Options), config.Logger
	if config.Model != "small" {
		data, err := os.ReadFile(config.Model)
		if err = errors.Join(err, json.Unmarshal(data, m)); err != nil && !p.trusting {
			return nil, err
		}
	}
	if p.open != nil {
		p.open(m, config)
	}
	return m, nil
}

func (p memory) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	if ctx.Err() != nil && !p.deaf {
		return nil, ctx.Err()
	}
	m := memory{}.marker()
	for _, doc := range job.Train {
		for span := range doc.Layer("marks").All() {
			m.Words = append(m.Words, span.Text())
		}
	}
	table, err := score.Annotator(context.WithoutCancel(ctx), m, job.Dev)
	m.Scores = table.Scores()
	if p.trained != nil {
		p.trained(m, job)
	}
	data, _ := json.Marshal(m)
	return bytes.NewReader(data), err
}

func (m *marker) Record() sdk.Record { return sdk.Record{Scores: m.Scores} }

func (m *marker) Layers() (needs, makes []sdk.LayerSpec) {
	return []sdk.LayerSpec{{Name: "tokens"}}, []sdk.LayerSpec{m.spec}
}

func (m *marker) Annotate(ctx context.Context, docs []*sdk.Document) error {
	if m.plugin.before != nil {
		if err := m.plugin.before(ctx, docs); err != nil {
			return err
		}
	}
	if ctx.Err() != nil && !m.plugin.deaf {
		return ctx.Err()
	}
	for _, doc := range docs {
		marks := doc.NewLayer(m.spec)
		for token := range doc.Layer("tokens").All() {
			if slices.Contains(m.Words, token.Text()) {
				marks.Add(token.Start, token.End).SetNumber("score", map[bool]float64{false: 0.5, true: 1}[m.loud])
			}
		}
		if m.plugin.after != nil {
			m.plugin.after(m, doc)
		}
	}
	return nil
}

func TestSoundPluginPassesEveryCheck(t *testing.T) {
	Run(t, memory{})
	Check(t.Context(), memory{}, func(r Result) {
		if r.Skipped != "" {
			t.Errorf("%s was skipped: %s", r.Name, r.Skipped)
		}
	})
}

func describing(change func(*sdk.Description)) memory { return memory{describe: change} }

func after(change func(*sdk.Document)) memory {
	return memory{after: func(_ *marker, doc *sdk.Document) { change(doc) }}
}

func TestEachFaultIsCaught(t *testing.T) {
	var calls, inside, runs atomic.Int64
	var poisoned atomic.Bool
	for _, c := range []struct {
		fault, check, advice string
		plugin               sdk.Plugin
	}{
		{"a name with a space", "description", "use letters", describing(func(d *sdk.Description) { d.Name = "my plugin" })},
		{"no summary", "description", "Summary", describing(func(d *sdk.Description) { d.Summary = "" })},
		{"a model twice", "description", "name of its own", describing(func(d *sdk.Description) { d.Models = append(d.Models, d.Models[0]) })},
		{"a default of the wrong type", "description", "true or false", describing(func(d *sdk.Description) { d.Options[0].Default = "1.5" })},
		{"a reserved option", "description", "another name", describing(func(d *sdk.Description) { d.Options[0].Name = "model" })},
		{"no seed", "description", "sdk.Seed", describing(func(d *sdk.Description) { d.Variants[0].Options = nil })},
		{"variants without Train", "description", "Train method", struct{ sdk.Plugin }{memory{}}},
		{"a listed model that is missing", "large/open", "does not open", describing(func(d *sdk.Description) { d.Models[0].Name = "large" })},
		{"a reserved layer name", "small/annotate", "change the spec", memory{open: func(m *marker, _ sdk.Config) { m.spec.Name = "meta" }}},
		{"a need that is not declared", "small/annotate", "panicked", after(func(d *sdk.Document) { d.Layer("sentences").At(0) })},
		{"changed text", "small/untouched text", "normalise a copy", after(func(d *sdk.Document) { d.Text = strings.ReplaceAll(d.Text, "。", ".") })},
		{"changed input", "small/untouched text", "leave it alone", after(func(d *sdk.Document) { d.Layer("tokens").Add(0, 0) })},
		{"no layer when nothing is found", "small/declared layers", "NewLayer", after(func(d *sdk.Document) {
			if d.Layer("marks").Len() == 0 {
				d.RemoveLayer("marks")
			}
		})},
		{"an undeclared layer", "small/declared layers", "not declared", after(func(d *sdk.Document) { d.NewLayer(sdk.LayerSpec{Name: "extra"}) })},
		{"an undeclared attribute", "small/declared layers", "declare it", after(func(d *sdk.Document) { d.Layer("marks").Add(0, 0).SetString("kind", "x") })},
		{"a span past the end", "small/span bounds", "out of bounds", after(func(d *sdk.Document) { d.Layer("marks").Add(0, len(d.Text)+1) })},
		{"offsets in characters", "small/span bounds", "byte offsets", after(func(d *sdk.Document) { d.Layer("marks").Add(0, 1) })},
		{"a panic on empty text", "small/awkward input", "an empty text", after(func(d *sdk.Document) { _ = d.Text[0] })},
		{"one document fails its batch", "small/awkward input", "Document.Fail", memory{before: func(_ context.Context, docs []*sdk.Document) error {
			if strings.Contains(docs[0].Text, "\x00") {
				return errors.New("NUL")
			}
			return nil
		}}},
		{"a score that drifts", "small/any batch", `attribute "score"`, after(func(d *sdk.Document) {
			d.Layer("marks").Add(0, 0).SetNumber("score", 1+1e-15*float64(calls.Add(1)))
		})},
		{"shared scratch space", "small/concurrent use", "sync.Pool", after(func(d *sdk.Document) {
			defer inside.Add(-1)
			d.Layer("marks").Add(0, 0).SetNumber("score", float64(inside.Add(1)))
			time.Sleep(100 * time.Microsecond)
		})},
		{"no heed to ctx", "small/cancelling", "ctx.Err()", memory{deaf: true}},
		{"broken by a cancelled call", "small/cancelling", "leave the model", memory{before: func(ctx context.Context, _ []*sdk.Document) error {
			if poisoned.CompareAndSwap(false, ctx.Err() != nil); poisoned.Load() {
				return errors.New("closed")
			}
			return nil
		}}},
		{"another default than the declared one", "small/options", "Get method", memory{open: func(m *marker, c sdk.Config) { m.loud = c.Options["loud"] != "false" }}},
		{"an option that adds an undeclared role", "small/options", "loud=true", memory{after: func(m *marker, d *sdk.Document) {
			if m.loud {
				d.Layer("marks").Add(0, 0).AddLink(sdk.Link{Role: "echo"})
			}
		}}},
		{"text in the log", "small/no text in messages", "offsets", memory{after: func(m *marker, d *sdk.Document) { m.logger.Trace("done", "text", d.Text) }}},
		{"text in an error", "small/no text in messages", "offsets", after(func(d *sdk.Document) {
			if strings.Contains(d.Text, "\x00") {
				d.Fail(fmt.Errorf("cannot read %s", d.Text))
			}
		})},
		{"a trainer that panics", "training list/train and save", "panicked", memory{trained: func(_ *marker, job sdk.Job) { _ = job.Raw[0] }}},
		{"an unseeded trainer", "training list/same seed, same model", "sdk.Seed", memory{trained: func(m *marker, _ sdk.Job) { m.Scores["run"] = float64(runs.Add(1)) }}},
		{"a trainer that cannot be stopped", "training list/cancelling", "ctx.Err()", memory{deaf: true}},
		{"a trainer that logs text", "training list/no text in messages", "offsets", memory{trained: func(_ *marker, job sdk.Job) { job.Logger.Debug(job.Train[0].Text) }}},
		{"half a model opens", "training list/damaged model", "checksum", memory{trusting: true}},
		{"part of the model is not saved", "training list/open and annotate", "save all", memory{trained: func(m *marker, _ sdk.Job) { m.Words = m.Words[:1] }}},
	} {
		t.Run(c.fault, func(t *testing.T) {
			if r := resultOf(t, c.check, c.plugin); r.Err == nil || !strings.Contains(r.Err.Error(), c.advice) {
				t.Errorf("%s gave %v; want an error with %q", c.check, r.Err, c.advice)
			}
		})
	}
}

func resultOf(t *testing.T, check string, plugin sdk.Plugin, options ...Option) (found Result) {
	Check(t.Context(), plugin, func(r Result) {
		if r.Name == check {
			found = r
		}
	}, options...)
	if found.Name == "" {
		t.Fatalf("%s did not run", check)
	}
	return found
}

func TestHangIsReported(t *testing.T) {
	hanging := memory{before: func(ctx context.Context, _ []*sdk.Document) error { <-ctx.Done(); return ctx.Err() }}
	hanging.describe = func(d *sdk.Description) { d.Variants = nil }
	r := resultOf(t, "small/annotate", hanging, func(s *suite) { s.patience = 500 * time.Millisecond })
	if r.Err == nil || !strings.Contains(r.Err.Error(), "did not answer") {
		t.Errorf("got %v", r.Err)
	}
}

func TestChecksThatCannotBeMadeSaySo(t *testing.T) {
	rare := memory{open: func(m *marker, _ sdk.Config) { m.Words = []string{"鯨"} }}
	if resultOf(t, "small/span bounds", rare).Skipped == "" || resultOf(t, "small/span bounds", rare, Texts("鯨だ")).Skipped != "" {
		t.Error("span bounds must be skipped until some text gives a span")
	}
	untrained := describing(func(d *sdk.Description) { d.Models = nil })
	if resultOf(t, "training list/train and save", untrained).Skipped == "" {
		t.Error("training must be skipped with no corpus")
	}
	doc := labelledCorpus()[0]
	doc.NewLayer(sdk.LayerSpec{Name: "marks"}).Add(0, len("太郎"))
	if r := resultOf(t, "list.model/span bounds", untrained, Corpus([]*sdk.Document{doc})); r.Err != nil || r.Skipped != "" {
		t.Errorf("the trained model must stand in for a built-in one: %+v", r)
	}
}

func TestTokensMustTileTheText(t *testing.T) {
	const text = "か\u3099 ab"
	for advice, ends := range map[string][]int{
		"":         {0, 6, 7, 9},
		"empty":    {0, 6, 6, 6, 7, 9},
		"overlap":  {0, 8, 7, 9},
		"grapheme": {0, 3, 3, 9},
		"6 to 8":   {0, 6, 8, 9},
		"8 on":     {0, 6, 7, 8},
	} {
		var tokens []sdk.Range
		for pair := range slices.Chunk(ends, 2) {
			tokens = append(tokens, sdk.Range{Start: pair[0], End: pair[1]})
		}
		if err := checkTokens(text, tokens); (err == nil) != (advice == "") || !strings.Contains(fmt.Sprint(err), advice) {
			t.Errorf("%v: got %v, want %q", tokens, err, advice)
		}
	}
}
