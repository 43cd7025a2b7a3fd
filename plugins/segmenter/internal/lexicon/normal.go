package lexicon

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// HasNormals reports whether the lexicon was built with normal forms, as those of version 1 were not.
func (l *Lexicon) HasNormals() bool { return len(l.lexemes.slots) > 0 }

// A Query asks for what the lexeme of a normalised word with an analysis holds.
type Query struct {
	Word     []rune
	Analysis Analysis
	// Reading is the rule for the word's reading. Normal is the spelling that stands for all those of its lemma, or "" for the lemma's own.
	Reading Rule
	Normal  string

	// slot and length are first loaded only to bring the lexeme into the cache.
	hash, slot uint64
	length     byte
}

// Lookup answers some queries. The lexemes of rare words are seldom in the cache, and short loops let their loads overlap.
func (l *Lexicon) Lookup(queries []Query) {
	var buffer [MaxWordLength]rune
	if t := &l.lexemes; l.HasNormals() {
		for i := range queries {
			q := &queries[i]
			q.hash = hashLexeme(l.Lemma(q.Analysis).lemmaOf(buffer[:0], q.Word), l.kinds[q.Analysis.Tag()])
		}
		for i := range queries {
			queries[i].slot = t.slots[t.home(queries[i].hash)]
		}
		for i := range queries {
			queries[i].slot = t.probe(queries[i].hash)
		}
		for i := range queries {
			queries[i].length = t.records[uint32(queries[i].slot)]
		}
	}
	for i := range queries {
		q := &queries[i]
		if q.Reading, q.Normal = l.lexemes.record(q.slot); q.Analysis.reading() != lexemeReading {
			q.Reading = Rule(l.rules.At(q.Analysis.reading()))
		}
		if q.Normal == "" && q.Word[0] >= 'ァ' && q.Word[0] <= 'ー' {
			q.Normal = l.loanNormal(l.Lemma(q.Analysis).lemmaOf(buffer[:0], q.Word), l.kinds[q.Analysis.Tag()])
		}
	}
}

// NormalOf returns the normal form of a normalised lemma that has a value for each of the Columns.
func (l *Lexicon) NormalOf(lemma string, tag []string) string {
	return cmp.Or(l.normalOf([]rune(lemma), kindOf(l.Columns, tag)), lemma)
}

// normalOf returns the normal form of a lemma, or "" for its own spelling.
func (l *Lexicon) normalOf(lemma []rune, k kind) string {
	_, normal, _ := l.lexemes.find(lemma, k)
	return cmp.Or(normal, l.loanNormal(lemma, k))
}

// loanNormal returns the normal form of a word in katakana that has no entry of its own, or "".
func (l *Lexicon) loanNormal(lemma []rune, k kind) string {
	var buffer [MaxWordLength]rune
	folded := foldKatakana(buffer[:0], lemma, k)
	if folded == nil {
		return ""
	}
	if _, normal, ok := l.lexemes.find(folded, katakanaKind); ok || slices.Equal(folded, lemma) {
		return normal
	}
	return string(folded)
}

// foldKatakana appends a loanword without what its spellings differ in: a last ー, and ヴ for the sounds of バ.
// It returns nil for a word that is short, is a name or is not all katakana.
func foldKatakana(folded, word []rune, k kind) []rune {
	const shortest = 3
	if k&1 != 0 || len(word) < shortest || slices.ContainsFunc(word, func(r rune) bool { return r < 'ァ' || r > 'ー' }) {
		return nil
	}
	for i := 0; i < len(word); i++ {
		r := word[i]
		if r == 'ヴ' {
			r = 'ブ'
			if i+1 < len(word) {
				if vowel := slices.Index([]rune("ァィェォ"), word[i+1]); vowel >= 0 {
					r, i = []rune("バビベボ")[vowel], i+1
				}
			}
		}
		folded = append(folded, r)
	}
	if len(folded) > shortest && folded[len(folded)-1] == 'ー' {
		return folded[:len(folded)-1]
	}
	return folded
}

// A variant is a normal form that a lexeme may have.
type variant struct {
	normal string
	cost   int
}

// decisiveCost is how much cheaper than any other a dictionary's word must be to be the one that kana stand for.
const decisiveCost = 2000

// The costs of variants that are not the dictionary's.
const annotatedCost, derivedCost = math.MinInt32, math.MaxInt32

func (b *builder) offerNormal(lemma string, tag int, v variant) {
	key := lexemeKey{lemma, b.kinds[tag]}
	if !slices.ContainsFunc(b.variants[key], func(old variant) bool { return old.normal == v.normal && old.cost <= v.cost }) {
		b.variants[key] = append(b.variants[key], variant{strings.Clone(v.normal), v.cost})
	}
}

// bestVariant returns what the corpus itself gives, or else the word that it has most often with that sound, as 橋 is for はし.
func (b *builder) bestVariant(lemma string, variants []variant) string {
	standing := func(v variant) int {
		switch v.cost {
		case annotatedCost:
			return math.MaxInt32
		case derivedCost:
			return -1
		}
		if strings.ContainsFunc(lemma, isKanji) {
			return b.lemmaCounts[[2]string{v.normal}]
		}
		return b.lemmaCounts[[2]string{v.normal, strings.Map(Hiragana, lemma)}]
	}
	best := slices.MinFunc(variants, func(x, y variant) int {
		return cmp.Or(standing(y)-standing(x), cmp.Compare(x.cost, y.cost), strings.Compare(x.normal, y.normal))
	})
	// With nothing to choose among words of one sound, a word in kana stands for itself.
	if standing(best) == 0 && !strings.ContainsFunc(lemma, isKanji) &&
		slices.ContainsFunc(variants, func(v variant) bool { return v.normal != best.normal && v.cost < best.cost+decisiveCost }) {
		return lemma
	}
	return best.normal
}

// chooseNormals stores the normal form of each lexeme that would get another without it.
func (b *builder) chooseNormals() {
	// Loanwords that fold alike take the normal form of the shortest, unless they have their own.
	loans := map[string][2]string{}
	for key, variants := range b.variants {
		if folded := foldKatakana(nil, []rune(key.lemma), key.kind); folded != nil {
			loan := [2]string{key.lemma, b.bestVariant(key.lemma, variants)}
			if old, ok := loans[string(folded)]; !ok || cmp.Or(len(loan[0])-len(old[0]), slices.Compare(loan[:], old[:])) < 0 {
				loans[string(folded)] = loan
			}
		}
	}
	// A word that the dictionary only gathered has no normal form there, but shows that its long spelling is in use.
	for _, w := range b.words {
		if folded := foldKatakana(nil, []rune(w.key), 0); folded != nil && string(folded)+"ー" == w.key && loans[string(folded)][0] == "" {
			loans[string(folded)] = [2]string{w.key, w.key}
		}
	}
	for folded, loan := range loans {
		if loan[1] != folded && len(loan[1]) <= math.MaxUint8 {
			b.lexeme(lexemeKey{folded, katakanaKind}).normal = loan[1]
		}
	}
	for key, variants := range b.variants {
		implied := cmp.Or(loans[string(foldKatakana(nil, []rune(key.lemma), key.kind))][1], key.lemma)
		if normal := b.bestVariant(key.lemma, variants); normal != implied && len(normal) <= math.MaxUint8 {
			b.lexeme(key).normal = normal
		}
	}
}

func hasJapanese(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return text.TypeOf(r) >= text.Hiragana })
}
