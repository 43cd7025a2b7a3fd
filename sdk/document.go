// Package sdk is the vocabulary that kaiseki's host and its plugins share: a
// [Document] with layers of spans over its text, and the [Plugin] that adds layers to one.
package sdk

import "slices"

// MaxDocumentBytes is the most text that one document may hold.
const MaxDocumentBytes = 8 << 20

// A Document is a text, which never changes, and named layers of spans over it.
// It is not safe for concurrent change.
type Document struct {
	// ID names the document in output and messages. Trainers receive it; annotators do not.
	ID string
	// Text is valid UTF-8. Every offset into it counts bytes.
	Text string
	// Meta travels from input to output untouched, and never reaches a plugin.
	Meta []Field
	// Error says why the document could not be read or analysed. Set it with Fail.
	Error string

	layers []*Layer
}

// A Field is one entry of a document's meta: a column of a table, or a key of a JSON object.
type Field struct {
	Name string
	// Value is anything that encoding/json can write, such as a string, a time.Time or a json.RawMessage.
	Value any
}

// Fail marks the document as failed, and leaves the rest of its batch alone. The
// first reason stands. The user reads it, so it must not quote the text.
func (d *Document) Fail(reason error) {
	if d.Error == "" {
		d.Error = reason.Error()
	}
}

// Layer returns the layer of that name, or nil. A nil layer reads as an empty one.
func (d *Document) Layer(name string) *Layer {
	for _, l := range d.layers {
		if l.spec.Name == name {
			return l
		}
	}
	return nil
}

// Layers returns the layers in the order they were first set. The caller must not change the slice.
func (d *Document) Layers() []*Layer { return d.layers }

// NewLayer gives the document an empty layer, in place of any other of that name.
func (d *Document) NewLayer(spec LayerSpec) *Layer {
	l := &Layer{spec: spec}
	d.SetLayer(l)
	return l
}

// SetLayer gives the document a layer that was made over the same text, in place
// of any other of that name. The layer is shared, not copied.
func (d *Document) SetLayer(l *Layer) {
	if l.text != d.Text {
		l.text = d.Text
	}
	for i, old := range d.layers {
		if old.spec.Name == l.spec.Name {
			d.layers[i] = l
			return
		}
	}
	if d.layers == nil {
		d.layers = make([]*Layer, 0, 2)
	}
	d.layers = append(d.layers, l)
}

// RemoveLayer takes away the layer of that name, if there is one.
func (d *Document) RemoveLayer(name string) {
	d.layers = slices.DeleteFunc(d.layers, func(l *Layer) bool { return l.spec.Name == name })
}

// RemoveLayers takes away every layer.
func (d *Document) RemoveLayers() {
	clear(d.layers)
	d.layers = d.layers[:0]
}

// Clone returns a copy whose layers can be changed without changing d's.
func (d *Document) Clone() *Document {
	clone := &Document{ID: d.ID, Text: d.Text, Meta: slices.Clone(d.Meta), Error: d.Error}
	for _, l := range d.layers {
		clone.layers = append(clone.layers, l.Clone())
	}
	return clone
}
