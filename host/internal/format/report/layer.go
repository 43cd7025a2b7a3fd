package report

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A Layer is a layer's spec as JSON, with its schema or the default one.
type Layer struct {
	Name       string      `json:"name"`
	Attributes []attribute `json:"attributes"`
	Roles      []string    `json:"roles"`
	Schema     *sdk.Schema `json:"schema"`
}

type attribute struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

var typeNames = []string{sdk.String: "string", sdk.Number: "number", sdk.Bool: "bool", sdk.List: "list"}

// Describe returns the Layer of a spec.
func Describe(spec sdk.LayerSpec) Layer {
	l := Layer{Name: spec.Name, Attributes: []attribute{}, Roles: []string{}, Schema: layers.Schema(spec)}
	l.widen(spec)
	return l
}

// Spec returns the spec that the layer describes. An attribute of no known type fails the spec's Validate.
func (l Layer) Spec() sdk.LayerSpec {
	spec := sdk.LayerSpec{Name: l.Name, Roles: l.Roles, Schema: l.Schema}
	for _, a := range l.Attributes {
		spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: a.Name, Type: sdk.Type(slices.Index(typeNames, a.Type))})
	}
	return spec
}

// widen adds the attributes and roles that only spec has, and reports whether there were any.
func (l *Layer) widen(spec sdk.LayerSpec) bool {
	before := len(l.Attributes) + len(l.Roles)
	for _, a := range spec.Attributes {
		if !slices.ContainsFunc(l.Attributes, func(known attribute) bool { return known.Name == a.Name }) {
			l.Attributes = append(l.Attributes, attribute{a.Name, typeNames[a.Type]})
		}
	}
	for _, role := range spec.Roles {
		if !slices.Contains(l.Roles, role) {
			l.Roles = append(l.Roles, role)
		}
	}
	// A default schema takes its label from the attributes, which an empty layer of a file may have lacked.
	if l.Schema.Label == "" {
		l.Schema = layers.Schema(spec)
	}
	return len(l.Attributes)+len(l.Roles) > before
}
