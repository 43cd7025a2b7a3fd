package text

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

var errTrieSize = errors.New("the dictionary is too large: it may hold about ten million characters, of 65,000 kinds")

// NewTrie builds a trie in which keys[i] has the value values[i] or, with nil values, i.
// Keys are valid UTF-8, in any order. Of equal keys the first stands.
//
// The first keys lie close together in memory, so give the commonest first. Branches that have the same endings
// with the same values, as the forms of verbs may, are stored once.
func NewTrie(keys []string, values []int) (*Trie, error) {
	entries := make([]trieEntry, len(keys))
	for i, key := range keys {
		entries[i] = trieEntry{key, i, i}
		if values != nil {
			entries[i].value = values[i]
		}
		if v := entries[i].value; v < 0 || v > MaxTrieValue {
			return nil, errTrieSize
		}
	}
	slices.SortFunc(entries, func(x, y trieEntry) int { return cmp.Or(strings.Compare(x.key, y.key), x.index-y.index) })
	alphabet := alphabetOf(keys)
	if len(alphabet) >= noLabel {
		return nil, errTrieSize
	}
	b := trieBuilder{branches: []branch{{}}}
	if values != nil {
		b.shared = map[string]int{}
	}
	b.encode(alphabet)
	root, _ := b.gather(entries, 0)
	size := b.place(int32(len(keys) / 16))
	if max(size, len(b.branches)) >= 1<<24 {
		return nil, errTrieSize
	}

	// Any code may be added to any base, so the alphabet's worth of slots follows the last.
	data := make([]uint64, 1+(pageCount+len(b.codes))/4+size+len(alphabet)+1)
	data[0] = uint64(len(b.codes) / 4)
	t, err := LoadTrie(data)
	if err != nil {
		return nil, err
	}
	*t.pages = *b.pages
	copy(t.codes, b.codes)
	for i := range t.nodes {
		t.nodes[i] = noLabel
	}
	t.nodes[0] = b.placed(root | noLabel)
	for _, branch := range b.branches {
		for _, child := range b.children[branch.from:branch.to] {
			t.nodes[int(branch.base)+int(Code(child))] = b.placed(child)
		}
	}
	return t, nil
}

type trieEntry struct {
	key          string
	index, value int
}

// A branch is the children of a node, or of several nodes that have the same ones.
type branch struct {
	from, to, base int32
	// first is the index of the earliest key that passes through it.
	first int32
}

type trieBuilder struct {
	Trie
	// children holds those of every branch, and pending those of the unfinished ones.
	// Until the branches are placed, a node has the number of its branch for a base.
	children, pending []Node
	// branches starts with the empty one.
	branches []branch
	// shared numbers the branches by the bytes of their children. It is nil where no two keys have one value.
	shared       map[string]int
	taken, bases bitset
	// searchFrom holds, by the rough number of children, the slot below which searches have stopped finding room.
	searchFrom [17]int
}

// alphabetOf returns the characters of the keys, the commonest first, which packs the array tightly.
// Early keys count for more, as they would in a text.
func alphabetOf(keys []string) []rune {
	counts := map[rune]int{}
	for i, key := range keys {
		for _, r := range key {
			counts[r] += 1 + len(keys)/(4*(i+100))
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

// gather returns the node, without its label, of entries that share their first depth bytes, and their lowest index.
func (b *trieBuilder) gather(entries []trieEntry, depth int) (node Node, first int) {
	first = math.MaxInt32
	if len(entries) > 0 && len(entries[0].key) == depth {
		node, first = Node(entries[0].value+1)<<16, entries[0].index
	}
	for len(entries) > 0 && len(entries[0].key) == depth {
		entries = entries[1:]
	}
	start, firstBelow := len(b.pending), math.MaxInt32
	for len(entries) > 0 {
		r, size := utf8.DecodeRuneInString(entries[0].key[depth:])
		char, count := entries[0].key[depth:depth+size], 1
		for count < len(entries) && strings.HasPrefix(entries[count].key[depth:], char) {
			count++
		}
		child, index := b.gather(entries[:count], depth+size)
		b.pending, firstBelow, entries = append(b.pending, child|Node(b.Code(r))), min(firstBelow, index), entries[count:]
	}
	if children := b.pending[start:]; len(children) > 0 {
		node |= Node(b.branchOf(children, int32(firstBelow))) << 40
		b.pending = b.pending[:start]
	}
	return node, min(first, firstBelow)
}

// branchOf returns the number of the branch that has these children, which it adds if there is none.
func (b *trieBuilder) branchOf(children []Node, first int32) int {
	if b.shared != nil {
		content := unsafe.Slice((*byte)(unsafe.Pointer(&children[0])), 8*len(children))
		if number, ok := b.shared[string(content)]; ok {
			b.branches[number].first = min(b.branches[number].first, first)
			return number
		}
		b.shared[string(content)] = len(b.branches)
	}
	from := int32(len(b.children))
	b.children = append(b.children, children...)
	b.branches = append(b.branches, branch{from: from, to: int32(len(b.children)), first: first})
	return len(b.branches) - 1
}

// place gives each branch a base, and returns the number of slots in use. The branches of the keys
// before a given one come first, in their order. Of the rest the widest do, which leaves the narrow ones to fill the gaps.
func (b *trieBuilder) place(common int32) (size int) {
	order := make([]uint64, 0, len(b.branches))
	for number := 1; number < len(b.branches); number++ {
		branch := b.branches[number]
		rank := branch.first
		if rank >= common {
			rank = math.MaxInt32 - (branch.to - branch.from)
		}
		order = append(order, uint64(rank)<<32|uint64(number))
	}
	slices.Sort(order)
	// Slot 0 is the root's, and base 0 is left to the nodes that have no children.
	b.taken.set(0)
	b.bases.set(0)
	var labels []int
	for _, number := range order {
		branch := &b.branches[uint32(number)]
		labels = labels[:0]
		for _, child := range b.children[branch.from:branch.to] {
			labels = append(labels, int(Code(child)))
		}
		base := b.findBase(labels)
		b.bases.set(base)
		for _, label := range labels {
			b.taken.set(base + label)
		}
		branch.base, size = int32(base), max(size, base+slices.Max(labels))
	}
	return size + 1
}

// placed returns a node with the base of its branch.
func (b *trieBuilder) placed(n Node) Node { return n&(1<<40-1) | Node(b.branches[n.base()].base)<<40 }

// findBase returns an unused base at which every label's slot is free, trying 64 bases at a time.
func (b *trieBuilder) findBase(labels []int) int {
	// A single label fits any free slot, so what it passed over has no room left for another.
	patience := 64 * 64 * min(len(labels)-1, 1)
	// Wide branches are few and seldom fit, and they decide the array's length.
	if len(labels) >= 16 {
		patience *= 16
	}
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
