package plus

import (
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
)

// A wordType is all that the network knows of a word apart from its context. Words with one spelling and the same tags share one.
type wordType struct {
	// key is a hash of the spelling and the tags, and lemma one of the lemma.
	key, lemma uint64
	features   []feature
	entry      entry
	rank       rank
	// input is nil but in a wordCache.
	input *wordInput
}

// A wordInput is a word's embedding, and its projections to the gates of the first layer.
type wordInput struct{ embedding, forward, backward []float32 }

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
const mostCached = 4096

// A wordCache keeps the inputs of the common words, so that they are looked up and not computed. It takes in the
// words that come twice in one pass, until it is full. A row's product never depends on the other rows, so the cache
// changes no result. It holds no text. A nil cache, for weights that still change, keeps nothing.
type wordCache struct {
	// slots is a hash table that only gains entries, so it is read without a lock.
	slots [4 * mostCached]atomic.Pointer[wordType]
	size  atomic.Int32
}

func (c *wordCache) lookup(key uint64) *wordType {
	for at := key; c != nil; at++ {
		if w := c.slots[at%uint64(len(c.slots))].Load(); w == nil || w.key == key {
			return w
		}
	}
	return nil
}

// add keeps a copy of a word's input, if there is space. Two callers may add one word twice, which does no harm.
func (c *wordCache) add(w wordType, in wordInput) {
	if c == nil || c.size.Load() >= mostCached || c.lookup(w.key) != nil || c.size.Add(1) > mostCached {
		return
	}
	w.input = &wordInput{slices.Clone(in.embedding), slices.Clone(in.forward), slices.Clone(in.backward)}
	for at := w.key; !c.slots[at%uint64(len(c.slots))].CompareAndSwap(nil, &w); {
		at++
	}
}

// inputs returns the input of each word. It calls compute once, with the types that are not cached.
func (c *wordCache) inputs(words []*wordType, compute func([]*wordType) func(i int) wordInput) []*wordInput {
	missing, uses := make([]*wordType, 0, len(words)/2), make([]int, 0, len(words)/2)
	inputs, places, placeOf := make([]*wordInput, len(words)), make([]int, len(words)), make(map[*wordType]int, len(words)/3)
	for i, w := range words {
		if inputs[i] = w.input; w.input != nil {
			continue
		}
		place, ok := placeOf[w]
		if !ok {
			place, missing, uses = len(missing), append(missing, w), append(uses, 0)
			placeOf[w] = place
		}
		places[i] = place
		uses[place]++
	}
	inputOf, computed := compute(missing), make([]wordInput, len(missing))
	for place, w := range missing {
		if computed[place] = inputOf(place); uses[place] > 1 {
			c.add(*w, computed[place])
		}
	}
	for i, place := range places {
		if inputs[i] == nil {
			inputs[i] = &computed[place]
		}
	}
	return inputs
}
