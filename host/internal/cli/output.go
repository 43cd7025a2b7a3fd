package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/atomicfile"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// An output is where a command's data goes. Call Commit to keep it, and Discard in any case.
type output struct {
	*os.File
	Commit  func() error
	Discard func()
}

// openOutput starts the file that -o names, or takes standard output for "" and "-". It refuses to write over any of sources.
func openOutput(ctx context.Context, path string, sources []string) (*output, error) {
	if path == "" || path == "-" {
		if source := overwritten(os.Stdout.Stat, sources); source != "" {
			return nil, usagef("standard output goes into the input %s; name another file", source)
		}
		return &output{os.Stdout, func() error { return nil }, func() {}}, nil
	}
	return createOutput(ctx, "-o", path, sources)
}

// createOutput starts the file that a flag names, unless it is one of sources.
func createOutput(ctx context.Context, flag, path string, sources []string) (*output, error) {
	if source := overwritten(func() (os.FileInfo, error) { return os.Stat(path) }, sources); source != "" {
		return nil, usagef("%s would replace the input %s; name another file", flag, source)
	}
	file, err := atomicfile.Create(ctx, path, 0o666)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return &output{file.File, file.Commit, file.Discard}, nil
}

// writer returns the output as a writer that ends the program if it is still stuck a second after ctx is done,
// as on a pipe whose reader has stalled.
func (o *output) writer(ctx context.Context) io.Writer {
	if isRegularFile(o.File) {
		return o.File
	}
	return interruptible{ctx, o.File}
}

type interruptible struct {
	ctx  context.Context
	file *os.File
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	written := make(chan struct{})
	defer close(written)
	defer context.AfterFunc(w.ctx, func() {
		select {
		case <-written:
		case <-time.After(time.Second):
			notef("interrupted")
			os.Exit(exitFailed) // the plugins end when their standard input closes
		}
	})()
	return w.file.Write(p)
}

// standardInput stands for that among the paths of sources.
const standardInput = "(standard input)"

// sources lists the files that a command reads: those of its input, and those of its pipeline, which has that name.
func sources(input *format.Input, pipeline *host.Pipeline, name string) []string {
	return append(inputFiles(input), pipelineFiles(pipeline, name)...)
}

func inputFiles(input *format.Input) []string {
	files := slices.Concat(input.Files(), input.OtherFiles())
	if input.ReadsStdin() {
		files = append(files, standardInput)
	}
	return files
}

// pipelineFiles lists a pipeline's own file, and the models and other files that its steps read.
func pipelineFiles(pipeline *host.Pipeline, name string) (files []string) {
	if name != "" && !slices.Contains(host.Builtins(), name) {
		files = append(files, name)
	}
	for _, step := range pipeline.Steps() {
		if filepath.IsAbs(step.Config.Model) {
			files = append(files, step.Config.Model)
		}
		for _, option := range step.Plugin.Options {
			if path := step.Config.Options[option.Name]; option.Type == sdk.OptionPath && path != "" {
				files = append(files, path)
				entries, _ := os.ReadDir(path) // none, unless it is a folder
				for _, entry := range entries {
					files = append(files, filepath.Join(path, entry.Name()))
				}
			}
		}
	}
	return files
}

// overwritten returns the source that is the same regular file as an output, or "".
func overwritten(statOutput func() (os.FileInfo, error), sources []string) string {
	output, err := statOutput()
	if err != nil || !output.Mode().IsRegular() {
		return ""
	}
	for _, source := range sources {
		info, err := os.Stat(source)
		if source == standardInput {
			info, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(info, output) {
			return source
		}
	}
	return ""
}
