package spelling

import (
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Names is a set of names to look for in a text, in any kana or form of kanji. It is safe for concurrent use.
type Names struct {
	trie  *text.Trie
	count int
}

// NewNames returns the set of some names in normal form.
func NewNames(names []string) (Names, error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = strings.Map(searchRune, name)
	}
	trie, err := text.NewTrie(keys, make([]int, len(keys)))
	return Names{trie, len(keys)}, err
}

// searchRune folds a character. Letters keep their case, or the AS of aortic stenosis would be found in English.
func searchRune(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	return FoldRune(r)
}

// Len returns the number of names.
func (n Names) Len() int { return n.count }

// Longest returns the end of the longest name that starts at runes[start] and whose end ok accepts, or start.
func (n Names) Longest(runes []rune, start int, ok func(end int) bool) int {
	end, node := start, n.trie.Root()
	for i := start; i < len(runes); i++ {
		var found bool
		if node, found = n.trie.Step(node, n.trie.Code(searchRune(runes[i]))); !found {
			break
		}
		if _, isKey := node.Value(); isKey && ok(i+1) {
			end = i + 1
		}
	}
	return end
}

// Indivisible is true of every name: each is listed as one.
func (Names) Indivisible([]rune) bool { return true }
