package format

import (
	"io"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
)

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer, o stream.WriteOptions) (stream.Writer, error) {
	f, err := chooseOutput(o)
	if err != nil {
		return nil, err
	}
	return stream.NewOutput(w, f, o)
}

func chooseOutput(o stream.WriteOptions) (*stream.Format, error) {
	if o.To != "" {
		return choose("--to", o.To, Writable())
	}
	if kind, ok := foreignExtensions[stream.Extension(o.Path)]; ok {
		return nil, stream.Usagef("%s: kaiseki cannot write %s", o.Path, kind)
	}
	// As lines, a pipeline's output would be its input again, with every result thrown away.
	if f := byPath(o.Path); f != nil && (f.Name != "lines" || o.Makes == nil) {
		return choose("the output's format", f.Name, Writable())
	}
	if o.Terminal {
		return byName("pretty"), nil
	}
	return byName("jsonl"), nil
}
