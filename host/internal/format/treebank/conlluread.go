package treebank

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// The columns of CoNLL-U.
const (
	udID = iota
	udForm
	udLemma
	udUPOS
	udXPOS
	udFeats
	udHead
	udDeprel
	udDeps
	udMisc
	udColumns
)

// udMiscTags are the attributes of a token that go in MISC, by their key there.
var udMiscTags = [][2]string{{"CForm", "cform"}, {"CType", "ctype"}, {"Normal", "normal"}, {"Reading", "reading"}}

// comment splits a line such as "# sent_id = 1".
func comment(line string) (key, value string, ok bool) {
	if line, ok = strings.CutPrefix(line, "#"); !ok {
		return "", "", false
	}
	key, value, _ = strings.Cut(line, "=")
	return strings.TrimSpace(key), strings.TrimSpace(value), true
}

// ReadCoNLLU reads CoNLL-U.
func ReadCoNLLU(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	hasDocuments, afterBlank := false, true // without "# newdoc", each sentence is a document
	classify := func(line string) (role lineRole) {
		switch key, value, _ := comment(line); {
		case key == "newdoc" || key == "newdoc id":
			role.starts, role.id, hasDocuments = true, corpus.UnescapePercent(value), true
		case key == "sent_id":
			role.id = value
		case stream.Blank(line):
			role.skipped, role.ends = true, !hasDocuments
		case strings.HasPrefix(key, "global."):
			role.skipped = true
			return role
		}
		// "# newdoc" may follow its sentence's other comments.
		role.starts, afterBlank = role.starts && afterBlank, role.skipped
		return role
	}
	return eachBlock(lines, classify, func() corpusParser {
		p := &conlluParser{source: s, byID: map[udWordID]int{}}
		p.sentences, p.entities, p.tokens = p.NewLayer(corpus.SentenceSpec), p.NewLayer(corpus.EntitySpec), p.NewLayer(sdk.LayerSpec{Name: "tokens"})
		return p
	}), err
}

type udWordID struct {
	sentence int // from 1
	id       string
}

type udWord struct {
	columns        []string
	line, sentence int
}

// misc returns an entry of the MISC column, unescaped.
func (w udWord) misc(key string) (value string, ok bool) {
	for entry := range strings.SplitSeq(w.columns[udMisc], "|") {
		if name, value, _ := strings.Cut(entry, "="); name == key {
			return unescapeMisc(value), true
		}
	}
	return "", false
}

// exact returns a column's value or, where the writer had to fill the column with another, the one in MISC.
func (w udWord) exact(name string, column int) string {
	if value, ok := w.misc(exactKey(name)); ok {
		return unset(value)
	}
	return unset(w.columns[column])
}

var miscEscape = regexp.MustCompile(`\\(?:[strnp\\]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})`)

func unescapeMisc(value string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	return miscEscape.ReplaceAllStringFunc(value, func(escape string) string {
		if i := strings.IndexByte(`strnp\`, escape[1]); i >= 0 {
			return " \t\r\n|\\"[i : i+1]
		}
		r, _ := strconv.ParseInt(escape[2:], 16, 32)
		return string(rune(r))
	})
}

type conlluParser struct {
	corpus.Draft
	source            *stream.Source
	sentences, tokens *sdk.Layer
	entities          *sdk.Layer
	words             []udWord // one for each token, and then those of the unfinished sentence
	byID              map[udWordID]int
	// layers are those that kaiseki wrote. If it did, UPOS and the tree only restate them.
	layers []string

	sentenceText string
	lastID       int
	partsUntil   int    // the last id inside a multiword token
	space        string // to go before the next sentence, if there is one
}

func (p *conlluParser) line(line string, number int) error {
	if key, value, ok := comment(line); ok {
		switch key {
		case "text":
			p.sentenceText = value
		case "kaiseki_layers":
			p.layers = strings.Fields(value)
		case "kaiseki_text":
			p.Add(unescapeMisc(value))
		}
		return nil
	}
	if stream.Blank(line) {
		return p.endSentence()
	}
	columns := strings.Split(strings.TrimRight(line, " \t"), "\t")
	if len(columns) != udColumns || columns[udForm] == "" {
		return fmt.Errorf("a word of CoNLL-U has 10 columns with tabs between them and none empty, but this line has %d", len(columns))
	}
	if strings.Contains(columns[udID], ".") {
		p.source.In.Note("empty nodes left out because they have no text", 1, p.source.Place(number))
		return nil
	}
	first, last, multiword := strings.Cut(columns[udID], "-")
	if first != strconv.Itoa(p.lastID+1) {
		return fmt.Errorf("the word's ID should be %d; a blank line ends each sentence", p.lastID+1)
	}
	sentence := p.sentences.Len() + 1
	if multiword {
		p.partsUntil, _ = strconv.Atoi(last)
		p.words = append(p.words, udWord{columns, number, sentence})
		return nil
	}
	if p.lastID++; p.lastID > p.partsUntil {
		p.words = append(p.words, udWord{columns, number, sentence})
	} else {
		p.source.In.Note("words left out because they are parts of a multiword token", 1, p.source.Place(number))
	}
	p.byID[udWordID{sentence, first}] = len(p.words) - 1
	return nil
}

func (p *conlluParser) endSentence() error {
	words, unread := p.words[p.tokens.Len():], p.sentenceText
	p.sentenceText, p.lastID, p.partsUntil = "", 0, 0
	if len(words) == 0 {
		return nil
	}
	// The text comment is the only witness to white space where MISC does not spell it out.
	byComment := unread != "" && p.layers == nil && !slices.ContainsFunc(words, func(w udWord) bool { return strings.Contains(w.columns[udMisc], "SpacesAfter=") })
	for i, w := range words {
		form := w.columns[udForm]
		if byComment {
			after, ok := strings.CutPrefix(strings.TrimLeftFunc(unread, unicode.IsSpace), strings.TrimLeftFunc(form, unicode.IsSpace))
			if !ok {
				return fmt.Errorf("the word of line %d is not the next one in the sentence's \"# text\"", w.line)
			}
			if i > 0 {
				p.space = unread[:max(0, len(unread)-len(after)-len(form))]
			}
			unread = after
		}
		if before, ok := w.misc("SpacesBefore"); ok && i == 0 {
			p.space += before
		}
		if exact, _ := w.misc("ExactText"); exact != "" {
			form = exact
		}
		p.Add(p.space)
		r := p.Add(form)
		p.setTags(p.tokens.Add(r.Start, r.End), w)
		if mark, _ := w.misc("SpaceAfter"); mark == "No" {
			p.space = ""
		} else {
			spaces, _ := w.misc("SpacesAfter")
			p.space = cmp.Or(spaces, " ")
		}
	}
	if byComment && !stream.Blank(unread) {
		return errors.New("the sentence's \"# text\" goes on after its last word")
	}
	tokens := p.tokens.Ranges()
	p.sentences.Add(tokens[len(tokens)-len(words)].Start, p.Text.Len())
	if p.Text.Len() > sdk.MaxDocumentBytes {
		return stream.ErrTooLong
	}
	return nil
}

func unset(column string) string {
	if column == "_" {
		return ""
	}
	return column
}

// udTags returns the pos, subpos and lemma that a word's columns give.
func udTags(columns []string) [3][2]string {
	pos, subpos, _ := strings.Cut(unset(columns[udXPOS]), "-")
	lemma := columns[udLemma]
	if columns[udForm] != "_" {
		lemma = unset(lemma)
	}
	return [3][2]string{{"pos", pos}, {"subpos", subpos}, {"lemma", lemma}}
}

// exactKey is the key in MISC of an attribute that its column cannot hold.
func exactKey(name string) string { return "Exact" + strings.ToUpper(name[:1]) + name[1:] }

func (p *conlluParser) setTags(token sdk.Span, w udWord) {
	set := func(name, value string) {
		if value != "" {
			token.SetString(name, value)
		}
	}
	if p.layers == nil {
		set("pos", w.exact("upos", udUPOS)) // unless XPOS has one
	}
	for _, tag := range udTags(w.columns) {
		if exact, ok := w.misc(exactKey(tag[0])); ok {
			tag[1] = exact
		}
		set(tag[0], tag[1])
	}
	for _, tag := range udMiscTags {
		value, _ := w.misc(tag[0])
		set(tag[1], value)
	}
	if p.layers == nil {
		set("upos", w.exact("upos", udUPOS))
		set("feats", unset(w.columns[udFeats]))
		set("deprel", w.exact("deprel", udDeprel))
	}
}

func (p *conlluParser) finish() (*sdk.Document, int, error) {
	if err := p.endSentence(); err != nil {
		return nil, 0, err
	}
	if len(p.words) > 0 {
		spaces, _ := p.words[len(p.words)-1].misc("SpacesAfter")
		p.Add(spaces)
	}
	for _, spec := range []sdk.LayerSpec{corpus.PhraseSpec, corpus.PredicateSpec} {
		if slices.Contains(p.layers, spec.Name) {
			p.NewLayer(spec)
		}
	}
	if p.addEntities(); p.layers != nil && !slices.Contains(p.layers, "entities") {
		p.RemoveLayer("entities")
	}
	phrases := p.phraseExtents()
	for t, w := range p.words {
		if !p.link(t, phrases) {
			return nil, w.line, errors.New("the word's head or argument is no word of the sentence")
		}
	}
	d, err := p.Finish()
	return d, 0, err
}

// phraseExtents returns the phrases by their first token.
func (p *conlluParser) phraseExtents() map[int]sdk.Range {
	extents, first := map[int]sdk.Range{}, -1
	for t, w := range p.words {
		switch label, _ := w.misc("BunsetuBILabel"); {
		case label == "B":
			first = t
		case label != "I" || first < 0:
			continue
		}
		extents[first] = sdk.Range{Start: p.tokens.Ranges()[first].Start, End: p.tokens.Ranges()[t].End}
	}
	return extents
}

// link adds what starts at token t, and reports whether all its targets exist.
func (p *conlluParser) link(t int, extents map[int]sdk.Range) bool {
	w, tokens, found := p.words[t], p.tokens.Ranges(), true
	find := func(reference string) int {
		id := udWordID{w.sentence, reference}
		if sentence, word, ok := strings.Cut(reference, "."); ok {
			id.sentence, _ = strconv.Atoi(sentence)
			id.id = word
		}
		target, ok := p.byID[id]
		found = found && ok
		return target
	}
	if head := w.exact("head", udHead); p.layers == nil && head != "" && head != "0" {
		p.tokens.At(t).AddLink(sdk.Link{Role: "head", Range: tokens[find(head)]})
	}
	if r, ok := extents[t]; ok && p.Layer("phrases") != nil {
		relation, _ := w.misc("BunsetuRelation")
		phrase := p.Layer("phrases").Add(r.Start, r.End).SetString("relation", relation)
		if head, ok := w.misc("BunsetuHead"); ok {
			phrase.AddLink(sdk.Link{Role: "head", Range: extents[find(head)]})
		}
	}
	if _, ok := w.misc("Predicate"); ok && p.Layer("predicates") != nil {
		predicate := p.Layer("predicates").Add(tokens[t].Start, tokens[t].End)
		setPredicateAttributes(predicate, w)
		arguments, _ := w.misc("Arguments")
		for argument := range strings.SplitSeq(arguments, ",") {
			if role, reference, ok := strings.Cut(argument, ":"); ok && knpCases[role] != "" {
				predicate.AddLink(sdk.Link{Role: role, Range: tokens[find(reference)]})
			}
		}
	}
	return found
}
