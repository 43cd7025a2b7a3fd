// Package format reads and writes documents in the formats that docs/formats.md describes.
package format

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/markup"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/omop"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/pretty"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/report"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/treebank"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/triples"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/workbook"
)

var formats = []*stream.Format{
	{Name: "jsonl", Extensions: []string{".jsonl", ".ndjson", ".json"}, Read: jsonl.Read, Write: jsonl.Write},
	{Name: "lines", Extensions: []string{".txt", ".text"}, Read: stream.ReadLines, Write: stream.WriteLines},
	{Name: "text", Extensions: []string{".txt", ".text"}, Read: stream.ReadText, Write: stream.WriteText},
	{Name: "csv", Extensions: []string{".csv"}, Read: workbook.Read, Write: tables.WriteSpanTable(tables.NewCSV), Table: true},
	{Name: "tsv", Extensions: []string{".tsv", ".tab"}, Read: workbook.Read, Write: tables.WriteSpanTable(tables.NewTSV), Table: true},
	{Name: "xlsx", Extensions: []string{".xlsx", ".xlsm"}, Read: workbook.Read, Write: workbook.Write, Table: true},
	{Name: "knp", Extensions: []string{".knp"}, Read: treebank.ReadKNP, Write: treebank.WriteKNP, Needs: "tokens", Corpus: true},
	{Name: "ntc", Extensions: []string{".ntc"}, Read: treebank.ReadNTC, Corpus: true},
	{Name: "conllu", Extensions: []string{".conllu"}, Read: treebank.ReadCoNLLU, Write: treebank.WriteCoNLLU, Needs: "tokens", Corpus: true},
	{Name: "kytea", Extensions: []string{".kytea", ".full", ".part"}, Read: treebank.ReadKyTea, Write: treebank.WriteKyTea, Needs: "tokens", Corpus: true},
	{Name: "brat", Extensions: []string{".ann"}, Read: markup.ReadBrat, Write: markup.WriteBrat, Corpus: true},
	{Name: "medex", Extensions: []string{".medex"}, Read: markup.ReadMedEx, Write: markup.WriteMedEx, Needs: "findings", Corpus: true},
	{Name: "medtxt", Extensions: []string{".xml", ".medtxt"}, Read: markup.ReadMedTxt, Write: markup.WriteMedTxt},
	{Name: "marked", Extensions: []string{".marked"}, Read: markup.ReadMarked, Corpus: true},
	{Name: "wakati", Extensions: []string{".wakati"}, Write: treebank.WriteWakati, Needs: "tokens"},
	{Name: "mecab", Extensions: []string{".mecab"}, Write: treebank.WriteMeCab, Needs: "tokens"},
	{Name: "omop", Write: omop.Write, Needs: "findings"},
	{Name: "triples", Write: triples.Write, Needs: "predicates"},
	{Name: "html", Extensions: []string{".html", ".htm"}, Write: report.Write},
	{Name: "pretty", Write: pretty.Write},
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
func Readable() []string { return names(func(f *stream.Format) bool { return f.Read != nil }) }

// Writable returns the names of the formats that NewWriter writes.
func Writable() []string { return names(func(f *stream.Format) bool { return f.Write != nil }) }

func names(keep func(*stream.Format) bool) []string {
	var kept []string
	for _, f := range formats {
		if keep(f) {
			kept = append(kept, f.Name)
		}
	}
	return kept
}

func byName(name string) *stream.Format {
	return find(func(f *stream.Format) bool { return strings.EqualFold(f.Name, name) })
}

// byPath returns the first format with the path's extension, or nil.
func byPath(path string) *stream.Format {
	ext := stream.Extension(path)
	return find(func(f *stream.Format) bool { return slices.Contains(f.Extensions, ext) })
}

func find(match func(*stream.Format) bool) *stream.Format {
	if i := slices.IndexFunc(formats, match); i >= 0 {
		return formats[i]
	}
	return nil
}

// choose returns the format that a flag names.
func choose(flag, name string, choices []string) (*stream.Format, error) {
	f := byName(name)
	switch {
	case f == nil:
		return nil, stream.Usagef("unknown format %q; %s takes %s", name, flag, strings.Join(choices, ", "))
	case !slices.Contains(choices, f.Name):
		return nil, stream.Usagef("%s cannot be %s; it takes %s", flag, f.Name, strings.Join(choices, ", "))
	}
	return f, nil
}
