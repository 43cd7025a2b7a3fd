package modelfile_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

var source = sdk.Source{Recipe: "plugin: toy\n", Data: []sdk.Checksum{{Role: "train", Name: "a.jsonl", SHA256: "00"}}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample() []byte {
	f := modelfile.New("toy", "plain", 2, source)
	f.Record.Scores = map[string]float64{"words": 98.5}
	must(0, f.SetSettings(map[string]int{"width": 3}))
	f.PutTensor("weights", tensor.New(tensor.WithShape(2, 3), tensor.WithBacking([]float32{1, 2, 3, 4, 5, -6})))
	modelfile.Put(f, "counts", []int16{-7, 8, 9})
	modelfile.Put(f, "none", []uint64{})
	f.PutStrings("tags", []string{"名詞", "", "動詞"})
	return must(f.Bytes())
}

func TestEveryFormatOpensWhole(t *testing.T) {
	for name, data := range map[string][]byte{"today": sample(), "format 1": must(os.ReadFile("testdata/format1.model"))} {
		f := must(modelfile.Parse(data))
		var settings map[string]int
		must(0, f.Settings(&settings))
		got := []any{
			f.Plugin, f.Version, f.Record, settings,
			must(modelfile.GetTensor[float32](f, "weights", -1, 3)).Float32s(),
			must(modelfile.Get[int16](f, "counts")), len(must(modelfile.Get[uint64](f, "none"))), must(f.Strings("tags")).All(),
		}
		want := []any{
			"toy", 2, sdk.Record{Variant: "plain", Source: source, Scores: map[string]float64{"words": 98.5}}, map[string]int{"width": 3},
			[]float32{1, 2, 3, 4, 5, -6}, []int16{-7, 8, 9}, 0, []string{"名詞", "", "動詞"},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestSameModelGivesSameBytes(t *testing.T) {
	if first := sample(); !bytes.Equal(first, must(must(modelfile.Parse(sample())).Bytes())) {
		t.Error("the bytes differ")
	}
}

func TestAnyCutOrFlippedByteIsCaught(t *testing.T) {
	data := sample()
	for i := 1; i < len(data); i++ {
		if _, err := modelfile.Parse(data[:i]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut at %d: %v", i, err)
		}
		flipped := bytes.Clone(data)
		flipped[i] ^= 1
		if _, err := modelfile.Parse(flipped); err == nil {
			t.Fatalf("a flip at %d passed", i)
		}
	}
}

func TestWrongModelsAreNamed(t *testing.T) {
	later := sample()
	later[8] = 2
	for want, data := range map[string][]byte{"not a kaiseki model": []byte("PK\x03\x04"), "upgrade kaiseki": later, "for the plugin toy, not for other": sample()} {
		path := filepath.Join(t.TempDir(), "m.model")
		must(0, os.WriteFile(path, data, 0o600))
		if _, err := (modelfile.Catalog{Plugin: "other"}).Open(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	f := must(modelfile.Catalog{Plugin: "toy", Builtins: []modelfile.Builtin{{Name: "plain", Data: string(sample())}}}.Open(""))
	_, wrongShape := modelfile.GetTensor[float32](f, "weights", 3, 2)
	_, wrongType := modelfile.Get[float32](f, "counts")
	_, missing := f.Strings("lemmas")
	if wrongShape == nil || wrongType == nil || missing == nil || f.CheckVersion(1) == nil || f.CheckVersion(2) != nil {
		t.Errorf("a wrong request passed: %v, %v, %v", wrongShape, wrongType, missing)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, data []byte) {
		// Mending the size and checksum lets the mutations reach the header.
		if data = bytes.Clone(data); len(data) >= 28 {
			binary.LittleEndian.PutUint64(data[16:], uint64(len(data)))
			binary.LittleEndian.PutUint32(data[24:], crc32.Checksum(data[28:], crc32.MakeTable(crc32.Castagnoli)))
		}
		file, err := modelfile.Parse(data)
		if err != nil {
			return
		}
		if weights, err := modelfile.GetTensor[float32](file, "weights"); err == nil && 4*weights.Size() > len(data) {
			t.Errorf("%d weights in %d bytes", weights.Size(), len(data))
		}
		if tags, err := file.Strings("tags"); err == nil && len(strings.Join(tags.All(), "")) > len(data) {
			t.Error("more text than the file holds")
		}
	})
}
