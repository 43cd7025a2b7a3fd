package biaffine

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(path, []byte("猫 1 2 -1\n犬 0 1 3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	vectors, err := learn.ReadVectors(t.Context(), path, 2)
	if err != nil {
		t.Fatal(err)
	}
	m := &Model{
		settings:   settings{Width: 5, Layers: 2, Tags: []string{"a", "b"}, Relations: []string{"x", "y", "z"}},
		vocabulary: vocabulary{keys: make([]uint64, features), vectors: vectors},
	}
	if err := m.build(nn.NewParams(1)); err != nil {
		t.Fatal(err)
	}
	exampleOf := func(heads ...int) *example {
		e := &example{heads: heads}
		for i := range heads {
			word := &entry{rows: [features]int32{int32(i), -1, 2, 3, 4, 5, 6}, vector: i%3 - 1}
			e.entries, e.homographs = append(e.entries, word), append(e.homographs, []*entry{word})
			e.tags, e.relations = append(e.tags, i%2), append(e.relations, i%4-1)
		}
		return e
	}
	examples := []*example{exampleOf(2, 0, 2, -1, 2), exampleOf(1, 1)}
	if err := nn.CheckGradients(m.params, func(t *nn.Tape) { m.learn(t, examples) }); err != nil {
		t.Error(err)
	}
}
