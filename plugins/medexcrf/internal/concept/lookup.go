package concept

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/spelling"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Match is what a table knows of a name.
type Match struct {
	// Concepts lists all that the name counts under, the most specific first. It is never empty.
	Concepts []string
	// Known says that one of them is in the table, and Exact that the name is a wording of the first.
	Known, Exact bool
	// Code is that of an Exact concept. A narrower name has none, since its own may lie in another chapter.
	Code string
	// OwnCode says that the code is from the user's table.
	OwnCode bool
}

// longestName is the most bytes of a name that is looked up at all.
const longestName = 200

// Lookup finds the concepts of a name. Term, if not empty, is the medical term for the everyday words that
// end it. Site, if not nil, returns the part of the body that the words before it name, or "".
func (t *Table) Lookup(name, term string, site func() string) Match {
	bare := spelling.DropAdverbs(text.Normalize(name))
	if len(name) > longestName {
		return Match{Concepts: []string{bare}}
	}
	whole := bare
	c, bare := t.findBare(whole)
	if c == nil {
		c = t.find(term)
	}
	if c != nil {
		// Only a concept with an ending is named for its sites, as 疼痛 is in 腹痛.
		if c.ending != "" && site != nil {
			if m := t.at(site(), c); m.Known {
				return m
			}
		}
		return c.exact()
	}
	for trimmed := bare; trimmed != ""; trimmed = trimAspect(trimmed) {
		if c, _ := t.findBare(trimmed); c != nil {
			return Match{Concepts: c.appendNames(nil), Known: true}
		}
		if c, rest := t.findEnd(trimmed); c != nil {
			return t.narrower(rest, c)
		}
	}
	// A name that the table lacks is its own concept, without its side or degree.
	return Match{Concepts: []string{cmp.Or(term, strings.ReplaceAll(whole[max(0, strings.Index(whole, bare)):], "の低下", "低下"))}}
}

func (c *concept) exact() Match {
	return Match{Concepts: c.appendNames(nil), Known: true, Exact: true, Code: c.code, OwnCode: c.ownCode}
}

// Has reports whether a name is a wording of some concept.
func (t *Table) Has(name string) bool {
	return len(name) <= longestName && t.find(text.Normalize(name)) != nil
}

// findBare returns the concept of a name that may have a side or a degree, and the name without them.
func (t *Table) findBare(name string) (*concept, string) {
	for {
		if c := cmp.Or(t.find(name), t.find(tighten(name))); c != nil {
			return c, name
		}
		shorter := spelling.TrimModifier(name)
		if shorter == name || shorter == "" {
			return nil, name
		}
		name = shorter
	}
}

// tighten writes 肝機能の低下 and 肝機能が低下 as 肝機能低下. It returns "" for a name with no such particle.
func tighten(name string) string {
	if i := strings.LastIndexAny(name, "のがもはに"); i > 0 {
		return name[:i] + name[i+len("の"):]
	}
	return ""
}

// find returns the concept that has a name as a wording, or nil.
func (t *Table) find(name string) *concept {
	if w := t.wordingOf(name); w.form != Ending {
		return w.concept
	}
	return nil
}

var number = regexp.MustCompile("[0-9]+")

// longestInflection is the most characters that may follow a stem.
const longestInflection = 7

func (t *Table) wordingOf(name string) wording {
	if name == "" {
		return wording{}
	}
	key := spelling.Fold(name)
	if w, ok := t.wordings[key]; ok {
		return w
	}
	// In a wording, 0 stands for any number.
	if strings.ContainsAny(key, "123456789") {
		if w, ok := t.wordings[number.ReplaceAllString(key, "0")]; ok {
			return w
		}
	}
	for range longestInflection + 1 {
		if w, ok := t.stems[key]; ok {
			return w
		}
		last, size := utf8.DecodeLastRuneInString(name)
		if text.TypeOf(last) != text.Hiragana || !strings.HasSuffix(key, name[len(name)-size:]) {
			break
		}
		name, key = name[:len(name)-size], key[:len(key)-size]
	}
	return wording{}
}

// findEnd returns the concept of the longest wording that ends a name, and what stands before that.
func (t *Table) findEnd(name string) (c *concept, rest string) {
	before := rune(0)
	for i, r := range name {
		// A word of letters or katakana does not start within a run of them, nor one of hiragana but after a particle.
		kind := text.TypeOf(r)
		starts := i > 0 && (kind == text.Kanji || kind != text.TypeOf(before) || strings.ContainsRune("のがもはにを", before))
		if before = r; !starts {
			continue
		}
		if w := t.wordingOf(name[i:]); w.concept != nil && w.form != Ambiguous {
			return w.concept, name[:i]
		}
	}
	return nil, ""
}

// narrower returns the match of a name that is a concept's wording with more words before it.
func (t *Table) narrower(rest string, c *concept) Match {
	rest = strings.TrimRight(rest, "のがもはにを ")
	// In お腹の鈍い痛み the site ends at the first particle.
	for _, site := range []string{rest, rest[:max(0, strings.IndexAny(rest, "のがに"))]} {
		if m := t.at(site, c); m.Known {
			return m
		}
	}
	var names []string
	if rest != "" && !strings.ContainsFunc(rest, func(r rune) bool { t := text.TypeOf(r); return t == text.Hiragana || t <= text.Space }) {
		names = []string{rest + cmp.Or(c.ending, c.name)}
	}
	return Match{Concepts: c.appendNames(names), Known: true}
}

// at returns the narrower concept that the table has for one at a site, as 腹痛 is for 疼痛 at お腹.
func (t *Table) at(site string, c *concept) Match {
	if site == "" {
		return Match{}
	}
	ending := cmp.Or(c.ending, c.name)
	for _, name := range []string{site + ending, site + "部" + ending, strings.TrimSuffix(site, "部") + ending, site + "が" + ending} {
		narrow, _ := t.findBare(name)
		exact := narrow != nil
		if !exact {
			narrow, _ = t.findEnd(name)
		}
		if narrow != nil && narrow != c && slices.Contains(narrow.appendNames(nil), c.name) {
			if exact {
				return narrow.exact()
			}
			return Match{Concepts: narrow.appendNames(nil), Known: true}
		}
	}
	return Match{}
}

// aspects may follow a name and leave it under the same concepts, though not with the same code.
var aspects = strings.Fields(`を疑う を疑わせる 状態 発作 形成 増強 軽減 改善 既往 歴 感 様 時 あり 部 痕 っぽい ぽい がち ぎみ 気味 する した して し の 性 て たり 感じ がする 著名`)

// trimAspect returns a name without its last aspect, or "" if it has none.
func trimAspect(name string) string {
	for _, aspect := range aspects {
		if rest, ok := strings.CutSuffix(name, aspect); ok {
			return rest
		}
	}
	return ""
}

// SplitRunOn returns the lengths in bytes of the wordings that a name runs together, as
// 嘔気嘔吐 does, or nil. A disease followed by what became of it, such as 肺癌転移, is one name.
func (t *Table) SplitRunOn(name string) []int {
	if utf8.RuneCountInString(name) < 4 || len(name) > longestName || t.Has(name) {
		return nil
	}
	isWhole := func(part string) bool {
		w := t.wordingOf(text.Normalize(part))
		return w.concept != nil && w.form == Whole && utf8.RuneCountInString(part) > 1
	}
	for i := range name {
		last, _ := utf8.DecodeLastRuneInString(name[:i])
		if i == 0 || strings.ContainsRune("癌腫瘍病症炎瘤ん", last) || !isWhole(name[:i]) {
			continue
		}
		if isWhole(name[i:]) {
			return []int{i, len(name) - i}
		}
		if rest := t.SplitRunOn(name[i:]); rest != nil {
			return append([]int{i}, rest...)
		}
		break
	}
	return nil
}
