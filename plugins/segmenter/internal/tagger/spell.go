package tagger

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A speller writes out lemmas and readings. Kana and kanji come in their
// normal form, and letters, digits and symbols as the text has them.
type speller struct {
	*Tagger
	out      *strings.Builder
	original string
	text     *text.Normalized
}

// begin returns where the next string starts in out. Strings are cut from chunks, so that each costs no allocation.
func (s *speller) begin() int {
	if s.out.Cap()-s.out.Len() < 256 {
		*s.out = strings.Builder{}
		s.out.Grow(16 << 10)
	}
	return s.out.Len()
}

func (s *speller) source(start, end int) string {
	return s.original[s.text.Starts[start]:s.text.Ends[end-1]]
}

func (s *speller) writeChar(i int) {
	if t := s.text; t.Types[i] < text.Hiragana && t.CanCut(i) && t.CanCut(i+1) {
		s.out.WriteString(s.source(i, i+1))
	} else {
		s.out.WriteRune(t.Runes[i])
	}
}

func (s *speller) lemma(w Word, a lexicon.Analysis) string {
	replaced, with := 0, ""
	if rule := s.Lexicon.Lemma(a); rule != "" {
		replaced, with = rule.Parts()
	}
	stemEnd := w.End - replaced
	if stemEnd <= w.Start {
		return with
	}
	if with == "" && s.text.Plain {
		return s.source(w.Start, stemEnd)
	}
	start := s.begin()
	if s.text.Plain {
		s.out.WriteString(s.source(w.Start, stemEnd))
	} else {
		for i := w.Start; i < stemEnd; i++ {
			s.writeChar(i)
		}
	}
	s.out.WriteString(with)
	return s.out.String()[start:]
}

func (s *speller) reading(w Word, rule lexicon.Rule, replaced int) string {
	if rule != "" && !s.katakana {
		_, with := rule.Parts()
		if replaced == w.End-w.Start {
			return with
		}
		if replaced == 0 && with == "" && s.text.Plain && !slices.Contains(s.text.Types[w.Start:w.End], text.Katakana) {
			return s.source(w.Start, w.End)
		}
	}
	start := s.begin()
	if rule == "" {
		s.guess(w)
	} else {
		s.read(w, rule)
	}
	if s.katakana {
		return strings.Map(katakana, s.out.String()[start:])
	}
	return s.out.String()[start:]
}

func katakana(r rune) rune {
	if 'ぁ' <= r && r <= 'ゖ' {
		return r - 'ぁ' + 'ァ'
	}
	return r
}

func (s *speller) read(w Word, rule lexicon.Rule) {
	replaced, with := rule.Parts()
	s.out.WriteString(with)
	s.readKana(w.Start+replaced, w.End)
}

func (s *speller) readKana(start, end int) {
	for i := start; i < end; i++ {
		if s.text.Types[i] == text.Katakana {
			s.out.WriteRune(lexicon.Hiragana(s.text.Runes[i]))
		} else {
			s.writeChar(i)
		}
	}
}

var letterNames = strings.Fields("えー びー しー でぃー いー えふ じー えいち あい じぇー けー える えむ えぬ おー ぴー きゅー あーる えす てぃー ゆー ぶい だぶりゅー えっくす わい ぜっと")

// guess writes the reading of a word that the lexicon has none for.
func (s *speller) guess(w Word) {
	chars := s.text.Runes[w.Start:w.End]
	if readNumber(s.out, chars) {
		return
	}
	if len(chars) <= 4 && !slices.ContainsFunc(chars, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		for _, r := range chars {
			s.out.WriteString(letterNames[r-'A'])
		}
		return
	}
	previous := ""
	for i := w.Start; i < w.End; i++ {
		if s.text.Types[i] != text.Kanji {
			s.readKana(i, i+1)
			continue
		}
		if length, rule := s.knownPart(s.text.Runes[i:w.End]); length > 1 {
			s.read(Word{Start: i, End: i + length}, rule)
			i += length - 1
			continue
		}
		if s.text.Runes[i] != '々' {
			previous = s.Lexicon.KanjiReading(s.text.Runes[i])
		}
		if s.out.WriteString(previous); previous == "" {
			s.writeChar(i)
		}
	}
}

// knownPart returns the longest word with a reading that chars starts with.
func (s *speller) knownPart(chars []rune) (longest int, rule lexicon.Rule) {
	for length, entry := range s.Lexicon.Trie.Prefixes(chars) {
		for _, a := range s.Lexicon.Analyses(entry) {
			if r := s.Lexicon.Reading(a); r != "" && length > longest {
				longest, rule = length, r
			}
		}
	}
	return longest, rule
}
