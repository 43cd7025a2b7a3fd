package markup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// bratTarget is the type of an entity that is only there for a relation to point at.
const bratTarget = "LinkTarget"

// bratFinding is the type under which findings are written.
const bratFinding = "Disease"

// bratFindings are the entity types that make findings, in lower case, each with the certainty that it implies.
var bratFindings = map[string]string{
	"disease": "", "symptom": "", "finding": "", "findings": "", "d": "", "病名": "", "疾患": "", "症状": "", "所見": "",
	"p": "positive", "n": "negative",
}

// bratStructure are the types under which kaiseki writes layers whose spans are no entities.
var bratStructure = []string{"sentences", "tokens", "gaps", "phrases", "predicates", "findings", "drugs", "measurements", bratTarget}

// bratLayer returns the layer that a type of entity makes, apart from "entities".
func bratLayer(kind string) string {
	if _, ok := bratFindings[strings.ToLower(kind)]; ok {
		return "findings"
	}
	return kind
}

type bratLine struct {
	number int
	id     string
	fields []string // the type and what follows it
	text   string
}

type bratEntity struct {
	sdk.Span
	layer *sdk.Layer // nil for a bratTarget
}

type bratParser struct {
	source   *stream.Source
	document *sdk.Document
	offsets  offset.Bytes
	// shift is 1 where offsets count a byte order mark that the text has lost.
	shift int
	// labelled makes the layer "entities", with the types as labels, in place of a layer for each type.
	labelled bool
	entities map[string]bratEntity
	// links says where each relation went, for its score.
	links map[string]func() *sdk.Link
	left  []int // the lines that could not be used
}

// parseBrat makes the document of a text, whose file had a byte order mark if it is marked.
func parseBrat(ann *stream.Source, text string, marked bool, lines []bratLine) (*sdk.Document, error) {
	// Entities come first, and notes last, as the others refer to them.
	slices.SortStableFunc(lines, func(a, b bratLine) int {
		order := func(l bratLine) int { return strings.IndexAny("#AMRT", (l.id + " ")[:1]) }
		return order(b) - order(a)
	})
	p := &bratParser{source: ann}
	if err := p.fit(text, marked, lines); err != nil {
		return nil, err
	}
	labelled := &bratParser{source: ann, shift: p.shift, labelled: true}
	if err := labelled.parse(p.document.Text, lines); err != nil {
		return nil, err
	}
	p.document.SetLayer(labelled.document.Layer("entities"))
	for _, line := range p.left {
		ann.In.Note("brat annotations left out (events, normalisations, equivalences, gaps inside an entity)", 1, ann.Place(line))
	}
	for _, l := range p.document.Layers() {
		if err := l.Spec().Validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", ann.Name, err)
		}
		sortLayer(p.document, l)
	}
	return p.document, nil
}

// fit parses the lines by the first way of counting offsets under which every entity has its words. brat counts a
// byte order mark, which an editor may have added since; and Git and editors turn LF into CRLF and leave the offsets.
func (p *bratParser) fit(text string, marked bool, lines []bratLine) (first error) {
	shifts := []int{0}
	if marked {
		shifts = []int{1, 0}
	}
	for _, text := range slices.Compact([]string{text, strings.ReplaceAll(text, "\r\n", "\n")}) {
		for _, p.shift = range shifts {
			err := p.parse(text, lines)
			if err == nil {
				return nil
			}
			first = cmp.Or(first, err)
		}
	}
	return first
}

func (p *bratParser) parse(text string, lines []bratLine) error {
	p.document, p.offsets, p.left = &sdk.Document{Text: text}, offset.NewBytes(text), nil
	p.entities, p.links = map[string]bratEntity{}, map[string]func() *sdk.Link{}
	p.document.NewLayer(corpus.FindingSpec)
	p.document.NewLayer(corpus.EntitySpec)
	for _, line := range lines {
		var err error
		switch {
		case line.id == "" || len(line.fields) < 2 && line.id[0] != 'E' || !strings.Contains("TAMR#EN*", line.id[:1]):
			err = errors.New("this is no line of brat: it has an id such as T1, a tab, a type and its arguments")
		case line.id[0] == 'T':
			err = p.entity(line)
		case line.id[0] == 'A' || line.id[0] == 'M':
			err = p.attribute(line)
		case line.id[0] == 'R':
			err = p.relation(line)
		case line.id[0] == '#':
			err = p.note(line)
		default:
			p.left = append(p.left, line.number)
		}
		if err != nil {
			return p.source.ErrorAt(line.number, err)
		}
	}
	return nil
}

// extent returns the range from the first to the last of an entity's fragments, which may be listed in any order.
func (p *bratParser) extent(line bratLine) (sdk.Range, error) {
	text := p.document.Text
	var fragments []sdk.Range
	var parts []string
	for fragment := range strings.SplitSeq(strings.Join(line.fields[1:], " "), ";") {
		first, second, _ := strings.Cut(strings.TrimSpace(fragment), " ")
		start, err1 := strconv.Atoi(first)
		end, err2 := strconv.Atoi(second)
		if err1 != nil || err2 != nil || start < 0 {
			return sdk.Range{}, errors.New("the entity's start and end must be whole numbers")
		}
		r, err := p.offsets.Bytes(max(0, start-p.shift), end-p.shift)
		if err != nil {
			return r, fmt.Errorf("the entity is outside the text: %w", err)
		}
		fragments, parts = append(fragments, r), append(parts, text[r.Start:r.End])
	}
	trim := func(words string) string { return strings.TrimSpace(strings.TrimLeft(words, "\uFEFF")) }
	if trim(strings.Join(parts, " ")) != trim(line.text) {
		return sdk.Range{}, errors.New("the entity's words are not those at its offsets; the .txt file may have been edited since")
	}
	slices.SortFunc(fragments, func(a, b sdk.Range) int { return a.Start - b.Start })
	whole := fragments[0]
	for _, r := range fragments[1:] {
		if r.Start > whole.End && !stream.Blank(text[whole.End:r.Start]) {
			p.left = append(p.left, line.number)
		}
		whole.End = max(whole.End, r.End)
	}
	return whole, nil
}

func (p *bratParser) entity(line bratLine) error {
	whole, err := p.extent(line)
	if err != nil {
		return err
	}
	if _, ok := p.entities[line.id]; ok {
		return errors.New("another entity has the same id")
	}
	name := corpus.UnescapePercent(line.fields[0])
	certainty, isFinding := bratFindings[strings.ToLower(name)]
	switch {
	case name == bratTarget, p.labelled && slices.Contains(bratStructure, name):
		p.entities[line.id] = bratEntity{Span: sdk.Span{Range: whole}}
		return nil
	case p.labelled:
		l := p.document.Layer("entities")
		if p.entities[line.id] = (bratEntity{l.Add(whole.Start, whole.End), l}); name != l.Name() {
			p.entities[line.id].SetString("label", name)
		}
		return nil
	case isFinding:
		name = "findings"
	case p.document.Layer(name) != nil:
	case len(p.document.Layers()) == jsonl.MaxNames:
		return fmt.Errorf("there are over %d types of entity", jsonl.MaxNames)
	default:
		p.document.NewLayer(sdk.LayerSpec{Name: name})
	}
	l := p.document.Layer(name)
	p.entities[line.id] = bratEntity{l.Add(whole.Start, whole.End), l}
	if isFinding {
		p.entities[line.id].SetString("certainty", cmp.Or(certainty, "positive"))
	}
	return nil
}

// find returns the entity of that id. Without an error, its layer is nil if the line cannot be used.
func (p *bratParser) find(line bratLine, id string) (bratEntity, error) {
	e, ok := p.entities[id]
	if !ok && strings.HasPrefix(id, "T") {
		return e, errors.New("the line refers to an entity that the file lacks")
	}
	if e.layer == nil {
		p.left = append(p.left, line.number)
	}
	return e, nil
}

func (p *bratParser) attribute(line bratLine) error {
	e, err := p.find(line, line.fields[1])
	if e.layer == nil {
		return err
	}
	name, value := corpus.UnescapePercent(line.fields[0]), strings.Join(line.fields[2:], " ")
	if e.layer.Spec().Name == "findings" {
		switch strings.ToLower(name) {
		case "certainty":
			name = "certainty"
			if value, err = ParseCertainty(value); err != nil {
				return err
			}
		case "negation", "negated":
			if value == "" || strings.EqualFold(value, "true") {
				name, value = "certainty", "negative"
			}
		case "speculation":
			if value == "" || strings.EqualFold(value, "true") {
				name, value = "certainty", "suspected"
			}
		}
	}
	if p.labelled && strings.EqualFold(name, "state") {
		name = "state"
	}
	if value == "" {
		return jsonl.SetAttribute(e.layer, e.Span, name, "true")
	}
	return jsonl.SetAttribute(e.layer, e.Span, name, jsonl.Value(jsonl.AppendJSONString(nil, value)))
}

func (p *bratParser) relation(line bratLine) error {
	if len(line.fields) != 3 {
		return errors.New("a relation has a type and two arguments, as in: Related Arg1:T1 Arg2:T2")
	}
	_, fromID, _ := strings.Cut(line.fields[1], ":")
	_, toID, _ := strings.Cut(line.fields[2], ":")
	from, err := p.find(line, fromID)
	if from.layer == nil {
		return err
	}
	to, ok := p.entities[toID]
	if !ok {
		_, err := p.find(line, toID)
		return err
	}
	index := len(from.Links())
	from.AddLink(sdk.Link{Role: corpus.UnescapePercent(line.fields[0]), Range: to.Range})
	p.links[line.id] = func() *sdk.Link { return &from.Links()[index] }
	if len(from.layer.Spec().Roles) > jsonl.MaxNames {
		return fmt.Errorf("there are over %d types of relation", jsonl.MaxNames)
	}
	return nil
}

// note reads an annotator's note. In one that is a JSON object, kaiseki keeps what attributes cannot hold.
func (p *bratParser) note(line bratLine) error {
	object := jsonl.Value(strings.Trim(line.text, jsonl.Space))
	if !json.Valid([]byte(object)) || !object.IsObject() {
		object = jsonl.Value(append(jsonl.AppendJSONString([]byte(`{"note":`), line.text), '}'))
	}
	for name, value := range object.Members() {
		if link, ok := p.links[line.fields[1]]; ok && name == "score" && !math.IsNaN(value.Number()) {
			link().Score, link().Scored = value.Number(), true
			continue
		}
		e, err := p.find(line, line.fields[1])
		if e.layer != nil {
			err = jsonl.SetAttribute(e.layer, e.Span, name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sortLayer puts the spans of a layer of d in the order of the text. People add them in any order.
func sortLayer(d *sdk.Document, l *sdk.Layer) {
	spans := slices.Collect(l.All())
	slices.SortStableFunc(spans, func(a, b sdk.Span) int { return a.Start - b.Start })
	corpus.CopySpans(d, l.Spec(), spans)
}
