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

var (
	drugWord, findingWord = learn.String("a drug"), learn.String("a finding")
	numberWord, stopWord  = learn.String("a number"), learn.String("a stop")
	commaWord, colonWord  = learn.String("、"), learn.String(":")
)

// A Finding is what a drug may be linked to, at its place in a note.
type Finding struct {
	sdk.Range
	Certainty, Subject, Time string
	// Concepts lists what it counts under, the most specific first. It may be empty.
	Concepts []string
}

// A word is a drug with its dose, a finding, a cue, a number, the end of a sentence or any other character.
type word struct {
	sdk.Range
	key      learn.Key
	isCue    bool
	sentence int
	// section is the heading of SOAP or the like that the word stands under.
	section learn.Key
}

// A mention is a drug or a finding in a passage.
type mention struct {
	drug    *candidate
	finding *Finding
	// at is its word. first and last are the words at the ends of the list that it is part of, as in AとB, or its own word.
	at, first, last int
	// isListed says that a drug stands in a title, an order or a list of the patient's drugs, and not in the story.
	isListed bool
	// identity is the same for every mention of one drug, and 0 for a finding.
	identity learn.Key
	effects  *effects
}

// A passage is a note as the models see it.
type passage struct {
	note     *note.Note
	words    []word
	mentions []mention
	// firstDrug is the first of the mentions that is a drug.
	firstDrug int
	// hasTitle says that this drug has a line to itself.
	hasTitle bool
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
			p.addMention(w, drugWord, mention{drug: &drugs[0], identity: drugs[0].identity(), effects: effectsOf(drugs[0].Entry)})
			drugs = drugs[1:]
		case len(findings) > 0 && findings[0].Start <= at:
			w.End = max(at, min(limit, findings[0].End))
			p.addMention(w, findingWord, mention{finding: &findings[0]})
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
	for i, m := range p.mentions {
		if m.drug != nil {
			p.mentions[i].isListed = p.standsAlone(m) || p.followsListHeading(m)
		}
	}
	p.hasTitle = p.firstDrug >= 0 && p.standsAlone(p.mentions[p.firstDrug])
	return p
}

// lineEnd is what may follow the name, form and dose of a drug in a title or an order: more amounts, or a bracket.
var lineEnd = regexp.MustCompile(`^(?:[ \d.)]|\([^()\n]*\)|` + amount + `|「[^」]*」)*\n`)

// standsAlone reports whether a drug, or a list of them, has a line to itself.
func (p *passage) standsAlone(m mention) bool {
	return (p.key(m.first-1) == stopWord || p.key(m.first-1) == colonWord) && lineEnd.MatchString(p.note.After(p.words[m.last].End, 24))
}

var listWord = learn.String("drug list")

// followsListHeading reports whether a drug is in a list under a heading such as 併用薬, with no Japanese prose between.
func (p *passage) followsListHeading(m mention) bool {
	for i := m.first - 1; i >= max(0, m.first-window) && p.key(i) != stopWord; i-- {
		if p.key(i) == listWord {
			return true
		}
		if p.note.TypeAt(p.words[i].Start) == text.Hiragana {
			break
		}
	}
	return false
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
	w.key = key
	p.words = append(p.words, *w)
	if key == stopWord {
		w.sentence++
	}
}

func (p *passage) addMention(w word, key learn.Key, m mention) {
	m.at = len(p.words)
	m.first, m.last = m.at, m.at
	if i := len(p.mentions) - 1; i >= 0 && p.key(p.mentions[i].at) == key {
		if gap := p.note.Text[p.words[p.mentions[i].at].End:w.Start]; len(gap) <= 12 && and.MatchString(gap) {
			m.first = p.mentions[i].first
		}
	}
	w.key = key
	p.words, p.mentions = append(p.words, w), append(p.mentions, m)
}

// sentence returns the number of the sentence that mention i is in.
func (p *passage) sentence(i int) int { return p.words[p.mentions[i].at].sentence }

// key returns the key of word i. Beyond the note's ends, that is a stop.
func (p *passage) key(i int) learn.Key {
	if i < 0 || i >= len(p.words) {
		return stopWord
	}
	return p.words[i].key
}
