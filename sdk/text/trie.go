package text

import (
	"errors"
	"iter"
	"unicode/utf8"
	"unsafe"
)

// A Trie maps strings to small numbers, and finds the keys that start at a place in a
// text. It is a double array over characters, is used straight from a model's bytes, and is safe for concurrent use.
//
// Prefixes and Lookup suit most callers. A hot loop encodes its text once with Code, then walks with Root and Step.
type Trie struct {
	data []uint64
	// A character's code is codes[pages[r>>8]<<8 | r&0xFF].
	pages *[pageCount]uint16
	codes []Code
	nodes []Node
}

// MaxTrieValue is the largest value that a key can have.
const MaxTrieValue = 1<<24 - 2

const pageCount = 0x1100

// A Code stands for a character in one trie. It is 0 for a character that no key holds.
type Code uint16

// A Node is a state of a walk. From its high bits down it holds the place of its children,
// its value plus one, and the code that leads to it.
type Node uint64

// noLabel marks the root and free slots, which no step may reach.
const noLabel = 0xFFFF

// Value returns the value of the key that ends at the node, if one does.
func (n Node) Value() (value int, ok bool) {
	stored := int(n >> 16 & 0xFFFFFF)
	return stored - 1, stored != 0
}

// IsLeaf reports whether no key goes on past the node.
func (n Node) IsLeaf() bool { return n.base() == 0 }

func (n Node) base() int { return int(n >> 40) }

// LoadTrie returns the trie whose Data this is, without copying it.
func LoadTrie(data []uint64) (*Trie, error) {
	const start = 1 + pageCount/4
	if len(data) <= start || data[0] >= uint64(len(data)-start) || data[0] == 0 {
		return nil, errors.New("the dictionary trie is damaged")
	}
	nodes := data[start+data[0]:]
	return &Trie{
		data:  data,
		pages: (*[pageCount]uint16)(unsafe.Pointer(&data[1])),
		codes: unsafe.Slice((*Code)(unsafe.Pointer(&data[start])), 4*data[0]),
		nodes: unsafe.Slice((*Node)(&nodes[0]), len(nodes)),
	}, nil
}

// Data returns the whole trie as one array, for a model file.
func (t *Trie) Data() []uint64 { return t.data }

// Code returns the code of a valid character.
func (t *Trie) Code(r rune) Code { return t.codes[int(t.pages[r>>8])<<8|int(r&0xFF)] }

// Root returns the node of the empty string.
func (t *Trie) Root() Node { return t.nodes[0] }

// Step returns the node one character further on, if any key goes that way.
func (t *Trie) Step(n Node, c Code) (Node, bool) {
	next := t.nodes[n.base()+int(c)]
	return next, Code(next) == c
}

// Next is Step with no branch. Where no key goes that way it returns node 0, which has no value and no children.
func (t *Trie) Next(n Node, c Code) Node {
	next := t.nodes[n.base()+int(c)]
	// The subtraction borrows only where the label is the code.
	return next & Node(int64(uint64(Code(next)^c)-1)>>63)
}

// Lookup returns the value of a key.
func (t *Trie) Lookup(key []rune) (value int, ok bool) {
	n := t.Root()
	for _, r := range key {
		if n, ok = t.Step(n, t.Code(r)); !ok {
			return 0, false
		}
	}
	return n.Value()
}

// Prefixes yields the length and value of each key that text starts with, the shortest first.
func (t *Trie) Prefixes(text []rune) iter.Seq2[int, int] {
	return func(yield func(length, value int) bool) {
		n, ok := t.Root(), false
		for i, r := range text {
			if n, ok = t.Step(n, t.Code(r)); !ok {
				return
			}
			if value, ok := n.Value(); ok && !yield(i+1, value) {
				return
			}
		}
	}
}

// All yields every key with its value, in an order that depends only on what the trie was built from.
func (t *Trie) All() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		chars := map[Code]rune{}
		for r := range rune(pageCount << 8) {
			if c := t.Code(r); c != 0 {
				chars[c] = r
			}
		}
		// A slot less its label is the base of its parents. The slots of one base make a list.
		firstChild, nextSibling := make([]int32, len(t.nodes)), make([]int32, len(t.nodes))
		for slot := len(t.nodes) - 1; slot > 0; slot-- {
			if label := Code(t.nodes[slot]); label != noLabel {
				base := slot - int(label)
				firstChild[base], nextSibling[slot] = int32(slot), firstChild[base]
			}
		}
		var visit func(n Node, key []byte) bool
		visit = func(n Node, key []byte) bool {
			if value, ok := n.Value(); ok && !yield(string(key), value) {
				return false
			}
			for slot := firstChild[n.base()]; slot != 0; slot = nextSibling[slot] {
				if child := t.nodes[slot]; !visit(child, utf8.AppendRune(key, chars[Code(child)])) {
					return false
				}
			}
			return true
		}
		visit(t.Root(), nil)
	}
}
