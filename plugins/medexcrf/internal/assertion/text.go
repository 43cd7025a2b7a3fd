package assertion

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/style"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Sentence is the characters of a text from Start up to End.
type Sentence struct {
	Start, End int
	Style      style.Style
}

// A Text is a document whose mentions are to be classified. Fill in its exported fields, and call Read.
// It keeps its memory for the next document.
type Text struct {
	text.Normalized
	// Sentences and Mentions are in the order of their starts.
	Sentences []Sentence
	Mentions  []cue.Mention

	triggers *trigger.List
	// tokens holds those of each sentence that has a mention, and places says where each mention is among them.
	tokens []trigger.Token
	places []place
	// lastPairs gives, for each pair of characters, where it last occurs. It is empty until a mention needs it.
	lastPairs map[[2]rune]int32
	// firsts, spare, features and scores are scratch.
	firsts   map[learn.Key]learn.Key
	spare    []trigger.Token
	features features
	scores   []float32
}

// A place is the token of a mention, at, among the tokens of its sentence, which run from first up to last.
type place struct {
	first, at, last int
	sentence        int
	// earlier is the grammar's verdict on the first mention of the same name, or 0 for that mention itself.
	earlier learn.Key
}

// Read reads the cues and the trigger terms around the mentions.
func (t *Text) Read(grammar *cue.Grammar, triggers *trigger.List) {
	grammar.Read(&t.Normalized, t.Mentions)
	t.triggers, t.tokens, t.places, t.lastPairs = triggers, t.tokens[:0], t.places[:0], nil
	t.features.m = nil
	if len(t.Sentences) == 0 {
		t.Sentences = append(t.Sentences, Sentence{})
	}
	for next, s := 0, 0; next < len(t.Mentions); {
		for s+1 < len(t.Sentences) && t.Sentences[s].End <= t.Mentions[next].Start {
			s++
		}
		// The tokens of a sentence are cut apart from those before, which must not bear on them.
		tokens, at, from := t.spare[:0], t.Sentences[s].Start, len(t.places)
		for ; next < len(t.Mentions) && (len(t.places) == from || t.Mentions[next].Start < t.Sentences[s].End); next++ {
			m := &t.Mentions[next]
			tokens = triggers.Append(tokens, &t.Normalized, min(at, m.Start), m.Start)
			t.places = append(t.places, place{first: len(t.tokens), at: len(t.tokens) + len(tokens), sentence: s})
			tokens, at = trigger.AppendMention(tokens, m.Start, m.End), max(at, m.End)
		}
		t.spare = triggers.Append(tokens, &t.Normalized, at, max(at, t.Sentences[s].End))
		t.tokens = append(t.tokens, t.spare...)
		for i := from; i < len(t.places); i++ {
			t.places[i].last = len(t.tokens)
		}
	}
	t.linkRepeats()
}

// linkRepeats tells each mention what was first said of its name. A plan for 発赤 is
// about a real one if the note has found it, and otherwise about a risk.
func (t *Text) linkRepeats() {
	if t.firsts == nil {
		t.firsts = map[learn.Key]learn.Key{}
	}
	clear(t.firsts)
	for i := range t.Mentions {
		m := &t.Mentions[i]
		// The head of a name stands for it, since 仙骨部発赤 is later called 発赤.
		head := learn.Text(t.Runes[max(m.Start, m.End-2):m.End])
		if t.places[i].earlier = t.firsts[head]; t.places[i].earlier == 0 {
			t.firsts[head] = learn.Key(max(m.Certainty, cue.Positive))
		}
	}
}

// When returns the characters that date mention i, which are none if start == end.
func (t *Text) When(i int) (start, end int) {
	p := t.places[i]
	return trigger.When(t.Runes, t.tokens[p.first:p.last], p.at-p.first)
}

// NamesThing reports whether mention i starts the name of a device, a scale, a team or the like.
func (t *Text) NamesThing(i int) bool {
	p := t.places[i]
	return p.at+1 < p.last && t.tokens[p.at+1].Class == trigger.ThingClass
}

// nearby is how many characters after a mention are taken for the rest of its list, where 高血圧 and 高血糖 share a pair by chance.
const nearby = 16

// recurrence returns how much of a mention's name the text has again later, from 0 for none
// to 2 for all, and where that ends. History that a note takes up again is not over.
func (t *Text) recurrence(m *cue.Mention) (share learn.Key, end int) {
	isName := func(i int) bool {
		return t.Types[i] >= text.Letter && t.Types[i] != text.Hiragana || t.Runes[i] == 'う' || t.Runes[i] == 'つ'
	}
	if t.lastPairs == nil {
		t.lastPairs = map[[2]rune]int32{}
		for i := 1; i < t.Len(); i++ {
			if isName(i-1) && isName(i) {
				t.lastPairs[[2]rune(t.Runes[i-1:])] = int32(i + 1)
			}
		}
	}
	pairs, again := 0, 0
	for i := m.Start + 1; i < min(m.End, m.Start+reach); i++ {
		if r := t.Runes[i]; r == '症' || r == '性' || r == '病' {
			continue
		}
		if pairs++; int(t.lastPairs[[2]rune(t.Runes[i-1:])]) > m.End+nearby {
			again, end = again+1, int(t.lastPairs[[2]rune(t.Runes[i-1:])])
		}
	}
	switch again {
	case 0:
		return 0, 0
	case pairs:
		return 2, end
	}
	return 1, end
}

// leadIn returns the tokens of the line that introduces the list which a sentence is an item of, if it is one.
func (t *Text) leadIn(sentence int) []trigger.Token {
	isItem := func(s Sentence) bool {
		r := t.Runes[s.Start]
		return r == '・' || r == '-' || r == '*' || r == '●' || r == '○' || '①' <= r && r <= '⑳'
	}
	for i := sentence; i > max(0, sentence-8) && isItem(t.Sentences[i]); i-- {
		if s := t.Sentences[i-1]; !isItem(s) {
			t.spare = t.triggers.Append(t.spare[:0], &t.Normalized, max(s.Start, s.End-reach), s.End)
			return t.spare
		}
	}
	return nil
}
