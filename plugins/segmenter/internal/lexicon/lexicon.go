// Package lexicon holds the words that a model knows, from its corpus and its dictionary:
// for each, a class to cut by and the analyses to choose among.
package lexicon

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Prefix starts the name of each of the lexicon's arrays in a model file.
const Prefix = "lexicon."

// MaxWordLength is the most characters that a known word has, which keeps matching linear.
const MaxWordLength = 32

// A Lexicon is safe for concurrent use.
type Lexicon struct {
	// Trie maps a normalised word to its entry.
	Trie *text.Trie
	// Classes holds the class of each entry. Entry 0 is no word's, and has class 0.
	Classes []Class
	// analyses holds those of an entry from its index on, up to one that is marked last.
	analyses []Analysis
	// Columns names the attributes that make up a tag.
	Columns []string
	// Tags holds each tag's value in each column. Tag 0 is empty.
	Tags [][]string
	// Groups numbers each tag's part of speech, which leaves out its conjugation type and, but for UniDic, its form.
	Groups []uint8
	rules  modelfile.Strings
	// spellings holds a lemma and a reading for each of the first analyses, which are those of common words.
	spellings modelfile.Strings
	// normals holds the normal form of each of those. It and the lexemes are empty in a model of version 1.
	normals modelfile.Strings
	lexemes lexemes
	// kinds holds, for each tag, what tells its lexemes from others of the same spelling.
	kinds []kind
	// paradigms is the JSON of the inflections, which only a user dictionary needs.
	paradigms []byte
	// isUniDic says that the tags are UniDic's.
	isUniDic bool
	// counts holds two numbers for each index of the entries that the corpus touched, which come first:
	// how often that analysis was seen and, at the entry itself, how often the string was no word.
	counts []uint32
}

// Analyses returns the analyses of an entry, hidden ones too.
func (l *Lexicon) Analyses(entry int) []Analysis {
	end := entry
	for !l.analyses[end].last() {
		end++
	}
	return l.analyses[entry : end+1]
}

// First returns the first of an entry's analyses.
func (l *Lexicon) First(entry int) Analysis { return l.analyses[entry] }

// Find returns the entry of a normalised word, or 0.
func (l *Lexicon) Find(word []rune) int {
	entry, ok := l.Trie.Lookup(word)
	if !ok || l.Classes[entry] == 0 {
		return 0
	}
	return entry
}

// IsOrdinary reports whether the corpus or the dictionary's edited core has the normalised word.
func (l *Lexicon) IsOrdinary(word []rune) bool {
	class := l.Classes[l.Find(word)]
	return class.Seen() || class.Source() == Core
}

// IsUniDic reports whether the tags are UniDic's.
func (l *Lexicon) IsUniDic() bool { return l.isUniDic }

// Value returns one attribute of a tag, or "".
func (l *Lexicon) Value(tag int, column string) string {
	return valueOf(l.Columns, l.Tags[tag], column)
}

func valueOf(columns, tag []string, column string) string {
	if at := slices.Index(columns, column); at >= 0 {
		return tag[at]
	}
	return ""
}

// Inflects reports whether an analysis has a conjugation type, or a lemma other than its word.
func (l *Lexicon) Inflects(a Analysis) bool { return a.lemma() != 0 || l.Value(a.Tag(), "ctype") != "" }

// Lemma returns the rule that makes an analysis's lemma.
func (l *Lexicon) Lemma(a Analysis) Rule { return Rule(l.rules.At(a.lemma())) }

// Reading returns the rule that makes the reading of a normalised word with an analysis.
func (l *Lexicon) Reading(word []rune, a Analysis) Rule {
	if a.reading() != lexemeReading {
		return Rule(l.rules.At(a.reading()))
	}
	var buffer [MaxWordLength]rune
	rule, _, _ := l.lexemes.find(l.Lemma(a).lemmaOf(buffer[:0], word), l.kinds[a.Tag()])
	return rule
}

// Spelling returns the lemma, the reading in hiragana and the normal form of an analysis
// below Spelled. They are empty where they depend on how the text writes the word.
func (l *Lexicon) Spelling(id ID) (lemma, reading, normal string) {
	if int(id) < l.normals.Len() {
		normal = l.normals.At(int(id))
	}
	lemma = l.spellings.At(2 * int(id))
	return lemma, l.spellings.At(2*int(id) + 1), cmp.Or(normal, lemma)
}

// Spelled returns the first ID that Spelling does not know.
func (l *Lexicon) Spelled() int { return l.spellings.Len() / 2 }

// tagSeparator joins the values of a tag.
const tagSeparator = "\x00"

// Save adds the lexicon to a model.
func (l *Lexicon) Save(f *modelfile.File) {
	tags := make([]string, len(l.Tags))
	for i, values := range l.Tags {
		tags[i] = strings.Join(values, tagSeparator)
	}
	modelfile.Put(f, Prefix+"trie", l.Trie.Data())
	modelfile.Put(f, Prefix+"classes", recast[uint32](l.Classes))
	modelfile.Put(f, Prefix+"analyses", recast[uint64](l.analyses))
	modelfile.Put(f, Prefix+"groups", l.Groups)
	modelfile.Put(f, Prefix+"counts", l.counts)
	f.PutStrings(Prefix+"columns", l.Columns)
	f.PutStrings(Prefix+"tags", tags)
	f.PutStrings(Prefix+"rules", l.rules.All())
	f.PutStrings(Prefix+"spellings", l.spellings.All())
	f.PutStrings(Prefix+"normals", l.normals.All())
	modelfile.Put(f, Prefix+"lexemes", l.lexemes.slots)
	modelfile.Put(f, Prefix+"lexemes.records", []byte(l.lexemes.records))
	modelfile.Put(f, Prefix+"paradigms", l.paradigms)
	if l.isUniDic {
		modelfile.Put(f, Prefix+"unidic", []uint8{1})
	}
}

// In reports whether a model has a lexicon.
func In(f *modelfile.File) bool { return f.Has(Prefix + "trie") }

// Load returns a model's lexicon, which lies in the model's own bytes.
func Load(f *modelfile.File) (*Lexicon, error) {
	var errs [13]error
	var trie, analyses []uint64
	var classes []uint32
	var columns, tags modelfile.Strings
	l := &Lexicon{isUniDic: f.Has(Prefix + "unidic")}
	trie, errs[0] = modelfile.Get[uint64](f, Prefix+"trie")
	classes, errs[1] = modelfile.Get[uint32](f, Prefix+"classes")
	analyses, errs[2] = modelfile.Get[uint64](f, Prefix+"analyses")
	l.Groups, errs[3] = modelfile.Get[uint8](f, Prefix+"groups")
	l.counts, errs[4] = modelfile.Get[uint32](f, Prefix+"counts")
	columns, errs[5] = f.Strings(Prefix + "columns")
	tags, errs[6] = f.Strings(Prefix + "tags")
	l.rules, errs[7] = f.Strings(Prefix + "rules")
	l.spellings, errs[8] = f.Strings(Prefix + "spellings")
	if f.Has(Prefix + "lexemes") {
		var records []byte
		l.normals, errs[9] = f.Strings(Prefix + "normals")
		l.lexemes.slots, errs[10] = modelfile.Get[uint64](f, Prefix+"lexemes")
		records, errs[11] = modelfile.Get[byte](f, Prefix+"lexemes.records")
		l.paradigms, errs[12] = modelfile.Get[byte](f, Prefix+"paradigms")
		l.lexemes.records = unsafe.String(unsafe.SliceData(records), len(records))
	}
	err := errors.Join(errs[:]...)
	if err != nil {
		return nil, err
	}
	l.Classes, l.analyses, l.Columns = recast[Class](classes), recast[Analysis](analyses), columns.All()
	for _, tag := range tags.All() {
		values := strings.Split(tag, tagSeparator)
		l.Tags, l.kinds = append(l.Tags, values), append(l.kinds, kindOf(l.Columns, values))
	}
	l.Trie, err = text.LoadTrie(trie)
	return l, err
}
