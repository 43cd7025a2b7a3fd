package cue

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"sync"
	"unicode/utf8"

	tablefile "github.com/kaiseki-nlp/kaiseki/sdk/table"
)

var builtinGrammar = sync.OnceValues(func() (*Grammar, error) { return New("") })

const largestCues = 4 << 20

// Open returns the built-in grammar with the rules of a user's file, or alone if path is empty.
func Open(path string) (*Grammar, error) {
	if path == "" {
		return builtinGrammar()
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, _ := tablefile.Encoding{}.Decode(bufio.NewReader(file))
	rules, err := io.ReadAll(io.LimitReader(decoded, largestCues+1))
	switch {
	case err != nil:
		return nil, err
	case len(rules) > largestCues:
		return nil, fmt.Errorf("%s: a file of cues may hold %d MiB at most", path, largestCues>>20)
	case !utf8.Valid(rules):
		return nil, fmt.Errorf("%s: not valid UTF-8; save the file as UTF-8", path)
	}
	grammar, err := New(string(rules))
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return grammar, nil
}
