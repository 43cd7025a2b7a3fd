package paper

import (
	"iter"
	"sort"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// templateSet says what a CRF labels, and which n-grams around each position are its features.
type templateSet struct {
	words bool
	// longest holds the longest n-gram of each column, and the window runs from first to last.
	longest     []int
	first, last int
}

var (
	// characterTemplates has the columns character and character type.
	characterTemplates = templateSet{longest: []int{2, 2}, first: -2, last: 5}
	// wordTemplates has the columns word, last character, last two characters, reading and part of speech.
	wordTemplates = templateSet{words: true, longest: []int{3, 3, 3, 2, 2}, first: -2, last: 2}
)

// A sequence is the positions of a sentence: the text of each, and its columns.
type sequence struct {
	ranges  []sdk.Range
	columns [][5]learn.Key
}

// longestSequence bounds the words of a sentence, as cue.Sentences does its characters.
const longestSequence = 512

// sequences yields a document's sentences, none of them empty.
func (t templateSet) sequences(doc *sdk.Document) iter.Seq[sequence] {
	if t.words {
		return wordSequences(doc.Layer("tokens"))
	}
	return func(yield func(sequence) bool) {
		var n text.Normalized
		n.Set(doc.Text)
		for start, end := range cue.Sentences(&n) {
			// The paper's window sees the mark that ends the sentence.
			if end < n.Len() && cue.EndsSentence(n.Runes, end) && n.Runes[end] != '\n' {
				end++
			}
			var s sequence
			for i := start; i < end; i++ {
				s.ranges = append(s.ranges, n.Range(i, i+1))
				s.columns = append(s.columns, [5]learn.Key{learn.Key(n.Runes[i]), learn.Key(n.Types[i])})
			}
			if !yield(s) {
				return
			}
		}
	}
}

func wordSequences(tokens *sdk.Layer) iter.Seq[sequence] {
	return func(yield func(sequence) bool) {
		var s sequence
		var n text.Normalized
		for token := range tokens.All() {
			n.Set(token.Text())
			word := n.Runes
			s.ranges = append(s.ranges, token.Range)
			s.columns = append(s.columns, [5]learn.Key{
				learn.Text(word), learn.Text(word[max(0, len(word)-1):]), learn.Text(word[max(0, len(word)-2):]),
				learn.Text([]rune(token.String("reading"))), learn.Text([]rune(token.String("pos"))),
			})
			next := token.Index() + 1
			if next == tokens.Len() || len(s.ranges) == longestSequence || len(word) == 1 && cue.EndsSentence(word, 0) || breaksLine(token, tokens.At(next)) {
				if !yield(s) {
					return
				}
				s = sequence{}
			}
		}
	}
}

func breaksLine(token, next sdk.Span) bool {
	if next.Start < token.End {
		return true
	}
	// A span's text is the only way to the document's, so widen one over the gap.
	token.Range = sdk.Range{Start: token.End, End: next.Start}
	return strings.ContainsAny(token.Text(), "\n\r")
}

// within returns the positions that a range touches, from start up to end.
func (s sequence) within(r sdk.Range) (start, end int) {
	start = sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].End > r.Start })
	end = sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].Start >= r.End })
	return start, end
}

// appendKeys appends the features of a position, the same number for every position.
func (t templateSet) appendKeys(keys []uint32, s sequence, position int) []uint32 {
	for column, longest := range t.longest {
		for offset := t.first; offset <= t.last; offset++ {
			key := learn.Key(column<<8 | (offset - t.first)).With(0)
			for i := position + offset; i < position+offset+longest && i <= position+t.last; i++ {
				// Past either end, as in CRF++, a position is known by how far out it lies.
				switch {
				case i < 0:
					key = key.With(learn.Key(i))
				case i >= len(s.columns):
					key = key.With(1<<40 + learn.Key(i-len(s.columns)))
				default:
					key = key.With(s.columns[i][column])
				}
				keys = append(keys, uint32(key>>32))
			}
		}
	}
	return keys
}
