// Package training carries out a recipe: it reads the corpora, has the plugin train, and writes the model.
package training

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/host/internal/atomicfile"
	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/supervisor"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

// A Display shows the user how training goes.
type Display interface {
	Report(sdk.Progress)
	Notef(format string, args ...any)
}

// A run is a recipe that its plugin has accepted.
type run struct {
	recipe     *config.Recipe
	executable string
	plugin     *rpc.Client
	variant    sdk.Variant
	job        sdk.Job
	inherited  []sdk.Checksum // the data of the model to start from
	display    Display
	logger     hclog.Logger
}

// Run trains a model by the recipe. It takes up the checkpoint that an unfinished run of the
// same recipe on the same data left beside the output. mistakes holds those of reading the recipe.
func Run(ctx context.Context, recipe *config.Recipe, mistakes config.Mistakes, display Display, logger hclog.Logger) error {
	if recipe.Plugin == (config.Value{}) {
		return mistakes.Err()
	}
	r := &run{recipe: recipe, display: display, logger: logger}
	var err error
	if r.executable, err = supervisor.NewSearchPath().Find(recipe.Plugin.Text); err != nil {
		mistakes.Add(recipe.Plugin.Place, "%v", err)
		return mistakes.Err()
	}
	if r.plugin, err = rpc.Launch(ctx, rpc.Command{Path: r.executable, Logger: logger.Named(recipe.Plugin.Text)}); err != nil {
		return fmt.Errorf("cannot start %s: %w", r.executable, err)
	}
	defer r.plugin.Close()
	r.check(ctx, &mistakes)
	if err := cmp.Or(ctx.Err(), mistakes.Err()); err != nil {
		return err
	}
	// A model holds words of its corpus, so it is written as any output is.
	output, err := atomicfile.Create(ctx, recipe.Output.Path(), 0o666)
	if err != nil {
		return err
	}
	defer output.Discard()
	if err := r.readCorpora(ctx); err != nil {
		return err
	}
	if err := r.train(ctx, output); err != nil || r.job.Init == "" {
		return err
	}
	if err := r.showGain(ctx); err != nil {
		display.Notef("the model is written, but could not be scored beside the one that it started from: %v", err)
	}
	return ctx.Err()
}

// check settles the variant, the model to start from and the options.
func (r *run) check(ctx context.Context, mistakes *config.Mistakes) {
	recipe, description := r.recipe, r.plugin.Describe()
	if len(description.Variants) == 0 {
		mistakes.Add(recipe.Plugin.Place, "the plugin %s has no trainer", recipe.Plugin.Text)
		return
	}
	r.checkOutput(mistakes)
	name := recipe.Variant.Text
	if r.job.Init = config.Model(recipe.Init, description, mistakes); r.job.Init != "" {
		annotator, err := r.plugin.Open(ctx, sdk.Config{Model: r.job.Init})
		if err != nil {
			mistakes.Add(recipe.Init.Place, "%v", err)
			return
		}
		record := annotator.(sdk.Recorded).Record()
		initial := record.Variant
		r.inherited = record.Data
		if name != "" && initial != "" && name != initial {
			mistakes.Add(recipe.Variant.Place, "the model to start from is of the variant %s; leave the variant out", initial)
		}
		name = cmp.Or(name, initial)
	}
	var names []string
	for _, v := range description.Variants {
		names = append(names, v.Name)
	}
	at := slices.Index(names, cmp.Or(name, names[0]))
	if at < 0 {
		mistakes.Add(recipe.Variant.Place, "%s", config.Unknown("variant", name, names))
		return
	}
	r.variant = description.Variants[at]
	r.job.Variant, r.job.Options = r.variant.Name, config.Options(recipe.Options, r.variant.Options, mistakes)
}

func (r *run) checkOutput(mistakes *config.Mistakes) {
	output := r.recipe.Output
	if output.Text == "" {
		mistakes.Add(config.Place{}, "name the model file to write with -o, or with output in the recipe")
		return
	}
	existing, err := os.Stat(output.Path())
	if err != nil {
		return
	}
	var sources []string
	for _, corpus := range slices.Concat(r.recipe.Train, r.recipe.Dev, r.recipe.Raw) {
		sources = append(sources, corpus.IDs.Path())
		for _, file := range corpus.Files {
			sources = append(sources, file.Path())
			// Reading the corpus will say what is wrong with it.
			if input, err := format.Open([]string{file.Path()}, stream.ReadOptions{From: corpus.From.Text, Labelled: true}); err == nil {
				sources = slices.Concat(sources, input.Files(), input.OtherFiles())
			}
		}
	}
	for _, option := range r.variant.Options {
		if option.Type == sdk.OptionPath {
			sources = append(sources, r.job.Options[option.Name])
		}
	}
	for _, source := range append(sources, r.recipe.Plugin.Place.File) {
		if info, err := os.Stat(source); err == nil && os.SameFile(info, existing) {
			mistakes.Add(output.Place, "the model would replace the input %s; name another file", source)
			return
		}
	}
}

func (r *run) train(ctx context.Context, output *atomicfile.File) error {
	var err error
	if r.job.Source, err = r.source(); err != nil {
		return err
	}
	fingerprint, err := r.fingerprint()
	if err != nil {
		return err
	}
	saved := checkpoint{path: r.recipe.Output.Path() + ".checkpoint", fingerprint: fingerprint}
	var stale bool
	switch r.job.Resume, stale = saved.load(); {
	case stale:
		r.display.Notef("%s is of another recipe, corpus or plugin build; starting from the beginning", saved.path)
	case r.job.Resume != nil:
		r.display.Notef("resuming from %s", saved.path)
	}
	r.job.Monitor = monitor{r.display, saved}
	model, err := r.plugin.Train(ctx, r.job)
	if err != nil {
		return fmt.Errorf("%s: %w", r.recipe.Plugin.Text, err)
	}
	size, err := model.WriteTo(output)
	if err != nil {
		return err
	}
	if err := output.Commit(); err != nil {
		return err
	}
	r.display.Notef("wrote %s (%.1f MiB)", r.recipe.Output.Path(), float64(size)/(1<<20))
	return saved.remove()
}

type monitor struct {
	Display
	checkpoint
}

func (m monitor) Unusable(what string, count int) { m.Notef("not used: %s: %d", what, count) }
