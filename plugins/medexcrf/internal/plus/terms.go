package plus

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/concept"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
)

// builtinTerms returns the built-in words, and after them the wordings of the concepts.
func builtinTerms() (*terms.List, error) {
	entries, err := terms.Builtin()
	if err != nil {
		return nil, err
	}
	rows, err := concept.BuiltinRows()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		for _, wording := range append([]string{row.Concept}, row.Wordings...) {
			spellings, form := concept.ParseWording(wording)
			class := [...]terms.Class{concept.Whole: terms.Finding, concept.Stem: terms.Stem, concept.Ambiguous: terms.Ambiguous, concept.Ending: terms.Head}[form]
			switch {
			case form != concept.Whole:
			case wording == row.Concept && slices.Contains(row.Wordings, "?"+wording):
				continue
			case len(spellings) > 1 || isPhrase(spellings[0]):
				class = terms.Complaint
			}
			for _, s := range spellings {
				entries = append(entries, terms.Entry{Word: s, Class: class})
				if other := inOtherKana(s); class == terms.Finding && other != s {
					entries = append(entries, terms.Entry{Word: other, Class: class})
				}
			}
		}
	}
	return terms.New(entries)
}

// inOtherKana writes in katakana the hiragana that a name starts with, as バネ指 does those of ばね指.
func inOtherKana(name string) string {
	runes, n := []rune(name), 0
	for ; n < len(runes) && 'ぁ' <= runes[n] && runes[n] <= 'ん'; n++ {
		runes[n] += 'ァ' - 'ぁ'
	}
	if n < 2 || len(runes) < 3 || runes[0] == 'オ' {
		return name
	}
	return string(runes)
}

// isPhrase reports whether a name ends as a verb or an adjective does.
func isPhrase(name string) bool {
	last, _ := utf8.DecodeLastRuneInString(name)
	return strings.ContainsRune("いくるたてだでうすむずっ", last) && !strings.HasSuffix(name, "めまい")
}
