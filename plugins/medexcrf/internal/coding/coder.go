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

type scratch struct {
	text.Normalized
	words []terms.Word
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (c *Coder) cut(s *scratch, name string) []terms.Word {
	s.Set(name)
	s.words = c.Terms.Cut(s.words[:0], s.Runes, s.Types)
	return s.words
}

// Code sets the attributes of the findings of a text.
func (c *Coder) Code(note string, findings *sdk.Layer) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for span := range findings.All() {
		names := c.split(s, span.Text())
		if names == nil {
			setWhole(span, c.name(s, span.Text(), note[:span.Start]))
			continue
		}
		var all []string
		lists := make([]string, 4*len(names))
		concepts, codes, standard, matches := lists[:len(names):len(names)], lists[len(names):2*len(names):2*len(names)], lists[2*len(names):3*len(names):3*len(names)], lists[3*len(names):]
		for i, name := range names {
			one := c.name(s, name, "")
			concepts[i], codes[i], standard[i], matches[i] = strings.Join(one.concepts, conceptSeparator), one.Code, one.Name, one.Match
			all = append(all, slices.DeleteFunc(one.concepts, func(name string) bool { return slices.Contains(all, name) })...)
		}
		// The dictionary's word on a whole mention stands, though it still counts under the concepts of each name.
		if c.Dictionary != nil && c.Dictionary.Has(span.Text()) {
			setWhole(span, coded{all, c.Dictionary.Lookup(span.Text(), "")})
			continue
		}
		span.SetList("concepts", all).SetList("names", names).SetList("name_concepts", concepts)
		if slices.Max(codes) != "" {
			span.SetList("icd10s", codes).SetList("standard_names", standard).SetList("matches", matches)
		}
	}
}

func setWhole(span sdk.Span, name coded) {
	span.SetList("concepts", name.concepts).SetString("icd10", name.Code).SetString("standard_name", name.Name).SetString("match", name.Match)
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
	result := coded{concepts: match.Concepts}
	if match.Code != "" {
		if result.Result = (icd.Result{Code: match.Code, Name: match.Concepts[0], Match: matchBuiltin}); match.OwnCode {
			result.Match = matchConcepts
		}
	}
	c.Corrections.apply(name, &result)
	if c.Dictionary == nil {
		return result
	}
	listed := c.Dictionary.Lookup(name, term)
	isNear := listed.Code == "" && !listed.Uncoded || listed.Match == icd.Approximate
	switch {
	case !isNear:
		if result.Result = listed; !match.Known && listed.Code != "" && !strings.ContainsAny(listed.Name, ",，;") {
			result.concepts = c.Concepts.Lookup(listed.Name, "", nil).Concepts
		}
	case match.Exact && !match.OwnCode && c.Dictionary.Has(match.Concepts[0]):
		if result.Result = c.Dictionary.Lookup(match.Concepts[0], ""); result.Code != "" {
			result.Match = "synonym"
		}
	case result.Code == "":
		result.Result = listed
	}
	return result
}

// siteReach is how many bytes before a mention its site may start.
const siteReach = 48

// site returns the part of the body that ends a text, but for particles and adverbs: the 腹部 of 腹部に強い.
func (c *Coder) site(s *scratch, before string) string {
	from := max(0, len(before)-siteReach)
	for from < len(before) && !utf8.RuneStart(before[from]) {
		from++
	}
	words := c.cut(s, before[from:])
	for i, w := range slices.Backward(words) {
		switch w.Class {
		case terms.Site:
			return string(s.Runes[w.Start:w.End])
		case terms.Particle, terms.Of, terms.Degree, terms.Place, terms.Class(text.Hiragana), terms.Class(text.Katakana):
			if i >= len(words)-5 {
				continue
			}
		}
		break
	}
	return ""
}
