package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/python"
)

// pythonCommand holds the commands that only the Python package runs.
func (a *app) pythonCommand() *cobra.Command {
	var options host.Options
	pipe := &cobra.Command{
		Use:  "pipe PIPELINE",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			runAsBatch()
			pipeline, err := a.load(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			defer pipeline.Close()
			return python.Pipe(cmd.Context(), pipeline, os.Stdin, os.Stdout)
		},
	}
	addPipelineFlags(pipe, &options)
	pipe.Flags().StringArrayVar(&options.PluginPath, "plugin-path", nil, "look for plugins in this `folder` first")

	cmd := &cobra.Command{Use: "python", Hidden: true}
	cmd.AddCommand(pipe, &cobra.Command{Use: "plugin", RunE: func(*cobra.Command, []string) error { return python.ServePlugin() }})
	return cmd
}
