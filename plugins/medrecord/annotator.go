package medrecord

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/drug"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/measure"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

var measurementSpec = sdk.LayerSpec{
	Name: "measurements",
	Attributes: []sdk.Attribute{
		{Name: "name", Type: sdk.String}, {Name: "value", Type: sdk.Number}, {Name: "unit", Type: sdk.String}, {Name: "concepts", Type: sdk.List},
	},
	Schema: layers.Measurements,
}

type annotator struct {
	*model
	formulary           *formulary.Formulary
	drugSpec            sdk.LayerSpec
	fever, hypoglycemia float64
}

func newAnnotator(m *model, own []formulary.Product, options sdk.Values) (*annotator, error) {
	schema := *layers.Drugs
	schema.Values, schema.Targets = map[string][]string{"status": layers.Drugs.Values["status"]}, map[string]string{}
	for _, status := range m.drugs.Statuses() {
		if !slices.Contains(schema.Values["status"], status) {
			schema.Values["status"] = append(slices.Clip(schema.Values["status"]), status)
		}
	}
	for _, role := range m.drugs.Roles() {
		schema.Targets[role] = "findings"
	}
	a := &annotator{model: m, fever: feverOption.Get(options), hypoglycemia: hypoglycemiaOption.Get(options)}
	a.drugSpec = sdk.LayerSpec{
		Name: "drugs",
		Attributes: []sdk.Attribute{
			{Name: "generic", Type: sdk.List}, {Name: "status", Type: sdk.String}, {Name: "dose", Type: sdk.String}, {Name: "class", Type: sdk.String},
		},
		Roles: m.drugs.Roles(), Schema: &schema,
	}
	var err error
	a.formulary, err = formulary.New(m.entries, own)
	return a, err
}

func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) {
	return []sdk.LayerSpec{{Name: "findings"}}, []sdk.LayerSpec{a.drugSpec, measurementSpec}
}

func (a *annotator) Record() sdk.Record { return a.record }

var notes = sync.Pool{New: func() any { return new(note.Note) }}

func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	n := notes.Get().(*note.Note)
	defer notes.Put(n)
	for _, d := range docs {
		if err := ctx.Err(); err != nil {
			return err
		}
		n.Set(d.Text)
		a.addDrugs(d, n)
		a.addMeasurements(d, n)
	}
	return nil
}

func (a *annotator) addDrugs(d *sdk.Document, n *note.Note) {
	findings, originals := locateFindings(d, n)
	layer := d.NewLayer(a.drugSpec)
	for _, found := range a.drugs.Find(n, a.formulary, findings) {
		r := n.Original(found.Range)
		span := layer.Add(r.Start, r.End).SetList("generic", slices.Clone(found.Generic))
		span.SetString("status", found.Status).SetString("dose", found.Dose).SetString("class", found.Class)
		for _, link := range found.Links {
			span.AddLink(sdk.Link{Role: link.Role, Range: originals[link.Finding], Score: math.Round(100*link.Probability) / 100, Scored: true})
		}
	}
}

// inOrder returns those spans of a layer that left some character in the note, by their starts.
func inOrder(l *sdk.Layer, n *note.Note) []sdk.Span {
	spans := slices.DeleteFunc(slices.Collect(l.All()), func(s sdk.Span) bool { r := n.Locate(s.Range); return r.Start == r.End })
	slices.SortStableFunc(spans, func(a, b sdk.Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}

// locateFindings returns a document's findings at their places in the note, and where each is in the document.
func locateFindings(d *sdk.Document, n *note.Note) (findings []drug.Finding, originals []sdk.Range) {
	for _, f := range inOrder(d.Layer("findings"), n) {
		findings = append(findings, drug.Finding{
			Range: n.Locate(f.Range), Certainty: f.String("certainty"), Subject: f.String("subject"), Time: f.String("time"), Concepts: f.List("concepts"),
		})
		originals = append(originals, f.Range)
	}
	return findings, originals
}

func (a *annotator) addMeasurements(d *sdk.Document, n *note.Note) {
	layer := d.NewLayer(measurementSpec)
	for _, m := range measure.Find(n) {
		r := n.Original(m.Range)
		span := layer.Add(r.Start, r.End).SetString("name", m.Name).SetNumber("value", m.Value).SetString("unit", m.Unit)
		switch {
		case m.Name == measure.Temperature && m.Value >= a.fever:
			span.SetList("concepts", []string{"発熱"})
		case m.Name == measure.Glucose && m.Value < a.hypoglycemia:
			span.SetList("concepts", []string{"低血糖"})
		}
	}
}
