package icd

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

var MinShare, MinCount, Prior = 0.85, 2, 0.5

// An edit is a piece of a name that is left out, at its start, within it or at its end.
type edit struct {
	piece string
	place uint8
}

// A tally counts the pairs of listed names that differ by an edit, and those of them that are in one category.
type tally struct{ pairs, agreeing int32 }

// neighbours finds the listed name that differs from an unlisted one by an edit which, by the
// dictionary's own evidence, does not change a code; or by a slip in a long word of kana or letters.
type neighbours struct {
	*Dictionary
	edits map[edit]tally
	// harmless lists the edits that the evidence clears, in a fixed order.
	harmless []edit
	// byPair lists, for each pair of characters, the keys that may hold a slip.
	byPair map[[2]rune][]string
	cache  sync.Map
}

const longestPiece = 6

// deletions yields each way to leave one piece out of a name, with at least two characters left.
func deletions(key string, yield func(rest string, e edit)) {
	var cuts []int
	for i := range key {
		cuts = append(cuts, i)
	}
	cuts = append(cuts, len(key))
	n := len(cuts) - 1
	for i := range n {
		for j := i + 1; j <= min(n, i+longestPiece) && n-(j-i) >= 2; j++ {
			e := edit{key[cuts[i]:cuts[j]], 1}
			switch {
			case i == 0:
				e.place = 0
				yield(key[cuts[j]:], e)
			case j == n:
				e.place = 2
				yield(key[:cuts[i]], e)
			case j-i <= 3:
				yield(key[:cuts[i]]+key[cuts[j]:], e)
			}
		}
	}
}

func (d *Dictionary) categoryOf(i int32) string {
	if i == ambiguous {
		return ""
	}
	return category(d.entries[i].Code)
}

func newNeighbours(d *Dictionary) *neighbours {
	n := &neighbours{Dictionary: d, edits: map[edit]tally{}, byPair: map[[2]rune][]string{}}
	for key, i := range d.spelled {
		deletions(key, func(rest string, e edit) {
			if j, ok := d.spelled[rest]; ok && d.categoryOf(j) != "" {
				t := n.edits[e]
				if t.pairs++; d.categoryOf(i) == d.categoryOf(j) {
					t.agreeing++
				}
				n.edits[e] = t
			}
		})
	}
	for _, e := range slices.SortedFunc(maps.Keys(n.edits), func(a, b edit) int {
		return cmp.Or(strings.Compare(a.piece, b.piece), cmp.Compare(a.place, b.place))
	}) {
		if n.trust(e) >= MinShare && n.edits[e].pairs >= 10 {
			n.harmless = append(n.harmless, e)
		}
	}
	for key := range d.spelled {
		if runes := []rune(key); len(runes) >= 6 {
			first, last := [2]rune(runes), [2]rune(runes[len(runes)-2:])
			n.byPair[first], n.byPair[last] = append(n.byPair[first], key), append(n.byPair[last], key)
		}
	}
	return n
}

func (n *neighbours) trust(e edit) float64 {
	t := n.edits[e]
	return float64(t.agreeing) / (float64(t.pairs) + Prior)
}

var Stage int

func (n *neighbours) nearest(key string) int32 {
	best, bestTrust, split := int32(ambiguous), 0.0, false
	consider := func(rest string, trust float64) {
		i, ok := n.spelled[rest]
		if !ok || trust < MinShare {
			return
		}
		if bestTrust > 0 && n.categoryOf(i) != n.categoryOf(best) {
			split = true
		}
		if trust > bestTrust || trust == bestTrust && i < best {
			best, bestTrust = i, trust
		}
	}
	Stage = 0
	deletions(key, func(rest string, e edit) { consider(rest, n.trust(e)) })
	if bestTrust == 0 {
		Stage = 1
		for _, e := range n.harmless {
			switch e.place {
			case 0:
				consider(e.piece+key, n.trust(e))
			case 2:
				consider(key+e.piece, n.trust(e))
			default:
				for i := range key {
					if i > 0 {
						consider(key[:i]+e.piece+key[i:], n.trust(e))
					}
				}
			}
		}
	}
	if runes := []rune(key); bestTrust == 0 && len(runes) >= 6 {
		Stage = 2
		for _, pair := range [][2]rune{[2]rune(runes), [2]rune(runes[len(runes)-2:])} {
			for _, other := range n.byPair[pair] {
				if d := len(other) - len(key); -3 <= d && d <= 3 && isSlip(key, other) {
					consider(other, 1)
				}
			}
		}
	}
	if bestTrust == 0 {
		Stage = 3
		deletions(key, func(rest string, e edit) {
			if t := n.trust(e); t >= MinShare {
				deletions(rest, func(rest string, e edit) { consider(rest, t*n.trust(e)) })
			}
		})
	}
	if split {
		return ambiguous
	}
	return best
}

func isSlip(a, b string) bool {
	if levenshtein.ComputeDistance(a, b) != 1 {
		return false
	}
	x, y := []rune(a), []rune(b)
	i := 0
	for i < min(len(x), len(y)) && x[i] == y[i] {
		i++
	}
	if len(y) > len(x) {
		x, y = y, x
	}
	phonetic := func(r rune) bool {
		t := text.TypeOf(r)
		return t == text.Hiragana || t == text.Katakana || t == text.Letter
	}
	run := 0
	for j := i; j < len(x) && phonetic(x[j]); j++ {
		run++
	}
	for j := i - 1; j >= 0 && phonetic(x[j]); j-- {
		run++
	}
	return phonetic(x[i]) && run >= 4 && (len(x) != len(y) || phonetic(y[i]))
}
