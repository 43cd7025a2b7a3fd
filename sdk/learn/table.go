package learn

import (
	"errors"
	"iter"
	"math"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A table holds the weights that are not zero, in a row for each feature and a column for each label.
type table struct {
	// slots is an ordered hash table. A slot has a feature's id above the place of its first
	// entry, and its entries end where those of the next slot begin. An id lies at or after
	// its home, and ids only rise, but for the 0 of an empty slot. The last two slots hold no entries.
	slots []uint64
	homes uint64
	// An entry is the distance from the column of the entry before, as an unsigned byte, and a weight.
	weights *tensor.Dense
	entries []int8
	// step is the value of a stored 1.
	step float32
}

func (t *table) home(id uint32) int { return int(uint64(id) * t.homes >> 32) }

// addScores adds the weights of the features to a score for each column.
func (t *table) addScores(scores []float32, features []Key) {
	for _, k := range features {
		id := k.id()
		i := t.home(id)
		for uint32(t.slots[i]>>32) < id {
			i++
		}
		if uint32(t.slots[i]>>32) != id {
			continue
		}
		row, column := t.entries[2*uint32(t.slots[i]):2*uint32(t.slots[i+1])], 0
		for j := 1; j < len(row); j += 2 {
			column += int(uint8(row[j-1]))
			scores[column] += t.step * float32(row[j])
		}
	}
}

// A cell is one weight of a table.
type cell struct {
	id     uint32
	column int
	weight float32
}

// cells yields every weight, by id and then by column.
func (t *table) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for i := range len(t.slots) - 1 {
			c := cell{id: uint32(t.slots[i] >> 32)}
			for at := uint32(t.slots[i]); at < uint32(t.slots[i+1]); at++ {
				c.column += int(uint8(t.entries[2*at]))
				if c.weight = t.step * float32(t.entries[2*at+1]); c.weight != 0 && !yield(c) {
					return
				}
			}
		}
	}
}

// newTable stores cells, which are in order of id and then of column.
func newTable(cells []cell) *table {
	features, most := 0, float32(1e-20)
	for i, c := range cells {
		if most = max(most, c.weight, -c.weight); i == 0 || c.id != cells[i-1].id {
			features++
		}
	}
	t := &table{homes: uint64(features + features/4 + 1), step: most / math.MaxInt8}
	addSlot := func(id uint32, home int) {
		for len(t.slots) < home {
			t.slots = append(t.slots, uint64(len(t.entries)/2))
		}
		t.slots = append(t.slots, uint64(id)<<32|uint64(len(t.entries)/2))
	}
	var last cell
	for _, c := range cells {
		var stored [1]int8
		if Quantize(stored[:], []float32{c.weight}, 1/t.step); stored[0] == 0 {
			continue
		}
		if c.id != last.id {
			addSlot(c.id, t.home(c.id))
			last.column = 0
		}
		for ; c.column-last.column > math.MaxUint8; last.column += math.MaxUint8 {
			t.entries = append(t.entries, -1, 0)
		}
		t.entries, last = append(t.entries, int8(c.column-last.column), stored[0]), c
	}
	addSlot(math.MaxUint32, int(t.homes))
	addSlot(math.MaxUint32, 0)
	// A tensor cannot be empty.
	t.entries = append(t.entries, 0, 0)
	t.weights = tensor.New(tensor.WithShape(len(t.entries)/2, 2), tensor.WithBacking(t.entries))
	return t
}

func (t *table) save(f *modelfile.File, name string) {
	modelfile.Put(f, name+".slots", t.slots)
	modelfile.Put(f, name+".homes", []uint64{t.homes})
	modelfile.Put(f, name+".step", []float32{t.step})
	f.PutTensor(name+".weights", t.weights)
}

var errDamaged = errors.New("the model's table of weights is damaged; train it again")

// loadTable reads no more than the ends of the arrays, so that a model opens at once. The file's checksum covers the rest.
func loadTable(f *modelfile.File, name string) (*table, error) {
	slots, slotsErr := modelfile.Get[uint64](f, name+".slots")
	homes, homesErr := modelfile.GetTensor[uint64](f, name+".homes", 1)
	step, stepErr := modelfile.GetTensor[float32](f, name+".step", 1)
	weights, weightsErr := modelfile.GetTensor[int8](f, name+".weights", -1, 2)
	for _, err := range []error{slotsErr, homesErr, stepErr, weightsErr} {
		if err != nil {
			return nil, err
		}
	}
	t := &table{slots: slots, homes: homes.Uint64s()[0], weights: weights, entries: weights.Int8s(), step: step.Float32s()[0]}
	if n := len(slots); n < 2 || uint64(n-2) < t.homes || slots[n-2] != math.MaxUint32<<32|uint64(len(t.entries)/2-1) {
		return nil, errDamaged
	}
	return t, nil
}

func loadLabels(f *modelfile.File, name string) ([]string, error) {
	labels, err := f.Strings(name + ".labels")
	return labels.All(), err
}
