// Package layers holds the schemas of the layers that kaiseki's plugins and formats have in common,
// and gives a schema to a layer that has none.
//
// A plugin that makes one of these layers may declare its schema, or a copy with its model's own values.
// One that declares nothing gets the same, by the layer's name.
package layers

import (
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var common = map[string]*sdk.Schema{
	"sentences":    Sentences,
	"tokens":       Tokens,
	"phrases":      Phrases,
	"predicates":   Predicates,
	"entities":     Entities,
	"findings":     Findings,
	"drugs":        Drugs,
	"measurements": Measurements,
}

// Schema returns a layer's schema, which is never nil: the one that the spec has, or that of the common layer of
// its name. Any other layer is taken for labelled spans, whose label is the attribute "label" or else the first string.
func Schema(spec sdk.LayerSpec) *sdk.Schema {
	if spec.Schema != nil {
		return spec.Schema
	}
	schema, ok := common[spec.Name]
	switch {
	case !ok:
		return &sdk.Schema{Label: likelyLabel(spec), Evidence: []string{"score"}}
	case schema == Tokens && slices.Contains(spec.Roles, "head"):
		return ParsedTokens
	case schema.Kind == sdk.Spans && !has(spec, schema.Label) && likelyLabel(spec) != "":
		relabelled := *schema
		relabelled.Label = likelyLabel(spec)
		return &relabelled
	}
	return schema
}

// Names returns those of the common layers, sorted.
func Names() []string { return slices.Sorted(maps.Keys(common)) }

// Complete returns the spec with its [Schema].
func Complete(spec sdk.LayerSpec) sdk.LayerSpec {
	spec.Schema = Schema(spec)
	return spec
}

func has(spec sdk.LayerSpec, attribute string) bool {
	_, ok := spec.Attribute(attribute)
	return ok
}

func likelyLabel(spec sdk.LayerSpec) string {
	label := ""
	for _, a := range spec.Attributes {
		if a.Type == sdk.String && (label == "" || a.Name == "label") {
			label = a.Name
		}
	}
	return label
}

// WithValues returns a copy of a schema in which an attribute takes the given values, such as a model's labels,
// and any others that people type.
func WithValues(schema *sdk.Schema, attribute string, values []string) *sdk.Schema {
	changed := *schema
	changed.Open = append(slices.Clip(schema.Open), attribute)
	changed.Values = map[string][]string{attribute: values}
	for name, kept := range schema.Values {
		if name != attribute {
			changed.Values[name] = kept
		}
	}
	return &changed
}

type (
	values = map[string][]string
	titles = map[string]map[string]string
)
