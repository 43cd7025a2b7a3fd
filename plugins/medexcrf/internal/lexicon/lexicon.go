// Package lexicon knows the names of findings, the parts that they are built from and the
// words that stand around them, and cuts a text into such words.
package lexicon

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Class is a kind of word. Below Finding it is the text.CharType of an unlisted word.
// Models store these numbers, so they never change.
type Class uint8

// The classes of listed words. Each is a section of the files in words/, which show what it holds.
const (
	Finding Class = text.CharTypes + iota
	Complaint
	Head
	Change
	Appearance
	Side
	Site
	Place
	Kind
	Degree
	Measure
	Germ
	Test
	Treatment
	Medicine
	Course
	Plain
	Particle
	Of
	Joiner
	Link
	Verb
	Denial
)

var sections = []string{
	"finding", "complaint", "head", "change", "appearance", "side", "site", "place", "kind", "degree", "measure", "germ",
	"test", "treatment", "medicine", "course", "plain", "particle", "of", "joiner", "link", "verb", "denial",
}

// IsName reports whether a word of the class is a finding by itself.
func (c Class) IsName() bool { return c == Finding || c == Complaint }

// IsContent reports whether a word of the class can be part of a compound noun.
func (c Class) IsContent() bool {
	return c < Particle && c != Class(text.Symbol) && c != Class(text.Space) && c != Class(text.Hiragana)
}

//go:embed words/*.txt
var files embed.FS

// An Entry is a listed word.
type Entry struct {
	Word  string
	Class Class
	// Term is the medical term for a complaint.
	Term string
}

// Entries returns the words that are built in. Of two entries for one word, the first stands.
func Entries() ([]Entry, error) {
	paths, err := fs.Glob(files, "words/*.txt")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, path := range paths {
		source, err := files.ReadFile(path)
		if err != nil {
			return nil, err
		}
		lines, _, err := wordlist.Parse(string(source), nil)
		if err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
		for _, line := range lines {
			section := slices.Index(sections, line.Section)
			if section < 0 {
				return nil, fmt.Errorf("%s:%d: unknown section %q", path, line.Number, line.Section)
			}
			for _, word := range line.Words {
				entries = append(entries, Entry{word, Finding + Class(section), line.Label})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return int(a.Class) - int(b.Class) })
	return entries, nil
}

// A Lexicon is a set of entries, ready to be looked up. It is safe for concurrent use.
type Lexicon struct {
	// A value holds a word's class in its low byte, and above that its place in terms.
	trie  *text.Trie
	terms []string
}

// New builds a lexicon.
func New(entries []Entry) (*Lexicon, error) {
	terms := []string{""}
	keys, values := make([]string, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		term := slices.Index(terms, e.Term)
		if term < 0 {
			term, terms = len(terms), append(terms, e.Term)
		}
		keys[i], values[i] = e.Word, term<<8|int(e.Class)
	}
	trie, err := text.NewTrie(keys, values)
	return &Lexicon{trie, terms}, err
}

// Save stores the lexicon in a model, whose weights depend on it.
func (l *Lexicon) Save(f *modelfile.File) {
	modelfile.Put(f, "lexicon.trie", l.trie.Data())
	f.PutStrings("lexicon.terms", l.terms)
}

// Load returns the lexicon that Save stored.
func Load(f *modelfile.File) (*Lexicon, error) {
	data, err := modelfile.Get[uint64](f, "lexicon.trie")
	if err != nil {
		return nil, err
	}
	terms, err := f.Strings("lexicon.terms")
	if err != nil {
		return nil, err
	}
	trie, err := text.LoadTrie(data)
	return &Lexicon{trie, terms.All()}, err
}

// With returns a lexicon in which these entries stand in place of any for the same words.
func (l *Lexicon) With(entries []Entry) (*Lexicon, error) {
	entries = slices.Clone(entries)
	for word, value := range l.trie.All() {
		entries = append(entries, Entry{word, Class(value), l.terms[value>>8]})
	}
	return New(entries)
}

// Lookup returns the entry of a word in normal form.
func (l *Lexicon) Lookup(word []rune) (class Class, term string, ok bool) {
	value, ok := l.trie.Lookup(word)
	if !ok {
		return 0, "", false
	}
	return Class(value), l.terms[value>>8], true
}

// A Word is the characters from Start up to End.
type Word struct {
	Start, End int32
	Class      Class
}

// Cut appends words that cover the characters: the longest listed word at each place, and
// between them each run of one type of character, or each symbol.
func (l *Lexicon) Cut(words []Word, runes []rune, types []text.CharType) []Word {
	unlisted := false
	for i := 0; i < len(runes); {
		end, class := l.longest(runes, types, i)
		switch {
		case end > i:
			words, unlisted = append(words, Word{int32(i), int32(end), class}), false
		case unlisted && types[i] == types[i-1] && types[i] != text.Symbol:
			end = i + 1
			words[len(words)-1].End++
		default:
			end = i + 1
			words, unlisted = append(words, Word{int32(i), int32(end), Class(types[i])}), true
		}
		i = end
	}
	return words
}

func (l *Lexicon) longest(runes []rune, types []text.CharType, start int) (end int, class Class) {
	end = start
	node := l.trie.Root()
	for i := start; i < len(runes); i++ {
		var ok bool
		if node, ok = l.trie.Step(node, l.trie.Code(runes[i])); !ok {
			break
		}
		if value, ok := node.Value(); ok && (types[i] == text.Hiragana && types[start] == text.Hiragana || StandsAlone(types, start, i+1) && !splitsSymptom(runes, i+1)) {
			end, class = i+1, Class(value)
		}
	}
	return end, class
}

// splitsSymptom is true in the middle of 症状, which the longer 感染症 would otherwise take from 感染症状.
func splitsSymptom(runes []rune, gap int) bool {
	return runes[gap-1] == '症' && gap < len(runes) && runes[gap] == '状'
}

// StandsAlone reports whether the characters from start up to end may be taken for a word. A few
// letters within a longer run of letters or katakana are chance, as ガン is in オルガン.
func StandsAlone(types []text.CharType, start, end int) bool {
	within := func(gap int) bool {
		return gap > 0 && gap < len(types) && types[gap-1] == types[gap] &&
			(types[gap] == text.Letter || types[gap] == text.Katakana && end-start < 5)
	}
	return !within(start) && !within(end)
}
