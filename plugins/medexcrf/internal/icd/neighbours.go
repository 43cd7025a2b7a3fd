package icd

import (
	"iter"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A place is where in a name an edit is made.
type place uint8

const (
	atStart place = iota
	within
	atEnd
)

// An edit is a piece of a name that is left out.
type edit struct {
	piece string
	place place
}

// A tally counts the pairs of listed names that differ by an edit, and those of them that are in one category.
type tally struct{ pairs, agreeing int32 }

// An edit is made only at leastTrust or more. Doubt counts as that many more pairs that disagree.
const leastTrust, doubt = 0.85, 0.5

const (
	// longestPiece is the most characters that an edit leaves out at either end, and longestInner within a name.
	longestPiece, longestInner = 6, 3
	// shortestSlipped is the fewest characters of a name that a slip is looked for in.
	shortestSlipped = 6
)

// optional lists the pieces that people write or leave out at will, as in 高血圧症 and 糖尿病性腎症.
var optional = []edit{{"症", atEnd}, {"性", within}, {"型", within}, {"部", within}}

// neighbours finds the listed name that differs from an unlisted one by edits which, on the dictionary's own
// evidence, do not change a code, or by one slip in a long word of kana or letters. Plain edit
// distance would not do: 胃癌 and 肺癌 are as near as names get.
type neighbours struct {
	*Dictionary
	edits map[edit]tally
	// byPair lists the long keys by their first two characters and by their last two. One slip leaves either pair whole.
	byPair map[[2]rune][]string
}

func newNeighbours(d *Dictionary) *neighbours {
	n := &neighbours{Dictionary: d, edits: map[edit]tally{}, byPair: map[[2]rune][]string{}}
	for _, e := range optional {
		n.edits[e] = tally{10, 10}
	}
	for key, i := range d.spelled {
		for rest, e := range deletions(key) {
			if j, ok := d.spelled[string(rest)]; ok && d.categoryOf(j) != "" {
				t := n.edits[e]
				if t.pairs++; d.categoryOf(i) == d.categoryOf(j) {
					t.agreeing++
				}
				n.edits[e] = t
			}
		}
		for _, pair := range outerPairs(key) {
			n.byPair[pair] = append(n.byPair[pair], key)
		}
	}
	return n
}

func outerPairs(key string) [][2]rune {
	runes := []rune(key)
	if len(runes) < shortestSlipped {
		return nil
	}
	return [][2]rune{[2]rune(runes), [2]rune(runes[len(runes)-2:])}
}

// deletions yields each way to leave one piece out of a name and keep at least two characters. The rest is overwritten by the next.
func deletions(key string) iter.Seq2[[]byte, edit] {
	return func(yield func([]byte, edit) bool) {
		cuts := make([]int, 0, 32)
		for i := range key {
			cuts = append(cuts, i)
		}
		n := len(cuts)
		cuts = append(cuts, len(key))
		rest := make([]byte, 0, len(key))
		for i := range n {
			for j := i + 1; j <= min(n, i+longestPiece, i+n-2); j++ {
				e := edit{key[cuts[i]:cuts[j]], within}
				switch {
				case i == 0:
					e.place = atStart
				case j == n:
					e.place = atEnd
				case j-i > longestInner:
					continue
				}
				if !yield(append(append(rest, key[:cuts[i]]...), key[cuts[j]:]...), e) {
					return
				}
			}
		}
	}
}

// trust is the share of pairs in which an edit keeps the category, lowered where there are few.
func (n *neighbours) trust(e edit) float64 {
	t := n.edits[e]
	return float64(t.agreeing) / (float64(t.pairs) + doubt)
}

// A vote gathers the listed names near an unlisted one.
type vote struct {
	*Dictionary
	best  int32
	trust float64
	// split says that two of them are in different categories.
	split bool
}

func (v *vote) consider(key string, trust float64) {
	i, ok := v.spelled[key]
	if !ok || trust < leastTrust {
		return
	}
	v.split = v.split || v.trust > 0 && v.categoryOf(i) != v.categoryOf(v.best)
	if trust > v.trust || trust == v.trust && i < v.best {
		v.best, v.trust = i, trust
	}
}

// nearest returns the entry for an unlisted key, or ambiguous if there is none or the near ones disagree.
func (n *neighbours) nearest(key string) int32 {
	v := vote{Dictionary: n.Dictionary, best: ambiguous}
	for _, search := range []func(*vote, string){n.leaveOut, n.putIn, n.mendSlip, n.leaveOutTwice} {
		if search(&v, key); v.trust > 0 {
			break
		}
	}
	if v.split {
		return ambiguous
	}
	return v.best
}

func (n *neighbours) leaveOut(v *vote, key string) {
	for rest, e := range deletions(key) {
		v.consider(string(rest), n.trust(e))
	}
}

func (n *neighbours) leaveOutTwice(v *vote, key string) {
	for rest, first := range deletions(key) {
		if trust := n.trust(first); trust >= leastTrust {
			for shorter, second := range deletions(string(rest)) {
				v.consider(string(shorter), trust*n.trust(second))
			}
		}
	}
}

// putIn adds only the optional pieces. Any other would make the name say more than the note does.
func (n *neighbours) putIn(v *vote, key string) {
	for _, e := range optional {
		if e.place == atEnd {
			v.consider(key+e.piece, n.trust(e))
			continue
		}
		for i := range key {
			if i > 0 {
				v.consider(key[:i]+e.piece+key[i:], n.trust(e))
			}
		}
	}
}

func (n *neighbours) mendSlip(v *vote, key string) {
	for _, pair := range outerPairs(key) {
		for _, other := range n.byPair[pair] {
			if more := len(other) - len(key); -utf8.UTFMax < more && more < utf8.UTFMax && isSlip(key, other) {
				v.consider(other, 1)
			}
		}
	}
}

// isSlip reports whether two names differ by one character of a long word in kana or letters.
func isSlip(a, b string) bool {
	if levenshtein.ComputeDistance(a, b) != 1 {
		return false
	}
	long, short := []rune(a), []rune(b)
	if len(short) > len(long) {
		long, short = short, long
	}
	at := 0
	for at < len(short) && long[at] == short[at] {
		at++
	}
	// Keys are folded, so all their kana are hiragana, but for the long-vowel mark.
	script := func(r rune) text.CharType { return min(text.TypeOf(r), text.Hiragana) }
	spelled := func(r rune) bool {
		t := text.TypeOf(r)
		return text.Letter <= t && t <= text.Katakana && script(r) == script(long[at])
	}
	start, end := at, at
	for start > 0 && spelled(long[start-1]) {
		start--
	}
	for end < len(long) && spelled(long[end]) {
		end++
	}
	return end > at && end-start >= shortestSlipped-1 && (len(long) > len(short) || spelled(short[at]))
}
