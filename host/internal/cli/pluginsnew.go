package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host/internal/scaffold"
)

func pluginsNewCommand() *cobra.Command {
	var sdkDir string
	var python bool
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Start a plugin of your own",
		Long: `Write a Go module in the folder NAME, with a working plugin, a test, a pipeline and a README.

It holds a copy of this kaiseki's sdk, unless --sdk names one to build against.
With --python it writes a plugin in Python instead, with a copy of the Python package.`,
		Example: `  kaiseki plugins new keywords
  kaiseki plugins new keywords --sdk ~/src/kaiseki
  kaiseki plugins new keywords --python`,
		Args:              cobra.MatchAll(needArgs("NAME"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			name := args[0]
			module, err := scaffold.New(name, sdkDir)
			if err != nil {
				return usagef("%w", err)
			}
			module.Python = python
			if err := module.Write(name); err != nil {
				return err
			}
			notef("wrote the plugin in the folder %s. Next:", name)
			build := "go build -o bin/ .\n  export KAISEKI_PLUGIN_PATH=$PWD/bin"
			if python {
				build = "export KAISEKI_PLUGIN_PATH=$PWD"
			}
			fmt.Fprintf(os.Stderr, `  cd %s
  %s
  kaiseki plugins test %[1]s
  echo '太郎はカルテを読んだ。' | kaiseki run pipeline.yaml
`, name, build)
			return nil
		},
	}
	cmd.Flags().StringVar(&sdkDir, "sdk", "", "build against the copy of kaiseki's source in this `folder`")
	cmd.Flags().BoolVar(&python, "python", false, "write the plugin in Python")
	cmd.MarkFlagsMutuallyExclusive("sdk", "python")
	return cmd
}
