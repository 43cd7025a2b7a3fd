package juman

import "strings"

// A Predicate is what the words around a predicate's head word say of it.
type Predicate struct {
	// Lemma is the whole predicate as a dictionary lists it: 飲む, 勉強する, 研究者だ.
	Lemma   string
	Negated bool
	// Voice is active, passive, causative or causative-passive.
	Voice string
}

// Predicate describes the predicate whose head word is a token.
func (g *Grammar) Predicate(head int) Predicate {
	lemma, rest := g.dictionaryForm(head)
	negated, voice := g.inflection(rest, g.chainEnd(head))
	return Predicate{lemma, negated, voice}
}

// dictionaryForm returns a predicate as a dictionary lists it (飲む, 勉強する, 研究者だ), and the first token after that.
func (g *Grammar) dictionaryForm(head int) (string, int) {
	u := g.units[UnitOf(g.units, head)]
	u.First, u.End = max(u.First, head-maxPhraseBunsetsu), min(u.End, head+maxPhraseBunsetsu)
	stem := func(t int) bool { return g.POS[t] == "動詞" && g.cform[t] == "基本連用形" }
	first, last := head, head
	for last+1 < u.End && (stem(last) && g.POS[last+1] == "動詞" || g.nominal(last) && g.nominal(last+1) && g.POS[last+1] != "接頭辞") {
		last++
	}
	next, verbal := last+1, false
	switch {
	case g.POS[last] == "動詞":
	case next < u.End && (g.is(next, "する", "できる", "出来る") && g.POS[last] != "形容詞" || g.POS[next] == "判定詞" && g.nominal(last) || g.subpos[next] == "形容詞性名詞接尾辞"):
		last, next = next, next+1
	case g.subpos[last] == "サ変名詞":
		verbal = true // as in 駆使。 and ご相談ください
	}
	// Of 本日開催する, only 開催する is the verb; of 東京大学だ, the whole is the predicate.
	compound := g.nominal(head) && !verbal && g.POS[last] != "動詞"
	for ; first > u.First; first-- {
		before := first - 1
		if prefix := g.POS[before] == "接頭辞"; prefix && !compound && g.is(before, "お", "ご", "御") ||
			!prefix && (!compound || !g.nominal(before)) && (!stem(before) || g.POS[first] != "動詞") {
			break
		}
	}
	if verbal {
		return g.span(first, next) + "する", next
	}
	return g.Text[g.Ranges[first].Start:g.Ranges[last].Start] + g.lemmaOf(last), next
}

// chainEnd returns the end of the auxiliaries after a predicate. Those of 高くはない and 学生ではない reach into the next bunsetsu.
func (g *Grammar) chainEnd(head int) int {
	i := UnitOf(g.units, head)
	end := g.units[i].End
	if i+1 == len(g.units) || g.SentenceOf(end) != g.SentenceOf(head) || !g.is(end, "ない", "無い", "ある") {
		return end
	}
	last := end - 1
	if last > head && g.is(last, "は", "も") {
		last--
	}
	if strings.Contains(g.cform[last], "連用") && g.POS[last] != "動詞" && (last < end-1 || !g.is(end, "ある")) {
		return g.units[i+1].End
	}
	return end
}

// inflection reads the auxiliaries from first up to end.
func (g *Grammar) inflection(first, end int) (negated bool, voice string) {
	causative, passive := false, false
	for t := first; t < end; t++ {
		switch {
		case g.is(t, "せる", "させる", "しめる") && g.POS[t] == "接尾辞":
			causative = true
		case g.is(t, "れる", "られる") && g.POS[t] == "接尾辞":
			passive = true
		case g.is(t, "ない", "無い", "ぬ", "まい") && g.POS[t] != "名詞":
			if g.obliges(t, end) {
				t = end
			} else {
				negated = !negated
			}
		case g.is(t, "かも", "しか", "違い", "ちがい") || g.is(t, "か") && g.is(t+1, "も") || g.is(t, "に") && g.is(t+1, "すぎる", "過ぎる", "違いない"):
			t = end // the ない of かもしれない and its like denies nothing
		}
	}
	switch {
	case causative && passive:
		return negated, "causative-passive"
	case causative:
		return negated, "causative"
	case passive:
		return negated, "passive"
	}
	return negated, "active"
}

// obliges reports whether the negation at t starts なければならない, なくてはいけない, ざるを得ない or their like.
func (g *Grammar) obliges(t, end int) bool {
	next := t + 1
	if g.is(next, "は", "と", "を") {
		next++
	} else if !strings.Contains(g.cform[t], "条件") && !strings.Contains(g.cform[t], "チャ") {
		return false
	}
	return next <= end && g.is(next, "なる", "いける", "いく", "得る", "える", "うる") && (g.is(next+1, "ない", "ぬ") || g.is(next+1, "ます") && g.is(next+2, "ぬ"))
}
