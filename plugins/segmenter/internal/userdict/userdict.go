// Package userdict reads a user's own words, and makes them win over a model's.
package userdict

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/casual"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

const (
	// maxLength is the most characters that an entry has, which keeps matching linear.
	maxLength = 200
	// shortLength is the most characters of an entry that gives way to an ordinary word.
	shortLength = 2
)

// An Entry is what the user says of a word. Any field may be empty.
type Entry struct {
	// Tag holds a value, or "", for each of the lexicon's Columns.
	Tag                    []string
	Lemma, Reading, Normal string
	// Forms is set only where the word is a form of a listed verb or adjective. It holds the tags that the form may have.
	Forms []int
}

// A Dictionary is safe for concurrent use.
type Dictionary struct {
	trie    *text.Trie
	entries []Entry
	// reach is the most characters of an entry that holds a mark such as 。, or 0 if none does.
	reach int
	// kanaReach is the same for the entries that could be taken for a drawn-out word, such as らーめん.
	kanaReach int
}

func newDictionary(words []string, entries []Entry) (*Dictionary, error) {
	trie, err := text.NewTrie(words, nil)
	d := &Dictionary{trie: trie, entries: entries}
	for _, word := range words {
		if strings.ContainsAny(word, "。.!?") {
			d.reach = max(d.reach, utf8.RuneCountInString(word))
		}
		if casual.LooksLengthened(word) {
			d.kanaReach = max(d.kanaReach, utf8.RuneCountInString(word))
		}
	}
	return d, err
}

// Find returns the entry of a normalised word, or nil.
func (d *Dictionary) Find(word []rune) *Entry {
	if i, ok := d.trie.Lookup(word); ok {
		return &d.entries[i]
	}
	return nil
}

// Covers reports whether an entry that looks drawn out holds a character of a text, and the one before it.
func (d *Dictionary) Covers(chars []rune, at int) bool {
	for start := max(0, at+1-d.kanaReach); start < at; start++ {
		for length := range d.trie.Prefixes(chars[start:]) {
			if start+length > at {
				return true
			}
		}
	}
	return false
}

// Apply changes a sentence's cuts so that each entry found is one word.
// The leftmost entry wins, then the longest. None cuts a word between two letters or two digits,
// and a short one cuts no ordinary word, unless another entry adjoins it there.
// Of the forms of a verb, one that ends within an ordinary word, as 食べた does in 食べたい, is the last choice.
func (d *Dictionary) Apply(t *text.Normalized, cuts []bool, isOrdinary func(word []rune) bool) {
	lastEnd := -1
	for start := 0; start < t.Len(); {
		found, poorForm := 0, 0
		for length, entry := range d.trie.Prefixes(t.Runes[start:]) {
			end := start + length
			if !cuts[start] && !canCut(t, start) || !cuts[end] && !canCut(t, end) {
				continue
			}
			switch isLong := length > shortLength; {
			case !isLong && start != lastEnd && splitsWord(t, cuts, start, isOrdinary):
			case isLong && d.entries[entry].Forms == nil, !splitsWord(t, cuts, end, isOrdinary), d.startsAt(t, end):
				found = end
			case isLong:
				poorForm = end
			}
		}
		found = cmp.Or(found, poorForm)
		if found == 0 {
			start++
			continue
		}
		clear(cuts[start:found])
		cuts[start], cuts[found] = true, true
		start, lastEnd = found, found
	}
}

func (d *Dictionary) startsAt(t *text.Normalized, at int) bool {
	for length := range d.trie.Prefixes(t.Runes[at:]) {
		if canCut(t, at+length) {
			return true
		}
	}
	return false
}

func canCut(t *text.Normalized, at int) bool {
	if at == 0 || at == t.Len() {
		return true
	}
	kind := t.Types[at]
	return t.CanCut(at) && (kind != t.Types[at-1] || kind != text.Letter && kind != text.Digit)
}

// splitsWord reports whether a gap lies within a word in katakana, or within an ordinary one.
func splitsWord(t *text.Normalized, cuts []bool, at int, isOrdinary func([]rune) bool) bool {
	if cuts[at] {
		return false
	}
	if t.Types[at-1] == text.Katakana && t.Types[at] == text.Katakana {
		return true
	}
	start, end := at, at
	for start > at-maxLength && !cuts[start] {
		start--
	}
	for end < at+maxLength && !cuts[end] {
		end++
	}
	return isOrdinary(t.Runes[start:end])
}

// Join merges the sentences of s that an entry such as モーニング娘。 would otherwise end.
func (d *Dictionary) Join(sentences []sdk.Range, s string) []sdk.Range {
	if d.reach == 0 || len(sentences) == 0 {
		return sentences
	}
	joined, t := sentences[:1], &text.Normalized{}
	for _, next := range sentences[1:] {
		if last := &joined[len(joined)-1]; d.holdsEnd(s, *last, next, t) {
			last.End = next.End
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// holdsEnd reports whether an entry holds the last character of a sentence, and more, where the next is on the same line.
func (d *Dictionary) holdsEnd(s string, sentence, next sdk.Range, t *text.Normalized) bool {
	// A character of an entry takes at most this many bytes, with a voicing mark or a variation selector.
	const widest = 8
	start, end := max(sentence.Start, sentence.End-widest*d.reach), min(len(s), next.Start+widest*d.reach)
	for !utf8.RuneStart(s[start]) {
		start++
	}
	for end < len(s) && !utf8.RuneStart(s[end]) {
		end++
	}
	t.Set(s[start:end])
	gap := t.Index(sentence.End - start)
	if slices.Contains(t.Runes[gap:t.Index(next.Start-start)], '\n') {
		return false
	}
	for from := range gap {
		for length := range d.trie.Prefixes(t.Runes[from:]) {
			if length > 1 && from+length >= gap && canCut(t, from) && canCut(t, from+length) {
				return true
			}
		}
	}
	return false
}
