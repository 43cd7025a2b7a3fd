package cli

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
)

// addReadFlags declares the flags that say how to read input.
func addReadFlags(cmd *cobra.Command, o *stream.ReadOptions) {
	o.Stdin = os.Stdin
	flags := cmd.Flags()
	flags.StringVar(&o.From, "from", "", "the input's `format`, if not its extension's: "+strings.Join(format.Readable(), ", "))
	flags.StringVar(&o.Encoding, "encoding", "", "the input's `encoding`, if not UTF-8 or marked by a BOM: cp932, euc-jp, ...")
	flags.StringVar(&o.TextColumn, "text-column", "", "the `column` of a table that holds the text")
	flags.StringVar(&o.IDColumn, "id-column", "", "the `column` of a table that holds the document's id")
	flags.StringVar(&o.Sheet, "sheet", "", "the `sheet` of a workbook to read (default: all that have the text column)")
	flags.Func("header-row", "the `row` of a table that names its columns, from 1, or none (default: the one that has the text column)", func(row string) (err error) {
		if row == "none" {
			o.HeaderRow = stream.NoHeader
		} else if o.HeaderRow, err = strconv.Atoi(row); err != nil || o.HeaderRow < 1 {
			return errors.New("it takes a row's number, from 1, or none")
		}
		return nil
	})
	flags.StringVar(&o.IDList, "ids", "", "read only the documents whose ids this `file` lists, one a line")
	completeFlag(cmd, "from", format.Readable())
	completeFlag(cmd, "encoding", []string{"utf-8", "cp932", "euc-jp"})
}

// addWriteFlags declares the flags that say where and how to write documents.
func addWriteFlags(cmd *cobra.Command, o *stream.WriteOptions) {
	flags := cmd.Flags()
	flags.StringVarP(&o.Path, "output", "o", "", "write this `file`, once the run has finished, instead of standard output")
	flags.StringVar(&o.To, "to", "", "the output's `format`, if not its extension's: "+strings.Join(format.Writable(), ", "))
	flags.StringVar(&o.Layer, "layer", "", "the `layer` that a table has a row for each span of; a workbook takes several, with commas")
	completeFlag(cmd, "to", format.Writable())
}

// addOffsetsFlag declares the flag that says what offsets count.
func addOffsetsFlag(cmd *cobra.Command, unit *offset.Unit) {
	cmd.Flags().Var(unit, "offsets", "the `unit` of the offsets that are read and written: codepoints (Python), utf16 (JavaScript, Java) or bytes (Go, Rust)")
	completeFlag(cmd, "offsets", offset.UnitNames)
}

// addPipelineFlags declares the flags of a command whose first argument is a pipeline.
func addPipelineFlags(cmd *cobra.Command, o *host.Options) {
	flags := cmd.Flags()
	flags.StringArrayVar(&o.Set, "set", nil, "override a step's model, timeout or option, as `STEP.KEY=VALUE`; may be repeated")
	flags.IntVar(&o.Workers, "workers", 0, "how many batches each step works on at once (default: one for each core)")
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return host.Builtins(), cobra.ShellCompDirectiveDefault
	}
}

// load starts a pipeline with the flags of addPipelineFlags.
func (a *app) load(ctx context.Context, pipeline string, o host.Options) (*host.Pipeline, error) {
	if o.Workers < 0 || o.Workers > mostWorkers {
		return nil, usagef("--workers must be from 1 to %d", mostWorkers)
	}
	o.Logger = a.logger
	return host.Load(ctx, pipeline, o)
}

const mostWorkers = 1024

func completeFlag(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}
