package formulary

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
)

// Fold spells a name in normal form without the differences that people overlook: letter case, small kana,
// hiragana that look like their katakana, and what parts its words.
func Fold(name string) string { return strings.Map(fold, note.Lower(name)) }

const skipped = -1

func fold(r rune) rune {
	switch r {
	case '・', '-', '―', ' ':
		return skipped
	case 'ァ', 'ィ', 'ゥ', 'ェ', 'ォ', 'ッ', 'ャ', 'ュ', 'ョ':
		return r + 1
	case 'か', 'へ', 'べ', 'ぺ', 'り':
		return r + 'ア' - 'あ'
	case 'ヂ':
		return 'ジ'
	case 'ヅ':
		return 'ズ'
	}
	return r
}

// Prefixes yields the length in bytes and the entry of each name that a part of a note starts with, the shortest first.
func (f *Formulary) Prefixes(s string) iter.Seq2[int, *Entry] {
	return func(yield func(int, *Entry) bool) {
		node, afterName := f.trie.Root(), false
		for at, r := range s {
			folded := fold(r)
			if folded == skipped && afterName {
				afterName = false
				continue
			}
			if folded == skipped {
				return
			}
			if node, afterName = f.trie.Step(node, f.trie.Code(folded)); !afterName {
				return
			}
			if i, ok := node.Value(); ok && !yield(at+utf8.RuneLen(r), &f.entries[i]) {
				return
			}
		}
	}
}

// A name of fewer characters is too near to others for a misspelling to say which it is.
const shortestMisspelt = 6

const ambiguous = -1

// misspellings indexes the long names in katakana, whole and with each character but the first left out.
func misspellings(keys []string, entries []Entry) map[string]int {
	index := map[string]int{}
	for i, key := range keys {
		if entries[i].Kind == Substance || !isKatakana(key) {
			continue
		}
		for _, near := range deletions(key) {
			if other, ok := index[near]; !ok {
				index[near] = i
			} else if other != ambiguous && !slices.Equal(entries[other].Generic, entries[i].Generic) {
				index[near] = ambiguous
			}
		}
	}
	return index
}

func deletions(key string) []string {
	runes := []rune(key)
	if len(runes) < shortestMisspelt {
		return nil
	}
	near := []string{key}
	for i := 1; i < len(runes); i++ {
		near = append(near, string(runes[:i])+string(runes[i+1:]))
	}
	return near
}

// Misspelt returns the one drug whose name is a character away from a word in katakana, or nil.
func (f *Formulary) Misspelt(word string) *Entry {
	var found *Entry
	key := Fold(word)
	for _, near := range append(deletions(key), key) {
		switch i, ok := f.misspelt()[near]; {
		case !ok:
		case i == ambiguous || found != nil && !slices.Equal(found.Generic, f.entries[i].Generic):
			return nil
		default:
			found = &f.entries[i]
		}
	}
	return found
}
