package drug

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

//go:embed cues.tsv
var cueTable string

var cues = sync.OnceValue(func() note.Words[learn.Key] {
	kinds := map[string]learn.Key{}
	for row := range note.Rows(cueTable) {
		for word := range strings.FieldsSeq(row[1]) {
			kinds[word] = learn.String(row[0])
		}
	}
	return note.NewWords(kinds)
})

// The labels of a passage's spans.
const (
	drugLabel    = "a drug"
	findingLabel = "a finding"
)

var (
	drugWord, findingWord = learn.String(drugLabel), learn.String(findingLabel)
	numberWord, stopWord  = learn.String("a number"), learn.String("a stop")
	commaWord             = learn.String("、")
)

// A Finding is what a drug may be linked to, at its place in a note.
type Finding struct {
	sdk.Range
	// Context holds its certainty, subject and time.
	Context [3]string
	// Concepts lists what it counts under, the most specific first. It may be empty.
	Concepts []string
}

// A word is a drug with its dose, a finding, a cue, a number, the end of a sentence or any other character.
type word struct {
	sdk.Range
	isCue    bool
	sentence int
	// section is the heading of SOAP or the like that the word stands under.
	section learn.Key
}

// A mention is a drug or a finding in a passage.
type mention struct {
	drug    *candidate
	finding *Finding
	// first and last are the words at the ends of the list that it is part of, as in AとB, or its own word.
	first, last int
}

// A passage is a note as the models see it. Its words and keys are parallel, and so are its mentions and spans.
type passage struct {
	learn.Passage
	note     *note.Note
	words    []word
	mentions []mention
	// firstDrug is the first of the mentions that is a drug.
	firstDrug int
}

var (
	heading = regexp.MustCompile(`^[ #【\[<(■●*]*(s|o|a|p|計画|プラン|方針|考察|評価|既往歴|現病歴|アレルギー|副作用歴|処方|退院時処方|持参薬|薬剤名)(?:[ :)\]】>\n「]|$)`)
	and     = regexp.MustCompile(`^(?:[ 、,・/+(]*|[ )]*(?:と|や|及び|および|または|か|とか|ならびに)[ 、,]*|\)[ 、,]+)$`)
)

// newPassage reads a note with its drugs and findings, which are both in order. A drug inside a finding stays a word of its own.
func newPassage(n *note.Note, drugs []candidate, findings []Finding) *passage {
	p := &passage{note: n}
	var w word
	for at := 0; at < len(n.Text); at = w.End {
		if at == 0 || n.Text[at-1] == '\n' {
			if m := heading.FindStringSubmatch(n.After(at, 12)); m != nil {
				w.section = learn.String(m[1])
			}
		}
		// No word runs into the next mention.
		limit := len(n.Text)
		if len(drugs) > 0 {
			limit = max(at, drugs[0].Start)
		}
		w.Start, w.isCue = at, false
		switch {
		case len(drugs) > 0 && drugs[0].Start <= at:
			w.End = max(at, drugs[0].tail)
			p.addMention(w, drugLabel, mention{drug: &drugs[0]})
			drugs = drugs[1:]
		case len(findings) > 0 && findings[0].Start <= at:
			w.End = max(at, min(limit, findings[0].End))
			p.addMention(w, findingLabel, mention{finding: &findings[0]})
			findings = findings[1:]
		default:
			if len(findings) > 0 {
				limit = min(limit, findings[0].Start)
			}
			p.addText(&w, limit)
		}
	}
	p.firstDrug = slices.IndexFunc(p.mentions, func(m mention) bool { return m.drug != nil })
	for i := len(p.mentions) - 2; i >= 0; i-- {
		if p.mentions[i].first == p.mentions[i+1].first {
			p.mentions[i].last = p.mentions[i+1].last
		}
	}
	return p
}

// addText adds the word that starts at w.Start, unless it is a space or repeats a stop or a number, and sets w.End.
func (p *passage) addText(w *word, limit int) {
	rest := p.note.Text[w.Start:limit]
	key, length := cues().Longest(rest)
	if w.isCue = length > 0; !w.isCue {
		var r rune
		r, length = utf8.DecodeRuneInString(rest)
		switch key = learn.String(rest[:length]); {
		case p.note.EndsSentence(w.Start):
			key = stopWord
		case text.TypeOf(r) == text.Digit || r == '.':
			key = numberWord
		case r == ',':
			key = commaWord
		}
	}
	w.End = w.Start + length
	if rest[0] == ' ' || (key == stopWord || key == numberWord) && p.key(len(p.words)-1) == key {
		return
	}
	p.words, p.Words = append(p.words, *w), append(p.Words, key)
	if key == stopWord {
		w.sentence++
	}
}

func (p *passage) addMention(w word, label string, m mention) {
	at := len(p.words)
	m.first, m.last = at, at
	if i := len(p.mentions) - 1; i >= 0 && p.Spans[i].Label == label {
		if gap := p.note.Text[p.words[p.Spans[i].Start].End:w.Start]; len(gap) <= 12 && and.MatchString(gap) {
			m.first = p.mentions[i].first
		}
	}
	p.words, p.Words = append(p.words, w), append(p.Words, learn.String(label))
	p.mentions, p.Spans = append(p.mentions, m), append(p.Spans, learn.Span{Start: at, End: at + 1, Label: label})
}

// key returns the key of word i. Beyond the note's ends, that is a stop.
func (p *passage) key(i int) learn.Key {
	if i < 0 || i >= len(p.Words) {
		return stopWord
	}
	return p.Words[i]
}
