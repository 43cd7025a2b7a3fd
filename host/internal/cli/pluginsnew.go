package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host/internal/scaffold"
)

func pluginsNewCommand() *cobra.Command {
	var sdkDir string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Start a plugin of your own",
		Long: `Write a Go module in the folder NAME, with a working plugin, a test, a pipeline and a README.

It holds a copy of this kaiseki's sdk, unless --sdk names one to build against.`,
		Example: `  kaiseki plugins new keywords
  kaiseki plugins new keywords --sdk ~/src/kaiseki`,
		Args:              cobra.MatchAll(needArgs("NAME"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			name := args[0]
			module, err := scaffold.New(name, sdkDir)
			if err != nil {
				return usagef("%w", err)
			}
			if err := module.Write(name); err != nil {
				return err
			}
			notef("wrote the plugin in the folder %s. Next:", name)
			fmt.Fprintf(os.Stderr, `  cd %s
  go build -o bin/ .
  export KAISEKI_PLUGIN_PATH=$PWD/bin
  kaiseki plugins test %[1]s
  echo '太郎はカルテを読んだ。' | kaiseki run pipeline.yaml
`, name)
			return nil
		},
	}
	cmd.Flags().StringVar(&sdkDir, "sdk", "", "build against the copy of kaiseki's source in this `folder`")
	return cmd
}
