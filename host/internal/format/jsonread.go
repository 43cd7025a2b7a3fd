package format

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

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// maxNames bounds a document's layers, and a layer's attributes and roles, each of which costs a column or a search.
const maxNames = 256

func readJSONL(s *source) (decoder, error) {
	if extension(s.path) == ".json" && s.in.options.From == "" {
		return readJSONFile(s)
	}
	lines, err := s.lines()
	// Escapes make a line a few times as long as its text. Only spans make it longer still.
	lines.tooLong = func(line []byte) bool {
		return s.tooMuchMarkup(len(line)) ||
			len(line) > 4*MaxDocumentBytes && !bytes.Contains(line[len(line)-2*MaxDocumentBytes:], []byte(`"start"`))
	}
	return eachLine(lines, func(line string) (*sdk.Document, error) {
		// Joining files leaves their byte order marks at the start of lines.
		if line = strings.TrimPrefix(line, "\uFEFF"); blank(line) {
			return nil, nil
		}
		return parseJSON(line)
	}), err
}

// ParseJSON reads one JSON document, whose ID is "" if it has none. With an error, which
// never quotes the text, comes as much of the document as could be read, or nil.
func ParseJSON(data []byte) (*sdk.Document, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the JSON is not valid UTF-8")
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return nil, syntaxError(data)
	}
	return parseDocument(jsonValue(compact.String()))
}

func parseJSON(line string) (*sdk.Document, error) {
	if !json.Valid([]byte(line)) {
		return nil, fmt.Errorf("%w; JSON Lines has one whole object on each line", syntaxError([]byte(line)))
	}
	return parseDocument(jsonValue(strings.Trim(line, jsonSpace)))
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
	value jsonValue
}

func parseDocument(object jsonValue) (*sdk.Document, error) {
	if !object.isObject() {
		return nil, errors.New(`a document must be a JSON object, such as {"text": "..."}`)
	}
	d := new(sdk.Document)
	var layers []jsonMember
	var fault error
	hasText := false
	for key, value := range object.members() {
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
		case key == "meta" && !value.isObject():
			err = errors.New("must be an object")
		case key == "meta":
			for name, field := range value.members() {
				d.Meta = append(d.Meta, sdk.Field{Name: name, Value: metaValue(field)})
			}
		case isLayer(value):
			layers = append(layers, jsonMember{key, value})
		default:
			d.Meta = append(d.Meta, sdk.Field{Name: key, Value: topLevel{json.RawMessage(value)}})
		}
		if err != nil && fault == nil {
			fault = fmt.Errorf("%q %w", key, err)
		}
	}
	switch {
	case len(d.Text) > MaxDocumentBytes:
		return &sdk.Document{ID: strings.Clone(d.ID)}, ErrTooLong
	case fault != nil:
		return d, fault
	case !hasText && d.Error == "":
		return d, errors.New(`the document has no "text"; put the text to analyse under that key`)
	}
	return d, parseLayers(d, layers)
}

func metaValue(v jsonValue) any {
	if v.isString() {
		return v.unquote()
	}
	return json.RawMessage(v)
}

// isLayer tells a layer from any other array that a user's documents carry.
func isLayer(v jsonValue) bool {
	if !v.isArray() {
		return false
	}
	first, _ := cutJSON(string(v[1:]))
	if first != "" && first.isObject() {
		for key := range first.members() {
			if key == "start" || key == "end" {
				return true
			}
		}
	}
	return first == ""
}

func parseLayers(d *sdk.Document, layers []jsonMember) error {
	if len(layers) == 0 {
		return nil
	}
	if len(layers) > maxNames {
		return fmt.Errorf("the document has over %d layers", maxNames)
	}
	offsets := newByteOffsets(d.Text)
	for _, m := range layers {
		l := d.NewLayer(sdk.LayerSpec{Name: m.key})
		if err := parseLayer(l, m.value, offsets); err != nil {
			d.RemoveLayer(m.key)
			return err
		}
	}
	return nil
}

func parseLayer(l *sdk.Layer, spans jsonValue, offsets byteOffsets) error {
	var members []jsonMember
	for object := range spans.items() {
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
func parseRange(object jsonValue, offsets byteOffsets, rest *[]jsonMember) (sdk.Range, error) {
	errShape := errors.New(`it must be an object with whole numbers as "start" and "end"`)
	if !object.isObject() {
		return sdk.Range{}, errShape
	}
	start, end := math.NaN(), math.NaN()
	*rest = (*rest)[:0]
	for key, value := range object.members() {
		switch {
		case key == "text" || value == "null":
		case key == "start":
			start = value.number()
		case key == "end":
			end = value.number()
		default:
			*rest = append(*rest, jsonMember{key, value})
		}
	}
	if start != math.Trunc(start) || end != math.Trunc(end) || max(math.Abs(start), math.Abs(end)) > math.MaxInt32 {
		return sdk.Range{}, errShape
	}
	return offsets.bytes(int(start), int(end))
}

// number returns NaN for anything but a finite number.
func (v jsonValue) number() float64 {
	n, err := strconv.ParseFloat(string(v), 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

func fillSpan(l *sdk.Layer, span sdk.Span, members []jsonMember, offsets byteOffsets) error {
	for _, m := range members {
		var err error
		if m.key == "links" {
			err = parseLinks(l, span, m.value, offsets)
		} else {
			err = setAttribute(l, span, m.key, m.value)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", m.key, err)
		}
	}
	return nil
}

var errAttributeType = errors.New("an attribute must be a string, a number, true or false, or a list of strings")

func setAttribute(l *sdk.Layer, span sdk.Span, name string, v jsonValue) error {
	var kind sdk.Type
	switch {
	case v.isString():
		kind = sdk.String
	case v.isArray():
		kind = sdk.List
	case v == "true" || v == "false":
		kind = sdk.Bool
	case !math.IsNaN(v.number()):
		kind = sdk.Number
	default:
		return errAttributeType
	}
	if a, ok := l.Spec().Attribute(name); ok && a.Type != kind {
		return fmt.Errorf("it is a %s here, but a %s in an earlier span", kind, a.Type)
	} else if !ok && len(l.Spec().Attributes) == maxNames {
		return fmt.Errorf("the layer has over %d attributes", maxNames)
	}
	switch kind {
	case sdk.String:
		span.SetString(name, v.unquote())
	case sdk.Bool:
		span.SetBool(name, v == "true")
	case sdk.Number:
		span.SetNumber(name, v.number())
	case sdk.List:
		list := []string{}
		for item := range v.items() {
			if !item.isString() {
				return errAttributeType
			}
			list = append(list, item.unquote())
		}
		span.SetList(name, list)
	}
	return nil
}

func parseLinks(l *sdk.Layer, span sdk.Span, links jsonValue, offsets byteOffsets) error {
	if !links.isArray() {
		return errors.New("it must be a list")
	}
	var members []jsonMember
	for object := range links.items() {
		r, err := parseRange(object, offsets, &members)
		if err != nil {
			return err
		}
		link := sdk.Link{Range: r}
		for _, m := range members {
			switch {
			case m.key == "role" && m.value.isString():
				link.Role = m.value.unquote()
			case m.key == "score" && !math.IsNaN(m.value.number()):
				link.Score, link.Scored = m.value.number(), true
			default:
				return fmt.Errorf(`a link holds only "role" (a string), "start", "end", "text" and "score" (a number), so its %q does not fit`, m.key)
			}
		}
		if link.Role == "" {
			return errors.New(`a link has no "role"`)
		}
		if span.AddLink(link); len(l.Spec().Roles) > maxNames {
			return fmt.Errorf("the layer has over %d roles", maxNames)
		}
	}
	return nil
}
