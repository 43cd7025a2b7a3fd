// Package tagger gives each word its tags, lemma and reading. From left to right, it makes a
// linear choice among the analyses that the lexicon has for the word, or for unknown words like it.
package tagger

import (
	"math"
	"strings"
	"unsafe"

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
			row, fresh := t.rowOf(rows, f, i, c)
			if chosen = append(chosen, row); fresh {
				w.unspelled = append(w.unspelled, unspelled{result: int(row), sentence: k, word: word, analysis: c.analysis})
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
	sums, summed := t.sumFirstAnalyses(s.byWord)
	best, most := 0, int32(math.MinInt32)
	for k, c := range candidates {
		score := int32(weights[s.priorPlace(c)&mask])
		if summed && c.index < 8 {
			score += int32(uint16(sums[c.index&1]>>(c.index>>1<<4&63))) - 128*int32(len(s.byWord))
		} else {
			for _, feature := range s.byWord {
				score += int32(weights[(feature+c.index)&mask])
			}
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

// sumFirstAnalyses adds up the features' weights, each plus 128, for a word's first eight analyses, which lie side by side. The
// sums are 16-bit fields, of one word for the even analyses and one for the odd. It fails where a feature is at the table's end.
func (t *Tagger) sumFirstAnalyses(features []uint32) (sums [2]uint64, ok bool) {
	const fields = 0x00FF00FF00FF00FF
	var even, odd uint64
	for _, feature := range features {
		rest := t.weights[feature&uint32(len(t.weights)-1):]
		if len(rest) < 8 {
			return sums, false
		}
		eight := *(*uint64)(unsafe.Pointer(&rest[0])) ^ 0x8080808080808080
		even, odd = even+eight&fields, odd+eight>>8&fields
	}
	return [2]uint64{even, odd}, true
}

// SymbolTag returns the likeliest tag of a symbol that the lexicon lacks.
func (t *Tagger) SymbolTag() []string {
	lex := t.Lexicon
	if shape := lex.FindShape([]rune{'*'}); shape != 0 {
		return lex.Tags[lex.Classes[shape]&lexicon.TagField]
	}
	return lex.Tags[lex.LastResort().Tag()]
}
