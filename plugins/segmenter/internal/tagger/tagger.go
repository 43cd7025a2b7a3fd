// Package tagger gives each word its tags, lemma and reading. From left to right, it makes a
// linear choice among the analyses that the lexicon has for the word, or for unknown words like it.
package tagger

import (
	"math"
	"strings"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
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
type Word struct {
	Start, End int
	// Listed marks a word of the user's dictionary. If the lexicon lacks it, its ending is not taken for an inflection.
	Listed bool
}

// A Result is the analysis of one word.
type Result struct {
	// Tag holds a value for each of the lexicon's Columns. It is shared.
	Tag            []string
	Lemma, Reading string
}

// Rows is the analyses of a batch's words. A common word's analysis is there once, however often the word comes.
type Rows struct {
	Results []Result
	// ofAnalysis has, for each analysis that the lexicon spells in full, its row plus one, or 0. known lists those that have one.
	ofAnalysis, known []uint32
}

// Reset empties the rows for another batch.
func (r *Rows) Reset() {
	for _, analysis := range r.known {
		r.ofAnalysis[analysis] = 0
	}
	clear(r.Results)
	r.Results, r.known = r.Results[:0], r.known[:0]
}

// Add returns the row of a new result.
func (r *Rows) Add(result Result) uint32 {
	r.Results = append(r.Results, result)
	return uint32(len(r.Results) - 1)
}

// A Sentence is a text with its words.
type Sentence struct {
	Original string
	Text     *text.Normalized
	Words    []Word
}

// A Worker holds the memory that Tag reuses.
type Worker struct {
	lookup lookup
	focus  focus
	// unspelled holds the words whose lemma or reading the lexicon does not have in full.
	unspelled []unspelled
	// spelled holds the lemmas and readings that are part of neither the text nor the model.
	spelled strings.Builder
}

type unspelled struct {
	result, sentence int
	word             Word
	analysis         lexicon.Analysis
	reading          lexicon.Rule
	replaced         int
}

// Tag appends the row of each word of some sentences.
func (t *Tagger) Tag(w *Worker, chosen []uint32, rows *Rows, sentences []Sentence) []uint32 {
	lex, f := t.Lexicon, &w.focus
	w.lookup.find(lex, sentences)
	f.lexicon, f.tokens, w.unspelled = lex, w.lookup.tokens, w.unspelled[:0]
	spelled := uint32(lex.Spelled())
	if len(rows.ofAnalysis) < int(spelled) {
		rows.ofAnalysis = make([]uint32, spelled)
	}
	for k, s := range sentences {
		f.Sentence = s
		for i, word := range s.Words {
			token := &f.tokens[i+margin]
			c := candidate{analysis: token.first}
			if token.shape != 0 || !token.first.Sole() {
				c = t.best(f, i)
			}
			f.choose(i, c.analysis.Tag())
			analysis := uint32(token.entry) + c.index
			if analysis < spelled && rows.ofAnalysis[analysis] != 0 {
				chosen = append(chosen, rows.ofAnalysis[analysis]-1)
				continue
			}
			lemma, reading := lex.Spelling(int(token.entry), int(c.index))
			row := rows.Add(Result{lex.Tags[c.analysis.Tag()], lemma, reading})
			if chosen = append(chosen, row); reading == "" || t.katakana {
				w.unspelled = append(w.unspelled, unspelled{result: int(row), sentence: k, word: word, analysis: c.analysis})
			} else {
				rows.ofAnalysis[analysis], rows.known = row+1, append(rows.known, analysis)
			}
		}
		f.tokens = f.tokens[margin+len(s.Words):]
	}
	// The rules of rare words are seldom in the cache, and short loops let their loads overlap.
	for i := range w.unspelled {
		w.unspelled[i].reading = lex.Reading(w.unspelled[i].analysis)
	}
	for i := range w.unspelled {
		if u := &w.unspelled[i]; u.reading != "" {
			u.replaced, _ = u.reading.Parts()
		}
	}
	for i := range w.unspelled {
		u := &w.unspelled[i]
		s := speller{t, &w.spelled, sentences[u.sentence].Original, sentences[u.sentence].Text}
		result := &rows.Results[u.result]
		result.Lemma, result.Reading = s.lemma(u.word, u.analysis), s.reading(u.word, u.reading, u.replaced)
	}
	return chosen
}

// best returns the candidate for word i that scores highest.
func (t *Tagger) best(s *focus, i int) candidate {
	candidates := s.candidates(i)
	if len(candidates) == 1 {
		return candidates[0]
	}
	s.describe(i, candidates[0].analysis.Frequent())
	weights, mask := t.weights, uint32(len(t.weights)-1)
	best, most := 0, int32(math.MinInt32)
	for k, c := range candidates {
		score := int32(weights[s.priorPlace(c)&mask])
		for _, feature := range s.byWord {
			score += int32(weights[(feature+c.index)&mask])
		}
		for _, feature := range s.byTag {
			score += int32(weights[(feature+uint32(c.analysis.Tag()))&mask])
		}
		for _, feature := range s.byGroup {
			score += int32(weights[(feature+c.group)&mask])
		}
		best += (k - best) * linear.One(score > most)
		most = max(most, score)
	}
	return candidates[best]
}

// SymbolTag returns the likeliest tag of a symbol that the lexicon lacks.
func (t *Tagger) SymbolTag() []string {
	lex := t.Lexicon
	if shape := lex.FindShape([]rune{'*'}); shape != 0 {
		return lex.Tags[lex.Classes[shape]&lexicon.TagField]
	}
	return lex.Tags[lex.LastResort().Tag()]
}
