// Package tagger gives each word its tags, lemma and reading. From left to right, it makes a
// linear choice among the analyses that the lexicon has for the word, or for unknown words like it.
package tagger

import (
	"math"
	"strings"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Prefix starts the name of each of the tagger's arrays in a model file.
const Prefix = "tagger."

// scale is the stored weight that stands for 1.
const scale = 24

// A Tagger is safe for concurrent use.
type Tagger struct {
	Lexicon *lexicon.Lexicon
	// Attributes names what the tagger gives words.
	Attributes []string
	// katakana says that readings are written in katakana.
	katakana bool
	// weights has a length that is a power of two.
	weights []int8
}

// In reports whether a model has a tagger.
func In(f *modelfile.File) bool { return f.Has(Prefix + "weights") }

// Load returns the tagger in a file, which it uses in place.
func Load(f *modelfile.File, lex *lexicon.Lexicon) (*Tagger, error) {
	weights, err := modelfile.GetTensor[int8](f, Prefix+"weights", -1)
	if err != nil {
		return nil, err
	}
	attributes, err := f.Strings(Prefix + "attributes")
	if err != nil {
		return nil, err
	}
	return &Tagger{lex, attributes.All(), f.Has(Prefix + "katakana"), weights.Int8s()}, nil
}

// Save adds the tagger, without its lexicon, to a file.
func (t *Tagger) Save(f *modelfile.File) {
	f.PutTensor(Prefix+"weights", tensor.New(tensor.WithBacking(t.weights)))
	f.PutStrings(Prefix+"attributes", t.Attributes)
	if t.katakana {
		modelfile.Put(f, Prefix+"katakana", []uint8{1})
	}
}

// A Word is the characters of a normalised sentence from Start up to End.
type Word struct{ Start, End int }

// A Result is the analysis of one word.
type Result struct {
	// Tag holds a value for each of the lexicon's Columns. It is shared.
	Tag            []string
	Lemma, Reading string
}

// A Worker tags one sentence at a time, reusing its memory.
type Worker struct {
	sentence
	// spelled holds the lemmas and readings that are part of neither the text nor the model.
	spelled strings.Builder
}

// Tag appends the analysis of each word of a sentence, given also in its original form.
func (t *Tagger) Tag(w *Worker, results []Result, original string, normal *text.Normalized, words []Word) []Result {
	w.set(t.Lexicon, normal, words)
	mask := uint32(len(t.weights) - 1)
	for i, word := range words {
		candidates := w.candidates(i)
		best := candidates[0].analysis
		if len(candidates) > 1 {
			w.describe(i, best.Frequent())
			most := int32(math.MinInt32)
			for _, c := range candidates {
				score := int32(t.weights[w.priorPlace(c)&mask])
				for _, feature := range w.byWord {
					score += int32(t.weights[(feature+c.index)&mask])
				}
				for _, feature := range w.byTag {
					score += int32(t.weights[(feature+uint32(c.analysis.Tag()))&mask])
				}
				for _, feature := range w.byGroup {
					score += int32(t.weights[(feature+c.group)&mask])
				}
				if score > most {
					best, most = c.analysis, score
				}
			}
		}
		w.choose(i, best.Tag())
		s := speller{t, &w.spelled, original, normal}
		results = append(results, Result{t.Lexicon.Tags[best.Tag()], s.lemma(word, best), s.reading(word, best)})
	}
	return results
}

// SymbolTag returns the likeliest tag of a symbol that the lexicon lacks.
func (t *Tagger) SymbolTag() []string {
	lex := t.Lexicon
	if shape := lex.FindShape([]rune{'*'}); shape != 0 {
		return lex.Tags[lex.Classes[shape]&lexicon.TagField]
	}
	return lex.Tags[lex.LastResort().Tag()]
}
