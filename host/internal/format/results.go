package format

import (
	"hash/maphash"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/workbook"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// withoutResults leaves out the files of a folder that an earlier run wrote beside its input, which would double every note.
// A table is known by its mark. JSON Lines has none, so it is a result if it starts with the first document of another file.
func (in *Input) withoutResults(files []*stream.Source, from *stream.Format) []*stream.Source {
	formats := map[*stream.Source]*stream.Format{}
	results := map[*stream.Source]bool{}
	hasJSON := false
	for _, s := range files {
		if f := formatInFolder(s.Path); f != nil && !f.Corpus && (from == nil || from == f || from.Table && f.Table) {
			formats[s] = f
		}
	}
	if len(formats) < 2 {
		return files
	}
	for s, f := range formats {
		if f.Name == "jsonl" {
			hasJSON = true
		} else if f.Table {
			in.peek(s, f, func(opened *stream.Source) {
				rows, err := tables.Open(opened)
				results[s] = err == nil && workbook.IsResult(rows)
			})
		}
	}
	if hasJSON {
		in.findJSONResults(formats, results)
	}
	if !slices.ContainsFunc(files, func(s *stream.Source) bool { return formats[s] != nil && !results[s] }) {
		return files
	}
	return slices.DeleteFunc(files, func(s *stream.Source) bool {
		if results[s] {
			in.reading.Note("earlier results skipped; name one by itself to read it", 1, s.Name)
		}
		return results[s]
	})
}

func (in *Input) findJSONResults(formats map[*stream.Source]*stream.Format, results map[*stream.Source]bool) {
	// Of the files that start with one text, the input is the rawest: not JSON Lines, or else with no layers.
	type start struct {
		text    uint64
		rawness int
	}
	starts, rawest, seed := map[*stream.Source]start{}, map[uint64]int{}, maphash.MakeSeed()
	for s, f := range formats {
		var first *sdk.Document
		in.peek(s, f, func(opened *stream.Source) {
			if decode, err := f.Read(opened); err == nil {
				first, _ = decode()
			}
		})
		if first == nil || first.Text == "" || results[s] {
			continue
		}
		found := start{text: maphash.String(seed, first.Text)}
		if f.Name != "jsonl" {
			found.rawness = 2
		} else if len(first.Layers()) == 0 {
			found.rawness = 1
		}
		starts[s], rawest[found.text] = found, max(rawest[found.text], found.rawness)
	}
	for s, found := range starts {
		results[s] = found.rawness < rawest[found.text]
	}
}

// peek opens a file apart from the input's own reading, which will meet and report any fault in it.
func (in *Input) peek(s *stream.Source, f *stream.Format, look func(*stream.Source)) {
	reading := &stream.Reading{Options: in.reading.Options, Encoding: in.reading.Encoding}
	reading.Options.Preamble = nil
	opened := &stream.Source{In: reading, Path: s.Path, Name: s.Name, Label: s.Label, Size: s.Size, Format: f, InFolder: true}
	defer opened.Close()
	if opened.Open() == nil {
		look(opened)
	}
}
