package count

import (
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Any is the value of a [Filter] that lets every span through.
const Any = "*"

// A Filter says which mentions of a layer count.
type Filter struct {
	defaults      map[string][]string
	where, unless map[string][]string
}

// NewFilter returns the filter of a schema, in which the values that are chosen for an attribute replace the schema's own.
func NewFilter(schema *sdk.Schema, chosen map[string][]string) Filter {
	f := Filter{defaults: schema.Count.Where, where: map[string][]string{}, unless: maps.Clone(schema.Count.Unless)}
	maps.Copy(f.where, schema.Count.Where)
	for attribute, values := range chosen {
		f.where[attribute] = keys(values...)
		delete(f.unless, attribute)
		if slices.Contains(values, Any) {
			delete(f.where, attribute)
		}
	}
	return f
}

// Passes reports whether a mention counts.
func (f Filter) Passes(m Mention) bool {
	for attribute, wanted := range f.where {
		if !meet(f.Values(m, attribute), wanted) {
			return false
		}
	}
	for attribute, unwanted := range f.unless {
		if meet(Values(m.Span, m.Layer, attribute), unwanted) {
			return false
		}
	}
	return true
}

// Values returns a mention's values of an attribute. One that has none is taken to have those that count by default.
func (f Filter) Values(m Mention, attribute string) []string {
	if values := Values(m.Span, m.Layer, attribute); len(values) > 0 {
		return values
	}
	return f.defaults[attribute]
}

func meet(a, b []string) bool {
	return slices.ContainsFunc(a, func(value string) bool { return slices.Contains(b, value) })
}
