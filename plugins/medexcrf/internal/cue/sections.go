package cue

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

const (
	openers = "【[<〈《≪〔(『"
	closers = "】]>〉》≫〕)』"
	bullets = "■◆●◇◎▼★*・-"
	// longestTitle is the length past which a marked line is text, not a heading.
	longestTitle = 60
)

// A section is a name, the label that started it, and what holds within it.
type section struct {
	name       string
	start, end int
	holds      meaning
}

// An outline follows the sections of a note, a line at a time.
type outline struct {
	reader
	// mentions holds those that have not been given their section yet.
	mentions []Mention
	// A history that shares a line with its label is inner: it soon ends, and outer goes on.
	outer, inner section
	// innerEnd is where inner's bracket closes, or else the end of its line.
	innerEnd int
	// filled says that outer has had a line of text.
	filled bool
}

func (r reader) readSections(mentions []Mention) {
	o := outline{reader: r, mentions: mentions}
	for start := 0; len(o.mentions) > 0 && start <= len(r.runes); {
		end := r.lineEnd(start)
		o.readLine(start, end)
		o.assign(end + 1)
		start = end + 1
	}
}

func (r reader) lineEnd(at int) int {
	if i := slices.Index(r.runes[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(r.runes)
}

// trim returns the characters from start up to end without the spaces around them.
func (r reader) trim(start, end int) (int, int) {
	for start < end && r.runes[start] == ' ' {
		start++
	}
	for start < end && r.runes[end-1] == ' ' {
		end--
	}
	return start, end
}

// assign gives the current section to the mentions that start before a place.
func (o *outline) assign(limit int) {
	for ; len(o.mentions) > 0 && o.mentions[0].Start < limit; o.mentions = o.mentions[1:] {
		m, s := &o.mentions[0], &o.outer
		if m.Start < o.innerEnd {
			s = &o.inner
		}
		m.Section = s.name
		m.Heading = m.Heading || m.Start < s.end && s.start < m.End
		m.fill(s.holds, s.start, s.end)
	}
}

func (o *outline) readLine(lineStart, lineEnd int) {
	start, end := o.trim(lineStart, lineEnd)
	if start == end {
		if o.filled && o.outer.holds != (meaning{}) {
			o.outer = section{}
		}
		return
	}
	o.filled = true
	if o.innerEnd == lineStart-1 && o.inner.name != "" &&
		(start > lineStart || strings.ContainsRune(bullets, o.runes[start]) || isComma(o.runes[o.innerEnd-1])) {
		o.innerEnd = lineEnd
	}
	first := start
	for first < end && (o.runes[first] == '#' || o.runes[first] == ' ' || o.types[first] == text.Symbol && strings.ContainsRune(openers+bullets, o.runes[first])) {
		first++
	}
	labelled := false
	for i := first; i < end; i++ {
		if i > first && o.types[i-1] != text.Symbol && o.types[i-1] != text.Space {
			continue
		}
		if e, past := o.match(sections, o.runes[:end], i); e != nil && o.isLabel(i, past, end, i == first) {
			o.assign(i)
			o.open(e.section, i, past, end, lineEnd)
			labelled, i = labelled || i == first, past-1
		}
	}
	if !labelled {
		o.readForm(start, first, end, lineEnd)
	}
}

// isLabel reports whether the name of a section, from start up to past, is written as a label.
func (o *outline) isLabel(start, past, lineEnd int, first bool) bool {
	rest, _ := o.trim(past, min(past+8, lineEnd))
	if rest == lineEnd {
		return first
	}
	next := o.runes[rest]
	marked := first || start > 1 && o.runes[start-1] == ' ' && o.runes[start-2] == '#'
	if past-start > 1 && o.types[start] != text.Letter {
		opened := start > 0 && strings.ContainsRune(openers, o.runes[start-1])
		return next == ':' || next == '(' || rest > past && (first || o.holds(o.sectionAt(start)) != meaning{}) ||
			strings.ContainsRune(closers, next) && (first || opened && next != ')')
	}
	// A letter is more often something else: P 72 is a pulse, and (A) an item.
	value := rest
	if next == ':' {
		value, _ = o.trim(rest+1, min(rest+8, lineEnd))
	}
	if o.runes[start] == 'P' && o.isReading(value, lineEnd) {
		return false
	}
	if marked {
		return rest > past || strings.ContainsRune(closers+":;「.、", next)
	}
	previous := o.runes[start-1]
	return next == '「' || (next == ':' || next == ')') && (previous == ' ' || previous == '。') || next == '】' && previous == '【'
}

func (o *outline) sectionAt(start int) string {
	e, _ := o.match(sections, o.runes, start)
	return e.section
}

// isReading reports whether a number that could be a pulse starts at a place.
func (o *outline) isReading(at, lineEnd int) bool {
	end := at
	for end < min(at+4, lineEnd) && o.types[end] == text.Digit {
		end++
	}
	return end-at >= 2 && (end == lineEnd || o.types[end] != text.Kanji || o.runes[end] == '回' || o.runes[end] == '台')
}

func (o *outline) holds(name string) meaning {
	if i, ok := o.index[name]; ok {
		return o.entries[i].in[within]
	}
	return meaning{}
}

// open starts the section whose label is the characters from start up to past.
func (o *outline) open(name string, start, past, end, lineEnd int) {
	s := section{name, start, past, o.holds(name)}
	content := past
	for content < end && (o.runes[content] == ' ' || o.runes[content] == ':' || strings.ContainsRune(closers, o.runes[content])) {
		content++
	}
	switch {
	case past < end && o.runes[past] == '(' && o.closing(past, end) < end-1:
		o.inner, o.innerEnd = s, o.closing(past, end)
	case content < end && s.holds != (meaning{}):
		o.inner, o.innerEnd = s, lineEnd
	default:
		o.outer, o.inner, o.innerEnd, o.filled = s, section{}, 0, content < end
	}
}

// closing returns where the bracket that opens at a place closes, or end.
func (o *outline) closing(at, end int) int {
	depth := 0
	for i := at; i < min(end, at+4*longestTitle); i++ {
		switch o.runes[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return end
}

// readForm reads a line, from start up to end with its first word at first, that may be a
// heading that the grammar does not list or a field whose answer is missing or on the next line.
func (o *outline) readForm(start, first, end, lineEnd int) {
	line := o.runes[start:end]
	if len(line) > longestTitle || first == end || slices.Contains(line, '。') {
		return
	}
	last := line[len(line)-1]
	// One # numbers a problem, and so does #1 after ##.
	markdown := len(line) > 2 && line[0] == '#' && line[1] == '#' && o.types[first] != text.Digit
	bracketed := line[0] != '(' && strings.ContainsRune(openers, line[0]) &&
		slices.IndexFunc(line, func(c rune) bool { return c != ')' && strings.ContainsRune(closers, c) }) == len(line)-1
	if !markdown && !bracketed && last != ':' {
		return
	}
	nextStart, nextEnd := lineEnd, lineEnd
	if lineEnd < len(o.runes) {
		nextStart, nextEnd = o.trim(lineEnd+1, o.lineEnd(lineEnd+1))
	}
	var answer Mention
	if !markdown {
		if o.readFrom(&answer, nextStart, nil); answer.CueStart != nextStart || answer.CueEnd < nextEnd-1 {
			answer.Certainty = None
		}
	}
	// 肺炎: over lines of text is a problem and its notes.
	unanswered := nextStart == nextEnd || slices.Contains(o.runes[nextStart:nextEnd], ':')
	for i := 0; i < len(o.mentions) && o.mentions[i].Start < end; i++ {
		m := &o.mentions[i]
		switch {
		case m.Certainty != None && m.Certainty != General && !markdown:
		case answer.Certainty != None:
			m.inherit(&answer)
		default:
			m.Heading = markdown || bracketed || unanswered && o.types[first] != text.Digit && line[0] != '#'
		}
	}
	if markdown || bracketed && answer.Certainty == None {
		if bracketed {
			end--
		}
		o.assign(lineEnd)
		o.outer, o.inner, o.innerEnd = section{name: string(o.runes[first:end])}, section{}, 0
	}
}
