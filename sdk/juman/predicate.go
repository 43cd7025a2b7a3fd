package juman

import (
	"strings"
	"unicode/utf8"
)

// The modalities: how a predicate is put forward.
const (
	Fact       = "fact"
	Possible   = "possible"
	Question   = "question"
	Condition  = "condition"
	Wish       = "wish"
	Request    = "request"
	Obligation = "obligation"
	Hearsay    = "hearsay"
)

// A Predicate is what the words around a predicate's head word say of it.
type Predicate struct {
	// Lemma is the whole predicate as a dictionary lists it: 飲む, 追いかける, 勉強する, 研究者だ.
	Lemma string
	// Negated goes by the meaning: 彼しか来ない, 来なければならない and 来るかもしれない are not negated.
	Negated bool
	// Voice is active, passive, causative or causative-passive.
	Voice    string
	Modality string
	// End is the token after the predicate's own words, which include the ない of 好きではない.
	// A word from the head up to there is no predicate of its own.
	End int
}

// maxEndingTokens bounds the words that are read after a predicate, so that time is linear whatever the tags.
const maxEndingTokens = 24

// Predicate describes the predicate whose head word is a token.
func (g *Grammar) Predicate(head int) Predicate {
	lemma, rest := g.dictionaryForm(head)
	r := endingReader{
		Grammar: g, p: Predicate{Lemma: lemma, Modality: Fact, End: rest},
		unitEnd: g.units[UnitOf(g.units, head)].End, sentence: g.Sentences[g.SentenceOf(head)],
	}
	r.read(rest)
	r.p.Voice = [2][2]string{{"active", "passive"}, {"causative", "causative-passive"}}[r.causative][r.passive]
	// しか with a negation means "only".
	if isNothing := lemma == "ない" || lemma == "無い"; (r.p.Negated || isNothing) && g.hasOnly(head) {
		if r.p.Negated = false; isNothing {
			r.p.Lemma = "ある"
		}
	}
	return r.p
}

// hasOnly reports whether a dependent of the predicate, or without a tree the bunsetsu before it, has しか.
func (g *Grammar) hasOnly(head int) bool {
	own := UnitOf(g.units, head)
	for i := own; i >= max(0, own-maxPhraseBunsetsu); i-- {
		u := g.units[i]
		if u.Head != own && i < own-1 || u.First < g.Sentences[g.SentenceOf(head)].First {
			continue
		}
		for t := min(u.End, head) - 1; t >= max(u.First, min(u.End, head)-3); t-- {
			if g.is(t, "しか") && g.POS[t] == "助詞" {
				return true
			}
		}
	}
	return false
}

func (g *Grammar) formOf(t int) form {
	switch f := g.cform[t]; {
	case strings.Contains(f, "条件") || strings.Contains(f, "チャ形"):
		return provisional
	case strings.HasSuffix(f, "テ形"):
		return gerund
	case strings.HasSuffix(f, "ジャ形"):
		return contracted
	case f == "基本連用形" && strings.HasSuffix(g.Surface(t), "く"):
		return adverbial
	case strings.HasSuffix(f, "基本形") || strings.HasSuffix(f, "タ形") || strings.HasSuffix(f, "連体形"):
		return plain
	}
	return stem
}

// An endingReader reads the words after a predicate, from the inside out.
type endingReader struct {
	*Grammar
	p        Predicate
	unitEnd  int
	sentence Sentence
	// causative and passive are 0 or 1.
	causative, passive int
	// negatedAt is the token after the last negation, and modal whether an ending with a modality has been read.
	negatedAt int
	modal     bool
}

func (r *endingReader) read(t int) {
	for limit := min(r.sentence.End, t+maxEndingTokens); ; {
		// A closing bracket does not part a quotation from its と.
		word := t - 1
		for t < limit && r.subpos[t] == "括弧終" {
			t++
		}
		if next, ok := r.readEnding(t, word); ok && next <= limit {
			t = next
			continue
		}
		r.readInflection(word, t)
		if t >= limit || !r.continues(t) {
			return
		}
		r.readWord(t)
		t++
	}
}

// continues reports whether a token still belongs to the predicate.
func (r *endingReader) continues(t int) bool {
	if r.subpos[t] == "読点" || r.subpos[t] == "句点" || r.subpos[t] == "格助詞" && !r.is(t, "に", "で") {
		return false
	}
	return t < r.unitEnd || r.isCasualNegation(t) || headRank(r.POS[t]) < contentWord && r.POS[t] != "接頭辞" && r.POS[t] != "特殊"
}

// readEnding takes the ending that starts at token t after a word, if any does, and returns the token after it.
func (r *endingReader) readEnding(t, word int) (next int, ok bool) {
	if t >= r.sentence.End {
		return 0, false
	}
	start, after := r.Ranges[t].Start, r.formOf(word)
	text := r.Text[start:r.sentence.Range.End]
	first, _ := utf8.DecodeRuneInString(text)
	for _, s := range spellingsByStart()[first] {
		if s.after&after == 0 || !strings.HasPrefix(text, s.text) || s.negation == cancels && r.negatedAt != word+1 {
			continue
		}
		for next = t; next < r.sentence.End && r.Ranges[next].Start < start+len(s.text); {
			next++
		}
		// Only a word that inflects may be matched by its start: も is not the start of もの, nor か of かも.
		whole := r.Ranges[next-1].End == start+len(s.text)
		if !whole && (s.final || s.text == "も" || r.cform[next-1] == "" && (next == t+1 || r.POS[next-1] == "助詞")) || s.final && !r.ends(next) {
			continue
		}
		if s.negation != keeps {
			r.negate(next)
		}
		if s.modality != "" {
			r.setModality(s.modality)
			r.modal = true
		}
		if s.negation == cancels || after != plain && (s.negation == flips || s.modality == Request || s.modality == Question) {
			r.p.End = next
		}
		return next, true
	}
	return 0, false
}

// ends reports whether the sentence, or a quotation, ends before token t.
func (r *endingReader) ends(t int) bool {
	return t >= r.sentence.End || r.POS[t] == "特殊" && r.subpos[t] != "読点" && r.subpos[t] != "括弧始" && !r.is(t, "？", "?")
}

func (r *endingReader) negate(next int) { r.p.Negated, r.negatedAt = !r.p.Negated, next }

// setModality lets the outer modality hold, unless it only softens the inner: 行きたいと思う, 来てくれますか.
func (r *endingReader) setModality(modality string) {
	softens := modality == Possible || modality == Hearsay || r.p.Modality == Request
	if r.p.Modality == Fact || !softens {
		r.p.Modality = modality
	}
}

// readInflection reads a word's own form, given that no ending starts at the next token t.
func (r *endingReader) readInflection(word, t int) {
	verb := r.POS[word] == "動詞" || r.subpos[word] == "動詞性接尾辞"
	final := r.ends(t) || r.is(t, "ね", "よ") && r.ends(t+1)
	switch f := r.cform[word]; {
	case r.formOf(word) == provisional && r.negatedAt == word+1 && final:
		r.negate(t) // 行かなきゃ。
		r.setModality(Obligation)
	case verb && f == "基本形" && !r.is(word, "ます", "ある", "いる", "できる", "れる", "られる") && r.is(t, "な") && (r.ends(t+1) || r.is(t+1, "よ")):
		r.negate(t + 1) // 行くな。, but not 行ったな。 or あるな。
		r.setModality(Request)
	case strings.Contains(f, "条件"):
		r.setModality(Condition)
	case strings.HasSuffix(f, "命令形") && !r.is(t, "ます"), r.formOf(word) == gerund && final && r.passive == 0 && (verb || r.is(word, "ぬ")):
		r.setModality(Request)
	case strings.HasSuffix(f, "意志形") && !r.is(t+1, "する"):
		r.setModality(Wish)
	case strings.Contains(f, "推量"):
		r.setModality(Possible)
	case r.is(t, "と") && strings.HasSuffix(f, "基本形") && t+1 < r.sentence.End && !r.modal && r.startsClause(t+1):
		r.setModality(Condition)
	}
}

// startsClause reports whether the word after a と starts what follows from it (押すと開く), and does not quote it (押すと言う).
func (r *endingReader) startsClause(t int) bool {
	if r.subpos[t] == "読点" {
		return true
	}
	quotes := r.subpos[t] == "サ変名詞" && r.is(t+1, "する") ||
		r.is(t, "いう", "言う", "いえる", "言える", "する", "なる", "みる", "見る", "決める", "感じる", "信じる", "知る", "分かる", "わかる", "答える", "書く", "呼ぶ", "認める", "説く")
	return headRank(r.POS[t]) == contentWord && !quotes
}

// readWord reads one word that starts no ending.
func (r *endingReader) readWord(t int) {
	suffix, after := r.POS[t] == "接尾辞" && !r.modal, r.formOf(t-1)
	switch {
	case suffix && r.is(t, "せる", "させる", "しめる", "さす"), suffix && r.is(t, "す") && r.is(t+1, "れる"):
		r.causative = 1
	case suffix && r.is(t, "れる", "られる"):
		r.passive = 1
	case r.is(t, "ない", "無い") && r.POS[t] != "名詞", r.is(t, "ぬ") && after != plain, r.is(t, "まい"), r.isCasualNegation(t):
		r.negate(t + 1)
	case r.is(t, "たい") && r.POS[t] == "接尾辞":
		r.setModality(Wish)
	case r.is(t, "か") && r.POS[t] == "助詞":
		r.setModality(Question)
	}
}

// isCasualNegation knows 使えねー, 行かへん and 知らんかった by their spelling, as the corpora give them no one tag.
func (r *endingReader) isCasualNegation(t int) bool {
	if !strings.HasSuffix(r.cform[t-1], "未然形") && (r.cform[t-1] != "基本連用形" || r.POS[t-1] == "形容詞") {
		return false
	}
	for _, spelling := range [...]string{"ねー", "ねえ", "ねぇ", "へん", "ひん", "んかっ"} {
		if strings.HasPrefix(r.Text[r.Ranges[t].Start:], spelling) {
			return true
		}
	}
	return false
}
