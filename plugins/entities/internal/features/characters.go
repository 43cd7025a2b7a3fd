package features

import (
	"math/rand/v2"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Describe appends to s the features of each character of a passage. With a source of chance it disguises the passage.
func (t *Text) Describe(s *learn.Sequence, start, end int, lists []*wordlist.List, chance *rand.Rand) {
	t.chars = t.chars[:0]
	for i := start; i < end; i++ {
		t.chars = append(t.chars, t.Char(i))
	}
	t.cut(start, end)
	if t.lookUp(lists); chance != nil {
		t.disguise(chance)
	}
	d := describer{Text: t, s: s, perWord: len(lists)}
	for i, w := range t.words {
		if w.nominal {
			d.lastNoun = i
		}
	}
	for i, w := range t.words {
		for at := w.start; at < w.end; at++ {
			where := position(at, w.start, w.end)
			d.character(at, where)
			d.word(i, where)
			if where&1 != 0 {
				d.before(i, where)
			}
			if where&2 != 0 {
				d.after(i, where)
			}
			s.Next()
		}
	}
}

// disguise hides the spelling or the tag of some nouns. A model learns the names of its corpus by heart, and
// then has no need to learn what the lists and the context say. A new name has only those to go by.
func (t *Text) disguise(chance *rand.Rand) {
	const hidden = 2
	for i := range t.words {
		w := &t.words[i]
		if !w.nominal {
			continue
		}
		if chance.Float64() < 0.7 {
			w.text = hidden
			for at := w.start; at < w.end; at++ {
				t.chars[at] = hidden
			}
		}
		if chance.Float64() < 0.6 {
			w.tag = hidden
		}
	}
}

// Char returns the key of character i. All digits are alike.
func (t *Text) Char(i int) learn.Key {
	if r := t.Runes[i]; r < '0' || r > '9' {
		return learn.Key(r)
	}
	return '0'
}

type describer struct {
	*Text
	s        *learn.Sequence
	perWord  int // entries of Text.lists
	lastNoun int
}

func (d *describer) add(template, a, b learn.Key) { d.s.Add(template.With(0).With(a).With(b)) }

func (d *describer) char(at int) learn.Key {
	if at < 0 || at >= len(d.chars) {
		return 1
	}
	return d.chars[at]
}

func (d *describer) at(i int) *word {
	if i < 0 || i >= len(d.words) {
		return &edge
	}
	return &d.words[i]
}

// edge stands for the words beyond a passage's ends.
var edge word

// classes adds a feature for each class of word i.
func (d *describer) classes(template, with learn.Key, i int) {
	if i < 0 || i >= len(d.words) {
		return
	}
	for list, classes := range d.lists[i*d.perWord:][:d.perWord] {
		for _, class := range classes {
			d.add(template, with, learn.Key(class))
		}
		if classes == nil && d.words[i].nominal {
			d.add(template, with, d.words[i].form+learn.Key(list))
		}
	}
}

// set returns the key of all the classes that one list gives word i.
func (d *describer) set(i, list int) (key learn.Key) {
	for _, class := range d.lists[i*d.perWord+list] {
		key = key.With(learn.Key(class))
	}
	return key
}

// character adds the characters around a place, and their types.
func (d *describer) character(at int, where learn.Key) {
	const bits = 21
	before, c, after := d.char(at-1), d.char(at), d.char(at+1)
	d.add(1, c, where)
	d.add(2, before, 0)
	d.add(3, after, 0)
	d.add(4, before<<bits|c, 0)
	d.add(5, c<<bits|after, 0)
	d.add(6, d.char(at-2)<<bits|before, c)
	d.add(7, before<<bits|c, after)
	d.add(8, c<<bits|after, d.char(at+2))
	d.add(9, d.char(at-2)<<bits|before, 0)
	d.add(10, after<<bits|d.char(at+2), 0)
	var shapes learn.Key
	for i := at - 2; i <= at+2; i++ {
		if shapes <<= 4; i >= 0 && i < len(d.chars) {
			shapes |= d.shape(d.start + i)
		}
	}
	d.add(11, shapes, where)
}

// word adds what every character of word i has.
func (d *describer) word(i int, where learn.Key) {
	w := d.at(i)
	inCompound := position(i, w.first, w.last+1)<<2 | where
	d.add(20, where, w.text)
	d.add(21, inCompound, w.tag)
	d.add(22, inCompound, w.form)
	if w.closer >= 0 {
		inBrackets := (position(i, w.opener+1, w.closer)<<2 | where).With(d.at(w.opener).text)
		d.add(23, inBrackets, learn.Key(min(w.closer-w.opener, 8)))
		d.add(24, inBrackets, d.at(w.opener-1).text)
		d.add(25, inBrackets, d.at(w.closer+1).text)
		d.add(26, inBrackets, d.at(w.closer-1).tag)
	}
	for _, mark := range d.marks[i] {
		d.add(28, where, mark)
	}
	if where == 0 {
		return
	}
	d.classes(27, where, i)
	if !w.nominal {
		return
	}
	// A compound's last word says what kind of thing it is.
	head := d.at(w.last)
	d.add(29, where, d.chars[w.end-1])
	for list, classes := range d.lists[i*d.perWord:][:d.perWord] {
		if len(classes) > 0 {
			// Which lists know a word at all matters, and a word that may only be a name differs from one that may be anything.
			d.add(33, inCompound, learn.Key(list).With(w.tag))
			d.add(34, inCompound, d.set(i, list))
		}
	}
	if i != w.last {
		d.add(30, inCompound, head.text)
		d.add(31, inCompound, d.chars[head.end-1].With(w.tag))
	}
	if length := head.end - d.at(w.first).start; length <= 6 {
		// Names of people have typical lengths and first and last characters, however the segmenter cuts them.
		first, last := d.chars[d.at(w.first).start], d.chars[head.end-1]
		d.add(35, inCompound, first.With(learn.Key(length)))
		d.add(36, inCompound, last.With(learn.Key(length)))
	}
	if i != w.first {
		d.add(32, inCompound, d.at(w.first).tag.With(d.at(w.first).form))
	}
}

// before adds the words before word i, to its first character.
func (d *describer) before(i int, where learn.Key) {
	w, previous := d.at(i), d.at(i-1)
	d.add(40, previous.text, 0)
	d.add(41, previous.tag.With(w.tag), where)
	d.add(42, previous.text, w.text)
	if !w.nominal {
		return
	}
	d.add(43, d.at(i-2).text, previous.text)
	d.add(44, previous.text, w.tag.With(w.form))
	d.add(45, previous.form.With(w.form), d.at(i+1).form)
	d.add(46, d.at(i+1).text, where)
	if previous.nominal {
		d.classes(47, 0, i-1)
		return
	}
	// What a compound is shows too in the words around it and, in a definition, in the sentence's last noun.
	d.classes(48, previous.text, i-2)
	d.add(49, d.at(i-2).text, 0)
	d.add(50, d.at(w.last+1).text, d.at(w.last+2).text)
	d.add(51, d.at(w.last+1).text, d.at(w.last+2).tag.With(d.at(w.last).form))
	if i != w.last {
		d.classes(52, 0, w.last)
	}
	if w.first <= 1 && d.lastNoun > w.last {
		d.add(53, d.at(d.lastNoun).text, 0)
		d.classes(54, 0, d.lastNoun)
	}
}

// after adds the words after word i, to its last character.
func (d *describer) after(i int, where learn.Key) {
	w, next := d.at(i), d.at(i+1)
	d.add(60, next.text, 0)
	d.add(61, w.tag.With(next.tag), where)
	d.add(62, w.text, next.text)
	if !w.nominal {
		return
	}
	d.add(63, next.text, d.at(i+2).text)
	d.add(64, next.text, w.tag.With(w.form))
	d.add(65, d.at(i+2).text, 0)
	d.add(66, d.at(i-1).tag.With(w.tag), next.tag)
	if next.nominal {
		d.classes(67, 0, i+1)
	} else {
		d.classes(68, next.text, i+2)
	}
}

// contextLength is how many characters on each side of a span its attributes may depend on.
const contextLength = 16

// AppendSpan appends the features of a span, for the classifier of one of its attributes.
func (t *Text) AppendSpan(keys []learn.Key, span learn.Span) []learn.Key {
	label := learn.String(span.Label)
	add := func(template, value learn.Key) {
		keys = append(keys, label.With(template).With(value), template.With(0).With(value))
	}
	gram := func(from, to int) (key learn.Key) {
		for i := max(0, from); i < min(to, t.Len()); i++ {
			key = key.With(t.Char(i))
		}
		return key
	}
	add(1, 0)
	add(2, gram(span.Start, span.End))
	for i := span.Start; i < min(span.End, span.Start+contextLength); i++ {
		add(3, t.Char(i))
	}
	for n := 1; n <= 6; n++ {
		add(4, gram(max(span.Start, span.End-n), span.End))
		add(5, gram(span.End, span.End+n))
		add(6, gram(span.Start-n, span.Start))
	}
	ends := func(i int) bool {
		return t.Runes[i] == '\n' || t.Runes[i] == '。' || t.Runes[i] == '.' && t.Types[max(0, i-1)] != text.Digit
	}
	clause := learn.Key(0)
	for i := span.End; i < min(t.Len(), span.End+2*contextLength) && !ends(i); i++ {
		if t.Runes[i] == '、' || t.Runes[i] == ',' {
			clause = 1
		}
		add(7+clause, gram(i, i+2))
		add(9+clause, gram(i, i+3))
	}
	for i := span.Start - 1; i >= max(0, span.Start-contextLength) && !ends(i); i-- {
		add(11, gram(i-1, i+1))
	}
	return keys
}
