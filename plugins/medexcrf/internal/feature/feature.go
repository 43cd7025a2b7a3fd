// Package feature names features by hashes, so that a model holds no text of its corpus
// and looking a feature up allocates nothing.
package feature

// A Key is the hash of a feature. Models store parts of keys, so their arithmetic never changes.
type Key uint64

// With returns the key of k followed by value. Its high bits are the well-mixed ones.
func (k Key) With(value Key) Key {
	k = (k ^ value) * 0x9fb21c651e98df25
	return k ^ k>>32
}

// Text returns the key of some characters.
func Text(runes []rune) Key {
	k := Key(0xcbf29ce484222325)
	for _, r := range runes {
		k = (k ^ Key(r)) * 0x100000001b3
	}
	return k
}
