package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/count"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A Digest turns documents into the notes that the views show and count. Package count decides what each span counts
// under, which cells are equal and which are dates, so the views only add up.
//
// Spans and cells repeat, so a note defines only those that are new and refers to all by number. That keeps
// 60,000 notes within what a browser's tab can hold. The notes must be read in the order that they were made.
type Digest struct {
	// Options decide the main layer as they decide that of a table. Every layer of the kind [sdk.Spans] is shown too.
	Options                stream.WriteOptions
	main                   string
	layers                 map[string]*Layer
	types, evidence, cells numbering
	units                  offset.Table
}

// A Note is one document of a digest, to be sent as JSON. Its offsets count UTF-16 units, as JavaScript does.
type Note struct {
	// Main names the layer to show first, in the first note that has it.
	Main string `json:"main,omitempty"`
	// Layers are those that are new, or have new attributes or roles.
	Layers      []Layer          `json:"layers,omitempty"`
	NewTypes    []spanType       `json:"newTypes,omitempty"`
	NewEvidence []map[string]any `json:"newEvidence,omitempty"`
	NewCells    []cell           `json:"newCells,omitempty"`

	Text  string `json:"text"`
	Error string `json:"error,omitempty"`
	// Cells has the number of the id's cell, and then that of each meta field's.
	Cells []int `json:"cells"`
	// Spans has three numbers for each span: its start, its end and its type.
	Spans []int `json:"spans,omitempty"`
	// Evidence has, for each span, the number of its attributes that are evidence. They vary too much to be part of its type.
	Evidence []int  `json:"evidence,omitempty"`
	Links    []link `json:"links,omitempty"`
}

// A spanType is all that spans with the same words and attributes share, evidence apart.
type spanType struct {
	Layer      string         `json:"layer"`
	Wording    string         `json:"wording"`
	Attributes map[string]any `json:"attributes"`
	// Counts has an entry for the span's own layer, and one for a layer that it counts with.
	Counts []counted `json:"counts"`
}

type counted struct {
	Layer string   `json:"layer"`
	Names []string `json:"names"`
	// Values has the values that a filter sees, of the attributes that may be filtered on.
	Values map[string][]string `json:"values,omitempty"`
}

type link struct {
	// Span is the place of the link's span among the note's.
	Span  int      `json:"span"`
	Role  string   `json:"role"`
	Start int32    `json:"start"`
	End   int32    `json:"end"`
	Score *float64 `json:"score,omitempty"`
	// Names are those of all the span's targets in this role.
	Names []string `json:"names,omitempty"`
}

type cell struct {
	// Column is "" for the document's id.
	Column string `json:"column"`
	Key    string `json:"key"`
	// Periods has, for a date, its group in each period that it is exact enough for.
	Periods map[count.Period]string `json:"periods,omitempty"`
}

// A numbering numbers things from 0. It forgets them now and then, so that its memory does not grow with the input.
type numbering struct {
	known map[string]int
	next  int
}

const mostRemembered = 1 << 17

func (n *numbering) of(key []byte) (number int, isNew bool) {
	if number, ok := n.known[string(key)]; ok {
		return number, false
	}
	if n.known == nil || len(n.known) == mostRemembered {
		n.known = map[string]int{}
	}
	n.known[string(key)] = n.next
	n.next++
	return n.next - 1, true
}

// Note returns the next note. A failed document has no spans.
func (g *Digest) Note(d *sdk.Document) (*Note, error) {
	n := &Note{Text: d.Text, Error: d.Error}
	g.addCell(n, "", d.ID)
	for _, f := range d.Meta {
		if f.Name != "" {
			g.addCell(n, f.Name, f.Value)
		}
	}
	if d.Error != "" {
		return n, nil
	}
	if g.main == "" {
		spec, err := display.ShownLayer(&stream.Output{WriteOptions: g.Options}, []*sdk.Document{d})
		if err != nil {
			return nil, err
		}
		g.main, n.Main = spec.Name, spec.Name
	}
	shown := slices.DeleteFunc(slices.Clone(d.Layers()), func(l *sdk.Layer) bool { return !g.shows(l.Spec()) })
	mentions := map[*sdk.Layer][][]mention{}
	for _, l := range shown {
		g.addLayer(n, l.Spec())
		mentions[l] = make([][]mention, l.Len())
	}
	for _, l := range shown {
		for m := range count.Mentions(d, l.Name()) {
			if ofLayer, ok := mentions[m.Layer]; ok {
				ofLayer[m.Index()] = append(ofLayer[m.Index()], mention{m, l})
			}
		}
	}
	g.units = g.units.In(offset.UTF16, d.Text)
	targets := count.NewTargets(d)
	for _, l := range shown {
		var facts, evidence []sdk.Attribute
		for _, a := range l.Spec().Attributes {
			if slices.Contains(g.layers[l.Name()].Schema.Evidence, a.Name) {
				evidence = append(evidence, a)
			} else {
				facts = append(facts, a)
			}
		}
		for span := range l.All() {
			n.Evidence = append(n.Evidence, g.evidenceOf(n, span, evidence))
			addLinks(n, count.Mention{Span: span, Layer: l}, g.units, targets)
			n.Spans = append(n.Spans, int(g.units[span.Start]), int(g.units[span.End]), g.typeOf(n, span, l.Name(), facts, mentions[l][span.Index()]))
		}
	}
	return n, nil
}

// A mention is a span as one layer counts it.
type mention struct {
	count.Mention
	in *sdk.Layer
}

// shows reports whether the notes have a layer's spans. Words and the like are so many that they come only when asked for.
func (g *Digest) shows(spec sdk.LayerSpec) bool {
	schema := layers.Schema(spec)
	return spec.Name == g.main || schema.Kind == sdk.Spans || schema.Count.With != ""
}

func (g *Digest) addLayer(n *Note, spec sdk.LayerSpec) {
	if known := g.layers[spec.Name]; known != nil {
		if known.widen(spec) {
			n.Layers = append(n.Layers, *known)
		}
		return
	}
	if g.layers == nil {
		g.layers = map[string]*Layer{}
	}
	layer := Describe(spec)
	g.layers[spec.Name], n.Layers = &layer, append(n.Layers, layer)
}

func (g *Digest) addCell(n *Note, column string, value any) {
	c := cell{Column: column, Key: count.Key(value)}
	number, isNew := g.cells.of(appendPart(appendPart(nil, column), c.Key))
	if n.Cells = append(n.Cells, number); !isNew {
		return
	}
	if date, ok := count.ParseDate(c.Key); ok {
		c.Periods = map[count.Period]string{}
		for _, period := range count.Periods {
			if group, fits := date.Cut(period); fits {
				c.Periods[period] = group
			}
		}
	}
	n.NewCells = append(n.NewCells, c)
}

// appendPart extends a key so that no two lists of parts give the same one.
func appendPart(key []byte, part string) []byte {
	return append(append(strconv.AppendInt(key, int64(len(part)), 10), ':'), part...)
}

func appendAttributes(key []byte, span sdk.Span, attributes []sdk.Attribute) []byte {
	for _, a := range attributes {
		if text := display.AttributeText(span, a); text != "" {
			key = appendPart(appendPart(append(key, byte(a.Type)), a.Name), text)
		}
	}
	return key
}

func (g *Digest) evidenceOf(n *Note, span sdk.Span, attributes []sdk.Attribute) int {
	number, isNew := g.evidence.of(appendAttributes(make([]byte, 0, 128), span, attributes))
	if isNew {
		n.NewEvidence = append(n.NewEvidence, valuesOf(span, attributes))
	}
	return number
}

func (g *Digest) typeOf(n *Note, span sdk.Span, layer string, attributes []sdk.Attribute, mentions []mention) int {
	key := appendAttributes(appendPart(appendPart(make([]byte, 0, 256), layer), span.Text()), span, attributes)
	for _, m := range mentions {
		key = appendPart(appendPart(key, m.in.Name()), strings.Join(m.Names, "\x00"))
	}
	number, isNew := g.types.of(key)
	if isNew {
		t := spanType{Layer: layer, Wording: count.Key(span.Text()), Attributes: valuesOf(span, attributes)}
		for _, m := range mentions {
			t.Counts = append(t.Counts, counted{m.in.Name(), m.Names, filterValues(m)})
		}
		n.NewTypes = append(n.NewTypes, t)
	}
	return number
}

func valuesOf(span sdk.Span, attributes []sdk.Attribute) map[string]any {
	values := map[string]any{}
	for _, a := range attributes {
		switch number, has := span.Number(a.Name); {
		case has && a.Type == sdk.Bool:
			values[a.Name] = number != 0
		case has:
			values[a.Name] = number
		case span.List(a.Name) != nil:
			values[a.Name] = span.List(a.Name)
		case span.String(a.Name) != "":
			values[a.Name] = span.String(a.Name)
		}
	}
	return values
}

func filterValues(m mention) map[string][]string {
	schema := layers.Schema(m.in.Spec())
	filter, values := count.NewFilter(schema, nil), map[string][]string{}
	names := append([]string{schema.Label}, schema.Count.Beside...)
	for _, byAttribute := range []map[string][]string{schema.Values, schema.Count.Where, schema.Count.Unless} {
		names = slices.AppendSeq(names, maps.Keys(byAttribute))
	}
	for _, name := range names {
		if found := filter.Values(m.Mention, name); len(found) > 0 {
			values[name] = found
		}
	}
	return values
}

func addLinks(n *Note, from count.Mention, units offset.Table, targets *count.Targets) {
	var named []string // roles
	for _, l := range from.Links() {
		made := link{Span: len(n.Spans) / 3, Role: l.Role, Start: units[l.Start], End: units[l.End]}
		if l.Scored {
			made.Score = &l.Score
		}
		if !slices.Contains(named, l.Role) {
			made.Names, named = targets.Names(from, l.Role), append(named, l.Role)
		}
		n.Links = append(n.Links, made)
	}
}
