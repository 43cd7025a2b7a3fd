package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
)

func (a *app) checkCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use:   "check PIPELINE",
		Short: "Find every mistake in a pipeline, and run its tests",
		Example: `  kaiseki check ward.yaml
  kaiseki check ward.yaml --set medex-crf.model=new.model`,
		Args: cobra.MatchAll(needArgs("PIPELINE"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			pipeline, err := a.load(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			defer pipeline.Close()
			tests, failures, err := pipeline.Test(cmd.Context())
			if err != nil {
				return err
			}
			for _, failure := range failures {
				fmt.Fprintln(os.Stderr, failure)
			}
			if len(failures) > 0 {
				return fmt.Errorf("%s does not pass its tests", args[0])
			}
			fmt.Printf("%s: no mistakes; steps: %d, tests passed: %d\n", args[0], len(pipeline.Steps()), tests)
			return nil
		},
	}
	addPipelineFlags(cmd, &options)
	return cmd
}
