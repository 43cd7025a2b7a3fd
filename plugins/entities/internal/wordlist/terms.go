package wordlist

import (
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Terms are words to mark wherever they occur. A nil *Terms has none.
type Terms struct {
	trie *text.Trie
	// Labels holds the labels in the order of the table.
	Labels []string
}

// ReadTerms reads a table of words and labels. The warnings name its rows and sheets that have no effect.
func ReadTerms(path, encoding string) (_ *Terms, warnings []string, err error) {
	t := &Terms{}
	var words []string
	var labels []int
	labelOf, numbers, conflicts, first := map[string]string{}, map[string]int{}, 0, ""
	warnings, err = read(path, encoding, func(e Entry, place func(int) string) {
		if earlier, ok := labelOf[e.Word]; ok {
			if earlier != e.Label {
				if conflicts++; conflicts == 1 {
					first = place(e.Line)
				}
			}
			return
		}
		if _, ok := numbers[e.Label]; !ok {
			numbers[e.Label], t.Labels = len(t.Labels), append(t.Labels, e.Label)
		}
		labelOf[e.Word], words, labels = e.Label, append(words, e.Word), append(labels, numbers[e.Label])
	})
	if err != nil {
		return nil, nil, err
	}
	if len(words) == 0 {
		return nil, nil, fmt.Errorf("%s has no word", path)
	}
	if conflicts > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: an earlier row gives the word another label, which stands; such rows: %d", first, conflicts))
	}
	t.trie, err = text.NewTrie(words, labels)
	return t, warnings, err
}

// Append appends the terms in a text, in order. Of those that overlap it takes the first, and of
// those that start together the longest. A term never starts or ends inside a number or a word of Latin letters.
func (t *Terms) Append(spans []learn.Span, n *text.Normalized) []learn.Span {
	if t == nil {
		return spans
	}
	isEdge := func(i int) bool {
		inside := i > 0 && i < n.Len() && n.Types[i-1] == n.Types[i] && slices.Contains([]text.CharType{text.Digit, text.Letter}, n.Types[i])
		return !inside && n.CanCut(i)
	}
	for start := 0; start < n.Len(); {
		found := learn.Span{Start: start, End: start + 1, Probability: 1}
		for length, label := range t.trie.Prefixes(n.Runes[start:]) {
			if isEdge(start) && isEdge(start+length) {
				found.End, found.Label = start+length, t.Labels[label]
			}
		}
		if start = found.End; found.Label != "" {
			spans = append(spans, found)
		}
	}
	return spans
}
