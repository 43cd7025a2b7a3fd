// Package spell turns the analyses that a model chose into attributes: each word's tags, lemma, reading and normal form.
package spell

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

const attributesArray, katakanaArray = "tagger.attributes", "tagger.katakana"

// A Speller says which attributes a model gives, and how. It is safe for concurrent use.
type Speller struct {
	Lexicon    *lexicon.Lexicon
	Attributes []sdk.Attribute
	// Katakana says that readings are written in katakana.
	Katakana bool

	// columns holds the place of each attribute in a tag, or -1.
	columns []int
	// The places of the other attributes in a row, or -1.
	lemma, reading, normal int
	// commonNoun is that tag, or 0. If there is one, isContinuative marks the tags of verbs in the form that can be a noun.
	commonNoun     int
	isContinuative []bool
	isCounter      []bool
}

// New returns a speller of the named attributes.
func New(lex *lexicon.Lexicon, attributes []string, katakana bool) *Speller {
	s := &Speller{Lexicon: lex, Katakana: katakana}
	for _, name := range attributes {
		s.Attributes = append(s.Attributes, sdk.Attribute{Name: name, Type: sdk.String})
		s.columns = append(s.columns, slices.Index(lex.Columns, name))
	}
	s.commonNoun, s.isContinuative, s.isCounter = lex.CommonNoun(), make([]bool, len(lex.Tags)), make([]bool, len(lex.Tags))
	for tag := range lex.Tags {
		s.isCounter[tag] = strings.Contains(lex.Value(tag, "subpos"), "助数")
		form := lex.Value(tag, "cform")
		s.isContinuative[tag] = (strings.HasSuffix(form, "連用形") || form == "連用形-一般") && lex.Value(tag, "pos") == "動詞" && s.commonNoun != 0
	}
	place := func(name string) int {
		if slices.Contains(lex.Columns, name) {
			return -1
		}
		return slices.Index(attributes, name)
	}
	s.lemma, s.reading, s.normal = place("lemma"), place("reading"), place("normal")
	return s
}

// In reports whether a model gives words attributes.
func In(f *modelfile.File) bool { return f.Has(attributesArray) }

// Load returns the speller in a file.
func Load(f *modelfile.File, lex *lexicon.Lexicon) (*Speller, error) {
	attributes, err := f.Strings(attributesArray)
	return New(lex, attributes.All(), f.Has(katakanaArray)), err
}

// Names returns those of the attributes.
func (s *Speller) Names() (names []string) {
	for _, a := range s.Attributes {
		names = append(names, a.Name)
	}
	return names
}

// Save adds the speller, without its lexicon, to a file.
func (s *Speller) Save(f *modelfile.File) {
	f.PutStrings(attributesArray, s.Names())
	if s.Katakana {
		modelfile.Put(f, katakanaArray, []uint8{1})
	}
}
