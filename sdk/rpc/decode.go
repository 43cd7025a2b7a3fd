package rpc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unicode/utf8"
	"unsafe"

	fastutf8 "github.com/segmentio/asm/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// A stringList reads a wire list of strings where it lies. It numbers them from 1, and 0 is "".
type stringList struct {
	data string
	ends []uint32
}

// reset checks a list, and reuses the memory of the last.
func (l *stringList) reset(list *pb.Strings) error {
	l.data = unsafe.String(unsafe.SliceData(list.GetData()), len(list.GetData()))
	l.ends = append(slices.Grow(l.ends[:0], 2+len(list.GetLengths())), 0, 0)
	end := 0
	for _, n := range list.GetLengths() {
		if int(n) > len(l.data)-end || n > 0 && !utf8.RuneStart(l.data[end]) {
			return errors.New("the lengths of its strings do not fit their bytes")
		}
		end += int(n)
		l.ends = append(l.ends, uint32(end))
	}
	return nil
}

// count returns how many strings there are, the empty one of 0 among them.
func (l *stringList) count() int { return len(l.ends) - 1 }

func (l *stringList) at(i uint32) string {
	if i == 0 {
		return ""
	}
	return l.data[l.ends[i]:l.ends[i+1]]
}

func decodeBatch(b *pb.Batch) ([]*sdk.Document, error) {
	var texts, ids stringList
	if err := cmp.Or(texts.reset(b.GetTexts()), ids.reset(b.GetIds())); err != nil {
		return nil, fmt.Errorf("a batch is malformed: %w", err)
	}
	count := texts.count() - 1
	layers, err := newDecoder(b.GetLayers(), count, nil)
	if err != nil {
		return nil, err
	}
	defer layers.release()
	slab, docs := make([]sdk.Document, count), make([]*sdk.Document, count)
	for i := range docs {
		docs[i] = &slab[i]
		docs[i].Text = texts.at(uint32(i + 1))
		if i+1 < ids.count() {
			docs[i].ID = ids.at(uint32(i + 1))
		}
		layers.next(i, docs[i])
	}
	return docs, nil
}

// A decoder deals the wire layers of a batch out to its documents.
type decoder []*layerDecoder

var layerDecoders = sync.Pool{New: func() any { return new(layerDecoder) }}

// newDecoder checks that the columns fit together. Whether the spans fit the texts is for Layer.Validate to say.
// A layer that was declared takes its standard and schema from the declaration.
func newDecoder(layers []*pb.Layer, docs int, declared []sdk.LayerSpec) (decoder, error) {
	d := make(decoder, len(layers))
	for i, l := range layers {
		spec := decodeSpec(l.GetSpec())
		if at := findSpec(declared, spec.Name); at >= 0 {
			spec.Standard, spec.Schema = declared[at].Standard, declared[at].Schema
		}
		d[i] = layerDecoders.Get().(*layerDecoder)
		if err := d[i].reset(l, spec, docs); err != nil {
			return nil, fmt.Errorf("layer %q is malformed: %w", l.GetSpec().GetName(), err)
		}
	}
	return d, nil
}

// next gives doc the layers of document i. Call it for each i in turn.
func (d decoder) next(i int, doc *sdk.Document) {
	for _, l := range d {
		if l.documents < len(l.in.Documents) && int(l.in.Documents[l.documents]) == i {
			l.fill(&l.layers[l.documents])
			doc.SetLayer(&l.layers[l.documents])
			l.documents++
		}
	}
}

func (d decoder) release() {
	for _, l := range d {
		*l = layerDecoder{values: stringList{ends: l.values.ends}, integers: l.integers}
		layerDecoders.Put(l)
	}
}

// A layerDecoder is a checked wire layer, and how much of it is dealt out.
type layerDecoder struct {
	in     *pb.Layer
	spec   sdk.LayerSpec
	values stringList
	// integers holds starts, ends and each column's indexes, unpacked.
	integers []uint32
	indexes  [][]uint32
	// A layer with shared rows has its attributes in table, and none in spec.
	table *sdk.Table
	rows  []uint32

	layers                  []sdk.Layer
	documents, spans, links int
}

func (d *layerDecoder) reset(in *pb.Layer, spec sdk.LayerSpec, docs int) error {
	d.in, d.spec = in, spec
	if err := d.spec.Validate(); err != nil {
		return err
	}
	spans, integers := 0, count(in.Starts)+count(in.Ends)
	for _, n := range in.Counts {
		spans += int(n)
	}
	for _, c := range in.Columns {
		integers += count(c.Indexes)
	}
	d.integers = slices.Grow(d.integers[:0], integers)
	starts, ends := d.unpack(in.Starts), d.unpack(in.Ends)
	switch {
	case len(in.Counts) != len(in.Documents) || !ascendBelow(in.Documents, docs):
		return errors.New("its documents and counts do not match the batch")
	case len(starts) != spans || len(ends) != spans:
		return errors.New("its counts do not add up to the number of starts and ends")
	case len(in.Columns) != len(d.spec.Attributes):
		return errors.New("it does not have one column for each attribute")
	case !fastutf8.Valid(in.Values.GetData()):
		return errors.New("an attribute's value is not valid UTF-8")
	case !linksFit(in.Links, spans, len(d.spec.Roles)):
		return errors.New("its links do not match its spans and roles")
	}
	err := d.values.reset(in.Values)
	if err != nil {
		return err
	}
	if in.Rows != nil {
		err = d.readTable(spans)
	} else {
		err = d.readColumns(spans)
	}
	if err != nil {
		return err
	}
	ranges := make([]sdk.Range, spans)
	for i := range ranges {
		ranges[i] = sdk.Range{Start: int(starts[i]), End: int(ends[i])}
	}
	d.layers = sdk.NewLayers(d.spec, ranges, each(in.Counts, func(n uint32) int { return int(n) }))
	return nil
}

func (d *layerDecoder) readColumns(spans int) error {
	for i, a := range d.spec.Attributes {
		indexes := d.unpack(d.in.Columns[i].Indexes)
		if !columnFits(d.in.Columns[i], a.Type, spans, len(indexes)) || !allBelow(indexes, d.values.count()) {
			return fmt.Errorf("the column of %q does not have one value for each span", a.Name)
		}
		d.indexes = append(d.indexes, indexes)
	}
	return nil
}

func (d *layerDecoder) readTable(spans int) error {
	columns := d.in.Columns
	if len(columns) == 0 {
		return errors.New("it has rows and no attributes")
	}
	height := count(columns[0].Indexes)
	d.table = &sdk.Table{Attributes: d.spec.Attributes, Cells: make([]string, height*len(columns))}
	for c, a := range d.table.Attributes {
		indexes := d.unpack(columns[c].Indexes)
		if a.Type != sdk.String || len(indexes) != height || !allBelow(indexes, d.values.count()) {
			return fmt.Errorf("the column of %q does not have one string for each row", a.Name)
		}
		for row, index := range indexes {
			d.table.Cells[row*len(columns)+c] = d.values.at(index)
		}
	}
	d.spec.Attributes, d.rows = nil, make([]uint32, count(d.in.Rows))
	if unpack(d.rows, d.in.Rows); len(d.rows) != spans || !allBelow(d.rows, height) {
		return errors.New("it does not have one of its rows for each span")
	}
	return nil
}

func (d *layerDecoder) unpack(packed *pb.Integers) []uint32 {
	first := len(d.integers)
	d.integers = d.integers[:first+count(packed)]
	unpack(d.integers[first:], packed)
	return d.integers[first:]
}

func allBelow(indexes []uint32, limit int) bool {
	return len(indexes) == 0 || int(slices.Max(indexes)) < limit
}

func ascendBelow(indexes []uint32, limit int) bool {
	for _, index := range slices.Backward(indexes) {
		if int(index) >= limit {
			return false
		}
		limit = int(index)
	}
	return true
}

func linksFit(l *pb.Links, spans, roles int) bool {
	n := len(l.GetSpans())
	return len(l.GetRoles()) == n && len(l.GetStarts()) == n && len(l.GetEnds()) == n && len(l.GetScores()) == n &&
		slices.IsSorted(l.GetSpans()) && allBelow(l.GetSpans(), spans) && allBelow(l.GetRoles(), roles)
}

func columnFits(c *pb.Column, t sdk.Type, spans, indexes int) bool {
	switch t {
	case sdk.String:
		return indexes == spans
	case sdk.List:
		for _, size := range c.Sizes {
			indexes -= max(0, int(size))
		}
		return len(c.Sizes) == spans && indexes == 0
	}
	return len(c.Numbers) == spans
}

// fill gives the next layer its attributes and links.
func (d *layerDecoder) fill(l *sdk.Layer) {
	if l.Len() == 0 && d.table == nil {
		return
	}
	first, end := d.spans, d.spans+l.Len()
	d.spans = end
	if d.table != nil {
		l.SetTable(d.table, d.rows[first:end:end])
	}
	for c, a := range d.spec.Attributes {
		switch column := d.in.Columns[c]; a.Type {
		case sdk.String:
			d.lookUp(l.Strings(a.Name), c)
		case sdk.List:
			lists := l.Lists(a.Name)
			for i, size := range column.Sizes[first:end] {
				if size >= 0 {
					lists[i] = make([]string, size)
					d.lookUp(lists[i], c)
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

// lookUp fills strings from the next indexes of a column.
func (d *layerDecoder) lookUp(strings []string, column int) {
	for i, index := range d.indexes[column][:len(strings)] {
		strings[i] = d.values.at(index)
	}
	d.indexes[column] = d.indexes[column][len(strings):]
}
