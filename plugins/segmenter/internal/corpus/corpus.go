// Package corpus turns annotated documents into the normalised sentences that the segmenter learns from.
package corpus

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Folds is the number of parts that a corpus is dealt into. Whatever is counted in the corpus is
// counted, for a training sentence, without its own part, so that it looks as new text will.
const Folds = 10

// A Gap is what is known of the place between two characters.
type Gap uint8

// What may be known of a gap.
const (
	Unknown Gap = iota
	Boundary
	Inside
)

// A Corpus is training sentences.
type Corpus struct {
	Sentences []*Sentence
	// Attributes names the string attributes that any word has.
	Attributes []string
	// Standard is that of the tokens, or empty.
	Standard string
}

// A Sentence is a normalised text with what is known of its words.
type Sentence struct {
	Text text.Normalized
	// Gaps has an element before each character, and one after the last.
	Gaps []Gap
	// Words holds the words that are wholly known, in order.
	Words []Word
	Fold  int
	// Respelled marks a copy of another sentence, in other spellings.
	Respelled bool
}

// NewSentence returns a sentence of which nothing is known yet.
func NewSentence(original string) *Sentence {
	s := &Sentence{}
	s.Text.Set(original)
	// Normalising leaves space for a character in every byte.
	s.Text.Runes, s.Text.Starts, s.Text.Ends = slices.Clone(s.Text.Runes), slices.Clone(s.Text.Starts), slices.Clone(s.Text.Ends)
	s.Gaps = make([]Gap, s.Text.Len()+1)
	return s
}

// Add appends a word, and marks its gaps.
func (s *Sentence) Add(w Word) {
	s.Gaps[w.Start], s.Gaps[w.End] = Boundary, Boundary
	for at := w.Start + 1; at < w.End; at++ {
		s.Gaps[at] = Inside
	}
	s.Words = append(s.Words, w)
}

// Chars returns the characters of one of the sentence's words.
func (s *Sentence) Chars(w Word) []rune { return s.Text.Runes[w.Start:w.End] }

// A Word is the characters of a sentence from Start up to End.
type Word struct {
	Start, End int
	// Tags is shared among words, so replace it to change it.
	*Tags
	// Invented marks a word that was made up to stand for unknown ones. No lexicon lists it.
	Invented bool
}

// Read returns the sentences of a job's training documents, and reports what it cannot use.
func Read(job sdk.Job) (*Corpus, error) {
	r := reader{tags: map[Tags]*Tags{}}
	for i, doc := range job.Train {
		if err := r.declare(doc.Layer("tokens")); err != nil {
			return nil, err
		}
		first := len(r.Sentences)
		r.read(doc)
		for j, s := range r.Sentences[first:] {
			// Names recur within a document, so it stays in one fold unless there are too few.
			s.Fold = i % Folds
			if len(job.Train) < 5*Folds {
				s.Fold = (first + j) % Folds
			}
		}
	}
	job.Unusable("tokens that are empty or overlap another", r.overlapping)
	job.Unusable("tokens that hold white space", r.spaced)
	job.Unusable("tokens and gaps that cut a character from its marks", r.cutting)
	job.Unusable("gaps that contradict a token or have no boundary attribute", r.contradicting)
	if !slices.ContainsFunc(r.Sentences, func(s *Sentence) bool { return len(s.Words) > 0 }) && r.knownGaps == 0 {
		return nil, errors.New("the training corpus marks no word and no gap; give it a tokens layer that is not empty")
	}
	SortAttributes(r.Attributes)
	return &r.Corpus, nil
}

type reader struct {
	Corpus
	tags                                                   map[Tags]*Tags
	knownGaps, overlapping, spaced, cutting, contradicting int
}

func (r *reader) declare(tokens *sdk.Layer) error {
	spec := tokens.Spec()
	if r.Standard != "" && spec.Standard != "" && spec.Standard != r.Standard {
		return errors.New("the training corpus mixes the word standards " + r.Standard + " and " + spec.Standard + "; train on one")
	}
	r.Standard = cmp.Or(r.Standard, spec.Standard)
	for _, a := range spec.Attributes {
		if a.Type == sdk.String && !slices.Contains(r.Attributes, a.Name) &&
			slices.ContainsFunc(tokens.Strings(a.Name), func(value string) bool { return value != "" }) {
			r.Attributes = append(r.Attributes, a.Name)
		}
	}
	return nil
}

func sortedSpans(layer *sdk.Layer) []sdk.Span {
	return slices.SortedStableFunc(layer.All(), func(a, b sdk.Span) int { return a.Start - b.Start })
}

func (r *reader) read(doc *sdk.Document) {
	tokens, gaps := r.usable(sortedSpans(doc.Layer("tokens"))), sortedSpans(doc.Layer("gaps"))
	ranges := text.AppendSentences(nil, doc.Text)
	for i := 0; i < len(ranges); i++ {
		start, count := ranges[i].Start, 0
		for ; count < len(tokens) && tokens[count].Start < ranges[i].End; count++ {
			// A word such as Yahoo!ニュース holds its sentence together.
			for tokens[count].End > ranges[i].End && i+1 < len(ranges) {
				i++
			}
		}
		s := NewSentence(doc.Text[start:ranges[i].End])
		for _, token := range tokens[:count] {
			r.addWord(s, token, start)
		}
		for tokens = tokens[count:]; len(gaps) > 0 && gaps[0].Start < ranges[i].End; gaps = gaps[1:] {
			if gaps[0].Start > start {
				r.addGap(s, gaps[0], start)
			}
		}
		for at := range s.Gaps {
			if at == 0 || at == s.Text.Len() || s.Text.Types[at-1] == text.Space || s.Text.Types[at] == text.Space {
				s.Gaps[at] = Boundary
			}
		}
		r.Sentences = append(r.Sentences, s)
	}
}

func (r *reader) usable(tokens []sdk.Span) []sdk.Span {
	end := 0
	return slices.DeleteFunc(tokens, func(token sdk.Span) bool {
		fields := strings.Fields(token.Text())
		switch {
		case token.Start < end || token.Start == token.End:
			r.overlapping++
		case len(fields) == 0: // white space is a token in some corpora, and is always a boundary here
		case fields[0] != token.Text():
			r.spaced++
		default:
			end = token.End
			return false
		}
		return true
	})
}

// gapAt returns the gap at a byte of the sentence, unless that lies within a grapheme cluster.
func (r *reader) gapAt(s *Sentence, offset int) (int, bool) {
	at := s.Text.Index(offset)
	if offset < 0 || at > 0 && int(s.Text.Ends[at-1]) > offset {
		r.cutting++
		return 0, false
	}
	return at, true
}

func (r *reader) addWord(s *Sentence, token sdk.Span, origin int) {
	start, ok := r.gapAt(s, token.Start-origin)
	if !ok {
		return
	}
	end, ok := r.gapAt(s, token.End-origin)
	if !ok || start == end {
		return
	}
	s.Add(Word{Start: start, End: end, Tags: r.tagsOf(token)})
}

func (r *reader) addGap(s *Sentence, span sdk.Span, origin int) {
	boundary, marked := span.Bool("boundary")
	at, ok := r.gapAt(s, span.Start-origin)
	if !ok {
		return
	}
	gap := Inside
	if boundary {
		gap = Boundary
	}
	if !marked || span.Start != span.End || s.Gaps[at] != Unknown && s.Gaps[at] != gap {
		r.contradicting++
		return
	}
	s.Gaps[at] = gap
	r.knownGaps++
}
