package cue

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Mention is the characters from Start up to End, and what the grammar says of them.
type Mention struct {
	Start, End int
	// Certainty is None where no cue decides it. The cue is the characters from CueStart up to CueEnd.
	Certainty        Label
	CueStart, CueEnd int
	Subject, Time    Label
	// Own, OwnSubject and OwnTime say that a cue of the user's gave the certainty, the subject and the time.
	Own, OwnSubject, OwnTime bool
	Section                  string
	// Heading says that the mention is part of a form, and states nothing.
	Heading bool
}

const (
	// reach is how many characters past a mention a cue may start. It keeps reading linear in the text.
	reach = 48
	// nounReach is the longest unlisted noun that reading passes over.
	nounReach = 12
	// personReach is how far a person's name holds without a further mention.
	personReach = 20
)

type reader struct {
	*Grammar
	runes []rune
	types []text.CharType
}

// Read fills in mentions, which have only Start and End and are in the order of their starts.
func (g *Grammar) Read(n *text.Normalized, mentions []Mention) {
	if len(mentions) == 0 {
		return
	}
	r := reader{g, n.Runes, n.Types}
	// A mention in a list takes the cue of the next, so the last is read first.
	var next *Mention
	for i := range slices.Backward(mentions) {
		r.readAfter(&mentions[i], next)
		next = &mentions[i]
	}
	r.readBefore(mentions)
	r.readSections(mentions)
	for i := range mentions {
		mentions[i].fill(meaning{subject: Patient, time: Present}, 0, 0)
	}
}

// IsReport reports whether a text has a word of [report]. Only the models of version 1 ask.
func (g *Grammar) IsReport(n *text.Normalized) bool {
	e, _, _ := g.next(report, n.Runes, 0, n.Len())
	return e != nil
}

// fill gives m whatever of a meaning it lacks, and what is the user's in place of what is not. The cue is the characters from start up to end.
func (m *Mention) fill(from meaning, start, end int) {
	if from.step.isCertainty() && (m.Certainty == None || from.own && !m.Own) {
		m.Certainty, m.CueStart, m.CueEnd, m.Own = from.step, start, end, from.own
	}
	if m.Subject == None || from.ownSubject && !m.OwnSubject {
		m.Subject, m.OwnSubject = from.subject, from.ownSubject
	}
	if m.Time == None || from.ownTime && !m.OwnTime {
		m.Time, m.OwnTime = from.time, from.ownTime
	}
}

func (m *Mention) inherit(from *Mention) {
	m.fill(meaning{step: from.Certainty, subject: from.Subject, time: from.Time, own: from.Own, ownSubject: from.OwnSubject, ownTime: from.OwnTime}, from.CueStart, from.CueEnd)
}

func (r reader) readAfter(m, next *Mention) {
	if next != nil && next.Certainty != None && next.Start >= m.End && r.isSign(next.CueStart, next.CueEnd) {
		// In 嘔気-頭痛+ each sign ends its own field.
		r.runes = r.runes[:next.Start]
	}
	r.readFrom(m, m.End, next)
	// A long mention may hold its own hedge, as 肺炎を疑う所見 does.
	if at := slices.Index(r.runes[m.Start:min(m.End, m.Start+reach)], '疑'); at > 1 && m.Certainty <= Positive && !m.Own && r.runes[m.Start+at-1] == 'を' {
		m.Certainty, m.CueStart, m.CueEnd = Suspected, m.Start+at, min(m.End, m.Start+at+2)
	}
}

func (r reader) isSign(start, end int) bool {
	return end-start == 1 && (r.types[start] == text.Symbol || r.runes[start] == 'ー')
}

// readFrom follows the tables of [after] from a place in the text.
func (r reader) readFrom(m *Mention, at int, next *Mention) {
	verbStart, marked := -1, false
	for limit := min(at+reach, len(r.runes)); at < limit; {
		e, end := r.match(table(m.Certainty), r.runes, at)
		var word meaning
		if e != nil {
			word = e.in[m.Certainty]
		}
		// In 悪心 嘔吐なし a space joins the list.
		word.joins = word.joins || r.runes[at] == ' ' && m.Certainty == None && next != nil && r.leadsTo(at, next, false)
		if (word.joins || word.step == cause) && !marked && verbStart < 0 && next != nil &&
			r.leadsTo(end, next, word.step != cause && !isComma(r.runes[at])) {
			if word.joins || next.Certainty == General {
				m.inherit(next)
			}
			return
		}
		m.fill(meaning{subject: word.subject, time: word.time, ownSubject: word.ownSubject, ownTime: word.ownTime}, 0, 0)
		switch {
		case word.step.isCertainty():
			if m.Certainty == None {
				if m.CueStart = at; verbStart >= 0 {
					m.CueStart = verbStart
				}
			}
			m.Certainty, m.CueEnd, m.Own = word.step, r.trimEnd(at, end), word.own
			if isStop(r.runes[end-1]) || word.own {
				return
			}
		case word.step == verb:
			if verbStart < 0 {
				verbStart = at
			}
		case word.step == pass, word.subject != None, word.time != None:
			verbStart, marked = -1, marked || verbStart >= 0 || r.types[at] == text.Hiragana && !word.joins
		case word.step != stop && m.Certainty == Suspected:
			if end = r.skipEvidence(at); end == at {
				return
			}
		case word.step == stop, m.Certainty != None:
			return
		case word.joins && !marked && verbStart < 0 && !isComma(r.runes[at]):
			// The list goes on with a noun that is no finding, as in 滲出液・ポケット形成なし.
			item := end
			if end = r.skipNoun(item); end == item {
				return
			}
		default:
			if end = r.skipAside(at, marked && verbStart < 0); end == at {
				return
			}
		}
		at = end
	}
}

func (r reader) startsCue(at int) bool {
	e, _ := r.match(after, r.runes, at)
	return e != nil && (e.in[after].step.isCertainty() || e.in[after].step == verb)
}

func isComma(r rune) bool { return r == '、' || r == ',' }
func isStop(r rune) bool  { return r == '。' || r == '.' || isComma(r) }

// trimEnd takes off a cue the punctuation that only bounds it.
func (r reader) trimEnd(start, end int) int {
	last := r.runes[end-1]
	if end-start > 1 && (isStop(last) || slices.Contains([]rune{' ', '/', ';', '」', '】', '→', '・'}, last) ||
		last == ')' && !slices.Contains(r.runes[start:end], '(')) {
		return end - 1
	}
	return end
}

// leadsTo reports whether next is the item of a list that starts at a place. Where loose is true,
// other nouns may come first, as in 咳や夜間の発熱. After a comma they would be another clause.
func (r reader) leadsTo(at int, next *Mention, loose bool) bool {
	if next.Start < at || next.Start > at+nounReach {
		return false
	}
	for i := at; i < next.Start; i++ {
		if e, end := r.match(after, r.runes, i); e != nil && e.in[after].step == pass && end-i > 1 && end <= next.Start {
			i = end - 1
			continue
		}
		c := r.runes[i]
		if c != ' ' && (!loose || !r.isNoun(i) && c != 'の' && c != '・' && c != 'や') {
			return false
		}
	}
	return true
}

func (r reader) isNoun(i int) bool {
	return r.types[i] != text.Hiragana && r.types[i] != text.Symbol && r.types[i] != text.Space
}

// skipAside returns the end of what may stand between a mention and its cue: a remark in
// brackets or, after a particle, a noun that says where or when. With neither it returns at.
func (r reader) skipAside(at int, afterParticle bool) int {
	rest := r.runes[at:min(at+reach, len(r.runes))]
	if rest[0] == '(' {
		if i := slices.IndexFunc(rest, func(c rune) bool { return c == ')' || c == '\n' }); i > 0 && rest[i] == ')' {
			return at + i + 1
		}
		return at
	}
	if !afterParticle {
		return at
	}
	if isComma(rest[0]) && (r.runes[at-1] == 'は' || r.runes[at-1] == 'も') {
		return at + 1
	}
	end := at
	for i := at; i < at+min(nounReach, len(rest)) && (r.isNoun(i) || i > at && strings.ContainsRune("とやの", r.runes[i])); i++ {
		if e, past := r.match(after, r.runes, i+1); e != nil && e.in[after].adverbial {
			if end = past; r.startsCue(end) {
				break
			}
		}
	}
	return end
}

// skipEvidence returns the end of what may stand between a hedge and its denial: the sign
// that is spoken of, as in 肺癌を疑う結節はない, or where it was looked for. With neither it returns at.
func (r reader) skipEvidence(at int) int {
	switch before := string(r.runes[max(0, at-2):at]); {
	case strings.HasSuffix(before, "は"), strings.HasSuffix(before, "も"):
		return r.skipAside(at, true)
	case r.runes[at] == '為' || !slices.Contains([]string{"疑う", "せる", "する", "うな"}, before):
		return at
	}
	return r.skipNoun(at)
}

// skipNoun returns the end of an unlisted noun, which a cue may follow with no particle.
func (r reader) skipNoun(at int) int {
	end := at
	for end < min(at+nounReach, len(r.runes)) && r.isNoun(end) && (end == at || !r.startsCue(end)) {
		end++
	}
	return end
}

// readBefore reads [before] and [sentence] for each mention.
func (r reader) readBefore(mentions []Mention) {
	var held meaning
	at, heldAt := 0, 0
	for i := range mentions {
		m := &mentions[i]
		start := m.Start
		for start > max(0, m.Start-4) && r.runes[start-1] == ' ' {
			start--
		}
		word, wordStart := r.matchBefore(r.runes, r.types, m.Start)
		if wordStart == m.Start {
			word, wordStart = r.matchBefore(r.runes, r.types, start)
		}
		m.fill(word, wordStart, start)

		if from := r.sentenceStart(at, m.Start); from > at {
			at, held = from, meaning{}
		}
		for at < m.End {
			e, start, end := r.next(sentence, r.runes, at, m.End)
			if at = end; e == nil {
				break
			}
			found := e.in[sentence]
			if found.subject != None && start < m.Start && (found.subject == Patient || startsWord(r.types, start)) {
				held.subject, held.ownSubject, heldAt = found.subject, found.ownSubject, end
			}
			// Nearly any clause ends what an earlier one said of the time, but only a word that dates it overrules the section.
			if found.time == Present && isComma(r.runes[end-1]) && !found.ownTime {
				held.time, held.ownTime = None, false
			} else if found.time != None && end <= m.End {
				held.time, held.ownTime = found.time, found.ownTime
			}
		}
		if held.subject > Patient && (m.Start > heldAt+personReach || r.isReported(m.End)) {
			held.subject, held.ownSubject = None, false
		}
		m.fill(held, 0, 0)
		heldAt = m.End
	}
}

// sentenceStart returns where the sentence that holds a place starts, but nothing before least.
func (r reader) sentenceStart(least, at int) int {
	for ; at > least; at-- {
		if EndsSentence(r.runes, at-1) {
			break
		}
	}
	return at
}

func (r reader) isReported(at int) bool {
	end := at
	for end < min(at+personReach, len(r.runes)) && !EndsSentence(r.runes, end) && !isComma(r.runes[end]) {
		end++
	}
	e, _, _ := r.next(reported, r.runes, at, end)
	return e != nil
}
