package treebank

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var (
	ntcTag   = regexp.MustCompile(`(\w+)="?([^"/\s]*)`)
	ntcCases = map[string]string{"ga": "ga", "wo": "o", "ni": "ni"}
)

// An ntcWord is a token of the NAIST Text Corpus that has tags.
type ntcWord struct {
	token, line int
	tags        map[string]string
}

type ntcParser struct {
	*kyotoParser
	words      []ntcWord
	sentenceOf []int // by token
}

// ReadNTC reads the NAIST Text Corpus's format.
func ReadNTC(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	return eachBlock(lines, kyotoRoles(), func() corpusParser { return &ntcParser{kyotoParser: newKyotoParser(s)} }), err
}

func (p *ntcParser) line(line string, number int) error {
	if taken, err := p.structure(line, number); taken {
		return err
	}
	f := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if len(f) < 8 || f[7] != "_" && !strings.Contains(f[7], "=") {
		return errors.New(`this is no line of the NAIST Text Corpus: a word has 8 fields, the last its tags or "_", and a bunsetsu starts like "* 0 1D"`)
	}
	token := p.word(f[0], [...]string{unstar(f[3]), unstar(f[4]), unstar(f[5]), unstar(f[6]), cmp.Or(unstar(f[2]), f[0]), unstar(f[1])})
	p.sentenceOf = append(p.sentenceOf, p.sentences.Len())
	if f[7] != "_" {
		word := ntcWord{token.Index(), number, map[string]string{}}
		for _, match := range ntcTag.FindAllStringSubmatch(strings.Join(f[7:], " "), -1) {
			word.tags[match[1]] = match[2]
		}
		p.words = append(p.words, word)
	}
	return nil
}

func (p *ntcParser) finish() (*sdk.Document, int, error) {
	if p.inSentence {
		return nil, 0, errNoEOS
	}
	byID, byGroup := map[string][]ntcWord{}, map[string][]int{}
	for _, w := range p.words {
		if id := w.tags["id"]; id != "" {
			byID[id] = append(byID[id], w)
		}
		if group := w.tags["eq"]; group != "" {
			byGroup[group] = append(byGroup[group], w.token)
		}
	}
	predicates := p.NewLayer(corpus.PredicateSpec)
	for _, w := range p.words {
		switch w.tags["type"] {
		case "pred":
			r := p.tokens.Ranges()[w.token]
			p.link(predicates.Add(r.Start, r.End), w, byID, byGroup)
		case "noun":
			p.source.In.Note("event nouns left out because they are not predicates", 1, p.source.Place(w.line))
		}
	}
	d, err := p.Finish()
	return d, 0, err
}

func (p *ntcParser) link(predicate sdk.Span, w ntcWord, byID map[string][]ntcWord, byGroup map[string][]int) {
	for _, role := range coreRoles {
		id := w.tags[ntcCases[role]]
		if id == "" || strings.HasPrefix(id, "exo") {
			continue
		}
		if byID[id] == nil {
			p.source.In.Note("arguments left out because no word of the document has their id", 1, p.source.Place(w.line))
		}
		var annotated, mentions []int
		groups := map[string]bool{}
		for _, target := range byID[id] {
			if annotated = append(annotated, target.token); !groups[target.tags["eq"]] {
				mentions, groups[target.tags["eq"]] = append(mentions, byGroup[target.tags["eq"]]...), true
			}
		}
		near := func(t int) bool { return p.sentenceOf[t] == p.sentenceOf[w.token] }
		for _, t := range slotAnswers(w.token, annotated, mentions, near) {
			predicate.AddLink(sdk.Link{Role: role, Range: p.tokens.Ranges()[t]})
		}
	}
}
