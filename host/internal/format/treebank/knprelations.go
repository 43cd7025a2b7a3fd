package treebank

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

// This file turns the relations between base phrases into predicates and their links.

var (
	// coreRoles make a base phrase a predicate, and their slots take in coreferent mentions.
	coreRoles = corpus.PredicateSpec.Roles
	// OtherRoles lists the further cases, which are read only within a sentence.
	OtherRoles = []string{"de", "to", "kara", "made", "he", "yori", "time", "niyotte"}
	knpCases   = map[string]string{
		"ga": "ガ", "wo": "ヲ", "ni": "ニ", "de": "デ", "to": "ト", "kara": "カラ", "made": "マデ", "he": "ヘ", "yori": "ヨリ",
		"time": "時間", "niyotte": "ニヨッテ",
	}
	// exophors are the targets outside the text that give each of impliedValues. The first two may corefer with a mention.
	exophors      = []string{"著者", "読者", "不特定:人"}
	impliedValues = []string{"writer", "reader", "someone"}
)

// impliedSubjects returns implied_ga, which a corpus gives as a list and a model as one value.
func impliedSubjects(predicate sdk.Span) []string {
	if one := predicate.String("implied_ga"); one != "" {
		return []string{one}
	}
	return predicate.List("implied_ga")
}

// A knpRelation ties a base phrase to another, or to something outside the text.
type knpRelation struct {
	kind, target string
	phrase       int // or one of the following
}

const (
	outside = -1 // the target is not in the text, or the slot is empty
	lost    = -2 // the target is a base phrase that the document lacks
)

// is reports whether the relation is of a role. A near match, as in ガ≒, counts for coreRoles alone.
func (r knpRelation) is(role string) bool {
	kind, near := strings.CutSuffix(r.kind, "≒")
	return kind == knpCases[role] && (!near || slices.Contains(coreRoles, role))
}

var (
	relTag = regexp.MustCompile(`<rel type="([^"]*)"(?: mode="[^"]*")? target="(.*?)"(?: sid="([^"]*)" id="(\d+)")?/>`)
	// caseFrame is the start of KNP's own analysis, and caseSlot each of its slots:
	//
	//	格解析結果  case/flag/word/base phrase/sentences back/S-ID
	//	述語項構造  case/flag/word/sentences back/base phrase/entity, or before KNP 4.2 case/flag/word/entity
	caseFrame = regexp.MustCompile(`^.*?:[^:/]+(?::|$)`)
	caseSlot  = regexp.MustCompile(`([^/;]+)/([CNODEU-])/(.+?)/(-?\d+|-)(?:/(-?\d+|-)/([^/;]+))?(?:;|$)`)
)

// phraseAt returns the index in the document of a sentence's base phrase, or lost.
func (p *knpParser) phraseAt(sentence int, index string) int {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || sentence < 0 || sentence+1 >= len(p.firsts) || i >= p.firsts[sentence+1]-p.firsts[sentence] {
		return lost
	}
	return p.firsts[sentence] + i
}

// readRelations gives each base phrase its relations: those of the <rel> tags or, in a document with none, those that KNP found.
func (p *knpParser) readRelations() {
	annotated := slices.ContainsFunc(p.basePhrases, func(b basePhrase) bool { return strings.Contains(b.features, "<rel ") })
	byEntity := map[string]int{}
	for i := range p.basePhrases {
		phrase := &p.basePhrases[i]
		if entity, ok := feature(phrase.features, "EID"); ok && !annotated {
			if earlier, ok := byEntity[entity]; ok {
				phrase.relations = []knpRelation{{kind: "=", phrase: earlier}}
			}
			byEntity[entity] = i
		}
	}
	for i := range p.basePhrases {
		phrase := &p.basePhrases[i]
		analysis := p.analysedRelations(phrase, byEntity)
		if !annotated {
			phrase.relations = append(phrase.relations, analysis...)
			continue
		}
		if analysis != nil {
			p.source.In.Note("case analyses by KNP left out because their document has <rel> tags", 1, p.source.Place(phrase.line))
		}
		for _, match := range relTag.FindAllStringSubmatch(phrase.features, -1) {
			r := knpRelation{match[1], match[2], outside}
			switch sentence, known := p.bySID[match[3]]; {
			case match[4] == "":
			case match[3] == "" || match[3] == phrase.sid:
				r.phrase = p.phraseAt(phrase.sentence, match[4])
			case known:
				r.phrase = p.phraseAt(sentence, match[4])
			default:
				r.phrase = lost
			}
			phrase.relations = append(phrase.relations, r)
		}
	}
}

// analysedRelations reads <述語項構造:…> or else <格解析結果:…>.
func (p *knpParser) analysedRelations(phrase *basePhrase, byEntity map[string]int) (relations []knpRelation) {
	analysis, anaphoric := feature(phrase.features, "述語項構造")
	if !anaphoric {
		analysis, _ = feature(phrase.features, "格解析結果")
	}
	if analysis == "" {
		return nil
	}
	// An empty slot marks a predicate for which KNP found no argument.
	relations = []knpRelation{{kind: knpCases["ga"], phrase: outside}}
	slots := analysis[len(caseFrame.FindString(analysis)):]
	if unread := caseSlot.ReplaceAllString(slots, ""); unread != "" || len(slots) == len(analysis) {
		p.source.In.Note("case analyses by KNP that could not be read in full", 1, p.source.Place(phrase.line))
	}
	for _, slot := range caseSlot.FindAllStringSubmatch(slots, -1) {
		r := knpRelation{strings.Replace(slot[1], "ニヨル", knpCases["niyotte"], 1), strings.Replace(slot[3], "不特定-", "不特定:", 1), outside}
		index, back := slot[4], slot[5]
		if anaphoric {
			index, back = back, index
		}
		distance, _ := strconv.Atoi(back)
		switch mention, known := byEntity[slot[4]]; {
		case strings.Contains("UE-", slot[2]) || index == "-1":
		case slot[5] != "":
			r.phrase = p.phraseAt(phrase.sentence-distance, index)
		case known:
			r.phrase = mention
		case exophor(r.target) < 0:
			r.phrase = lost
		}
		relations = append(relations, r)
	}
	return relations
}

// exophor returns the index in exophors of a target outside the text, which may be numbered, or -1.
func exophor(target string) int {
	return slices.Index(exophors, strings.TrimRight(target, "0123456789０１２３４５６７８９"))
}

func (p *knpParser) isPredicate(i int) bool {
	phrase := p.basePhrases[i]
	if _, marked := exactFeature(phrase.features, "predicate"); marked {
		return true
	}
	if !slices.ContainsFunc(phrase.relations, func(r knpRelation) bool { return slices.ContainsFunc(coreRoles, r.is) }) {
		return false
	}
	for t := phrase.first; t < phrase.end; t++ {
		if juman.Predicative(p.tokens.At(t)) {
			return true
		}
	}
	return i+1 == p.firsts[phrase.sentence+1]
}

// referent returns what a relation points at: a base phrase, or past those the writer or the reader.
func (p *knpParser) referent(r knpRelation) (int, bool) {
	if r.phrase != outside {
		return r.phrase, r.phrase != lost
	}
	i := slices.Index(exophors[:2], r.target)
	return len(p.basePhrases) + i, i >= 0
}

// mentions returns, for each referent, the base phrases that refer to the same thing, in order.
func (p *knpParser) mentions() func(referent int) []int {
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
			if referent, ok := p.referent(r); ok && (r.kind == "=" || r.kind == "=構") {
				parent[root(i)] = root(referent)
			}
		}
	}
	members := make([][]int, len(parent))
	for i := range p.basePhrases {
		members[root(i)] = append(members[root(i)], i)
	}
	return func(referent int) []int { return members[root(referent)] }
}

func (p *knpParser) addPredicates() {
	p.readRelations()
	predicates, pos, mentions := p.NewLayer(corpus.PredicateSpec), p.tokens.Strings("pos"), p.mentions()
	head := func(i int) sdk.Range {
		return p.tokens.Ranges()[juman.HeadWord(pos, p.basePhrases[i].first, p.basePhrases[i].end)]
	}
	for i, phrase := range p.basePhrases {
		if !p.isPredicate(i) {
			continue
		}
		predicate := predicates.Add(head(i).Start, head(i).End)
		for _, role := range coreRoles {
			answers := p.answers(i, role, mentions)
			for _, answer := range answers {
				predicate.AddLink(sdk.Link{Role: role, Range: head(answer)})
			}
			if role == "ga" && len(answers) == 0 {
				setImplied(predicate, phrase.relations)
			}
		}
		linked := map[sdk.Link]bool{}
		for _, r := range phrase.relations {
			role := slices.IndexFunc(OtherRoles, r.is)
			if r.phrase == lost && (role >= 0 || slices.ContainsFunc(coreRoles, r.is)) {
				p.source.In.Note("arguments left out because they name no base phrase of the document", 1, p.source.Place(phrase.line))
			}
			if role < 0 || r.phrase < 0 || r.phrase == i || p.basePhrases[r.phrase].sentence != phrase.sentence {
				continue
			}
			if link := (sdk.Link{Role: OtherRoles[role], Range: head(r.phrase)}); !linked[link] {
				linked[link] = true
				predicate.AddLink(link)
			}
		}
		setGrammar(predicate, phrase.features)
	}
}

func setImplied(predicate sdk.Span, relations []knpRelation) {
	var implied []string
	for _, r := range relations {
		if i := exophor(r.target); i >= 0 && r.kind == knpCases["ga"] && r.phrase == outside && !slices.Contains(implied, impliedValues[i]) {
			implied = append(implied, impliedValues[i])
		}
	}
	if slices.Sort(implied); implied != nil {
		predicate.SetList("implied_ga", implied)
	}
}

// answers returns the base phrases that fill the slot of one of coreRoles.
func (p *knpParser) answers(predicate int, role string, mentions func(int) []int) []int {
	phrase := p.basePhrases[predicate]
	var annotated, others []int
	for _, r := range phrase.relations {
		if referent, ok := p.referent(r); ok && r.is(role) {
			if others = append(others, mentions(referent)...); r.phrase != outside {
				annotated = append(annotated, r.phrase)
			}
		}
	}
	return slotAnswers(predicate, annotated, others, func(i int) bool { return p.basePhrases[i].sentence == phrase.sentence })
}
