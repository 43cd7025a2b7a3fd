package config

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Test is a text, and spans that must or must not come of it.
type Test struct {
	Place          Place
	Text           string
	Expect, Reject []Pattern
}

// A Pattern describes spans of a layer by any of their text, attributes and links.
type Pattern struct {
	Place Place
	Layer Value
	// Attributes may include "text". Links pairs a role with the text that it points to.
	Attributes, Links []Setting
}

func readTest(r *reader, n *yaml.Node) Test {
	t := Test{Place: r.place(n)}
	var text Value
	before := len(*r.mistakes)
	r.fields(n, "a test", map[string]field{
		"text":   r.scalar(&text),
		"expect": r.patterns(&t.Expect),
		"reject": r.patterns(&t.Reject),
	}, "text")
	if len(t.Expect)+len(t.Reject) == 0 && len(*r.mistakes) == before {
		r.add(n, "a test needs a span under expect or reject, or it could never fail")
	}
	t.Text = text.Text
	return t
}

// patterns reads a mapping from layers to lists of patterns. A pattern that is a plain value is a span's text.
func (r *reader) patterns(to *[]Pattern) field {
	return func(n *yaml.Node, what string) {
		r.entries(n, what, func(layer Value, list *yaml.Node) {
			for _, item := range items(list) {
				p := Pattern{Place: r.place(item), Layer: layer}
				read := func(key Value, value *yaml.Node) {
					if key.Text == "links" {
						r.settings(&p.Links)(value, "links")
					} else if v, ok := r.value(value, key.Text); ok {
						p.Attributes = append(p.Attributes, Setting{key, v})
					}
				}
				if resolve(item).Kind == yaml.ScalarNode {
					read(Value{Text: "text", Place: p.Place}, item)
				} else {
					r.entries(item, "a span", read)
				}
				*to = append(*to, p)
			}
		})
	}
}

// Check notes what the pattern names that the layers do not have: a rejection of that could never fail.
func (p Pattern) Check(layers []sdk.LayerSpec, mistakes *Mistakes) {
	var names []string
	for _, l := range layers {
		names = append(names, l.Name)
	}
	at := slices.Index(names, p.Layer.Text)
	if at < 0 {
		mistakes.Add(p.Layer.Place, "%s", Unknown("layer", p.Layer.Text, names))
		return
	}
	attributes := []string{"text"}
	for _, a := range layers[at].Attributes {
		attributes = append(attributes, a.Name)
	}
	check := func(kind string, settings []Setting, known []string) {
		for _, s := range settings {
			if !slices.Contains(known, s.Key.Text) {
				mistakes.Add(s.Key.Place, "%s", Unknown(kind, s.Key.Text, known))
			}
		}
	}
	check("attribute", p.Attributes, attributes)
	check("link role", p.Links, layers[at].Roles)
}

// Matches reports whether the document has a span that fits the pattern.
func (p Pattern) Matches(d *sdk.Document) bool {
	layer := d.Layer(p.Layer.Text)
	for span := range layer.All() {
		lacksAttribute := func(s Setting) bool { return !hasAttribute(layer.Spec(), span, s.Key.Text, s.Value.Text) }
		lacksLink := func(s Setting) bool {
			return !slices.ContainsFunc(span.Links(), func(l sdk.Link) bool {
				return l.Role == s.Key.Text && d.Text[l.Start:l.End] == s.Value.Text
			})
		}
		if !slices.ContainsFunc(p.Attributes, lacksAttribute) && !slices.ContainsFunc(p.Links, lacksLink) {
			return true
		}
	}
	return false
}

func hasAttribute(spec sdk.LayerSpec, span sdk.Span, name, want string) bool {
	if name == "text" {
		return span.Text() == want
	}
	switch attribute, _ := spec.Attribute(name); attribute.Type {
	case sdk.List:
		return slices.Contains(span.List(name), want)
	case sdk.Number:
		got, ok := span.Number(name)
		number, err := strconv.ParseFloat(want, 64)
		return ok && err == nil && got == number
	case sdk.Bool:
		got, _ := span.Bool(name)
		truth, err := strconv.ParseBool(want)
		return err == nil && got == truth
	}
	return span.String(name) == want
}
