package markup

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// ReadBrat reads a pair of files, whichever of them the source is.
func ReadBrat(s *stream.Source) (stream.Decoder, error) {
	if s.Path == "" {
		return nil, stream.Usagef("brat is a .txt and an .ann file side by side, so it cannot come from standard input; name the file or its folder")
	}
	id := stream.Stem(s.Label)
	if !s.InFolder {
		id = filepath.Base(stream.Stem(s.Path))
	}
	isAnn := stream.Extension(s.Path) == ".ann"
	other, err := sibling(s, map[bool]string{true: ".txt", false: ".ann"}[isAnn])
	if err != nil {
		return stream.Only(stream.Failed(id, err)), nil
	}
	defer other.Close()
	txt, ann := s, other
	if isAnn {
		txt, ann = other, s
	}
	head, _ := txt.Head() // All reports any error
	marked := bytes.HasPrefix(head, []byte("\uFEFF"))
	text, err := txt.All()
	var lines []bratLine
	if err == nil {
		lines, err = readBratLines(ann)
	}
	if errors.Is(err, stream.ErrTooLong) {
		return stream.Only(stream.Failed(id, err)), nil
	} else if err != nil {
		return nil, err
	}
	d, err := parseBrat(ann, text, marked, lines)
	if err == nil && !hasLabels(ann) {
		d.RemoveLayer("entities")
	}
	if err != nil {
		d = &sdk.Document{Text: text, Error: err.Error()}
	}
	d.ID = id
	return stream.Only(d), nil
}

// hasLabels reports whether any .ann file in a source's folder has a type of entity besides those of kaiseki's
// own layers. The whole folder decides, so that all documents of a corpus have the layer "entities", or none.
func hasLabels(ann *stream.Source) bool {
	dir := filepath.Dir(ann.Path)
	return ann.In.Remember("brat labels in "+dir, func() bool {
		entries, _ := os.ReadDir(dir) // a file that cannot be read is reported in its own turn
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			if stream.Extension(entry.Name()) != ".ann" || entry.IsDir() {
				return false
			}
			other := &stream.Source{In: &stream.Reading{Encoding: ann.In.Encoding}, Path: filepath.Join(dir, entry.Name())}
			defer other.Close()
			if other.Open() != nil {
				return false
			}
			lines, _ := readBratLines(other)
			return slices.ContainsFunc(lines, func(l bratLine) bool {
				return strings.HasPrefix(l.id, "T") && len(l.fields) > 0 && l.fields[0] != bratFinding && !slices.Contains(bratStructure, l.fields[0])
			})
		})
	})
}

// sibling opens the file of the same name with another extension.
func sibling(s *stream.Source, ext string) (*stream.Source, error) {
	for _, ext := range []string{ext, strings.ToUpper(ext), ext + ".gz"} {
		path := stream.Stem(s.Path) + ext
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			other := &stream.Source{In: s.In, Path: path, Name: path, Size: info.Size(), Format: s.Format}
			return other, other.Open()
		}
	}
	return nil, fmt.Errorf("%s: brat needs %s beside it", s.Name, stream.Stem(s.Path)+ext)
}

func readBratLines(ann *stream.Source) (parsed []bratLine, err error) {
	lines, err := ann.Lines()
	for size := 0; err == nil; {
		var line string
		if line, err = lines.Next(); err != nil || stream.Blank(line) {
			continue
		}
		if size += len(line) + 100; ann.TooMuchMarkup(size) {
			return nil, lines.ErrorHere(stream.ErrTooLong)
		}
		columns := append(strings.SplitN(line, "\t", 3), "", "")
		parsed = append(parsed, bratLine{lines.Number, columns[0], strings.Fields(columns[1]), columns[2]})
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return parsed, err
}
