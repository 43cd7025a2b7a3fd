package userdict

import (
	"cmp"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/mecab"
)

// A MeCab row is a word, a left id, a right id, a cost, and then features in its dictionary's own order.
const firstFeature = 4

// isMeCab reports a row that starts as MeCab's do, if with a mistake in it.
func isMeCab(cells []string) bool {
	numbers := 0
	for _, cell := range cells[1:min(len(cells), firstFeature)] {
		if _, err := strconv.Atoi(cell); err == nil || cell == "" {
			numbers++
		}
	}
	return numbers >= 2 && (cells[1] == "" || cells[1][0] < utf8.RuneSelf)
}

// readMeCab reads a row of MeCab's or of Sudachi's.
func readMeCab(cells []string) (l listing, err error) {
	if len(cells) <= firstFeature {
		return l, errors.New("the MeCab row is too short; it needs a word, two ids, a cost and a part of speech")
	}
	for _, cell := range cells[1:firstFeature] {
		if l.cost, err = strconv.Atoi(cmp.Or(cell, "0")); err != nil {
			return l, errors.New("the ids and the cost of a MeCab row must be whole numbers or empty; put a word that holds a comma in double quotes")
		}
	}
	l.word, l.Entry = mecab.Parse(cells[0], cells[firstFeature:])
	return l, nil
}
