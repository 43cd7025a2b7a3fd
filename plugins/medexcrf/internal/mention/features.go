package mention

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A unit is a range of characters that features describe: a character, a pair of them, a word or a compound.
type unit struct {
	start, end int32
	// features is where the unit's features end among those of its sentence.
	features int32
}

// A word is a terms.Word with what features say of it.
type word struct {
	start, end int32
	class      terms.Class
	spelling   learn.Key
	// kind is the class of a content word, and the spelling of any other.
	kind learn.Key
}

// A compound is a run of content words, from first to last.
type compound struct{ first, last int }

// described is a sentence as units with their features. Its memory is reused.
type described struct {
	units []unit
	keys  []learn.Key

	// version1Note asks for the few features that a model of version 1 has for notes alone.
	version1Note bool

	cut       []terms.Word
	words     []word
	compounds []compound
}

// dotBetweenNames stands in a feature for the class of the dot in 悪心・嘔吐.
const dotBetweenNames = 255

// margin is the number of empty words on either side of a sentence.
const margin = 2

// key returns the feature of a template with these values. Models depend on the templates' numbers.
func key(template, a, b learn.Key) learn.Key {
	return (a*0x9e3779b97f4a7c15 + template).With(b * 0xd6e8feb86659fd93)
}

// add adds a unit with its features.
func (d *described) add(start, end int32, keys ...learn.Key) {
	d.keys = append(d.keys, keys...)
	d.units = append(d.units, unit{start, end, int32(len(d.keys))})
}

// describe makes the units of a sentence.
func (d *described) describe(list *terms.List, s Sentence) {
	d.cut = list.Cut(d.cut[:0], s.Runes, s.Types)
	d.readWords(s.Runes)
	d.units, d.keys = d.units[:0], d.keys[:0]
	d.describeCharacters(s)
	d.describeWords(s)
	d.describeCompounds(s)
}

// readWords makes the words and compounds of d.cut.
func (d *described) readWords(runes []rune) {
	d.words, d.compounds = append(d.words[:0], make([]word, margin)...), d.compounds[:0]
	for _, w := range d.cut {
		spelling := learn.Text(runes[w.Start:w.End])
		if w.Class == terms.Class(text.Digit) {
			spelling = 1
		}
		kind := spelling
		if w.Class.IsContent() {
			kind = learn.Key(w.Class)
			if n := len(d.compounds); n > 0 && d.compounds[n-1].last == len(d.words)-1 {
				d.compounds[n-1].last++
			} else {
				d.compounds = append(d.compounds, compound{len(d.words), len(d.words)})
			}
		} else if w.Class == terms.Quality {
			kind = learn.Key(w.Class)
		}
		d.words = append(d.words, word{w.Start, w.End, w.Class, spelling, kind})
	}
	d.words = append(d.words, make([]word, margin)...)
}

func (d *described) describeCharacters(s Sentence) {
	runes, types := s.Runes, s.Types
	// three holds the types of three characters, a byte each and 0 past either end of the sentence.
	three := learn.Key(types[0] + 1)
	for i, r := range runes {
		if three = three << 8 & 0xffffff; i+1 < len(runes) {
			three |= learn.Key(types[i+1] + 1)
			d.add(int32(i), int32(i+2), key(3, learn.Key(r), learn.Key(runes[i+1])))
		}
		d.add(int32(i), int32(i+1), key(1, learn.Key(r), 0), key(2, three, 0))
	}
}

func (d *described) describeWords(s Sentence) {
	runes := s.Runes
	for i := margin; i < len(d.words)-margin; i++ {
		w, before, after := &d.words[i], &d.words[i-1], &d.words[i+1]
		class, classBefore, classAfter := learn.Key(w.class), learn.Key(before.class), learn.Key(after.class)
		if d.version1Note {
			d.keys = append(d.keys, key(60, class, 0))
			if runes[w.start] == '・' && before.class.EndsName() && after.class.IsName() {
				d.keys = append(d.keys, key(60, dotBetweenNames, 0))
			}
		}
		d.add(w.start, w.end,
			key(10, w.spelling, 0),
			key(11, class, 0),
			key(12, classBefore, class),
			key(13, class, classAfter),
			key(14, classBefore<<8|class, classAfter),
			key(15, w.spelling, classAfter),
			key(16, classBefore, w.spelling),
			key(17, class, after.spelling),
			key(18, before.spelling, class),
			key(19, w.kind.With(0)+after.kind, d.words[i+2].kind),
			key(20, d.words[i-2].kind.With(0)+before.kind, w.kind),
			key(21, before.kind.With(0)+w.kind, after.kind),
			key(22, class, learn.Key(runes[w.end-1])),
			key(23, class, learn.Key(min(w.end-w.start, 5))),
			key(24, w.spelling, after.spelling),
		)
	}
}

func (d *described) describeCompounds(s Sentence) {
	runes := s.Runes
	var none word
	ending := learn.Text(runes[max(0, len(runes)-2):])
	for j, c := range d.compounds {
		first, last := &d.words[c.first], &d.words[c.last]
		before, after := &d.words[c.first-1], &d.words[c.last+1]
		var shape, named learn.Key
		for i := c.first; i <= c.last; i++ {
			shape = shape<<8&0xffffff | d.words[i].kind
			if d.words[i].class.IsName() {
				named = 1
			}
		}
		// These are the heads of the neighbouring compounds, and what links this one to them.
		previous, next := &none, &none
		var linkBefore, linkAfter learn.Key
		if j > 0 {
			previous, linkBefore = &d.words[d.compounds[j-1].last], d.link(runes, j-1)
		}
		if j+1 < len(d.compounds) {
			next, linkAfter = &d.words[d.compounds[j+1].last], d.link(runes, j)
		}
		if d.version1Note {
			d.keys = append(d.keys, key(61, last.kind, named))
		}
		d.add(first.start, last.end,
			key(30, last.kind, named),
			key(31, last.spelling, 0),
			key(32, learn.Key(runes[last.end-1]), 0),
			key(33, shape, 0),
			key(34, first.kind, last.kind),
			key(35, after.spelling, d.words[c.last+2].spelling),
			key(36, last.kind, after.spelling),
			key(37, before.spelling, first.kind),
			key(38, last.kind<<8|next.kind, linkAfter),
			key(39, previous.kind<<8|last.kind, linkBefore),
			key(40, linkAfter, next.spelling),
			key(41, previous.spelling, linkBefore),
			key(42, learn.Text(runes[first.start:last.end]), 0),
			key(43, first.spelling, 0),
			key(44, linkAfter, next.kind),
			key(45, previous.kind, linkBefore),
			key(46, learn.Text(runes[max(first.start, last.end-2):last.end]), 0),
			key(47, named<<8|learn.Key(min(c.last-c.first, 4)), last.kind),
			key(48, last.kind, ending),
			key(49, last.spelling, after.kind),
		)
		if c.first < c.last {
			d.describeMembers(c)
		}
	}
}

// link returns the first few characters between compound j and the next.
func (d *described) link(runes []rune, j int) learn.Key {
	start := d.words[d.compounds[j].last].end
	return learn.Text(runes[start:min(d.words[d.compounds[j+1].first].start, start+4)])
}

// describeMembers describes each word of a compound by its place in it, and by the compound's head.
func (d *described) describeMembers(c compound) {
	head := &d.words[c.last]
	for i := c.first; i <= c.last; i++ {
		w, place := &d.words[i], learn.Key(1)
		switch i {
		case c.first:
			place = 0
		case c.last:
			place = 2
		}
		d.add(w.start, w.end, key(50, w.kind<<8|place, head.kind), key(51, w.spelling, place), key(52, w.kind<<8|place, head.spelling))
	}
}
