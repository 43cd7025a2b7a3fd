package lexicon

import (
	"context"
	"slices"
	"strings"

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

func (b *builder) answer(s *corpus.Sentence, w corpus.Word) Answer {
	a := Answer{Tag: b.tagOf(w)}
	if w.End-w.Start > MaxWordLength {
		return a
	}
	key := string(s.Text.Runes[w.Start:w.End])
	a.Lemma = lemmaRule(key, normalize(w.Token.String("lemma")))
	readings := []string{normalize(w.Token.String("reading"))}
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

func (b *builder) countWords(c *corpus.Corpus) {
	for _, s := range c.Sentences {
		for _, w := range s.Words {
			if w.End-w.Start > MaxWordLength {
				continue
			}
			a, entry := b.answer(s, w), b.word(string(s.Text.Runes[w.Start:w.End]))
			o := option{tag: a.Tag, lemma: a.Lemma}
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
			count(&entry.find(o).seen, s.Fold, 1)
		}
	}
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
			chars := s.Text.Runes[w.Start:w.End]
			entry := b.byKey[string(chars)]
			if entry == nil {
				continue
			}
			shape := appendShape(nil, chars)
			// A corpus may hold no rare word of some type, and then common ones must do.
			if entry.seen(s.Fold) > 1 && b.byKey[string(shape[:len(shapeMark)+1])] != nil {
				continue
			}
			a := b.answer(s, w)
			if a.Tag == 0 {
				continue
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
