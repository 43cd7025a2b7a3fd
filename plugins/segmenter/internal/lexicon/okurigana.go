package lexicon

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/mecab"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// nounVariants joins the nouns that differ only in their okurigana, such as 引越 and 引越し. The JUMAN
// dictionary has some as separate words, and most only as a form of the verb that they come from.
type nounVariants struct {
	// cheapest holds a listed noun for each sound.
	cheapest map[okuriganaKey]variant
	// tag is that of a listed noun.
	tag   int
	nouns []noun
}

// An okuriganaKey is the kanji of a word, and its reading.
type okuriganaKey [2]string

type noun struct {
	word string
	variant
	sound    okuriganaKey
	isListed bool
}

// add notes the entry if it is a common noun, or a form of a verb that may serve as one. It reports whether it is a noun.
func (n *nounVariants) add(word string, e mecab.Entry, o option) (isNoun bool) {
	isNoun = (e.Subpos == "普通名詞" || e.Subpos == "サ変名詞") && o.lemma == ""
	isDerived := e.POS == "動詞" && e.CForm == "基本連用形" && strings.ContainsFunc(word, isKanji) && utf8.RuneCountInString(word) > 1
	if !isNoun && !isDerived {
		return false
	}
	v := variant{strings.Clone(normalize(e.Normal)), o.cost}
	if isDerived {
		if v.cost = derivedCost; o.lemma != "" {
			replaced, ending := o.lemma.Parts()
			chars := []rune(word)
			v.normal = strings.TrimSuffix(v.normal, ending) + string(chars[len(chars)-replaced:])
		}
	}
	sound := okuriganaKey{cmp.Or(withoutHiragana(v.normal), v.normal), strings.Clone(e.Reading)}
	n.nouns = append(n.nouns, noun{word, v, sound, isNoun})
	if old, ok := n.cheapest[sound]; isNoun && (!ok || v.cost < old.cost) {
		n.cheapest[sound], n.tag = v, o.tag
	}
	return isNoun
}

// unify offers each noun the normal form of the cheapest that sounds the same and has the same kanji.
// So it does to the shorter spellings of a compound that end in kana, or that the lexicon has.
func (n *nounVariants) unify(b *builder) {
	for i := 0; n.tag != 0 && i < len(n.nouns); i++ {
		noun := n.nouns[i]
		normal := cmp.Or(n.cheapest[noun.sound].normal, noun.normal)
		b.offerNormal(noun.word, n.tag, variant{normal, noun.cost})
		if noun.word != noun.normal || utf8.RuneCountInString(noun.sound[0]) < 2 || !strings.ContainsFunc(noun.word, isKanji) {
			continue
		}
		for _, spelling := range shorterSpellings([]rune(noun.word)) {
			last, _ := utf8.DecodeLastRuneInString(spelling)
			if b.byKey[spelling] == nil && isKanji(last) || spelling == noun.word && noun.isListed {
				continue
			}
			b.offerNormal(spelling, n.tag, variant{normal, derivedCost})
			// Such a word is a noun as often as a verb, but the dictionary leaves that to be inferred.
			if w := b.byKey[spelling]; w != nil && w.source() == Core {
				o := w.find(option{tag: n.tag, reading: readingRule(spelling, noun.sound[1]), cost: derivedCost})
				o.rank = max(o.rank, acquired)
			}
		}
	}
	n.unifyLonger(b)
}

// unifyLonger offers a listed noun's normal form to each known word that spells it with more kana, as 売上げ does 売上.
func (n *nounVariants) unifyLonger(b *builder) {
	readings := map[string][]string{}
	for sound := range n.cheapest {
		readings[sound[0]] = append(readings[sound[0]], sound[1])
	}
	for _, w := range b.words {
		kanji := withoutHiragana(w.key)
		if kanji == w.key || utf8.RuneCountInString(kanji) < 2 {
			continue
		}
		for _, reading := range readings[kanji] {
			if canBeRead([]rune(w.key), []rune(reading)) {
				b.offerNormal(w.key, n.tag, variant{n.cheapest[okuriganaKey{kanji, reading}].normal, derivedCost})
			}
		}
	}
}

func withoutHiragana(word string) string {
	return strings.Map(func(r rune) rune {
		if text.TypeOf(r) == text.Hiragana {
			return -1
		}
		return r
	}, word)
}

// canBeRead reports whether a word has a reading, if each of its kanji may stand for one to four kana.
func canBeRead(word, reading []rune) bool {
	if len(word) == 0 || len(reading) == 0 {
		return len(word) == len(reading)
	}
	if !isKanji(word[0]) {
		return word[0] == reading[0] && canBeRead(word[1:], reading[1:])
	}
	for kana := 1; kana <= min(4, len(reading)); kana++ {
		if canBeRead(word[1:], reading[kana:]) {
			return true
		}
	}
	return false
}

// shorterSpellings returns a word as it is, and without the first kana after any of its kanji: 引っ越し, 引越し, 引っ越 and 引越.
func shorterSpellings(word []rune) []string {
	spellings := []string{""}
	for i, r := range word {
		var without []string
		if i > 0 && isKanji(word[i-1]) && text.TypeOf(r) == text.Hiragana && len(spellings) < 8 {
			without = slices.Clone(spellings)
		}
		for j := range spellings {
			spellings[j] += string(r)
		}
		spellings = append(spellings, without...)
	}
	return spellings
}
