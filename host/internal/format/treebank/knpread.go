package treebank

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

var (
	relTag   = regexp.MustCompile(`<rel type="([^"]*)"(?: mode="[^"]*")? target="(.*?)"(?: sid="([^"]*)" id="(\d+)")?/>`)
	knpRoles = map[string]string{"ガ": "ga", "ヲ": "wo", "ニ": "ni", "ガ≒": "ga", "ヲ≒": "wo", "ニ≒": "ni"}
)

// A basePhrase is a "+" unit. KNP marks relations between these; kaiseki, between their head words.
type basePhrase struct {
	first, end int // its tokens
	sentence   int
	line       int
	relations  []knpRelation
	predicate  bool // whatever its words and relations
}

type knpRelation struct {
	kind, target string
	phraseID
}

// A phraseID names a base phrase by its juman.Sentence and its place in it.
type phraseID struct {
	sid   string
	index int
}

type knpParser struct {
	*kyotoParser
	basePhrases []basePhrase
	byID        map[phraseID]int
	sentence    int // how many have ended
	inThis      int // base phrases in this juman.Sentence so far
}

// ReadKNP reads KNP's format.
func ReadKNP(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	return eachBlock(lines, kyotoRoles(), func() corpusParser {
		return &knpParser{kyotoParser: newKyotoParser(s), byID: map[phraseID]int{}}
	}), err
}

func (p *knpParser) line(line string, number int) error {
	if taken, err := p.structure(line, number); taken {
		if isEOS(line) {
			p.sentence, p.inThis = p.sentence+1, 0
		}
		return err
	}
	if strings.HasPrefix(line, "+ ") && unitLine.MatchString(line) {
		p.basePhrase(line, number)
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
		return errors.New("this is no line of KNP: a word has 11 fields with single spaces between them, and a phrase starts like \"* 1D\" or \"+ 1D\"")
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
	p.word(surface, tags)
	if p.inThis > 0 {
		p.basePhrases[len(p.basePhrases)-1].end = p.tokens.Len()
	}
	return nil
}

// knpFields says where a word's line has each of mecabFeatures.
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

func (p *knpParser) basePhrase(line string, number int) {
	phrase := basePhrase{first: p.tokens.Len(), end: p.tokens.Len(), sentence: p.sentence, line: number}
	_, phrase.predicate = exactFeature(line, "predicate")
	for _, match := range relTag.FindAllStringSubmatch(line, -1) {
		index, _ := strconv.Atoi(match[4])
		phrase.relations = append(phrase.relations, knpRelation{match[1], match[2], phraseID{match[3], index}})
	}
	p.byID[phraseID{p.sid, p.inThis}] = len(p.basePhrases)
	p.basePhrases = append(p.basePhrases, phrase)
	p.inThis++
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
		p.addPredicates()
	}
	d, err := p.Finish()
	return d, 0, err
}

func (p *knpParser) isPredicate(i int) bool {
	phrase := p.basePhrases[i]
	if phrase.predicate || !slices.ContainsFunc(phrase.relations, func(r knpRelation) bool { return knpRoles[r.kind] != "" }) {
		return phrase.predicate
	}
	for t := phrase.first; t < phrase.end; t++ {
		if juman.Predicative(p.tokens.At(t)) {
			return true
		}
	}
	return i+1 == len(p.basePhrases) || p.basePhrases[i+1].sentence != phrase.sentence
}

// target returns what a relation points at: a base phrase, or past those the writer or the reader.
func (p *knpParser) target(r knpRelation) (int, bool) {
	if r.sid != "" {
		i, ok := p.byID[r.phraseID]
		return i, ok
	}
	i := slices.Index([]string{"著者", "読者"}, r.target)
	return len(p.basePhrases) + i, i >= 0
}

// mentions returns, for each target, the base phrases that refer to the same thing, in order.
func (p *knpParser) mentions() func(target int) []int {
	parent := make([]int, len(p.basePhrases)+2)
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i, phrase := range p.basePhrases {
		for _, r := range phrase.relations {
			if target, ok := p.target(r); ok && (r.kind == "=" || r.kind == "=構") {
				parent[root(i)] = root(target)
			}
		}
	}
	members := make([][]int, len(parent))
	for i := range p.basePhrases {
		members[root(i)] = append(members[root(i)], i)
	}
	return func(target int) []int { return members[root(target)] }
}

func (p *knpParser) addPredicates() {
	predicates, pos, mentions := p.NewLayer(corpus.PredicateSpec), p.tokens.Strings("pos"), p.mentions()
	head := func(i int) sdk.Range {
		return p.tokens.Ranges()[juman.HeadWord(pos, p.basePhrases[i].first, p.basePhrases[i].end)]
	}
	for i := range p.basePhrases {
		if !p.isPredicate(i) {
			continue
		}
		predicate := predicates.Add(head(i).Start, head(i).End)
		for _, role := range corpus.PredicateSpec.Roles {
			for _, answer := range p.answers(i, role, mentions) {
				predicate.AddLink(sdk.Link{Role: role, Range: head(answer)})
			}
		}
	}
}

func (p *knpParser) answers(predicate int, role string, mentions func(int) []int) []int {
	phrase := p.basePhrases[predicate]
	var annotated, others []int
	for _, r := range phrase.relations {
		if knpRoles[r.kind] != role {
			continue
		}
		if target, ok := p.target(r); ok {
			annotated, others = append(annotated, target), append(others, mentions(target)...)
		} else if r.sid != "" {
			p.source.In.Note("arguments left out because their sid and id name no base phrase of the document", 1, p.source.Place(phrase.line))
		}
	}
	annotated = slices.DeleteFunc(annotated, func(i int) bool { return i >= len(p.basePhrases) })
	return slotAnswers(predicate, annotated, others, func(i int) bool { return p.basePhrases[i].sentence == phrase.sentence })
}
