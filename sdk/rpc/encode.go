package rpc

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

func encodeStrings(docs []*sdk.Document, field func(*sdk.Document) string) *pb.Strings {
	list := &pb.Strings{Lengths: make([]uint32, len(docs))}
	size := 0
	for i, d := range docs {
		list.Lengths[i] = uint32(len(field(d)))
		size += int(list.Lengths[i])
	}
	list.Data = make([]byte, 0, size)
	for _, d := range docs {
		list.Data = append(list.Data, field(d)...)
	}
	return list
}

func encodeBatch(docs []*sdk.Document, layers []string) *pb.Batch {
	return &pb.Batch{
		Texts:  encodeStrings(docs, func(d *sdk.Document) string { return d.Text }),
		Layers: encodeLayers(docs, layers, false),
	}
}

// layerNames returns the names of the specs, then those of the documents' other layers.
func layerNames(specs []sdk.LayerSpec, docs []*sdk.Document) []string {
	names := each(specs, func(s sdk.LayerSpec) string { return s.Name })
	for _, d := range docs {
		for _, l := range d.Layers() {
			if name := l.Name(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// A group is the layers of a batch that have one spec.
type group struct {
	spec      sdk.LayerSpec
	documents []uint32
	layers    []*sdk.Layer
}

// encodeLayers encodes the named layers, in that order, of the documents that have not failed. Only
// a reply may have shared rows, so that a plugin in another language has one form to read.
func encodeLayers(docs []*sdk.Document, names []string, isReply bool) []*pb.Layer {
	var encoded []*pb.Layer
	for _, name := range names {
		var groups []*group
		for i, d := range docs {
			l := d.Layer(name)
			if l == nil || d.Error != "" {
				continue
			}
			spec := l.Spec()
			at := slices.IndexFunc(groups, func(g *group) bool {
				return g.spec.Standard == spec.Standard && same(g.spec.Attributes, spec.Attributes) && same(g.spec.Roles, spec.Roles)
			})
			if at < 0 {
				at, groups = len(groups), append(groups, &group{spec: spec})
			}
			g := groups[at]
			g.documents, g.layers = append(g.documents, uint32(i)), append(g.layers, l)
		}
		for _, g := range groups {
			encoded = append(encoded, g.encode(isReply))
		}
	}
	return encoded
}

// same is slices.Equal, at no cost for the usual layers that share one spec.
func same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// offset keeps a wild offset out of bounds, where a plain conversion could wrap it back in.
func offset(n int) uint32 { return uint32(min(uint(n), math.MaxInt32)) }

// An encoder is the scratch space for one wire layer.
type encoder struct {
	integers []uint32
	values   *pb.Strings
	// cache numbers the strings by where they lie, so that a model's tag is known without being
	// read, and with no map. A miss only sends a string twice.
	cache [1 << cacheBits]struct {
		data          *byte
		length, index uint32
	}
}

const cacheBits = 13

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// table returns the table that all the group's layers read, or nil.
func (g *group) table() *sdk.Table {
	first, _ := g.layers[0].Table()
	for _, l := range g.layers {
		if t, _ := l.Table(); t != first {
			return nil
		}
	}
	return first
}

func (g *group) encode(isReply bool) *pb.Layer {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	out := &pb.Layer{Spec: encodeSpec(g.spec), Documents: g.documents, Counts: make([]uint32, len(g.layers)), Links: g.encodeLinks()}
	spans := 0
	for i, l := range g.layers {
		out.Counts[i] = uint32(l.Len())
		spans += l.Len()
	}
	e.integers = slices.Grow(e.integers[:0], 2*spans)
	starts, ends := e.integers[:spans], e.integers[spans:2*spans]
	i := 0
	for _, l := range g.layers {
		for _, r := range l.Ranges() {
			starts[i], ends[i] = offset(r.Start), offset(r.End)
			i++
		}
	}
	out.Starts, out.Ends = pack(starts), pack(ends)

	e.values = &pb.Strings{}
	if t := g.table(); isReply && t != nil && t.Len() > 0 {
		out.Rows, out.Columns = e.rows(g.layers), e.tableColumns(t)
	} else {
		for _, a := range g.spec.Attributes {
			out.Columns = append(out.Columns, e.column(g.layers, a))
		}
	}
	if out.Values, e.values = e.values, nil; len(out.Values.Lengths) > 0 {
		clear(e.cache[:])
	}
	return out
}

func (e *encoder) rows(layers []*sdk.Layer) *pb.Integers {
	e.integers = e.integers[:0]
	for _, l := range layers {
		_, rows := l.Table()
		e.integers = append(e.integers, rows...)
	}
	return pack(e.integers)
}

func (e *encoder) tableColumns(t *sdk.Table) []*pb.Column {
	e.integers = e.integers[:0]
	e.addIndexes(t.Cells)
	columns, indexes := make([]*pb.Column, len(t.Attributes)), make([]uint32, t.Len())
	for c := range columns {
		for row := range indexes {
			indexes[row] = e.integers[row*len(columns)+c]
		}
		columns[c] = &pb.Column{Indexes: pack(indexes)}
	}
	return columns
}

func (e *encoder) column(layers []*sdk.Layer, a sdk.Attribute) *pb.Column {
	c := &pb.Column{}
	e.integers = e.integers[:0]
	for _, l := range layers {
		if l.Len() == 0 {
			continue
		}
		switch a.Type {
		case sdk.String:
			e.addIndexes(l.Strings(a.Name))
		case sdk.List:
			for _, list := range l.Lists(a.Name) {
				size := int32(len(list))
				if list == nil {
					size = -1
				}
				c.Sizes = append(c.Sizes, size)
				e.addIndexes(list)
			}
		default:
			c.Numbers = append(c.Numbers, l.Numbers(a.Name)...)
		}
	}
	c.Indexes = pack(e.integers)
	return c
}

func (e *encoder) addIndexes(column []string) {
	first := len(e.integers)
	e.integers = slices.Grow(e.integers, len(column))[:first+len(column)]
	indexes := e.integers[first:][:len(column)]
	for i, s := range column {
		data, length := unsafe.StringData(s), uint32(len(s))
		slot := &e.cache[(uint64(uintptr(unsafe.Pointer(data)))+uint64(length)<<32)*0x9E3779B97F4A7C15>>(64-cacheBits)]
		// An empty slot already stands for the absent string, whose index is 0.
		if slot.data != data || slot.length != length {
			if length == 0 {
				indexes[i] = 0
				continue
			}
			e.values.Data, e.values.Lengths = append(e.values.Data, s...), append(e.values.Lengths, length)
			slot.data, slot.length, slot.index = data, length, uint32(len(e.values.Lengths))
		}
		indexes[i] = slot.index
	}
}

func (g *group) encodeLinks() *pb.Links {
	links := &pb.Links{}
	first := 0
	for _, l := range g.layers {
		for i := 0; l.HasLinks() && i < l.Len(); i++ {
			for _, link := range l.At(i).Links() {
				score := math.NaN()
				if link.Scored {
					score = link.Score
				}
				links.Spans = append(links.Spans, uint32(first+i))
				links.Roles = append(links.Roles, uint32(slices.Index(g.spec.Roles, link.Role)))
				links.Starts, links.Ends = append(links.Starts, offset(link.Start)), append(links.Ends, offset(link.End))
				links.Scores = append(links.Scores, score)
			}
		}
		first += l.Len()
	}
	return links
}
