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
}

func newPiece(lex *lexicon.Lexicon, t *text.Normalized, start, end int) piece {
	if start == end {
		return piece{}
	}
	chars := t.Runes[start:end]
	p := piece{
		class: lex.Classes[lex.Find(chars)], first: chars[0], last: chars[len(chars)-1],
		shape: uint32(min(len(chars), 10))<<6 | uint32(t.Types[start])<<3 | uint32(t.Types[end-1]),
	}
	for _, r := range chars {
		p.hash = (p.hash + uint32(r)) * 0x9E3779B1
	}
	return p
}

// tag stands for the piece's likeliest tag or, where it is unknown, for its types.
func (p *piece) tag() uint32 {
	if p.class == 0 {
		return 1<<12 | p.shape&63
	}
	return uint32(p.class & lexicon.TagField)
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
	l.nodes, l.edges = append(l.nodes[:0], node{piece: newPiece(lex, t, before, l.points[0]), from: -1}), l.edges[:0]
	for from, start := range l.points[:last] {
		for to := from + 1; to <= last; to++ {
			n := node{piece: newPiece(lex, t, start, l.points[to]), from: from, to: to}
			gap := uint32(0)
			if end := l.points[to]; to < last {
				n.lean = scores[end] * 5 / 8
				gap = 1<<12 | uint32(scores[end]+doubt)/scale<<6 | uint32(t.Types[end-1])<<3 | uint32(t.Types[end])
			}
			n.describe(gap)
			l.add(n)
		}
	}
	l.add(node{piece: newPiece(lex, t, l.end(), after), from: last, to: last + 1})
}

const (
	standing = lexicon.SourceField | lexicon.EvidenceField
	costing  = lexicon.SourceField | lexicon.CostField
)

func (n *node) describe(gap uint32) {
	known := uint32(n.class & lexicon.SourceField)
	if n.class.Seen() {
		known++
	}
	n.places = [nodeTemplates]uint32{
		latticePlace(1, 0, gap),
		latticePlace(2, 0, n.hash),
		latticePlace(3, n.shape, uint32(n.class&standing)),
		latticePlace(4, n.shape&63, uint32(n.class&(costing|lexicon.GroupField))),
		latticePlace(5, known, n.tag()),
		latticePlace(6, known|min(n.shape>>6, 4)<<8, uint32(n.first)),
		latticePlace(7, known|min(n.shape>>6, 4)<<8, uint32(n.last)),
		latticePlace(8, 0, uint32(n.class&standing)),
	}
}

// add appends a node, with an edge from each that it can follow.
func (l *lattice) add(b node) {
	for i := range l.nodes {
		if a := &l.nodes[i]; a.to == b.from {
			l.edges = append(l.edges, edge{i, len(l.nodes), [edgeTemplates]uint32{
				latticePlace(11, a.tag(), b.tag()),
				latticePlace(12, a.hash, b.tag()),
				latticePlace(13, a.tag(), b.hash),
				latticePlace(14, a.hash, b.hash),
				latticePlace(15, a.shape, b.shape),
				latticePlace(16, uint32(a.class&(lexicon.GroupField|lexicon.SourceField))|a.shape&7, uint32(b.class&(lexicon.GroupField|lexicon.SourceField))|b.shape&56),
				latticePlace(17, uint32(a.class&standing)|a.shape&7, uint32(b.class&standing)|b.shape&56),
			}})
		}
	}
	l.nodes = append(l.nodes, b)
}

// decode sets the cuts at the doubtful gaps to those of the best path.
func (l *lattice) decode(weights *[1 << latticeBits]int8, cuts []bool) {
	const mostNodes = (mostDoubts+1)*(mostDoubts+2)/2 + 2
	var best [mostNodes]int32
	var back [mostNodes]uint8
	sum := func(places []uint32) (score int32) {
		for _, place := range places {
			score += int32(weights[place%(1<<latticeBits)])
		}
		return score
	}
	edges := l.edges
	for i := 1; i < len(l.nodes); i++ {
		best[i] = math.MinInt32
		for ; len(edges) > 0 && edges[0].to == i; edges = edges[1:] {
			if score := best[edges[0].from] + sum(edges[0].places[:]); score > best[i] {
				best[i], back[i] = score, uint8(edges[0].from)
			}
		}
		best[i] += l.nodes[i].lean + sum(l.nodes[i].places[:])
	}
	for _, point := range l.points[1 : len(l.points)-1] {
		cuts[point] = false
	}
	for i := back[len(l.nodes)-1]; i > 0; i = back[i] {
		cuts[l.points[l.nodes[i].from]] = true
	}
}
