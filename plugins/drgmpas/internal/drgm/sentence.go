package drgm

import (
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The ids that stand for no key of a vocabulary.
const (
	unknown = iota
	// beyond is what a predicate's context holds past either end of the sentence.
	beyond
	reservedIDs
)

// A vocabulary numbers the keys that have an embedding.
type vocabulary struct {
	keys []string
	ids  map[string]int
}

func newVocabulary(keys []string) vocabulary {
	v := vocabulary{keys, make(map[string]int, len(keys))}
	for i, key := range keys {
		v.ids[key] = reservedIDs + i
	}
	return v
}

func (v vocabulary) size() int { return reservedIDs + len(v.keys) }

// extend returns v with the keys that were seen at least twice. Those it had keep their ids.
func (v vocabulary) extend(counts map[string]int) vocabulary {
	keys := slices.Clone(v.keys)
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] >= 2 && v.ids[key] == unknown {
			keys = append(keys, key)
		}
	}
	return newVocabulary(keys)
}

// shapesPerWord is the number of things that the finder knows of a word's spelling.
const shapesPerWord = 2

// spell returns a word's normal form and its shapes: its last character, and its length with the scripts of its ends.
func spell(normal *text.Normalized, surface string) (word string, shapes [shapesPerWord]string) {
	normal.Set(surface)
	if n := normal.Len(); n > 0 {
		shapes[0] = string(normal.Runes[n-1])
		shapes[1] = string([]byte{'0' + byte(min(n, 4)), '0' + byte(normal.Types[0]), '0' + byte(normal.Types[n-1])})
	}
	return string(normal.Runes), shapes
}

func (m *model) extendVocabularies(docs []*discourse.Document) {
	var normal text.Normalized
	wordCounts, shapeCounts := map[string]int{}, map[string]int{}
	for _, d := range docs {
		for i := range d.Words {
			word, shapes := spell(&normal, d.Surface(i))
			wordCounts[word]++
			for _, shape := range shapes {
				shapeCounts[shape]++
			}
		}
	}
	m.words, m.shapes = m.words.extend(wordCounts), m.shapes.extend(shapeCounts)
}

// A sentence is a document's, with the ids of its words and of their shapes.
type sentence struct {
	*discourse.Sentence
	words  []int
	shapes [][shapesPerWord]int
}

func (s *sentence) length() int { return len(s.words) }

func (s *sentence) cells() int { return len(s.Predicates) * len(s.words) }

func (s *sentence) holds(word int) bool { return s.Start <= word && word < s.End }

func (m *model) read(docs []*discourse.Document) (sentences []*sentence) {
	var normal text.Normalized
	for _, d := range docs {
		words, shapes := make([]int, len(d.Words)), make([][shapesPerWord]int, len(d.Words))
		for i := range d.Words {
			word, spelling := spell(&normal, d.Surface(i))
			words[i] = m.words.ids[word]
			for j, shape := range spelling {
				shapes[i][j] = m.shapes.ids[shape]
			}
		}
		for i := range d.Sentences {
			s := &d.Sentences[i]
			sentences = append(sentences, &sentence{s, words[s.Start:s.End], shapes[s.Start:s.End]})
		}
	}
	return sentences
}

func withPredicates(sentences []*sentence) []*sentence {
	return slices.DeleteFunc(slices.Clone(sentences), func(s *sentence) bool { return len(s.Predicates) == 0 })
}
