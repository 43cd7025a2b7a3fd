package plus

import (
	"hash/maphash"
	"iter"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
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
	first    bool
	features []feature
	// entries has each word's place in the lexicon, or -1.
	entries []int32
	units   []unit
	// unitOf has each word's unit.
	unitOf    []int
	referents int
}

type feature struct {
	nn.Term
	kind byte
}

// A unit is a content word, its head, and the function words up to the next: roughly a base phrase.
type unit struct {
	head, last int
	// Only the function words that open a sentence make a unit without content.
	content, referent bool
	// lemma is a hash of the head's, to tell whether two units have the same.
	lemma uint64
}

var lemmaSeed = maphash.MakeSeed()

// read makes the input of a document's sentence i. A given predicate heads a unit whatever its class.
func (m *model) read(s *speller, d *discourse.Document, i int) *sentence {
	source := &d.Sentences[i]
	n := source.End - source.Start
	in := &sentence{
		Sentence: source, first: i == 0,
		features: make([]feature, 0, 7*n), entries: make([]int32, n), units: make([]unit, 0, n*2/3), unitOf: make([]int, n),
	}
	predicates := source.Predicates
	for at := range n {
		word := source.Start + at
		lemma := s.features(d, word, func(key []rune, weight float32) {
			if id, ok := m.vocabulary.features.Lookup(key); ok {
				in.features = append(in.features, feature{nn.Term{To: int32(at), From: int32(id), Weight: weight}, byte(key[0])})
			}
		})
		in.entries[at] = -1
		if entry, ok := m.lexicon.lemmas.Lookup(lemma); ok {
			in.entries[at] = int32(entry)
		}
		rank := m.vocabulary.rankOf(s.classOf(d, word))
		if len(predicates) > 0 && predicates[0].Word == word {
			rank, predicates = max(rank, contentWord), predicates[1:]
		}
		if rank != functionWord || at == 0 {
			in.units = append(in.units, unit{head: at, content: rank != functionWord, referent: rank == referent, lemma: maphash.String(lemmaSeed, string(lemma))})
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
var largestPass, smallPass = size{1024, 16 << 10}, size{384, 6 << 10}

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
func (m *model) passages(s *speller, d *discourse.Document) iter.Seq[*passage] {
	return func(yield func(*passage) bool) {
		p := &passage{}
		for i := range d.Sentences {
			next := m.read(s, d, i)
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
