package spell

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/number"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A writer writes out the lemmas and readings of a sentence's words. Kana and kanji
// come as they are normalised, and letters, digits and symbols as the text has them.
type writer struct {
	lexicon *lexicon.Lexicon
	out     *strings.Builder
	*lexicon.Sentence
}

// begin returns where the next string starts in out. Strings are cut from chunks, so that each costs no allocation.
func begin(out *strings.Builder) int {
	if out.Cap()-out.Len() < 256 {
		*out = strings.Builder{}
		out.Grow(16 << 10)
	}
	return out.Len()
}

func (s *writer) writeChar(i int32) {
	if t := s.Text; t.Types[i] < text.Hiragana && t.CanCut(int(i)) && t.CanCut(int(i)+1) {
		s.out.WriteString(s.Source(i, i+1))
	} else {
		s.out.WriteRune(t.Runes[i])
	}
}

// stem returns where the characters end that a rule for lemmas keeps, and what it puts after them.
func stem(w lexicon.Word, rule lexicon.Rule) (end int32, ending string) {
	if rule == "" {
		return w.End, ""
	}
	replaced, with := rule.Parts()
	return max(w.Start, w.End-int32(replaced)), with
}

func (s *writer) lemma(w lexicon.Word, rule lexicon.Rule) string {
	end, ending := stem(w, rule)
	if end == w.Start {
		return ending
	}
	if ending == "" && s.Text.Plain {
		return s.Source(w.Start, end)
	}
	start := begin(s.out)
	if s.Text.Plain {
		s.out.WriteString(s.Source(w.Start, end))
	} else {
		for i := w.Start; i < end; i++ {
			s.writeChar(i)
		}
	}
	s.out.WriteString(ending)
	return s.out.String()[start:]
}

// normal returns a word's lemma with its letters, digits and symbols normalised too.
func (s *writer) normal(w lexicon.Word, rule lexicon.Rule, lemma string) string {
	end, ending := stem(w, rule)
	if !slices.ContainsFunc(s.Text.Types[w.Start:end], func(t text.CharType) bool { return t < text.Hiragana }) {
		return lemma
	}
	start := begin(s.out)
	for _, r := range s.Text.Runes[w.Start:end] {
		s.out.WriteRune(r)
	}
	s.out.WriteString(ending)
	return s.out.String()[start:]
}

// reading returns a word's, in hiragana.
func (s *writer) reading(w lexicon.Word, rule lexicon.Rule) string {
	if rule != "" {
		replaced, with := rule.Parts()
		if int32(replaced) == w.End-w.Start {
			return with
		}
		if replaced == 0 && with == "" && s.Text.Plain && !slices.Contains(s.Text.Types[w.Start:w.End], text.Katakana) {
			return s.Source(w.Start, w.End)
		}
	}
	start := begin(s.out)
	if rule == "" {
		s.guess(w)
	} else {
		s.read(w.Start, w.End, rule)
	}
	return s.out.String()[start:]
}

func (s *writer) read(start, end int32, rule lexicon.Rule) {
	replaced, with := rule.Parts()
	s.out.WriteString(with)
	s.readKana(start+int32(replaced), end)
}

func (s *writer) readKana(start, end int32) {
	for i := start; i < end; i++ {
		if s.Text.Types[i] == text.Katakana {
			s.out.WriteRune(lexicon.Hiragana(s.Text.Runes[i]))
		} else {
			s.writeChar(i)
		}
	}
}

var letterNames = strings.Fields("えー びー しー でぃー いー えふ じー えいち あい じぇー けー える えむ えぬ おー ぴー きゅー あーる えす てぃー ゆー ぶい だぶりゅー えっくす わい ぜっと")

// guess writes the reading of a word that the lexicon has none for.
func (s *writer) guess(w lexicon.Word) {
	chars := s.Text.Runes[w.Start:w.End]
	if n := number.Length(chars); n > 0 && s.lexicon.HasNormals() {
		phrase := number.Phrase{Number: chars[:n], Counter: chars[n:]}
		if ofNumber, ofCounter := phrase.Read(); ofCounter != "" || n == len(chars) {
			s.out.WriteString(ofNumber)
			s.out.WriteString(ofCounter)
			return
		}
	} else if number.Read(s.out, chars) {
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
		if s.Text.Types[i] != text.Kanji {
			s.readKana(i, i+1)
			continue
		}
		if length, rule := s.knownPart(s.Text.Runes[i:w.End]); length > 1 {
			s.read(i, i+int32(length), rule)
			i += int32(length) - 1
			continue
		}
		if s.Text.Runes[i] != '々' {
			previous = s.lexicon.KanjiReading(s.Text.Runes[i])
		}
		if s.out.WriteString(previous); previous == "" {
			s.writeChar(i)
		}
	}
}

// knownPart returns the longest word with a reading that chars starts with.
func (s *writer) knownPart(chars []rune) (longest int, rule lexicon.Rule) {
	for length, entry := range s.lexicon.Trie.Prefixes(chars) {
		for _, a := range s.lexicon.Analyses(entry) {
			if r := s.lexicon.Reading(chars[:length], a); r != "" && length > longest {
				longest, rule = length, r
			}
		}
	}
	return longest, rule
}
