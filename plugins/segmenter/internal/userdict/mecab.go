package userdict

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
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

func (set TagSet) readMeCab(cells []string) (l listing, err error) {
	if len(cells) <= firstFeature {
		return l, errors.New("the MeCab row is too short; it needs a word, two ids, a cost and a part of speech")
	}
	for _, cell := range cells[1:firstFeature] {
		if l.cost, err = strconv.Atoi(cmp.Or(cell, "0")); err != nil {
			return l, errors.New("the ids and the cost of a MeCab row must be whole numbers or empty; put a word that holds a comma in double quotes")
		}
	}
	features := cells[firstFeature:]
	order := foreignOrder(cells[0], features)
	if order == nil {
		l.entry = newEntry(usualOrder[1:], features)
	} else {
		l.entry = newEntry(order, features)
		if set.Standard == "juman" {
			translate(l.entry, features)
		}
	}
	l.entry[wordColumn] = cells[0]
	return l, nil
}

// foreignOrder returns the attributes among the features of IPADIC or UniDic, or nil for JUMAN's.
func foreignOrder(word string, features []string) []string {
	isKatakana := func(i int) bool {
		return i < len(features) && features[i] != "" &&
			!strings.ContainsFunc(features[i], func(r rune) bool { return r != '・' && text.TypeOf(r) != text.Katakana })
	}
	// Where JUMAN has the lemma, the others have a conjugation type, which a noun lacks.
	lacksLemma := len(features) > 6 && (features[4] == "*" || features[4] == "")
	switch {
	case len(features) >= 13 && isKatakana(6):
		return []string{"pos", "subpos", "", "", "ctype", "cform", "reading", "lemma"}
	case isKatakana(7) || lacksLemma && (len(features) > 7 || features[6] == word):
		return []string{"pos", "subpos", "", "", "ctype", "cform", "lemma", "reading"}
	}
	return nil
}

// nounKinds gives JUMAN's name for the kinds of noun in IPADIC and UniDic, the most telling first.
var nounKinds = [][2]string{
	{"人名", "人名"}, {"地域", "地名"}, {"地名", "地名"}, {"組織", "組織名"}, {"固有名詞", "固有名詞"},
	{"サ変接続", "サ変名詞"}, {"サ変可能", "サ変名詞"}, {"数", "数詞"}, {"数詞", "数詞"}, {"一般", "普通名詞"}, {"普通名詞", "普通名詞"},
}

// translate puts an entry of IPADIC or UniDic into JUMAN's terms, which later steps rely on, and drops what has none.
func translate(entry Entry, features []string) {
	delete(entry, "subpos")
	delete(entry, "ctype")
	delete(entry, "cform")
	if reading, ok := entry["reading"]; ok {
		entry["reading"] = strings.Map(lexicon.Hiragana, reading)
	}
	switch entry["pos"] {
	case "記号", "補助記号":
		entry["pos"], entry["subpos"] = "特殊", "記号"
	case "接頭詞":
		entry["pos"] = "接頭辞"
	case "形状詞":
		entry["pos"] = "形容詞"
	case "名詞":
		if i := slices.IndexFunc(nounKinds, func(kind [2]string) bool { return slices.Contains(features[1:3], kind[0]) }); i >= 0 {
			entry["subpos"] = nounKinds[i][1]
		}
	}
}
