package userdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/mecab"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// compile returns the dictionary of some rows. A row wins over a dearer one, and over any form that another row implies.
func (r *reader) compile(listed []listing) (*Dictionary, error) {
	order := make([]int, len(listed))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(listed[a].cost, listed[b].cost), a-b) })
	words, entries := make([]string, 0, len(listed)), make([]Entry, 0, len(listed))
	var forms inflector
	for _, i := range order {
		l := r.inModelTerms(listed[i])
		inflected := false
		if (l.POS == "動詞" || l.POS == "形容詞") && r.Lexicon != nil {
			paradigms, err := r.paradigms()
			if err != nil {
				return nil, err
			}
			inflected = forms.add(r.Lexicon, paradigms, l)
		}
		if isForeign := l.Standard != listed[i].Standard; isForeign {
			// Standards end a verb's forms at different places, and name them differently.
			l.CType, l.CForm = "", ""
		}
		// The form that a row of the model's own standard names stands as it is.
		if !inflected || l.CForm != "" && !l.IsBaseForm() {
			words, entries = append(words, l.word), append(entries, r.entry(l))
		}
	}
	return newDictionary(append(words, forms.words...), append(entries, forms.entries...))
}

// inModelTerms translates the tags and the reading of a row that follows another standard than the model's.
func (r *reader) inModelTerms(l listing) listing {
	// A table does not name its standard. One that was written for the default model serves the model of UniDic too.
	if l.Standard == "" && (r.Standard != mecab.UniDic || r.hasTags(mecab.Entry{POS: l.POS, Subpos: l.Subpos})) {
		if r.Standard == mecab.UniDic && r.Katakana {
			l.Reading = strings.Map(lexicon.Katakana, l.Reading)
		}
		return l
	}
	translated := l.Translate(l.word, r.Standard)
	if translated.Standard != l.Standard {
		if translated.POS == "形状詞" {
			l.word = strings.TrimSuffix(l.word, "だ")
		}
		kana := lexicon.Hiragana
		if r.Katakana {
			kana = lexicon.Katakana
		}
		translated.Reading = strings.Map(kana, translated.Reading)
	}
	l.Entry = translated
	return l
}

func (r *reader) entry(l listing) Entry {
	e := Entry{Lemma: l.Lemma, Reading: l.Reading, Normal: l.Normal}
	if l.POS+l.Subpos+l.CType+l.CForm == "" && l.others == nil {
		return e
	}
	e.Tag = make([]string, len(r.attributes))
	for i, name := range r.attributes {
		if at := slices.Index(usualOrder[1:5], name); at >= 0 {
			e.Tag[i] = [...]string{l.POS, l.Subpos, l.CType, l.CForm}[at]
		} else {
			e.Tag[i] = l.others[name]
		}
	}
	return e
}

// An inflector gathers the forms of listed verbs and adjectives.
type inflector struct {
	words   []string
	entries []Entry
	// done holds the lemmas so far, as a MeCab dictionary repeats one in the row of each form.
	done map[[2]string]bool
}

// add adds the forms of a row's word, and reports whether the model knows how it inflects.
func (f *inflector) add(lex *lexicon.Lexicon, paradigms lexicon.Paradigms, l listing) bool {
	// A row in the dictionary form may give another word as its lemma, to stand for it.
	base := l.word
	forms := paradigms.Inflect(l.POS, l.CType, base)
	if isStem := text.Normalize(l.Lemma) == base+"だ"; l.Lemma != "" && (len(forms) == 0 || !l.IsBaseForm() || isStem) {
		base = text.Normalize(l.Lemma)
		forms = paradigms.Inflect(l.POS, l.CType, base)
	} else if len(forms) == 0 && l.POS == "形容詞" {
		base += "だ"
		forms = paradigms.Inflect(l.POS, l.CType, base)
	}
	isForm := slices.ContainsFunc(forms, func(form lexicon.Form) bool { return spell(base, form) == l.word })
	if len(forms) == 0 || !isForm && l.Standard == "" {
		return false
	}
	// The reading of the stem serves every form.
	shared := sharedPrefix(l.word, base)
	stemReading, hasReading := strings.CutSuffix(strings.Map(lexicon.Hiragana, l.Reading), l.word[len(shared):])
	if f.done == nil {
		f.done = map[[2]string]bool{}
	}
	key := [2]string{base, l.CType}
	if f.done[key] {
		return true
	}
	f.done[key] = true
	first := len(f.words)
	for _, form := range forms {
		word := spell(base, form)
		// The bare stem of a verb is no word, and would cut into others.
		if word == "" || l.POS == "動詞" && strings.HasPrefix(lex.Value(form.Tag, "cform"), "語幹") {
			continue
		}
		if at := slices.Index(f.words[first:], word); at >= 0 {
			f.entries[first+at].Forms = append(f.entries[first+at].Forms, form.Tag)
			continue
		}
		e := Entry{Lemma: cmp.Or(l.Lemma, base), Normal: l.Normal, Forms: []int{form.Tag}}
		if hasReading && l.Reading != "" {
			e.Reading = strings.TrimSuffix(stemReading+base[len(shared):], form.LemmaEnding) + form.Ending
			if l.Reading != strings.Map(lexicon.Hiragana, l.Reading) {
				e.Reading = strings.Map(lexicon.Katakana, e.Reading)
			}
		}
		f.words, f.entries = append(f.words, word), append(f.entries, e)
	}
	return true
}

func spell(lemma string, form lexicon.Form) string {
	return strings.TrimSuffix(lemma, form.LemmaEnding) + form.Ending
}

func sharedPrefix(a, b string) string {
	for at, r := range a {
		if !strings.HasPrefix(b[at:], string(r)) {
			return a[:at]
		}
	}
	return a
}
