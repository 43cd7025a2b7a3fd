package pointwise

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A match is a known word's class with its length, up to 7, above it; 0 is none.
type match = lexicon.Class

const lengthField match = 7 << lexicon.ClassBits

// touching holds the longest known words that end at a gap, start at it, and span it.
type touching struct{ left, right, over match }

type matcher struct {
	codes []text.Code
	gaps  []touching
}

// match finds the words that touch each gap of a sentence.
func (m *matcher) match(lex *lexicon.Lexicon, runes []rune) {
	n, trie, classes := len(runes), lex.Trie, lex.Classes
	m.codes, m.gaps = slices.Grow(m.codes[:0], n+1)[:n+1], slices.Grow(m.gaps[:0], n+1)[:n+1]
	codes, gaps := m.codes, m.gaps
	clear(gaps)
	for i, r := range runes {
		if codes[i] = trie.Code(r); r == ' ' {
			codes[i] = 0
		}
	}
	codes[n] = 0
	root := trie.Root()
	for start := range n {
		longest, longestEnd := match(0), 0
		node, ok := trie.Step(root, codes[start])
		for end := start + 1; ok; end++ {
			entry, _ := node.Value()
			if class := classes[max(entry, 0)]; class != 0 {
				longest, longestEnd = class|match(min(end-start, 7))<<lexicon.ClassBits, end
				if gaps[end].left == 0 {
					gaps[end].left = longest
				}
			}
			node, ok = trie.Step(node, codes[end])
		}
		gaps[start].right = longest
		for i := start + 1; i < longestEnd; i++ {
			if longest&lengthField > gaps[i].over&lengthField {
				gaps[i].over = longest
			}
		}
	}
}

const (
	wordTemplates = 12
	wordBits      = 18
)

// wordFeatures sets the places of a gap's weights, given the types on each side of it.
func wordFeatures(places *[wordTemplates]uint32, g touching, before, after text.CharType) {
	const (
		group    = lexicon.GroupField | lengthField
		standing = lexicon.SourceField | lexicon.EvidenceField | lengthField
		cost     = lexicon.SourceField | lexicon.CostField | lengthField
	)
	types := match(before)<<3 | match(after)
	place := func(template uint64, x, y match) uint32 {
		return uint32((uint64(x)<<32 | uint64(y) + template<<8) * (0x9E3779B97F4A7C15 + 0x3C6EF372FE94F82A*template) >> (64 - wordBits))
	}
	places[0] = place(1, types, g.left&group)
	places[1] = place(2, types, g.right&group)
	places[2] = place(3, types, g.over&group)
	places[3] = place(4, types, g.left&standing)
	places[4] = place(5, types, g.right&standing)
	places[5] = place(6, types, g.over&standing)
	places[6] = place(7, g.left&lexicon.TagField, g.right&lexicon.GroupField)
	places[7] = place(8, types, g.left>>29<<20|g.right>>29<<24|g.over>>29<<28)
	places[8] = place(9, 0, g.over&(lexicon.TagField|lexicon.SourceField))
	places[9] = place(10, types, g.over&cost)
	places[10] = place(11, g.left&lexicon.GroupField, g.over&lexicon.GroupField|g.right&lexicon.GroupField>>12)
	places[11] = place(12, g.left&lexicon.EvidenceField, g.over&lexicon.EvidenceField|g.right&lexicon.EvidenceField>>12)
}
