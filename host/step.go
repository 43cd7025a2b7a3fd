package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/supervisor"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

// longBytes is the size past which a document may keep a slow step busy for seconds.
const longBytes = 64 << 10

type step struct {
	Step
	written *config.Step
	process supervisor.Step
	// declared is what the plugin says that it makes. Makes also has the attributes that the host keeps for it.
	declared []sdk.LayerSpec
	// slots bounds the batches at work in the plugin. The others wait here, where no timeout runs.
	// Batches with a long document have longSlots, so that they never keep a short one waiting.
	slots, longSlots chan struct{}

	mistakes        config.Mistakes
	opened, skipped bool
}

// start launches the plugin and opens its model. It notes what is the pipeline's
// mistake, and returns an error only for a plugin that keeps crashing.
func (s *step) start(ctx context.Context, path supervisor.SearchPath, options Options) error {
	written := s.written
	s.Name = written.Name
	if written.Plugin == (config.Value{}) {
		return nil // reading the pipeline noted why
	}
	command := rpc.Command{Env: written.Env, Logger: options.Logger.Named(s.Name)}
	var err error
	if at := slices.IndexFunc(options.Plugins, func(p sdk.Plugin) bool { return p.Describe().Name == written.Plugin.Text }); at >= 0 {
		command.Plugin = options.Plugins[at]
	} else if command.Path, err = path.Find(written.Plugin.Text); err != nil {
		s.mistakes.Add(written.Plugin.Place, "%v", err)
		return nil
	}
	s.process.Command = command
	s.process.SHA256, s.process.Timeout = written.SHA256.Text, written.Timeout
	if s.Plugin, err = s.process.Launch(ctx); errors.Is(err, supervisor.ErrPinned) {
		return s.blame(written.SHA256.Place, err)
	} else if err != nil {
		return s.blame(written.Plugin.Place, fmt.Errorf("cannot start %s: %w", command.Path, err))
	}

	s.Config.Model = config.Model(written.Model, s.Plugin, &s.mistakes)
	modelFound := len(s.mistakes) == 0
	s.Config.Options = config.Options(written.Options, s.Plugin.Options, &s.mistakes)
	if !modelFound {
		return nil
	}
	takesGiven := false
	for _, o := range s.Plugin.Options {
		if slices.Contains(options.Given, o.Name) && o.Type != sdk.OptionPath && o.Check("given") == nil {
			s.Config.Options[o.Name], takesGiven = "given", true
		}
	}
	annotator, err := s.process.Open(ctx, s.Config)
	if err != nil {
		return s.blame(cmp.Or(written.Model.Place, written.Place), err)
	}
	s.opened = true
	s.Needs, s.Makes = annotator.Layers()
	s.Record = annotator.(sdk.Recorded).Record()
	makesMore := slices.ContainsFunc(s.Makes, func(l sdk.LayerSpec) bool { return !slices.Contains(options.Given, l.Name) || s.extends(l.Name) })
	if s.skipped = len(options.Given) > 0 && !takesGiven && !makesMore; s.skipped {
		s.process.Close()
	}
	return nil
}

func (s *step) blame(place config.Place, err error) error {
	if supervisor.IsCrash(err) {
		return fmt.Errorf("step %s: %w", s.Name, err)
	}
	s.mistakes.Add(place, "step %s: %v", s.Name, err)
	return nil
}

// annotate runs the step over those documents that have not failed, and returns
// how long the plugin took. An error means that the run cannot go on.
func (s *step) annotate(ctx context.Context, docs []*sdk.Document) (time.Duration, error) {
	fit := make([]*sdk.Document, 0, len(docs))
	for _, d := range docs {
		if d.Error != "" {
			continue
		}
		if err := s.checkInput(d); err != nil {
			d.Fail(fmt.Errorf("step %s: %w", s.Name, err))
			continue
		}
		fit = append(fit, d)
	}
	if len(fit) == 0 {
		return 0, nil
	}
	slots := s.slots
	if slices.ContainsFunc(fit, func(d *sdk.Document) bool { return len(d.Text) > longBytes }) {
		slots = s.longSlots
	}
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	start, restore := time.Now(), s.holdLayers(fit)
	if err := s.process.Annotate(ctx, fit); err != nil {
		return 0, fmt.Errorf("step %s: %w", s.Name, err)
	}
	restore()
	for _, d := range fit {
		if d.Error != "" {
			d.Error = fmt.Sprintf("step %s: %s", s.Name, d.Error)
		}
	}
	return time.Since(start), nil
}

// checkInput reports a layer that the step needs and the document does not have as needed.
func (s *step) checkInput(d *sdk.Document) error {
	for _, need := range s.Needs {
		layer := d.Layer(need.Name)
		if layer == nil {
			return fmt.Errorf("it needs the layer %q, which the input lacks and no earlier step makes", need.Name)
		}
		have := layer.Spec()
		if !standardFits(need, have) {
			return fmt.Errorf("it needs %s in the %s standard, and the input's are in %s", need.Name, need.Standard, have.Standard)
		}
		// A file shows an attribute only where some span has it, so a layer that has any is taken at its word.
		missing := 0
		for _, a := range need.Attributes {
			switch found, ok := have.Attribute(a.Name); {
			case !ok:
				missing++
			case found.Type != a.Type:
				return fmt.Errorf("it needs %q of %s as a %s, and the input has a %s", a.Name, need.Name, a.Type, found.Type)
			}
		}
		if missing > 0 && missing == len(need.Attributes) && layer.Len() > 0 {
			return fmt.Errorf("it needs %s with %q, which the input's lack", need.Name, need.Attributes[0].Name)
		}
	}
	return nil
}

func standardFits(need, have sdk.LayerSpec) bool {
	return need.Standard == "" || have.Standard == "" || need.Standard == have.Standard
}
