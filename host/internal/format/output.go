package format

import (
	"compress/gzip"
	"fmt"
	"io"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// WriteOptions say how to write documents.
type WriteOptions struct {
	// To names the format. Without it, Path's extension decides, and then Terminal.
	To string
	// Path only picks the format and gzip by its extension.
	Path string
	// Layer picks the layer that a table shows.
	Layer string
	// Version is kaiseki's, for the formats that record it.
	Version  string
	Terminal bool
	// Makes is what the pipeline makes, or nil when there is none.
	Makes []sdk.LayerSpec
	// Warn takes the reason for a failed document where the format cannot hold one.
	Warn func(string)
	// AddFile takes each file of an output that is a folder. See IsFolder.
	AddFile func(name string, content []byte) error
}

// IsFolder reports whether Path is to be a folder, filled through AddFile, and not one file.
func (o WriteOptions) IsFolder() bool {
	return strings.EqualFold(o.To, "brat") && o.Path != "" && extension(o.Path) != ".ann"
}

// A Writer writes documents in one format.
type Writer interface {
	Write(*sdk.Document) error
	// Flush passes on all that is written so far. Call it whenever the input pauses.
	Flush() error
	// Close finishes the output, and leaves the underlying writer open.
	Close() error
}

// An output is the Writer of every format: a buffer that the format's encoder appends to.
type output struct {
	WriteOptions
	encoder
	format *format
	buffer []byte
	w      io.Writer
	packer *gzip.Writer
	err    error
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer, o WriteOptions) (Writer, error) {
	f, err := o.choose()
	if err != nil {
		return nil, err
	}
	out := &output{WriteOptions: o, format: f, w: w}
	if gzipped(o.Path) && !o.IsFolder() {
		out.packer = gzip.NewWriter(w)
		out.w = out.packer
	}
	if out.encoder, err = f.write(out); err != nil {
		return nil, err
	}
	return out, nil
}

func (o WriteOptions) choose() (*format, error) {
	if o.To != "" {
		return choose("--to", o.To, Writable())
	}
	if kind, ok := foreignExtensions[extension(o.Path)]; ok {
		return nil, usagef("%s: kaiseki cannot write %s", o.Path, kind)
	}
	// As lines, a pipeline's output would be its input again, with every result thrown away.
	if f := byPath(o.Path); f != nil && (f.name != "lines" || o.Makes == nil) {
		return choose("the output's format", f.name, Writable())
	}
	if o.Terminal {
		return byName("pretty"), nil
	}
	return byName("jsonl"), nil
}

func (out *output) Write(d *sdk.Document) error {
	if needs := out.format.needs; needs != "" && d.Error == "" && d.Layer(needs) == nil {
		return usagef("%s shows the layer %q, which document %s lacks; run a pipeline that makes it, or choose another format with --to",
			out.format.name, needs, d.ID)
	}
	if err := out.encode(d); err != nil {
		return err
	}
	out.spill()
	return out.err
}

func (out *output) print(parts ...string) {
	for _, part := range parts {
		out.buffer = append(out.buffer, part...)
	}
}

func (out *output) printf(format string, args ...any) {
	out.buffer = fmt.Appendf(out.buffer, format, args...)
}

// spill empties the buffer if it is full.
func (out *output) spill() {
	if len(out.buffer) >= bufferBytes {
		out.drain()
	}
}

func (out *output) drain() {
	if out.err == nil && len(out.buffer) > 0 {
		_, out.err = out.w.Write(out.buffer)
	}
	out.buffer = out.buffer[:0]
}

func (out *output) warn(d *sdk.Document, reason string) {
	if out.Warn != nil {
		out.Warn(printable("document " + d.ID + ": " + reason))
	}
}

func (out *output) warnIfFailed(d *sdk.Document) bool {
	if d.Error != "" {
		out.warn(d, d.Error)
	}
	return d.Error != ""
}

// Flush leaves gzip's own buffer alone, so that the packed bytes do not depend on timing.
func (out *output) Flush() error {
	out.drain()
	return out.err
}

func (out *output) Close() error {
	if out.finish != nil {
		if err := out.finish(); err != nil {
			return err
		}
	}
	if out.drain(); out.err == nil && out.packer != nil {
		return out.packer.Close()
	}
	return out.err
}
