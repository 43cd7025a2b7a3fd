package sdk

import (
	"math"
	"slices"
)

// A Span is a handle on one row of a layer. Its getters report an attribute that
// the layer lacks as absent. Its setters return the span, so that calls chain; they
// add an attribute or role that is new to the layer, and panic with a [Misuse] when
// the attribute has another type.
type Span struct {
	Range
	layer *Layer
	index int
}

// Index returns the span's place in its layer.
func (s Span) Index() int { return s.index }

// Text returns the text that the span covers.
func (s Span) Text() string { return s.layer.text[s.Start:s.End] }

// String returns a string attribute, or "" when it is absent.
func (s Span) String(name string) string {
	at, ok := s.layer.offset(name, String)
	if !ok {
		return ""
	}
	if t, rows := s.layer.Table(); t != nil {
		return t.Row(int(rows[s.index]))[at/len(rows)]
	}
	return s.layer.strings[at+s.index]
}

// Number returns a number attribute, and whether the span has it.
func (s Span) Number(name string) (value float64, ok bool) {
	at, ok := s.layer.offset(name, Number)
	if !ok || math.IsNaN(s.layer.numbers[at+s.index]) {
		return 0, false
	}
	return s.layer.numbers[at+s.index], true
}

// Bool returns a bool attribute, and whether the span has it.
func (s Span) Bool(name string) (value, ok bool) {
	number, ok := s.Number(name)
	return number != 0, ok
}

// List returns a list attribute, or nil when it is absent.
func (s Span) List(name string) []string {
	if at, ok := s.layer.offset(name, List); ok {
		return s.layer.lists[at+s.index]
	}
	return nil
}

// Links returns the span's links in the order they were added.
func (s Span) Links() []Link {
	if s.layer.links == nil {
		return nil
	}
	return s.layer.links[s.index]
}

// SetString sets a string attribute; "" makes it absent.
func (s Span) SetString(name, value string) Span {
	at := s.layer.declare(name, String)
	s.layer.strings[at+s.index] = value
	return s
}

// SetNumber sets a number attribute; NaN makes it absent.
func (s Span) SetNumber(name string, value float64) Span {
	at := s.layer.declare(name, Number)
	s.layer.numbers[at+s.index] = value
	return s
}

// SetBool sets a bool attribute.
func (s Span) SetBool(name string, value bool) Span {
	at := s.layer.declare(name, Bool)
	s.layer.numbers[at+s.index] = 0
	if value {
		s.layer.numbers[at+s.index] = 1
	}
	return s
}

// SetList sets a list attribute, and keeps the slice; nil makes it absent.
func (s Span) SetList(name string, values []string) Span {
	at := s.layer.declare(name, List)
	s.layer.lists[at+s.index] = values
	return s
}

// AddLink appends a link.
func (s Span) AddLink(link Link) Span {
	l := s.layer
	if l.links == nil {
		l.links = make([][]Link, cap(l.ranges))
	}
	if !slices.Contains(l.spec.Roles, link.Role) {
		l.spec.Roles = append(slices.Clip(l.spec.Roles), link.Role)
	}
	l.links[s.index] = append(l.links[s.index], link)
	return s
}
