package lexicon

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Rule makes a lemma or a reading from a word, by replacing its last characters (for a lemma)
// or its first (for a reading), so that all the forms of a verb share one. The
// empty rule leaves a lemma as the word is, and a reading to be guessed.
type Rule string

func newRule(replaced int, with string) Rule { return Rule(append([]byte{byte(replaced)}, with...)) }

// Parts returns how many characters a rule that is not empty replaces, and with what.
func (r Rule) Parts() (replaced int, with string) { return int(r[0]), string(r[1:]) }

// lemmaOf appends what a rule for lemmas makes of a word.
func (r Rule) lemmaOf(lemma, word []rune) []rune {
	if r == "" {
		return append(lemma, word...)
	}
	replaced, with := r.Parts()
	lemma = append(lemma, word[:max(0, len(word)-replaced)]...)
	for _, char := range with {
		lemma = append(lemma, char)
	}
	return lemma
}

// lemma is lemmaOf for a string.
func (r Rule) lemma(word string) string {
	if r == "" {
		return word
	}
	return string(r.lemmaOf(nil, []rune(word)))
}

// reading returns what a rule for readings makes of a word. The empty rule makes nothing.
func (r Rule) reading(word string) string {
	if r == "" {
		return ""
	}
	replaced, with := r.Parts()
	return with + strings.Map(Hiragana, string([]rune(word)[replaced:]))
}

func lemmaRule(word, lemma string) Rule {
	if lemma == "" || lemma == word {
		return ""
	}
	for word != "" {
		_, size := utf8.DecodeRuneInString(word)
		if !strings.HasPrefix(lemma, word[:size]) {
			break
		}
		word, lemma = word[size:], lemma[size:]
	}
	return newRule(utf8.RuneCountInString(word), lemma)
}

// readingRule returns the rule for a reading in either kana, or none for one that holds kanji, and so is no reading.
func readingRule(word, reading string) Rule {
	if strings.TrimSpace(reading) == "" || strings.ContainsFunc(reading, isKanji) {
		return ""
	}
	chars, sounds := []rune(word), []rune(strings.Map(Hiragana, reading))
	for len(chars) > 0 && len(sounds) > 0 && Hiragana(chars[len(chars)-1]) == sounds[len(sounds)-1] {
		chars, sounds = chars[:len(chars)-1], sounds[:len(sounds)-1]
	}
	return newRule(len(chars), string(sounds))
}

func isKanji(r rune) bool { return text.TypeOf(r) == text.Kanji }

// Hiragana returns the hiragana for a katakana, and any other character as it is.
func Hiragana(r rune) rune {
	if 'ァ' <= r && r <= 'ヶ' {
		return r - 'ァ' + 'ぁ'
	}
	return r
}

// Katakana is the reverse of Hiragana.
func Katakana(r rune) rune {
	if 'ぁ' <= r && r <= 'ゖ' {
		return r - 'ぁ' + 'ァ'
	}
	return r
}

// No word holds a space, so keys that start with one can stand for things other than words.
const (
	shapeMark = " s"
	kanjiMark = " k"
)

// maxEnding is the most hiragana at the end of an unknown word that its analyses depend on.
const maxEnding = 3

// appendShape appends the key that stands for unknown words like this one: the type
// of its stem, then its last hiragana backwards, so that each prefix is a vaguer key.
func appendShape(key, word []rune) []rune {
	stem := len(word)
	for stem > 1 && len(word)-stem < maxEnding && text.TypeOf(word[stem-1]) == text.Hiragana {
		stem--
	}
	kind := text.TypeOf(word[stem-1])
	if text.TypeOf(word[0]) == text.Digit && kind != text.Letter {
		kind = text.Digit
	}
	key = append(key, ' ', 's', '0'+rune(kind))
	key = append(key, word[stem:]...)
	slices.Reverse(key[len(shapeMark)+1:])
	return key
}

// FindShape returns the entry whose analyses suit an unknown word, or 0.
func (l *Lexicon) FindShape(word []rune) int {
	var buffer [len(shapeMark) + 1 + maxEnding]rune
	found := 0
	for _, entry := range l.Trie.Prefixes(appendShape(buffer[:0], word)) {
		if l.Classes[entry] != 0 {
			found = entry
		}
	}
	return found
}

// KanjiReading returns how a kanji is most often read in compounds, or "".
func (l *Lexicon) KanjiReading(kanji rune) string {
	entry, ok := l.Trie.Lookup([]rune{' ', 'k', kanji})
	if !ok {
		return ""
	}
	_, reading := l.Reading(nil, l.analyses[entry]).Parts()
	return reading
}

// LastResort returns the tag of a word whose type the corpus never showed: the likeliest for unknown words of another.
func (l *Lexicon) LastResort() int {
	for _, stand := range "漢アaあ1*" {
		if class := l.Classes[l.FindShape([]rune{stand})]; class != 0 {
			return class.Tag()
		}
	}
	return 0
}

// SymbolTag returns the likeliest tag of a symbol that the lexicon lacks.
func (l *Lexicon) SymbolTag() int {
	if shape := l.FindShape([]rune{'*'}); shape != 0 {
		return l.Classes[shape].Tag()
	}
	return l.LastResort()
}

// CommonNoun returns that tag of JUMAN or UniDic, or 0.
func (l *Lexicon) CommonNoun() int {
	for tag := range l.Tags {
		if subpos := l.Value(tag, "subpos"); (subpos == "普通名詞" || subpos == "普通名詞-一般") && l.Value(tag, "pos") == "名詞" {
			return tag
		}
	}
	return 0
}
