// Package marked reads training text whose spans are marked in brackets, one document a line:
//
//	// Lines that start with @ declare the marks.
//	@layer [] findings certainty=positive
//	@layer {} drugs status=given
//	@code n certainty=negative
//	[頭痛]あり、[嘔気|n]なし。{ロキソニン|status=stopped reaction>1}は[胃痛|#1]のため中止。
//
// @layer gives a pair of brackets to a layer, with the attributes that its spans have unless they say otherwise.
// @code gives a short name to attributes. After a span's words and a bar come, with spaces between them: codes,
// attribute=value, #NAME to name the span, and role>NAME to link it to a named span of the same line.
// \n is a line break, and a backslash makes any other character plain text. Spans do not nest.
package marked

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Parser holds the declarations of the lines that it has read. Its zero value is ready for a file's first line.
type Parser struct {
	layers []layer
	codes  map[string][]string
}

type layer struct {
	name        string
	open, close rune
	defaults    []string
}

// Parse returns the documents of a whole file. An error gives the line and quotes none of the text.
func Parse(file string) ([]*sdk.Document, error) {
	var p Parser
	var docs []*sdk.Document
	for i, line := range strings.Split(file, "\n") {
		doc, err := p.Line(strings.TrimSuffix(line, "\r"))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}

// Line returns the document of a line, with every declared layer, or nil for a comment, a declaration or a blank line.
func (p *Parser) Line(line string) (*sdk.Document, error) {
	switch {
	case strings.TrimSpace(line) == "" || strings.HasPrefix(line, "//"):
		return nil, nil
	case strings.HasPrefix(line, "@"):
		return nil, p.declare(strings.Fields(line))
	case len(p.layers) == 0:
		return nil, errors.New("no layer is declared; start the file with a line such as `@layer [] entities`")
	}
	text, marks, err := p.scan(line)
	if err != nil {
		return nil, err
	}
	return p.document(text, marks)
}

func (p *Parser) declare(fields []string) error {
	isSetting := func(field string) bool { return strings.Index(field, "=") > 0 }
	areSettings := func(fields []string) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return !isSetting(field) })
	}
	switch {
	case fields[0] == "@layer" && len(fields) >= 3 && utf8.RuneCountInString(fields[1]) == 2 && areSettings(fields[3:]):
		brackets := []rune(fields[1])
		p.layers = append(p.layers, layer{name: fields[2], open: brackets[0], close: brackets[1], defaults: fields[3:]})
		return sdk.LayerSpec{Name: fields[2]}.Validate()
	case fields[0] == "@code" && len(fields) >= 3 && areSettings(fields[2:]):
		if p.codes == nil {
			p.codes = map[string][]string{}
		}
		p.codes[fields[1]] = fields[2:]
		return nil
	}
	return errors.New("a declaration is `@layer BRACKETS NAME ATTRIBUTE=VALUE...` or `@code NAME ATTRIBUTE=VALUE...`; start a text with \\@")
}

// A mark is a span as it is written.
type mark struct {
	sdk.Range
	layer *layer
	items []string
}

// scan separates a line's text from its marks.
func (p *Parser) scan(line string) (string, []mark, error) {
	var text strings.Builder
	var marks []mark
	var open *mark
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		line = line[size:]
		opens := slices.IndexFunc(p.layers, func(l layer) bool { return l.open == r })
		switch {
		case r == '\\' && line != "":
			r, size = utf8.DecodeRuneInString(line)
			if line = line[size:]; r == 'n' {
				r = '\n'
			}
			text.WriteRune(r)
		case open != nil && r == '|':
			end := strings.IndexRune(line, open.layer.close)
			if end < 0 {
				return "", nil, fmt.Errorf("span %d is not closed", len(marks)+1)
			}
			open.items, line = strings.Fields(line[:end]), line[end:]
		case open != nil && r == open.layer.close:
			if open.End = text.Len(); open.End == open.Start {
				return "", nil, fmt.Errorf("span %d has no words", len(marks)+1)
			}
			marks, open = append(marks, *open), nil
		case open == nil && opens >= 0:
			open = &mark{Range: sdk.Range{Start: text.Len()}, layer: &p.layers[opens]}
		case opens >= 0 || slices.ContainsFunc(p.layers, func(l layer) bool { return l.close == r }):
			return "", nil, fmt.Errorf("a bracket is out of place at span %d; put a backslash before one that is text", len(marks)+1)
		default:
			text.WriteRune(r)
		}
	}
	if open != nil {
		return "", nil, fmt.Errorf("span %d is not closed", len(marks)+1)
	}
	return text.String(), marks, nil
}

func (p *Parser) document(text string, marks []mark) (*sdk.Document, error) {
	doc := &sdk.Document{Text: text}
	for _, l := range p.layers {
		doc.NewLayer(sdk.LayerSpec{Name: l.name})
	}
	named := map[string]sdk.Range{}
	for _, m := range marks {
		for _, item := range m.items {
			if name, ok := strings.CutPrefix(item, "#"); ok {
				named[name] = m.Range
			}
		}
	}
	for i, m := range marks {
		span := doc.Layer(m.layer.name).Add(m.Start, m.End)
		for _, item := range slices.Concat(m.layer.defaults, m.items) {
			if err := p.apply(item, span, named); err != nil {
				return nil, fmt.Errorf("span %d %w", i+1, err)
			}
		}
	}
	return doc, nil
}

func (p *Parser) apply(item string, span sdk.Span, named map[string]sdk.Range) error {
	if role, name, ok := strings.Cut(item, ">"); ok && !strings.Contains(role, "=") {
		target, ok := named[name]
		if !ok {
			return errors.New("links to a name that no span of its line has")
		}
		span.AddLink(sdk.Link{Role: role, Range: target})
		return nil
	}
	settings, isCode := p.codes[item]
	switch {
	case strings.Index(item, "=") > 0:
		settings = []string{item}
	case !isCode && !strings.HasPrefix(item, "#"):
		return errors.New("has a code that no @code line declares")
	}
	for _, setting := range settings {
		attribute, value, _ := strings.Cut(setting, "=")
		span.SetString(attribute, value)
	}
	return nil
}
