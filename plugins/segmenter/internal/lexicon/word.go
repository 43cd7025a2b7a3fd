package lexicon

import (
	"cmp"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
)

// A tally counts in each fold of the corpus and, last, in the corpora of the model that training started from.
type tally [corpus.Folds + 1]uint32

const (
	inherited = corpus.Folds
	noFold    = -1
)

func (t *tally) without(fold int) int {
	sum := 0
	for i := 0; t != nil && i < len(t); i++ {
		if i != fold {
			sum += int(t[i])
		}
	}
	return sum
}

func count(t **tally, fold int, n uint32) {
	if *t == nil {
		*t = new(tally)
	}
	(*t)[fold] += n
}

// A word is an entry while the lexicon is being built.
type word struct {
	key     string
	options []option
	// cost is that of the dictionary's cheapest analysis, in eight steps.
	cost int
	// refuted counts the places where the string stands in the corpus and is no word.
	refuted *tally
}

// An option is an analysis while the lexicon is being built.
type option struct {
	tag            int
	lemma, reading Rule
	rank           rank
	// cost is the lowest that the dictionary gives it.
	cost int
	seen *tally
}

// A rank is what the dictionary says of an analysis.
type rank uint8

const (
	unlisted rank = iota
	acquired
	listed
	cheapest
)

// find returns the word's option that is the same analysis as o, or adds o.
func (w *word) find(o option) *option {
	for i := range w.options {
		if old := &w.options[i]; old.tag == o.tag && old.lemma == o.lemma && (old.reading == o.reading || old.reading == "" || o.reading == "") {
			if old.reading == "" {
				old.reading = o.reading
			}
			return old
		}
	}
	w.options = append(w.options, o)
	return &w.options[len(w.options)-1]
}

func (w *word) seen(without int) (n int) {
	for _, o := range w.options {
		n += o.seen.without(without)
	}
	return n
}

func (w *word) source() (source Source) {
	for _, o := range w.options {
		source = max(source, Source(min(o.rank, listed)))
	}
	return source
}

func (w *word) counted() bool {
	for _, o := range w.options {
		if o.seen != nil {
			return true
		}
	}
	return w.refuted != nil
}

// likeliest returns the option that the corpus, or else the dictionary, favours among those that suit, or nil.
func (w *word) likeliest(suits func(*option) bool) (best *option) {
	for i := range w.options {
		o := &w.options[i]
		if o.tag != 0 && suits(o) && (best == nil || cmp.Or(o.seen.without(noFold)-best.seen.without(noFold), int(o.rank)-int(best.rank), best.cost-o.cost) > 0) {
			best = o
		}
	}
	return best
}

// step returns how many of the bounds x has reached.
func step[T int | float64](x T, bounds ...T) int {
	for i, bound := range bounds {
		if x < bound {
			return i
		}
	}
	return len(bounds)
}

// evidence sums up, in four bits, how often a string was a word and how often it was not.
func evidence(seen, refuted int) int {
	if seen == 0 {
		return step(refuted, 1, 3, 10)
	}
	share := float64(seen) / float64(seen+refuted)
	return firstSeenEvidence + 2*step(share, 0.04, 0.2, 0.5, 0.8, 1) + step(seen, 3)
}

// pack appends the word's analyses and returns its class, as they are with one fold left out.
func (b *builder) pack(analyses []Analysis, w *word, fold int) ([]Analysis, Class) {
	seen, tagged := w.seen(fold), 0
	for _, o := range w.options {
		if o.tag != 0 {
			tagged += o.seen.without(fold)
		}
	}
	isShape := w.key[0] == ' '
	source, bestTag, bestScore := w.source(), 0, 0
	for _, o := range w.options {
		n := o.seen.without(fold)
		share := float64(n) / float64(max(tagged, 1))
		prior := int(o.rank) | step(tagged, 1, 3, 10)<<2 | step(share, 1e-9, 0.03, 0.1, 0.3, 0.6, 0.9, 1)<<4
		a := Analysis(o.tag) | Analysis(b.ruleID(o.lemma))<<16 | Analysis(b.readingID(w.key, o))<<35 | Analysis(prior)<<55
		// An analysis that a common word hardly ever has costs more time than it earns.
		negligible := float64(n)+0.2 < 0.005*float64(tagged) || isShape && share < 0.01
		if o.tag == 0 || n == 0 && (o.rank == unlisted || !b.sharesTags) || negligible {
			a |= hiddenBit
		}
		analyses = append(analyses, a)
		if score := 4*n + int(o.rank); o.tag != 0 && score > bestScore {
			bestTag, bestScore = o.tag, score
		}
	}
	analyses[len(analyses)-1] |= lastBit
	if source == NoSource && seen == 0 || isShape && seen < 3 && len(w.key) > len(shapeMark)+1 {
		return analyses, 0
	}
	return analyses, newClass(bestTag, b.groups[bestTag], source, evidence(seen, w.refuted.without(fold)), w.cost)
}
