package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/atomicfile"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func (a *app) runCommand() *cobra.Command {
	var t transfer
	var options host.Options
	cmd := &cobra.Command{
		Use:   "run PIPELINE [INPUT...]",
		Short: "Analyse text",
		Long: "Run a pipeline over files, folders or standard input.\n\nPIPELINE is a YAML file or one of: " +
			strings.Join(host.Builtins(), ", ") + ".\nOutput is jsonl, or pretty on a terminal, unless --to or the extension of -o says otherwise.",
		Example: `  echo '太郎は薬を飲んで寝た。発熱はない。' | kaiseki run full
  kaiseki run segment novel.txt --to wakati
  kaiseki run clinical notes.xlsx --text-column 記録 --id-column 患者ID -o findings.xlsx
  kaiseki run tag notes/ --set segmenter.user_dictionary=terms.csv -o words.jsonl.gz`,
		Args: needArgs("PIPELINE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			runAsBatch()
			pipeline, err := a.load(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			defer pipeline.Close()
			return t.run(cmd.Context(), pipeline, args[0], args[1:])
		},
	}
	addPipelineFlags(cmd, &options)
	t.addFlags(cmd)
	return cmd
}

func (a *app) convertCommand() *cobra.Command {
	var t transfer
	cmd := &cobra.Command{
		Use:   "convert [INPUT...]",
		Short: "Turn one format into another",
		Example: `  kaiseki convert corpus.knp.gz -o corpus.jsonl
  kaiseki convert results.jsonl --to pretty
  kaiseki convert marks.csv --phrase-column 語句 --label-column 種類 --layer entities -o marks.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			t.read.Phrases.Layer = t.write.Layer
			return t.run(cmd.Context(), new(host.Pipeline), "", args)
		},
	}
	cmd.Flags().StringVar(&t.read.Phrases.Column, "phrase-column", "", "the `column` that holds a marked phrase of each row's text, to make a span of --layer")
	cmd.Flags().StringVar(&t.read.Phrases.LabelColumn, "label-column", "", "the `column` that holds that phrase's label (default: the name of its column)")
	t.addFlags(cmd)
	return cmd
}

// A transfer takes documents from the inputs, through a pipeline, to the output.
type transfer struct {
	read  stream.ReadOptions
	write stream.WriteOptions
}

func (t *transfer) addFlags(cmd *cobra.Command) {
	addReadFlags(cmd, &t.read)
	addWriteFlags(cmd, &t.write)
	addOffsetsFlag(cmd, &t.read.Offsets)
}

// run takes the inputs through the pipeline, which has that name.
func (t *transfer) run(ctx context.Context, pipeline *host.Pipeline, name string, inputs []string) error {
	t.read.Preamble = new(atomic.Pointer[string])
	t.write.Preamble = t.read.Preamble
	input, err := format.Open(inputs, t.read)
	if err != nil {
		return err
	}
	defer input.Close()
	if t.write.Path == "-" || t.write.Path == os.Stdout.Name() {
		t.write.Path = ""
	}
	kept, inPlace := sources(input, pipeline, name), false
	if path := t.write.Path; path != "" && input.IsHeldBy(t.write) && !atomicfile.IsDescriptor(path) {
		documents := append(input.Files(), standardInput)
		inPlace = overwritten(func() (os.FileInfo, error) { return os.Stat(path) }, documents) != ""
		kept = slices.Concat(input.OtherFiles(), pipelineFiles(pipeline, name))
	}
	out, err := t.openOutput(ctx, kept)
	if err != nil {
		return err
	}
	defer out.Discard()

	t.write.Version, t.write.Terminal, t.write.Makes, t.write.Offsets = version(), isTerminal(out.File), pipeline.Makes(), t.read.Offsets
	t.write.IDsChosen, t.write.Numbered = t.read.IDColumn != "", input.Numbered
	t.write.Warn = func(reason string) { notef("%s", reason) }
	writer, err := format.NewWriter(out.writer(ctx), t.write)
	if err != nil {
		return err
	}
	sink := &countingSink{Writer: writer, live: !isRegularFile(out.File) || t.write.Path == ""}
	stopBar := func() {}
	if !t.write.Terminal && (len(inputs) > 0 || !isTerminal(os.Stdin)) {
		stopBar = showProgress("reading", input.Progress)
	}
	if err = pipeline.Stream(ctx, input, sink); err == nil {
		err = writer.Close()
	}
	stopBar()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	for _, note := range input.Notes() {
		notef("%s", note)
	}
	if inPlace && input.Damaged() {
		return errors.Join(fmt.Errorf("%s is left as it was, since not all of it could be read; mend it, or give -o another name", t.write.Path), sink.failure())
	}
	return cmp.Or(out.Commit(), sink.failure())
}

// openOutput also starts the folder of a format that writes several files.
func (t *transfer) openOutput(ctx context.Context, sources []string) (*output, error) {
	if !t.write.IsFolder() {
		return openOutput(ctx, t.write.Path, sources)
	}
	folder, err := atomicfile.CreateFolder(t.write.Path)
	if err != nil {
		return nil, fmt.Errorf("-o: %w", err)
	}
	t.write.AddFile = folder.Add
	return &output{os.Stdout, folder.Commit, folder.Discard}, nil
}

func isRegularFile(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().IsRegular()
}

// A countingSink counts what goes to a writer.
type countingSink struct {
	stream.Writer
	// live says that someone may be waiting for each result. A file's bytes must not depend on when the input paused.
	live            bool
	written, failed int
	firstFailure    string
}

func (s *countingSink) Write(d *sdk.Document) error {
	s.written++
	if d.Error != "" {
		if s.failed++; s.failed == 1 {
			s.firstFailure = fmt.Sprintf("document %d: %s", s.written, d.Error)
		}
	}
	return s.Writer.Write(d)
}

// failure returns the error to end the run with, if any document failed.
func (s *countingSink) failure() error {
	if s.failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d documents failed; the first: %s", s.failed, s.written, s.firstFailure)
}

func (s *countingSink) Flush() error {
	if !s.live {
		return nil
	}
	return s.Writer.Flush()
}
