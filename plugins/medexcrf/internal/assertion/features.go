package assertion

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// reach is how many tokens or characters on either side of a mention its features see. It keeps the time linear.
const reach = 32

// features describes one mention. Models depend on the numbers of the templates.
type features struct {
	keys []learn.Key

	*Text
	m        *cue.Mention
	sentence Sentence
	// before and after are the tokens on either side of the mention, and rest those after the list that it is in.
	before, after, rest []trigger.Token
	// list says what the list is made of, and is 0 if the mention ends it. restStart is where it ends.
	list          learn.Key
	restStart     int
	name, section learn.Key
	// earlier is that of the mention's place.
	earlier learn.Key
	// kind tells a phrase, a disease and any other name apart.
	kind learn.Key
}

func (f *features) add(template learn.Key, values ...learn.Key) {
	k := template.With(0)
	for _, v := range values {
		k = k.With(v)
	}
	f.keys = append(f.keys, k)
}

// start turns to mention i of a text.
func (f *features) start(t *Text, i int) {
	m, p := &t.Mentions[i], t.places[i]
	*f = features{
		keys: f.keys, Text: t, m: m, sentence: t.Sentences[p.sentence], restStart: m.End, earlier: p.earlier,
		before: t.tokens[max(p.first, p.at-reach):p.at], after: t.tokens[p.at+1 : min(p.last, p.at+1+2*reach)],
		name: learn.Text(t.Runes[max(m.Start, m.End-reach):m.End]), section: learn.String(m.Section),
	}
	if m.Start < m.End {
		switch last := t.Runes[m.End-1]; {
		case 'ぁ' <= last && last <= 'ん' && m.End-m.Start > 1:
			f.kind = learn.Key(last)
		case isDisease(last):
			f.kind = 1
		}
	}
	f.findList()
}

// isDisease reports whether a name that ends in r is more likely a disease than a symptom.
func isDisease(r rune) bool {
	return strings.ContainsRune("症病炎癌腫瘍瘤塞全群息石核障折圧", r)
}

var ofSpelling = trigger.Spell([]rune("の"))

// findList passes over the further items of a list, as in 発熱や尿量の減少はない.
func (f *features) findList() {
	const names, nouns = 1, 2
	var joiner, holds learn.Key
	f.rest = f.after
	for i, token := range f.after {
		switch {
		case token.Role == trigger.Join || f.isParticleOfList(i):
			if joiner == 0 || token.Class != trigger.CommaClass && holds&nouns == 0 {
				joiner = token.Class
			}
		case joiner == 0 && i > 0 || !token.InList() && token.Spelling != ofSpelling:
			return
		case token.Role == trigger.Mention:
			holds |= names
		case token.InList() && i > 0 && f.after[i-1].Role == trigger.Join:
			holds |= nouns
		}
		if joiner != 0 && (token.InList() && token.Role != trigger.Join || trigger.EndsList(token.Class)) {
			f.rest, f.restStart, f.list = f.after[i+1:], token.End, joiner.With(holds)
		}
	}
}

// isParticleOfList is true of the と of 咳と痰.
func (f *features) isParticleOfList(i int) bool {
	token := f.after[i]
	return i+1 < len(f.after) && f.after[i+1].Role == trigger.Mention && token.End-token.Start == 1 && strings.ContainsRune("とも(", f.Runes[token.Start])
}

// following returns the key of n characters from a place, and preceding of those before one. They stop at the sentence's ends.
func (f *features) following(at, n int) learn.Key {
	return trigger.Spell(f.Runes[at:max(at, min(f.sentence.End, at+n))])
}

func (f *features) preceding(at, n int) learn.Key {
	return trigger.Spell(f.Runes[min(at, max(f.sentence.Start, at-n)):at])
}

// shape is what a token shows of itself: the spelling of a particle or a plain word, and the class of any other.
func shape(tokens []trigger.Token, i int) learn.Key {
	switch {
	case i < 0 || i >= len(tokens):
		return 0
	case tokens[i].Role == trigger.Particle || tokens[i].Role == trigger.Word:
		return tokens[i].Spelling
	}
	return tokens[i].Class
}

func spellingAt(tokens []trigger.Token, i int) learn.Key {
	if i < 0 || i >= len(tokens) {
		return 0
	}
	return tokens[i].Spelling
}

// addLocal describes the name and the few words on either side of it.
func (f *features) addLocal() {
	m, last := f.m, len(f.before)-1
	isReport := learn.Key(f.sentence.Style.Nearest())
	f.add(1, learn.Key(f.sentence.Style.Nearest()))
	f.add(2, f.name)
	f.add(3, f.preceding(m.End, 1))
	f.add(4, f.kind, isReport)
	f.add(5, f.section)
	f.add(6, f.name, shape(f.after, 0))
	f.add(7, f.kind, shape(f.after, 0), shape(f.after, 1))
	for _, n := range []int{1, 2, 3, 5} {
		f.add(8, f.following(m.End, n))
		f.add(9, f.preceding(m.Start, n))
	}
	var next, previous learn.Key
	for n := range 3 {
		next, previous = next.With(shape(f.after, n)), previous.With(shape(f.before, last-n))
		f.add(10, next)
		f.add(11, previous)
	}
	f.add(12, shape(f.before, last), shape(f.after, 0))
	f.add(13, spellingAt(f.after, 0), spellingAt(f.after, 1))
}

// addFinding describes what shows whether a mention is a finding at all.
func (f *features) addFinding() {
	f.addLocal()
	heading := learn.Key(0)
	if f.m.Heading {
		heading = 1
	}
	f.add(20, heading, learn.Key(f.m.Certainty))
	f.add(21, f.name, learn.Key(f.m.Certainty))
	f.add(22, f.name, shape(f.before, len(f.before)-1))
	for i := range min(4, len(f.after)) {
		f.add(23, f.after[i].Class)
	}
}

// These say how many times a feature of corrections is given, which is how fast it is learned.
const sentenceEmphasis, patternEmphasis = 4, 8

// addOwnWords gives the features of corrections: first the whole sentence, and then patterns of a
// few characters on either side. Whether a mention is a finding at all always depends on its name.
func (f *features) addOwnWords(a Attribute) {
	m := f.m
	repeat := func(times int) { f.keys = append(f.keys, slices.Repeat(f.keys[len(f.keys)-1:], times-1)...) }
	pattern := func(template learn.Key, values ...learn.Key) {
		f.add(template, values...)
		repeat(patternEmphasis)
	}
	f.add(120, f.name, f.following(m.End, reach), f.preceding(m.Start, reach))
	repeat(sentenceEmphasis)
	pattern(121, f.name, f.following(m.End, 3))
	pattern(122, f.name, f.preceding(m.Start, 3))
	if a == IsFinding {
		return
	}
	if f.restStart+2 <= f.sentence.End {
		pattern(123, f.following(f.restStart, 4))
		pattern(126, f.following(f.restStart, 2))
	}
	if f.sentence.Start <= m.Start-3 {
		pattern(124, f.preceding(m.Start, 4))
	}
	if m.Section != "" {
		pattern(125, f.section)
	}
}
