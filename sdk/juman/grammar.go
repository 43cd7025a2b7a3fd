package juman

import (
	"cmp"
	"slices"
	"strings"
)

// maxPhraseBunsetsu bounds a noun phrase, so that it stays short whatever the parse.
const maxPhraseBunsetsu = 30

// A Grammar reads predicates and noun phrases off JUMAN's tags and the bunsetsu.
type Grammar struct {
	*Syntax
	subpos, cform, lemma []string
	units                []Bunsetsu // of the whole document
}

// NewGrammar returns the grammar of a document. In a sentence without phrases, it tells the bunsetsu from the tags.
func NewGrammar(s *Syntax) *Grammar {
	g := &Grammar{Syntax: s, subpos: s.Tokens.Strings("subpos"), cform: s.Tokens.Strings("cform"), lemma: s.Tokens.Strings("lemma")}
	for _, sentence := range s.Sentences {
		units, before := s.Bunsetsu(sentence), len(g.units)
		if units == nil {
			units = g.guessBunsetsu(sentence)
		}
		for _, u := range units {
			if u.Head >= 0 {
				u.Head += before
			}
			g.units = append(g.units, u)
		}
	}
	return g
}

// guessBunsetsu starts a bunsetsu, with no head, at each content word or prefix that does not complete a compound.
func (g *Grammar) guessBunsetsu(s Sentence) (units []Bunsetsu) {
	for t := s.First; t < s.End; t++ {
		opens := headRank(g.POS[t]) == contentWord || g.POS[t] == "接頭辞" || g.subpos[t] == "括弧始"
		if t == s.First || opens && !g.leadsOn(t-1) {
			units = append(units, Bunsetsu{First: t, Head: -1})
		}
		units[len(units)-1].End = t + 1
	}
	return units
}

// leadsOn reports whether a token and the content word after it are in one bunsetsu.
func (g *Grammar) leadsOn(t int) bool {
	does := g.is(t+1, "する", "できる", "出来る") && (g.nominal(t) || g.POS[t] == "動詞" && g.formOf(t) == stem)
	return does || g.POS[t] == "接頭辞" || g.subpos[t] == "括弧始" || g.compoundsVerb(t) || g.nominal(t) && g.nominal(t+1)
}

func (g *Grammar) lemmaOf(t int) string { return cmp.Or(g.lemma[t], g.Surface(t)) }

func (g *Grammar) is(t int, lemmas ...string) bool {
	return t >= 0 && t < len(g.Ranges) && slices.Contains(lemmas, g.lemmaOf(t))
}

func (g *Grammar) nominal(t int) bool {
	return g.POS[t] == "名詞" || g.POS[t] == "未定義語" || g.POS[t] == "接頭辞" || strings.HasPrefix(g.subpos[t], "名詞")
}

func (g *Grammar) span(first, end int) string {
	return g.Text[g.Ranges[first].Start:g.Ranges[end-1].End]
}
