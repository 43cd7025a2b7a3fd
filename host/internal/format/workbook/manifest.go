// Package workbook writes documents as a workbook that people can correct, and reads it back.
//
// It has a sheet for each layer, laid out by package tables, a sheet of the notes' whole texts,
// and a hidden sheet with a manifest that says what the others hold.
package workbook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// version is that of the workbook's format. Format 1 had no manifest.
const version = 2

// A manifest lets a workbook be read with none of the plugins that made its layers.
type manifest struct {
	Version int    `json:"format"`
	Offsets string `json:"offsets"`
	// Notes names the sheets of the notes, which are several only past Excel's limit of rows.
	Notes []string `json:"notes"`
	// Layers are in the documents' order.
	Layers []*layerEntry `json:"layers"`
}

type layerEntry struct {
	jsonl.Spec
	Sheets []string       `json:"sheets"`
	Fields []tables.Field `json:"fields"`
}

var errManifest = errors.New(`the hidden sheet "kaiseki" has been changed; copy your sheets' rows into a workbook that kaiseki has just written`)

func parseManifest(content string) (*manifest, error) {
	m := new(manifest)
	err := json.Unmarshal([]byte(content), m)
	if m.Version > version {
		return nil, fmt.Errorf("the workbook is of format %d, and this kaiseki reads up to %d; upgrade it", m.Version, version)
	}
	if err != nil || len(m.Notes) == 0 || len(m.Layers) > jsonl.MaxNames || slices.ContainsFunc(m.Layers, func(e *layerEntry) bool {
		return e == nil || len(e.Sheets) == 0 || len(e.Attributes) > jsonl.MaxNames || e.LayerSpec().Validate() != nil || slices.ContainsFunc(e.Fields, func(f tables.Field) bool {
			return f.Kind == tables.AttributeField && sdk.LayerSpec{Name: e.Name, Attributes: []sdk.Attribute{{Name: f.Name}}}.Validate() != nil
		})
	}) {
		return nil, errManifest
	}
	return m, nil
}

// firstManifest describes a workbook of format 1, which could give back only the layer "findings".
func firstManifest() *manifest {
	schema := *layers.Findings
	schema.Open = []string{"subject", "time"}
	spec := sdk.LayerSpec{Name: "findings", Schema: &schema}
	for _, name := range []string{"certainty", "subject", "time", "section", "cue", "score", "icd10", "standard_name", "match"} {
		spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: name, Type: map[string]sdk.Type{"score": sdk.Number}[name]})
	}
	for _, name := range []string{"names", "icd10s", "standard_names", "matches"} {
		spec.Attributes = append(spec.Attributes, sdk.Attribute{Name: name, Type: sdk.List})
	}
	return &manifest{Version: 1, Notes: []string{"notes"}, Layers: []*layerEntry{{jsonl.NewSpec(spec), []string{spec.Name}, tables.Fields(spec)}}}
}
