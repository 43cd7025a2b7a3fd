package wordlist

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A List gives the classes of a word, such as surname, in under five bytes a word. It
// holds 16 bits of each word's hash, so about one word in 10,000 that it lacks seems to be in it.
type List struct {
	// The entries of bucket b lie from starts[b] up to starts[b+1]. Each has 16 bits of hash above the number of a set of classes.
	starts, entries []uint32
	// The classes of set s lie from sets[s] up to sets[s+1], as hashes of their names.
	sets, classes []uint32
}

const wordsInBucket = 6

func (l *List) place(word learn.Key) (bucket int, fingerprint uint32) {
	hash := uint64(word.With(0))
	return int((hash >> 32) * uint64(len(l.starts)-1) >> 32), uint32(hash) &^ math.MaxUint16
}

// Key returns that of a word in the form of text.Normalize. Capital letters make no difference.
func Key(word []rune) (key learn.Key) {
	for _, r := range word {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		key = key.With(learn.Key(r))
	}
	return key
}

// Classes returns those of a word, given its [Key]. The caller must not change them.
func (l *List) Classes(word learn.Key) []uint32 {
	bucket, fingerprint := l.place(word)
	for _, entry := range l.entries[l.starts[bucket]:l.starts[bucket+1]] {
		if set := entry ^ fingerprint; set <= math.MaxUint16 {
			return l.classes[l.sets[set]:l.sets[set+1]]
		}
	}
	return nil
}

// ReadList reads a table in which a word's label is its classes, with spaces between them. A word may have several rows.
func ReadList(path string) (_ *List, warnings []string, err error) {
	classesOf := map[learn.Key]string{}
	if warnings, err = read(path, "", func(e Entry, _ func(int) string) { classesOf[Key([]rune(e.Word))] += " " + e.Label }); err != nil {
		return nil, nil, err
	}
	l := &List{starts: make([]uint32, len(classesOf)/wordsInBucket+2), sets: []uint32{0}}
	numbers := map[string]int{}
	for _, word := range slices.SortedFunc(maps.Keys(classesOf), func(a, b learn.Key) int { return cmp.Compare(a.With(0), b.With(0)) }) {
		classes := slices.Compact(slices.Sorted(strings.FieldsSeq(classesOf[word])))
		set := strings.Join(classes, " ")
		if _, ok := numbers[set]; !ok {
			if numbers[set] = len(numbers); len(numbers) > math.MaxUint16 {
				return nil, nil, fmt.Errorf("%s has over %d different labels; split it into several files", path, math.MaxUint16)
			}
			for _, class := range classes {
				l.classes = append(l.classes, uint32(learn.String(class).With(0)))
			}
			l.sets = append(l.sets, uint32(len(l.classes)))
		}
		bucket, fingerprint := l.place(word)
		l.entries = append(l.entries, fingerprint|uint32(numbers[set]))
		l.starts[bucket+1]++
	}
	for i := range len(l.starts) - 1 {
		l.starts[i+1] += l.starts[i]
	}
	return l, warnings, nil
}

func (l *List) arrays() map[string]*[]uint32 {
	return map[string]*[]uint32{".starts": &l.starts, ".entries": &l.entries, ".sets": &l.sets, ".classes": &l.classes}
}

// Save stores the list in arrays whose names start with name.
func (l *List) Save(f *modelfile.File, name string) {
	for suffix, array := range l.arrays() {
		modelfile.Put(f, name+suffix, *array)
	}
}

// LoadList returns what Save stored, which lies in the file's own bytes.
func LoadList(f *modelfile.File, name string) (_ *List, err error) {
	l := &List{}
	for suffix, array := range l.arrays() {
		if *array, err = modelfile.Get[uint32](f, name+suffix); err != nil {
			return nil, err
		}
	}
	if len(l.starts) < 2 || int(l.starts[len(l.starts)-1]) != len(l.entries) {
		return nil, errors.New("a word list of the model is damaged; train it again")
	}
	return l, nil
}
