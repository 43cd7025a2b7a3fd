package mention

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/feature"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A unit is a range of characters that features describe: a character, a pair of them, a word or a compound.
type unit struct {
	start, end int32
	// features is where the unit's features end among those of its sentence.
	features int32
}

// A word is a lexicon.Word with what features say of it.
type word struct {
	start, end int32
	class      lexicon.Class
	spelling   feature.Key
	// kind is the class of a content word, and the spelling of any other.
	kind feature.Key
}

// A compound is a run of content words, from first to last.
type compound struct{ first, last int }

// described is a sentence as units with their features. Its memory is reused.
type described struct {
	units []unit
	keys  []feature.Key

	cut       []lexicon.Word
	words     []word
	compounds []compound
}

// margin is the number of empty words on either side of a sentence.
const margin = 2

// key returns the feature of a template with these values. Models depend on the templates' numbers.
func key(template, a, b feature.Key) feature.Key {
	return (a*0x9e3779b97f4a7c15 + template).With(b * 0xd6e8feb86659fd93)
}

// add adds a unit with its features.
func (d *described) add(start, end int32, keys ...feature.Key) {
	d.keys = append(d.keys, keys...)
	d.units = append(d.units, unit{start, end, int32(len(d.keys))})
}

func (d *described) describe(lex *lexicon.Lexicon, runes []rune, types []text.CharType) {
	d.units, d.keys = d.units[:0], d.keys[:0]
	d.cutWords(lex, runes, types)
	d.describeCharacters(runes, types)
	d.describeWords(runes)
	d.describeCompounds(runes)
}

func (d *described) cutWords(lex *lexicon.Lexicon, runes []rune, types []text.CharType) {
	d.cut = lex.Cut(d.cut[:0], runes, types)
	d.words, d.compounds = append(d.words[:0], make([]word, margin)...), d.compounds[:0]
	for _, w := range d.cut {
		spelling := feature.Text(runes[w.Start:w.End])
		if w.Class == lexicon.Class(text.Digit) {
			spelling = 1
		}
		kind := spelling
		if w.Class.IsContent() {
			kind = feature.Key(w.Class)
			if n := len(d.compounds); n > 0 && d.compounds[n-1].last == len(d.words)-1 {
				d.compounds[n-1].last++
			} else {
				d.compounds = append(d.compounds, compound{len(d.words), len(d.words)})
			}
		}
		d.words = append(d.words, word{w.Start, w.End, w.Class, spelling, kind})
	}
	d.words = append(d.words, make([]word, margin)...)
}

func (d *described) describeCharacters(runes []rune, types []text.CharType) {
	// window holds the types of three characters, a byte each and 0 past either end.
	window := feature.Key(types[0] + 1)
	for i, r := range runes {
		if window = window << 8 & 0xffffff; i+1 < len(runes) {
			window |= feature.Key(types[i+1] + 1)
			d.add(int32(i), int32(i+2), key(3, feature.Key(r), feature.Key(runes[i+1])))
		}
		d.add(int32(i), int32(i+1), key(1, feature.Key(r), 0), key(2, window, 0))
	}
}

func (d *described) describeWords(runes []rune) {
	for i := margin; i < len(d.words)-margin; i++ {
		w, before, after := &d.words[i], &d.words[i-1], &d.words[i+1]
		class, classBefore, classAfter := feature.Key(w.class), feature.Key(before.class), feature.Key(after.class)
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
			key(22, class, feature.Key(runes[w.end-1])),
			key(23, class, feature.Key(min(w.end-w.start, 5))),
			key(24, w.spelling, after.spelling),
		)
	}
}

func (d *described) describeCompounds(runes []rune) {
	var none word
	// previous is the last word of the compound before, and linkBefore the first few characters after it.
	previous, linkBefore := &none, feature.Key(0)
	for j, c := range d.compounds {
		first, last := &d.words[c.first], &d.words[c.last]
		before, after := &d.words[c.first-1], &d.words[c.last+1]
		var shape, named feature.Key
		for i := c.first; i <= c.last; i++ {
			shape = shape<<8&0xffffff | d.words[i].kind
			if d.words[i].class.IsName() {
				named = 1
			}
		}
		next, linkAfter := &none, feature.Key(0)
		if j+1 < len(d.compounds) {
			next = &d.words[d.compounds[j+1].last]
			linkAfter = feature.Text(runes[last.end:min(d.words[d.compounds[j+1].first].start, last.end+4)])
		}
		d.add(first.start, last.end,
			key(30, last.kind, named),
			key(31, last.spelling, 0),
			key(32, feature.Key(runes[last.end-1]), 0),
			key(33, shape, 0),
			key(34, first.kind, last.kind),
			key(35, after.spelling, d.words[c.last+2].spelling),
			key(36, last.kind, after.spelling),
			key(37, before.spelling, first.kind),
			key(38, last.kind<<8|next.kind, linkAfter),
			key(39, previous.kind<<8|last.kind, linkBefore),
			key(40, linkAfter, next.spelling),
			key(41, previous.spelling, linkBefore),
			key(42, feature.Text(runes[first.start:last.end]), 0),
			key(43, first.spelling, 0),
			key(44, linkAfter, next.kind),
			key(45, previous.kind, linkBefore),
		)
		if c.first < c.last {
			d.describeMembers(c)
		}
		previous, linkBefore = last, linkAfter
	}
}

// describeMembers describes each word of a compound by its place in it, and by the compound's head.
func (d *described) describeMembers(c compound) {
	head := &d.words[c.last]
	for i := c.first; i <= c.last; i++ {
		w, place := &d.words[i], feature.Key(1)
		switch i {
		case c.first:
			place = 0
		case c.last:
			place = 2
		}
		d.add(w.start, w.end, key(50, w.kind<<8|place, head.kind), key(51, w.spelling, place), key(52, w.kind<<8|place, head.spelling))
	}
}
