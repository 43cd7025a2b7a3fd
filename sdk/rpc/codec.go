package rpc

import (
	"slices"
	"sync"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec writes the same bytes as gRPC's own, which clears a buffer of a megabyte twice for each batch.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(message any) (_ mem.BufferSlice, err error) {
	buffer := buffers.Get(0)
	if *buffer, err = (proto.MarshalOptions{}).MarshalAppend(*buffer, message.(proto.Message)); err != nil {
		return nil, err
	}
	return mem.BufferSlice{mem.NewBuffer(buffer, &buffers)}, nil
}

func (codec) Unmarshal(data mem.BufferSlice, message any) error {
	buffer := data.MaterializeToBuffer(&buffers)
	defer buffer.Free()
	return proto.Unmarshal(buffer.ReadOnlyData(), message.(proto.Message))
}

// A bufferPool hands out buffers as they were left, for callers that overwrite the whole length.
type bufferPool struct{ pool sync.Pool }

var buffers = bufferPool{sync.Pool{New: func() any { return new([]byte) }}}

func (p *bufferPool) Get(length int) *[]byte {
	buffer := p.pool.Get().(*[]byte)
	*buffer = slices.Grow((*buffer)[:0], length)[:length]
	return buffer
}

func (p *bufferPool) Put(buffer *[]byte) { p.pool.Put(buffer) }
