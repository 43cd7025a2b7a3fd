package format

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// An Input is a stream of documents from files, folders or standard input.
type Input struct {
	reading stream.Reading
	sources []*stream.Source
	opened  int // how many sources have been started
	decode  stream.Decoder
	wanted  map[string]bool // the ids of IDList, and whether each was seen
	total   int64
}

// Open finds the files of inputs, and reads none of them yet. No input, or "-", is standard input.
func Open(inputs []string, o stream.ReadOptions) (*Input, error) {
	in := &Input{reading: stream.Reading{Options: o}}
	var from *stream.Format
	var err error
	if o.From != "" {
		if from, err = choose("--from", o.From, Readable()); err != nil {
			return nil, err
		}
	}
	if in.reading.Encoding, err = table.LookupEncoding(o.Encoding); err != nil {
		return nil, stream.Usagef("--encoding: %w", err)
	}
	if len(inputs) == 0 {
		inputs = []string{"-"}
	}
	for _, path := range inputs {
		if err := in.add(path, from); err != nil {
			return nil, err
		}
	}
	in.reading.Several = len(in.sources) > 1
	for _, s := range in.sources {
		if s.Size < 0 {
			in.total = 0
			break
		}
		in.total += s.Size
	}
	if o.TextColumn+o.IDColumn+o.Phrases.Column != "" && len(in.sources) > 0 && !slices.ContainsFunc(in.sources, func(s *stream.Source) bool { return s.Format.Table }) {
		return nil, stream.Usagef("--text-column and --id-column are for tables, but %s is read as %s; if it is a table, give --from csv, tsv or xlsx",
			in.sources[0].Name, in.sources[0].Format.Name)
	}
	if o.Phrases.Column == "" && o.Phrases.LabelColumn != "" || o.Phrases.Column != "" && (sdk.LayerSpec{Name: o.Phrases.Layer}).Validate() != nil {
		return nil, stream.Usagef("a table of marked phrases needs --phrase-column, and --layer with the name of the layer to make")
	}
	if o.IDList != "" {
		if err := in.readIDList(); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (in *Input) add(path string, f *stream.Format) error {
	s := &stream.Source{In: &in.reading, Name: "standard input", Label: "stdin", Size: -1}
	if name := in.reading.Options.StdinName; path == "-" && name != "" {
		s.Name, path = name, name
	} else if path != "-" {
		info, err := os.Stat(path)
		if err != nil {
			return stream.FileError(path, err)
		}
		if info.IsDir() {
			return in.addFolder(path, f)
		}
		s.Path, s.Name, s.Label = path, path, filepath.ToSlash(path)
		if info.Mode().IsRegular() {
			s.Size = info.Size()
		}
	}
	if f == nil {
		if kind, ok := foreignExtensions[stream.Extension(path)]; ok {
			return fmt.Errorf("%s: kaiseki cannot read %s", path, kind)
		}
		if f = byPath(path); f == nil || f.Name == "lines" {
			// Excel saves "Unicode text", which is a table, as .txt.
			if f = byName("lines"); in.reading.Options.TextColumn != "" {
				f = byName("csv")
			}
		} else if f.Read == nil {
			return stream.Usagef("%s: kaiseki writes %s but does not read it; give --from lines to read the file as text", path, f.Name)
		}
	}
	s.Format = f
	in.sources = append(in.sources, s)
	return nil
}

func (in *Input) readIDList() error {
	list := &stream.Source{In: new(stream.Reading), Path: in.reading.Options.IDList, Name: in.reading.Options.IDList}
	defer list.Close()
	if err := list.Open(); err != nil {
		return err
	}
	lines, err := list.Lines()
	if err != nil {
		return err
	}
	in.wanted = map[string]bool{}
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if id := strings.TrimSpace(line); id != "" {
			in.wanted[id] = false
		}
	}
}

// Next returns the next document, or io.EOF after the last. A bad document comes
// back with its Error set; an error means that the run cannot go on.
func (in *Input) Next() (*sdk.Document, error) {
	for {
		if in.decode == nil {
			if in.opened == len(in.sources) {
				return nil, io.EOF
			}
			if err := in.openNext(); err != nil {
				return nil, err
			}
		}
		d, err := in.decode()
		if err == nil {
			if in.keeps(d.ID) {
				return d, nil
			}
			continue
		}
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
		in.decode = nil
		in.sources[in.opened-1].Close()
	}
}

func (in *Input) openNext() (err error) {
	s := in.sources[in.opened]
	in.opened++
	if err := s.Open(); err != nil {
		return err
	}
	in.decode, err = s.Format.Read(s)
	return err
}

func (in *Input) keeps(id string) bool {
	if in.wanted == nil {
		return true
	}
	_, ok := in.wanted[id]
	if ok {
		in.wanted[id] = true
	}
	return ok
}

// Progress returns the bytes read so far and in all; total is 0 if unknown. Any goroutine may call it.
func (in *Input) Progress() (done, total int64) {
	if done = in.reading.Done.Load(); in.total > 0 {
		done = min(done, in.total) // parts of a workbook are read twice
	}
	return done, in.total
}

// Files returns the paths of the files that hold the documents, in reading order.
func (in *Input) Files() []string {
	var paths []string
	for _, s := range in.sources {
		if s.Path != "" {
			paths = append(paths, s.Path)
		}
	}
	return paths
}

// OtherFiles returns the paths of the files that are read with those: a list of ids, and the texts of brat's annotations.
func (in *Input) OtherFiles() []string {
	var paths []string
	if list := in.reading.Options.IDList; list != "" {
		paths = append(paths, list)
	}
	for _, s := range in.sources {
		if s.Format.Name == "brat" {
			paths = append(paths, stream.Stem(s.Path)+".txt")
		}
	}
	return paths
}

// ReadsStdin reports whether some documents come from standard input.
func (in *Input) ReadsStdin() bool {
	return slices.ContainsFunc(in.sources, func(s *stream.Source) bool { return s.Path == "" })
}

// IsHeldBy reports whether an output would hold all that the input does, so that it may replace it. That is so only
// if one file goes from JSON Lines to JSON Lines, and is not [Input.Damaged].
func (in *Input) IsHeldBy(o stream.WriteOptions) bool {
	to, err := chooseOutput(o)
	return err == nil && to.Name == "jsonl" && stream.Extension(o.Path) != ".json" &&
		len(in.sources) == 1 && in.sources[0].Format == to && in.wanted == nil
}

// Numbered reports whether some document so far had no id, and got its number instead. Any goroutine may call it.
func (in *Input) Numbered() bool { return in.reading.Numbered.Load() }

// Sheets returns the sheets of workbooks that notes were read from. Call it after the last Next.
func (in *Input) Sheets() []*stream.Sheet { return in.reading.Sheets }

// Damaged reports whether some document did not come out of its file whole. Call it after the last Next.
func (in *Input) Damaged() bool { return in.reading.Damaged }

// Notes says what was left out, for the closing message. Call it after the last Next.
func (in *Input) Notes() []string {
	lines := in.reading.Notes()
	missing := 0
	for _, seen := range in.wanted {
		if !seen {
			missing++
		}
	}
	if missing > 0 {
		lines = append(lines, fmt.Sprintf("ids that no document has: %d (%s)", missing, in.reading.Options.IDList))
	}
	return lines
}

// Close closes the file being read. It leaves standard input open.
func (in *Input) Close() error {
	for _, s := range in.sources {
		s.Close()
	}
	return nil
}
