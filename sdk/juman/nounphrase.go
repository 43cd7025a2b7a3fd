package juman

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// bare returns the end of a bunsetsu's noun, less the particles, copula and punctuation after it.
func (g *Grammar) bare(u Bunsetsu, head int) int {
	end := head + 1
	for t := end; t < u.End && g.POS[t] != "判定詞"; t++ {
		if g.nominal(t) || g.subpos[t] == "括弧終" || g.subpos[t] == "記号" && t == end && !g.is(t, "・", "：", ":") {
			end = t + 1
		}
	}
	return end
}

// lastWord returns a bunsetsu's last token that is no punctuation.
func (g *Grammar) lastWord(u Bunsetsu) int {
	t := u.End - 1
	for t > u.First && g.POS[t] == "特殊" {
		t--
	}
	return t
}

// joins reports whether a bunsetsu is a noun that is coordinated with its head.
func (g *Grammar) joins(u Bunsetsu) bool {
	if u.Head < 0 {
		return false
	}
	first := g.units[u.Head].First
	if !g.nominal(first) && g.POS[first] != "特殊" && g.POS[first] != "形容詞" {
		return false
	}
	last := g.lastWord(u)
	if u.Relation == "P" {
		return g.nominal(last) || g.POS[last] == "助詞" || g.POS[last] == "接続詞"
	}
	head := g.units[u.Head]
	for t := head.First; t < head.End; t++ {
		if Predicative(g.Tokens.At(t)) {
			return false // 花子と結婚した
		}
	}
	return g.is(last, "と", "や", "とか", "および", "及び", "または", "又は")
}

// modifies reports whether a bunsetsu describes the noun that is its head, and is no argument or clause of it as a predicate.
func (g *Grammar) modifies(u Bunsetsu, headIsPredicate bool) bool {
	if !headIsPredicate {
		return true
	}
	last := g.lastWord(u)
	form := g.cform[last]
	return g.is(last, "の") || g.POS[last] == "連体詞" || g.subpos[last] == "連体詞形態指示詞" || g.joins(u) ||
		strings.HasSuffix(form, "基本形") || strings.HasSuffix(form, "タ形") || strings.Contains(form, "連体形")
}

// NounPhrase returns the argument whose head word is token t, with its modifiers and
// the nouns coordinated with it, but never the predicate, which may be one of those modifiers.
// others are the head words of the predicate's other roles, which are not coordinated with it: 同僚と札幌へ行く.
func (g *Grammar) NounPhrase(t, predicate int, others ...int) sdk.Range {
	// apart reports whether a bunsetsu ends in a と that is a case, as it or its head is another argument.
	apart := func(u Bunsetsu, unit int) bool {
		return g.is(g.lastWord(u), "と") && slices.ContainsFunc(others, func(other int) bool { return g.units[unit].First <= other && other < g.units[unit].End })
	}
	at, own := UnitOf(g.units, t), UnitOf(g.units, predicate)
	if at == own {
		first, end := t, t+1
		for first > g.units[at].First && g.nominal(first-1) && first-1 != predicate && t-first < maxPhraseBunsetsu {
			first--
		}
		for end < g.units[at].End && strings.HasPrefix(g.subpos[end], "名詞性") {
			end++
		}
		return sdk.Range{Start: g.Ranges[first].Start, End: g.Ranges[end-1].End}
	}
	top := at
	for u := g.units[top]; u.Head > top && u.Head-at < maxPhraseBunsetsu && (own < at || own > u.Head) && g.joins(u) && !apart(u, u.Head); u = g.units[top] {
		top, t = u.Head, HeadWord(g.POS, g.units[u.Head].First, g.units[u.Head].End)
	}
	isPredicate := false
	for i := t; i < g.units[top].End; i++ {
		isPredicate = isPredicate || Predicative(g.Tokens.At(i))
	}
	// A subtree lies to the left of its head. It joins the phrase when all of it has been seen.
	first, i := top, top-1
	for ; i >= 0 && i != own && top-i <= maxPhraseBunsetsu && g.units[i].Head > i && g.units[i].Head <= top; i-- {
		if g.units[i].Head == top {
			if first = i + 1; !g.modifies(g.units[i], isPredicate) || i < at && apart(g.units[i], i) {
				break
			}
		}
	}
	if i < 0 || g.units[i].Head <= i || g.units[i].Head > top || i == own && g.units[i].Head == top {
		first = i + 1
	}
	return g.balanced(g.units[min(first, at)].First, g.bare(g.units[top], t))
}

// balanced returns the tokens' range, less brackets at its ends that have no partner inside.
func (g *Grammar) balanced(first, end int) sdk.Range {
	depth := 0
	for t := first; t < end; t++ {
		depth += map[string]int{"括弧始": 1, "括弧終": -1}[g.subpos[t]]
	}
	for ; depth > 0 && end-first > 1 && g.subpos[first] == "括弧始"; depth-- {
		first++
	}
	for ; depth < 0 && end-first > 1 && g.subpos[end-1] == "括弧終"; depth++ {
		end--
	}
	return sdk.Range{Start: g.Ranges[first].Start, End: g.Ranges[end-1].End}
}
