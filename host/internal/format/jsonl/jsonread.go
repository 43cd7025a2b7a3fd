// Package jsonl reads and writes kaiseki's own JSON documents.
package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// MaxNames bounds a document's layers, and a layer's attributes and roles, each of which costs a column or a search.
const MaxNames = 256

// Read reads JSON Lines.
func Read(s *stream.Source) (stream.Decoder, error) {
	if stream.Extension(s.Path) == ".json" && s.In.Options.From == "" {
		return readJSONFile(s)
	}
	lines, err := s.Lines()
	lines.TooLong = func(line []byte) bool { return s.TooMuchMarkup(len(line)) }
	return stream.EachLine(lines, func(line string) (*sdk.Document, error) {
		// Joining files leaves their byte order marks at the start of lines.
		if line = strings.TrimPrefix(line, "\uFEFF"); stream.Blank(line) {
			return nil, nil
		}
		return parseJSON(line, s.In.Options.Offsets)
	}), err
}

// Parse reads one JSON document, whose ID is "" if it has none. With an error, which
// never quotes the text, comes as much of the document as could be read, or nil.
func Parse(data []byte) (*sdk.Document, error) { return ParseIn(data, offset.CodePoints) }

// ParseIn is like Parse, for offsets in any unit.
func ParseIn(data []byte, unit offset.Unit) (*sdk.Document, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the JSON is not valid UTF-8")
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return nil, syntaxError(data)
	}
	return parseDocument(Value(compact.String()), unit)
}

func parseJSON(line string, unit offset.Unit) (*sdk.Document, error) {
	if !json.Valid([]byte(line)) {
		return nil, fmt.Errorf("%w; JSON Lines has one whole object on each line", syntaxError([]byte(line)))
	}
	return parseDocument(Value(strings.Trim(line, Space)), unit)
}

// syntaxError says where data breaks. The library's own message would quote it.
func syntaxError(data []byte) error {
	at := len(data)
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		at = min(int(broken.Offset), at)
	}
	return fmt.Errorf("broken JSON at character %d", utf8.RuneCount(data[:at]))
}

type jsonMember struct {
	key   string
	value Value
}

func parseDocument(object Value, unit offset.Unit) (*sdk.Document, error) {
	if !object.IsObject() {
		return nil, errors.New(`a document must be a JSON object, such as {"text": "..."}`)
	}
	d := new(sdk.Document)
	var layers []jsonMember
	var fault error
	hasText := false
	for key, value := range object.Members() {
		var err error
		switch {
		case value == "null" && slices.Contains([]string{"id", "text", "error", "meta"}, key):
		case key == "id" && value.isNumber():
			d.ID = string(value)
		case key == "id":
			d.ID, err = value.text()
		case key == "text" && hasText:
			err = errors.New("is given twice")
		case key == "text":
			d.Text, err = value.text()
			hasText = true
		case key == "error":
			d.Error, err = value.text()
		case key == "meta" && !value.IsObject():
			err = errors.New("must be an object")
		case key == "meta":
			for name, field := range value.Members() {
				d.Meta = append(d.Meta, sdk.Field{Name: name, Value: MetaValue(field)})
			}
		case isLayer(value):
			layers = append(layers, jsonMember{key, value})
		default:
			d.Meta = append(d.Meta, sdk.Field{Name: key, Value: TopLevel{json.RawMessage(value)}})
		}
		if err != nil && fault == nil {
			fault = fmt.Errorf("%q %w", key, err)
		}
	}
	switch {
	case len(d.Text) > sdk.MaxDocumentBytes:
		return &sdk.Document{ID: strings.Clone(d.ID)}, stream.ErrTooLong
	case fault != nil:
		return d, fault
	case !hasText && d.Error == "":
		return d, errors.New(`the document has no "text"; put the text to analyse under that key`)
	}
	return d, parseLayers(d, layers, unit)
}

// isLayer tells a layer from any other array that a user's documents carry.
func isLayer(v Value) bool {
	if !v.isArray() {
		return false
	}
	for _, first := range v.Members() {
		for key := range first.Members() {
			if key == "start" || key == "end" {
				return true
			}
		}
		return false
	}
	return true
}

func parseLayers(d *sdk.Document, layers []jsonMember, unit offset.Unit) error {
	if len(layers) == 0 {
		return nil
	}
	if len(layers) > MaxNames {
		return fmt.Errorf("the document has over %d layers", MaxNames)
	}
	offsets := offset.NewBytesIn(unit, d.Text)
	for _, m := range layers {
		l := d.NewLayer(sdk.LayerSpec{Name: m.key})
		if err := parseLayer(l, m.value, offsets); err != nil {
			d.RemoveLayer(m.key)
			return err
		}
	}
	return nil
}

func parseLayer(l *sdk.Layer, spans Value, offsets offset.Bytes) error {
	var members []jsonMember
	for _, object := range spans.Members() {
		index := l.Len()
		r, err := parseRange(object, offsets, &members)
		if err == nil {
			err = fillSpan(l, l.Add(r.Start, r.End), members, offsets)
		}
		if err != nil {
			return fmt.Errorf("span %d of layer %q: %w", index, l.Spec().Name, err)
		}
	}
	return l.Spec().Validate()
}

// parseRange reads the offsets of a span or link, and leaves its other members in rest.
func parseRange(object Value, offsets offset.Bytes, rest *[]jsonMember) (sdk.Range, error) {
	errShape := errors.New(`it must be an object with whole numbers as "start" and "end"`)
	if !object.IsObject() {
		return sdk.Range{}, errShape
	}
	start, end := math.NaN(), math.NaN()
	*rest = (*rest)[:0]
	for key, value := range object.Members() {
		switch {
		case key == "text" || value == "null":
		case key == "start":
			start = value.Number()
		case key == "end":
			end = value.Number()
		default:
			*rest = append(*rest, jsonMember{key, value})
		}
	}
	if start != math.Trunc(start) || end != math.Trunc(end) || max(math.Abs(start), math.Abs(end)) > math.MaxInt32 {
		return sdk.Range{}, errShape
	}
	return offsets.Bytes(int(start), int(end))
}

// Number returns NaN for anything but a finite number.
func (v Value) Number() float64 {
	n, err := strconv.ParseFloat(string(v), 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

func fillSpan(l *sdk.Layer, span sdk.Span, members []jsonMember, offsets offset.Bytes) error {
	for _, m := range members {
		var err error
		if m.key == "links" {
			err = parseLinks(l, span, m.value, offsets)
		} else {
			err = SetAttribute(l, span, m.key, m.value)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", m.key, err)
		}
	}
	return nil
}

var errAttributeType = errors.New("an attribute must be a string, a number, true or false, or a list of strings")

// SetAttribute gives a span of l an attribute of v's type.
func SetAttribute(l *sdk.Layer, span sdk.Span, name string, v Value) error {
	var kind sdk.Type
	switch {
	case v.isString():
		kind = sdk.String
	case v.isArray():
		kind = sdk.List
	case v == "true" || v == "false":
		kind = sdk.Bool
	case !math.IsNaN(v.Number()):
		kind = sdk.Number
	default:
		return errAttributeType
	}
	if a, ok := l.Spec().Attribute(name); ok && a.Type != kind {
		return fmt.Errorf("it is a %s here, but a %s in an earlier span", kind, a.Type)
	} else if !ok && len(l.Spec().Attributes) == MaxNames {
		return fmt.Errorf("the layer has over %d attributes", MaxNames)
	}
	switch kind {
	case sdk.String:
		span.SetString(name, v.Unquote())
	case sdk.Bool:
		span.SetBool(name, v == "true")
	case sdk.Number:
		span.SetNumber(name, v.Number())
	case sdk.List:
		list := []string{}
		for _, item := range v.Members() {
			if !item.isString() {
				return errAttributeType
			}
			list = append(list, item.Unquote())
		}
		span.SetList(name, list)
	}
	return nil
}

func parseLinks(l *sdk.Layer, span sdk.Span, links Value, offsets offset.Bytes) error {
	if !links.isArray() {
		return errors.New("it must be a list")
	}
	var members []jsonMember
	for _, object := range links.Members() {
		r, err := parseRange(object, offsets, &members)
		if err != nil {
			return err
		}
		link := sdk.Link{Range: r}
		for _, m := range members {
			switch {
			case m.key == "role" && m.value.isString():
				link.Role = m.value.Unquote()
			case m.key == "score" && !math.IsNaN(m.value.Number()):
				link.Score, link.Scored = m.value.Number(), true
			default:
				return fmt.Errorf(`a link holds only "role" (a string), "start", "end", "text" and "score" (a number), so its %q does not fit`, m.key)
			}
		}
		if link.Role == "" {
			return errors.New(`a link has no "role"`)
		}
		if span.AddLink(link); len(l.Spec().Roles) > MaxNames {
			return fmt.Errorf("the layer has over %d roles", MaxNames)
		}
	}
	return nil
}
