package treebank

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A basePhrase is a "+" unit. KNP marks relations between these; kaiseki, between their head words.
type basePhrase struct {
	first, end int // its tokens
	sentence   int
	sid        string
	line       int
	features   string
	relations  []knpRelation
}

type knpParser struct {
	*kyotoParser
	basePhrases []basePhrase
	// firsts holds the first base phrase of each sentence, and of the one to come.
	firsts []int
	bySID  map[string]int // sentences
}

// ReadKNP reads KNP's format.
func ReadKNP(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	return eachBlock(lines, kyotoRoles(), func() corpusParser {
		return &knpParser{kyotoParser: newKyotoParser(s), firsts: []int{0}, bySID: map[string]int{}}
	}), err
}

func (p *knpParser) line(line string, number int) error {
	if taken, err := p.structure(line, number); taken {
		if isEOS(line) {
			p.bySID[p.sid], p.firsts = len(p.firsts)-1, append(p.firsts, len(p.basePhrases))
		}
		return err
	}
	if strings.HasPrefix(line, "+ ") && unitLine.MatchString(line) {
		next := p.tokens.Len()
		p.basePhrases = append(p.basePhrases, basePhrase{first: next, end: next, sentence: len(p.firsts) - 1, sid: p.sid, line: number, features: line})
		return nil
	}
	fields := strings.SplitN(line, " ", 12)
	switch {
	case isMorpheme(fields):
	case fields[0] == "@" && len(fields) == 12:
		return nil // another reading of the word above
	case fields[0] == "#":
		return nil
	default:
		if fields = spacedMorpheme(line); fields == nil {
			return errors.New("this is no line of KNP: a word has 11 fields with single spaces between them, and a phrase starts like \"* 1D\" or \"+ 1D\"")
		}
	}
	extras := ""
	if len(fields) == 12 {
		extras = fields[11]
	}
	if gap, ok := exactFeature(extras, "gap"); ok {
		p.Add(gap)
		return nil
	}
	halfWidth := strings.HasPrefix(extras, `"`) && strings.Contains(extras, "元半角")
	surface := unescapeKNP(fields[0], halfWidth)
	var tags [len(corpus.MeCabFeatures)]string
	for i, at := range knpFields {
		tags[i] = knpTag(i, unescapeKNP(fields[at], halfWidth), surface)
	}
	if strings.Contains(extras, exactPrefix) {
		if exact, _ := exactFeature(extras, "text"); exact != "" {
			surface = exact
		}
		for i, name := range corpus.MeCabFeatures {
			if exact, ok := exactFeature(extras, name); ok {
				tags[i] = exact
			}
		}
	}
	token := p.word(surface, tags)
	if normal := normalOf(extras); normal != "" {
		token.SetString("normal", normal)
	}
	if len(p.basePhrases) > p.firsts[len(p.firsts)-1] {
		p.basePhrases[len(p.basePhrases)-1].end = p.tokens.Len()
	}
	return nil
}

// knpFields says where a word's line has each of corpus.MeCabFeatures.
var knpFields = [len(corpus.MeCabFeatures)]int{3, 5, 7, 9, 2, 1}

// knpTag reads feature i. "*" is absent, unless it is the lemma or reading of an asterisk.
func knpTag(i int, field, surface string) string {
	if knpFields[i] < 3 && surface == "*" {
		return field
	}
	return unstar(field)
}

// exactPrefix starts the features in which kaiseki keeps what KNP's fields cannot hold.
const exactPrefix = "<KAISEKI-"

func exactFeature(features, name string) (value string, ok bool) {
	_, value, ok = strings.Cut(features, exactPrefix+name+":")
	value, _, _ = strings.Cut(value, ">")
	return corpus.UnescapePercent(value), ok
}

func isMorpheme(fields []string) bool {
	if len(fields) < 11 || fields[0] == "" {
		return false
	}
	for _, i := range [...]int{4, 6, 8, 10} {
		if _, err := strconv.Atoi(fields[i]); err != nil {
			return false
		}
	}
	return true
}

var (
	morphemeTags = regexp.MustCompile(`^(.+?) ([^ ]+ \d+ [^ ]+ \d+ [^ ]+ \d+ [^ ]+ \d+(?: .*)?)$`)
	spacedFields = regexp.MustCompile(`^((?:\\ |[^ ])+| ) ((?:\\ |[^ ])+| ) ((?:\\ |[^ ])+| )$`)
)

// spacedMorpheme returns the fields of a word that is or holds a space, or nil. JUMAN and Juman++ 1
// write a space bare or after a backslash, and give an unknown word its surface as reading and lemma.
func spacedMorpheme(line string) []string {
	match := morphemeTags.FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	third := match[1][:len(match[1])/3]
	fields := []string{third, third, third}
	if spaced := spacedFields.FindStringSubmatch(match[1]); spaced != nil {
		fields = spaced[1:]
	} else if third == "" || strings.Join(fields, " ") != match[1] {
		return nil
	}
	for i, field := range fields {
		fields[i] = strings.ReplaceAll(field, `\ `, " ")
	}
	return append(fields, strings.SplitN(match[2], " ", 9)...)
}

func unescapeKNP(field string, halfWidth bool) string {
	switch {
	case field == `\␣`, halfWidth && field == wideSpace:
		return " "
	case field == `\t`:
		return "\t"
	case halfWidth:
		return cmp.Or(map[string]string{"”": `"`, "＜": "<", "＞": ">"}[field], field)
	}
	return field
}

func (p *knpParser) finish() (*sdk.Document, int, error) {
	if p.inSentence {
		return nil, 0, errNoEOS
	}
	for _, phrase := range p.basePhrases {
		if phrase.first == phrase.end {
			return nil, phrase.line, errors.New("the base phrase has no word")
		}
	}
	if p.tokens.Len() == 0 {
		p.NewLayer(corpus.PhraseSpec)
	}
	if len(p.basePhrases) > 0 || p.tokens.Len() == 0 {
		p.addEntities()
		p.addPredicates()
	}
	d, err := p.Finish()
	return d, 0, err
}
