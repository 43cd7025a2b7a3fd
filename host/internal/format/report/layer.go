package report

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A Layer is a layer's spec as JSON, with its schema or the default one.
type Layer struct{ jsonl.Spec }

// Describe returns the Layer of a spec.
func Describe(spec sdk.LayerSpec) Layer {
	spec.Schema = layers.Schema(spec)
	return Layer{jsonl.NewSpec(spec)}
}

// widen adds the attributes and roles that only spec has, and reports whether there were any.
func (l *Layer) widen(spec sdk.LayerSpec) bool {
	before := len(l.Attributes) + len(l.Roles)
	for _, a := range jsonl.NewSpec(spec).Attributes {
		if !slices.ContainsFunc(l.Attributes, func(known jsonl.Attribute) bool { return known.Name == a.Name }) {
			l.Attributes = append(l.Attributes, a)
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
