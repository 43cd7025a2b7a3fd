package lexicon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A sound is a kanji with one of its readings.
type sound struct {
	kanji   rune
	reading string
}

// learnKanjiReadings finds each kanji's usual reading in compounds. It splits the reading of every word of
// two kanji in all ways, and by expectation-maximisation favours the splits that other words agree with.
func (b *builder) learnKanjiReadings() {
	var words [][][2]sound
	weights := map[sound]float64{}
	for _, w := range b.words {
		chars := []rune(w.key)
		if len(chars) > 2 || !isKanji(chars[0]) {
			continue
		}
		for _, o := range w.options {
			if o.reading == "" {
				continue
			}
			replaced, reading := o.reading.Parts()
			if replaced == 2 && isKanji(chars[1]) {
				words = append(words, splits(chars, reading))
			} else if len(chars) == 1 && reading != "" {
				weights[sound{chars[0], reading}] = 0.5
			}
		}
	}
	alone := weights
	for range 4 {
		next := maps.Clone(alone)
		for _, ways := range words {
			likelihood := func(way [2]sound) float64 { return (weights[way[0]] + 0.1) * (weights[way[1]] + 0.1) }
			total := 0.0
			for _, way := range ways {
				total += likelihood(way)
			}
			for _, way := range ways {
				next[way[0]] += likelihood(way) / total
				next[way[1]] += likelihood(way) / total
			}
		}
		weights = next
	}
	for _, s := range slices.SortedFunc(maps.Keys(weights), func(x, y sound) int {
		return cmp.Or(cmp.Compare(weights[y], weights[x]), int(x.kanji-y.kanji), strings.Compare(x.reading, y.reading))
	}) {
		if w := b.word(kanjiMark + string(s.kanji)); len(w.options) == 0 {
			w.options = []option{{reading: newRule(1, s.reading)}}
		}
	}
}

func splits(kanji []rune, reading string) (ways [][2]sound) {
	for at, r := range reading {
		if at > 0 && !strings.ContainsRune("ゃゅょっんー", r) {
			ways = append(ways, [2]sound{{kanji[0], reading[:at]}, {kanji[1], reading[at:]}})
		}
	}
	return ways
}
