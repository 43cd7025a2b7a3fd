package learn

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Vectors holds fixed word vectors, as int8 directions. A nil *Vectors has no words and no width.
type Vectors struct {
	// words is sorted. Each has the id of a word's key above the number of its row.
	words []uint64
	rows  *tensor.Dense
}

// vectorScale is the stored value of 1. The values of a row have a mean square of 1.
const vectorScale = 32

// Width returns the length of a vector.
func (v *Vectors) Width() int {
	if v == nil {
		return 0
	}
	return v.rows.Shape()[1]
}

// Find returns the row of a word, given the [String] of its [text.Normalize] form, or -1.
func (v *Vectors) Find(word Key) int {
	if v == nil {
		return -1
	}
	at, _ := slices.BinarySearch(v.words, uint64(word.id())<<32)
	if at == len(v.words) || uint32(v.words[at]>>32) != word.id() {
		return -1
	}
	return int(uint32(v.words[at]))
}

// Read writes a row's vector into dst. Its values have a mean square of 1.
func (v *Vectors) Read(dst []float32, number int) {
	for i, value := range row(v.rows.Int8s(), number, v.Width()) {
		dst[i] = float32(value) * (1.0 / vectorScale)
	}
}

// ReadVectors reads up to so many words from the top of a file in word2vec's text format. Words with the same vector share a row.
func ReadVectors(ctx context.Context, path string, most int) (*Vectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var stored []int8
	width, rowOfWord, rowOfValues := 0, map[uint32]int{}, map[string]int{}
	lines := bufio.NewScanner(file)
	for number := 1; len(rowOfWord) < most && ctx.Err() == nil && lines.Scan(); number++ {
		word, values, _ := strings.Cut(strings.Trim(lines.Text(), " \ufeff"), " ")
		if word == "" || number == 1 && !strings.Contains(values, " ") {
			continue // the counts of words and of columns
		}
		if _, known := rowOfValues[values]; !known {
			vector := parseDirection(values)
			if width = cmp.Or(width, len(vector)); len(vector) != width || width == 0 {
				return nil, fmt.Errorf("%s:%d: not a word and its vector, as in word2vec's text format", path, number)
			}
			rowOfValues[values], stored = len(rowOfValues), append(stored, vector...)
		}
		id := String(text.Normalize(word)).id()
		if _, known := rowOfWord[id]; !known {
			rowOfWord[id] = rowOfValues[values]
		}
	}
	if err := cmp.Or(ctx.Err(), lines.Err()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if width == 0 {
		return nil, fmt.Errorf("%s holds no vector; give a file in word2vec's text format", path)
	}
	v := &Vectors{rows: tensor.New(tensor.WithShape(len(rowOfValues), width), tensor.WithBacking(stored))}
	v.index(rowOfWord)
	return v, nil
}

func (v *Vectors) index(rowOfWord map[uint32]int) {
	v.words = make([]uint64, 0, len(rowOfWord))
	for _, id := range slices.Sorted(maps.Keys(rowOfWord)) {
		v.words = append(v.words, uint64(id)<<32|uint64(rowOfWord[id]))
	}
}

// Alias gives each word that has no vector that of the first of its other spellings that has one. All are in [text.Normalize] form.
func (v *Vectors) Alias(spellings map[string][]string) {
	rowOfWord := map[uint32]int{}
	for _, word := range v.words {
		rowOfWord[uint32(word>>32)] = int(uint32(word))
	}
	for _, word := range slices.Sorted(maps.Keys(spellings)) {
		for _, other := range spellings[word] {
			_, known := rowOfWord[String(word).id()]
			if row := v.Find(String(other)); row >= 0 && !known {
				rowOfWord[String(word).id()] = row
			}
		}
	}
	v.index(rowOfWord)
}

// parseDirection returns the stored form of some numbers, or nil if they are not all finite ones.
func parseDirection(numbers string) []int8 {
	var vector []float32
	for field := range strings.FieldsSeq(numbers) {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil
		}
		vector = append(vector, float32(value))
	}
	stored := make([]int8, len(vector))
	Quantize(stored, vector, float32(vectorScale*math.Sqrt(float64(len(vector))/(float64(nn.Dot(vector, vector))+1e-12))))
	return stored
}

// Save stores the vectors, if there are any, in arrays whose names start with name.
func (v *Vectors) Save(f *modelfile.File, name string) {
	if v != nil {
		modelfile.Put(f, name+".words", v.words)
		f.PutTensor(name+".rows", v.rows)
	}
}

// LoadVectors returns what Save stored, which lies in the file's own bytes.
func LoadVectors(f *modelfile.File, name string) (*Vectors, error) {
	if !f.Has(name + ".words") {
		return nil, nil
	}
	words, wordsErr := modelfile.Get[uint64](f, name+".words")
	rows, rowsErr := modelfile.GetTensor[int8](f, name+".rows", -1, -1)
	if err := cmp.Or(wordsErr, rowsErr); err != nil {
		return nil, err
	}
	return &Vectors{words, rows}, nil
}
