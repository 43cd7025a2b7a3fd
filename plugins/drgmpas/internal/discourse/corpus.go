package discourse

import (
	"errors"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Standard is the training option that names the corpus's word standard.
var Standard = sdk.StringOption("standard", "",
	"the standard of the corpus's tokens, such as juman; the model then refuses a segmenter of another")

// A Corpus is training documents, with their right answers.
type Corpus struct {
	Schema    Schema
	Documents []*Document
	// Labelled says of each role whether the corpus has it at all, and ImpliedLabelled the same of the implied role.
	// A corpus without one says nothing about it, so a model that is adapted keeps what it knew.
	Labelled        []bool
	ImpliedLabelled bool
}

// ReadCorpus reads job.Train by a schema, and tells the user what cannot be learned from.
func ReadCorpus(job sdk.Job, schema Schema) (Corpus, error) {
	r := readGold(job.Train, schema)
	job.Unusable("predicates and arguments that lie on no token", r.wordless)
	job.Unusable("links of a role that the model to start from lacks", r.otherRoles)
	job.Unusable("implied arguments that the model cannot give", r.otherImplied)
	job.Unusable("dependencies that do not point to a later phrase of the sentence", r.strayHeads)
	if !slices.Contains(r.Labelled, true) {
		return Corpus{}, errors.New("the training corpus has nothing to learn from: no predicate on a token has a link to another token")
	}
	return r.Corpus, nil
}

// ReadDev reads documents to choose by, as ReadCorpus does those to learn from.
func ReadDev(docs []*sdk.Document, schema Schema) Corpus { return readGold(docs, schema).Corpus }

func readGold(docs []*sdk.Document, schema Schema) *goldReader {
	r := &goldReader{Corpus: Corpus{Schema: schema, Labelled: make([]bool, len(schema.Roles))}}
	for _, doc := range docs {
		d := schema.Read(doc)
		r.readPredicates(d, doc.Layer(predicatesLayer))
		if schema.Phrases && doc.Layer(phrasesSpec.Name).Len() > 0 {
			r.readPhrases(d, doc.Layer(phrasesSpec.Name))
		}
		r.Documents = append(r.Documents, d)
	}
	return r
}

// A goldReader moves a corpus's spans onto words, which a segmenter may have cut otherwise, and counts what is lost.
type goldReader struct {
	Corpus
	wordless, otherRoles, otherImplied, strayHeads int
}

func (r *goldReader) readPredicates(d *Document, layer *sdk.Layer) {
	d.givePredicates(layer.Ranges())
	for span := range layer.All() {
		p := d.predicateIn(span.Range)
		if p == nil {
			r.wordless++
			continue
		}
		for _, link := range span.Links() {
			role := slices.Index(r.Schema.Roles, link.Role)
			switch word, ok := d.wordIn(link.Range); {
			case role < 0:
				r.otherRoles++
			case !ok:
				r.wordless++
			case word != p.Word && !slices.Contains(p.Arguments, Argument{Role: role, Word: word}):
				p.Arguments, r.Labelled[role] = append(p.Arguments, Argument{Role: role, Word: word}), true
			}
		}
		for role, value := range impliedOf(layer, span) {
			if at := slices.Index(r.Schema.Implied.Values, value); at < 0 || role != r.Schema.Implied.Role {
				r.otherImplied++
			} else if !slices.Contains(p.Implied, at) {
				p.Implied, r.ImpliedLabelled = append(p.Implied, at), true
			}
		}
	}
}

// impliedOf yields the role and each value of a span's implied_ROLE attributes, which are strings or lists.
func impliedOf(layer *sdk.Layer, span sdk.Span) iter.Seq2[string, string] {
	return func(yield func(role, value string) bool) {
		for _, a := range layer.Spec().Attributes {
			role, ok := strings.CutPrefix(a.Name, impliedPrefix)
			if !ok {
				continue
			}
			for _, value := range append(slices.Clone(span.List(a.Name)), span.String(a.Name)) {
				if value != "" && !yield(role, value) {
					return
				}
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
