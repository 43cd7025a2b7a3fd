package stream

import (
	"compress/gzip"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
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
	// Offsets is the unit of offsets, in the formats that do not fix one.
	Offsets offset.Unit
	// IDsChosen says that the user named the column of the ids, and Numbered, if set, whether the input lacked some.
	IDsChosen bool
	Numbered  func() bool
	// Version is kaiseki's, for the formats that record it.
	Version  string
	Terminal bool
	// Makes is what the pipeline makes, or nil when there is none.
	Makes []sdk.LayerSpec
	// Warn takes the reason for a failed document where the format cannot hold one.
	Warn func(string)
	// AddFile takes each file of an output that is a folder. See IsFolder.
	AddFile func(name string, content []byte) error
	// Preamble is shared with the input's ReadOptions. A format whose header describes the corpus keeps it this way.
	Preamble *atomic.Pointer[string]
}

// IsFolder reports whether Path is to be a folder, filled through AddFile, and not one file.
func (o WriteOptions) IsFolder() bool {
	return strings.EqualFold(o.To, "brat") && o.Path != "" && Extension(o.Path) != ".ann"
}

// A Writer writes documents in one format.
type Writer interface {
	Write(*sdk.Document) error
	// Flush passes on all that is written so far. Call it whenever the input pauses.
	Flush() error
	// Close finishes the output, and leaves the underlying writer open.
	Close() error
}

// An Output is the Writer of every format: a buffer that the format's encoder appends to.
type Output struct {
	WriteOptions
	Encoder
	format *Format
	Buffer []byte
	w      io.Writer
	packer *gzip.Writer
	Err    error
	count  int // of the documents so far
}

// NewOutput returns a Writer that writes format f to w.
func NewOutput(w io.Writer, f *Format, o WriteOptions) (_ Writer, err error) {
	out := &Output{WriteOptions: o, format: f, w: w}
	if gzipped(o.Path) && !o.IsFolder() {
		out.packer = gzip.NewWriter(w)
		out.w = out.packer
	}
	if out.Encoder, err = f.Write(out); err != nil {
		return nil, err
	}
	return out, nil
}

func (out *Output) Write(d *sdk.Document) error {
	out.count++
	if needs := out.format.Needs; needs != "" && d.Error == "" && d.Layer(needs) == nil {
		return Usagef("%s shows the layer %q, which document %s lacks; run a pipeline that makes it, or choose another format with --to",
			out.format.Name, needs, out.Name(d))
	}
	if err := out.Encode(d); err != nil {
		return err
	}
	out.Spill()
	return out.Err
}

// Print appends to the output.
func (out *Output) Print(parts ...string) {
	for _, part := range parts {
		out.Buffer = append(out.Buffer, part...)
	}
}

// Printf appends to the output, formatted as by fmt.Printf.
func (out *Output) Printf(format string, args ...any) {
	out.Buffer = fmt.Appendf(out.Buffer, format, args...)
}

// Spill empties the buffer if it is full.
func (out *Output) Spill() {
	if len(out.Buffer) >= BufferBytes {
		out.drain()
	}
}

func (out *Output) drain() {
	if out.Err == nil && len(out.Buffer) > 0 {
		_, out.Err = out.w.Write(out.Buffer)
	}
	out.Buffer = out.Buffer[:0]
}

// Name names the document being written for a message, as [Name] does.
func (out *Output) Name(d *sdk.Document) string { return Name(d, out.count) }

var plainID = regexp.MustCompile(`^[!-~]{1,64}$`)

// Name names a document for a message: by its id, or by its number if the id could be words
// of a note, as it is when a row of a table has lost a cell.
func Name(d *sdk.Document, number int) string {
	if plainID.MatchString(d.ID) {
		return d.ID
	}
	return "number " + strconv.Itoa(number)
}

// WarnAbout tells the user something about d. The reason must not quote its text.
func (out *Output) WarnAbout(d *sdk.Document, reason string) {
	if out.Warn != nil {
		out.Warn(Printable("document " + out.Name(d) + ": " + reason))
	}
}

// WarnIfFailed passes on d's error as a warning, and reports whether it has one.
func (out *Output) WarnIfFailed(d *sdk.Document) bool {
	if d.Error != "" {
		out.WarnAbout(d, d.Error)
	}
	return d.Error != ""
}

// Flush leaves gzip's own buffer alone, so that the packed bytes do not depend on timing.
func (out *Output) Flush() error {
	out.drain()
	return out.Err
}

// Close finishes the format, and then gzip.
func (out *Output) Close() error {
	if out.Finish != nil {
		if err := out.Finish(); err != nil {
			return err
		}
	}
	if out.drain(); out.Err == nil && out.packer != nil {
		return out.packer.Close()
	}
	return out.Err
}

// Printable spells out the characters that could steer a terminal or reorder a line.
func Printable(text string) string {
	steers := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	if !strings.ContainsFunc(text, steers) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if steers(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
