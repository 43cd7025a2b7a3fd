package sdk

import (
	"errors"
	"fmt"
	"slices"
)

// A Type is the type of an attribute.
type Type uint8

// The types of attributes.
const (
	String Type = iota
	Number
	Bool
	List // of strings
)

func (t Type) String() string {
	switch t {
	case String:
		return "string"
	case Number:
		return "number"
	case Bool:
		return "bool"
	case List:
		return "list of strings"
	}
	return fmt.Sprintf("Type(%d)", uint8(t))
}

// An Attribute is a typed column of a layer. Any span may lack it.
type Attribute struct {
	Name string
	Type Type
}

// A LayerSpec says what a layer holds.
type LayerSpec struct {
	Name string
	// Standard names the conventions of the layer's spans and tags, such as "juman".
	// Empty means unknown in a layer that is made, and any in a layer that is needed.
	Standard   string
	Attributes []Attribute
	// Roles lists the roles that the layer's links may have.
	Roles []string
	// Schema says what the layer means. It may be nil; package layers then gives the host a default.
	Schema *Schema
}

// Attribute returns the attribute of that name.
func (s LayerSpec) Attribute(name string) (Attribute, bool) {
	for _, a := range s.Attributes {
		if a.Name == name {
			return a, true
		}
	}
	return Attribute{}, false
}

// Validate reports a name that is empty, repeated, or taken by a field of the JSON document, and a schema that does not fit.
func (s LayerSpec) Validate() error {
	switch s.Name {
	case "":
		return errors.New("a layer has no name")
	case "id", "text", "meta", "error":
		return fmt.Errorf("%q is a field of every document, so it cannot name a layer", s.Name)
	}
	for i, a := range s.Attributes {
		switch {
		case a.Name == "":
			return fmt.Errorf("layer %q has an attribute with no name", s.Name)
		case slices.Contains([]string{"start", "end", "text", "links"}, a.Name):
			return fmt.Errorf("layer %q: %q is a field of every span, so it cannot name an attribute", s.Name, a.Name)
		case a.Type > List:
			return fmt.Errorf("layer %q: attribute %q has no known type", s.Name, a.Name)
		case slices.ContainsFunc(s.Attributes[:i], func(b Attribute) bool { return b.Name == a.Name }):
			return fmt.Errorf("layer %q declares attribute %q twice", s.Name, a.Name)
		}
	}
	if s.Schema != nil {
		return s.Schema.validate(s)
	}
	return nil
}

// Covers reports the first attribute or role of other that s does not declare.
func (s LayerSpec) Covers(other LayerSpec) error {
	for _, a := range other.Attributes {
		declared, ok := s.Attribute(a.Name)
		if !ok {
			return fmt.Errorf("layer %q has no attribute %q", s.Name, a.Name)
		}
		if declared.Type != a.Type {
			return fmt.Errorf("attribute %q of layer %q is a %s, not a %s", a.Name, s.Name, declared.Type, a.Type)
		}
	}
	for _, role := range other.Roles {
		if !slices.Contains(s.Roles, role) {
			return fmt.Errorf("layer %q has no link role %q", s.Name, role)
		}
	}
	return nil
}
