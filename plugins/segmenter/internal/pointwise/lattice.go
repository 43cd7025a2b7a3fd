package pointwise

import (
	"math"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Gaps judged one by one can leave pieces that are no words. So each stretch between two sure
// boundaries that holds a doubtful gap is judged again as a whole: a semi-Markov CRF
// scores every way to cut it at those gaps, by the words that this makes and their neighbours.
const (
	// doubt is the score below which a gap is doubtful.
	doubt = 3.5 * scale
	// mostDoubts bounds the work on one stretch. Its further gaps stay as they were judged alone.
	mostDoubts = 8

	latticeBits   = 17
	nodeTemplates = 8
	edgeTemplates = 7
)

// A piece is what features see of a string that may be a word.
type piece struct {
	hash  uint32
	class lexicon.Class
	// shape is its length and the types of its first and last characters.
	shape       uint32
	first, last rune
	// tag stands for its likeliest tag or, where it is unknown, for its types.
	tag uint32
}

// read fills a piece that is zero from some characters, or none.
func (p *piece) read(lex *lexicon.Lexicon, t *text.Normalized, start, end int) {
	if start < end {
		chars, hash := t.Runes[start:end], uint32(0)
		for _, r := range chars {
			hash = (hash + uint32(r)) * 0x9E3779B1
		}
		p.hash, p.class, p.first, p.last = hash, lex.Classes[lex.Find(chars)], chars[0], chars[len(chars)-1]
		p.shape = uint32(min(len(chars), 10))<<6 | uint32(t.Types[start])<<3 | uint32(t.Types[end-1])
	}
	if p.tag = uint32(p.class & lexicon.TagField); p.class == 0 {
		p.tag = 1<<12 | p.shape&63
	}
}

// A node is a word from one point of a lattice to another.
type node struct {
	piece
	from, to int
	// lean is a share of the score that the gap after the word had alone.
	lean   int32
	places [nodeTemplates]uint32
}

// An edge joins two nodes that can follow one another.
type edge struct {
	from, to int
	places   [edgeTemplates]uint32
}

// A lattice holds the ways to cut one stretch. Its first node is the word before the stretch and its
// last the word after. The edges into a node come before those out of it.
type lattice struct {
	// points holds the stretch's start, its doubtful gaps and its end.
	points []int
	nodes  []node
	edges  []edge
}

// next sets the points to those of the first doubtful stretch from a sure boundary on, if there is one.
func (l *lattice) next(scores []int32, from int) bool {
	at := from + 1
	for at < len(scores) && uint32(scores[at]+doubt) >= 2*doubt {
		at++
	}
	if at >= len(scores) {
		return false
	}
	start := at - 1
	for start > from && scores[start] < 0 {
		start--
	}
	l.points = append(l.points[:0], start)
	for ; scores[at] < doubt; at++ {
		if len(l.points) > mostDoubts && scores[at] > 0 {
			break
		}
		if len(l.points) <= mostDoubts && scores[at] >= -doubt {
			l.points = append(l.points, at)
		}
	}
	l.points = append(l.points, at)
	return true
}

func (l *lattice) end() int { return l.points[len(l.points)-1] }

func latticePlace(template uint64, x, y uint32) uint32 {
	return hashPair(template, x, y) >> (32 - latticeBits)
}

// build sets the nodes and edges from the points.
func (l *lattice) build(lex *lexicon.Lexicon, t *text.Normalized, scores []int32) {
	last := len(l.points) - 1
	before, after := l.points[0], l.end()
	for before > 0 && (before == l.points[0] || scores[before] <= 0) {
		before--
	}
	for after < t.Len() && (after == l.end() || scores[after] <= 0) {
		after++
	}
	l.nodes, l.edges = l.nodes[:0], l.edges[:0]
	l.add(lex, t, before, l.points[0], -1, 0)
	for from, start := range l.points[:last] {
		for to := from + 1; to <= last; to++ {
			n, gap := l.add(lex, t, start, l.points[to], from, to), uint32(0)
			if end := l.points[to]; to < last {
				n.lean = scores[end] * 5 / 8
				gap = 1<<12 | uint32(scores[end]+doubt)/scale<<6 | uint32(t.Types[end-1])<<3 | uint32(t.Types[end])
			}
			n.describe(gap)
		}
	}
	l.add(lex, t, l.end(), after, last, last+1)
}

const (
	standing = lexicon.SourceField | lexicon.EvidenceField
	costing  = lexicon.SourceField | lexicon.CostField
	kind     = lexicon.SourceField | lexicon.GroupField
)

func (n *node) describe(gap uint32) {
	known := uint32(n.class & lexicon.SourceField)
	if n.class.Seen() {
		known++
	}
	n.places[0] = latticePlace(1, 0, gap)
	n.places[1] = latticePlace(2, 0, n.hash)
	n.places[2] = latticePlace(3, n.shape, uint32(n.class&standing))
	n.places[3] = latticePlace(4, n.shape&63, uint32(n.class&(costing|lexicon.GroupField)))
	n.places[4] = latticePlace(5, known, n.tag)
	n.places[5] = latticePlace(6, known|min(n.shape>>6, 4)<<8, uint32(n.first))
	n.places[6] = latticePlace(7, known|min(n.shape>>6, 4)<<8, uint32(n.last))
	n.places[7] = latticePlace(8, 0, uint32(n.class&standing))
}

// add appends the node of some characters between two points, with an edge from each that it can follow.
func (l *lattice) add(lex *lexicon.Lexicon, t *text.Normalized, start, end, from, to int) *node {
	l.nodes = append(l.nodes, node{})
	last := len(l.nodes) - 1
	b := &l.nodes[last]
	b.from, b.to = from, to
	b.read(lex, t, start, end)
	for i := range l.nodes[:last] {
		a := &l.nodes[i]
		if a.to != from {
			continue
		}
		l.edges = append(l.edges, edge{})
		e := &l.edges[len(l.edges)-1]
		e.from, e.to = i, last
		e.places[0] = latticePlace(11, a.tag, b.tag)
		e.places[1] = latticePlace(12, a.hash, b.tag)
		e.places[2] = latticePlace(13, a.tag, b.hash)
		e.places[3] = latticePlace(14, a.hash, b.hash)
		e.places[4] = latticePlace(15, a.shape, b.shape)
		e.places[5] = latticePlace(16, uint32(a.class&kind)|a.shape&7, uint32(b.class&kind)|b.shape&56)
		e.places[6] = latticePlace(17, uint32(a.class&standing)|a.shape&7, uint32(b.class&standing)|b.shape&56)
	}
	return b
}

// decode sets the cuts at the doubtful gaps to those of the best path.
func (l *lattice) decode(weights *[1 << latticeBits]int8, cuts []bool) {
	const mostNodes = (mostDoubts+1)*(mostDoubts+2)/2 + 2
	var best [mostNodes]int32
	var back [mostNodes]uint8
	of := func(place uint32) int32 { return int32(weights[place%(1<<latticeBits)]) }
	edges := l.edges
	for i := 1; i < len(l.nodes); i++ {
		best[i] = math.MinInt32
		for ; len(edges) > 0 && edges[0].to == i; edges = edges[1:] {
			from, p := edges[0].from, &edges[0].places
			if score := best[from] + of(p[0]) + of(p[1]) + of(p[2]) + of(p[3]) + of(p[4]) + of(p[5]) + of(p[6]); score > best[i] {
				best[i], back[i] = score, uint8(from)
			}
		}
		p := &l.nodes[i].places
		best[i] += l.nodes[i].lean + of(p[0]) + of(p[1]) + of(p[2]) + of(p[3]) + of(p[4]) + of(p[5]) + of(p[6]) + of(p[7])
	}
	for _, point := range l.points[1 : len(l.points)-1] {
		cuts[point] = false
	}
	for i := back[len(l.nodes)-1]; i > 0; i = back[i] {
		cuts[l.points[l.nodes[i].from]] = true
	}
}
