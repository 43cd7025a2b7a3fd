package train

import "unsafe"

func asBytes[T float32 | float64](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

func totalBytes[T float32 | float64](slices [][]T) int {
	total := 0
	for _, s := range slices {
		total += len(asBytes(s))
	}
	return total
}

func snapshot[T float32 | float64](slices [][]T) []byte {
	data := make([]byte, 0, totalBytes(slices))
	for _, s := range slices {
		data = append(data, asBytes(s)...)
	}
	return data
}

func restore[T float32 | float64](slices [][]T, data []byte) error {
	if len(data) != totalBytes(slices) {
		return errCheckpoint
	}
	for _, s := range slices {
		data = data[copy(asBytes(s), data):]
	}
	return nil
}
