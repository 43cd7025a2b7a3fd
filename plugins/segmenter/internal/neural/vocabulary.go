package neural

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// An entry says where a character or a word has its two vectors, counting from 1. With 0 it has
// the learned vector that unknown strings share, or the mean of the pre-trained ones.
type entry struct{ learned, pretrained int }

// A vocabulary is the characters, or the words, that have vectors of their own.
type vocabulary struct {
	// The tries give the numbers of an entry.
	learned, pretrained *text.Trie
	learnedCount        int
	// vectors are the pre-trained ones, less their mean. There may be none.
	vectors fixedVectors
}

// numbered returns a trie in which keys count from 1.
func numbered(keys []string) (*text.Trie, error) {
	numbers := make([]int, len(keys))
	for i := range numbers {
		numbers[i] = i + 1
	}
	return text.NewTrie(keys, numbers)
}

// extend adds the keys that were seen often enough. Those that v had keep their numbers.
func (v *vocabulary) extend(counts map[string]int, least int) (err error) {
	keys, counts := make([]string, v.learnedCount), maps.Clone(counts)
	if v.learned != nil {
		for key, number := range v.learned.All() {
			keys[number-1] = key
			delete(counts, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] >= least {
			keys = append(keys, key)
		}
	}
	v.learnedCount = len(keys)
	v.learned, err = numbered(keys)
	return err
}

// prefixes sets entries[i] to the entry of the first i+1 characters, of which there are as many as entries.
func (v *vocabulary) prefixes(entries []entry, chars []rune) {
	clear(entries)
	for length, number := range v.learned.Prefixes(chars) {
		entries[length-1].learned = number
	}
	for length, number := range v.pretrained.Prefixes(chars) {
		entries[length-1].pretrained = number
	}
}

// embed returns, for each entry, its row of a learned table beside its pre-trained vector.
func (v *vocabulary) embed(t *nn.Tape, table nn.Embedding, entries []entry) *nn.Matrix {
	ids, fixed := make([]int, len(entries)), t.Zeros(len(entries), v.vectors.width())
	for i, e := range entries {
		if ids[i] = e.learned; e.pretrained > 0 {
			v.vectors.read(fixed.Row(i), e.pretrained-1)
		}
	}
	return t.Dropout(t.Concat(table.Lookup(t, ids), fixed), dropout)
}

func (v *vocabulary) save(f *modelfile.File, name string) {
	modelfile.Put(f, prefix+name+".learned", v.learned.Data())
	modelfile.Put(f, prefix+name+".pretrained", v.pretrained.Data())
	v.vectors.save(f, prefix+name+".vectors")
}

func (v *vocabulary) load(f *modelfile.File, name string) error {
	var errs [4]error
	var rows []float32
	v.learned, errs[0] = loadTrie(f, prefix+name+".learned")
	v.pretrained, errs[1] = loadTrie(f, prefix+name+".pretrained")
	v.vectors, errs[2] = loadFixedVectors(f, prefix+name+".vectors")
	rows, errs[3] = modelfile.Get[float32](f, prefix+name+".scales")
	v.learnedCount = len(rows) - 1
	return cmp.Or(errs[:]...)
}

func loadTrie(f *modelfile.File, name string) (*text.Trie, error) {
	data, err := modelfile.Get[uint64](f, name)
	if err != nil {
		return nil, err
	}
	return text.LoadTrie(data)
}
