package plus

import "github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"

// A batch is the sentences of one pass through the network.
type batch struct {
	sentences    []*analysis
	words, units int
	// passages has the sentences of each passage.
	passages [][]*analysis
}

// An analysis is a sentence's rows in its batch's matrices, and what the pass has decided of it so far.
type analysis struct {
	*sentence
	// earlier holds the sentences before it in its passage.
	earlier []*analysis
	// context marks a sentence that another passage answers for.
	context          bool
	wordRow, unitRow int

	// phrases count words from the document's start, as the sentence's Phrases do.
	phrases []discourse.Phrase
	// phraseOf has each word's phrase, and marked whether a phrase's relation is other than the commonest.
	phraseOf []int
	marked   []bool
	arcRow   int

	// The grid has a row for each predicate, which is a unit, and a column for each candidate and one for no argument.
	predicates []int
	candidates []candidate
	// columnOf has the column of each of the sentence's own units, or -1. They come after those of earlier sentences.
	columnOf []int
	// predicateRow and cellRow are its first rows among the batch's predicates and cells.
	predicateRow, cellRow int
}

// A candidate is a unit of a sentence.
type candidate struct {
	of   *analysis
	unit int
}

// word returns the place of the candidate's head in its document.
func (c candidate) word() int { return c.of.Start + c.of.units[c.unit].head }

func (c candidate) phrase() int { return c.of.phraseOf[c.of.units[c.unit].head] }

func newBatch(passages []*passage) *batch {
	b := &batch{}
	for _, p := range passages {
		start := len(b.sentences)
		for i, s := range p.sentences {
			b.sentences = append(b.sentences, &analysis{
				sentence: s, earlier: b.sentences[start:], context: i < p.context, wordRow: b.words, unitRow: b.units,
			})
			b.words, b.units = b.words+len(s.unitOf), b.units+len(s.units)
		}
		b.passages = append(b.passages, b.sentences[start:])
	}
	return b
}

// arc returns the row of the dependency from one phrase to a later one.
func (a *analysis) arc(from, to int) int {
	return a.arcRow + from*(2*len(a.phrases)-from-1)/2 + to - from - 1
}

func (a *analysis) columns() int { return len(a.candidates) + 1 }

// cell returns the row of a cell of the grid.
func (a *analysis) cell(predicate, column int) int { return a.cellRow + predicate*a.columns() + column }
