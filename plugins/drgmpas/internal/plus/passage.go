package plus

import (
	"iter"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
)

const (
	// An argument may be one of the last reachReferents referents of the reachSentences before its predicate's.
	reachSentences = 4
	reachReferents = 40
)

// A sentence is the network's input. Its words and units count from its own start.
type sentence struct {
	*discourse.Sentence
	// first marks the sentence that opens its document.
	first bool
	words []*wordType
	units []unit
	// unitOf has each word's unit.
	unitOf    []int
	referents int
}

// A unit is a content word, its head, and the function words up to the next: roughly a base phrase.
type unit struct {
	head, last int
	// Only the function words that open a sentence make a unit without content.
	content, referent bool
	// lemma is a hash of the head's, to tell whether two units have the same.
	lemma uint64
}

// read makes the input of a document's sentence i. A given predicate heads a unit whatever its class.
func (r *wordReader) read(d *discourse.Document, i int) *sentence {
	source := &d.Sentences[i]
	n := source.End - source.Start
	in := &sentence{
		Sentence: source, first: i == 0,
		words: make([]*wordType, n), units: make([]unit, 0, n*2/3), unitOf: make([]int, n),
	}
	predicates := source.Predicates
	for at := range n {
		word := source.Start + at
		in.words[at] = r.typeOf(d, word)
		rank := in.words[at].rank
		if len(predicates) > 0 && predicates[0].Word == word {
			rank, predicates = max(rank, contentWord), predicates[1:]
		}
		if rank != functionWord || at == 0 {
			in.units = append(in.units, unit{head: at, content: rank != functionWord, referent: rank == referent, lemma: in.words[at].lemma})
		}
		if rank == referent {
			in.referents++
		}
		in.units[len(in.units)-1].last, in.unitOf[at] = at, len(in.units)-1
	}
	return in
}

// A passage is sentences that follow each other in one document. The first few may be
// context: they are the end of the last passage, read again for their referents.
type passage struct {
	sentences []*sentence
	context   int
	size
}

// A size is an upper bound on the work of some sentences.
type size struct{ words, cells int }

func (s size) plus(other size) size { return size{s.words + other.words, s.cells + other.cells} }

func (s size) fits(limit size) bool { return s.words <= limit.words && s.cells <= limit.cells }

// largestPass bounds a passage, and so the memory of one pass through the network. Passages
// share a pass only up to smallPass, past which nothing is gained.
var largestPass, smallPass = size{1024, 16 << 10}, size{640, 16 << 10}

// gridWords is about how many words go through the parser and the grid at once.
const gridWords = 200

// reach returns the last sentences of p that the next one can take an argument from, and how many referents they offer.
func (p *passage) reach() (sentences []*sentence, referents int) {
	from := len(p.sentences)
	for from > 0 && len(p.sentences)-from < reachSentences && referents < reachReferents {
		from--
		referents += p.sentences[from].referents
	}
	return p.sentences[from:], min(referents, reachReferents)
}

func (p *passage) sizeWith(s *sentence) size {
	_, referents := p.reach()
	return p.plus(size{len(s.unitOf), len(s.units) * (referents + len(s.units) + 1)})
}

func (p *passage) add(s *sentence) { p.size, p.sentences = p.sizeWith(s), append(p.sentences, s) }

// passages cuts a document, by its own contents alone, into passages of bounded size.
func (r *wordReader) passages(d *discourse.Document) iter.Seq[*passage] {
	return func(yield func(*passage) bool) {
		p := &passage{}
		for i := range d.Sentences {
			next := r.read(d, i)
			if i > 0 && !p.sizeWith(next).fits(largestPass) {
				if !yield(p) {
					return
				}
				context, _ := p.reach()
				p = &passage{context: len(context)}
				for _, earlier := range context {
					p.add(earlier)
				}
			}
			p.add(next)
		}
		if len(p.sentences) > 0 {
			yield(p)
		}
	}
}
