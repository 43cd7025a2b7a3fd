package medexcrf

import (
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A scratch is the memory that one call of Annotate reuses from document to document.
type scratch struct {
	text, name text.Normalized
	finder     mention.Scratch
	spans      []mention.Span
	mentions   []cue.Mention
	words      []lexicon.Word
	found      []finding
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// release hands the scratch back, unless a long document has made it too large to keep.
func (s *scratch) release() {
	if cap(s.text.Runes) <= 1<<16 {
		clear(s.found[:cap(s.found)])
		scratches.Put(s)
	}
}
