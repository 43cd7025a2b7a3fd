package plus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

const (
	// mostPretrained bounds the words that are taken from the top of a file of vectors, and so the model's size.
	mostPretrained = 100_000

	traitCount = 64
	ownWidth   = vectorWidth + traitCount
)

// A lexicon is what is known of lemmas from outside the labelled corpus. Training does not change it.
type lexicon struct {
	lemmas *text.Trie
	// vectors has vectorWidth numbers for each of the first lemmas, in units of 1/vectorScale.
	vectors []int8
	// traits has a bit for each of a lemma's traits in the dictionary, such as being a person.
	traits []uint64
	// pretrained holds vectors that were learned elsewhere. It may be nil.
	pretrained *learn.Vectors
}

// An entry is a lemma's place among a lexicon's lemmas and among its pretrained vectors, each or -1.
type entry struct{ own, pretrained int32 }

func (l lexicon) lookup(lemma []rune) entry {
	e := entry{-1, int32(l.pretrained.Find(learn.Text(lemma)))}
	if own, ok := l.lemmas.Lookup(lemma); ok {
		e.own = int32(own)
	}
	return e
}

// width is that of all that the lexicon says of a lemma.
func (l lexicon) width() int { return ownWidth + l.pretrained.Width() }

func newLexicon(lemmas []string, vectors []int8, traits map[string]uint64) (lexicon, error) {
	l := lexicon{vectors: vectors}
	for _, lemma := range lemmas {
		l.traits = append(l.traits, traits[lemma])
		delete(traits, lemma)
	}
	for _, lemma := range slices.Sorted(maps.Keys(traits)) {
		lemmas, l.traits = append(lemmas, lemma), append(l.traits, traits[lemma])
	}
	var err error
	l.lemmas, err = text.NewTrie(lemmas, nil)
	return l, err
}

func (l lexicon) empty() bool { return len(l.traits) == 0 && l.pretrained.Width() == 0 }

// describe writes an entry's vector and traits into a row of zeros.
func (l lexicon) describe(row []float32, entry int) {
	if entry*vectorWidth < len(l.vectors) {
		for i, v := range l.vectors[entry*vectorWidth:][:vectorWidth] {
			row[i] = float32(v) * (1.0 / vectorScale)
		}
	}
	for traits := l.traits[entry]; traits != 0; traits &= traits - 1 {
		row[vectorWidth+bits.TrailingZeros64(traits)] = 1
	}
}

// describePretrained writes a pretrained vector into its place in a row, on the scale of the lexicon's own.
func (l lexicon) describePretrained(row []float32, entry int) {
	l.pretrained.Read(row[ownWidth:], entry)
	nn.AddScaled(row[ownWidth:], row[ownWidth:], -0.5)
}

func (l lexicon) save(f *modelfile.File) {
	modelfile.Put(f, "lexicon.lemmas", l.lemmas.Data())
	modelfile.Put(f, "lexicon.vectors", l.vectors)
	modelfile.Put(f, "lexicon.traits", l.traits)
	l.pretrained.Save(f, "pretrained")
}

func loadLexicon(f *modelfile.File) (lexicon, error) {
	lemmas, lemmasErr := loadTrie(f, "lexicon.lemmas")
	vectors, vectorsErr := modelfile.Get[int8](f, "lexicon.vectors")
	traits, traitsErr := modelfile.Get[uint64](f, "lexicon.traits")
	pretrained, pretrainedErr := learn.LoadVectors(f, "pretrained")
	return lexicon{lemmas, vectors, traits, pretrained}, cmp.Or(lemmasErr, vectorsErr, traitsErr, pretrainedErr)
}

func loadTrie(f *modelfile.File, name string) (*text.Trie, error) {
	data, err := modelfile.Get[uint64](f, name)
	if err != nil {
		return nil, err
	}
	return text.LoadTrie(data)
}

// A dictionary is what a model takes from the JUMAN dictionary, by normalised lemma.
type dictionary struct {
	// traits has a bit for each of the commonest traits.
	traits map[string]uint64
	// spellings lists other ways to write a lemma, under which a file of vectors may have it.
	spellings map[string][]string
}

func readDictionary(ctx context.Context, job sdk.Job, folder string) (dictionary, error) {
	d := dictionary{map[string]uint64{}, map[string][]string{}}
	holders := map[string]map[string]bool{}
	invalid, err := juman.ReadDictionary(ctx, folder, func(e juman.Entry) {
		lemma := strings.Clone(text.Normalize(e.Lemma))
		for note := range strings.FieldsSeq(e.Notes) {
			for _, trait := range traitsIn(note) {
				if holders[trait] == nil {
					holders[trait] = map[string]bool{}
				}
				holders[trait][lemma] = true
			}
		}
		if _, seen := d.spellings[lemma]; !seen {
			for _, spelling := range e.Spellings() {
				d.spellings[lemma] = append(d.spellings[lemma], strings.Clone(text.Normalize(spelling)))
			}
		}
	})
	if err != nil {
		return d, err
	}
	job.Unusable("dictionary rows that are not valid UTF-8", invalid)
	if len(holders) == 0 {
		return d, errors.New(folder + ": no CSV file here has JUMAN's semantic information in its 11th column; give the folder of mecab-jumandic's sources")
	}
	counts := map[string]int{}
	for trait, lemmas := range holders {
		counts[trait] = len(lemmas)
	}
	for bit, trait := range discourse.AppendByCount(nil, counts)[:min(traitCount, len(counts))] {
		for lemma := range holders[trait] {
			d.traits[lemma] |= 1 << bit
		}
	}
	return d, nil
}

// traitsIn keeps of a note such as カテゴリ:人;組織・団体 what bears on the cases that a word takes or fills.
func traitsIn(note string) []string {
	name, value, _ := strings.Cut(note, ":")
	switch name {
	case "カテゴリ", "ドメイン":
		return strings.Split(name+":"+strings.ReplaceAll(value, ";", ";"+name+":"), ";")
	case "自他動詞":
		partner, _, _ := strings.Cut(value, ":")
		return []string{name + ":" + partner}
	case "人名", "地名", "人名末尾", "組織名末尾", "地名末尾", "可能動詞", "補文ト", "授受動詞", "使役動詞", "謙譲動詞", "尊敬動詞",
		"付属動詞候補（基本）", "付属動詞候補（タ系）", "弱時相名詞", "修飾（ニ格）", "〜を〜に構成語":
		return []string{name}
	}
	return nil
}
