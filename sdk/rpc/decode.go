package rpc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// decodeStrings appends the list's strings, which share its bytes, to strings.
func decodeStrings(strings []string, list *pb.Strings) ([]string, error) {
	data := unsafe.String(unsafe.SliceData(list.GetData()), len(list.GetData()))
	strings = slices.Grow(strings, len(list.GetLengths()))
	for _, n := range list.GetLengths() {
		if int(n) > len(data) || n > 0 && !utf8.RuneStart(data[0]) {
			return nil, errors.New("the lengths of its strings do not fit their bytes")
		}
		strings, data = append(strings, data[:n]), data[n:]
	}
	return strings, nil
}

func decodeBatch(b *pb.Batch) ([]*sdk.Document, error) {
	texts, err := decodeStrings(nil, b.GetTexts())
	if err != nil {
		return nil, fmt.Errorf("a batch is malformed: %w", err)
	}
	ids, err := decodeStrings(nil, b.GetIds())
	if err != nil {
		return nil, fmt.Errorf("a batch is malformed: %w", err)
	}
	docs := newDocuments(len(texts))
	for i, d := range docs {
		d.Text = texts[i]
		if i < len(ids) {
			d.ID = ids[i]
		}
	}
	return docs, decodeLayers(docs, b.GetLayers())
}

func newDocuments(n int) []*sdk.Document {
	slab, docs := make([]sdk.Document, n), make([]*sdk.Document, n)
	for i := range docs {
		docs[i] = &slab[i]
	}
	return docs
}

// decodeLayers gives the documents their layers, or changes nothing if the columns do
// not fit together. Whether the spans fit the texts is for Layer.Validate to say.
func decodeLayers(docs []*sdk.Document, layers []*pb.Layer) error {
	decoders := make([]*layerDecoder, len(layers))
	for i, l := range layers {
		var err error
		if decoders[i], err = newLayerDecoder(l, len(docs)); err != nil {
			return fmt.Errorf("layer %q is malformed: %w", l.GetSpec().GetName(), err)
		}
	}
	for _, d := range decoders {
		for i, at := range d.in.Documents {
			d.next(docs[at].NewLayer(d.spec), int(d.in.Counts[i]))
		}
	}
	return nil
}

// A layerDecoder deals a checked wire layer out to its documents.
type layerDecoder struct {
	in     *pb.Layer
	spec   sdk.LayerSpec
	values []string // "" first, for index 0
	ranges []sdk.Range
	// How many spans, links and, for each column, list items are dealt out.
	spans, links int
	items        []int
}

func newLayerDecoder(in *pb.Layer, docs int) (*layerDecoder, error) {
	d := &layerDecoder{in: in, spec: decodeSpec(in.Spec), items: make([]int, len(in.Columns))}
	if err := d.spec.Validate(); err != nil {
		return nil, err
	}
	spans := 0
	for _, n := range in.Counts {
		spans += int(n)
	}
	switch {
	case len(in.Counts) != len(in.Documents) || !allBelow(in.Documents, docs):
		return nil, errors.New("its documents and counts do not match the batch")
	case len(in.Starts) != spans || len(in.Ends) != spans:
		return nil, errors.New("its counts do not add up to the number of starts and ends")
	case len(in.Columns) != len(d.spec.Attributes):
		return nil, errors.New("it does not have one column for each attribute")
	case !utf8.Valid(in.Values.GetData()):
		return nil, errors.New("an attribute's value is not valid UTF-8")
	case !linksFit(in.Links, spans, len(d.spec.Roles)):
		return nil, errors.New("its links do not match its spans and roles")
	}
	var err error
	if d.values, err = decodeStrings([]string{""}, in.Values); err != nil {
		return nil, err
	}
	for i, a := range d.spec.Attributes {
		if !columnFits(in.Columns[i], a.Type, spans, len(d.values)) {
			return nil, fmt.Errorf("the column of %q does not have one value for each span", a.Name)
		}
	}
	return d, nil
}

func allBelow(indexes []uint32, limit int) bool {
	return len(indexes) == 0 || int(slices.Max(indexes)) < limit
}

func linksFit(l *pb.Links, spans, roles int) bool {
	n := len(l.GetSpans())
	return len(l.GetRoles()) == n && len(l.GetStarts()) == n && len(l.GetEnds()) == n && len(l.GetScores()) == n &&
		slices.IsSorted(l.GetSpans()) && allBelow(l.GetSpans(), spans) && allBelow(l.GetRoles(), roles)
}

func columnFits(c *pb.Column, t sdk.Type, spans, values int) bool {
	switch t {
	case sdk.String:
		return len(c.Indexes) == spans && allBelow(c.Indexes, values)
	case sdk.List:
		items := 0
		for _, size := range c.Sizes {
			items += max(0, int(size))
		}
		return len(c.Sizes) == spans && len(c.Indexes) == items && allBelow(c.Indexes, values)
	}
	return len(c.Numbers) == spans
}

// next fills l with the next count spans.
func (d *layerDecoder) next(l *sdk.Layer, count int) {
	if count == 0 {
		return
	}
	first, end := d.spans, d.spans+count
	d.spans = end
	d.ranges = slices.Grow(d.ranges[:0], count)[:count]
	starts, ends := d.in.Starts[first:end], d.in.Ends[first:end]
	for i := range d.ranges {
		d.ranges[i] = sdk.Range{Start: int(starts[i]), End: int(ends[i])}
	}
	l.Extend(d.ranges)
	for c, a := range d.spec.Attributes {
		switch column := d.in.Columns[c]; a.Type {
		case sdk.String:
			d.lookUp(l.Strings(a.Name), column.Indexes[first:end])
		case sdk.List:
			lists := l.Lists(a.Name)
			for i, size := range column.Sizes[first:end] {
				if size >= 0 {
					lists[i] = make([]string, size)
					d.lookUp(lists[i], column.Indexes[d.items[c]:])
					d.items[c] += int(size)
				}
			}
		default:
			copy(l.Numbers(a.Name), column.Numbers[first:end])
		}
	}
	for links := d.in.Links; d.links < len(links.GetSpans()) && int(links.Spans[d.links]) < end; d.links++ {
		i := d.links
		link := sdk.Link{Role: d.spec.Roles[links.Roles[i]], Range: sdk.Range{Start: int(links.Starts[i]), End: int(links.Ends[i])}}
		if score := links.Scores[i]; !math.IsNaN(score) {
			link.Score, link.Scored = score, true
		}
		l.At(int(links.Spans[i]) - first).AddLink(link)
	}
}

func (d *layerDecoder) lookUp(strings []string, indexes []uint32) {
	for i, index := range indexes[:len(strings)] {
		if index != 0 {
			strings[i] = d.values[index]
		}
	}
}
