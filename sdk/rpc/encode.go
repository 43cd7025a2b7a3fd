package rpc

import (
	"math"
	"slices"
	"sync"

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
		Layers: encodeLayers(docs, layers),
	}
}

// layerNames returns the names of the specs, then those of the documents' other layers.
func layerNames(specs []sdk.LayerSpec, docs []*sdk.Document) []string {
	names := each(specs, func(s sdk.LayerSpec) string { return s.Name })
	for _, d := range docs {
		for _, l := range d.Layers() {
			if name := l.Spec().Name; !slices.Contains(names, name) {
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

// encodeLayers encodes the named layers, in that order, of the documents that have not failed.
func encodeLayers(docs []*sdk.Document, names []string) []*pb.Layer {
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
		encoded = append(encoded, each(groups, (*group).encode)...)
	}
	return encoded
}

// same is slices.Equal, at no cost for the usual layers that share one spec.
func same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// offset keeps a wild offset out of bounds, where a plain conversion could wrap it back in.
func offset(n int) int32 { return int32(max(-1, min(n, math.MaxInt32))) }

func (g *group) encode() *pb.Layer {
	out := &pb.Layer{Spec: encodeSpec(g.spec), Documents: g.documents, Counts: make([]uint32, len(g.layers))}
	spans := 0
	for i, l := range g.layers {
		out.Counts[i] = uint32(l.Len())
		spans += l.Len()
	}
	starts, ends := make([]int32, 0, spans), make([]int32, 0, spans)
	for _, l := range g.layers {
		for _, r := range l.Ranges() {
			starts, ends = append(starts, offset(r.Start)), append(ends, offset(r.End))
		}
	}
	out.Starts, out.Ends, out.Links = starts, ends, g.encodeLinks()
	if len(g.spec.Attributes) == 0 {
		return out
	}
	table := valueTables.Get().(*valueTable)
	table.values = &pb.Strings{}
	for _, a := range g.spec.Attributes {
		out.Columns = append(out.Columns, g.encodeColumn(a, spans, table))
	}
	out.Values = table.values
	*table = valueTable{}
	valueTables.Put(table)
	return out
}

func (g *group) encodeColumn(a sdk.Attribute, spans int, table *valueTable) *pb.Column {
	c := &pb.Column{}
	if a.Type == sdk.String {
		c.Indexes = make([]uint32, 0, spans)
	}
	for _, l := range g.layers {
		if l.Len() == 0 {
			continue
		}
		switch a.Type {
		case sdk.String:
			c.Indexes = table.appendIndexes(c.Indexes, l.Strings(a.Name))
		case sdk.List:
			for _, list := range l.Lists(a.Name) {
				size := int32(len(list))
				if list == nil {
					size = -1
				}
				c.Sizes, c.Indexes = append(c.Sizes, size), table.appendIndexes(c.Indexes, list)
			}
		default:
			c.Numbers = append(c.Numbers, l.Numbers(a.Name)...)
		}
	}
	return c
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

// A valueTable numbers a layer's strings. It remembers them in a small cache and not
// in a map: a tag is then a one-byte index, and a collision only sends a string twice.
type valueTable struct {
	values *pb.Strings
	cache  [1 << valueCacheBits]struct {
		value string
		index uint32
	}
}

const valueCacheBits = 11

var valueTables = sync.Pool{New: func() any { return new(valueTable) }}

func (t *valueTable) appendIndexes(indexes []uint32, column []string) []uint32 {
	for _, s := range column {
		n := len(s)
		if n == 0 {
			indexes = append(indexes, 0)
			continue
		}
		// The last byte of a character tells Japanese strings apart best, and the first hardly at all.
		key := uint64(n) | uint64(s[n-1])<<8 | uint64(s[min(2, n-1)])<<16 | uint64(s[min(5, n-1)])<<24 |
			uint64(s[max(0, n-2)])<<32 | uint64(s[max(0, n-4)])<<40 | uint64(s[min(11, n-1)])<<48
		slot := &t.cache[key*0x9E3779B97F4A7C15>>(64-valueCacheBits)]
		if slot.value != s {
			t.values.Data, t.values.Lengths = append(t.values.Data, s...), append(t.values.Lengths, uint32(n))
			slot.value, slot.index = s, uint32(len(t.values.Lengths))
		}
		indexes = append(indexes, slot.index)
	}
	return indexes
}
