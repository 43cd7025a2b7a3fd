package plus

import (
	"math/bits"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// A parser cuts sentences into phrases and gives each a later one as its head. In learning too it
// works on its own phrases, not the corpus's, so that the grid learns from trees like those it will get.
type parser struct {
	// relations lists the labels of dependencies, the commonest first.
	relations       []string
	wordCut         perceptron
	unitCut         nn.Linear
	dependent, head nn.Linear
	distances       nn.Embedding
	arcScore        *nn.Param
	relation        nn.Linear
}

func newParser(ps *nn.Params, s shape, relations []string) *parser {
	return &parser{
		relations: relations,
		wordCut:   newPerceptron(ps, "cut.word", 2*s.State, 32, 2),
		unitCut:   ps.Linear("cut.unit", s.unitWidth(), 2),
		dependent: ps.Linear("arc.dependent", 2*s.unitWidth(), s.Arc),
		head:      ps.Linear("arc.head", 2*s.unitWidth(), s.Arc),
		distances: ps.Embedding("arc.distances", 2*distances, s.Arc, 0.1),
		arcScore:  ps.Matrix("arc.score.weights", s.Arc, 1, 0.3),
		relation:  ps.Linear("arc.relation", s.Arc, len(relations)),
	}
}

const distances = 9

// distance puts a count of steps into one of that many classes.
func distance(steps int) int {
	if steps <= 4 {
		return steps
	}
	return min(2+bits.Len(uint(steps-1)), distances-1)
}

// parse sets each sentence's phrases, and returns the probability of every arc.
func (p *parser) parse(t *nn.Tape, b *batch, e encoding) *nn.Matrix {
	p.cut(t, b, e)
	hidden, choices := p.arcs(t, b, e)
	arcs := t.GroupSoftmax(t.MatMul(hidden, p.arcScore), choices)
	var chosen []int
	for _, s := range b.sentences {
		s.attach(arcs.Data)
		for i, phrase := range s.phrases[:len(s.phrases)-1] {
			chosen = append(chosen, s.arc(i, phrase.Head))
		}
	}
	relations, row := p.relation.Apply(t, t.Gather(hidden, chosen)), 0
	for _, s := range b.sentences {
		for i := range len(s.phrases) - 1 {
			best := slices.Index(relations.Row(row), slices.Max(relations.Row(row)))
			s.marked[i], row = best > 0, row+1
			s.phrases[i].Relation = p.relations[max(best, 0)]
		}
		s.phrases[len(s.phrases)-1].Relation = p.relations[0]
	}
	if t.Learning() {
		p.learnArcs(t, b, hidden, arcs)
	}
	return arcs
}

func (p *parser) cut(t *nn.Tape, b *batch, e encoding) {
	units := make([]int, 0, b.words)
	for _, s := range b.sentences {
		for _, unit := range s.unitOf {
			units = append(units, s.unitRow+unit)
		}
	}
	logits := t.Add(p.wordCut.apply(t, t.Dropout(e.words, dropout)), t.Gather(p.unitCut.Apply(t, e.units), units))
	for _, s := range b.sentences {
		s.cut(func(word int) bool { return logits.Row(s.wordRow + word)[1] > logits.Row(s.wordRow + word)[0] })
	}
	if !t.Learning() {
		return
	}
	labels := slices.Repeat([]int{-1}, b.words)
	for _, s := range b.sentences {
		if s.context || s.Phrases == nil {
			continue
		}
		clear(labels[s.wordRow:][:len(s.unitOf)])
		for _, phrase := range s.Phrases {
			labels[s.wordRow+phrase.Start-s.Start] = 1
		}
	}
	t.CrossEntropy(logits, labels, phraseWeight)
}

// cut makes phrases, each with the next as its head.
func (a *analysis) cut(startsPhrase func(word int) bool) {
	a.phrases, a.phraseOf = make([]discourse.Phrase, 0, len(a.units)), make([]int, len(a.unitOf))
	for word := range a.phraseOf {
		if word == 0 || startsPhrase(word) {
			a.phrases = append(a.phrases, discourse.Phrase{Start: a.Start + word, Head: len(a.phrases) + 1})
		}
		a.phraseOf[word] = len(a.phrases) - 1
		a.phrases[len(a.phrases)-1].End = a.Start + word + 1
	}
	a.phrases[len(a.phrases)-1].Head, a.marked = -1, make([]bool, len(a.phrases))
}

// arcs returns a row for each phrase and each later one, and how many of those each phrase has.
func (p *parser) arcs(t *nn.Tape, b *batch, e encoding) (hidden *nn.Matrix, choices []int) {
	arcs := 0
	for _, s := range b.sentences {
		s.arcRow = arcs
		arcs += len(s.phrases) * (len(s.phrases) - 1) / 2
	}
	ends, dependents, heads, spans := make([]int, 0, 2*b.units), make([]int, 0, arcs), make([]int, 0, arcs), make([]nn.Term, 0, arcs)
	for _, s := range b.sentences {
		base, n := len(choices), len(s.phrases)
		for i, phrase := range s.phrases {
			first, last := s.unitOf[phrase.Start-s.Start], s.unitOf[phrase.End-1-s.Start]
			// A prefix or a bracket that opens the phrase lies in the unit before.
			if s.Start+s.units[first].head < phrase.Start && first < last {
				first++
			}
			ends, choices = append(ends, s.unitRow+first, s.unitRow+last), append(choices, n-1-i)
			for j := i + 1; j < n; j++ {
				spans = append(spans, nn.Term{To: int32(len(heads)), From: int32(2*distance(j-i) + count(j == n-1)), Weight: 1})
				dependents, heads = append(dependents, base+i), append(heads, base+j)
			}
		}
	}
	phrases := reshape(t.Gather(e.units, ends), 2*e.units.Cols)
	hidden = t.Gather(p.dependent.Apply(t, phrases), dependents)
	t.AddGathered(hidden, p.head.Apply(t, phrases), heads)
	p.distances.AddSum(t, hidden, spans)
	return t.ReLU(hidden), choices
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// attach chooses heads from the end backwards. No arcs cross, since a phrase may only
// take the next one or an ancestor of that.
func (a *analysis) attach(arcs []float32) {
	for i := len(a.phrases) - 2; i >= 0; i-- {
		for j := i + 1; j >= 0; j = a.phrases[j].Head {
			if arcs[a.arc(i, j)] > arcs[a.arc(i, a.phrases[i].Head)] {
				a.phrases[i].Head = j
			}
		}
	}
}

func (p *parser) learnArcs(t *nn.Tape, b *batch, hidden, arcs *nn.Matrix) {
	var rows, labels []int
	for _, s := range b.sentences {
		if s.context || s.Phrases == nil {
			continue
		}
		for i, phrase := range s.phrases {
			// A phrase that was cut short has no head in the corpus.
			gold := s.Phrases[s.PhraseOf(phrase.End-1)]
			if gold.End != phrase.End || gold.Head < 0 {
				continue
			}
			row := s.arc(i, s.phraseOf[s.Phrases[gold.Head].End-1-s.Start])
			t.LogLoss(arcs, 0, arcWeight, row)
			rows, labels = append(rows, row), append(labels, slices.Index(p.relations, gold.Relation))
		}
	}
	t.CrossEntropy(p.relation.Apply(t, t.Gather(hidden, rows)), labels, phraseWeight)
}
