package host

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A step that needs a layer and also makes it extends that layer. It cannot know which attributes
// earlier steps gave the spans, so it declares only its own, and the host keeps the others.

func (s *step) extends(layer string) bool {
	return indexOf(s.Needs, layer) >= 0 && indexOf(s.Makes, layer) >= 0
}

// extendedSpec returns the spec that a step makes, with the attributes of the earlier one first.
func extendedSpec(earlier, made sdk.LayerSpec) sdk.LayerSpec {
	attributes := slices.Clone(earlier.Attributes)
	for _, a := range made.Attributes {
		if at := slices.IndexFunc(attributes, func(b sdk.Attribute) bool { return b.Name == a.Name }); at >= 0 {
			attributes[at] = a
		} else {
			attributes = append(attributes, a)
		}
	}
	if made.Attributes = attributes; made.Standard == "" {
		made.Standard = earlier.Standard
	}
	return made
}

// extendSpecs adds to what each step makes the attributes that it keeps of earlier steps.
func (p *Pipeline) extendSpecs() {
	latest := map[string]sdk.LayerSpec{}
	for _, s := range p.steps {
		if s.skipped {
			continue
		}
		s.declared, s.Makes = s.Makes, slices.Clone(s.Makes)
		for i, spec := range s.declared {
			if s.extends(spec.Name) {
				s.Makes[i] = extendedSpec(latest[spec.Name], spec)
			}
			latest[spec.Name] = s.Makes[i]
		}
	}
}

// holdLayers notes the layers that the step extends. Once it has run, restore gives their attributes back to the documents.
func (s *step) holdLayers(docs []*sdk.Document) (restore func()) {
	type held struct {
		doc      *sdk.Document
		earlier  *sdk.Layer
		declared sdk.LayerSpec
	}
	var layers []held
	for _, spec := range s.declared {
		for i := 0; i < len(docs) && s.extends(spec.Name); i++ {
			layers = append(layers, held{docs[i], docs[i].Layer(spec.Name), spec})
		}
	}
	return func() {
		for _, h := range layers {
			made := h.doc.Layer(h.declared.Name)
			if h.doc.Error == "" && slices.Equal(made.Ranges(), h.earlier.Ranges()) {
				extend(h.doc, h.earlier, made, h.declared)
			}
		}
	}
}

func extend(doc *sdk.Document, earlier, made *sdk.Layer, declared sdk.LayerSpec) {
	layer := doc.NewLayer(extendedSpec(earlier.Spec(), declared))
	layer.Extend(made.Ranges())
	for _, a := range layer.Spec().Attributes {
		from := earlier
		if _, own := declared.Attribute(a.Name); own {
			from = made
		}
		switch a.Type {
		case sdk.String:
			copy(layer.Strings(a.Name), from.Strings(a.Name))
		case sdk.List:
			copy(layer.Lists(a.Name), from.Lists(a.Name))
		default:
			copy(layer.Numbers(a.Name), from.Numbers(a.Name))
		}
	}
	for span := range made.All() {
		for _, link := range span.Links() {
			layer.At(span.Index()).AddLink(link)
		}
	}
}
