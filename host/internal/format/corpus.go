package format

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func stringAttributes(names ...string) []sdk.Attribute {
	attributes := make([]sdk.Attribute, len(names))
	for i, name := range names {
		attributes[i].Name = name
	}
	return attributes
}

var (
	sentenceSpec  = sdk.LayerSpec{Name: "sentences"}
	jumanSpec     = sdk.LayerSpec{Name: "tokens", Standard: "juman", Attributes: stringAttributes(mecabFeatures[:]...)}
	phraseSpec    = sdk.LayerSpec{Name: "phrases", Attributes: stringAttributes("relation"), Roles: []string{"head"}}
	predicateSpec = sdk.LayerSpec{Name: "predicates", Roles: []string{"ga", "wo", "ni"}}
)

var findingSpec = sdk.LayerSpec{Name: "findings", Attributes: stringAttributes("certainty")}

// escapePercent writes %, white space, control characters and the reserved ones as in a URL.
func escapePercent(text, reserved string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r != '%' && !awkward(r) && !strings.ContainsRune(reserved, r) {
			escaped.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}

// unescapePercent leaves alone a text that escapePercent cannot have made.
func unescapePercent(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

// awkward reports whether a character may end a field or a line for some program, or get lost.
func awkward(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }

// A draft is a document whose text is still growing.
type draft struct {
	sdk.Document
	text strings.Builder
}

// add appends to the text, and returns where the addition lies.
func (d *draft) add(text string) sdk.Range {
	start := d.text.Len()
	d.text.WriteString(text)
	return sdk.Range{Start: start, End: d.text.Len()}
}

// document ends the draft.
func (d *draft) document() (*sdk.Document, error) {
	if d.text.Len() > MaxDocumentBytes {
		return nil, ErrTooLong
	}
	done := &sdk.Document{ID: d.ID, Text: d.text.String(), Meta: d.Meta, Error: d.Error}
	for _, l := range d.Layers() {
		done.SetLayer(l)
		if err := l.Validate(); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// A corpusParser builds one document from the lines of a format that has a word on each.
type corpusParser interface {
	// line takes a line. After an error it is given no more.
	line(line string, number int) error
	// finish returns the document, or an error and its line, which is 0 for the last one.
	finish() (d *sdk.Document, line int, err error)
}

// A lineRole is what a line says about where documents start and end.
type lineRole struct {
	starts  bool   // the line belongs to a new document, if the last one has begun
	ends    bool   // the line is its document's last
	skipped bool   // the line alone makes no document
	id      string // the document's id, if the line gives it
}

// eachBlock decodes a format whose documents are runs of lines. A malformed document fails alone.
func eachBlock(lines *lineReader, classify func(line string) lineRole, newParser func() corpusParser) decoder {
	var held string
	var heldRole lineRole
	count := 0
	return func() (*sdk.Document, error) {
		parser, size, id := newParser(), 0, ""
		var fault error
		for {
			line, role := held, heldRole
			if held = ""; line == "" {
				var err error
				if line, err = lines.next(); errors.Is(err, io.EOF) && size > 0 {
					break
				} else if err != nil {
					return nil, err
				}
				line = strings.TrimPrefix(line, "\uFEFF")
				if role = classify(line); role.starts && size > 0 {
					held, heldRole = line, role
					break
				}
			}
			if role.skipped && size == 0 {
				continue
			}
			if id == "" {
				id = role.id
			}
			if size += len(line) + 1; lines.source.tooMuchMarkup(size) {
				return nil, lines.errorHere(ErrTooLong)
			}
			if fault == nil {
				if fault = parser.line(line, lines.number); fault != nil {
					fault = lines.errorHere(fault)
				}
			}
			if role.ends {
				break
			}
		}
		if count++; id == "" {
			id = lines.source.id(count)
		}
		if fault != nil {
			return failed(id, fault), nil
		}
		d, line, err := parser.finish()
		if err != nil {
			if line == 0 {
				line = lines.number - min(len(held), 1)
			}
			return failed(id, lines.source.errorAt(line, err)), nil
		}
		d.ID = id
		return d, nil
	}
}

// copySpans gives d a new layer with these spans, which are from a layer of that spec.
func copySpans(d *sdk.Document, spec sdk.LayerSpec, spans []sdk.Span) {
	l := d.NewLayer(spec)
	for _, from := range spans {
		to := l.Add(from.Start, from.End)
		for _, a := range spec.Attributes {
			switch n, ok := from.Number(a.Name); {
			case a.Type == sdk.String:
				to.SetString(a.Name, from.String(a.Name))
			case a.Type == sdk.List:
				to.SetList(a.Name, from.List(a.Name))
			case ok:
				to.SetNumber(a.Name, n)
			}
		}
		for _, link := range from.Links() {
			to.AddLink(link)
		}
	}
}
