package userdict

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/mecab"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A MeCab row is a word, a left id, a right id, a cost, and then features in its dictionary's own order.
const firstFeature = 4

// isMeCab reports a row that starts as MeCab's do, if with a mistake in it.
func isMeCab(cells []string) bool {
	numbers := 0
	for _, cell := range cells[1:min(len(cells), firstFeature)] {
		if _, ok := wholeNumber(cell); ok {
			numbers++
		}
	}
	if numbers < 2 {
		return false
	}
	_, startsWithID := wholeNumber(cells[1])
	return startsWithID || cells[1][0] < utf8.RuneSelf
}

// readMeCab reads a row of MeCab's or of Sudachi's.
func readMeCab(cells []string) (l listing, err error) {
	if len(cells) <= firstFeature {
		return l, errors.New("the MeCab row is too short; it needs a word, two ids, a cost and a part of speech")
	}
	for _, cell := range cells[1:firstFeature] {
		var ok bool
		if l.cost, ok = wholeNumber(cell); !ok {
			return l, errors.New("the ids and the cost of a MeCab row must be whole numbers or empty; put a word that holds a comma in double quotes")
		}
	}
	l.word, l.Entry = mecab.Parse(cells[0], cells[firstFeature:])
	return l, nil
}

// wholeNumber reads an id or a cost, also as a spreadsheet or a data frame may save it: 5000.0, 5E+03 or ５０００. An empty cell is 0.
func wholeNumber(cell string) (int, bool) {
	if n, err := strconv.Atoi(cmp.Or(cell, "0")); err == nil {
		return n, true
	}
	x, err := strconv.ParseFloat(text.Normalize(cell), 64)
	return int(x), err == nil && x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
}
