package lexicon

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
)

// addInflections gives the corpus's words UniDic's conjugation types and forms, which treebanks leave out.
// Where the dictionary has several forms with the word's spelling, the next word decides.
func (b *builder) addInflections(c *corpus.Corpus) {
	for _, s := range c.Sentences {
		for i, w := range s.Words {
			entry := b.byKey[string(s.Chars(w))]
			if entry == nil || w.POS == "" || w.CForm != "" {
				continue
			}
			next := &corpus.Tags{}
			if i+1 < len(s.Words) {
				next = s.Words[i+1].Tags
			}
			given, lemma, form := b.tagOf(w), lemmaRule(entry.key, normalize(w.Lemma)), formBefore(next)
			agreement := func(o *option) (score int) {
				if o.lemma == lemma {
					score += 2
				}
				if strings.HasPrefix(valueOf(b.columns, b.tags[o.tag], "cform"), form) {
					score++
				}
				return score
			}
			for least := 3; least >= 0; least-- {
				if o := entry.likeliest(func(o *option) bool { return b.extends(o.tag, given) && agreement(o) >= least }); o != nil {
					s.Words[i].Tags = b.inflected(w.Tags, o, entry.key)
					break
				}
			}
		}
	}
}

// inflected returns a word's tags with the inflection of an option, and its reading if they have none.
func (b *builder) inflected(given *corpus.Tags, o *option, word string) *corpus.Tags {
	tags := *given
	tags.CType, tags.CForm = valueOf(b.columns, b.tags[o.tag], "ctype"), valueOf(b.columns, b.tags[o.tag], "cform")
	if tags.Reading == "" {
		tags.Reading = strings.Map(Katakana, o.reading.reading(word))
	}
	return &tags
}

// formBefore returns the conjugation form that a word asks of the one before it.
func formBefore(next *corpus.Tags) string {
	is := func(lemmas string) bool { return slices.Contains(strings.Fields(lemmas), next.Lemma) }
	switch {
	case next.POS == "助動詞" && is("ない ず ぬ れる られる せる させる しめる"):
		return "未然形"
	case is("ば"):
		return "仮定形"
	case next.POS == "助動詞" && is("た ます たい てる ちゃう"), is("て たり つつ ながら そう"), next.Subpos == "読点",
		next.POS == "動詞", next.POS == "接尾辞", next.POS == "形容詞":
		return "連用形"
	case next.POS == "名詞", next.POS == "代名詞", next.POS == "接頭辞", next.POS == "形状詞", next.Subpos == "準体助詞", next.Subpos == "括弧開",
		is("に ほど だけ まで より ばかり のみ"):
		return "連体形"
	}
	return "終止形"
}
