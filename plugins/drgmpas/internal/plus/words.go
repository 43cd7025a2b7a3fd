package plus

import (
	"hash/maphash"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// A wordType is all that the network knows of a word apart from its context. Words with one spelling and the same tags share one.
type wordType struct {
	// key is a hash of the spelling and the tags, and lemma one of the lemma.
	key, lemma uint64
	features   []feature
	entry      entry
	rank       rank
	// input is nil but in a wordCache. There it holds the word's embedding and its projections to the gates of the first layer.
	input []float32
}

type feature struct {
	id     int32
	weight float32
	kind   byte
}

// A wordReader finds the types of words. It is not safe for concurrent use.
type wordReader struct {
	speller
	*model
	seen map[uint64]*wordType
}

// mostSeen bounds the types that a reader remembers.
const mostSeen = 1 << 15

var wordSeed = maphash.MakeSeed()

func (r *wordReader) typeOf(d *discourse.Document, word int) *wordType {
	key := maphash.String(wordSeed, d.Surface(word))
	for tag := range discourse.Lemma + 1 {
		key = key*0x9E3779B97F4A7C15 + maphash.String(wordSeed, d.Tag(word, tag))
	}
	if w := r.cache.lookup(key); w != nil {
		return w
	}
	if w := r.seen[key]; w != nil {
		return w
	}
	w := &wordType{key: key, features: make([]feature, 0, 8)}
	lemma := r.features(d, word, func(key []rune, weight float32) {
		if id, ok := r.vocabulary.features.Lookup(key); ok {
			w.features = append(w.features, feature{int32(id), weight, byte(key[0])})
		}
	})
	w.lemma, w.entry, w.rank = maphash.String(wordSeed, string(lemma)), r.lexicon.lookup(lemma), r.vocabulary.rankOf(r.classOf(d, word))
	if r.seen == nil || len(r.seen) == mostSeen {
		r.seen = map[uint64]*wordType{}
	}
	r.seen[key] = w
	return w
}

// mostCached bounds a wordCache, at 3.5 KB a word for the usual width.
const mostCached = 3000

// A wordCache keeps the inputs of the common words, so that they are looked up and not computed. It takes in the
// words that come twice in one pass, until it is full. A row's product never depends on the other rows, so the cache
// changes no result. It holds no text. A nil cache, for weights that still change, keeps nothing.
type wordCache struct {
	types   atomic.Pointer[map[uint64]*wordType]
	writing sync.Mutex
}

func (c *wordCache) all() map[uint64]*wordType {
	if c == nil || c.types.Load() == nil {
		return nil
	}
	return *c.types.Load()
}

func (c *wordCache) lookup(key uint64) *wordType { return c.all()[key] }

func (c *wordCache) takesMore() bool { return c != nil && len(c.all()) < mostCached }

// add replaces the map, so that readers need no lock.
func (c *wordCache) add(types []*wordType) {
	c.writing.Lock()
	defer c.writing.Unlock()
	all := make(map[uint64]*wordType, len(c.all())+len(types))
	maps.Copy(all, c.all())
	for _, w := range types[:min(len(types), mostCached-len(all))] {
		all[w.key] = w
	}
	c.types.Store(&all)
}

// inputs returns what compute would for the words: matrices with a row for each. It computes each type that is not cached once.
func (c *wordCache) inputs(t *nn.Tape, words []*wordType, compute func([]*wordType) [3]*nn.Matrix) (inputs [3]*nn.Matrix) {
	var missing []*wordType
	var uses []int
	rows, rowOf := make([]int, len(words)), make(map[*wordType]int, len(words)/2)
	for i, w := range words {
		if rows[i] = -1; w.input != nil {
			continue
		}
		row, ok := rowOf[w]
		if !ok {
			row, missing, uses = len(missing), append(missing, w), append(uses, 0)
			rowOf[w] = row
		}
		rows[i] = row
		uses[row]++
	}
	computed, left := compute(missing), 0
	for part, from := range computed {
		inputs[part] = t.GatherFunc(len(words), from.Cols, func(i int) []float32 {
			if rows[i] < 0 {
				return words[i].input[left:]
			}
			return from.Row(rows[i])
		})
		left += from.Cols
	}
	var common []*wordType
	for row, w := range missing {
		if uses[row] > 1 && c.takesMore() && c.lookup(w.key) == nil {
			cached := *w
			cached.input = slices.Concat(computed[0].Row(row), computed[1].Row(row), computed[2].Row(row))
			common = append(common, &cached)
		}
	}
	if common != nil {
		c.add(common)
	}
	return inputs
}
