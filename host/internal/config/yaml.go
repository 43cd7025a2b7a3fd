package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the limit on a pipeline or a recipe.
const MaxFileBytes = 128 << 10

// A Value is a scalar as it was written. The zero Value is one that was left out.
type Value struct {
	Text  string
	Place Place
	// Dir is the folder that the value is relative to, if it is a path. Empty is the current one.
	Dir string
}

// Path returns the value as a path from the current folder.
func (v Value) Path() string {
	if v.Text == "" || filepath.IsAbs(v.Text) {
		return v.Text
	}
	return filepath.Join(v.Dir, v.Text)
}

// A Setting is a key with its value.
type Setting struct{ Key, Value Value }

// A reader walks a YAML file's nodes itself, since the library's decoding of a node
// ignores unknown keys, gives no columns, and reads 1.9 as the int 1.
type reader struct {
	file, dir string
	mistakes  *Mistakes
}

func readFile(path string, mistakes *Mistakes) (*reader, *yaml.Node) {
	r := &reader{file: path, dir: filepath.Dir(path), mistakes: mistakes}
	file, err := os.Open(path)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	}
	switch {
	case err != nil:
		mistakes.Add(Place{File: path}, "%v", withoutPath(err))
	case len(data) > MaxFileBytes:
		mistakes.Add(Place{File: path}, "the file is over the limit of %d KiB for a pipeline or recipe", MaxFileBytes>>10)
	default:
		return r, r.parse(data)
	}
	return r, nil
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// versionDirective finds "%YAML 1.2", which the library refuses. That version differs from 1.1
// in the types that it gives to scalars, and we take every scalar as text.
var versionDirective = regexp.MustCompile(`(?m)^(%YAML[ \t]+1\.)2\b`)

// parse returns the root of the one document in data, or nil after noting why there is none.
func (r *reader) parse(data []byte) *yaml.Node {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither transformer fails
	decoder := yaml.NewDecoder(bytes.NewReader(versionDirective.ReplaceAll(data, []byte("${1}1"))))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return r.checkRoot(root)
		case err != nil:
			r.addSyntaxError(err, data)
			return nil
		case isNull(document.Content[0]):
		case root != nil:
			r.add(&document, "a second YAML document; a file holds only one")
		default:
			root = document.Content[0]
		}
	}
}

func (r *reader) addSyntaxError(err error, data []byte) {
	place, message := Place{r.file, 1, 1}, err.Error()
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		message = fault.Message
		mark := fault.Mark
		switch {
		case fault.Stage == yaml.ReaderStage:
			// A bad byte comes with its offset alone.
			before := data[:min(mark.Index, len(data))]
			mark.Line = 1 + bytes.Count(before, []byte("\n"))
			mark.Column = 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
		case strings.Contains(message, "end of stream"), strings.Contains(message, "expected ':'"):
			// The library notices only further on that a quote was never closed, or that a key has no colon.
			mark = fault.ContextMark
		}
		place.Line, place.Column = max(1, mark.Line), max(1, mark.Column)
	}
	switch {
	case strings.Contains(message, "UTF-8"):
		message += "; save the file as UTF-8"
	case strings.Contains(message, "expected key"), strings.Contains(message, "expected '-'"), strings.Contains(message, "mapping values are not allowed"):
		message += "; check the indent: the keys of one mapping start in the same column"
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		message += "; indent with spaces, not tabs"
	case strings.Contains(message, "escape"), strings.Contains(message, "hexdecimal"):
		message += `; put a path with \ in single quotes`
	}
	r.mistakes.Add(place, "not valid YAML: %s", message)
}

func (r *reader) checkRoot(root *yaml.Node) *yaml.Node {
	// A file within the limit has fewer nodes than bytes, unless aliases multiply them.
	budget := MaxFileBytes
	switch {
	case root == nil:
		r.mistakes.Add(Place{r.file, 1, 1}, "the file is empty")
	case !within(root, &budget):
		r.add(root, "its aliases expand to more than the limit of %d KiB", MaxFileBytes>>10)
	default:
		return root
	}
	return nil
}

func within(n *yaml.Node, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	return !slices.ContainsFunc(resolve(n).Content, func(child *yaml.Node) bool { return !within(child, budget) })
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func (r *reader) place(n *yaml.Node) Place { return Place{r.file, n.Line, n.Column} }

func (r *reader) add(n *yaml.Node, format string, args ...any) {
	r.mistakes.Add(r.place(n), format, args...)
}

// entries calls visit with each entry of a mapping, which may be left empty, and reports whether n is one.
func (r *reader) entries(n *yaml.Node, what string, visit func(key Value, value *yaml.Node)) bool {
	if n = resolve(n); n.Kind != yaml.MappingNode && !isNull(n) {
		r.add(n, "%s must be a mapping: KEY: VALUE, with an ASCII colon and a space", what)
		return false
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := Value{Text: resolve(pair[0]).Value, Place: r.place(pair[0])}
		if line, ok := lines[key.Text]; ok {
			r.add(pair[0], "%q is already set on line %d", shorten(key.Text), line)
			continue
		}
		lines[key.Text] = pair[0].Line
		visit(key, resolve(pair[1]))
	}
	return true
}

// A field reads the value of one key, whose name is what.
type field func(n *yaml.Node, what string)

// fields reads a mapping that has only the known keys, and all the required ones.
func (r *reader) fields(n *yaml.Node, what string, known map[string]field, required ...string) {
	missing, allKnown := slices.Clone(required), true
	isMapping := r.entries(n, what, func(key Value, value *yaml.Node) {
		read, ok := known[key.Text]
		if !ok {
			r.mistakes.Add(key.Place, "%s", Unknown("key", key.Text, slices.Sorted(maps.Keys(known))))
			allKnown = false
			return
		}
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == key.Text })
		read(value, key.Text)
	})
	// A misspelt key is one mistake, not two.
	if isMapping && allKnown && len(missing) > 0 {
		r.add(n, "%s needs the key %s", what, strings.Join(missing, " and "))
	}
}

func (r *reader) value(n *yaml.Node, what string) (Value, bool) {
	switch n = resolve(n); {
	case n.Kind != yaml.ScalarNode:
		r.add(n, "%s must be a single value, not a list or a mapping", what)
	case isNull(n):
		r.add(n, "%s has no value", what)
	default:
		return Value{Text: n.Value, Place: r.place(n), Dir: r.dir}, true
	}
	return Value{}, false
}

func (r *reader) scalar(to *Value) field {
	return func(n *yaml.Node, what string) { *to, _ = r.value(n, what) }
}

// items returns a list's items, or n itself if it is no list.
func items(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode || isNull(n) {
		return n.Content
	}
	return []*yaml.Node{n}
}

// scalars reads a list of values, or one alone.
func (r *reader) scalars(to *[]Value) field {
	return func(n *yaml.Node, what string) {
		if n.Kind == yaml.MappingNode {
			r.add(n, "%s must be a list, such as [A, B]", what)
			return
		}
		for _, item := range items(n) {
			if v, ok := r.value(item, "each entry of "+what); ok {
				*to = append(*to, v)
			}
		}
	}
}

// settings reads a mapping of any keys to values.
func (r *reader) settings(to *[]Setting) field {
	return func(n *yaml.Node, what string) {
		r.entries(n, what, func(key Value, value *yaml.Node) {
			if v, ok := r.value(value, strconv.Quote(shorten(key.Text))); ok {
				*to = append(*to, Setting{key, v})
			}
		})
	}
}

// list reads a list that must have an item.
func (r *reader) list(read func(*yaml.Node)) field {
	return func(n *yaml.Node, what string) {
		if n.Kind != yaml.SequenceNode || len(n.Content) == 0 {
			r.add(n, `%s must be a list of one or more, each starting with "- "`, what)
			return
		}
		for _, item := range n.Content {
			read(resolve(item))
		}
	}
}
