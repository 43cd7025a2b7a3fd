package jsonl

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// An Encoder holds the scratch space of Append.
type Encoder struct {
	unit    offset.Unit
	offsets offset.Table
	Columns []Column
	keys    []byte
	// out, if not nil, takes a long document piece by piece.
	out *stream.Output
}

// Column is one attribute of a layer, ready to be written.
type Column struct {
	key     []byte // with its comma and colon
	kind    sdk.Type
	strings []string
	// With rows, the string of span i is strings[rows[i]*stride], in a table that the layer shares.
	rows    []uint32
	stride  int
	numbers []float64
	lists   [][]string
}

var jsonEncoders = sync.Pool{New: func() any { return new(Encoder) }}

// Append appends d as one JSON object, with no line end. Its layers must be valid.
func Append(dst []byte, d *sdk.Document) []byte { return AppendIn(dst, d, offset.CodePoints) }

// AppendIn is like Append, with offsets in any unit.
func AppendIn(dst []byte, d *sdk.Document, unit offset.Unit) []byte {
	e := jsonEncoders.Get().(*Encoder)
	defer jsonEncoders.Put(e)
	e.unit = unit
	return e.document(dst, d)
}

// Write writes JSON Lines.
func Write(out *stream.Output) (stream.Encoder, error) {
	e := Encoder{unit: out.Offsets, out: out}
	return stream.Encoder{Encode: func(d *sdk.Document) error {
		out.Buffer = append(e.document(out.Buffer, d), '\n')
		return nil
	}}, nil
}

func (e *Encoder) document(dst []byte, d *sdk.Document) []byte {
	dst = AppendJSONString(append(dst, `{"id":`...), d.ID)
	if d.Text != "" || d.Error == "" {
		dst = AppendJSONString(append(dst, `,"text":`...), d.Text)
	}
	dst = appendMeta(dst, d)
	if d.Error != "" {
		dst = AppendJSONString(append(dst, `,"error":`...), d.Error)
	}
	e.offsets = e.offsets[:0]
	for _, l := range d.Layers() {
		if l.Len() > 0 && len(e.offsets) == 0 {
			e.offsets = e.offsets.In(e.unit, d.Text)
		}
		dst = e.layer(dst, d.Text, l)
	}
	return append(dst, '}')
}

func appendMeta(dst []byte, d *sdk.Document) []byte {
	outside := func(f sdk.Field) bool {
		_, ok := f.Value.(TopLevel)
		return ok && d.Layer(f.Name) == nil
	}
	opened := false
	for _, f := range d.Meta {
		if outside(f) {
			continue
		}
		if dst = append(dst, ','); !opened {
			dst, opened = append(dst, `"meta":{`...), true
		}
		dst = AppendField(dst, f)
	}
	if opened {
		dst = append(dst, '}')
	}
	for _, f := range d.Meta {
		if outside(f) {
			dst = AppendField(append(dst, ','), f)
		}
	}
	return dst
}

// AppendField appends a meta field as a member of an object.
func AppendField(dst []byte, f sdk.Field) []byte {
	dst = append(AppendJSONString(dst, f.Name), ':')
	switch v := f.Value.(type) {
	case string:
		return AppendJSONString(dst, v)
	case Date:
		return AppendJSONString(dst, string(v))
	case json.RawMessage:
		return append(dst, v...)
	}
	buffer := bytes.NewBuffer(dst)
	e := json.NewEncoder(buffer)
	e.SetEscapeHTML(false)
	if e.Encode(f.Value) != nil {
		return append(dst, "null"...)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

func (e *Encoder) layer(dst []byte, text string, l *sdk.Layer) []byte {
	spec := l.Spec()
	dst = append(AppendJSONString(append(dst, ','), spec.Name), ":["...)
	if l.Len() == 0 {
		return append(dst, ']')
	}
	e.TakeColumns(l)
	// These two would only spell out the whole text again.
	quoted := spec.Name != "sentences" && spec.Name != "phrases"
	appendRange := func(dst []byte, r sdk.Range) []byte {
		dst = strconv.AppendUint(append(dst, `"start":`...), uint64(e.offsets[r.Start]), 10)
		dst = strconv.AppendUint(append(dst, `,"end":`...), uint64(e.offsets[r.End]), 10)
		if quoted {
			dst = AppendJSONString(append(dst, `,"text":`...), text[r.Start:r.End])
		}
		return dst
	}
	for i, r := range l.Ranges() {
		if e.out != nil && len(dst) >= stream.BufferBytes {
			e.out.Buffer = dst
			e.out.Spill()
			dst = e.out.Buffer
		}
		dst = appendRange(append(dst, '{'), r)
		for c := range e.Columns {
			dst = e.Columns[c].Append(dst, i)
		}
		if links := l.At(i).Links(); len(links) > 0 {
			dst = append(dst, `,"links":[`...)
			for _, link := range links {
				dst = AppendJSONString(append(dst, `{"role":`...), link.Role)
				dst = appendRange(append(dst, ','), link.Range)
				if link.Scored {
					dst = AppendNumber(append(dst, `,"score":`...), link.Score)
				}
				dst = append(dst, "},"...)
			}
			dst[len(dst)-1] = ']'
		}
		dst = append(dst, "},"...)
	}
	dst[len(dst)-1] = ']'
	return dst
}

// TakeColumns fills Columns with the attributes of l.
func (e *Encoder) TakeColumns(l *sdk.Layer) {
	e.Columns, e.keys = e.Columns[:0], e.keys[:0]
	table, rows := l.Table()
	for i, a := range l.Spec().Attributes {
		start := len(e.keys)
		e.keys = append(AppendJSONString(append(e.keys, ','), a.Name), ':')
		c := Column{key: e.keys[start:], kind: a.Type}
		switch {
		case table != nil && len(rows) > 0:
			c.strings, c.rows, c.stride = table.Cells[i:], rows, len(table.Attributes)
		case a.Type == sdk.String:
			c.strings = l.Strings(a.Name)
		case a.Type == sdk.List:
			c.lists = l.Lists(a.Name)
		default:
			c.numbers = l.Numbers(a.Name)
		}
		e.Columns = append(e.Columns, c)
	}
}

// Append appends a comma and the attribute of span i, unless it is absent.
func (c *Column) Append(dst []byte, i int) []byte {
	if with, ok := c.AppendValue(append(dst, c.key...), i); ok {
		return with
	}
	return dst
}

// AppendValue appends the value that span i has, and reports whether it has one.
func (c *Column) AppendValue(dst []byte, i int) (_ []byte, ok bool) {
	switch {
	case c.kind == sdk.String:
		if c.rows != nil {
			i = int(c.rows[i]) * c.stride
		}
		if c.strings[i] != "" {
			return AppendJSONString(dst, c.strings[i]), true
		}
	case c.kind == sdk.List:
		if c.lists[i] != nil {
			dst = append(dst, '[')
			for j, item := range c.lists[i] {
				if j > 0 {
					dst = append(dst, ',')
				}
				dst = AppendJSONString(dst, item)
			}
			return append(dst, ']'), true
		}
	case math.IsNaN(c.numbers[i]):
	case c.kind == sdk.Bool:
		return strconv.AppendBool(dst, c.numbers[i] != 0), true
	default:
		return AppendNumber(dst, c.numbers[i]), true
	}
	return dst, false
}

// AppendNumber appends a finite number as JSON spells it.
func AppendNumber(dst []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, 64)
}

// jsonSuspects are the bytes that may start a character that needs an escape.
var jsonSuspects = func() (suspects [256]bool) {
	for b := range 0x20 {
		suspects[b] = true
	}
	suspects['"'], suspects['\\'], suspects[0xC2], suspects[0xE2] = true, true, true, true
	return suspects
}()

// AppendJSONString also escapes U+0085, U+2028 and U+2029, at which some programs split lines.
func AppendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	copied := 0
	for i := range len(s) {
		b := s[i]
		if !jsonSuspects[b] {
			continue
		}
		escape, size := "", 1
		switch rest := s[i:min(i+3, len(s))]; {
		case b == '"':
			escape = `\"`
		case b == '\\':
			escape = `\\`
		case b == '\n':
			escape = `\n`
		case b == '\r':
			escape = `\r`
		case b == '\t':
			escape = `\t`
		case b < 0x20:
			escape = `\u00` + strconv.FormatUint(0x100+uint64(b), 16)[1:]
		case b == 0xC2 && len(rest) > 1 && rest[1] == 0x85:
			escape, size = `\u0085`, 2
		case rest == "\u2028":
			escape, size = `\u2028`, 3
		case rest == "\u2029":
			escape, size = `\u2029`, 3
		default:
			continue
		}
		dst = append(append(dst, s[copied:i]...), escape...)
		copied = i + size
	}
	return append(append(dst, s[copied:]...), '"')
}
