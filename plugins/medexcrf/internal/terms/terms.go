// Package terms knows the names of findings, the parts that they are built from and the
// words that stand around them, and cuts a text into such words.
package terms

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
	// A Quality says that a part of the body or a measure is not as it should be, as 鈍い does.
	Quality
	// An Ambiguous word is a finding in some places only.
	Ambiguous
	// A Stem is a Complaint that takes an inflection, and Cut gives it as one.
	Stem
)

var sections = []string{
	"finding", "complaint", "head", "change", "appearance", "side", "site", "place", "kind", "degree", "measure", "germ",
	"test", "treatment", "medicine", "course", "plain", "particle", "of", "joiner", "link", "verb", "denial",
	"quality", "ambiguous", "stem",
}

// IsName reports whether a word of the class is a finding by itself.
func (c Class) IsName() bool { return c == Finding || c == Complaint }

// EndsName reports whether a word of the class can be the last of a finding's name.
func (c Class) EndsName() bool { return Finding <= c && c <= Change }

// IsContent reports whether a word of the class can be part of a compound noun.
func (c Class) IsContent() bool {
	return c == Ambiguous || c < Particle && c != Class(text.Symbol) && c != Class(text.Space) && c != Class(text.Hiragana)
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

// Builtin returns the words that are built in. Of two entries for one word, the first stands.
func Builtin() ([]Entry, error) {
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

// A List is a set of entries, ready to be looked up. It is safe for concurrent use.
type List struct {
	// A value holds a word's class in its low byte, and above that its place in terms.
	trie  *text.Trie
	terms []string
}

// New builds a list.
func New(entries []Entry) (*List, error) {
	terms, places := []string{""}, map[string]int{"": 0}
	keys, values := make([]string, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		term, ok := places[e.Term]
		if !ok {
			term, terms, places[e.Term] = len(terms), append(terms, e.Term), len(terms)
		}
		keys[i], values[i] = e.Word, term<<8|int(e.Class)
	}
	trie, err := text.NewTrie(keys, values)
	return &List{trie, terms}, err
}

// Save stores the list in a model, whose weights depend on it.
func (l *List) Save(f *modelfile.File) {
	modelfile.Put(f, "lexicon.trie", l.trie.Data())
	f.PutStrings("lexicon.terms", l.terms)
}

// Load returns the list that Save stored.
func Load(f *modelfile.File) (*List, error) {
	data, err := modelfile.Get[uint64](f, "lexicon.trie")
	if err != nil {
		return nil, err
	}
	terms, err := f.Strings("lexicon.terms")
	if err != nil {
		return nil, err
	}
	trie, err := text.LoadTrie(data)
	return &List{trie, terms.All()}, err
}

// Entries returns the list's words.
func (l *List) Entries() (entries []Entry) {
	for word, value := range l.trie.All() {
		entries = append(entries, Entry{word, Class(value), l.terms[value>>8]})
	}
	return entries
}

// Term returns the medical term for a complaint that Cut gave, or "".
func (l *List) Term(w Word) string { return l.terms[w.term] }

// Lookup returns the entry of a word in normal form.
func (l *List) Lookup(word []rune) (class Class, term string, ok bool) {
	value, ok := l.trie.Lookup(word)
	if !ok {
		return 0, "", false
	}
	return Class(value), l.terms[value>>8], true
}
