package segmenter

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/userdict"
)

func (a *annotator) readUserDictionary(path, encoding string) (err error) {
	set := userdict.TagSet{Standard: a.tokens.Standard, Has: func(string, string) bool { return false }}
	if lex := a.lexicon; lex != nil {
		known := map[[2]string]bool{}
		for _, tag := range lex.Tags {
			for i, name := range lex.Columns {
				known[[2]string{name, tag[i]}] = tag[i] != ""
			}
		}
		set.Attributes, set.Has = lex.Columns, func(attribute, value string) bool { return known[[2]string{attribute, value}] }
	}
	a.user, err = userdict.Read(path, encoding, set)
	return err
}

func (a *annotator) isOrdinary(word []rune) bool {
	return a.lexicon != nil && a.lexicon.IsOrdinary(word)
}

// applyEntries gives the sentence's listed words the attributes of their entries, in rows of their own.
func (a *annotator) applyEntries(s tagger.Sentence, rows *tagger.Rows, chosen []uint32) {
	for i, word := range s.Words {
		if word.Listed {
			r := s.Text.Range(word.Start, word.End)
			result := rows.Results[chosen[i]]
			a.override(&result, s.Original[r.Start:r.End], a.user.Find(s.Text.Runes[word.Start:word.End]))
			chosen[i] = rows.Add(result)
		}
	}
}

// override gives a word the attributes of its entry. The tagger's other tags stand only if it agrees with the entry's.
func (a *annotator) override(result *tagger.Result, word string, entry userdict.Entry) {
	columns := a.lexicon.Columns
	if slices.ContainsFunc(columns, func(name string) bool {
		value, given := entry[name]
		return given && value != result.Tag[slices.Index(columns, name)]
	}) {
		tag := make([]string, len(columns))
		for i, name := range columns {
			tag[i] = entry[name]
		}
		if tag[0] = cmp.Or(tag[0], result.Tag[0]); tag[0] != result.Tag[0] {
			result.Lemma = word
		}
		result.Tag = tag
	}
	result.Lemma, result.Reading = cmp.Or(entry["lemma"], result.Lemma), cmp.Or(entry["reading"], result.Reading)
}
