// Package triples writes a row for each predicate, with its arguments as noun phrases.
package triples

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// maxPhraseBunsetsu bounds a noun phrase, so that a row stays short whatever the parse.
const maxPhraseBunsetsu = 30

// Write writes the table of predicates.
func Write(out *stream.Output) (stream.Encoder, error) {
	w, err := tables.ChooseRowWriter(out, "triples", tables.NewTSV(out), ".tsv")
	if err != nil {
		return stream.Encoder{}, err
	}
	var meta tables.MetaColumns
	var offsets offset.Runes
	own := []string{"predicate", "negated", "voice", "ga", "wo", "ni", "sentence", "start", "end", "extra", "error"}
	t := &tables.DocTable{Decides: func(*sdk.Document) bool { return true }}
	t.Begin = func(first []*sdk.Document) error {
		meta = tables.NewMetaColumns(first)
		w.Row(meta.Header(own...))
		return nil
	}
	t.Rows = func(d *sdk.Document) error {
		front, extra := meta.Cells(d)
		back := []tables.Cell{tables.ExtraCell(extra), tables.TextCell(d.Error)}
		if d.Error != "" {
			w.Row(slices.Concat(front, make([]tables.Cell, len(own)-len(back)), back))
			return nil
		}
		g, err := newGrammar(d)
		if err != nil {
			return err
		}
		offsets = offsets.Of(d.Text)
		sentences := tables.NewContexts(d)
		for predicate := range d.Layer("predicates").All() {
			place := []tables.Cell{tables.TextCell(sentences.Around(predicate.Range, tables.SentenceReach)), tables.IntCell(offsets[predicate.Start]), tables.IntCell(offsets[predicate.End])}
			w.Row(slices.Concat(front, g.triple(predicate), place, back))
			out.Spill()
		}
		return nil
	}
	return t.Encoder(w), nil
}

// A grammar reads predicates and noun phrases off JUMAN's tags and the bunsetsu.
type grammar struct {
	*treebank.Syntax
	subpos, cform, lemma []string
	units                []treebank.Bunsetsu // of the whole document
}

func newGrammar(d *sdk.Document) (*grammar, error) {
	s, err := treebank.NewSyntax(d)
	if err != nil {
		return nil, err
	}
	g := &grammar{Syntax: s, subpos: s.Tokens.Strings("subpos"), cform: s.Tokens.Strings("cform"), lemma: s.Tokens.Strings("lemma")}
	for _, sentence := range s.Sentences {
		units, before := s.Bunsetsu(sentence), len(g.units)
		if units == nil {
			for t := sentence.First; t < sentence.End; t++ {
				units = append(units, treebank.Bunsetsu{First: t, End: t + 1, Head: -1})
			}
		}
		for _, u := range units {
			if u.Head >= 0 {
				u.Head += before
			}
			g.units = append(g.units, u)
		}
	}
	return g, nil
}

// triple returns the cells from predicate to ni.
func (g *grammar) triple(predicate sdk.Span) []tables.Cell {
	cells := tables.TextCells(predicate.Text(), "false", "active", "", "", "")
	head, known := g.TokenAt(predicate.Range)
	if known {
		form, rest := g.dictionaryForm(head)
		negated, voice := g.inflection(rest, g.chainEnd(head))
		cells[0].Text, cells[1].Text, cells[2].Text = form, strconv.FormatBool(negated), voice
	}
	for i, role := range corpus.PredicateSpec.Roles {
		var phrases []sdk.Range
		for _, link := range predicate.Links() {
			if link.Role != role {
				continue
			}
			if t, ok := g.TokenAt(link.Range); ok && known {
				link.Range = g.nounPhrase(t, head)
			}
			phrases = append(phrases, link.Range)
		}
		slices.SortFunc(phrases, func(a, b sdk.Range) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
		var texts []string
		end := 0
		for _, r := range phrases {
			if r.End > end && !slices.Contains(texts, g.Text[r.Start:r.End]) {
				texts, end = append(texts, g.Text[r.Start:r.End]), r.End
			}
		}
		cells[3+i].Text = strings.Join(texts, display.ListSeparator)
	}
	return cells
}

func (g *grammar) lemmaOf(t int) string { return cmp.Or(g.lemma[t], g.Surface(t)) }

func (g *grammar) is(t int, lemmas ...string) bool {
	return t >= 0 && t < len(g.Ranges) && slices.Contains(lemmas, g.lemmaOf(t))
}

func (g *grammar) nominal(t int) bool {
	return g.POS[t] == "名詞" || g.POS[t] == "未定義語" || g.POS[t] == "接頭辞" || strings.HasPrefix(g.subpos[t], "名詞")
}

func (g *grammar) span(first, end int) string {
	return g.Text[g.Ranges[first].Start:g.Ranges[end-1].End]
}

// dictionaryForm returns a predicate as a dictionary lists it (飲む, 勉強する, 研究者だ), and the first token after that.
func (g *grammar) dictionaryForm(head int) (string, int) {
	u := g.units[treebank.UnitOf(g.units, head)]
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
func (g *grammar) chainEnd(head int) int {
	i := treebank.UnitOf(g.units, head)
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
func (g *grammar) inflection(first, end int) (negated bool, voice string) {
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
func (g *grammar) obliges(t, end int) bool {
	next := t + 1
	if g.is(next, "は", "と", "を") {
		next++
	} else if !strings.Contains(g.cform[t], "条件") && !strings.Contains(g.cform[t], "チャ") {
		return false
	}
	return next <= end && g.is(next, "なる", "いける", "いく", "得る", "える", "うる") && (g.is(next+1, "ない", "ぬ") || g.is(next+1, "ます") && g.is(next+2, "ぬ"))
}

// bare returns the end of a bunsetsu's noun, less the particles, copula and punctuation after it.
func (g *grammar) bare(u treebank.Bunsetsu, head int) int {
	end := head + 1
	for t := end; t < u.End && g.POS[t] != "判定詞"; t++ {
		if g.nominal(t) || g.subpos[t] == "括弧終" || g.subpos[t] == "記号" && t == end && !g.is(t, "・", "：", ":") {
			end = t + 1
		}
	}
	return end
}

// lastWord returns a bunsetsu's last token that is no punctuation.
func (g *grammar) lastWord(u treebank.Bunsetsu) int {
	t := u.End - 1
	for t > u.First && g.POS[t] == "特殊" {
		t--
	}
	return t
}

// joins reports whether a bunsetsu is a noun that is coordinated with its head.
func (g *grammar) joins(u treebank.Bunsetsu) bool {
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
		if treebank.Predicative(g.Tokens.At(t)) {
			return false // 花子と結婚した
		}
	}
	return g.is(last, "と", "や", "とか", "および", "及び", "または", "又は")
}

// modifies reports whether a bunsetsu describes the noun that is its head, and is no argument or clause of it as a predicate.
func (g *grammar) modifies(u treebank.Bunsetsu, headIsPredicate bool) bool {
	if !headIsPredicate {
		return true
	}
	last := g.lastWord(u)
	form := g.cform[last]
	return g.is(last, "の") || g.POS[last] == "連体詞" || g.subpos[last] == "連体詞形態指示詞" || g.joins(u) ||
		strings.HasSuffix(form, "基本形") || strings.HasSuffix(form, "タ形") || strings.Contains(form, "連体形")
}

// nounPhrase returns the argument whose head word is token t, with its modifiers and
// the nouns coordinated with it, but never the predicate, which may be one of those modifiers.
func (g *grammar) nounPhrase(t, predicate int) sdk.Range {
	at, own := treebank.UnitOf(g.units, t), treebank.UnitOf(g.units, predicate)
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
	for u := g.units[top]; u.Head > top && u.Head-at < maxPhraseBunsetsu && (own < at || own > u.Head) && g.joins(u); u = g.units[top] {
		top, t = u.Head, treebank.HeadWord(g.POS, g.units[u.Head].First, g.units[u.Head].End)
	}
	isPredicate := false
	for i := t; i < g.units[top].End; i++ {
		isPredicate = isPredicate || treebank.Predicative(g.Tokens.At(i))
	}
	// A subtree lies to the left of its head. It joins the phrase when all of it has been seen.
	first, i := top, top-1
	for ; i >= 0 && i != own && top-i <= maxPhraseBunsetsu && g.units[i].Head > i && g.units[i].Head <= top; i-- {
		if g.units[i].Head == top {
			if first = i + 1; !g.modifies(g.units[i], isPredicate) {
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
func (g *grammar) balanced(first, end int) sdk.Range {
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
