package cue

import (
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A filter rules out most places where no word of a table starts. For a hash of
// each word's first character it has a bit for a hash of the second, or all bits.
type filter [512]uint64

func (f *filter) add(word string) {
	first, size := utf8.DecodeRuneInString(word)
	second, _ := utf8.DecodeRuneInString(word[size:])
	if f[first&511] |= 1 << (second & 63); size == len(word) || second == '。' {
		f[first&511] = 1<<64 - 1
	}
}

// next returns the first word of a table that starts from runes[from] up to runes[limit], and
// where it starts and ends. With none, both are limit.
func (g *Grammar) next(t table, runes []rune, from, limit int) (found *entry, start, end int) {
	f := &g.starts[t]
	for i := from; i < limit; i++ {
		if f[runes[i]&511]>>(runes[min(i+1, len(runes)-1)]&63)&1 != 0 {
			if found, end = g.match(t, runes, i); found != nil {
				return found, i, end
			}
		}
	}
	return nil, limit, limit
}

// match returns the longest word of a table that starts at runes[at], and where it
// ends. The end of runes and a line break read as 。 With no such word, end is at.
func (g *Grammar) match(t table, runes []rune, at int) (found *entry, end int) {
	end = at
	node := g.trie.Root()
	for i := at; i <= len(runes); i++ {
		r, last := '。', i == len(runes) || runes[i] == '\n'
		if !last {
			r = runes[i]
		}
		var ok bool
		if node, ok = g.trie.Step(node, g.trie.Code(r)); !ok {
			break
		}
		if value, ok := node.Value(); ok {
			if e := &g.entries[value]; t == sections && e.section != "" || t != sections && e.in[t] != (meaning{}) {
				found, end = e, i+1
				if last {
					end = i
				}
			}
		}
		if last {
			break
		}
	}
	return found, end
}

// matchBefore returns the longest word of [before] that ends at runes[at], and where it starts.
func (g *Grammar) matchBefore(runes []rune, types []text.CharType, at int) (found meaning, start int) {
	start = at
	node := g.trie.Root()
	for i := at - 1; i >= 0; i-- {
		var ok bool
		if node, ok = g.trie.Step(node, g.trie.Code(runes[i])); !ok {
			break
		}
		if value, ok := node.Value(); ok && g.entries[value].in[before] != (meaning{}) && startsWord(types, i) {
			found, start = g.entries[value].in[before], i
		}
	}
	return found, start
}

// startsWord is false within a run of kanji or letters, where 夫 is part of 丈夫.
func startsWord(types []text.CharType, i int) bool {
	return i == 0 || types[i] != types[i-1] || types[i] != text.Kanji && types[i] != text.Letter
}
