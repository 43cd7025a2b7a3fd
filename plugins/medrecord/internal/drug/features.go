package drug

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// features collects the keys of one decision. Each template has a number of its own within that decision.
type features []learn.Key

func (f *features) add(template learn.Key, values ...learn.Key) {
	for _, value := range values {
		template = template.With(value)
	}
	*f = append(*f, template)
}

func flag(b bool) learn.Key {
	if b {
		return 1
	}
	return 0
}

const (
	forward, backward = 1, -1
	// window is the most words that a decision sees on one side.
	window = 30
)

// addNeighbours adds the first words on one side of a word, as far as its sentence goes.
func (f *features) addNeighbours(template learn.Key, p *passage, from, step, count int) {
	for i := from + step; count > 0; i, count = i+step, count-1 {
		template = template.With(p.key(i))
		if *f = append(*f, template); p.key(i) == stopWord {
			return
		}
	}
}

// addCues adds the cues on one side of a word in its sentence: each with whether a mention or a comma comes first, and each with the one before.
func (f *features) addCues(template learn.Key, p *passage, from, step int) {
	var last, barrier learn.Key
	for i := from + step; i != from+step*window && p.key(i) != stopWord; i += step {
		switch key := p.key(i); {
		case key == drugWord:
			barrier = 2
		case key == commaWord:
			barrier = max(barrier, 1)
		case p.words[i].isCue:
			f.add(template, 0, key, barrier)
			f.add(template, 1, key, last, barrier/2)
			last = key
		}
	}
}

// addBigrams adds the pairs of words on one side of a word, up to the next drug or the end of the sentence.
func (f *features) addBigrams(template learn.Key, p *passage, from, step, count int) {
	for i := from + step; count > 0 && p.key(i) != stopWord && p.key(i) != drugWord; i, count = i+step, count-1 {
		f.add(template, p.key(i), p.key(i+step))
	}
}

// nameFeatures are those for whether mention i, a candidate, is a drug.
func (p *passage) nameFeatures(i int) features {
	m, at := p.mentions[i], p.mentions[i].at
	c, n := m.drug, p.note
	kind, name := learn.String(string(c.Kind)), []rune(n.Text[c.Start:c.End])
	shape := kind.With(learn.Key(n.TypeAt(c.Start))).With(learn.Key(min(len(name), distinctive)))
	var f features
	f.add(1, kind)
	f.add(2, shape)
	f.add(3, kind, learn.Text(name))
	f.add(4, kind, flag(c.dose != ""), flag(c.tail > c.End), flag(m.first < m.last))
	f.add(5, kind, flag(n.TypeBefore(c.Start) == n.TypeAt(c.Start)), flag(n.TypeBefore(c.End) == n.TypeAt(c.End) && c.tail == c.End && !p.isCue(at+1)))
	f.add(6, kind, learn.String(strings.TrimLeft(c.dose, "0123456789., ")))
	for size := 1; size <= min(3, len(name)) && c.Kind == unknown; size++ {
		f.add(7, learn.Text(name[len(name)-size:]))
	}
	for _, template := range []learn.Key{0, kind} {
		f.addNeighbours(template.With(8), p, at, forward, 3)
		f.addNeighbours(template.With(9), p, at, backward, 2)
	}
	f.addCues(kind.With(10), p, m.last, forward)
	f.addCues(kind.With(11), p, m.first, backward)
	return f
}

func (p *passage) isCue(i int) bool { return i < len(p.words) && p.words[i].isCue }

// statusFeatures are those for whether mention i, a drug, is given.
func (p *passage) statusFeatures(i int) features {
	m := p.mentions[i]
	section := p.words[m.first].section
	var f features
	f.add(1)
	f.add(2, section)
	f.addNeighbours(3, p, m.last, forward, 6)
	f.addNeighbours(4, p, m.first, backward, 4)
	f.addCues(5, p, m.last, forward)
	f.addCues(6, p, m.first, backward)
	f.addBigrams(7, p, m.last, forward, 16)
	f.addBigrams(8, p, m.first, backward, 10)
	// The end of a sentence has its tense and mood.
	end := m.last
	for end < m.last+window && p.key(end) != stopWord {
		end++
	}
	f.addNeighbours(9, p, end, backward, 3)
	f.addNeighbours(section.With(10), p, end, backward, 2)
	// Of the drug in a title, only the rest of the note says more.
	if i == p.firstDrug && p.hasTitle {
		f = f[:0]
		f.add(11)
		f.addStory(12, p, m.last, forward)
	}
	return f
}

// What a drug is to its note.
const (
	laterDrug learn.Key = iota
	firstDrug
	// title is a first drug that has a line to itself.
	title
)

// topic returns what the drug of mention i is to its note.
func (p *passage) topic(i int) learn.Key {
	switch first := p.mentions[p.firstDrug]; {
	case first.identity != p.mentions[i].identity:
		return laterDrug
	case p.hasTitle:
		return title
	}
	return firstDrug
}

// addStory adds, for one side of a finding, the nearest cue of each kind that tells of a medicine and how many sentences away it is.
func (f *features) addStory(template learn.Key, p *passage, from, step int) {
	var seen []learn.Key
	for i := from + step; i >= 0 && i < len(p.words) && i != from+step*5*window; i += step {
		key := p.key(i)
		if !slices.Contains(storyCues, key) || slices.Contains(seen, key) {
			continue
		}
		f.add(template, 0, key)
		f.add(template, 1, key, learn.Key(min(step*(p.words[i].sentence-p.words[from].sentence), 2)))
		if len(seen) == 0 {
			f.add(template, 2, key)
		}
		seen = append(seen, key)
	}
}

var storyCues = []learn.Key{
	learn.String("since"), learn.String("side effect"), learn.String("this drug"), learn.String("cause"), learn.String("prescribed"),
	learn.String("consult"), learn.String("effect"), learn.String("stop"), learn.String("reduce"), learn.String("switch"), learn.String("start"),
	learn.String("diagnosed"), learn.String("another drug"), learn.String("lately"), learn.String("but"), learn.String("bothers"), learn.String("given"), learn.String("ongoing"),
}

// sentenceEdge returns the stop on one side of a word, or the place where the window ends.
func (p *passage) sentenceEdge(from, step int) int {
	i := from
	for i != from+step*2*window && p.key(i) != stopWord {
		i += step
	}
	return i
}
