package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/evaluate"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/training"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

func (a *app) evalCommand() *cobra.Command {
	var e evaluation
	var errorsPath string
	cmd := &cobra.Command{
		Use:   "eval PIPELINE GOLD...",
		Short: "Score a pipeline against labelled documents",
		Long: `Run a pipeline over the text of labelled documents, and print precision, recall
and F1 in percent for each layer that it makes and they have.`,
		Example: `  kaiseki eval tag test.knp
  kaiseki eval pas test.knp --given sentences,tokens,predicates
  kaiseki eval clinical corrected.xlsx --set medex-crf.model=ward.model --errors errors.txt`,
		Args: needArgs("PIPELINE", "GOLD"),
		RunE: func(cmd *cobra.Command, args []string) error {
			pipeline, err := a.load(cmd.Context(), args[0], e.optionsWith(nil))
			if err != nil {
				return err
			}
			defer pipeline.Close()
			if err := e.readGold(cmd.Context(), args[1:]); err != nil {
				return err
			}
			var errorsFile *output
			if errorsPath == "-" {
				return usagef("--errors: the figures go to standard output; name a file")
			} else if errorsPath != "" {
				if errorsFile, err = createOutput(cmd.Context(), "--errors", errorsPath, append(e.files, pipelineFiles(pipeline, args[0])...)); err != nil {
					return usagef("%w", err)
				}
				defer errorsFile.Discard()
			}
			result, err := e.score(cmd.Context(), pipeline)
			if err != nil {
				return err
			}
			if errorsFile != nil {
				if err := result.WriteMistakes(errorsFile); err != nil {
					return err
				}
				if err := errorsFile.Commit(); err != nil {
					return err
				}
			}
			return e.print(result, result.Notices)
		},
	}
	e.addFlags(cmd)
	cmd.Flags().StringVar(&errorsPath, "errors", "", "write each mistake, with the text around it, to this `file`")
	return cmd
}

// An evaluation is what eval and compare share: their flags, the gold documents, and what went wrong.
type evaluation struct {
	read    stream.ReadOptions
	options host.Options
	json    bool

	gold  evaluate.Gold
	files []string
	// unread and failures give the reason for each gold document that could not be read, and each that a pipeline failed.
	unread, failures []string
}

func (e *evaluation) addFlags(cmd *cobra.Command) {
	addPipelineFlags(cmd, &e.options)
	addReadFlags(cmd, &e.read)
	e.read.Labelled = true
	cmd.Flags().StringSliceVar(&e.options.Given, "given", nil, "keep these gold `layers`, less their links, as input")
	cmd.Flags().BoolVar(&e.json, "json", false, "print JSON instead of a table")
	completeFlag(cmd, "given", layers.Names())
}

// optionsWith returns the options to load a pipeline with, and further overrides after those of --set.
func (e *evaluation) optionsWith(set []string) host.Options {
	for i, layer := range e.options.Given {
		e.options.Given[i] = strings.TrimSpace(layer)
	}
	options := e.options
	options.Set = append(options.Set[:len(options.Set):len(options.Set)], set...)
	return options
}

func (e *evaluation) readGold(ctx context.Context, paths []string) error {
	for _, path := range paths {
		input, err := format.Open([]string{path}, e.read)
		if err != nil {
			return err
		}
		docs, unread, err := readAll(ctx, input)
		if err != nil {
			return err
		}
		if len(docs)+len(unread) == 0 {
			notef("%s has no documents", path)
		}
		// With a list of ids, the list is what tells the test documents from those of training.
		checksum, err := training.Checksum(cmp.Or(e.read.IDList, path))
		if err != nil {
			return err
		}
		e.gold.Add(path, checksum, docs)
		e.files, e.unread = append(e.files, inputFiles(input)...), append(e.unread, unread...)
	}
	return nil
}

// readAll reads and closes an input. It returns the sound documents, and why each other is not.
func readAll(ctx context.Context, input *format.Input) (docs []*sdk.Document, unread []string, err error) {
	defer input.Close()
	var sink documentList
	if err := new(host.Pipeline).Stream(ctx, input, &sink); err != nil {
		return nil, nil, err
	}
	for _, note := range input.Notes() {
		notef("%s", note)
	}
	return sink.docs, sink.unread, nil
}

type documentList struct {
	docs   []*sdk.Document
	unread []string
}

func (l *documentList) Write(doc *sdk.Document) error {
	if doc.Error != "" {
		l.unread = append(l.unread, doc.Error)
	} else {
		l.docs = append(l.docs, doc)
	}
	return nil
}

func (*documentList) Flush() error { return nil }

func (e *evaluation) score(ctx context.Context, pipeline *host.Pipeline) (*evaluate.Result, error) {
	var done atomic.Int64
	total := e.gold.Bytes()
	stopBar := showProgress(pipeline.Name(), func() (int64, int64) { return done.Load(), total })
	defer stopBar()
	result, err := evaluate.Run(ctx, pipeline, &e.gold, e.options.Given, func(bytes int) { done.Add(int64(bytes)) })
	if err != nil {
		// What could not be read may well be why the rest does not fit.
		return nil, errors.Join(asUsage(err), e.unreadError())
	}
	e.failures = append(e.failures, result.Failures...)
	return result, nil
}

func asUsage(err error) error {
	if errors.As(err, new(evaluate.MismatchError)) {
		return usagef("%w", err)
	}
	return err
}

type report interface {
	WriteText(io.Writer) error
	WriteJSON(io.Writer) error
}

// print writes a report, and returns an error if any document is missing from it or failed.
func (e *evaluation) print(r report, notices []string) error {
	write := r.WriteText
	if e.json {
		write = r.WriteJSON
	}
	if err := write(os.Stdout); err != nil {
		return err
	}
	for _, notice := range notices {
		notef("%s", notice)
	}
	var failed error
	if len(e.failures) > 0 {
		failed = fmt.Errorf("documents that failed, and whose gold answers count as missed: %d; the first: %s", len(e.failures), e.failures[0])
	}
	return errors.Join(e.unreadError(), failed)
}

func (e *evaluation) unreadError() error {
	if len(e.unread) == 0 {
		return nil
	}
	return fmt.Errorf("gold documents that could not be read, and are left out: %d\n%s", len(e.unread), strings.Join(e.unread[:min(len(e.unread), 10)], "\n"))
}
