package stream

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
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
	// HeaderRow is the line of a table that names its columns, from 1, or NoHeader. With 0 it is looked for.
	HeaderRow int
	// Offsets is the unit of the offsets in JSON documents.
	Offsets offset.Unit
	// Phrases, if it names a column, makes each row of a table a marked phrase of its text.
	Phrases Phrases
	// Labelled says that the caller wants documents with their layers, so that earlier results in a folder are read too.
	Labelled bool
	Stdin    io.Reader
	// StdinName, if set, is the name of the file that Stdin holds, for messages and its extension.
	StdinName string
	// Preamble, if set, takes what the input's file holds before its first document. See [WriteOptions].
	Preamble *atomic.Pointer[string]
}

// Phrases names the columns of a table of marked phrases, and the layer to make of them.
type Phrases struct {
	// Column holds a phrase's words, and LabelColumn its label. With none, the label is the name of Column.
	Column, LabelColumn string
	Layer               string
}

// A Sheet is one that notes were read from.
type Sheet struct {
	File, Name string
	Notes      int
	// Among is how many sheets with any rows it was chosen from.
	Among int
}

// NoHeader is the HeaderRow of a table whose first row is a document.
const NoHeader = -1

// A Reading is what the sources of one input share.
type Reading struct {
	Options  ReadOptions
	Encoding table.Encoding
	// Several says that there is more than one source.
	Several bool
	// Done counts the bytes read.
	Done atomic.Int64
	// Numbered says that some document had no id, and got its number instead.
	Numbered atomic.Bool
	Sheets   []*Sheet
	// Damaged says that some document did not come out of its file whole.
	Damaged bool
	notes   []note
	facts   map[string]bool
}

// Remember returns what find says of a fact that several sources need, and calls it only the first time.
func (in *Reading) Remember(fact string, find func() bool) bool {
	if in.facts == nil {
		in.facts = map[string]bool{}
	}
	if _, known := in.facts[fact]; !known {
		in.facts[fact] = find()
	}
	return in.facts[fact]
}

// Notes returns a line for each workbook with several sheets, and one for each kind of thing that was left out.
func (in *Reading) Notes() []string {
	var lines []string
	for i, s := range in.Sheets {
		count := fmt.Sprintf("%d from sheet %q", s.Notes, s.Name)
		switch {
		case s.Among < 2:
		case i > 0 && in.Sheets[i-1].File == s.File:
			lines[len(lines)-1] += ", " + count
		default:
			lines = append(lines, fmt.Sprintf("notes read from %s: %s", s.File, count))
		}
	}
	for _, n := range in.notes {
		lines = append(lines, fmt.Sprintf("%s: %d (%s)", n.what, n.count, strings.Join(n.places, ", ")))
	}
	return lines
}

// A note counts one kind of thing that was left out, and remembers the first few places.
type note struct {
	what   string
	count  int
	places []string
}

// Note counts n things that could not be used. The place must not quote the text.
func (in *Reading) Note(what string, n int, place string) {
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
