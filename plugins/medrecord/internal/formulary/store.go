package formulary

import (
	"errors"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// The array of a model's entries holds four strings for each: its name, ingredients, class and kind.
const (
	entriesArray = "formulary"
	fields       = 4
)

// Save stores entries in a model file.
func Save(f *modelfile.File, entries []Entry) {
	cells := make([]string, 0, fields*len(entries))
	for _, e := range entries {
		cells = append(cells, e.Name, strings.Join(e.Generic, "\n"), e.Class, string(e.Kind))
	}
	f.PutStrings(entriesArray, cells)
}

// Load returns what Save stored.
func Load(f *modelfile.File) ([]Entry, error) {
	cells, err := f.Strings(entriesArray)
	if err != nil {
		return nil, err
	}
	if cells.Len()%fields != 0 {
		return nil, errors.New("the model's list of drugs is damaged; train it again")
	}
	entries := make([]Entry, cells.Len()/fields)
	for i := range entries {
		e, at := &entries[i], fields*i
		e.Name, e.Class, e.Kind = cells.At(at), cells.At(at+2), Kind(cells.At(at+3))
		if generic := cells.At(at + 1); generic != "" {
			e.Generic = strings.Split(generic, "\n")
		}
	}
	return entries, nil
}
