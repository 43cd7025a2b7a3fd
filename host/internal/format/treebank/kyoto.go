package treebank

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// This file holds what knp and ntc share: S-ID headers, bunsetsu lines, JUMAN's tags and EOS.

var (
	// KWDLC's and WAC's sentence ids may have two numbers after the document's id. All others have one.
	documentID = regexp.MustCompile(`^(?:(w\d{6}-\d{10})-.*|(wiki\d+)-.*|(.+)-\d+)$`)
	unitLine   = regexp.MustCompile(`^[*+] (?:\d+ )?(-?\d+)([DPIA])(?:$|[ \t]*$| <)`)
)

// documentOf returns the id of a sentence's document, or "" if the S-ID names none.
func documentOf(sid string) string {
	match := documentID.FindStringSubmatch(sid)
	if match == nil {
		return ""
	}
	return match[1] + match[2] + match[3]
}

// headerField returns the value of KEY: in a "# S-ID:" line.
func headerField(header, key string) (value string, ok bool) {
	_, value, ok = strings.Cut(header, " "+key+":")
	value, _, _ = strings.Cut(value, " ")
	return value, ok
}

// escapedField is like headerField, for the fields in which kaiseki keeps what the format has no place for.
func escapedField(header, key string) (value string, ok bool) {
	value, ok = headerField(header, key)
	return corpus.UnescapePercent(value), ok
}

func isHeader(line string) bool { return strings.HasPrefix(line, "# S-ID:") }

func isEOS(line string) bool { return strings.TrimRight(line, " \t") == "EOS" }

// kyotoRoles groups sentences by their S-ID. One whose S-ID names no document stands alone.
func kyotoRoles() func(line string) lineRole {
	var current string // the id of the document, if it may have more sentences
	inSentence := false
	return func(line string) (role lineRole) {
		switch {
		case stream.Blank(line) || strings.HasPrefix(line, ";;"):
			role.skipped = true
		case isHeader(line):
			sid, _ := headerField(line, "S-ID")
			document := documentOf(sid)
			sid = cmp.Or(document, sid)
			exact, marked := escapedField(line, "KAISEKI-ID")
			if marked {
				sid = exact
			}
			role.id, role.starts = sid, marked || document == "" || document != current
			current, inSentence = document, true
		case isEOS(line):
			role.ends, inSentence = current == "", false
		case !inSentence:
			role.starts, current, inSentence = true, "", true
		}
		return role
	}
}

// A kyotoParser builds sentences, tokens and phrases.
type kyotoParser struct {
	corpus.Draft
	source                     *stream.Source
	sentences, tokens, phrases *sdk.Layer

	inSentence bool
	sid        string
	start      int         // of the sentence
	after      string      // text that follows the sentence
	bunsetsu   []kyotoUnit // of the sentence
}

type kyotoUnit struct {
	first, head, line int // first is a token
	relation          string
}

func newKyotoParser(s *stream.Source) *kyotoParser {
	p := &kyotoParser{source: s}
	p.sentences, p.tokens = p.NewLayer(corpus.SentenceSpec), p.NewLayer(corpus.JumanSpec)
	return p
}

// structure takes a line unless it is a word or a base phrase, and reports whether it did.
func (p *kyotoParser) structure(line string, number int) (bool, error) {
	if p.Text.Len() > sdk.MaxDocumentBytes {
		return true, stream.ErrTooLong
	}
	if strings.Trim(line, " \t") == "" {
		return true, nil
	}
	if isHeader(line) && p.inSentence {
		return true, errors.New("a sentence starts before the last one's EOS")
	}
	if !p.inSentence {
		if strings.HasPrefix(line, ";;") {
			return true, nil
		}
		p.beginSentence(line)
	}
	switch {
	case isHeader(line):
	case isEOS(line):
		return true, p.endSentence()
	case strings.HasPrefix(line, "* ") && unitLine.MatchString(line):
		match := unitLine.FindStringSubmatch(line)
		head, _ := strconv.Atoi(match[1]) // one that overflows is out of range as well
		p.bunsetsu = append(p.bunsetsu, kyotoUnit{p.tokens.Len(), head, number, match[2]})
	default:
		return false, nil
	}
	return true, nil
}

func (p *kyotoParser) beginSentence(header string) {
	if !isHeader(header) {
		header = ""
	}
	before, ok := escapedField(header, "KAISEKI-BEFORE")
	if !ok && p.sentences.Len() > 0 {
		before = "\n"
	}
	p.sid, _ = headerField(header, "S-ID")
	p.after, _ = escapedField(header, "KAISEKI-AFTER")
	p.inSentence, p.start, p.bunsetsu = true, p.Add(before).End, p.bunsetsu[:0]
}

func (p *kyotoParser) endSentence() error {
	if p.inSentence = false; p.Text.Len() > p.start {
		p.sentences.Add(p.start, p.Text.Len())
	}
	p.Add(p.after)
	tokens := p.tokens.Ranges()
	extents := make([]sdk.Range, len(p.bunsetsu))
	for i, end := len(extents)-1, len(tokens); i >= 0; i-- {
		b := p.bunsetsu[i]
		if b.first == end {
			return fmt.Errorf("the bunsetsu of line %d has no word", b.line)
		}
		extents[i], end = sdk.Range{Start: tokens[b.first].Start, End: tokens[end-1].End}, b.first
	}
	for i, b := range p.bunsetsu {
		if p.phrases == nil {
			p.phrases = p.NewLayer(corpus.PhraseSpec)
		}
		phrase := p.phrases.Add(extents[i].Start, extents[i].End).SetString("relation", b.relation)
		if b.head < -1 || b.head >= len(p.bunsetsu) {
			// Published corpora have a few of these.
			p.source.In.Note("dependencies left out because their head is outside the sentence", 1, p.source.Place(b.line))
		} else if b.head >= 0 {
			phrase.AddLink(sdk.Link{Role: "head", Range: extents[b.head]})
		}
	}
	return nil
}

// word adds a token, with tags in the order of mecabFeatures.
func (p *kyotoParser) word(surface string, tags [len(corpus.MeCabFeatures)]string) sdk.Span {
	r := p.Add(surface)
	token := p.tokens.Add(r.Start, r.End)
	for i, tag := range tags {
		token.SetString(corpus.MeCabFeatures[i], tag)
	}
	return token
}

func unstar(tag string) string {
	if tag == "*" {
		return ""
	}
	return tag
}

// slotAnswers returns a slot's annotated targets and then their other mentions, less the
// predicate itself: only those that are near, in the predicate's sentence, if any is.
func slotAnswers(predicate int, annotated, mentions []int, near func(int) bool) []int {
	slices.Sort(annotated)
	slices.Sort(mentions)
	seen := map[int]bool{predicate: true}
	answers := slices.DeleteFunc(append(annotated, mentions...), func(answer int) bool {
		again := seen[answer]
		seen[answer] = true
		return again
	})
	if slices.ContainsFunc(answers, near) {
		return slices.DeleteFunc(answers, func(answer int) bool { return !near(answer) })
	}
	return answers
}

var errNoEOS = errors.New("the sentence has no EOS; the file may be cut short")
