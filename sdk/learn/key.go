package learn

// A Key is the hash of a feature, so a model holds no text of its corpus and a look-up allocates nothing.
// Start from the number of a template: Key(3).With(String(word)). Model files store parts
// of keys, so the arithmetic in this file never changes.
type Key uint64

// With returns the key of k followed by value. Its high bits are the well-mixed ones.
func (k Key) With(value Key) Key {
	k = (k ^ value) * 0x9fb21c651e98df25
	return k ^ k>>32
}

const textSeed, textPrime = 0xcbf29ce484222325, 0x100000001b3

// Text returns the key of some characters.
func Text(runes []rune) Key {
	k := Key(textSeed)
	for _, r := range runes {
		k = (k ^ Key(r)) * textPrime
	}
	return k
}

// String returns the key of a string, which is that of its characters.
func String(s string) Key {
	k := Key(textSeed)
	for _, r := range s {
		k = (k ^ Key(r)) * textPrime
	}
	return k
}

// Packed returns the key of a template whose values are packed into one word. It costs one
// multiplication, for loops in which [Key.With] is too slow. Only its high bits are mixed.
func Packed(template, values uint64) Key {
	return Key(values * (0x9E3779B97F4A7C15 + 0x3C6EF372FE94F82A*template))
}

// id returns the part of a key that a table stores. It is never 0, which marks an empty slot.
func (k Key) id() uint32 { return max(1, uint32(k.With(0)>>32)) }

// A Sequence holds the features of each position of a sentence. Its zero value is empty.
type Sequence struct {
	keys []Key
	ends []int32
}

// Add gives features to the position in hand.
func (s *Sequence) Add(keys ...Key) { s.keys = append(s.keys, keys...) }

// Next ends the position in hand. Call it after every position, the last too.
func (s *Sequence) Next() { s.ends = append(s.ends, int32(len(s.keys))) }

// Len returns the number of positions.
func (s *Sequence) Len() int { return len(s.ends) }

// At returns the features of position i.
func (s *Sequence) At(i int) []Key {
	if i == 0 {
		return s.keys[:s.ends[0]]
	}
	return s.keys[s.ends[i-1]:s.ends[i]]
}

// Reset empties the sequence and keeps its memory.
func (s *Sequence) Reset() { s.keys, s.ends = s.keys[:0], s.ends[:0] }
