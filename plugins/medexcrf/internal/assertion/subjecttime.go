package assertion

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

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
	for i, token := range f.rest[:min(len(f.rest), reach/3)] {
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
