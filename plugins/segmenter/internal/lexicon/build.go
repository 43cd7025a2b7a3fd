package lexicon

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
)

// Sources is what a lexicon is built from.
type Sources struct {
	Corpus *corpus.Corpus
	// Dictionary is a CSV file of the JUMAN dictionary or of UniDic, a folder of them, or empty.
	Dictionary string
	// Base, if not nil, is a lexicon to extend. Its tags and analyses keep their numbers.
	Base *Lexicon
	// Augment, if not nil, returns further sentences for the corpus. It is given the likeliest reading of a normalised word, or "".
	Augment func(readingOf func(word string) string) []*corpus.Sentence
	// Unusable is told what cannot be used.
	Unusable func(what string, count int)
}

// A Trained lexicon is a lexicon together with what training needs of it.
type Trained struct {
	*Lexicon
	// Without holds, for each fold of the corpus, the lexicon as it would be had that fold not been read.
	Without [corpus.Folds]*Lexicon

	// Attributes names those that the lexicon can give a word, in their usual order.
	Attributes []string

	builder *builder
}

type builder struct {
	words   []*word
	byKey   map[string]*word
	columns []string
	tags    [][]string
	tagIDs  map[string]int
	groups  []uint8
	kinds   []kind
	// groupIDs numbers the parts of speech.
	groupIDs map[string]int
	rules    []string
	ruleIDs  map[Rule]int
	// sharesTags says that the corpus uses the dictionary's tags, so that the dictionary's analyses may be chosen.
	sharesTags bool
	isUniDic   bool
	// variants holds what the dictionary and the corpus offer as each lexeme's normal form, and lexemes what was chosen.
	variants map[lexemeKey][]variant
	lexemes  map[lexemeKey]*lexeme
	// lemmaCounts says how often the corpus has each lemma, with each reading and, under "", with any.
	lemmaCounts map[[2]string]int
	nouns       nounVariants
	// corpusTags caches tagOf.
	corpusTags map[*corpus.Tags]int
}

// Build returns the lexicon of a corpus and a dictionary. It adds to the corpus what Augment
// returns and, from UniDic, the inflections that the corpus does not give.
func Build(ctx context.Context, from Sources) (*Trained, error) {
	b := &builder{
		byKey: map[string]*word{}, tagIDs: map[string]int{}, groupIDs: map[string]int{}, ruleIDs: map[Rule]int{}, sharesTags: true,
		variants: map[lexemeKey][]variant{}, lexemes: map[lexemeKey]*lexeme{}, lemmaCounts: map[[2]string]int{}, corpusTags: map[*corpus.Tags]int{},
	}
	b.isUniDic = from.Base != nil && from.Base.isUniDic || from.Dictionary != "" && isUniDic(ctx, from.Dictionary)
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
	if b.isUniDic {
		b.addInflections(from.Corpus)
	}
	b.countWords(from.Corpus.Sentences)
	b.nouns.unify(b)
	if from.Augment != nil {
		added := from.Augment(b.readingOf)
		b.countWords(added)
		from.Corpus.Sentences = append(from.Corpus.Sentences, added...)
	}
	b.sharesTags = b.corpusUsesListedTags()
	b.countShapes(from.Corpus)
	b.learnKanjiReadings()
	if err := b.countRefutations(ctx, from.Corpus); err != nil {
		return nil, err
	}
	t, err := b.finish()
	if err == nil {
		t.Attributes = b.attributes(from.Corpus)
	}
	return t, err
}

// spelledAttributes differ from word to word, so they are no part of a tag.
var spelledAttributes = []string{"lemma", "reading", "normal"}

// learns reports whether an attribute of the corpus is learned. What Universal
// Dependencies adds to UniDic's tags is a parser's to give, and no dictionary word has it.
func (b *builder) learns(name string) bool {
	return !b.isUniDic || !slices.Contains([]string{"upos", "feats", "deprel"}, name)
}

func (b *builder) chooseColumns(from Sources) {
	if from.Base != nil {
		b.columns = slices.Clone(from.Base.Columns)
	}
	names := from.Corpus.Attributes
	if from.Dictionary != "" {
		names = slices.Concat(names, dictionaryColumns)
	}
	for _, name := range names {
		if b.learns(name) && !slices.Contains(spelledAttributes, name) && !slices.Contains(b.columns, name) {
			b.columns = append(b.columns, name)
		}
	}
}

// attributes returns those of the corpus, and those that the dictionary adds to them.
func (b *builder) attributes(c *corpus.Corpus) []string {
	names := slices.DeleteFunc(slices.Clone(c.Attributes), func(name string) bool { return !b.learns(name) })
	if b.sharesTags && b.isUniDic && slices.Contains(names, "pos") {
		names = slices.Concat(names, dictionaryColumns, spelledAttributes)
	}
	if b.sharesTags && len(b.variants) > 0 && slices.Contains(names, "lemma") {
		names = append(names, "normal")
	}
	corpus.SortAttributes(names)
	return slices.Compact(names)
}

func (b *builder) readingOf(key string) string {
	if w := b.byKey[key]; w != nil {
		if o := w.likeliest(func(o *option) bool { return o.reading != "" }); o != nil {
			return o.reading.reading(key)
		}
	}
	return ""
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
		name := strings.TrimRight(strings.Join(values[:min(2, len(values))], tagSeparator), tagSeparator)
		if b.isUniDic {
			// UniDic has a conjugation type for each row of kana, too many to learn where each one's forms stand.
			form, _, _ := strings.Cut(valueOf(b.columns, values, "cform"), "-")
			name += form
		}
		group, _ := intern(b.groupIDs, name)
		b.tags, b.groups = append(b.tags, values), append(b.groups, uint8(min(group, 0xFF)))
		b.kinds = append(b.kinds, kindOf(b.columns, values))
	}
	return id
}

// tagOf returns the tag of a word of the corpus. One with only a lemma or a reading has a blank tag that is not tag 0.
func (b *builder) tagOf(w corpus.Word) int {
	id, ok := b.corpusTags[w.Tags]
	if ok {
		return id
	}
	values := make([]string, len(b.columns))
	for i, name := range b.columns {
		values[i] = w.Value(name)
	}
	if id = b.tagID(values); id == 0 && w.Lemma+w.Reading != "" {
		id = b.tagID(append(values, "", ""))
	}
	b.corpusTags[w.Tags] = id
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
		w, chars := b.word(key), []rune(key)
		w.cost = base.Classes[entry].cost()
		for i, a := range base.Analyses(entry) {
			o := option{tag: tags[a.Tag()], lemma: base.Lemma(a), reading: base.Reading(chars, a), rank: rank(a.Prior() & 3)}
			if lemma := o.lemma.lemmaOf(nil, chars); base.HasNormals() && o.tag != 0 && key[0] != ' ' {
				b.offerNormal(string(lemma), o.tag, variant{normal: cmp.Or(base.normalOf(lemma, base.kinds[a.Tag()]), string(lemma))})
			}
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
