package assertion

import (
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
		keys: f.keys, Text: t, m: m, sentence: t.Sentences[p.sentence], restStart: m.End,
		before: t.tokens[max(p.first, p.at-reach):p.at], after: t.tokens[p.at+1 : min(p.last, p.at+1+2*reach)],
		name: learn.Text(t.Runes[max(m.Start, m.End-reach):m.End]), section: learn.String(m.Section),
	}
	if m.Start < m.End {
		switch last := t.Runes[m.End-1]; {
		case 'ぁ' <= last && last <= 'ん' && m.End-m.Start > 1:
			f.kind = learn.Key(last)
		case IsDisease(last):
			f.kind = 1
		}
	}
	f.findList()
}

// IsDisease reports whether a name that ends in r is more likely a disease than a symptom.
func IsDisease(r rune) bool {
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
	r := f.Runes[f.after[i].Start]
	return i+1 < len(f.after) && f.after[i+1].Role == trigger.Mention && f.after[i].End-f.after[i].Start == 1 && (r == 'と' || r == 'も' || r == '(')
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
	isReport := learn.Key(f.sentence.Style)
	f.add(1, learn.Key(f.sentence.Style))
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

// addCertainty describes the grammar's verdict, what follows the mention's list, and the trigger terms before it.
func (f *features) addCertainty() {
	f.addLocal()
	m := f.m
	verdict, isReport := learn.Key(m.Certainty), learn.Key(f.sentence.Style)
	f.add(30, verdict, isReport)
	f.add(31, verdict, f.list)
	f.add(32, verdict, f.section)
	f.add(33, verdict, trigger.Spell(f.Runes[m.CueStart:m.CueEnd]))
	f.add(34, verdict, trigger.Spell(f.Runes[m.CueStart:m.CueEnd]), f.kind, isReport)
	f.add(35, verdict, shape(f.after, 0))
	for _, n := range []int{2, 3, 4, 6, 9} {
		f.add(36, f.following(f.restStart, n))
	}
	var next learn.Key
	for n := range 5 {
		next = next.With(shape(f.rest, n))
		f.add(37, next)
	}
	f.add(38, f.list, shape(f.rest, 0), shape(f.rest, 1))
	first := f.addTriggersAfter(verdict, isReport)
	f.addTriggersBefore(first)
	f.addEnding(verdict, isReport)
}

// addTriggersAfter describes the trigger terms after the list, each by how far it lies: in the mention's own phrase, in
// that of a later mention, or past the end of a clause. It returns the class of the first.
func (f *features) addTriggersAfter(verdict, isReport learn.Key) (first learn.Key) {
	const own, laterMention, nextClause, further = 0, 1, 2, 3
	var distance, previous, sequence, particle learn.Key
	seen, nouns := 0, learn.Key(0)
	if len(f.rest) > 0 && f.rest[0].Role == trigger.Particle {
		particle = f.rest[0].Class
		if f.rest[0].End-f.rest[0].Start <= 2 {
			particle = f.rest[0].Spelling
		}
	}
	for i, token := range f.rest[:min(len(f.rest), reach)] {
		if distance < nextClause && token.Role != trigger.Mention {
			f.add(40, distance, token.Spelling)
			f.add(41, distance, token.Spelling, spellingAt(f.rest, i+1))
		}
		switch token.Role {
		case trigger.Noun:
			nouns = min(nouns+1, 2)
			continue
		case trigger.Mention:
			distance = max(distance, laterMention)
		case trigger.Break:
			if distance < nextClause {
				f.add(42, previous, shape(f.rest, i-1), token.Class)
			}
			distance = min(max(distance+1, nextClause), further)
		case trigger.Marker, trigger.Date:
			f.add(43, distance, token.Class)
			f.add(44, distance, token.Class, particle)
			f.add(45, distance, previous, token.Class)
			f.add(46, distance, token.Class, shape(f.rest, i+1))
			f.add(47, distance, token.Class, verdict, isReport)
			if distance == own {
				f.add(48, token.Class, f.kind)
				f.add(49, token.Class, f.section)
				f.add(50, token.Class, f.name)
			}
		default:
			continue
		}
		if token.Class == previous {
			continue
		}
		if seen++; seen == 1 {
			first = token.Class
			f.add(51, first, f.list)
			f.add(52, first, nouns, particle)
		}
		if previous = token.Class; seen <= 4 {
			sequence = sequence.With(token.Class)
			f.add(53, sequence)
			f.add(54, sequence, particle)
		}
	}
	if seen < 4 {
		f.add(55, sequence)
		f.add(56, sequence, f.section)
	}
	return first
}

// addTriggersBefore describes the trigger terms before the mention, and those of the line that leads in to it.
func (f *features) addTriggersBefore(firstAfter learn.Key) {
	breaks, nearest := learn.Key(0), true
	for i := len(f.before) - 1; i >= 0 && breaks < 2; i-- {
		switch token := &f.before[i]; {
		case token.Role == trigger.Break:
			breaks++
		case token.IsTrigger(), token.Class == trigger.CauseClass:
			f.add(60, breaks, token.Class)
			f.add(61, breaks, token.Class, firstAfter)
			if nearest {
				f.add(62, breaks, token.Class, shape(f.before, i+1))
			}
			nearest = false
		}
	}
}

// addEnding describes how the sentence ends, and in a report all its pairs of characters, which say whether it speaks in general.
func (f *features) addEnding(verdict, isReport learn.Key) {
	breaks := learn.Key(0)
	for _, token := range f.rest {
		if token.Role == trigger.Break {
			breaks = min(breaks+1, 2)
		}
	}
	end := max(f.m.End, f.sentence.End)
	for _, n := range []int{1, 2, 3, 5} {
		f.add(70, breaks, trigger.Spell(f.Runes[max(f.m.End, end-n):end]))
	}
	f.add(71, breaks, shape(f.rest, len(f.rest)-1), verdict)
	if isReport == 0 {
		return
	}
	for i := f.m.End; i+1 < min(end, f.m.End+reach); i++ {
		f.add(72, f.following(i, 2))
	}
	for i := max(f.sentence.Start, f.m.Start-reach); i+1 < f.m.Start; i++ {
		f.add(73, f.following(i, 2))
	}
}

// addLeadIn describes the line that introduces a list of items, such as 以下の症状を説明した.
func (f *features) addLeadIn(sentence int) {
	for _, token := range f.leadIn(sentence) {
		if token.IsTrigger() {
			f.add(75, token.Class, learn.Key(f.m.Certainty))
		}
	}
}

// addSubject describes the last person named before the mention, what stands between them, and those named after it.
func (f *features) addSubject() {
	verdict := learn.Key(f.m.Subject)
	f.add(80, verdict)
	f.add(81, verdict, f.section)
	at, breaks := len(f.before)-1, learn.Key(0)
	for ; at >= 0 && f.before[at].Role != trigger.Person; at-- {
		if f.before[at].Role == trigger.Break {
			breaks = min(breaks+1, 2)
		}
	}
	if at >= 0 {
		person, particle := f.before[at].Class, shape(f.before, at+1)
		f.add(82, person, particle, breaks)
		f.add(83, person, particle, verdict)
		f.add(84, person, f.kind)
		f.add(85, person, f.name)
		f.add(86, person, learn.Key(min(len(f.before)-at, 12)/2))
		f.add(87, f.before[at].Spelling, particle)
		f.add(88, person, f.following(f.restStart, 3))
		f.add(89, person, shape(f.before, at-1))
		for i := at + 1; i < len(f.before); i++ {
			f.add(90, person, shape(f.before, i))
		}
		for i := range min(8, len(f.rest)) {
			f.add(91, person, shape(f.rest, i))
		}
	}
	for i := range min(6, len(f.after)) {
		if f.after[i].Role == trigger.Person {
			f.add(92, f.after[i].Class, shape(f.after, i-1), learn.Key(min(i, 2)))
			f.add(93, f.after[i].Class, shape(f.after, i-1), shape(f.after, i+1))
		}
	}
}

// addTime describes the trigger terms on either side and, for what the grammar takes for history, whether the text takes it up again.
func (f *features) addTime() {
	verdict := learn.Key(f.m.Time)
	f.add(100, verdict, f.kind)
	f.add(101, verdict, f.section)
	f.add(102, verdict, learn.Key(f.m.Certainty))
	f.add(103, f.name)
	f.add(104, f.following(f.restStart, 2))
	f.add(105, f.following(f.restStart, 4))
	f.add(106, verdict, shape(f.rest, 0), shape(f.rest, 1))
	var breaks, previous, nearest learn.Key
	for i := len(f.before) - 1; i >= 0; i-- {
		switch token := &f.before[i]; {
		case token.Role == trigger.Break:
			breaks = min(breaks+1, 2)
		case token.IsTrigger():
			f.add(107, breaks, token.Class)
			if token.Role == trigger.Date && nearest == 0 {
				nearest = token.Class
				f.add(108, breaks, nearest, shape(f.before, i+1))
				f.add(109, breaks, nearest, f.kind)
			}
		}
	}
	breaks = 0
	for i, token := range f.rest[:min(len(f.rest), reach)] {
		switch {
		case token.Role == trigger.Break, token.Role == trigger.Mention:
			breaks = min(breaks+1, 2)
		case token.IsTrigger():
			f.add(110, breaks, token.Class, verdict)
			f.add(111, breaks, previous, token.Class)
			f.add(112, breaks, nearest, token.Class)
			f.add(113, breaks, token.Spelling, shape(f.rest, i+1))
			previous = token.Class
		}
	}
	if f.m.Time == cue.Past {
		share, end := f.recurrence(f.m)
		f.add(114, share)
		f.add(115, share, f.section)
		for _, n := range []int{1, 2} {
			f.add(116, min(share, 1), trigger.Spell(f.Runes[end:min(f.Len(), end+n)]))
		}
	}
}

// emphasis is how many times each feature of addOwnWords is given.
const emphasis = 4

// addOwnWords spells out the name and the words next to it. Only adapting learns these
// features, so that a correction falls mostly on them and leaves other mentions be.
func (f *features) addOwnWords() {
	m := f.m
	for range emphasis {
		f.add(120, f.name, f.following(m.End, 2))
		f.add(121, f.name, f.following(m.End, reach), f.preceding(m.Start, reach))
		f.add(122, f.following(m.End, 4))
		f.add(123, f.following(f.restStart, 8))
		f.add(124, f.preceding(m.Start, 4), f.section)
	}
}
