package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// ReadOptions say how to read inputs. The zero value goes by each file's extension.
type ReadOptions struct {
	From, Encoding       string
	TextColumn, IDColumn string
	// IDList is a file of the ids of the documents to keep, one a line.
	IDList string
	// Sheet is the one sheet of a workbook to read, in place of all that have the text column.
	Sheet string
	Stdin io.Reader
	// StdinName, if set, is the name of the file that Stdin holds, for messages and its extension.
	StdinName string
}

// An Input is a stream of documents from files, folders or standard input.
type Input struct {
	options  ReadOptions
	encoding table.Encoding
	sources  []*source
	opened   int // how many sources have been started
	decode   decoder
	wanted   map[string]bool // the ids of IDList, and whether each was seen
	done     atomic.Int64
	total    int64
	notes    []note
}

// A note counts one kind of thing that was left out, and remembers the first few places.
type note struct {
	what   string
	count  int
	places []string
}

// Open finds the files of inputs, and reads none of them yet. No input, or "-", is standard input.
func Open(inputs []string, o ReadOptions) (*Input, error) {
	in := &Input{options: o}
	var from *format
	var err error
	if o.From != "" {
		if from, err = choose("--from", o.From, Readable()); err != nil {
			return nil, err
		}
	}
	if in.encoding, err = table.LookupEncoding(o.Encoding); err != nil {
		return nil, usagef("--encoding: %w", err)
	}
	if len(inputs) == 0 {
		inputs = []string{"-"}
	}
	for _, path := range inputs {
		if err := in.add(path, from); err != nil {
			return nil, err
		}
	}
	for _, s := range in.sources {
		if s.size < 0 {
			in.total = 0
			break
		}
		in.total += s.size
	}
	if o.TextColumn+o.IDColumn != "" && len(in.sources) > 0 && !slices.ContainsFunc(in.sources, func(s *source) bool { return s.format.table }) {
		return nil, usagef("--text-column and --id-column are for tables, but %s is read as %s; if it is a table, give --from csv, tsv or xlsx",
			in.sources[0].name, in.sources[0].format.name)
	}
	if o.IDList != "" {
		if err := in.readIDList(); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (in *Input) add(path string, f *format) error {
	s := &source{in: in, name: "standard input", label: "stdin", size: -1}
	if name := in.options.StdinName; path == "-" && name != "" {
		s.name, path = name, name
	} else if path != "-" {
		info, err := os.Stat(path)
		if err != nil {
			return fileError(path, err)
		}
		if info.IsDir() {
			return in.addFolder(path, f)
		}
		s.path, s.name, s.label = path, path, filepath.ToSlash(path)
		if info.Mode().IsRegular() {
			s.size = info.Size()
		}
	}
	if f == nil {
		if kind, ok := foreignExtensions[extension(path)]; ok {
			return fmt.Errorf("%s: kaiseki cannot read %s", path, kind)
		}
		if f = byPath(path); f == nil || f.name == "lines" {
			// Excel saves "Unicode text", which is a table, as .txt.
			if f = byName("lines"); in.options.TextColumn != "" {
				f = byName("csv")
			}
		} else if f.read == nil {
			return usagef("%s: kaiseki writes %s but does not read it; give --from lines to read the file as text", path, f.name)
		}
	}
	s.format = f
	in.sources = append(in.sources, s)
	return nil
}

func fileError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file or folder; check the name and the current folder", path)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (in *Input) readIDList() error {
	list := &source{in: &Input{}, path: in.options.IDList, name: in.options.IDList}
	defer list.close()
	if err := list.open(); err != nil {
		return err
	}
	lines, err := list.lines()
	if err != nil {
		return err
	}
	in.wanted = map[string]bool{}
	for {
		line, err := lines.next()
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
		in.sources[in.opened-1].close()
	}
}

func (in *Input) openNext() (err error) {
	s := in.sources[in.opened]
	in.opened++
	if err := s.open(); err != nil {
		return err
	}
	in.decode, err = s.format.read(s)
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
	if done = in.done.Load(); in.total > 0 {
		done = min(done, in.total) // parts of a workbook are read twice
	}
	return done, in.total
}

// Files returns the paths of the files that hold the documents, in reading order.
func (in *Input) Files() []string {
	var paths []string
	for _, s := range in.sources {
		if s.path != "" {
			paths = append(paths, s.path)
		}
	}
	return paths
}

// note counts n things that could not be used. The place must not quote the text.
func (in *Input) note(what string, n int, place string) {
	i := slices.IndexFunc(in.notes, func(n note) bool { return n.what == what })
	if i < 0 {
		i = len(in.notes)
		in.notes = append(in.notes, note{what: what})
	}
	entry := &in.notes[i]
	entry.count += n
	switch {
	case slices.Contains(entry.places, place):
	case len(entry.places) < 5:
		entry.places = append(entry.places, place)
	case len(entry.places) == 5:
		entry.places = append(entry.places, "and more")
	}
}

// Notes says what was left out, for the closing message. Call it after the last Next.
func (in *Input) Notes() []string {
	var lines []string
	for _, n := range in.notes {
		lines = append(lines, fmt.Sprintf("%s: %d (%s)", n.what, n.count, strings.Join(n.places, ", ")))
	}
	missing := 0
	for _, seen := range in.wanted {
		if !seen {
			missing++
		}
	}
	if missing > 0 {
		lines = append(lines, fmt.Sprintf("ids that no document has: %d (%s)", missing, in.options.IDList))
	}
	return lines
}

// Close closes the file being read. It leaves standard input open.
func (in *Input) Close() error {
	for _, s := range in.sources {
		s.close()
	}
	return nil
}
