package markup

import (
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk/marked"
)

// ReadMarked reads training text whose spans are marked in brackets.
func ReadMarked(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	return stream.EachLine(lines, new(marked.Parser).Line), err
}
