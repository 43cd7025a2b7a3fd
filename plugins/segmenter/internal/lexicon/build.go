package lexicon

import (
	"context"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
)

// Sources is what a lexicon is built from.
type Sources struct {
	Corpus *corpus.Corpus
	// Dictionary is a CSV file of the JUMAN dictionary, a folder of them, or empty.
	Dictionary string
	// Base, if not nil, is a lexicon to extend. Its tags and analyses keep their numbers.
	Base *Lexicon
	// Unusable is told what cannot be used.
	Unusable func(what string, count int)
}

// A Trained lexicon is a lexicon together with what training needs of it.
type Trained struct {
	*Lexicon
	// Without holds, for each fold of the corpus, the lexicon as it would be had that fold not been read.
	Without [corpus.Folds]*Lexicon

	builder *builder
}

type builder struct {
	words   []*word
	byKey   map[string]*word
	columns []string
	tags    [][]string
	tagIDs  map[string]int
	groups  []uint8
	// groupIDs numbers the parts of speech.
	groupIDs map[string]int
	rules    []string
	ruleIDs  map[Rule]int
	// sharesTags says that the corpus uses the dictionary's tags, so that the dictionary's analyses may be chosen.
	sharesTags bool
}

// Build returns the lexicon of a corpus and a dictionary.
func Build(ctx context.Context, from Sources) (*Trained, error) {
	b := &builder{byKey: map[string]*word{}, tagIDs: map[string]int{}, groupIDs: map[string]int{}, ruleIDs: map[Rule]int{}, sharesTags: true}
	b.chooseColumns(from)
	b.ruleID("")
	b.tagID(nil)
	if from.Base != nil {
		b.inherit(from.Base)
	}
	// The corpus's tags get the low numbers, which puts their weights side by side.
	for _, s := range from.Corpus.Sentences {
		for _, w := range s.Words {
			b.tagOf(w)
		}
	}
	if from.Dictionary != "" {
		if err := b.readDictionary(ctx, from); err != nil {
			return nil, err
		}
	}
	b.countWords(from.Corpus)
	b.sharesTags = b.corpusUsesListedTags()
	b.countShapes(from.Corpus)
	b.learnKanjiReadings()
	if err := b.countRefutations(ctx, from.Corpus); err != nil {
		return nil, err
	}
	return b.finish()
}

func (b *builder) chooseColumns(from Sources) {
	names := from.Corpus.Attributes
	if from.Base != nil {
		names = slices.Concat(from.Base.Columns, names)
	}
	if from.Dictionary != "" {
		names = slices.Concat(names, dictionaryColumns)
	}
	for _, name := range names {
		if name != "lemma" && name != "reading" && !slices.Contains(b.columns, name) {
			b.columns = append(b.columns, name)
		}
	}
}

func intern[K comparable](ids map[K]int, key K) (id int, isNew bool) {
	id, ok := ids[key]
	if !ok {
		id = len(ids)
		ids[key] = id
	}
	return id, !ok
}

func (b *builder) ruleID(r Rule) int {
	id, isNew := intern(b.ruleIDs, r)
	if isNew {
		b.rules = append(b.rules, string(r))
	}
	return id
}

// tagID returns the number of the tag with these values in the first columns.
func (b *builder) tagID(values []string) int {
	values = append(slices.Clip(values), make([]string, max(0, len(b.columns)-len(values)))...)
	id, isNew := intern(b.tagIDs, strings.Join(values, tagSeparator))
	if isNew {
		group, _ := intern(b.groupIDs, strings.TrimRight(strings.Join(values[:min(2, len(values))], tagSeparator), tagSeparator))
		b.tags, b.groups = append(b.tags, values), append(b.groups, uint8(min(group, 0xFF)))
	}
	return id
}

// tagOf returns the tag of a word of the corpus. One with only a lemma or a reading has a blank tag that is not tag 0.
func (b *builder) tagOf(w corpus.Word) int {
	values := make([]string, len(b.columns))
	for i, name := range b.columns {
		values[i] = strings.ReplaceAll(w.Token.String(name), tagSeparator, "")
	}
	id := b.tagID(values)
	if id == 0 && w.Token.String("lemma")+w.Token.String("reading") != "" {
		return b.tagID(append(values, "", ""))
	}
	return id
}

func (b *builder) word(key string) *word {
	w := b.byKey[key]
	if w == nil {
		w = &word{key: key}
		b.byKey[key], b.words = w, append(b.words, w)
	}
	return w
}

func (b *builder) inherit(base *Lexicon) {
	tags := make([]int, len(base.Tags))
	for i, values := range base.Tags {
		tags[i] = b.tagID(append(slices.Clip(values), make([]string, len(b.columns)-len(base.Columns))...)[:max(len(b.columns), len(values))])
	}
	for key, entry := range base.Trie.All() {
		w := b.word(key)
		w.cost = base.Classes[entry].cost()
		for i, a := range base.Analyses(entry) {
			o := option{tag: tags[a.Tag()], lemma: base.Lemma(a), reading: base.Reading(a), rank: rank(a.Prior() & 3)}
			if 2*entry < len(base.counts) {
				count(&o.seen, inherited, base.counts[2*(entry+i)])
				count(&w.refuted, inherited, base.counts[2*(entry+i)+1])
			}
			w.options = append(w.options, o)
		}
	}
}

func (b *builder) keys() []string {
	keys := make([]string, len(b.words))
	for i, w := range b.words {
		keys[i] = w.key
	}
	return keys
}
