package assertion

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// addCertainty describes the grammar's verdict, what follows the mention's list, and the trigger terms before it.
func (f *features) addCertainty() {
	f.addLocal()
	m := f.m
	verdict, isReport := learn.Key(m.Certainty), learn.Key(f.sentence.Style.Nearest())
	f.add(30, verdict, isReport)
	if m.Start < m.CueStart && m.CueStart < m.End {
		f.add(28, verdict)
		f.add(29, verdict, isReport)
	}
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
	f.add(57, f.earlier, verdict, isReport)
	f.add(58, f.earlier, f.section, f.kind)
	f.add(59, f.earlier, first)
	f.add(39, f.earlier, shape(f.after, 0))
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
