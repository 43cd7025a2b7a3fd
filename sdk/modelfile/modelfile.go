// Package modelfile is the versioned, checksummed container of a model's settings and tensors.
//
// A file is, with every number little-endian:
//
//	magic      8 bytes, "KAISEKI\x00"
//	format     uint32, the version of this layout
//	header     uint32, the header's length
//	size       uint64, the whole file's length
//	checksum   uint32, the CRC-32C of all that follows it
//	the header, as JSON
//	the arrays, each at a multiple of 64 bytes from the start of the file
//
// Arrays are used where they lie, so opening a built-in model decodes and copies nothing.
package modelfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const (
	magic         = "KAISEKI\x00"
	formatVersion = 1
	prefixSize    = 28
	alignment     = 64
)

// A File is a model: who made it, its settings, and its named arrays.
type File struct {
	// Plugin names the plugin that can open the model.
	Plugin string
	// Version is that plugin's own count of how it lays out this variant's settings and arrays.
	Version int
	Record  sdk.Record

	settings json.RawMessage
	arrays   map[string]array
	// builtin spares the checks that would read every page of a model that is part of the executable.
	builtin bool
}

type header struct {
	Plugin   string           `json:"plugin"`
	Version  int              `json:"version"`
	Record   sdk.Record       `json:"record"`
	Settings json.RawMessage  `json:"settings,omitempty"`
	Arrays   map[string]array `json:"arrays"`
}

type array struct {
	Type  string `json:"type"`
	Shape []int  `json:"shape"`
	// Offset counts from the first multiple of the alignment after the header.
	Offset int `json:"offset"`
	Size   int `json:"size"`

	data []byte
}

// New returns an empty model of a plugin's variant, trained from source.
func New(plugin, variant string, version int, source sdk.Source) *File {
	return &File{
		Plugin:  plugin,
		Version: version,
		Record:  sdk.Record{Variant: variant, Source: source},
		arrays:  map[string]array{},
	}
}

// SetSettings stores v, as JSON.
func (f *File) SetSettings(v any) (err error) {
	f.settings, err = json.Marshal(v)
	return err
}

// Settings reads what SetSettings stored into v.
func (f *File) Settings(v any) error {
	if err := json.Unmarshal(f.settings, v); err != nil {
		return fmt.Errorf("read the model's settings: %w", err)
	}
	return nil
}

// CheckVersion reports a model whose Version is later than the newest that the plugin reads.
func (f *File) CheckVersion(newest int) error {
	if f.Version > newest {
		return fmt.Errorf("the model is version %d of %s, and this %s reads up to version %d; upgrade the plugin",
			f.Version, f.Record.Variant, f.Plugin, newest)
	}
	return nil
}

func align(n int) int { return (n + alignment - 1) / alignment * alignment }

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Bytes returns the file's contents. The same model always gives the same bytes.
func (f *File) Bytes() ([]byte, error) {
	h := header{f.Plugin, f.Version, f.Record, f.settings, map[string]array{}}
	end := 0
	for _, name := range slices.Sorted(maps.Keys(f.arrays)) {
		a := f.arrays[name]
		a.Offset, a.Size = align(end), len(a.data)
		h.Arrays[name], end = a, a.Offset+a.Size
	}
	encoded, err := json.Marshal(h)
	if err != nil {
		return nil, fmt.Errorf("write the model's header: %w", err)
	}
	base := align(prefixSize + len(encoded))
	data := make([]byte, base+end)
	copy(data, magic)
	binary.LittleEndian.PutUint32(data[8:], formatVersion)
	binary.LittleEndian.PutUint32(data[12:], uint32(len(encoded)))
	binary.LittleEndian.PutUint64(data[16:], uint64(len(data)))
	copy(data[prefixSize:], encoded)
	for _, a := range h.Arrays {
		copy(data[base+a.Offset:], a.data)
	}
	binary.LittleEndian.PutUint32(data[24:], checksum(data[prefixSize:]))
	return data, nil
}

// WriteTo writes Bytes to w.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	data, err := f.Bytes()
	if err != nil {
		return 0, err
	}
	n, err := w.Write(data)
	return int64(n), err
}

var (
	errForeign = errors.New("not a kaiseki model; give a file that `kaiseki train` wrote")
	errDamaged = errors.New("the model is damaged; copy it or train it again")
)

// Parse reads a model and verifies its checksum. The model's arrays lie in data, which must not change.
func Parse(data []byte) (*File, error) {
	size, err := checkPrefix(data)
	switch {
	case err != nil:
		return nil, err
	case uint64(len(data)) < size:
		return nil, fmt.Errorf("the model is truncated: it has %d of its %d bytes; copy it again", len(data), size)
	case uint64(len(data)) > size, binary.LittleEndian.Uint32(data[24:]) != checksum(data[prefixSize:]):
		return nil, errDamaged
	}
	return parseBody(data, false)
}

// checkPrefix returns the size that a file claims to have.
func checkPrefix(data []byte) (uint64, error) {
	if n := min(len(data), len(magic)); n == 0 || string(data[:n]) != magic[:n] {
		return 0, errForeign
	}
	if len(data) < prefixSize {
		return 0, fmt.Errorf("the model is truncated: it has only %d bytes; copy it again", len(data))
	}
	if v := binary.LittleEndian.Uint32(data[8:]); v != formatVersion {
		return 0, fmt.Errorf("the model has file format %d, and this release reads format %d; upgrade kaiseki", v, formatVersion)
	}
	return binary.LittleEndian.Uint64(data[16:]), nil
}

func parseBody(data []byte, builtin bool) (*File, error) {
	headerEnd := prefixSize + int(binary.LittleEndian.Uint32(data[12:]))
	var h header
	if align(headerEnd) > len(data) || json.Unmarshal(data[prefixSize:headerEnd], &h) != nil {
		return nil, errDamaged
	}
	f := &File{Plugin: h.Plugin, Version: h.Version, Record: h.Record, settings: h.Settings, arrays: map[string]array{}, builtin: builtin}
	body := data[align(headerEnd):]
	for name, a := range h.Arrays {
		if a.Offset < 0 || a.Size < 0 || a.Size > len(body)-a.Offset {
			return nil, errDamaged
		}
		a.data = body[a.Offset : a.Offset+a.Size]
		f.arrays[name] = a
	}
	return f, nil
}
