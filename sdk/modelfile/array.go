package modelfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"gorgonia.org/tensor"
)

// An Element is a type that an array can hold.
type Element interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// Has reports whether the model has an array of that name.
func (f *File) Has(name string) bool {
	_, ok := f.arrays[name]
	return ok
}

// Names returns the names of the model's arrays, in order.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.arrays)) }

// Include adds every array of other whose name starts with prefix, so that a model can carry a part of another.
func (f *File) Include(other *File, prefix string) {
	for name, a := range other.arrays {
		if strings.HasPrefix(name, prefix) {
			f.arrays[name] = a
		}
	}
}

// Put stores values, without copying them. With no shape they are a vector.
func Put[T Element](f *File, name string, values []T, shape ...int) {
	if len(shape) == 0 {
		shape = []int{len(values)}
	}
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(reflect.TypeFor[T]().Size()))
	f.arrays[name] = array{Type: reflect.TypeFor[T]().Name(), Shape: slices.Clone(shape), data: data}
}

// Get returns an array's values where they lie. They are read-only: clone them to train on.
func Get[T Element](f *File, name string) ([]T, error) {
	a, ok := f.arrays[name]
	if !ok {
		return nil, fmt.Errorf("the model has no array %q; train it again", name)
	}
	element := reflect.TypeFor[T]()
	if a.Type != element.Name() {
		return nil, fmt.Errorf("the model's array %q holds %s, not %s; train it again", name, a.Type, element.Name())
	}
	// Every platform that kaiseki is built for is little-endian and allows unaligned loads.
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(a.data))), len(a.data)/int(element.Size())), nil
}

// PutTensor stores a tensor of weights, which must not be a view, without copying it.
func (f *File) PutTensor(name string, t *tensor.Dense) {
	f.arrays[name] = array{Type: t.Dtype().Name(), Shape: slices.Clone(t.Shape()), data: t.Raw}
}

// GetTensor returns an array as a read-only tensor over the model's own bytes. A
// shape, if given, is the one that the array must have, with -1 for any length.
func GetTensor[T Element](f *File, name string, shape ...int) (*tensor.Dense, error) {
	values, err := Get[T](f, name)
	if err != nil {
		return nil, err
	}
	stored := f.arrays[name].Shape
	left := len(values)
	for _, n := range stored {
		if n <= 0 || left%n != 0 {
			return nil, errDamaged
		}
		left /= n
	}
	if left != 1 {
		return nil, errDamaged
	}
	if len(shape) > 0 && !slices.EqualFunc(stored, shape, func(got, want int) bool { return got == want || want < 0 }) {
		return nil, fmt.Errorf("the model's array %q has shape %v, not %v; train it again", name, stored, shape)
	}
	return tensor.New(tensor.WithShape(stored...), tensor.WithBacking(values)), nil
}

// Strings is a list of strings that lies in a model's own bytes.
type Strings struct {
	text string
	ends []uint32
}

// Len returns the number of strings.
func (s Strings) Len() int { return len(s.ends) }

// At returns string i, without allocating.
func (s Strings) At(i int) string {
	if i == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[i-1]:s.ends[i]]
}

// All returns every string.
func (s Strings) All() []string {
	all := make([]string, s.Len())
	for i := range all {
		all[i] = s.At(i)
	}
	return all
}

// PutStrings stores a list of strings.
func (f *File) PutStrings(name string, list []string) {
	var text []byte
	ends := make([]uint32, len(list))
	for i, s := range list {
		text = append(text, s...)
		ends[i] = uint32(len(text))
	}
	Put(f, name, text)
	Put(f, name+".ends", ends)
}

// Strings returns what PutStrings stored.
func (f *File) Strings(name string) (Strings, error) {
	text, err := Get[byte](f, name)
	if err != nil {
		return Strings{}, err
	}
	ends, err := Get[uint32](f, name+".ends")
	if err != nil {
		return Strings{}, err
	}
	if len(ends) > 0 && int(ends[len(ends)-1]) != len(text) || !f.builtin && !slices.IsSorted(ends) {
		return Strings{}, errDamaged
	}
	return Strings{unsafe.String(unsafe.SliceData(text), len(text)), ends}, nil
}
