package plus

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// The ways in which a candidate can stand to a predicate, each with an embedding. Each name is the first of a block.
const (
	noArgument    = 0
	itself        = noArgument + 1
	before        = itself + 1         // by the distance in phrases
	after         = before + distances // likewise
	path          = after + distances  // by the steps from each up to their common head, and their own relations
	sentencesBack = path + 4*4*2*2     // by that count, and the candidate's depth in its own tree
	mention       = sentencesBack + reachSentences*3
	relationCount = mention + 2*2*2*2 // by the flags in mentionKinds
)

// cells lists what each cell of a batch's grids is made of. A row of -1 stands for zeros.
type cells struct {
	// For each predicate: its unit, its number of cells, and its cell for no argument.
	predicateUnits, columns, empty []int
	// For each cell: its predicate, its candidate, that again if it is in an earlier
	// sentence, and the arcs from the candidate's phrase to the predicate's and back.
	predicates, units, earlierUnits, arcsUp, arcsDown []int
	relations                                         []nn.Term
	// peers has, for each predicate, the cells whose candidate is another predicate of its sentence.
	peers []int
}

func layCells(b *batch) *cells {
	predicates, total := 0, 0
	for _, s := range b.sentences {
		s.predicateRow, s.cellRow = predicates, total
		predicates, total = predicates+len(s.predicates), total+len(s.predicates)*s.columns()
	}
	column := func() []int { return make([]int, 0, total) }
	c := &cells{predicates: column(), units: column(), earlierUnits: column(), arcsUp: column(), arcsDown: column(), relations: make([]nn.Term, 0, 3*total)}
	for _, s := range b.sentences {
		mentions := s.mentionKinds()
		for p, unit := range s.predicates {
			c.predicateUnits, c.columns = append(c.predicateUnits, s.unitRow+unit), append(c.columns, s.columns())
			for i, other := range s.candidates {
				c.addCell(candidate{s, unit}, other, mentions[i])
			}
			c.empty = append(c.empty, len(c.units))
			c.add(s.unitRow+unit, -1, -1, -1, noArgument)
			for q, other := range s.predicates {
				if q != p {
					c.peers = append(c.peers, s.cell(p, s.columnOf[other]))
				}
			}
		}
	}
	return c
}

func (c *cells) add(unit, earlierUnit, arcUp, arcDown int, relations ...int) {
	for _, r := range relations {
		c.relations = append(c.relations, nn.Term{To: int32(len(c.units)), From: int32(r), Weight: 1})
	}
	c.predicates, c.units, c.earlierUnits = append(c.predicates, len(c.columns)-1), append(c.units, unit), append(c.earlierUnits, earlierUnit)
	c.arcsUp, c.arcsDown = append(c.arcsUp, arcUp), append(c.arcsDown, arcDown)
}

func (c *cells) addCell(predicate, other candidate, mention int) {
	s, unit := predicate.of, other.of.unitRow+other.unit
	from, to := other.phrase(), predicate.phrase()
	switch {
	case other.of != s:
		depth, _ := other.of.stepsToMeet(from, len(other.of.phrases)-1)
		c.add(unit, unit, -1, -1, mention, sentencesBack+(len(s.earlier)-len(other.of.earlier)-1)*3+min(depth, 2))
	case other == predicate:
		c.add(unit, -1, -1, -1, itself)
	case from == to:
		c.add(unit, -1, -1, -1, mention, before+count(other.unit > predicate.unit)*(after-before))
	case from < to:
		c.add(unit, -1, s.arc(from, to), -1, mention, before+distance(to-from), s.pathKind(from, to))
	default:
		c.add(unit, -1, -1, s.arc(to, from), mention, after+distance(from-to), s.pathKind(from, to))
	}
}

// mentionKinds says of each candidate whether it ends its phrase, whether its lemma comes
// before it and after it among the candidates, and whether it lies in the document's first sentence.
func (a *analysis) mentionKinds() []int {
	lemmas, kinds := make([]uint64, len(a.candidates)), make([]int, len(a.candidates))
	for i, c := range a.candidates {
		lemmas[i] = c.of.units[c.unit].lemma
	}
	for i, c := range a.candidates {
		ends := c.unit+1 == len(c.of.units) || candidate{c.of, c.unit + 1}.phrase() != c.phrase()
		kinds[i] = mention + 8*count(ends) + 4*count(slices.Contains(lemmas[:i], lemmas[i])) +
			2*count(slices.Contains(lemmas[i+1:], lemmas[i])) + count(c.of.first)
	}
	return kinds
}

func (a *analysis) pathKind(from, to int) int {
	up, down := a.stepsToMeet(from, to)
	return path + 16*min(up, 3) + 4*min(down, 3) + 2*count(a.marked[from]) + count(a.marked[to])
}

// stepsToMeet returns how many arcs lead from each of two phrases to the first that is above or one of both.
func (a *analysis) stepsToMeet(i, j int) (fromI, fromJ int) {
	for i != j {
		if i < j {
			i, fromI = a.phrases[i].Head, fromI+1
		} else {
			j, fromJ = a.phrases[j].Head, fromJ+1
		}
	}
	return fromI, fromJ
}
