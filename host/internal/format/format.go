// Package format reads and writes documents in the formats that docs/formats.md describes.
package format

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// MaxDocumentBytes is the most text that one document may hold.
const MaxDocumentBytes = 8 << 20

// ErrTooLong is wrapped by the error for a document of over MaxDocumentBytes.
var ErrTooLong = fmt.Errorf("the document is over the limit of %d MiB; split it into smaller ones", MaxDocumentBytes>>20)

// A UsageError is a mistake in the command, not in the data.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }
func (e *UsageError) Unwrap() error { return e.Err }

func usagef(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }

// A decoder returns one file's documents, then io.EOF.
type decoder func() (*sdk.Document, error)

// An encoder appends documents to an output.
type encoder struct {
	encode func(*sdk.Document) error
	finish func() error // may be nil
}

type format struct {
	name       string
	extensions []string
	read       func(*source) (decoder, error)
	write      func(*output) (encoder, error)
	// needs is the layer without which there is nothing to write.
	needs string
	// corpus formats hold annotated text, so a plain text file beside them is a README or the like.
	corpus bool
	table  bool
}

var formats = []*format{
	{name: "jsonl", extensions: []string{".jsonl", ".ndjson", ".json"}, read: readJSONL, write: writeJSONL},
	{name: "lines", extensions: []string{".txt", ".text"}, read: readLines, write: writeLines},
	{name: "text", extensions: []string{".txt", ".text"}, read: readText, write: writeText},
	{name: "csv", extensions: []string{".csv"}, read: readTable, write: writeSpanTable(newCSV), table: true},
	{name: "tsv", extensions: []string{".tsv", ".tab"}, read: readTable, write: writeSpanTable(newTSV), table: true},
	{name: "xlsx", extensions: []string{".xlsx", ".xlsm"}, read: readTable, write: writeWorkbook, table: true},
	{name: "knp", extensions: []string{".knp"}, read: readKNP, write: writeKNP, needs: "tokens", corpus: true},
	{name: "ntc", extensions: []string{".ntc"}, read: readNTC, corpus: true},
	{name: "conllu", extensions: []string{".conllu"}, read: readCoNLLU, write: writeCoNLLU, needs: "tokens", corpus: true},
	{name: "kytea", extensions: []string{".kytea", ".full", ".part"}, read: readKyTea, write: writeKyTea, needs: "tokens", corpus: true},
	{name: "brat", extensions: []string{".ann"}, read: readBrat, write: writeBrat, corpus: true},
	{name: "medex", extensions: []string{".medex"}, read: readMedEx, write: writeMedEx, needs: "findings", corpus: true},
	{name: "medtxt", extensions: []string{".xml", ".medtxt"}, read: readMedTxt, write: writeMedTxt, needs: "findings"},
	{name: "wakati", extensions: []string{".wakati"}, write: writeWakati, needs: "tokens"},
	{name: "mecab", extensions: []string{".mecab"}, write: writeMeCab, needs: "tokens"},
	{name: "omop", write: writeOMOP, needs: "findings"},
	{name: "triples", write: writeTriples, needs: "predicates"},
	{name: "html", extensions: []string{".html", ".htm"}, write: writeHTML},
	{name: "pretty", write: writePretty},
}

// foreignExtensions are files that people take for text or tables, with the way to make them so.
var foreignExtensions = map[string]string{
	".pdf":  "a PDF file; save its text as .txt",
	".doc":  "a Word (doc) file; save it as .txt",
	".docx": "a Word (docx) file; save it as .txt",
	".rtf":  "an RTF file; save it as .txt",
	".odt":  "an OpenDocument text; save it as .txt",
	".pptx": "a PowerPoint file; save its text as .txt",
	".xls":  "an old Excel (xls) file; use .xlsx or .csv",
	".xlsb": "a binary Excel (xlsb) file; use .xlsx or .csv",
	".ods":  "an OpenDocument spreadsheet; use .xlsx or .csv",
	".zip":  "a zip archive; use the files inside it",
}

// Readable returns the names of the formats that Open reads.
func Readable() []string { return names(func(f *format) bool { return f.read != nil }) }

// Writable returns the names of the formats that NewWriter writes.
func Writable() []string { return names(func(f *format) bool { return f.write != nil }) }

func names(keep func(*format) bool) []string {
	var kept []string
	for _, f := range formats {
		if keep(f) {
			kept = append(kept, f.name)
		}
	}
	return kept
}

func byName(name string) *format {
	return find(func(f *format) bool { return strings.EqualFold(f.name, name) })
}

// byPath returns the first format with the path's extension, or nil.
func byPath(path string) *format {
	ext := extension(path)
	return find(func(f *format) bool { return slices.Contains(f.extensions, ext) })
}

func find(match func(*format) bool) *format {
	if i := slices.IndexFunc(formats, match); i >= 0 {
		return formats[i]
	}
	return nil
}

// choose returns the format that a flag names.
func choose(flag, name string, choices []string) (*format, error) {
	f := byName(name)
	switch {
	case f == nil:
		return nil, usagef("unknown format %q; %s takes %s", name, flag, strings.Join(choices, ", "))
	case !slices.Contains(choices, f.name):
		return nil, usagef("%s cannot be %s; it takes %s", flag, f.name, strings.Join(choices, ", "))
	}
	return f, nil
}

func gzipped(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

func withoutGz(path string) string {
	if gzipped(path) {
		return path[:len(path)-len(".gz")]
	}
	return path
}

// extension returns the path's extension in lower case, looking past a .gz.
func extension(path string) string { return strings.ToLower(filepath.Ext(withoutGz(path))) }

// stem returns the path without its extension and .gz.
func stem(path string) string {
	path = withoutGz(path)
	return strings.TrimSuffix(path, filepath.Ext(path))
}
