package drug

import (
	"math/bits"
	"regexp"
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
	m, at := p.mentions[i], p.Spans[i].Start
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
	if i == p.firstDrug && p.topic(i) == 2 {
		f = f[:0]
		f.add(11)
		f.addStory(12, p, m.last, forward)
	}
	return f
}

// linkFeatures adds to the linker's own features those of the whole note: a patient who says
// "since I started this medicine" means the drug that the note is about, however far back it stands.
func (p *passage) linkFeatures(keys []learn.Key, from, to int) []learn.Key {
	f := features(keys)
	drug, finding := p.mentions[from], p.mentions[to]
	if p.nearest(from, to) != from {
		f.add(100)
		return f
	}
	step := forward
	if to < from {
		step = backward
	}
	var rivals int
	for i := from + step; i != to; i += step {
		if other := p.mentions[i]; other.drug != nil && other.first != drug.first && p.words[other.first].sentence == p.words[finding.first].sentence {
			rivals++
		}
	}
	sentences := step * (p.words[finding.first].sentence - p.words[drug.first].sentence)
	topic := p.topic(from)
	// place says how the two stand: in one sentence, in neighbouring ones, or further apart.
	place := learn.Key(min(sentences, 2)).With(learn.Key(step)).With(flag(rivals > 0))
	if sentences > 0 {
		place = place.With(topic)
	}
	f.add(101, place)
	f.add(102, place, learn.Key(bits.Len(uint(sentences))), flag(drug.first < drug.last), flag(p.hasDrugInSentence(to)))
	f.add(103, place, learn.String(string(drug.drug.Kind)))
	for i, value := range finding.finding.Context {
		f.add(104, learn.Key(i), learn.String(value))
		f.add(105, learn.Key(i), learn.String(value), place)
	}
	f.add(106, learn.String(drug.drug.Class), learn.String(p.note.Text[finding.finding.Start:finding.finding.End]))
	usual := usualEffect(drug.drug.Class, finding.finding.Concepts)
	f.add(120, usual)
	f.add(121, usual, place)
	f.add(122, usual, place, learn.String(finding.finding.Context[0]), learn.String(finding.finding.Context[2]))
	for _, concept := range finding.finding.Concepts {
		f.add(123, learn.String(concept))
	}
	for _, template := range []learn.Key{0, place} {
		f.addCues(template.With(107), p, finding.first, backward)
		f.addCues(template.With(108), p, finding.last, forward)
		f.addNeighbours(template.With(109), p, finding.first, backward, 3)
		f.addNeighbours(template.With(110), p, finding.last, forward, 3)
	}
	f.addCues(place.With(111), p, drug.last, forward)
	f.addCues(place.With(112), p, drug.first, backward)
	f.addNeighbours(place.With(113), p, drug.last, forward, 3)
	f.addCues(place.With(114), p, p.sentenceEdge(finding.first, backward), backward)
	f.addCues(place.With(115), p, p.sentenceEdge(finding.last, forward), forward)
	if sentences > 0 {
		f.addStory(topic.With(117), p, finding.first, backward)
		f.addStory(topic.With(118), p, finding.last, forward)
	}
	for _, r := range p.note.Text[finding.finding.Start:finding.finding.End] {
		f.add(119, learn.Key(r))
	}
	if sentences == 0 {
		f.add(116, place, p.cuesBetween(min(drug.last, finding.last), max(drug.first, finding.first)))
	}
	return f
}

// nearest returns the mention of the same drug as mention from that is nearest to mention to. One in the same sentence is nearer than any other.
func (p *passage) nearest(from, to int) int {
	distance := func(i int) int {
		d := p.Spans[i].Start - p.Spans[to].Start
		if d = max(d, -d); p.words[p.Spans[i].Start].sentence != p.words[p.Spans[to].Start].sentence {
			d += len(p.words)
		}
		return d
	}
	best, identity := from, p.mentions[from].drug.identity()
	for i := max(0, to-window); i < min(len(p.mentions), to+window); i++ {
		if other := p.mentions[i].drug; other != nil && distance(i) < distance(best) && other.identity() == identity {
			best = i
		}
	}
	return best
}

// topic returns 1 if mention i is of the first drug of its note, and 2 if that also stands on a line of its own, as a title does.
func (p *passage) topic(i int) learn.Key {
	first := p.mentions[p.firstDrug]
	if first.drug.identity() != p.mentions[i].drug.identity() {
		return 0
	}
	return 1 + flag(p.key(first.first-1) == stopWord && titleEnd.MatchString(p.note.After(p.words[first.last].End, 12)))
}

// titleEnd is what may follow the name, form and dose of a drug in a title: a strength with no unit, or a bracket.
var titleEnd = regexp.MustCompile(`^(?:[ \d.)]|\([^()\n]*\))*\n`)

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
}

func (p *passage) hasDrugInSentence(i int) bool {
	at := p.Spans[i].Start
	for j := p.sentenceEdge(at, backward); j < p.sentenceEdge(at, forward); j++ {
		if p.key(j) == drugWord {
			return true
		}
	}
	return false
}

// sentenceEdge returns the stop on one side of a word, or the place where the window ends.
func (p *passage) sentenceEdge(from, step int) int {
	i := from
	for i != from+step*2*window && p.key(i) != stopWord {
		i += step
	}
	return i
}

// cuesBetween returns one key for the cues and mentions between two words, in their order.
func (p *passage) cuesBetween(left, right int) (all learn.Key) {
	for i := left + 1; i < min(right, left+window); i++ {
		if key := p.key(i); p.words[i].isCue || key == drugWord || key == findingWord {
			all = all.With(key)
		}
	}
	return all
}
