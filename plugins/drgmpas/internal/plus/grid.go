package plus

import "github.com/kaiseki-nlp/kaiseki/sdk/nn"

const (
	// affinityWidth is the width of the product in which a predicate and a candidate meet.
	affinityWidth = 32
	furtherWidth  = 48
)

// A grid scores every pair of a predicate and a candidate, in two rounds. In the first, a
// recurrent layer reads along each predicate's row. In the second, each predicate sees
// what the others chose, which is how one that has no subject of its own finds theirs.
// Both rounds are for the joint roles. Any further roles are scored after them.
type grid struct {
	candidate, predicate                 nn.Linear
	candidateAffinity, predicateAffinity nn.Linear
	pair                                 *nn.Param
	relations                            nn.Embedding
	row                                  nn.Bidirectional
	trust, evidence                      nn.Linear
	// These give each round's scores. They have no bias, which a softmax over candidates would cancel.
	first, second *nn.Param
	// further is nil in a model with joint roles alone, and implied in one without an implied role.
	furtherHidden nn.Linear
	further       *nn.Param
	implied       *impliedClassifier
}

// scores holds the grid's probabilities.
type scores struct {
	// first, second and further have a row for each cell, and a column for each of their roles.
	first, second, further *nn.Matrix
	// implied has a row for each predicate.
	implied *nn.Matrix
}

// of returns the matrix and the column that hold the final scores of a role.
func (s scores) of(role int) (m *nn.Matrix, column int) {
	if role < s.second.Cols {
		return s.second, role
	}
	return s.further, role - s.second.Cols
}

func newGrid(ps *nn.Params, s shape, roles, impliedValues int) grid {
	g := grid{
		candidate:         ps.Linear("grid.candidate", s.unitWidth(), s.Cell),
		predicate:         ps.Linear("grid.predicate", s.unitWidth(), s.Cell),
		candidateAffinity: ps.Linear("grid.candidate_affinity", s.unitWidth(), affinityWidth),
		predicateAffinity: ps.Linear("grid.predicate_affinity", s.unitWidth(), affinityWidth),
		pair:              ps.Matrix("grid.pair", affinityWidth+2, s.Cell, 0.2),
		relations:         ps.Embedding("grid.relations", relationCount, s.Cell, 0.1),
		row: nn.Bidirectional{
			Forward: ps.GRU("grid.forward", s.Cell, s.CellState).Recurrent, Backward: ps.GRU("grid.backward", s.Cell, s.CellState).Recurrent,
		},
		first:    ps.Matrix("grid.first.weights", 2*s.CellState, s.Joint, 0.25),
		trust:    ps.Linear("grid.trust", 2*s.CellState, channels),
		evidence: ps.Linear("grid.second.hidden", 2*s.CellState+(channels+3)*s.Joint, s.Cell),
		second:   ps.Matrix("grid.second.out.weights", s.Cell, s.Joint, 0.3),
	}
	if roles > s.Joint {
		g.furtherHidden = ps.Linear("grid.further.hidden", s.Cell+2*s.CellState+s.Joint, furtherWidth)
		g.further = ps.Matrix("grid.further.weights", furtherWidth, roles-s.Joint, 0.1)
	}
	if impliedValues > 0 {
		g.implied = newImpliedClassifier(ps, s, impliedValues)
	}
	return g
}

// fill returns, for each cell and role, the probability that the candidate fills the predicate's slot.
// arcs is nil in a model without a parser.
func (g grid) fill(t *nn.Tape, b *batch, e encoding, arcs *nn.Matrix) scores {
	c := layCells(b)
	predicates := t.Gather(e.units, c.predicateUnits)
	linked := t.Zeros(len(c.units), 2)
	if arcs != nil {
		linked = t.Concat(t.Gather(arcs, c.arcsUp), t.Gather(arcs, c.arcsDown))
	}
	affinity := t.Mul(
		t.Gather(g.candidateAffinity.Apply(t, e.units), c.units), t.Gather(g.predicateAffinity.Apply(t, predicates), c.predicates))
	cells := t.MatMul(t.Concat(affinity, linked), g.pair)
	g.relations.AddSum(t, cells, c.relations)
	t.AddGathered(cells, g.candidate.Apply(t, e.units), c.units)
	t.AddGathered(cells, g.predicate.Apply(t, predicates), c.predicates)
	cells = t.Dropout(t.ReLU(cells), cellDropout)
	states := t.Dropout(g.row.Run(t, cells, c.columns), cellDropout)
	logits := t.MatMul(states, g.first)
	first := t.GroupSoftmax(logits, c.columns)

	shared := share(t, b, first, t.Sigmoid(g.trust.Apply(t, t.Gather(states, c.peers))))
	anyRole, lastRole := salience(t, b, first)
	evidence := t.Concat(states, first, shared, t.Gather(anyRole, c.earlierUnits), t.Gather(lastRole, c.earlierUnits))
	correction := t.MatMul(t.ReLU(g.evidence.Apply(t, evidence)), g.second)
	s := scores{first: first, second: t.GroupSoftmax(t.Add(logits, correction), c.columns)}
	if g.further != nil {
		hidden := t.ReLU(g.furtherHidden.Apply(t, t.Concat(cells, states, s.second)))
		s.further = t.GroupSoftmax(t.MatMul(hidden, g.further), c.columns)
	}
	if g.implied != nil {
		s.implied = g.implied.classify(t, b, predicates, t.Gather(states, c.empty))
	}
	return s
}

// channels is the number of ways in which one predicate can heed another.
const channels = 8

// share returns, for predicate p, column c, channel k and role r,
//
//	Σ over the sentence's other predicates q of trust[p,q,k] · chosen[q,c,r]
//
// trust has a row for each p and q, in order.
func share(t *nn.Tape, b *batch, chosen, trust *nn.Matrix) *nn.Matrix {
	roles := chosen.Cols
	y := t.Zeros(chosen.Rows, channels*roles)
	// The sums run along whole rows of the grid, so they are built channel by channel and then interleaved.
	sums := t.Zeros(channels, len(chosen.Data))
	eachPeer := func(do func(peer, p, q, n int)) {
		peer := 0
		for _, s := range b.sentences {
			for p := range s.predicates {
				for q := range s.predicates {
					if p != q {
						do(peer, s.cell(p, 0)*roles, s.cell(q, 0)*roles, s.columns()*roles)
						peer++
					}
				}
			}
		}
	}
	eachPeer(func(peer, p, q, n int) {
		for k, weight := range trust.Row(peer) {
			nn.AddScaled(sums.Row(k)[p:p+n], chosen.Data[q:], weight)
		}
	})
	for k := range channels {
		for i, sum := range sums.Row(k) {
			y.Data[i*channels+k] = sum
		}
	}
	t.OnBackward(func() {
		for i, grad := range y.Grad {
			sums.GradRow(i % channels)[i/channels] = grad
		}
		eachPeer(func(peer, p, q, n int) {
			for k, weight := range trust.Row(peer) {
				grad := sums.GradRow(k)[p : p+n]
				nn.AddScaled(chosen.Grad[q:q+n], grad, weight)
				trust.GradRow(peer)[k] += nn.Dot(grad, chosen.Data[q:])
			}
		})
	})
	return y
}

// salience returns the roles that each unit plays in its own sentence: for any predicate, and for the last.
func salience(t *nn.Tape, b *batch, chosen *nn.Matrix) (anyRole, lastRole *nn.Matrix) {
	var all, last []nn.Term
	for i, s := range b.sentences {
		if i+1 == len(b.sentences) || len(b.sentences[i+1].earlier) == 0 {
			continue
		}
		from := len(all)
		for p := range s.predicates {
			from = len(all)
			for unit, column := range s.columnOf {
				if column >= 0 {
					all = append(all, nn.Term{To: int32(s.unitRow + unit), From: int32(s.cell(p, column)), Weight: 1})
				}
			}
		}
		last = append(last, all[from:]...)
	}
	return t.Tanh(t.Sum(chosen, b.units, all)), t.Sum(chosen, b.units, last)
}
