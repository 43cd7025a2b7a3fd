// Package stream is what every format is built on: a Source of decoded text, a buffered Output,
// and the plain text formats.
package stream

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// ErrTooLong is wrapped by the error for a document of over sdk.MaxDocumentBytes.
var ErrTooLong = fmt.Errorf("the document is over the limit of %d MiB; split it into smaller ones", sdk.MaxDocumentBytes>>20)

// A UsageError is a mistake in the command, not in the data.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }

func (e *UsageError) Unwrap() error { return e.Err }

// Usagef returns a UsageError, formatted as by fmt.Errorf.
func Usagef(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }

// A Decoder returns one file's documents, then io.EOF.
type Decoder func() (*sdk.Document, error)

// An Encoder appends documents to an output.
type Encoder struct {
	Encode func(*sdk.Document) error
	Finish func() error // may be nil
}

// Format is a row of the table of formats. Read or Write may be nil.
type Format struct {
	Name       string
	Extensions []string
	Read       func(*Source) (Decoder, error)
	Write      func(*Output) (Encoder, error)
	// Needs is the layer without which there is nothing to write.
	Needs string
	// Corpus formats hold annotated text, so a plain text file beside them is a README or the like.
	Corpus bool
	Table  bool
}

func gzipped(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

func withoutGz(path string) string {
	if gzipped(path) {
		return path[:len(path)-len(".gz")]
	}
	return path
}

// Extension returns the path's extension in lower case, looking past a .gz.
func Extension(path string) string { return strings.ToLower(filepath.Ext(withoutGz(path))) }

// Stem returns the path without its extension and .gz.
func Stem(path string) string {
	path = withoutGz(path)
	return strings.TrimSuffix(path, filepath.Ext(path))
}
