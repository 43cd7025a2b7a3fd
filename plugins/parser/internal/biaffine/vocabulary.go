package biaffine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The features of a word. Its input is the sum of their embeddings.
const (
	formFeature = iota
	lemmaFeature
	firstCharacter
	lastCharacter
	shapeFeature
	posFeature
	subposFeature
	features
)

// minCount is how often a feature must occur to get an embedding.
const minCount = 2

// An entry is a word as the network reads it: the row of each feature's embedding and of its vector, or -1.
type entry struct {
	rows   [features]int32
	vector int
}

// A vocabulary holds the keys of features, and no text.
type vocabulary struct {
	keys    []uint64
	rows    map[learn.Key]int32
	vectors *learn.Vectors
}

// keysOf returns the key of each feature, and those of the normal forms of the word's lemma and of itself.
func keysOf(w treebank.Word) (keys [features]learn.Key, lemma, form learn.Key) {
	runes := []rune(cmp.Or(text.Normalize(w.Form), " "))
	form = learn.Text(runes)
	if lemma = form; w.Lemma != "" && w.Lemma != w.Form {
		lemma = learn.String(text.Normalize(w.Lemma))
	}
	first, last := runes[0], runes[len(runes)-1]
	pos := learn.String(w.POS)
	keys = [features]learn.Key{
		lemmaFeature: lemma, firstCharacter: learn.Key(first), lastCharacter: learn.Key(last),
		shapeFeature: learn.Key(text.TypeOf(first))<<16 | learn.Key(text.TypeOf(last))<<8 | learn.Key(min(len(runes), 5)),
		posFeature:   pos, subposFeature: pos.With(learn.String(w.Subpos)),
	}
	// A form that is its own lemma says no more than that.
	if form != lemma {
		keys[formFeature] = form
	}
	for feature, value := range keys {
		keys[feature] = learn.Key(feature + 1).With(0).With(value)
	}
	return keys, lemma, form
}

func (v *vocabulary) describe(w treebank.Word) *entry {
	keys, lemma, form := keysOf(w)
	e := &entry{vector: v.vectors.Find(lemma)}
	if e.vector < 0 && form != lemma {
		e.vector = v.vectors.Find(form)
	}
	for feature, k := range keys {
		row, ok := v.rows[k]
		if !ok {
			row = -1
		}
		e.rows[feature] = row
	}
	return e
}

// extend gives a row to each feature of the sentences that is common enough and has none.
func (v *vocabulary) extend(sentences []treebank.Sentence) {
	counts := map[learn.Key]int{}
	for _, s := range sentences {
		for _, word := range s.Words {
			keys, _, _ := keysOf(word)
			for _, k := range keys {
				counts[k]++
			}
		}
	}
	v.keys = slices.Clone(v.keys)
	for _, k := range slices.Sorted(maps.Keys(counts)) {
		if _, known := v.rows[k]; !known && counts[k] >= minCount {
			v.keys = append(v.keys, uint64(k))
		}
	}
	v.index()
}

func (v *vocabulary) index() {
	v.rows = make(map[learn.Key]int32, len(v.keys))
	for row, k := range v.keys {
		v.rows[learn.Key(k)] = int32(row)
	}
}

func (v *vocabulary) save(f *modelfile.File) {
	modelfile.Put(f, "vocabulary", v.keys)
	v.vectors.Save(f, "vectors")
}

func loadVocabulary(f *modelfile.File) (vocabulary, error) {
	keys, keysErr := modelfile.Get[uint64](f, "vocabulary")
	vectors, vectorsErr := learn.LoadVectors(f, "vectors")
	v := vocabulary{keys: keys, vectors: vectors}
	v.index()
	return v, cmp.Or(keysErr, vectorsErr)
}
