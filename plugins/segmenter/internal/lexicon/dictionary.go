package lexicon

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/mecab"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

var dictionaryColumns = []string{"pos", "subpos", "ctype", "cform"}

// isUniDic reports whether a dictionary's first row is one of UniDic's. Reading the rest reports any fault.
func isUniDic(ctx context.Context, path string) (is bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	_, _ = juman.ReadRows(ctx, path, func(e juman.Entry, features []string) {
		_, entry := mecab.Parse(e.Surface, features)
		is = entry.Standard == mecab.UniDic
		stop()
	})
	return is
}

type dictionaryReader struct {
	*builder
	// costs holds each word's lowest cost among its edited analyses.
	costs map[*word]int
}

func (b *builder) readDictionary(ctx context.Context, from Sources) error {
	r := dictionaryReader{builder: b, costs: map[*word]int{}}
	b.nouns.cheapest = map[okuriganaKey]variant{}
	invalid, err := juman.ReadRows(ctx, from.Dictionary, r.add)
	if err != nil {
		return err
	}
	from.Unusable("dictionary rows that are not valid UTF-8", invalid)
	return nil
}

func (r *dictionaryReader) add(row juman.Entry, features []string) {
	key := strings.Clone(normalize(row.Surface))
	if key == "" || strings.ContainsAny(key, " \n") || utf8.RuneCountInString(key) > MaxWordLength {
		return
	}
	e, o := mecab.ParseJUMAN(features), option{rank: listed, cost: row.Cost}
	if r.isUniDic {
		// UniDic's costs lie about this much below those of the JUMAN dictionary.
		e, o.cost = mecab.ParseUniDic(row.Surface, features), row.Cost+5000
	} else if strings.Contains(row.Notes, "自動獲得") {
		o.rank = acquired
	}
	// MeCab's edition lists the bare stem of each verb, which is no word.
	if e.POS == "動詞" && e.CForm == "語幹" {
		return
	}
	o.tag, o.lemma = r.tagOfEntry(e), lemmaRule(key, normalize(e.Lemma))
	// An acquired word repeats its surface where its reading is not known.
	if reading := normalize(e.Reading); o.rank == listed || reading != key {
		o.reading = readingRule(key, reading)
	}
	if normal := normalize(e.Normal); normal != "" && hasJapanese(key) {
		if isNoun := !r.isUniDic && r.nouns.add(key, e, o); !isNoun && o.lemma == "" {
			r.offerNormal(key, o.tag, variant{normal: normal, cost: o.cost})
		}
	}
	r.addOption(r.word(key), o)
}

func (b *builder) tagOfEntry(e mecab.Entry) int {
	values := make([]string, len(b.columns))
	for i, value := range []string{e.POS, e.Subpos, e.CType, e.CForm} {
		values[slices.Index(b.columns, dictionaryColumns[i])] = value
	}
	return b.tagID(values)
}

func (r *dictionaryReader) addOption(w *word, o option) {
	lowest, isListed := r.costs[w]
	if o.rank == listed && (!isListed || o.cost < lowest) {
		for i := range w.options {
			w.options[i].rank = min(w.options[i].rank, listed)
		}
		o.rank, r.costs[w] = cheapest, o.cost
	}
	if o.rank == cheapest || !isListed {
		w.cost = step(o.cost, 3000, 5000, 7000, 9000, 11000, 13000, 15000)
	}
	// No treebank over UniDic's words has readings to learn a choice from, so each tag keeps its likeliest.
	if r.isUniDic {
		if i := slices.IndexFunc(w.options, func(old option) bool { return old.tag == o.tag && old.lemma == o.lemma }); i >= 0 {
			if old := &w.options[i]; o.cost < old.cost {
				old.reading = cmp.Or(o.reading, old.reading)
			}
			o.reading = ""
		}
	}
	old := w.find(o)
	old.rank, old.cost = max(old.rank, o.rank), min(old.cost, o.cost)
}
