package lexicon

import "github.com/kaiseki-nlp/kaiseki/sdk/text"

// An ID names one of the lexicon's analyses, or a tag with no lemma or reading. 0 is neither.
// The IDs of an entry's analyses count up from the entry.
type ID uint32

const bareBit ID = 1 << 31

// Bare returns the ID of a tag alone.
func Bare(tag int) ID { return bareBit | ID(tag) }

// Analysis returns the analysis that an ID names.
func (l *Lexicon) Analysis(id ID) Analysis {
	if id >= bareBit {
		return Analysis(id - bareBit)
	}
	return l.analyses[id]
}

// IDs returns the first ID that names no analysis.
func (l *Lexicon) IDs() int { return len(l.analyses) }

// A Word is the characters of a normalised sentence from Start up to End.
type Word struct {
	Start, End int32
	// ID is its analysis, once that is chosen.
	ID ID
	// Listed marks a word that was cut by rule or by the user's dictionary. If the lexicon lacks it, its ending is not taken for an inflection.
	Listed bool
}

// A Sentence is a text with its words.
type Sentence struct {
	Original string
	Text     *text.Normalized
	Words    []Word
}

// Chars returns the normalised characters of word i.
func (s *Sentence) Chars(i int) []rune { return s.Text.Runes[s.Words[i].Start:s.Words[i].End] }

// Source returns the original text behind the characters from start up to end.
func (s *Sentence) Source(start, end int32) string {
	return s.Original[s.Text.Starts[start]:s.Text.Ends[end-1]]
}

// Likeliest returns the analysis of a word out of context. An unknown one is taken to inflect only if it is not listed.
func (l *Lexicon) Likeliest(word []rune, listed bool) ID {
	entry := l.Find(word)
	if l.Classes[entry].Tag() == 0 {
		if listed {
			word = word[:1]
		}
		entry = l.FindShape(word)
	}
	if id := l.WithTag(entry, l.Classes[entry].Tag()); id != 0 {
		return id
	}
	return Bare(l.LastResort())
}

// WithTag returns the likeliest analysis of an entry that has a tag, or 0.
func (l *Lexicon) WithTag(entry, tag int) (best ID) {
	for i, a := range l.Analyses(entry) {
		if a.Tag() == tag && !a.Hidden() && (best == 0 || a.Prior() > l.analyses[best].Prior()) {
			best = ID(entry + i)
		}
	}
	return best
}
