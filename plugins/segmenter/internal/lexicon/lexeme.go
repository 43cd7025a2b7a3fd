package lexicon

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// A lexeme is what all the forms of a word have in common. Keeping it apart from their analyses lets
// the trie store the endings of a conjugation once, and not once for each verb.
type lexeme struct {
	// reading is the usual rule for the reading of each form, or empty.
	reading Rule
	// normal is empty where the lemma needs no entry to get its normal form.
	normal string
}

// A kind tells apart lexemes of one spelling: 切る from 着る as きる, and a name from a common noun. Its lowest bit marks a name.
type kind uint64

// katakanaKind is that of the entries which say how to spell a word that foldKatakana returned.
const katakanaKind kind = 2

func kindOf(columns, tag []string) kind {
	subpos := valueOf(columns, tag, "subpos")
	// Corpora and dictionaries differ on which nouns take する or tell the time.
	if strings.HasPrefix(subpos, "普通名詞") || subpos == "サ変名詞" || subpos == "時相名詞" {
		subpos = ""
	}
	k := kind(learn.String(valueOf(columns, tag, "pos")).With(learn.String(subpos)).With(learn.String(valueOf(columns, tag, "ctype")))) &^ 1
	if strings.HasPrefix(subpos, "固有名詞") || strings.HasSuffix(subpos, "名") {
		k |= 1
	}
	return k
}

type lexemeKey struct {
	lemma string
	kind  kind
}

// lexemes is a hash table with open addressing. A slot has 32 bits that check its key, above the offset of its
// record, and is 0 when it is free. A record is a reading rule and a normal form, each after a byte with its length.
type lexemes struct {
	slots   []uint64
	records string
}

func hashLexeme(lemma []rune, k kind) uint64 {
	return uint64(learn.Text(lemma).With(learn.Key(k)).With(0))
}

func (t *lexemes) home(hash uint64) int { return int(hash >> 32 * uint64(len(t.slots)) >> 32) }

func (t *lexemes) find(lemma []rune, k kind) (reading Rule, normal string, ok bool) {
	if len(t.slots) == 0 {
		return "", "", false
	}
	slot := t.probe(hashLexeme(lemma, k))
	reading, normal = t.record(slot)
	return reading, normal, slot != 0
}

// probe returns the slot of a key's hash, or 0.
func (t *lexemes) probe(hash uint64) uint64 {
	at := t.home(hash)
	for t.slots[at] != 0 && uint32(t.slots[at]>>32) != uint32(hash) {
		if at++; at == len(t.slots) {
			at = 0
		}
	}
	return t.slots[at]
}

func (t *lexemes) record(slot uint64) (reading Rule, normal string) {
	if slot == 0 {
		return "", ""
	}
	record := t.records[uint32(slot):]
	rule, record := record[1:1+int(record[0])], record[1+int(record[0]):]
	return Rule(rule), record[1 : 1+int(record[0])]
}

func packLexemes(all map[lexemeKey]*lexeme) lexemes {
	t := lexemes{slots: make([]uint64, len(all)*5/4+1)}
	records, offsets := []byte{0}, map[lexeme]int{}
	for _, key := range slices.SortedFunc(maps.Keys(all), func(x, y lexemeKey) int {
		return cmp.Or(strings.Compare(x.lemma, y.lemma), cmp.Compare(x.kind, y.kind))
	}) {
		l := *all[key]
		if offsets[l] == 0 {
			offsets[l] = len(records)
			records = append(append(records, byte(len(l.reading))), l.reading...)
			records = append(append(records, byte(len(l.normal))), l.normal...)
		}
		hash := hashLexeme([]rune(key.lemma), key.kind)
		at := t.home(hash)
		for t.slots[at] != 0 {
			at = (at + 1) % len(t.slots)
		}
		t.slots[at] = hash<<32 | uint64(offsets[l])
	}
	t.records = string(records)
	return t
}

func (b *builder) lexeme(key lexemeKey) *lexeme {
	if b.lexemes[key] == nil {
		b.lexemes[key] = new(lexeme)
	}
	return b.lexemes[key]
}

// chooseLexemes gives each lexeme its normal form, and the first reading that any of its forms has.
func (b *builder) chooseLexemes() lexemes {
	b.chooseNormals()
	for _, w := range b.words {
		for _, o := range w.options {
			if isLexemeReading(w.key, o) {
				l := b.lexeme(lexemeKey{o.lemma.lemma(w.key), b.kinds[o.tag]})
				l.reading = cmp.Or(l.reading, o.reading)
			}
		}
	}
	return packLexemes(b.lexemes)
}

// isLexemeReading reports a reading that a lexeme could hold. A word in kana needs none.
func isLexemeReading(key string, o option) bool {
	return key[0] != ' ' && len(o.reading) > 1 && len(o.reading) <= math.MaxUint8
}

func (b *builder) readingID(key string, o option) int {
	if isLexemeReading(key, o) && b.lexemes[lexemeKey{o.lemma.lemma(key), b.kinds[o.tag]}].reading == o.reading {
		return lexemeReading
	}
	return b.ruleID(o.reading)
}
