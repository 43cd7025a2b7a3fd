package mention

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Most of a note is not about a finding, and nearly every finding in one has an anchor: a listed
// name, or a word such as 炎 or 低下 that makes one. So only the words around anchors are scored.

// A window is the words from first to last, outside which no mention is looked for.
type window struct{ first, last int }

func isAnchor(w lexicon.Word) bool { return endsName(w.Class) }

// HasAnchor reports whether a mention could be found if only the words around anchors were scored.
func HasAnchor(lex *lexicon.Lexicon, s Sentence, mention Span) bool {
	return !s.Note || slices.ContainsFunc(lex.Cut(nil, s.Runes, s.Types), func(w lexicon.Word) bool {
		return isAnchor(w) && mention.Overlaps(Span{Start: int(w.Start), End: int(w.End)})
	})
}

// listsProblem reports whether a sentence is an item such as "#2 BHL", which names a finding with or without an anchor.
func listsProblem(runes []rune) bool { return len(runes) > 1 && runes[0] == '#' && runes[1] != '#' }

// appendWindows appends the windows around the anchors among words, and around names, which are in order.
func appendWindows(windows []window, words []lexicon.Word, runes []rune, names []name) []window {
	for i := 0; i < len(words); i++ {
		for len(names) > 0 && names[0].End <= int(words[i].Start) {
			names = names[1:]
		}
		if !isAnchor(words[i]) && (len(names) == 0 || names[0].Start >= int(words[i].End)) {
			continue
		}
		w := window{startOfPhrase(words, runes, i), i}
		for w.last+1 < len(words) && words[w.last+1].Class.IsContent() {
			w.last++
		}
		i = w.last
		// Windows with one word between them may hold one list.
		if n := len(windows); n > 0 && w.first <= windows[n-1].last+2 {
			windows[n-1].last = w.last
		} else {
			windows = append(windows, w)
		}
	}
	return windows
}

// startOfPhrase returns the first word that a mention with word i in it may start at:
// that of its compound, or of the one before where they are linked as in 機能の低下 or 肝・腎障害.
func startOfPhrase(words []lexicon.Word, runes []rune, i int) int {
	for linked := false; ; linked = true {
		for i > 0 && words[i-1].Class.IsContent() {
			i--
		}
		if i == 0 || linked {
			return i
		}
		link := words[i-1]
		if link.Class == lexicon.Class(text.Hiragana) {
			return i - 1
		}
		if r := runes[link.Start]; i < 2 || !words[i-2].Class.IsContent() || link.Class != lexicon.Of && r != '・' && r != '-' {
			return i
		}
		i -= 2
	}
}
