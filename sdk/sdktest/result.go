package sdktest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// sound makes every check of a single result.
func (m *subject) sound(s sample, doc *sdk.Document) error {
	if err := m.untouched(s, doc); err != nil || doc.Error != "" {
		return err
	}
	if err := m.declared(s, doc); err != nil {
		return err
	}
	return m.inBounds(s, doc)
}

func lists(specs []sdk.LayerSpec, name string) bool {
	return slices.ContainsFunc(specs, func(spec sdk.LayerSpec) bool { return spec.Name == name })
}

func (m *subject) untouched(s sample, doc *sdk.Document) error {
	if doc.Text != s.text {
		return errors.New("the document's Text changed; normalise a copy, and give offsets into the original")
	}
	for _, given := range s.document(m.needs).Layers() {
		name := given.Spec().Name
		if !lists(m.makes, name) && differLayers(given, doc.Layer(name)) != "" {
			return fmt.Errorf("the needed layer %q changed, and the host keeps only layers that are made; leave it alone, or list it among them", name)
		}
	}
	return nil
}

func (m *subject) declared(_ sample, doc *sdk.Document) error {
	for _, spec := range m.makes {
		layer := doc.Layer(spec.Name)
		if layer == nil {
			return fmt.Errorf("the document has no layer %q; call NewLayer for every document, even when nothing is found", spec.Name)
		}
		if err := spec.Covers(layer.Spec()); err != nil {
			return fmt.Errorf("%w in the spec that Layers returns; declare it there", err)
		}
	}
	for _, layer := range doc.Layers() {
		if name := layer.Spec().Name; !lists(m.makes, name) && !lists(m.needs, name) {
			return fmt.Errorf("layer %q is made but not declared; return its spec from Layers", name)
		}
	}
	return nil
}

func (m *subject) inBounds(_ sample, doc *sdk.Document) error {
	for _, spec := range m.makes {
		if err := doc.Layer(spec.Name).Validate(); err != nil {
			return fmt.Errorf("%w; give byte offsets into the document's own Text, and finite numbers", err)
		}
	}
	if lists(m.makes, "tokens") {
		return checkTokens(doc.Text, doc.Layer("tokens").Ranges())
	}
	return nil
}

func checkTokens(text string, tokens []sdk.Range) error {
	boundary := make([]bool, len(text)+1)
	boundary[0] = true
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		_, end := clusters.Positions()
		boundary[end] = true
	}
	end := 0
	for i, token := range tokens {
		switch {
		case token.Start == token.End:
			return fmt.Errorf("token %d is empty; leave it out", i)
		case token.Start < end:
			return fmt.Errorf("token %d starts before the last one ends; add tokens in order, without overlap", i)
		case !boundary[token.Start] || !boundary[token.End]:
			return fmt.Errorf("token %d (bytes %d to %d) cuts a grapheme cluster; keep a character with its combining marks and joiners", i, token.Start, token.End)
		case strings.TrimSpace(text[end:token.Start]) != "":
			return fmt.Errorf("bytes %d to %d are in no token; cover everything but white space", end, token.Start)
		}
		end = token.End
	}
	if strings.TrimSpace(text[end:]) != "" {
		return fmt.Errorf("the bytes from %d on are in no token; cover everything but white space", end)
	}
	return nil
}

// differ describes the first difference between two results for one text, or returns "".
func differ(want, got *sdk.Document) string {
	if want.Error != got.Error {
		return fmt.Sprintf("the error was %q and is now %q", want.Error, got.Error)
	}
	for _, layer := range want.Layers() {
		if difference := differLayers(layer, got.Layer(layer.Spec().Name)); difference != "" {
			return fmt.Sprintf("layer %q %s", layer.Spec().Name, difference)
		}
	}
	return ""
}

func differLayers(want, got *sdk.Layer) string {
	switch {
	case got == nil:
		return "is missing"
	case want.Len() != got.Len():
		return fmt.Sprintf("had %d spans and now has %d", want.Len(), got.Len())
	case !slices.Equal(want.Ranges(), got.Ranges()):
		return "has other spans, or the same in another order"
	}
	sameBits := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	for _, a := range slices.Concat(want.Spec().Attributes, got.Spec().Attributes) {
		if !slices.Equal(want.Strings(a.Name), got.Strings(a.Name)) ||
			!slices.EqualFunc(want.Numbers(a.Name), got.Numbers(a.Name), sameBits) ||
			!slices.EqualFunc(want.Lists(a.Name), got.Lists(a.Name), slices.Equal) {
			return fmt.Sprintf("differs in attribute %q (every bit of a number counts)", a.Name)
		}
	}
	for span := range want.All() {
		if !slices.Equal(span.Links(), got.At(span.Index()).Links()) {
			return fmt.Sprintf("differs in the links of span %d (every bit of a score counts)", span.Index())
		}
	}
	return ""
}
