package pointwise

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// sure is the n-gram score at which a gap is settled without a look at the lexicon, whose size makes each look slow.
const sure = 4.5 * scale

// A match is a known word's class with its length, up to 7, above it; 0 is none.
type match = lexicon.Class

const lengthField match = 7 << lexicon.ClassBits

// touching holds the longest known words that end at a gap, start at it, and span it.
type touching struct{ left, right, over match }

// A walk is a place in the trie, reached by the characters from start up to end. Before its first
// step, its node is the first character's code, and once it is collected, its word's class.
type walk struct {
	node       text.Node
	start, end int32
}

// An openGap is one that is not settled, with the types of the characters beside it.
type openGap struct {
	at    int32
	types uint8
}

// A matcher finds the known words that could be, given the gaps that are settled.
// It lays a group of sentences end to end, each with one more place for the gap after it.
type matcher struct {
	// scores holds the log-odds, times scale, that the gap before a character is a boundary.
	scores []int32
	open   []openGap
	// onward holds the code of each character, or 0 where no word can reach it from the left.
	onward []text.Code
	walks  []walk
	gaps   []touching
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// reset empties the matcher for a new group of sentences.
func (m *matcher) reset() {
	m.scores, m.onward, m.open, m.walks = m.scores[:0], m.onward[:0], m.open[:0], m.walks[:0]
}

// extend returns space for the scores of the next sentence's gaps.
func (m *matcher) extend(t *text.Normalized) []int32 {
	origin := len(m.scores)
	m.scores = grow(m.scores, t.Len()+1)
	return m.scores[origin:]
}

func grow[T any](s []T, n int) []T { return slices.Grow(s, n)[:len(s)+n] }

// startWalks starts the walks of the last sentence, whose scores are set.
func (m *matcher) startWalks(trie *text.Trie, t *text.Normalized) {
	origin, opened, started := len(m.onward), len(m.open), len(m.walks)
	m.onward = grow(m.onward, t.Len()+1)
	runes, scores, onward := t.Runes, m.scores[origin:], m.onward[origin:]
	open, walks := grow(m.open, len(runes)), grow(m.walks, len(runes))
	isWanted := 0
	onward[len(runes)] = 0
	for i := len(runes) - 1; i >= 0; i-- {
		code, score, at := trie.Code(runes[i]), scores[i], int32(origin+i)
		isOpen, isCut := linear.One(uint32(score+sure) < 2*sure), linear.One(score >= sure)
		onward[i] = code & text.Code(isCut-1)
		// A word is wanted if it can start here, and an open gap lies here or further on in the same stretch.
		isWanted |= isOpen
		open[opened], walks[started] = openGap{at, uint8(t.Types[max(i-1, 0)]<<3 | t.Types[i])}, walk{text.Node(code), at, at + 1}
		opened, started = opened+isOpen, started+isWanted&(isOpen|isCut)
		isWanted &^= isCut
	}
	m.open, m.walks = open[:opened], walks[:started]
}

// match finds the words that touch the open gaps. Its loops do not branch on what they find, and all walks
// take their first step, then all their second, and so on: that way the slow loads from the trie overlap.
func (m *matcher) match(lex *lexicon.Lexicon) {
	trie, onward, walks := lex.Trie, m.onward, m.walks
	root, kept := trie.Root(), 0
	for _, w := range walks {
		node, ok := trie.Step(root, text.Code(w.node))
		walks[kept] = walk{node, w.start, w.end}
		kept += linear.One(ok)
	}
	walks = walks[:kept]
	for from := 0; from < len(walks); {
		walks = slices.Grow(walks, len(walks)-from)
		last, kept := walks[from:], 0
		next := walks[len(walks):][:len(last)]
		for _, w := range last {
			node, ok := trie.Step(w.node, onward[w.end])
			next[kept] = walk{node, w.start, w.end + 1}
			kept += linear.One(ok)
		}
		from, walks = len(walks), walks[:len(walks)+kept]
	}
	m.walks = walks
	m.collect(lex.Classes)
}

// collect notes the words that the walks reached. Longer ones come later, and so have the last say.
func (m *matcher) collect(classes []lexicon.Class) {
	walks, scores, kept := m.walks, m.scores, 0
	for _, w := range walks {
		entry, _ := w.node.Value()
		canEnd := linear.One(scores[w.end] >= -sure)
		class := classes[max(entry, 0)*canEnd]
		walks[kept] = walk{text.Node(class), w.start, w.end}
		kept += linear.One(class != 0)
	}
	m.gaps = resize(m.gaps, len(scores))
	gaps := m.gaps
	clear(gaps)
	for _, w := range walks[:kept] {
		word := match(w.node) | match(min(w.end-w.start, 7))<<lexicon.ClassBits
		gaps[w.end].left, gaps[w.start].right = word, word
		for i := w.start + 1; i < w.end; i++ {
			gaps[i].over = word
		}
	}
}

const (
	wordTemplates = 8
	wordBits      = 16
)

// describe sets the places of the weights of an open gap.
func (m *matcher) describe(places *[wordTemplates]uint32, gap openGap) {
	const (
		standing = lexicon.SourceField | lexicon.EvidenceField | lengthField
		cost     = lexicon.SourceField | lexicon.CostField | lengthField
	)
	g, types := m.gaps[gap.at], match(gap.types)
	place := func(template uint64, x, y match) uint32 {
		return hashPair(template, uint32(x), uint32(y)) >> (32 - wordBits)
	}
	places[0] = place(4, types, g.left&standing)
	places[1] = place(5, types, g.right&standing)
	places[2] = place(6, types, g.over&standing)
	places[3] = place(7, g.left&lexicon.TagField, g.right&lexicon.GroupField)
	places[4] = place(8, types, g.left>>29<<20|g.right>>29<<24|g.over>>29<<28)
	places[5] = place(10, types, g.over&cost)
	places[6] = place(11, g.left&lexicon.GroupField, g.over&lexicon.GroupField|g.right&lexicon.GroupField>>12)
	places[7] = place(13, match(linear.One(g.over != 0)), match(m.scores[gap.at]+sure)/scale<<16)
}

func hashPair(template uint64, x, y uint32) uint32 {
	return uint32(learn.Packed(template, uint64(x)<<32|uint64(y)+template<<8) >> 32)
}
