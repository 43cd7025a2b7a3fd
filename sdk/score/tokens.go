package score

import (
	"slices"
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
	{"upos", []string{"upos"}},
}

// tokens scores words and their tags as work on morphological analysis does, and their tree as the CoNLL 2018 shared task did.
func (s *scorer) tokens() {
	if gaps := s.gold.Layer("gaps"); gaps != nil {
		known := knownGaps(gaps, len(s.gold.Text))
		s.judged = func(token sdk.Span) bool { return isWord(token) && known.decide(token) }
	}
	s.tally("words", blameSpans, tagged())
	for _, m := range tagMetrics {
		if s.has(m.attributes[len(m.attributes)-1]) {
			s.tally(m.name, blameValues, tagged(m.attributes...))
		}
	}
	if s.has("upos", "pos") {
		s.tally("xpos", blameNone, tagged("pos", "subpos"))
	}
	s.attributes("pos", "subpos", "ctype", "cform", "lemma", "reading", "upos", "deprel")
	if !slices.Contains(s.spec.Roles, "head") {
		s.links(s.spec.Roles)
		return
	}
	s.tally("uas", blameNone, attached(nil))
	s.tally("las", blameValues, attached(func(token sdk.Span) string {
		universal, _, _ := strings.Cut(token.String("deprel"), ":")
		return universal
	}))
}

func (s *scorer) phrases() {
	s.tally("phrases", blameSpans, tagged())
	s.tally("dependencies", blameValues, only(func(phrase sdk.Span) bool { return len(phrase.Links()) > 0 }, attached(nil)))
	s.attributes()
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
