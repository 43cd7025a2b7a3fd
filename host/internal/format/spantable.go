package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// shownLayer returns the layer that a table or page shows: the one asked for, or
// findings, or the last that the pipeline makes or the documents have. It may have no name.
func (out *output) shownLayer(docs []*sdk.Document) (sdk.LayerSpec, error) {
	specs := slices.Clone(out.Makes)
	preferred, known := len(specs), len(specs) > 0
	for _, d := range docs {
		known = known || d.Error == ""
		for _, l := range d.Layers() {
			specs = append(specs, l.Spec())
		}
	}
	if preferred == 0 {
		preferred = len(specs)
	}
	shown := sdk.LayerSpec{Name: out.Layer}
	for _, spec := range specs[:preferred] {
		if out.Layer == "" && shown.Name != "findings" {
			shown.Name = spec.Name
		}
	}
	var names []string
	for _, spec := range specs {
		if !slices.Contains(names, spec.Name) {
			names = append(names, spec.Name)
		}
		if spec.Name != shown.Name {
			continue
		}
		for _, a := range spec.Attributes {
			if _, ok := shown.Attribute(a.Name); !ok {
				shown.Attributes = append(shown.Attributes, a)
			}
		}
		for _, role := range spec.Roles {
			if !slices.Contains(shown.Roles, role) {
				shown.Roles = append(shown.Roles, role)
			}
		}
	}
	if out.Layer != "" && known && len(docs) > 0 && !slices.Contains(names, out.Layer) {
		return shown, usagef("--layer: there is no layer %q; the layers are: %s", out.Layer, printable(strings.Join(names, ", ")))
	}
	return shown, nil
}

// A spanTable has a row for each span of one layer, and one for a document with none.
type spanTable struct {
	*output
	w rowWriter
	// note, if set, takes each whole document and returns its number, for a workbook that can be corrected.
	note func(d *sdk.Document, meta metaColumns) int

	meta     metaColumns
	spec     sdk.LayerSpec // the attributes and roles that have columns
	findings bool
	width    int
	offsets  runeOffsets
	cells    []cell
}

func writeSpanTable(newWriter func(*output) rowWriter) func(*output) (encoder, error) {
	return func(out *output) (encoder, error) { return (&spanTable{output: out, w: newWriter(out)}).encoder(), nil }
}

func (t *spanTable) encoder() encoder {
	return (&docTable{begin: t.begin, rows: t.rows, decides: t.decides}).encoder(t.w)
}

// decides reports whether d shows the columns. JSON tells nothing of a layer that is empty.
func (t *spanTable) decides(d *sdk.Document) bool {
	spec, err := t.shownLayer([]*sdk.Document{d})
	return len(t.Makes) > 0 || err != nil || spec.Name == "" || d.Layer(spec.Name).Len() > 0
}

func (t *spanTable) begin(first []*sdk.Document) error {
	spec, err := t.shownLayer(first)
	if err != nil {
		return err
	}
	t.meta, t.findings, t.spec = newMetaColumns(first), spec.Name == "findings", sdk.LayerSpec{Name: spec.Name, Roles: spec.Roles}
	own := []string{"text"}
	switch {
	case t.findings:
		t.spec.Attributes = stringAttributes(findingColumns...)
		own = slices.Concat(own, findingColumns, nameColumns)
	case spec.Name == "predicates" && len(spec.Roles) > 0 && predicateSpec.Covers(sdk.LayerSpec{Roles: spec.Roles}) == nil:
		t.spec.Roles = predicateSpec.Roles
	case spec.Name == "tokens" && len(t.Makes) == 0 && len(spec.Attributes) > 0:
		t.spec.Attributes = stringAttributes(mecabFeatures[:]...)
		own = append(own, mecabFeatures[:]...)
	}
	for _, a := range spec.Attributes {
		if !t.hasColumn(a.Name) {
			t.spec.Attributes, own = append(t.spec.Attributes, a), append(own, a.Name)
		}
	}
	if spec.Name != "" {
		own = slices.Concat(own, t.spec.Roles, []string{"sentence", "start", "end"})
	}
	if t.note != nil {
		own = append(own, "note_no", "part")
	}
	header := t.meta.header(append(own, "extra", "error")...)
	if book, ok := t.w.(*workbook); ok {
		book.name = spec.Name
	}
	t.width = len(header)
	t.w.row(header)
	return nil
}

func (t *spanTable) hasColumn(attribute string) bool {
	_, ok := t.spec.Attribute(attribute)
	return ok || t.findings && (slices.Contains(nameLists, attribute) || slices.Contains(nameColumns[1:], attribute))
}

func (t *spanTable) rows(d *sdk.Document) error {
	front, extra := t.meta.cells(d)
	number := 0
	if t.note != nil {
		number = t.note(d, t.meta)
	}
	finish := func(cells []cell, part string, extra []byte) {
		back := []cell{extraCell(extra), textCell(d.Error)}
		if t.note != nil {
			back = append([]cell{intCell(number), textCell(part)}, back...)
		}
		for len(cells)+len(back) < t.width {
			cells = append(cells, cell{})
		}
		cells = append(cells, back...)
		t.cells = cells
		t.w.row(t.cells)
		t.spill()
	}
	l := d.Layer(t.spec.Name)
	switch {
	case t.spec.Name == "":
		finish(append(front, textCell(d.Text)), "", extra)
		return nil
	case l.Len() == 0 || d.Error != "":
		finish(front, "", extra)
		return nil
	}
	t.offsets = t.offsets.of(d.Text)
	sentences := contexts{d.Text, sentenceRanges(d)}
	for span := range l.All() {
		names, sentence := []findingName{{}}, sentences.around(span.Range, sentenceReach)
		if t.findings {
			names = findingNames(span)
		}
		for i, name := range names {
			cells := t.appendValues(append(append(t.cells[:0], front...), textCell(span.Text())), d, l, span, name)
			part := ""
			if t.findings && len(span.List("names")) > 0 {
				part = fmt.Sprintf("%d of %d", i+1, len(names))
			}
			finish(append(cells, textCell(sentence), intCell(t.offsets[span.Start]), intCell(t.offsets[span.End])), part, t.appendExtra(extra, d, l, span))
		}
	}
	return nil
}

func (t *spanTable) appendValues(cells []cell, d *sdk.Document, l *sdk.Layer, span sdk.Span, name findingName) []cell {
	for i, column := range t.spec.Attributes {
		a, _ := l.Spec().Attribute(column.Name)
		c := textCell(attributeText(span, a))
		if a.Type == sdk.Number && c.text != "" {
			c.kind = table.Number
		}
		if cells = append(cells, c); t.findings && i == len(findingColumns)-1 {
			cells = append(cells, textCell(name.name), textCell(name.icd10), textCell(name.standardName), textCell(name.match))
		}
	}
	for _, role := range t.spec.Roles {
		cells = append(cells, textCell(linksText(d.Text, span, role, false)))
	}
	return cells
}

// appendExtra appends, as JSON members, what a span has and the table has no column for.
func (t *spanTable) appendExtra(extra []byte, d *sdk.Document, l *sdk.Layer, span sdk.Span) []byte {
	add := func(name, value string) {
		if value != "" {
			extra = appendField(append(extra, ','), sdk.Field{Name: name, Value: value})
		}
	}
	for _, a := range l.Spec().Attributes {
		if !t.hasColumn(a.Name) {
			add(a.Name, attributeText(span, a))
		}
	}
	for _, role := range l.Spec().Roles {
		if !slices.Contains(t.spec.Roles, role) {
			add(role, linksText(d.Text, span, role, false))
		}
	}
	return extra
}
