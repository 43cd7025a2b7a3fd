package lexicon

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// An Answer is how the corpus analyses a word.
type Answer struct {
	// Tag is 0 for a word with no attributes.
	Tag   int
	Lemma Rule
	// Readings holds each reading that the corpus accepts, if it gives any.
	Readings []Rule
}

// Answer returns the corpus's analysis of one of its words. It is not safe for concurrent use.
func (t *Trained) Answer(s *corpus.Sentence, w corpus.Word) Answer { return t.builder.answer(s, w) }

// IDOf returns the analysis that is nearest to how a corpus analyses one of its words. It is not safe for concurrent use.
func (t *Trained) IDOf(s *corpus.Sentence, w corpus.Word) ID {
	chars, answer := s.Chars(w), t.Answer(s, w)
	if answer.Tag == 0 || answer.Tag >= len(t.Tags) {
		return t.Likeliest(chars, false)
	}
	for _, entry := range []int{t.Find(chars), t.FindShape(chars)} {
		best, most := ID(0), 0
		for i, a := range t.Analyses(entry) {
			score := 1 + int(a.Prior())
			if t.Lemma(a) == answer.Lemma {
				score += 1 << 9
			}
			if slices.Contains(answer.Readings, t.Reading(chars, a)) {
				score += 1 << 8
			}
			if !a.Hidden() && t.builder.extends(a.Tag(), answer.Tag) && score > most {
				best, most = ID(entry+i), score
			}
		}
		if best != 0 {
			return best
		}
	}
	return Bare(answer.Tag)
}

func (b *builder) answer(s *corpus.Sentence, w corpus.Word) Answer {
	a := Answer{Tag: b.tagOf(w)}
	if w.End-w.Start > MaxWordLength {
		return a
	}
	key := string(s.Text.Runes[w.Start:w.End])
	a.Lemma = lemmaRule(key, normalize(w.Lemma))
	readings := []string{normalize(w.Reading)}
	if readings[0] != key {
		readings = strings.Split(readings[0], "/") // as in にっぽん/にほん
	}
	for _, reading := range readings {
		if rule := readingRule(key, reading); rule != "" {
			a.Readings = append(a.Readings, rule)
		}
	}
	return a
}

// normalize is text.Normalize without its allocations, for a value that needs no change.
func normalize(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'ぁ' || r > 'ゖ') && (r < 'ァ' || r > 'ー') && (r < 0x4E00 || r > 0x9FFF)
	}) {
		return s
	}
	return text.Normalize(s)
}

func (b *builder) countWords(sentences []*corpus.Sentence) {
	for _, s := range sentences {
		for _, w := range s.Words {
			if w.End-w.Start > MaxWordLength || w.Invented {
				continue
			}
			a, entry := b.answer(s, w), b.word(string(s.Chars(w)))
			o := b.complete(entry, w, option{tag: a.Tag, lemma: a.Lemma})
			if w.Normal != "" {
				b.offerNormal(o.lemma.lemma(entry.key), o.tag, variant{normal: normalize(w.Normal), cost: annotatedCost})
			}
			// Of several right readings, the one that the word has had most so far is counted.
			most := -1
			for _, reading := range a.Readings {
				seen := 0
				for _, old := range entry.options {
					if old.reading == reading {
						seen += old.seen.without(noFold)
					}
				}
				if seen > most {
					o.reading, most = reading, seen
				}
			}
			counted := entry.find(o)
			if count(&counted.seen, s.Fold, 1); !s.Respelled {
				b.countLemma(counted, entry.key, isBound(s, w))
			}
		}
	}
}

// isBound reports a single kanji beside another, which is part of a compound and would not be written in kana.
func isBound(s *corpus.Sentence, w corpus.Word) bool {
	types := s.Text.Types
	return w.End-w.Start == 1 && (w.Start > 0 && types[w.Start-1] == text.Kanji || w.End < len(types) && types[w.End] == text.Kanji)
}

func (b *builder) countLemma(o *option, word string, bound bool) {
	lemma := o.lemma.lemma(word)
	b.lemmaCounts[[2]string{lemma}]++
	if o.reading == "" || bound {
		return
	}
	if replaced, _ := o.reading.Parts(); replaced <= utf8.RuneCountInString(lemma) {
		b.lemmaCounts[[2]string{lemma, o.reading.reading(lemma)}]++
	}
}

// complete returns the analysis of a word that the corpus tags only in part, without
// a lemma, as the likeliest known one that agrees with those tags. Any other is returned as it is.
func (b *builder) complete(entry *word, w corpus.Word, given option) option {
	if given.tag == 0 || w.Lemma != "" || !slices.Contains(b.columns, "ctype") {
		return given
	}
	if o := entry.likeliest(func(o *option) bool { return b.extends(o.tag, given.tag) }); o != nil {
		return option{tag: o.tag, lemma: o.lemma}
	}
	return given
}

// extends reports whether a tag has every value that another has.
func (b *builder) extends(tag, part int) bool {
	for i := range b.columns {
		if value := b.tags[part][i]; value != "" && value != b.tags[tag][i] {
			return false
		}
	}
	return true
}

// corpusUsesListedTags reports whether most words that both know have a tag in the corpus that the dictionary has.
func (b *builder) corpusUsesListedTags() bool {
	isListed := make([]bool, len(b.tags))
	for _, w := range b.words {
		for _, o := range w.options {
			isListed[o.tag] = isListed[o.tag] || o.rank != unlisted
		}
	}
	balance := 0
	for _, w := range b.words {
		for _, o := range w.options {
			if o.seen == nil || o.tag == 0 {
				continue
			}
			// The corpus at hand decides, and those of the base model only where it has no tags.
			weight := min(1, int(o.seen[inherited])) + 1000*o.seen.without(inherited)
			if !isListed[o.tag] {
				weight = -weight
			}
			balance += weight
		}
	}
	return balance >= 0
}

// countShapes learns the analyses of unknown words from those of rare ones.
func (b *builder) countShapes(c *corpus.Corpus) {
	for _, s := range c.Sentences {
		for _, w := range s.Words {
			entry := b.byKey[string(s.Chars(w))]
			// A respelled word is rare only in its spelling.
			if !w.Invented && (entry == nil || s.Respelled) {
				continue
			}
			shape := appendShape(nil, s.Chars(w))
			// A corpus may hold no rare word of some type, and then common ones must do.
			if !w.Invented && entry.seen(s.Fold) > 1 && b.byKey[string(shape[:len(shapeMark)+1])] != nil {
				continue
			}
			a := b.answer(s, w)
			if a.Tag == 0 {
				continue
			}
			if !w.Invented {
				o := b.complete(entry, w, option{tag: a.Tag, lemma: a.Lemma})
				a.Tag, a.Lemma = o.tag, o.lemma
			}
			replaced := 0
			if a.Lemma != "" {
				replaced, _ = a.Lemma.Parts()
			}
			// A key must hold all the characters that its lemma rule replaces.
			for length := len(shapeMark) + 1 + replaced; length <= len(shape); length++ {
				count(&b.word(string(shape[:length])).find(option{tag: a.Tag, lemma: a.Lemma}).seen, s.Fold, 1)
			}
		}
	}
}

func (b *builder) countRefutations(ctx context.Context, c *corpus.Corpus) error {
	trie, err := text.NewTrie(b.keys(), nil)
	if err != nil {
		return err
	}
	for _, s := range c.Sentences {
		for start, r := range s.Text.Runes {
			if r == ' ' {
				continue
			}
			for length, i := range trie.Prefixes(s.Text.Runes[start:]) {
				gaps := s.Gaps[start : start+length+1]
				if gaps[0] == corpus.Inside || gaps[length] == corpus.Inside || slices.Contains(gaps[1:length], corpus.Boundary) {
					count(&b.words[i].refuted, s.Fold, 1)
				}
			}
		}
	}
	return ctx.Err()
}
