// Package python is kaiseki's end of its Python package: it runs a pipeline for kaiseki.load, and serves a plugin
// that is written in Python. Both talk in lines of JSON over standard input and output, so that the package needs no other.
package python

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// specOf keeps of a layer's schema only what the package acts on.
func specOf(s sdk.LayerSpec) jsonl.Spec {
	schema := layers.Schema(s)
	s.Schema = &sdk.Schema{Kind: schema.Kind, Label: schema.Label, Targets: schema.Targets}
	return jsonl.NewSpec(s)
}

// Pipe writes a line with the layers that the pipeline makes, and then answers each line of in with a line of out.
// A request is a letter and a JSON document. The letter j asks for JSON, and c for the document's columns. The end of in ends the run at once:
// the package closes it only to stop kaiseki, and so does the system when Python dies.
func Pipe(ctx context.Context, pipeline *host.Pipeline, in io.Reader, out io.Writer) error {
	makes := []jsonl.Spec{}
	for _, s := range pipeline.Makes() {
		makes = append(makes, specOf(s))
	}
	if err := json.NewEncoder(out).Encode(makes); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	sink := &replies{Writer: bufio.NewWriterSize(out, 64<<10)}
	err := pipeline.Stream(ctx, requests{bufio.NewReaderSize(in, 64<<10), stop, &sink.asJSON}, sink)
	if errors.Is(context.Cause(ctx), io.EOF) {
		return nil
	}
	return err
}

type requests struct {
	lines  *bufio.Reader
	stop   context.CancelCauseFunc
	asJSON *sync.Map
}

func (r requests) Next() (*sdk.Document, error) {
	line, err := r.lines.ReadBytes('\n')
	if err != nil {
		r.stop(err)
		return nil, err
	}
	d, err := jsonl.Parse(line[1:])
	if d == nil {
		d = new(sdk.Document)
	}
	if err != nil {
		d.Fail(err)
	}
	if line[0] == 'j' {
		r.asJSON.Store(d, true)
	}
	return d, nil
}

type replies struct {
	*bufio.Writer
	// asJSON holds the documents on their way that were asked for as JSON.
	asJSON  sync.Map
	line    []byte
	columns columns
}

func (r *replies) Write(d *sdk.Document) error {
	if _, asJSON := r.asJSON.LoadAndDelete(d); asJSON {
		r.line = jsonl.Append(r.line[:0], d)
	} else {
		r.line = r.columns.append(r.line[:0], d)
	}
	r.line = append(r.line, '\n')
	_, err := r.Writer.Write(r.line)
	return err
}

// columns writes a document as JSON values with tabs between them, so that Python parses only those that a program reads:
// the specs of its layers, its error, and for each layer the starts, the ends, each attribute, and the links.
// A link is its span's number, its role, its start, its end and its score.
type columns struct {
	jsonl.Encoder
	offsets offset.Table
	// specs are those of the last document, and header is their JSON.
	specs  []sdk.LayerSpec
	header []byte
}

func (c *columns) append(dst []byte, d *sdk.Document) []byte {
	same := func(l *sdk.Layer, s sdk.LayerSpec) bool {
		own := l.Spec()
		return own.Name == s.Name && own.Schema == s.Schema && slices.Equal(own.Attributes, s.Attributes) && slices.Equal(own.Roles, s.Roles)
	}
	if c.header == nil || !slices.EqualFunc(d.Layers(), c.specs, same) {
		specs := []jsonl.Spec{}
		c.specs = nil
		for _, l := range d.Layers() {
			c.specs, specs = append(c.specs, l.Spec()), append(specs, specOf(l.Spec()))
		}
		c.header, _ = json.Marshal(specs) // it holds only strings
	}
	dst = append(append(dst, c.header...), '\t')
	if d.Error != "" {
		return jsonl.AppendJSONString(dst, d.Error)
	}
	c.offsets = c.offsets.Of(d.Text)
	for _, l := range d.Layers() {
		dst = c.appendLayer(dst, l)
	}
	return dst
}

func (c *columns) appendLayer(dst []byte, l *sdk.Layer) []byte {
	ranges := l.Ranges()
	dst = appendList(dst, len(ranges), func(dst []byte, i int) []byte { return c.appendOffset(dst, ranges[i].Start) })
	dst = appendList(dst, len(ranges), func(dst []byte, i int) []byte { return c.appendOffset(dst, ranges[i].End) })
	c.TakeColumns(l)
	for a := range c.Columns {
		dst = appendList(dst, len(ranges), func(dst []byte, i int) []byte {
			dst, ok := c.Columns[a].AppendValue(dst, i)
			if !ok {
				dst = append(dst, "null"...)
			}
			return dst
		})
	}
	dst = append(dst, "\t["...)
	for i, separator := 0, "["; l.HasLinks() && i < len(ranges); i++ {
		for _, link := range l.At(i).Links() {
			dst = append(strconv.AppendInt(append(dst, separator...), int64(i), 10), ',')
			dst = append(c.appendOffset(append(jsonl.AppendJSONString(dst, link.Role), ','), link.Start), ',')
			if dst = c.appendOffset(dst, link.End); link.Scored {
				dst = jsonl.AppendNumber(append(dst, ','), link.Score)
			}
			dst, separator = append(dst, ']'), ",["
		}
	}
	return append(dst, ']')
}

func (c *columns) appendOffset(dst []byte, at int) []byte {
	return strconv.AppendUint(dst, uint64(c.offsets[at]), 10)
}

func appendList(dst []byte, length int, item func(dst []byte, i int) []byte) []byte {
	dst = append(dst, "\t["...)
	for i := range length {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = item(dst, i)
	}
	return append(dst, ']')
}
