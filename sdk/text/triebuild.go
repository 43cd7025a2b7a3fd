package text

import (
	"cmp"
	"errors"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

var errTrieSize = errors.New("the dictionary is too large: it may hold about ten million characters, of 65,000 kinds")

// NewTrie builds a trie in which keys[i] has the value values[i] or, with nil values, i.
// Keys are valid UTF-8, in any order. Of equal keys the first stands.
func NewTrie(keys []string, values []int) (*Trie, error) {
	b := trieBuilder{entries: make([]trieEntry, len(keys)), nodes: []Node{noLabel}}
	for i, key := range keys {
		b.entries[i] = trieEntry{key, i, i}
		if values != nil {
			b.entries[i].value = values[i]
		}
		if v := b.entries[i].value; v < 0 || v > MaxTrieValue {
			return nil, errTrieSize
		}
	}
	slices.SortFunc(b.entries, func(x, y trieEntry) int { return cmp.Or(strings.Compare(x.key, y.key), x.index-y.index) })
	alphabet := alphabetOf(keys)
	if len(alphabet) >= noLabel {
		return nil, errTrieSize
	}
	b.encode(alphabet)
	// Base 0 is left to the nodes that have no children.
	b.taken.set(0)
	b.bases.set(0)
	b.place(0, b.entries, 0)
	if len(b.nodes) >= 1<<24 {
		return nil, errTrieSize
	}
	b.grow(len(b.nodes) + len(alphabet) + 1)

	data := make([]uint64, 1+(pageCount+len(b.codes))/4+len(b.nodes))
	data[0] = uint64(len(b.codes) / 4)
	t, err := LoadTrie(data)
	if err != nil {
		return nil, err
	}
	*t.pages = *b.pages
	copy(t.codes, b.codes)
	copy(t.nodes, b.nodes)
	return t, nil
}

type trieEntry struct {
	key          string
	index, value int
}

type trieBuilder struct {
	Trie
	entries      []trieEntry
	nodes        []Node
	taken, bases bitset
	// searchFrom holds, by the rough number of children, the slot below which searches have stopped finding room.
	searchFrom [17]int
}

// alphabetOf returns the characters of the keys, the commonest first, which packs the array tightly.
func alphabetOf(keys []string) []rune {
	counts := map[rune]int{}
	for _, key := range keys {
		for _, r := range key {
			counts[r]++
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(x, y rune) int { return cmp.Or(counts[y]-counts[x], int(x-y)) })
}

func (b *trieBuilder) encode(alphabet []rune) {
	b.pages, b.codes = new([pageCount]uint16), make([]Code, 256)
	for i, r := range alphabet {
		if b.pages[r>>8] == 0 {
			b.pages[r>>8] = uint16(len(b.codes) >> 8)
			b.codes = append(b.codes, make([]Code, 256)...)
		}
		b.codes[int(b.pages[r>>8])<<8|int(r&0xFF)] = Code(i + 1)
	}
}

func (b *trieBuilder) grow(length int) {
	for len(b.nodes) < length {
		b.nodes = append(b.nodes, noLabel)
	}
}

// place fills in the node at slot, whose entries share their first depth bytes, and all below it.
func (b *trieBuilder) place(slot int, entries []trieEntry, depth int) {
	if len(entries) > 0 && len(entries[0].key) == depth {
		b.nodes[slot] |= Node(entries[0].value+1) << 16
	}
	for len(entries) > 0 && len(entries[0].key) == depth {
		entries = entries[1:]
	}
	if len(entries) == 0 {
		return
	}
	labels, ends := make([]int, 0, 4), make([]int, 0, 4)
	for i, e := range entries {
		r, _ := utf8.DecodeRuneInString(e.key[depth:])
		if label := int(b.Code(r)); i == 0 || label != labels[len(labels)-1] {
			labels, ends = append(labels, label), append(ends, 0)
		}
		ends[len(ends)-1] = i + 1
	}
	base := b.findBase(labels)
	b.bases.set(base)
	b.nodes[slot] |= Node(base) << 40
	b.grow(base + slices.Max(labels) + 1)
	for _, label := range labels {
		b.taken.set(base + label)
		b.nodes[base+label] = Node(label)
	}
	start := 0
	for i, label := range labels {
		_, size := utf8.DecodeRuneInString(entries[start].key[depth:])
		b.place(base+label, entries[start:ends[i]], depth+size)
		start = ends[i]
	}
}

// findBase returns an unused base at which every label's slot is free, trying 64 bases at a time.
func (b *trieBuilder) findBase(labels []int) int {
	// A single label fits any free slot, so what it passed over has no room left for another.
	patience := 64 * 64 * min(len(labels)-1, 1)
	from := &b.searchFrom[bits.Len(uint(len(labels)))]
	for base := *from; ; base += 64 {
		blocked := b.bases.window(base)
		for _, label := range labels {
			if blocked |= b.taken.window(base + label); blocked == ^uint64(0) {
				break
			}
		}
		if blocked != ^uint64(0) {
			*from = max(*from, base-patience)
			return base + bits.TrailingZeros64(^blocked)
		}
	}
}

type bitset []uint64

func (s *bitset) set(i int) {
	for len(*s) < i/64+2 {
		*s = append(*s, 0)
	}
	(*s)[i/64] |= 1 << (i % 64)
}

// window returns the 64 bits from bit i up.
func (s bitset) window(i int) uint64 {
	word, shift := uint(i)/64, uint(i)%64
	if int(word)+1 >= len(s) {
		return 0
	}
	return s[word]>>shift | s[word+1]<<(64-shift)
}
