// Package coding gives findings their names, their concepts and their ICD-10 codes.
package coding

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/concept"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Coder is safe for concurrent use.
type Coder struct {
	Terms    *terms.List
	Concepts *concept.Table
	// Dictionary may be nil.
	Dictionary  *icd.Dictionary
	Corrections Corrections

	scratches sync.Pool
}

// Attributes lists those that Code sets.
var Attributes = []sdk.Attribute{
	{Name: "concepts", Type: sdk.List}, {Name: "icd10", Type: sdk.String}, {Name: "standard_name", Type: sdk.String}, {Name: "match", Type: sdk.String},
	{Name: "names", Type: sdk.List}, {Name: "name_concepts", Type: sdk.List},
	{Name: "icd10s", Type: sdk.List}, {Name: "standard_names", Type: sdk.List}, {Name: "matches", Type: sdk.List},
}

// The values of match for a code from the built-in table, from the user's table of concepts, and from a model's corrections.
const (
	matchBuiltin   = "builtin"
	matchConcepts  = "concepts"
	matchCorrected = "corrected"
)

// conceptSeparator stands between the concepts of one name in name_concepts.
const conceptSeparator = "; "

// A coded name has its concepts and, if it has a code, its standard name and how it was matched.
type coded struct {
	concepts []string
	icd.Result
}

// A result is all that a mention gets: its concepts and code, or else those of each of its names.
type result struct {
	whole coded
	names []string
	parts []coded
}

type scratch struct {
	text.Normalized
	words []terms.Word
	// known holds the results of recent mentions. A few hundred words make most of any ward's.
	known map[string]*result
	// usedSite says that a result depends on the words before its mention.
	usedSite bool
}

const mostKnown = 4096

func (c *Coder) cut(s *scratch, name string) []terms.Word {
	s.Set(name)
	s.words = c.Terms.Cut(s.words[:0], s.Runes, s.Types)
	return s.words
}

// Code sets the attributes of the findings of a text.
func (c *Coder) Code(note string, findings *sdk.Layer) {
	s, _ := c.scratches.Get().(*scratch)
	if s == nil || len(s.known) > mostKnown {
		s = &scratch{known: map[string]*result{}}
	}
	defer c.scratches.Put(s)
	for span := range findings.All() {
		r := s.known[span.Text()]
		if r == nil {
			mention := strings.Clone(span.Text())
			s.usedSite = false
			if r = c.mention(s, mention, note[:span.Start]); !s.usedSite && len(mention) <= siteReach {
				s.known[mention] = r
			}
		}
		r.set(span)
	}
}

// mention codes a mention, which stands after some text.
func (c *Coder) mention(s *scratch, mention, before string) *result {
	r := &result{names: c.split(s, mention)}
	if r.names == nil {
		r.whole = c.name(s, mention, before)
		return r
	}
	for _, name := range r.names {
		part := c.name(s, name, "")
		for _, concept := range part.concepts {
			if !slices.Contains(r.whole.concepts, concept) {
				r.whole.concepts = append(r.whole.concepts, concept)
			}
		}
		r.parts = append(r.parts, part)
	}
	// The dictionary's word on a whole mention stands, though it still counts under the concepts of each name.
	if c.Dictionary != nil && c.Dictionary.Has(mention) {
		r.whole.Result, r.names, r.parts = c.Dictionary.Lookup(mention, ""), nil, nil
	}
	return r
}

func (r *result) set(span sdk.Span) {
	span.SetList("concepts", slices.Clone(r.whole.concepts))
	span.SetString("icd10", r.whole.Code).SetString("standard_name", r.whole.Name).SetString("match", r.whole.Match)
	if r.names == nil {
		return
	}
	each := func(value func(coded) string) (values []string) {
		for _, part := range r.parts {
			values = append(values, value(part))
		}
		return values
	}
	span.SetList("names", slices.Clone(r.names))
	span.SetList("name_concepts", each(func(part coded) string { return strings.Join(part.concepts, conceptSeparator) }))
	if codes := each(func(part coded) string { return part.Code }); slices.Max(codes) != "" {
		span.SetList("icd10s", codes)
		span.SetList("standard_names", each(func(part coded) string { return part.Name }))
		span.SetList("matches", each(func(part coded) string { return part.Match }))
	}
}

// split returns the names of a mention that lists several or runs them together, or nil.
func (c *Coder) split(s *scratch, mention string) []string {
	parts := c.Terms.Split(mention, &s.Normalized, c.cut(s, mention))
	if parts == nil {
		parts = []string{mention}
	} else if c.Concepts.Has(mention) {
		return nil
	}
	var names []string
	for _, part := range parts {
		for _, length := range c.Concepts.SplitRunOn(part) {
			names, part = append(names, part[:length]), part[length:]
		}
		if part != "" {
			names = append(names, part)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

// name codes one name, which stands after some text.
func (c *Coder) name(s *scratch, name, before string) coded {
	var term string
	if words := c.cut(s, name); len(words) > 0 {
		term = c.Terms.Term(words[len(words)-1])
		if len(words) > 1 && words[0].Class != terms.Side && words[0].Class != terms.Degree {
			term = ""
		}
	}
	match := c.Concepts.Lookup(name, term, func() string { return c.site(s, before) })
	out := coded{concepts: match.Concepts}
	if match.Code != "" {
		if out.Result = (icd.Result{Code: match.Code, Name: match.Concepts[0], Match: matchBuiltin}); match.OwnCode {
			out.Match = matchConcepts
		}
	}
	c.Corrections.apply(name, &out)
	if c.Dictionary == nil {
		return out
	}
	listed := c.Dictionary.Lookup(name, term)
	isNear := listed.Code == "" && !listed.Uncoded || listed.Match == icd.Approximate
	switch {
	case !isNear:
		if out.Result = listed; !match.Known && listed.Code != "" && !strings.ContainsAny(listed.Name, ",，;") {
			out.concepts = c.Concepts.Lookup(listed.Name, "", nil).Concepts
		}
	case match.Exact && !match.OwnCode && c.Dictionary.Has(match.Concepts[0]):
		if out.Result = c.Dictionary.Lookup(match.Concepts[0], ""); out.Code != "" {
			out.Match = "synonym"
		}
	case out.Code == "":
		out.Result = listed
	}
	return out
}

// siteReach is how many bytes before a mention its site may start.
const siteReach = 48

var afterSite = []terms.Class{terms.Particle, terms.Of, terms.Degree, terms.Place, terms.Class(text.Hiragana), terms.Class(text.Katakana)}

// site returns the part of the body that ends a text, but for particles and adverbs: the 腹部 of 腹部に強い.
func (c *Coder) site(s *scratch, before string) string {
	s.usedSite = true
	from := max(0, len(before)-siteReach)
	for from < len(before) && !utf8.RuneStart(before[from]) {
		from++
	}
	words := c.cut(s, before[from:])
	for i, w := range slices.Backward(words) {
		if w.Class == terms.Site {
			return string(s.Runes[w.Start:w.End])
		}
		if i < len(words)-4 || !slices.Contains(afterSite, w.Class) {
			break
		}
	}
	return ""
}
