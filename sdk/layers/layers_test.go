package layers

import (
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestALayerThatSaysNothingGetsASchema(t *testing.T) {
	own := &sdk.Schema{Kind: sdk.Frames}
	attributes := func(names ...string) []sdk.Attribute {
		list := []sdk.Attribute{{Name: "score", Type: sdk.Number}}
		for _, name := range names {
			list = append(list, sdk.Attribute{Name: name})
		}
		return list
	}
	for _, c := range []struct {
		name  string
		spec  sdk.LayerSpec
		kind  sdk.Kind
		label string
	}{
		{"its own stands", sdk.LayerSpec{Name: "findings", Schema: own}, sdk.Frames, ""},
		{"a common layer with no spans", sdk.LayerSpec{Name: "findings"}, sdk.Spans, "certainty"},
		{"words", sdk.LayerSpec{Name: "tokens", Attributes: attributes("lemma")}, sdk.Partition, "pos"},
		{"words with heads", sdk.LayerSpec{Name: "tokens", Roles: []string{"head"}}, sdk.Tree, "deprel"},
		{"a common name with another label", sdk.LayerSpec{Name: "entities", Attributes: attributes("type")}, sdk.Spans, "type"},
		{"a stranger's first string", sdk.LayerSpec{Name: "dates", Attributes: attributes("era", "iso")}, sdk.Spans, "era"},
		{"a stranger's label", sdk.LayerSpec{Name: "dates", Attributes: attributes("iso", "label")}, sdk.Spans, "label"},
	} {
		if got := Schema(c.spec); got.Kind != c.kind || got.Label != c.label {
			t.Errorf("%s: got the kind %q and label %q, want %q and %q", c.name, got.Kind, got.Label, c.kind, c.label)
		}
	}
}

func TestWithValuesLeavesTheCommonSchemaAlone(t *testing.T) {
	changed := WithValues(Findings, "certainty", []string{"yes"})
	if !slices.Equal(changed.Values["certainty"], []string{"yes"}) || changed.Values["time"] == nil || Findings.Values["certainty"][0] != "positive" {
		t.Errorf("got %v, and the common values are %v", changed.Values, Findings.Values)
	}
}
