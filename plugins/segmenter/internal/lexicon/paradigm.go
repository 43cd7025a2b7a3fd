package lexicon

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Paradigms says how the model's verbs and adjectives inflect, as its dictionary and corpus show.
type Paradigms struct {
	// Forms lists those of each conjugation type, the commonest first.
	Forms map[string][]Form `json:"forms"`
	// Types lists, for a part of speech and the last one or two kana of a lemma, its conjugation types, the commonest first.
	Types map[string][]string `json:"types"`
}

// A Form is made by putting one ending in the place of the lemma's.
type Form struct {
	Tag         int    `json:"tag"`
	LemmaEnding string `json:"from,omitempty"`
	Ending      string `json:"to,omitempty"`
}

// Paradigms returns the model's. A model of version 1 has none.
func (l *Lexicon) Paradigms() (p Paradigms, err error) {
	if len(l.paradigms) > 0 {
		err = json.Unmarshal(l.paradigms, &p)
	}
	return p, err
}

// endingKeys returns the keys of Types for a lemma, the most telling first. A kanji or a katakana before the last kana is a dot.
func endingKeys(pos, lemma string) []string {
	chars := []rune(lemma)
	last := len(chars) - 1
	if last < 1 || text.TypeOf(chars[last]) != text.Hiragana {
		return nil
	}
	if text.TypeOf(chars[last-1]) != text.Hiragana {
		chars[last-1] = '.'
	}
	return []string{pos + " " + string(chars[last-1:]), pos + " " + string(chars[last])}
}

// Inflect returns the forms of a lemma, or none if no word of its part of speech ends as it does.
// The conjugation type may be the model's own, another dictionary's, or empty.
func (p Paradigms) Inflect(pos, ctype, lemma string) []Form {
	// Only a verb in -iru or -eru can have a stem that ends in a vowel, so any other goes as those with a kanji before る do.
	keys := endingKeys(pos, lemma)
	if keys != nil && strings.HasSuffix(lemma, "る") && !strings.ContainsAny(keys[0][len(pos):], "いきぎしじちぢにひびぴみりえけげせぜてでねへべぺめれ") {
		keys = slices.Insert(keys, 1, pos+" .る")
	}
	var types []string
	for _, key := range keys {
		types = append(types, p.Types[key]...)
	}
	if len(types) == 0 {
		return nil
	}
	if _, known := p.Forms[ctype]; !known {
		// All standards agree on the one thing that an ending leaves open: 着る or 切る.
		group := conjugationGroup(ctype)
		ctype = types[max(0, slices.IndexFunc(types, func(t string) bool { return group != 0 && conjugationGroup(t) == group }))]
	}
	return slices.DeleteFunc(slices.Clone(p.Forms[ctype]), func(f Form) bool { return !strings.HasSuffix(lemma, f.LemmaEnding) })
}

// conjugationGroup returns 1 for the verbs whose stem ends in a vowel, 5 for those with a consonant, and 0 for any other type.
func conjugationGroup(ctype string) int {
	switch {
	case strings.Contains(ctype, "一段"), strings.HasPrefix(ctype, "母音"):
		return 1
	case strings.HasPrefix(ctype, "五段"), strings.HasPrefix(ctype, "子音"):
		return 5
	}
	return 0
}

// learnParadigms returns the JSON of the Paradigms. A form is kept if a good share of its type's words have it.
func (b *builder) learnParadigms() []byte {
	words, seen, endings := map[Form]int{}, map[int]int{}, map[string]map[string]int{}
	value := func(tag int, column string) string { return valueOf(b.columns, b.tags[tag], column) }
	for _, w := range b.words {
		for _, o := range w.options {
			pos, ctype := value(o.tag, "pos"), value(o.tag, "ctype")
			if w.key[0] == ' ' || pos != "動詞" && pos != "形容詞" || ctype == "" || strings.HasPrefix(ctype, "文語") {
				continue
			}
			form := Form{Tag: o.tag}
			if o.lemma != "" {
				replaced, with := o.lemma.Parts()
				chars := []rune(w.key)
				form.LemmaEnding, form.Ending = with, string(chars[len(chars)-replaced:])
			} else {
				for _, key := range endingKeys(pos, w.key) {
					if endings[key] == nil {
						endings[key] = map[string]int{}
					}
					endings[key][ctype]++
				}
			}
			words[form]++
			seen[o.tag] += o.seen.without(noFold)
		}
	}
	most := map[string]int{}
	for form, count := range words {
		ctype := value(form.Tag, "ctype")
		most[ctype] = max(most[ctype], count)
	}
	p := Paradigms{map[string][]Form{}, map[string][]string{}}
	for _, form := range slices.SortedFunc(maps.Keys(words), func(x, y Form) int {
		return cmp.Or(seen[y.Tag]-seen[x.Tag], x.Tag-y.Tag, strings.Compare(x.Ending, y.Ending), strings.Compare(x.LemmaEnding, y.LemmaEnding))
	}) {
		if ctype := value(form.Tag, "ctype"); 3*words[form] > most[ctype] {
			p.Forms[ctype] = append(p.Forms[ctype], form)
		}
	}
	for key, counts := range endings {
		p.Types[key] = slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
	}
	encoded, _ := json.Marshal(p) // only strings and numbers
	return encoded
}
