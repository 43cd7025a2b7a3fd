package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func (s *server) annotate(x *exchange) error {
	p, err := s.pipeline(x)
	if err != nil {
		return err
	}
	if x.URL.RawQuery != "" {
		return refuse(http.StatusBadRequest, "a request takes no parameters; set options with kaiseki serve --set STEP.KEY=VALUE")
	}
	arrived := &claim{pool: s.pools.bodies}
	defer arrived.release()
	body, err := x.readBody(arrived)
	if err != nil {
		return err
	}
	size, run := len(body), p.shareBatch
	working := &claim{pool: s.pools.small}
	if size > smallBytes {
		working.pool, run = s.pools.large, p.stream
	}
	defer working.release()
	if err := working.grow(size); err != nil {
		return err
	}
	docs, err := parseBody(body, s.Offsets)
	if err != nil {
		return err
	}
	out := &reply{x: x, array: docs.array != nil, offsets: s.Offsets}
	if err := run(docs, out); err != nil {
		return err
	}
	return out.close()
}

func (p *Pipeline) stream(docs *documents, out *reply) error {
	return p.loaded.Stream(out.x.Context(), docs, out)
}

func (p *Pipeline) shareBatch(docs *documents, out *reply) error {
	var all []*sdk.Document
	for {
		d, err := docs.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		all = append(all, d)
	}
	if err := p.batcher.do(out.x.Context(), all, docs.size); err != nil {
		return err
	}
	for _, d := range all {
		if err := out.Write(d); err != nil {
			return err
		}
	}
	return nil
}

// documents is a body as a host.Source: either one document or an array, which is parsed as it is needed.
type documents struct {
	single      *sdk.Document
	array       *json.Decoder
	size, count int
	offsets     offset.Unit
}

func parseBody(body []byte, offsets offset.Unit) (*documents, error) {
	docs := &documents{size: len(body), offsets: offsets}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	start := bytes.TrimLeft(body, " \t\r\n")
	if len(start) == 0 {
		return nil, refuse(http.StatusBadRequest, `the body is empty; send a document, such as {"text": "..."}, or an array of them`)
	}
	if start[0] == '[' && utf8.Valid(body) && json.Valid(body) {
		docs.array = json.NewDecoder(bytes.NewReader(start))
		_, err := docs.array.Token()
		return docs, err
	}
	var err error
	if docs.single, err = jsonl.ParseIn(body, offsets); errors.Is(err, stream.ErrTooLong) {
		return nil, refuse(http.StatusRequestEntityTooLarge, "%v", err)
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "%v", err)
	}
	return docs, nil
}

// Next returns the next document. As in a file, one that is not well formed fails
// alone, and one without an id gets its number.
func (docs *documents) Next() (*sdk.Document, error) {
	d := docs.single
	docs.single = nil
	docs.count++
	if docs.array != nil && docs.array.More() {
		var element json.RawMessage
		err := docs.array.Decode(&element)
		if err != nil {
			return nil, err
		}
		if d, err = jsonl.ParseIn(element, docs.offsets); d == nil {
			d = new(sdk.Document)
		}
		if err != nil {
			d.Fail(fmt.Errorf("document %d: %w", docs.count, err))
		}
	}
	if d == nil {
		return nil, io.EOF
	}
	if d.ID == "" {
		d.ID = strconv.Itoa(docs.count)
	}
	return d, nil
}

// A reply is a host.Sink that sends each result as it comes, in the shape that the body had.
type reply struct {
	x       *exchange
	array   bool
	offsets offset.Unit
	buffer  []byte
}

var _ host.Sink = (*reply)(nil)

func (r *reply) Write(d *sdk.Document) error {
	if !r.array {
		status := http.StatusOK
		if d.Error != "" {
			status = http.StatusUnprocessableEntity
		}
		return r.x.send(status, jsonType, append(jsonl.AppendIn(nil, d, r.offsets), '\n'))
	}
	separator := byte(',')
	if r.x.status == 0 {
		separator = '['
		r.x.begin(http.StatusOK, jsonType)
	}
	r.buffer = jsonl.AppendIn(append(r.buffer[:0], separator), d, r.offsets)
	_, err := r.x.Write(r.buffer)
	return err
}

// Flush does nothing: half an array is of no use to a client.
func (r *reply) Flush() error { return nil }

func (r *reply) close() error {
	switch {
	case !r.array:
		return nil
	case r.x.status == 0:
		return r.x.send(http.StatusOK, jsonType, []byte("[]\n"))
	}
	_, err := r.x.Write([]byte("]\n"))
	return err
}
