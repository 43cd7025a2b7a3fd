package rpc

import (
	"math"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// pack stores integers at the least width that holds them all.
func pack(integers []uint32) *pb.Integers {
	var bits uint32
	for _, n := range integers {
		bits |= n
	}
	switch {
	case bits <= math.MaxUint8:
		return packAs[uint8](integers)
	case bits <= math.MaxUint16:
		return packAs[uint16](integers)
	}
	return packAs[uint32](integers)
}

type unsigned interface{ uint8 | uint16 | uint32 }

func packAs[T unsigned](integers []uint32) *pb.Integers {
	width := int(unsafe.Sizeof(T(0)))
	data := make([]byte, width*len(integers))
	convert(view[T](data), integers)
	return &pb.Integers{Data: data, Width: uint32(width)}
}

// count returns how many integers there are: none, if the width is not one of the three.
func count(packed *pb.Integers) int {
	if width := int(packed.GetWidth()); width == 1 || width == 2 || width == 4 {
		return len(packed.Data) / width
	}
	return 0
}

// unpack fills integers, whose length is count(packed).
func unpack(integers []uint32, packed *pb.Integers) {
	switch packed.GetWidth() {
	case 1:
		convert(integers, packed.Data)
	case 2:
		convert(integers, view[uint16](packed.Data))
	case 4:
		copy(integers, view[uint32](packed.Data))
	}
}

// view reads bytes as integers. Every platform that kaiseki is built for is little-endian.
func view[T unsigned](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}

func convert[To, From unsigned](to []To, from []From) {
	to = to[:len(from)]
	for i, n := range from {
		to[i] = To(n)
	}
}
