// Package discourse is what every variant of drgm-pas shares. It turns a document's layers
// into numbered words in short sentences, and a model's answers back into layers.
package discourse

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Plugin is the plugin's name, as model files hold it.
const Plugin = "drgm-pas"

// A Tag is an attribute of a token that a model may read.
type Tag int

// The tags.
const (
	POS Tag = iota
	Subpos
	CType
	CForm
	Lemma
)

var tagNames = [...]string{"pos", "subpos", "ctype", "cform", "lemma"}

// MaxWords is the length of the longest Sentence. A longer one is read in windows.
const MaxWords = 120

// A Document is a text's words, with a model's answers or a corpus's. A word is known by its place in Words.
type Document struct {
	// Words are the tokens in the order of the text, less those that are empty, blank or overlap an earlier one.
	Words     []Word
	Sentences []Sentence

	text string
	tags [len(tagNames)][]string
}

// A Word is a token's bytes.
type Word struct {
	sdk.Range
	token int
}

// A Sentence is the words from Start up to End: at least one, and at most MaxWords.
type Sentence struct {
	Start, End int
	// Continues marks a window that is not the last of its sentence.
	Continues bool
	// Predicates are in order, and no two share a word.
	Predicates []Predicate
	// Phrases cover the words in order. They are nil where there are none to be had.
	Phrases []Phrase
}

// A Predicate is a word with a slot for each of its Schema's roles.
type Predicate struct {
	Word int
	// Arguments holds a model's one answer for each slot that it fills, or every right answer
	// of a corpus, in any sentence, the annotated ones first.
	Arguments []Argument
	// Implied says who fills the implied role from outside the text: a model's one answer, or
	// every right one. Each is a place among the Schema's implied values.
	Implied []int
}

// An Argument is a word that fills a slot.
type Argument struct {
	// Role is a place among the Schema's roles.
	Role, Word int
	Score      float32
}

// Slot yields the words that fill a role.
func (p *Predicate) Slot(role int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, a := range p.Arguments {
			if a.Role == role && !yield(a.Word) {
				return
			}
		}
	}
}

// Has reports whether any word fills a role.
func (p *Predicate) Has(role int) bool {
	return slices.ContainsFunc(p.Arguments, func(a Argument) bool { return a.Role == role })
}

// A Phrase is the words from Start up to End.
type Phrase struct {
	Start, End int
	// Head is the place among the sentence's phrases of a later one, or -1.
	Head     int
	Relation string
}

// Surface returns a word as it is written.
func (d *Document) Surface(word int) string { return d.text[d.Words[word].Start:d.Words[word].End] }

// Tag returns a word's tag, or "" if it has none or the model's Schema leaves that tag out.
func (d *Document) Tag(word int, tag Tag) string {
	if d.tags[tag] == nil {
		return ""
	}
	return d.tags[tag][d.Words[word].token]
}

// Read returns the words and sentences of a document, whose layers may be in any order and need not agree.
func (s Schema) Read(doc *sdk.Document) *Document {
	d, tokens := &Document{text: doc.Text}, doc.Layer("tokens")
	for tag, name := range tagNames {
		if slices.Contains(s.Tags, name) {
			d.tags[tag] = tokens.Strings(name)
		}
	}
	d.readWords(tokens.Ranges())
	d.readSentences(doc.Layer("sentences").Ranges())
	return d
}

func (d *Document) readWords(tokens []sdk.Range) {
	words := make([]Word, len(tokens))
	for i, r := range tokens {
		words[i] = Word{r, i}
	}
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(a.Start, b.Start) })
	end := 0
	d.Words = words[:0]
	for _, w := range words {
		if w.Start >= end && strings.TrimSpace(d.text[w.Start:w.End]) != "" {
			d.Words, end = append(d.Words, w), w.End
		}
	}
}

// readSentences cuts at both ends of each sentence, so words outside them all are analysed too.
func (d *Document) readSentences(sentences []sdk.Range) {
	start := 0
	for _, end := range d.cuts(sentences) {
		for start < end {
			s := Sentence{Start: start, End: end}
			if end-start > MaxWords {
				s.End, s.Continues = d.windowEnd(start), true
			}
			d.Sentences, start = append(d.Sentences, s), s.End
		}
	}
}

// cuts returns in order the first word at or after each end of each range, and the number of words.
func (d *Document) cuts(ranges []sdk.Range) []int {
	cuts := append(make([]int, 0, 2*len(ranges)+1), len(d.Words))
	for _, r := range ranges {
		if r.Start < r.End {
			cuts = append(cuts, d.wordFrom(r.Start), d.wordFrom(r.End))
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

func (d *Document) wordFrom(offset int) int {
	return sort.Search(len(d.Words), func(i int) bool { return d.Words[i].Start >= offset })
}

// windowEnd prefers a comma, across which the fewest arguments reach.
func (d *Document) windowEnd(start int) int {
	for end := start + MaxWords; end > start+MaxWords/2; end-- {
		switch d.Surface(end - 1) {
		case "、", "，", ",", "､", "。":
			return end
		}
	}
	return start + MaxWords
}

// wordIn returns the first word that overlaps r, which in Japanese is the head of any that follow.
func (d *Document) wordIn(r sdk.Range) (word int, ok bool) {
	word = sort.Search(len(d.Words), func(i int) bool { return d.Words[i].End > r.Start })
	return word, r.Start < r.End && word < len(d.Words) && d.Words[word].Start < r.End
}

func (d *Document) sentenceOf(word int) *Sentence {
	return &d.Sentences[sort.Search(len(d.Sentences), func(i int) bool { return d.Sentences[i].End > word })]
}

// givePredicates makes a predicate of the first word in each range.
func (d *Document) givePredicates(ranges []sdk.Range) {
	for _, r := range ranges {
		if word, ok := d.wordIn(r); ok {
			s := d.sentenceOf(word)
			if at, found := s.search(word); !found {
				s.Predicates = slices.Insert(s.Predicates, at, Predicate{Word: word})
			}
		}
	}
}

func (s *Sentence) search(word int) (at int, found bool) {
	return slices.BinarySearchFunc(s.Predicates, word, func(p Predicate, word int) int { return cmp.Compare(p.Word, word) })
}

// predicateIn returns what givePredicates made of r, or nil if r holds no word.
func (d *Document) predicateIn(r sdk.Range) *Predicate {
	word, ok := d.wordIn(r)
	if !ok {
		return nil
	}
	s := d.sentenceOf(word)
	at, _ := s.search(word)
	return &s.Predicates[at]
}
