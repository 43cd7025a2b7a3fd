package jsonl

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Spec is a layer's spec as JSON, as a workbook, the page and the Python package have it.
type Spec struct {
	Name       string      `json:"name"`
	Standard   string      `json:"standard,omitempty"`
	Attributes []Attribute `json:"attributes"`
	Roles      []string    `json:"roles"`
	Schema     *sdk.Schema `json:"schema,omitempty"`
}

// An Attribute is one of a Spec.
type Attribute struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

var typeNames = []string{sdk.String: "string", sdk.Number: "number", sdk.Bool: "bool", sdk.List: "list"}

// NewSpec returns the Spec of a layer. Its lists are its own, and never nil.
func NewSpec(spec sdk.LayerSpec) Spec {
	s := Spec{spec.Name, spec.Standard, []Attribute{}, append([]string{}, spec.Roles...), spec.Schema}
	for _, a := range spec.Attributes {
		s.Attributes = append(s.Attributes, Attribute{a.Name, typeNames[a.Type]})
	}
	return s
}

// LayerSpec returns the spec that s stands for. An attribute of no known type fails its Validate.
func (s Spec) LayerSpec() sdk.LayerSpec {
	spec := sdk.LayerSpec{Name: s.Name, Standard: s.Standard, Roles: append([]string(nil), s.Roles...), Schema: s.Schema}
	for _, a := range s.Attributes {
		spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: a.Name, Type: sdk.Type(slices.Index(typeNames, a.Type))})
	}
	return spec
}
