package lexicon

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

var errTooVaried = errors.New("the corpus has too many kinds of tag, lemma or reading; take away any attribute of its tokens that is not one of those")

// finish packs the words. The commonest come first, so that they share the processor's cache.
func (b *builder) finish() (t *Trained, err error) {
	var counted, others []*word
	for _, w := range b.words {
		if w.counted() {
			counted = append(counted, w)
		} else {
			others = append(others, w)
		}
	}
	slices.SortStableFunc(counted, func(x, y *word) int { return cmp.Compare(y.seen(noFold), x.seen(noFold)) })
	b.words = slices.Concat(counted, others)

	l := &Lexicon{
		Classes: []Class{0}, analyses: []Analysis{hiddenBit | lastBit}, counts: []uint32{0, 0}, Columns: b.columns, Tags: b.tags, Groups: b.groups,
		kinds: b.kinds, lexemes: b.chooseLexemes(), paradigms: b.learnParadigms(), isUniDic: b.isUniDic,
	}
	var entries []int
	spellings, normals := []string{"", ""}, []string{""}
	for _, w := range counted {
		entry := l.add(b.pack(nil, w, noFold))
		entries = append(entries, entry)
		for _, o := range w.options {
			l.counts = append(l.counts, uint32(o.seen.without(noFold)), 0)
			if w.seen(noFold) >= spelledFrom {
				lemma, reading := o.spell(w.key)
				spellings, normals = append(spellings, lemma, reading), append(normals, l.normalOf([]rune(lemma), b.kinds[o.tag]))
			}
		}
		l.counts[2*entry+1] = uint32(w.refuted.without(noFold))
	}
	entries = b.addShared(l, entries, others)
	if len(b.tags) > maxTags || len(b.rules) > maxRules {
		return nil, errTooVaried
	}
	if l.Trie, err = text.NewTrie(b.keys(), entries); err != nil {
		return nil, err
	}
	l.rules, l.spellings, l.normals = packStrings(b.rules), packStrings(spellings), packStrings(normals)

	t = &Trained{Lexicon: l, builder: b}
	for fold := range t.Without {
		part := *l
		part.Classes, part.analyses = slices.Clone(l.Classes), slices.Clone(l.analyses)
		for i, w := range counted {
			_, part.Classes[entries[i]] = b.pack(part.analyses[:entries[i]], w, fold)
		}
		t.Without[fold] = &part
	}
	return t, nil
}

func (l *Lexicon) add(analyses []Analysis, class Class) (entry int) {
	entry = len(l.analyses)
	l.analyses = append(l.analyses, analyses...)
	l.Classes = append(append(l.Classes, class), make([]Class, len(analyses)-1)...)
	return entry
}

// addShared appends the entries of words that the corpus never touched. Those that are alike share one.
func (b *builder) addShared(l *Lexicon, entries []int, words []*word) []int {
	type record struct {
		class    Class
		analyses [8]Analysis
	}
	shared := map[record]int{}
	for _, w := range words {
		analyses, class := b.pack(nil, w, noFold)
		key := record{class: class}
		if fits := copy(key.analyses[:], analyses) == len(analyses); !fits || shared[key] == 0 {
			shared[key] = l.add(analyses, class)
		}
		entries = append(entries, shared[key])
	}
	return entries
}

// spelledFrom is how often a word must be seen to have its lemmas and readings stored in full.
const spelledFrom = 3

// spell returns the lemma and reading of a word, or "" for each that depends on how the text writes it.
func (o option) spell(word string) (lemma, reading string) {
	if strings.ContainsFunc(word, func(r rune) bool {
		return r < utf8.RuneSelf || text.TypeOf(r) < text.Hiragana && !strings.ContainsRune("、。・「」", r)
	}) {
		return "", ""
	}
	return o.lemma.lemma(word), o.reading.reading(word)
}

func packStrings(list []string) modelfile.Strings {
	f := modelfile.New("", "", 0, sdk.Source{})
	f.PutStrings("", list)
	packed, _ := f.Strings("") // just put there
	return packed
}
