package learn

import (
	"cmp"
	"slices"
	"strings"
)

// RawText is unlabelled sentences whose words are numbers. Its zero value is empty.
type RawText struct {
	// Sentences holds indexes of Words. After Prune, a word that is too rare is -1.
	Sentences [][]int32
	Words     []string
	Counts    []int

	numbers map[string]int32
	total   int
}

// StartSentence begins a sentence. Call it before the first word too.
func (r *RawText) StartSentence() { r.Sentences = append(r.Sentences, nil) }

// Add appends a word to the last sentence.
func (r *RawText) Add(word string) {
	number, ok := r.numbers[word]
	if !ok {
		if r.numbers == nil {
			r.numbers = map[string]int32{}
		}
		number, word = int32(len(r.Words)), strings.Clone(word)
		r.numbers[word], r.Words, r.Counts = number, append(r.Words, word), append(r.Counts, 0)
	}
	r.Counts[number]++
	r.total++
	last := &r.Sentences[len(r.Sentences)-1]
	*last = append(*last, number)
}

// Prune keeps the words that are not empty and occur at least so often, the commonest first. Call it once, after the last Add.
func (r *RawText) Prune(minCount int) {
	count := func(word string) int { return r.Counts[r.numbers[word]] }
	words := slices.DeleteFunc(r.Words, func(word string) bool { return word == "" || count(word) < minCount })
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(count(b)-count(a), cmp.Compare(a, b)) })
	renumbered, counts := slices.Repeat([]int32{-1}, len(r.Counts)), make([]int, len(words))
	for i, word := range words {
		renumbered[r.numbers[word]], counts[i] = int32(i), count(word)
	}
	for _, sentence := range r.Sentences {
		for i, word := range sentence {
			sentence[i] = renumbered[word]
		}
	}
	r.Words, r.Counts, r.numbers = words, counts, nil
}
