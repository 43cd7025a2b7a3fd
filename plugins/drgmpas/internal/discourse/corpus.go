package discourse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Standard is the training option that names the corpus's word standard.
var Standard = sdk.StringOption("standard", "",
	"the standard of the corpus's tokens, such as juman; the model then refuses a segmenter of another")

// A Corpus is training documents, with their right answers.
type Corpus struct {
	Schema    Schema
	Documents []*Document
}

// ReadCorpus reads job.Train, and tells the user what cannot be learned from. Its schema is start,
// that of a model to adapt, or with nil all that the corpus has; a variant may narrow it.
func ReadCorpus(job sdk.Job, start *Schema) (Corpus, error) {
	schema, err := schemaOf(job, start)
	if err != nil {
		return Corpus{}, err
	}
	c, r := Corpus{Schema: schema}, goldReader{}
	for _, doc := range job.Train {
		d := schema.Read(doc)
		r.readPredicates(d, doc.Layer(predicatesSpec.Name))
		if schema.Phrases && doc.Layer(phrasesSpec.Name).Len() > 0 {
			r.readPhrases(d, doc.Layer(phrasesSpec.Name))
		}
		c.Documents = append(c.Documents, d)
	}
	job.Unusable("predicates and arguments that lie on no token", r.wordless)
	job.Unusable("links whose role is not ga, wo or ni", r.otherRoles)
	job.Unusable("dependencies that do not point to a later phrase of the sentence", r.strayHeads)
	if r.arguments == 0 {
		return Corpus{}, errors.New("the training corpus has nothing to learn from: no predicate on a token has a ga, wo or ni link to another token")
	}
	return c, nil
}

func schemaOf(job sdk.Job, start *Schema) (Schema, error) {
	s := Schema{Standard: Standard.Get(job.Options)}
	if start != nil {
		s.Standard = cmp.Or(s.Standard, start.Standard)
	}
	var has [len(tagNames)]bool
	for _, doc := range job.Train {
		tokens := doc.Layer("tokens")
		standard := tokens.Spec().Standard
		if s.Standard = cmp.Or(s.Standard, standard); standard != "" && standard != s.Standard {
			return s, fmt.Errorf("some of the corpus has tokens of the standard %q, and the model is to have %q; prepare it with one segmenter", standard, s.Standard)
		}
		s.Phrases = s.Phrases || doc.Layer(phrasesSpec.Name).Len() > 0
		for tag, name := range tagNames {
			has[tag] = has[tag] || slices.ContainsFunc(tokens.Strings(name), func(value string) bool { return value != "" })
		}
	}
	for tag, name := range tagNames {
		if has[tag] {
			s.Tags = append(s.Tags, name)
		}
	}
	switch {
	case start == nil:
		return s, nil
	case start.Standard != "" && s.Standard != start.Standard:
		return s, fmt.Errorf("the model to start from reads the standard %q, not %q; train a new model", start.Standard, s.Standard)
	case slices.Contains(start.Tags, tagNames[POS]) && !has[POS]:
		return s, errors.New("the model to start from reads parts of speech, and the corpus has none; give it `prepare: tag` in a recipe")
	}
	return *start, nil
}

// A goldReader moves a corpus's spans onto words, which a segmenter may have cut otherwise, and counts what is lost.
type goldReader struct{ arguments, wordless, otherRoles, strayHeads int }

func (r *goldReader) readPredicates(d *Document, layer *sdk.Layer) {
	d.givePredicates(layer.Ranges())
	for span := range layer.All() {
		p := d.predicateIn(span.Range)
		if p == nil {
			r.wordless++
			continue
		}
		for _, link := range span.Links() {
			role := slices.Index(Roles[:], link.Role)
			switch word, ok := d.wordIn(link.Range); {
			case role < 0:
				r.otherRoles++
			case !ok:
				r.wordless++
			case word != p.Word && !slices.Contains(p.Slots[role], Argument{Word: word}):
				p.Slots[role] = append(p.Slots[role], Argument{Word: word})
				r.arguments++
			}
		}
	}
}

func (r *goldReader) readPhrases(d *Document, layer *sdk.Layer) {
	start := 0
	for _, end := range d.cuts(layer.Ranges()) {
		for start < end {
			s := d.sentenceOf(start)
			p := Phrase{Start: start, End: min(end, s.End), Head: -1}
			s.Phrases, start = append(s.Phrases, p), p.End
		}
	}
	for span := range layer.All() {
		s, from := d.lastPhraseIn(span.Range)
		if s == nil {
			continue
		}
		s.Phrases[from].Relation = span.String("relation")
		for _, link := range span.Links() {
			if link.Role != "head" {
				continue
			}
			if other, to := d.lastPhraseIn(link.Range); other == s && to > from {
				s.Phrases[from].Head = to
			} else {
				r.strayHeads++
			}
		}
	}
}

// lastPhraseIn returns the phrase of the last word that starts in r, or a nil sentence.
func (d *Document) lastPhraseIn(r sdk.Range) (s *Sentence, phrase int) {
	word := d.wordFrom(r.End) - 1
	if word < 0 || d.Words[word].Start < r.Start {
		return nil, 0
	}
	s = d.sentenceOf(word)
	return s, s.PhraseOf(word)
}

// PhraseOf returns the place among Phrases of the one that holds a word of the sentence.
func (s *Sentence) PhraseOf(word int) int {
	return sort.Search(len(s.Phrases), func(i int) bool { return s.Phrases[i].End > word })
}
