package juman

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// dictionaryForm returns a predicate as a dictionary lists it (飲む, 勉強する, 研究者だ), and the first token after that.
func (g *Grammar) dictionaryForm(head int) (string, int) {
	u := g.units[UnitOf(g.units, head)]
	u.First, u.End = max(u.First, head-maxPhraseBunsetsu), min(u.End, head+maxPhraseBunsetsu)
	first, last := head, head
	for last+1 < u.End && (g.compoundsVerb(last) || g.nominal(last) && g.nominal(last+1) && g.POS[last+1] != "接頭辞") {
		last++
	}
	next, verb := last+1, g.POS[last] == "動詞" || g.subpos[last] == "動詞性接尾辞"
	does := next < u.End && g.is(next, "する", "できる", "出来る", "いたす", "致す")
	if does && head > u.First && g.is(head-1, "お", "御") && g.subpos[last] != "サ変名詞" {
		// おすすめする and お願いする are no words without their prefix.
		return g.span(head-1, next) + g.lightVerb(next), next + 1
	}
	verbal := false
	switch {
	case verb:
	case does && g.POS[last] != "形容詞" || next < u.End && (g.POS[next] == "判定詞" && g.nominal(last) || g.subpos[next] == "形容詞性名詞接尾辞"):
		last, next, verb = next, next+1, does
	case g.subpos[last] == "サ変名詞":
		verbal = true // as in 駆使。 and ご相談ください
	}
	// Of 本日開催する, only 開催する is the verb; of 東京大学だ, the whole is the predicate.
	compound := g.nominal(head) && !verbal && (!verb || g.subpos[head] != "サ変名詞")
	for ; first > u.First; first-- {
		before := first - 1
		if prefix := g.POS[before] == "接頭辞"; prefix && !compound && g.is(before, "お", "ご", "御") ||
			!prefix && (!compound || !g.nominal(before)) && !g.compoundsVerb(before) {
			break
		}
	}
	switch before := g.Text[g.Ranges[first].Start:g.Ranges[last].Start]; {
	case verbal:
		return g.span(first, next) + "する", next
	case last > head:
		return before + g.lightVerb(last), next
	default:
		return before + g.lemmaOf(last), next
	}
}

// lightVerb returns a word's lemma, with する for its humble form.
func (g *Grammar) lightVerb(t int) string {
	if g.is(t, "いたす", "致す") {
		return "する"
	}
	return g.lemmaOf(t)
}

// compoundsVerb reports whether a token and the next are the parts of a compound verb, such as 話し合う or 追いかける.
func (g *Grammar) compoundsVerb(t int) bool {
	switch {
	case g.subpos[t+1] == "動詞性接尾辞":
		return g.POS[t] == "動詞" && g.formOf(t) == stem &&
			g.is(t+1, "かける", "掛ける", "かかる", "掛かる", "すぎる", "過ぎる", "そびれる", "あぐねる")
	case g.POS[t+1] != "動詞" ||
		g.is(t+1, "する", "できる", "出来る", "いたす", "致す", "くださる", "下さる", "なさる", "いただく", "頂く", "いただける", "頂ける", "申し上げる", "願う"):
		return false
	case g.subpos[t] == "普通名詞":
		// A tagger often takes the first verb for the noun that is spelt like it: 走り出す.
		kana, size := utf8.DecodeLastRuneInString(g.Surface(t))
		kanji, _ := utf8.DecodeLastRuneInString(g.Text[g.Ranges[t].Start : g.Ranges[t].End-size])
		return strings.ContainsRune("いきぎしちびみり", kana) && unicode.Is(unicode.Han, kanji) && !g.is(t+1, "ある", "なる")
	}
	return g.POS[t] == "動詞" && g.cform[t] == "基本連用形"
}
