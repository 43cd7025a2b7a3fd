package score

import (
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var tagMetrics = []struct {
	name       string
	attributes []string
}{
	{"pos", []string{"pos"}},
	{"subpos", []string{"pos", "subpos"}},
	{"inflection", []string{"ctype", "cform"}},
	{"lemma", []string{"lemma"}},
	{"reading", []string{"reading"}},
}

func (s *scorer) tokens(spec sdk.LayerSpec) {
	judged := isWord
	if gaps := s.gold.Layer("gaps"); gaps != nil {
		known := knownGaps(gaps, len(s.gold.Text))
		judged = func(token sdk.Span) bool { return isWord(token) && known.decide(token) }
	}
	s.tally(spec.Name, "words", blameSpans, only(judged, tagged()))
	for _, m := range tagMetrics {
		if _, ok := spec.Attribute(m.attributes[len(m.attributes)-1]); ok {
			s.tally(spec.Name, m.name, blameValues, only(judged, tagged(m.attributes...)))
		}
	}
}

func isWord(token sdk.Span) bool {
	// The separators U+001C to U+001F are white space to Python, which most scoring scripts are written in.
	visible := func(r rune) bool { return !unicode.IsSpace(r) && (r < 0x1c || r > 0x1f) }
	return token.Start == token.End || strings.ContainsFunc(token.Text(), visible)
}

// boundaries says, for each offset that a partial annotation speaks of, whether a word ends there.
type boundaries map[int]bool

func knownGaps(gaps *sdk.Layer, textBytes int) boundaries {
	known := boundaries{0: true, textBytes: true}
	for gap := range gaps.All() {
		if boundary, ok := gap.Bool("boundary"); ok {
			known[gap.Start] = boundary
		}
	}
	return known
}

// decide reports whether the annotation contradicts a token, or confirms both its ends and all of its inside.
func (b boundaries) decide(token sdk.Span) bool {
	complete := true
	// The space stands for the character after the token, so that the loop reaches its end.
	for at := range token.Text() + " " {
		boundary, known := b[token.Start+at]
		if known && boundary != (at == 0 || token.Start+at == token.End) {
			return true
		}
		complete = complete && known
	}
	return complete
}
