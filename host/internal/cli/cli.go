// Package cli is the kaiseki command. Data goes to standard output, and all else to standard error.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1 // some document or the run failed
	exitUsage  = 2 // wrong usage or a bad pipeline
)

// release is set by the linker in a packaged build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return cmp.Or(release, "devel")
}

// An app is what all commands share.
type app struct {
	logLevel string
	logger   hclog.Logger
	// parsed says that cobra accepted the command line, so that any later error is not about its shape.
	parsed bool
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "kaiseki",
		Short: "Japanese text in; words, arguments and clinical findings out",
		Example: `  echo '太郎は薬を飲んで寝た。発熱はない。' | kaiseki run full
  kaiseki run clinical notes.xlsx --text-column 記録 -o findings.xlsx
  kaiseki plugins`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			level := hclog.LevelFromString(a.logLevel)
			if level == hclog.NoLevel {
				return fmt.Errorf("--log-level must be one of %s", strings.Join(logLevels, ", "))
			}
			a.logger, a.parsed = hclog.New(&hclog.LoggerOptions{Level: level, Output: os.Stderr}), true
			return nil
		},
	}
	root.PersistentFlags().StringVar(&a.logLevel, "log-level", "warn", "what to log: "+strings.Join(logLevels, ", "))
	completeFlag(root, "log-level", logLevels)
	root.AddCommand(a.runCommand())
	root.AddCommand(a.countCommand())
	root.AddCommand(a.convertCommand())
	root.AddCommand(a.checkCommand())
	root.AddCommand(a.trainCommand())
	root.AddCommand(a.evalCommand(), a.compareCommand())
	root.AddCommand(a.pluginsCommand())
	root.AddCommand(a.serveCommand())
	root.AddCommand(a.pythonCommand())
	return root
}

var logLevels = []string{"trace", "debug", "info", "warn", "error", "off"}

// Main runs the command line and returns the exit status.
func Main(args []string) int {
	defer rpc.Headroom()()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the process at once, should the first not get through.
	context.AfterFunc(ctx, stop)

	if program, err := os.Executable(); err == nil {
		_ = os.Setenv(rpc.ProgramVar, program) // a plugin in Python also looks for kaiseki in its package and on PATH
	}
	a := &app{}
	root := a.command()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil, isClosedPipe(err):
		return exitDone
	case ctx.Err() != nil:
		notef("interrupted")
		return exitFailed
	case !a.parsed:
		notef("%v\nRun '%s --help' for examples.", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return exitUsage
	case host.IsMistake(err):
		// Each line starts with its place, as editors expect.
		fmt.Fprintln(os.Stderr, err)
		return exitUsage
	}
	notef("%v", err)
	if errors.As(err, new(*stream.UsageError)) {
		return exitUsage
	}
	return exitFailed
}

// isClosedPipe reports that the reader of standard output has gone, as `| head` does.
// Only Windows gets here: elsewhere SIGPIPE has already ended the process quietly.
func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	return runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// notef tells the user something, on standard error.
func notef(message string, args ...any) {
	fmt.Fprintf(os.Stderr, "kaiseki: "+message+"\n", args...)
}

// usagef returns an error that means wrong usage.
func usagef(message string, args ...any) error {
	return &stream.UsageError{Err: fmt.Errorf(message, args...)}
}

// needArgs refuses a command line that lacks one of the named arguments.
func needArgs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing: %s", names[len(args)], cmd.UseLine())
		}
		return nil
	}
}
