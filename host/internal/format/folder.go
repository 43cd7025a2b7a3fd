package format

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// addFolder adds the files under root that hold documents, in order of name, and counts the others.
func (in *Input) addFolder(root string, from *format) error {
	files, err := in.walk(root)
	if err != nil {
		return err
	}
	if from != nil {
		assignFormat(files, from)
	} else {
		assignByExtension(files, in.options.TextColumn != "")
	}
	files = withoutBratTexts(files)
	before, others := len(in.sources), len(in.sources) > 0
	for _, s := range files {
		if others {
			// Names inside two folders may be alike.
			s.label = filepath.ToSlash(s.path)
		}
		if s.format != nil {
			in.sources = append(in.sources, s)
		} else if kind, ok := foreignExtensions[extension(s.path)]; ok {
			in.note("files skipped because kaiseki cannot read "+kind, 1, s.name)
		} else {
			in.note("stray files skipped", 1, s.name)
		}
	}
	if len(in.sources) == before && len(files) > 0 {
		return fmt.Errorf("%s: the folder has no file that kaiseki can read, only others such as %s; name the files one by one, or give them the extension of their format",
			root, filepath.Base(files[0].path))
	}
	return nil
}

func (in *Input) walk(root string) ([]*source, error) {
	var files []*source
	// The trailing separator makes WalkDir enter a root that is a symbolic link.
	top := root + string(filepath.Separator)
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fileError(path, err)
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
			files = append(files, &source{in: in, path: path, name: path, label: filepath.ToSlash(relative), size: info.Size(), inFolder: true})
			return err
		}
		in.note("stray files skipped", 1, path)
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// assignFormat gives f to the files with its extension or, if there are none, to the plain text files.
func assignFormat(files []*source, f *format) {
	for _, extensions := range [][]string{f.extensions, {".txt", ""}} {
		found := false
		for _, s := range files {
			if slices.Contains(extensions, extension(s.path)) {
				s.format, found = f, true
			}
		}
		if found {
			return
		}
	}
}

// assignByExtension takes every file of a known format, but for those that go with another
// kind: a README in a corpus, an index beside notes, a note beside the tables that were asked for.
func assignByExtension(files []*source, wantTables bool) {
	rank := func(s *source) int {
		switch f := s.format; {
		case f.table && wantTables:
			return 3
		case f.corpus:
			return 2
		case f.table || f.name == "medtxt" || extension(s.path) == ".json":
			return 0
		}
		return 1
	}
	best := 0
	for _, s := range files {
		if f := byPath(s.path); f != nil && f.read != nil {
			if f.name == "lines" {
				f = byName("text")
			}
			s.format = f
			best = max(best, rank(s))
		}
	}
	for _, s := range files {
		if s.format != nil && rank(s) < best {
			s.format = nil
		}
	}
}

// withoutBratTexts leaves out the .txt files that are read with their .ann.
func withoutBratTexts(files []*source) []*source {
	annotated := map[string]bool{}
	for _, s := range files {
		if s.format != nil && s.format.name == "brat" {
			annotated[stem(s.path)] = true
		}
	}
	return slices.DeleteFunc(files, func(s *source) bool {
		return s.format == nil && extension(s.path) == ".txt" && annotated[stem(s.path)]
	})
}
