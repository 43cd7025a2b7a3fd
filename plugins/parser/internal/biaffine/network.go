package biaffine

import (
	"fmt"
	"math/bits"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// What learning hides from the network, so that it stands unknown words and wrong tags.
const (
	dropout       = 0.3
	stateDropout  = 0.2
	lemmaDropout  = 0.25
	vectorDropout = 0.1
	tagDropout    = 0.1
)

type network struct {
	embeddings nn.Embedding
	vectors    *learn.Vectors
	projection *nn.Param // nil without vectors
	layers     [][2]nn.Recurrent

	// An arc's score is query(dependent) · key(head), plus the dependent's own score for a head at that offset.
	dependent, head nn.Linear
	query           nn.Linear
	offset          nn.Linear

	// Labels come from one hidden layer over a word, its head and their offset.
	labelDependent, labelHead nn.Linear
	labelOffsets              nn.Embedding
	tag, relation             nn.Linear
}

func newNetwork(ps *nn.Params, s settings, v *vocabulary) network {
	width, state := s.Width, 2*s.Width
	n := network{embeddings: ps.Embedding("embeddings", max(len(v.keys), 1), width, 0.1), vectors: v.vectors}
	if v.vectors != nil {
		n.projection = ps.Matrix("projection", v.vectors.Width(), width, 0.04)
	}
	for i, in := 0, width; i < s.Layers; i, in = i+1, state {
		layer := [2]nn.Recurrent{ps.LSTM(fmt.Sprintf("lstm%d.forward", i+1), in, width), ps.LSTM(fmt.Sprintf("lstm%d.backward", i+1), in, width)}
		layer[0].StateDropout, layer[1].StateDropout = stateDropout, stateDropout
		n.layers = append(n.layers, layer)
	}
	n.dependent, n.head = ps.Linear("arc.dependent", state, width), ps.Linear("arc.head", state, width)
	n.query, n.offset = ps.Linear("arc.query", width, width), ps.Linear("arc.offset", width, offsets)
	n.labelDependent, n.labelHead = ps.Linear("label.dependent", state+width, width), ps.Linear("label.head", state, width)
	n.labelOffsets = ps.Embedding("label.offsets", offsets, width, 0.1)
	n.tag, n.relation = ps.Linear("label.tag", width, len(s.Tags)), ps.Linear("label.relation", width, len(s.Relations))
	return n
}

// offsets counts the classes of a head's place from its dependent.
const offsets = 32

// offsetClass tells apart the nearest places exactly, and further ones by half powers of two. The root's is 0.
func offsetClass(offset int) int {
	distance := max(offset, -offset)
	if distance > 7 {
		distance = min(1+bits.Len(uint(distance*distance)), offsets/2-1)
	}
	if offset < 0 {
		return offsets/2 + distance
	}
	return distance
}

// A batch is sentences whose words lie end to end. Each word is an index of entries.
type batch struct {
	entries        []*entry
	words, lengths []int
}

// An encoding has a row for each word: its input, and the states of the last layer.
type encoding struct{ inputs, states *nn.Matrix }

func (n *network) encode(t *nn.Tape, b batch) encoding {
	inputs := t.Dropout(n.embed(t, b.entries), dropout)
	// A word that recurs is projected once, and then looked up.
	first := n.layers[0]
	states := t.Concat(
		first[0].RunProjected(t, t.Gather(first[0].Input.Apply(t, inputs), b.words), b.lengths, nn.Forward),
		first[1].RunProjected(t, t.Gather(first[1].Input.Apply(t, inputs), b.words), b.lengths, nn.Backward))
	for _, layer := range n.layers[1:] {
		x := t.Dropout(states, dropout)
		states = t.Add(states, t.Concat(layer[0].Run(t, x, b.lengths, nn.Forward), layer[1].Run(t, x, b.lengths, nn.Backward)))
	}
	return encoding{t.Gather(inputs, b.words), t.Dropout(states, dropout)}
}

func (n *network) embed(t *nn.Tape, entries []*entry) *nn.Matrix {
	hidden := func(rate float64) bool { return t.Learning() && t.Rand().Float64() < rate }
	terms := make([]nn.Term, 0, features*len(entries))
	for i, e := range entries {
		noLemma, noTags := hidden(lemmaDropout), hidden(tagDropout)
		for feature, row := range e.rows {
			if row >= 0 && (feature > lemmaFeature || !noLemma) && (feature < posFeature || !noTags) {
				terms = append(terms, nn.Term{To: int32(i), From: row, Weight: 1})
			}
		}
	}
	x := n.embeddings.Sum(t, len(entries), terms)
	if n.projection == nil {
		return x
	}
	vectors := t.Zeros(len(entries), n.vectors.Width())
	for i, e := range entries {
		if e.vector >= 0 && !hidden(vectorDropout) {
			n.vectors.Read(vectors.Row(i), e.vector)
		}
	}
	return t.Add(x, t.MatMul(vectors, n.projection))
}

// scoreArcs returns one column. For each word of each sentence, it has the score of each of the sentence's
// words as its head. That of the word itself is the score of being the root.
func (n *network) scoreArcs(t *nn.Tape, e encoding, lengths []int) *nn.Matrix {
	dependents := t.ReLU(n.dependent.Apply(t, e.states))
	byOffset := n.offset.Apply(t, dependents)
	scores := t.PairProducts(n.query.Apply(t, dependents), t.ReLU(n.head.Apply(t, e.states)), lengths)
	addOffsets := func(add func(arc, cell int)) {
		arc, row := 0, 0
		for _, length := range lengths {
			for dependent := range length {
				for _, class := range offsetClasses[maxWords-dependent:][:length] {
					add(arc, row*offsets+class)
					arc++
				}
				row++
			}
		}
	}
	addOffsets(func(arc, cell int) { scores.Data[arc] += byOffset.Data[cell] })
	t.OnBackward(func() { addOffsets(func(arc, cell int) { byOffset.Grad[cell] += scores.Grad[arc] }) })
	return scores
}

// offsetClasses has the class of each offset from -maxWords on.
var offsetClasses = func() (classes [2 * maxWords]int) {
	for i := range classes {
		classes[i] = offsetClass(i - maxWords)
	}
	return classes
}()

// label returns the scores of each word's tags and relations, given the row of its head, or -1.
func (n *network) label(t *nn.Tape, e encoding, heads []int) (tags, relations *nn.Matrix) {
	classes := make([]int, len(heads))
	for row, head := range heads {
		if classes[row] = -1; head >= 0 {
			classes[row] = offsetClass(head - row)
		}
	}
	hidden := t.Add(n.labelOffsets.Lookup(t, classes), n.labelDependent.Apply(t, t.Concat(e.states, e.inputs)))
	t.AddGathered(hidden, n.labelHead.Apply(t, e.states), heads)
	hidden = t.ReLU(hidden)
	return n.tag.Apply(t, hidden), n.relation.Apply(t, hidden)
}
