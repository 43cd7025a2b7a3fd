package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Tags holds the string attributes of a word.
type Tags struct {
	POS, Subpos, CType, CForm, Lemma, Reading, Normal string
	// others holds the rest, as names and values that each end with a NUL.
	others string
}

var usualAttributes = []string{"pos", "subpos", "ctype", "cform", "lemma", "reading", "normal"}

// SortAttributes puts the usual attributes in their usual order, and any others after them.
func SortAttributes(names []string) {
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(uint(slices.Index(usualAttributes, a)), uint(slices.Index(usualAttributes, b))), strings.Compare(a, b))
	})
}

// Value returns an attribute, or "". It holds no NUL.
func (t *Tags) Value(name string) string {
	if i := slices.Index(usualAttributes, name); i >= 0 {
		return [...]string{t.POS, t.Subpos, t.CType, t.CForm, t.Lemma, t.Reading, t.Normal}[i]
	}
	for rest := t.others; rest != ""; {
		var key, value string
		key, rest, _ = strings.Cut(rest, "\x00")
		if value, rest, _ = strings.Cut(rest, "\x00"); key == name {
			return value
		}
	}
	return ""
}

func (r *reader) tagsOf(token sdk.Span) *Tags {
	value := func(name string) string { return strings.ReplaceAll(token.String(name), "\x00", "") }
	t := Tags{value("pos"), value("subpos"), value("ctype"), value("cform"), value("lemma"), value("reading"), value("normal"), ""}
	for _, name := range r.Attributes {
		if !slices.Contains(usualAttributes, name) && value(name) != "" {
			t.others += name + "\x00" + value(name) + "\x00"
		}
	}
	shared := r.tags[t]
	if shared == nil {
		shared = new(t)
		r.tags[t] = shared
	}
	return shared
}
