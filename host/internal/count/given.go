package count

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A Source yields documents, and then an error.
type Source interface {
	Next() (*sdk.Document, error)
}

// Given lets layers of the input be counted as they stand, whatever a pipeline makes of them.
// It is the pipeline's source, and each result then goes through Restore.
type Given struct {
	source   Source
	names    []string
	replaced map[string]bool

	mu      sync.Mutex
	brought map[*sdk.Document][]*sdk.Layer
}

// NewGiven returns a source that keeps the named layers, with those that count with them and those that their links point to.
func NewGiven(source Source, names []string) *Given {
	return &Given{source: source, names: names, brought: map[*sdk.Document][]*sdk.Layer{}, replaced: map[string]bool{}}
}

// Next returns the next document. One that lacks a named layer fails.
func (g *Given) Next() (*sdk.Document, error) {
	d, err := g.source.Next()
	if err != nil {
		return nil, err
	}
	for _, name := range g.names {
		if d.Layer(name) == nil {
			d.Fail(fmt.Errorf("--given names the layer %q, which the input lacks", name))
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.brought[d] = slices.Clone(d.Layers())
	return d, nil
}

// Restore gives a result back the layers to keep. Only one goroutine may call it.
func (g *Given) Restore(d *sdk.Document) {
	g.mu.Lock()
	brought := g.brought[d]
	delete(g.brought, d)
	g.mu.Unlock()
	kept := slices.Clone(g.names)
	for _, name := range g.names {
		kept = slices.AppendSeq(kept, maps.Values(layers.Schema(d.Layer(name).Spec()).Targets))
	}
	for _, l := range brought {
		switch made := d.Layer(l.Name()); {
		case made == l:
		case slices.Contains(kept, l.Name()) || slices.Contains(g.names, layers.Schema(l.Spec()).Count.With):
			nameAdded(l, made)
			d.SetLayer(l)
		default:
			g.replaced[l.Name()] = true
		}
	}
}

// Replaced reports whether some document brought a layer of that name, and the pipeline's was counted in its place.
func (g *Given) Replaced(layer string) bool { return g.replaced[layer] }

// nameAdded gives a span that someone added by its words alone the names that the pipeline counts the same span under.
func nameAdded(given, made *sdk.Layer) {
	by := layers.Schema(made.Spec()).Count.By
	if len(by) == 0 {
		return
	}
	a, isMade := made.Spec().Attribute(by[0])
	if own, ok := given.Spec().Attribute(by[0]); !isMade || ok && own != a {
		return
	}
	same := map[sdk.Range]sdk.Span{}
	for span := range made.All() {
		same[span.Range] = span
	}
	for span := range given.All() {
		switch twin, ok := same[span.Range]; {
		case !ok || len(Values(span, given, a.Name)) > 0:
		case a.Type == sdk.List:
			span.SetList(a.Name, twin.List(a.Name))
		case a.Type == sdk.String:
			span.SetString(a.Name, twin.String(a.Name))
		}
	}
}
