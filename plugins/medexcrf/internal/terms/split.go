package terms

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Split returns the names in a coordinated mention, such as 悪心・嘔吐, or nil for a mention of one
// name. A cause and its effect, as in 脱水による腎障害, are two names. It takes the mention with its normal form and that form's words. The names are spelled
// as in the mention, and a head that several share is given to each: 肝・腎障害 is 肝障害 and 腎障害.
func (l *List) Split(mention string, n *text.Normalized, words []Word) []string {
	if !slices.ContainsFunc(words, func(w Word) bool { return w.Class == Joiner || w.Class == Link }) {
		return nil
	}
	spell := func(start, end int32) string {
		if start >= end {
			return ""
		}
		r := n.Range(int(start), int(end))
		return strings.TrimSpace(mention[r.Start:r.End])
	}
	items := cutItems(n, words)
	var names []string
	// whole is the last item that is a name by itself, reading from the end.
	var whole []Word
	for _, item := range slices.Backward(items) {
		start, last := item[0].Start, item[len(item)-1]
		switch {
		case whole == nil || !isModifier(last.Class):
			whole, names = item, append(names, spell(start, last.End))
		case l.sharedFrom(n, whole, last.Class) > 0:
			names = append(names, spell(start, last.End)+spell(l.sharedFrom(n, whole, last.Class), whole[len(whole)-1].End))
		default:
			names[len(names)-1] = spell(start, whole[len(whole)-1].End)
		}
	}
	if len(names) < 2 {
		return nil
	}
	slices.Reverse(names)
	return names
}

func isModifier(c Class) bool { return Side <= c && c <= Measure }

// cutItems cuts words at the joiners that stand between names, and leaves out the spaces around them.
func cutItems(n *text.Normalized, words []Word) (items [][]Word) {
	from, depth := 0, 0
	add := func(item []Word) {
		for len(item) > 0 && item[0].Class == Class(text.Space) {
			item = item[1:]
		}
		for len(item) > 0 && item[len(item)-1].Class == Class(text.Space) {
			item = item[:len(item)-1]
		}
		if len(item) > 0 {
			items = append(items, item)
		}
	}
	for i, w := range words {
		switch r := n.Runes[w.Start]; {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case depth != 0 || i == 0 || i+1 == len(words):
		case w.Class == Joiner && joins(r, words[i-1], words[i+1]), w.Class == Link && linksNames(n.Runes[w.Start:w.End], words[i-1], words[len(words)-1]):
			add(words[from:i])
			from = i + 1
		}
	}
	add(words[from:])
	return items
}

// sharedLinks say that the patient has both names. Other links compare or deny, as を疑わせる and を伴わない do.
var sharedLinks = strings.Fields("による に伴う にともなう を伴う をともなう を伴った からの")

func linksNames(link []rune, before, last Word) bool {
	return before.Class.IsName() && last.Class.EndsName() && slices.Contains(sharedLinks, string(link))
}

// joins reports whether a joiner that starts with r stands between two names.
func joins(r rune, before, after Word) bool {
	unlisted := func(t text.CharType) bool { return before.Class == Class(t) && after.Class == Class(t) }
	switch r {
	case '・':
		return !unlisted(text.Katakana)
	case '/':
		return before.Class.IsName() || after.Class.IsName()
	case '、', ',':
		return !unlisted(text.Digit)
	}
	return before.Class != Class(text.Hiragana) && (after.Class.IsContent() && after.Class != Course || after.Class == Joiner || after.Class == Class(text.Space))
}

// sharedFrom returns where the head of a name starts, past its first modifier of that class, or 0.
func (l *List) sharedFrom(n *text.Normalized, name []Word, class Class) (from int32) {
	start, end := name[0].Start, name[len(name)-1].End
	for length, value := range l.trie.Prefixes(n.Runes[start : end-1]) {
		if Class(value) == class {
			from = start + int32(length)
		}
	}
	return from
}
