package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var splits = []string{"train", "dev", "test"}

// A builder writes files into the data folder.
type builder struct {
	ctx     context.Context
	dir     string
	kaiseki []string // the command
}

// write stores a file, packed if its name ends in .gz. An empty one means that the source is not as expected.
func (b *builder) write(name string, content []byte) error {
	if len(content) == 0 {
		return fmt.Errorf("the source holds nothing for %s; check out the commit that this program names", name)
	}
	if strings.HasSuffix(name, ".gz") {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := w.Write(content)
		if err := errors.Join(err, w.Close()); err != nil {
			return err
		}
		content = packed.Bytes()
	}
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

// convert returns a corpus as JSON Lines.
func (b *builder) convert(format string, corpus []byte) ([]byte, error) {
	cmd := exec.CommandContext(b.ctx, b.kaiseki[0], slices.Concat(b.kaiseki[1:], []string{"convert", "--from", format, "--to", "jsonl"})...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(corpus), os.Stderr
	return cmd.Output()
}

// A document is a line of JSON Lines with the layers that this program makes itself.
type document struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Findings []span `json:"findings,omitzero"`
	Entities []span `json:"entities,omitzero"`
}

type span struct {
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Certainty string `json:"certainty,omitempty"`
	Label     string `json:"label,omitempty"`
	State     string `json:"state,omitempty"`
}

// writeSplits writes each document to the file of its split, which takes the place of * in the pattern.
func (b *builder) writeSplits(pattern string, docs []document, splitOf func(i int) string) error {
	for _, split := range splits {
		var kept []document
		for i, d := range docs {
			if splitOf(i) == split {
				kept = append(kept, d)
			}
		}
		if err := writeLines(b, strings.Replace(pattern, "*", split, 1), kept); err != nil {
			return err
		}
	}
	return nil
}

func writeLines[T any](b *builder, name string, values []T) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, v := range values {
		if err := encoder.Encode(v); err != nil {
			return err
		}
	}
	return b.write(name, lines.Bytes())
}

// decodeAll returns each JSON value of some data.
func decodeAll[T any](data []byte) (values []T, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var v T
		if err := decoder.Decode(&v); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}

// readAll is decodeAll for a file.
func readAll[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	values, err := decodeAll[T](data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, nil
}

// find returns the files anywhere under a folder whose names match a pattern, in order.
func find(dir, pattern string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		if matches, _ := filepath.Match(pattern, entry.Name()); matches && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, name))
		}
		return nil
	})
	return paths, err
}

// packed makes a file that is only a packed copy of one in the source.
func packed(from, to string) func(*builder, string) error {
	return func(b *builder, clone string) error {
		content, err := os.ReadFile(filepath.Join(clone, from))
		if err != nil {
			return err
		}
		return b.write(to, content)
	}
}
