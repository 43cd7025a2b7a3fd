package format

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
)

// addFolder adds the files under root that hold documents, in order of name, and counts the others.
func (in *Input) addFolder(root string, from *stream.Format) error {
	files, err := in.walk(root)
	if err != nil {
		return err
	}
	if !in.reading.Options.Labelled {
		files = in.withoutResults(files, from)
	}
	if from != nil {
		assignFormat(files, from)
	} else {
		assignByExtension(files, in.reading.Options.TextColumn != "")
	}
	files = withoutBratTexts(files)
	before, others := len(in.sources), len(in.sources) > 0
	for _, s := range files {
		if others {
			// Names inside two folders may be alike.
			s.Label = filepath.ToSlash(s.Path)
		}
		if s.Format != nil {
			in.sources = append(in.sources, s)
		} else if kind, ok := foreignExtensions[stream.Extension(s.Path)]; ok {
			in.reading.Note("files skipped because kaiseki cannot read "+kind, 1, s.Name)
		} else {
			in.reading.Note("stray files skipped", 1, s.Name)
		}
	}
	if len(in.sources) == before && len(files) > 0 {
		return fmt.Errorf("%s: the folder has no file that kaiseki can read, only others such as %s; name the files one by one, or give them the extension of their format",
			root, filepath.Base(files[0].Path))
	}
	return nil
}

func (in *Input) walk(root string) ([]*stream.Source, error) {
	var files []*stream.Source
	// The trailing separator makes WalkDir enter a root that is a symbolic link.
	top := root + string(filepath.Separator)
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return stream.FileError(path, err)
		}
		if path == top {
			return nil
		}
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX"
		if entry.IsDir() && !hidden {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !hidden {
			relative, err := filepath.Rel(root, path)
			files = append(files, &stream.Source{In: &in.reading, Path: path, Name: path, Label: filepath.ToSlash(relative), Size: info.Size(), InFolder: true})
			return err
		}
		in.reading.Note("stray files skipped", 1, path)
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// assignFormat gives f to the files with its extension or, if there are none, to the plain text files.
func assignFormat(files []*stream.Source, f *stream.Format) {
	for _, extensions := range [][]string{f.Extensions, {".txt", ""}} {
		found := false
		for _, s := range files {
			if slices.Contains(extensions, stream.Extension(s.Path)) {
				s.Format, found = f, true
			}
		}
		if found {
			return
		}
	}
}

// formatInFolder returns the format that a file of a folder is read in by its extension, or nil.
func formatInFolder(path string) *stream.Format {
	switch f := byPath(path); {
	case f == nil || f.Read == nil:
		return nil
	case f.Name == "lines":
		return byName("text")
	default:
		return f
	}
}

// assignByExtension takes every file of a known format, but for those that go with another
// kind: a README in a corpus, an index beside notes, a note beside the tables that were asked for.
func assignByExtension(files []*stream.Source, wantTables bool) {
	rank := func(s *stream.Source) int {
		switch f := s.Format; {
		case f.Table && wantTables:
			return 3
		case f.Corpus:
			return 2
		case f.Table || f.Name == "medtxt" || stream.Extension(s.Path) == ".json":
			return 0
		}
		return 1
	}
	best := 0
	for _, s := range files {
		if s.Format = formatInFolder(s.Path); s.Format != nil {
			best = max(best, rank(s))
		}
	}
	for _, s := range files {
		if s.Format != nil && rank(s) < best {
			s.Format = nil
		}
	}
}

// withoutBratTexts leaves out the .txt files that are read with their .ann.
func withoutBratTexts(files []*stream.Source) []*stream.Source {
	annotated := map[string]bool{}
	for _, s := range files {
		if s.Format != nil && s.Format.Name == "brat" {
			annotated[stream.Stem(s.Path)] = true
		}
	}
	return slices.DeleteFunc(files, func(s *stream.Source) bool {
		return s.Format == nil && stream.Extension(s.Path) == ".txt" && annotated[stream.Stem(s.Path)]
	})
}
