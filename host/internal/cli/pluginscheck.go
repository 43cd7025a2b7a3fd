package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/supervisor"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

type conformanceFlags struct {
	read     stream.ReadOptions
	model    string
	set, env []string
}

func (a *app) pluginsTestCommand() *cobra.Command {
	var f conformanceFlags
	cmd := &cobra.Command{
		Use:   "test NAME [INPUT...]",
		Short: "Check that a plugin does all that kaiseki relies on",
		Long: `Run the conformance suite on an installed plugin, or on the executable at a path.

It opens each built-in model and trains each variant. INPUT adds your own texts
to the suite's and, if it has layers, is the corpus to train on.`,
		Example: `  kaiseki plugins test keywords
  kaiseki plugins test ./bin/kaiseki-keywords --set min_length=2
  kaiseki plugins test classifier soap.train.jsonl`,
		Args:              needArgs("NAME"),
		ValidArgsFunction: completePlugin(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := supervisor.NewSearchPath().Find(args[0])
			if filepath.Base(args[0]) != args[0] {
				path, err = filepath.Abs(args[0])
			}
			if err != nil {
				return usagef("%w", err)
			}
			log := hclog.NewInterceptLogger(&hclog.LoggerOptions{Level: hclog.Trace, Output: io.Discard})
			log.RegisterSink(logSink{a.logger})
			client, err := rpc.Launch(cmd.Context(), rpc.Command{Path: path, Env: f.env, Logger: log})
			if err != nil {
				return fmt.Errorf("cannot start %s: %w", path, err)
			}
			defer client.Close()
			options, err := f.options(cmd.Context(), client.Describe(), args[1:])
			if err != nil {
				return err
			}
			return printConformance(cmd.Context(), overheard{client, log}, options)
		},
	}
	cmd.Flags().StringVar(&f.model, "model", "", "check this `model`, built in or a file, instead of every built-in one")
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "open each model with this option, as `KEY=VALUE`; may be repeated")
	cmd.Flags().StringSliceVar(&f.env, "env", nil, "pass these environment `variables` on to the plugin")
	addReadFlags(cmd, &f.read)
	f.read.Labelled = true
	return cmd
}

func (f *conformanceFlags) options(ctx context.Context, plugin sdk.Description, inputs []string) ([]sdktest.Option, error) {
	var options []sdktest.Option
	var mistakes config.Mistakes
	if f.model != "" {
		options = append(options, sdktest.Model(config.Model(flag("--model", f.model), plugin, &mistakes)))
	}
	for name, value := range config.Options(overrideSettings(nil, f.set, &mistakes), plugin.Options, &mistakes) {
		options = append(options, sdktest.Set(name, value))
	}
	if err := mistakes.Err(); err != nil || len(inputs) == 0 {
		return options, err
	}
	input, err := format.Open(inputs, f.read)
	if err != nil {
		return nil, err
	}
	docs, unread, err := readAll(ctx, input)
	switch {
	case err != nil:
		return nil, err
	case len(unread) > 0:
		return nil, errors.New(unread[0])
	case slices.ContainsFunc(docs, func(doc *sdk.Document) bool { return len(doc.Layers()) > 0 }):
		return append(options, sdktest.Corpus(docs)), nil
	}
	for _, doc := range docs {
		options = append(options, sdktest.Texts(doc.Text))
	}
	return options, nil
}

// An overheard plugin copies its process's log to the logger of each call, where the suite listens for text.
type overheard struct {
	*rpc.Client
	log hclog.InterceptLogger
}

func (p overheard) Open(ctx context.Context, config sdk.Config) (sdk.Annotator, error) {
	p.log.RegisterSink(logSink{config.Logger})
	return p.Client.Open(ctx, config)
}

func (p overheard) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	p.log.RegisterSink(logSink{job.Logger})
	return p.Client.Train(ctx, job)
}

type logSink struct{ hclog.Logger }

func (s logSink) Accept(_ string, level hclog.Level, message string, args ...any) {
	s.Log(level, message, args...)
}

func printConformance(ctx context.Context, plugin sdk.Plugin, options []sdktest.Option) error {
	var passed, skipped, failed int
	sdktest.Check(ctx, plugin, func(r sdktest.Result) {
		switch {
		case r.Err != nil:
			failed++
			fmt.Printf("FAIL  %s\n      %s\n", r.Name, strings.ReplaceAll(r.Err.Error(), "\n", "\n      "))
		case r.Skipped != "":
			skipped++
			fmt.Printf("skip  %s\n      %s\n", r.Name, r.Skipped)
		default:
			passed++
			fmt.Printf("ok    %s\n", r.Name)
		}
	}, options...)
	if err := ctx.Err(); err != nil {
		return err
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d checks failed; those that build on a failed one were not run", failed, passed+skipped+failed)
	}
	fmt.Printf("%d checks passed, %d skipped\n", passed, skipped)
	return nil
}
