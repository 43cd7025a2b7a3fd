package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/supervisor"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func (a *app) pluginsCommand() *cobra.Command {
	var model string
	var schema bool
	cmd := &cobra.Command{
		Use:   "plugins [NAME]",
		Short: "Show what is installed: models, options and layers",
		Long: `List the installed plugins, or show one in full.

A plugin NAME is the executable kaiseki-NAME, in a folder of KAISEKI_PLUGIN_PATH, beside kaiseki, or on PATH.`,
		Example: `  kaiseki plugins
  kaiseki plugins medex-crf
  kaiseki plugins medex-crf --model ward.model
  kaiseki plugins --schema > pipeline.schema.json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completePlugin(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 1 && schema:
				return usagef("the schema is of all plugins together; leave the name out")
			case len(args) == 1:
				return a.showPlugin(cmd.Context(), args[0], model)
			case model != "":
				return usagef("name the model's plugin: kaiseki plugins NAME --model %s", model)
			}
			plugins, err := a.installedPlugins(cmd.Context())
			if !schema {
				return errors.Join(printPluginList(os.Stdout, plugins), err)
			}
			var descriptions []sdk.Description
			for _, p := range plugins {
				descriptions = append(descriptions, p.Description)
			}
			encoder := json.NewEncoder(os.Stdout)
			encoder.SetIndent("", "  ")
			return errors.Join(encoder.Encode(config.Schema(descriptions)), err)
		},
	}
	cmd.Flags().StringVar(&model, "model", "", "show this `model`, built in or a file, instead of the default: its layers, recipe, data and scores")
	cmd.Flags().BoolVar(&schema, "schema", false, "print a JSON Schema of pipeline files, for editors")
	cmd.AddCommand(pluginsNewCommand(), a.pluginsTestCommand())
	return cmd
}

func completePlugin(otherwise cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, otherwise
		}
		return supervisor.NewSearchPath().Installed(), otherwise
	}
}

// An installedPlugin is a plugin with the executable that it was found as.
type installedPlugin struct {
	sdk.Description
	path, sha256 string
}

// launch starts the plugin of that name. The caller closes it.
func (a *app) launch(ctx context.Context, name string) (*rpc.Client, installedPlugin, error) {
	path, err := supervisor.NewSearchPath().Find(name)
	if err != nil {
		return nil, installedPlugin{}, usagef("%w", err)
	}
	digest, err := supervisor.SHA256(path)
	if err != nil {
		return nil, installedPlugin{}, err
	}
	client, err := rpc.Launch(ctx, rpc.Command{Path: path, Logger: a.logger.Named(name)})
	if err != nil {
		return nil, installedPlugin{}, fmt.Errorf("cannot start %s: %w", path, err)
	}
	p := installedPlugin{client.Describe(), path, digest}
	p.Name = name // what a pipeline must call it, whatever it calls itself
	return client, p, nil
}

// installedPlugins returns the plugins that start, and an error for those that do not.
func (a *app) installedPlugins(ctx context.Context) ([]installedPlugin, error) {
	var plugins []installedPlugin
	var failures []error
	for _, name := range supervisor.NewSearchPath().Installed() {
		client, p, err := a.launch(ctx, name)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		client.Close()
		plugins = append(plugins, p)
	}
	if len(plugins)+len(failures) == 0 {
		notef("no plugin is installed; put kaiseki-segmenter and the others beside kaiseki")
	}
	return plugins, errors.Join(failures...)
}

func (a *app) showPlugin(ctx context.Context, name, model string) error {
	client, p, err := a.launch(ctx, name)
	if err != nil {
		return err
	}
	defer client.Close()
	var mistakes config.Mistakes
	resolved := config.Model(flag("--model", model), p.Description, &mistakes)
	if len(mistakes) > 0 {
		return mistakes
	}
	annotator, err := client.Open(ctx, sdk.Config{Model: resolved})
	if err != nil && model != "" {
		return usagef("%w", err)
	}
	if model == "" {
		printPlugin(os.Stdout, p)
	}
	if err != nil {
		// A plugin may well need a model or an option before it can say more.
		notef("its layers are not shown: %v", err)
		return nil
	}
	printModel(os.Stdout, model, annotator)
	return nil
}
