package note

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Words finds listed words in a note, and gives what each stands for.
type Words[T any] struct {
	trie     *text.Trie
	meanings []T
}

// NewWords returns the words of a table that is part of the program. They may be written in any width and case.
func NewWords[T any](meanings map[string]T) Words[T] {
	var w Words[T]
	keys := slices.Sorted(maps.Keys(meanings))
	for i, key := range keys {
		w.meanings, keys[i] = append(w.meanings, meanings[key]), Lower(text.Normalize(key))
	}
	var err error
	if w.trie, err = text.NewTrie(keys, nil); err != nil {
		panic(err)
	}
	return w
}

// Longest returns the meaning and the length in bytes of the longest word that s starts with. With none, the length is 0.
func (w Words[T]) Longest(s string) (meaning T, length int) {
	node := w.trie.Root()
	for at, r := range s {
		var ok bool
		if node, ok = w.trie.Step(node, w.trie.Code(r)); !ok {
			break
		}
		if value, ok := node.Value(); ok {
			meaning, length = w.meanings[value], at+utf8.RuneLen(r)
		}
	}
	return meaning, length
}

// Rows yields the cells of each line of a table with tabs between them, but for blank lines and those that start with #.
func Rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' && !yield(strings.Split(line, "\t")) {
				return
			}
		}
	}
}
