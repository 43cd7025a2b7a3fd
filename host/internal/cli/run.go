package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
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
			return t.run(cmd.Context(), pipeline, args[1:])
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
  kaiseki convert results.jsonl --to pretty`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.run(cmd.Context(), new(host.Pipeline), args)
		},
	}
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
}

func (t *transfer) run(ctx context.Context, pipeline *host.Pipeline, inputs []string) error {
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
	out, commit := os.Stdout, func() error { return nil }
	if t.write.IsFolder() {
		folder, err := atomicfile.CreateFolder(t.write.Path)
		if err != nil {
			return fmt.Errorf("-o: %w", err)
		}
		defer folder.Discard()
		t.write.AddFile, commit = folder.Add, folder.Commit
	} else if t.write.Path != "" {
		if err := t.checkNotAnInput(input.Files()); err != nil {
			return err
		}
		file, err := atomicfile.Create(t.write.Path, 0o666)
		if err != nil {
			return fmt.Errorf("-o: %w", err)
		}
		defer file.Discard()
		out, commit = file.File, file.Commit
	}

	t.write.Version, t.write.Terminal, t.write.Makes = version(), isTerminal(out), pipeline.Makes()
	t.write.Warn = func(reason string) { notef("%s", reason) }
	writer, err := format.NewWriter(out, t.write)
	if err != nil {
		return err
	}
	sink := &countingSink{Writer: writer, live: !isRegularFile(out) || t.write.Path == ""}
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
	if err := commit(); err != nil {
		return err
	}
	for _, note := range input.Notes() {
		notef("%s", note)
	}
	if sink.failed > 0 {
		return fmt.Errorf("%d of %d documents failed; the first: %s", sink.failed, sink.written, sink.firstFailure)
	}
	return nil
}

// checkNotAnInput keeps a result from replacing the user's own file, unless it holds all that the file did.
func (t *transfer) checkNotAnInput(files []string) error {
	output, err := os.Stat(t.write.Path)
	isJSONL := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(t.write.Path), ".gz"), ".jsonl")
	if err != nil || isJSONL && len(files) == 1 && t.write.To == "" && t.read.From == "" && t.read.IDList == "" {
		return nil //nolint:nilerr // a file that is not there yet is no input
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && os.SameFile(info, output) {
			return usagef("-o would replace the input %s; name another file", file)
		}
	}
	return nil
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

func (s *countingSink) Flush() error {
	if !s.live {
		return nil
	}
	return s.Writer.Flush()
}
