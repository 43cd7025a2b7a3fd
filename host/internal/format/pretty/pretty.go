// Package pretty writes documents for a terminal.
package pretty

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// maxPadding keeps one long cell from pushing a whole column off the screen.
const maxPadding = 40

const (
	bold      = "1"
	dim       = "2"
	red       = "31"
	cyan      = "36"
	underline = "4"
)

// labelColours are red, blue, yellow, magenta, green and cyan.
var labelColours = []string{red, "34", "33", "35", "32", cyan}

type prettyPrinter struct {
	*stream.Output
	colour  bool
	offsets offset.Table
}

// Write writes each document with a table for each layer.
func Write(out *stream.Output) (stream.Encoder, error) {
	p := &prettyPrinter{Output: out, colour: out.Terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
	return stream.Encoder{Encode: p.document}, nil
}

func (p *prettyPrinter) paint(style, text string) string {
	if !p.colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *prettyPrinter) document(d *sdk.Document) error {
	p.Print(p.paint(dim, "# "+stream.Printable(d.ID)))
	for _, f := range d.Meta {
		p.Print(p.paint(dim, stream.Printable("  "+f.Name+"="+jsonl.FieldText(f.Value))))
	}
	p.Print("\n")
	p.text(d)
	if d.Error != "" {
		p.Print(p.paint(red, "error: "+stream.Printable(d.Error)), "\n")
	}
	p.offsets = p.offsets.In(p.Offsets, d.Text)
	for _, l := range d.Layers() {
		if p.shows(l) {
			p.layer(d.Text, l)
		}
	}
	p.Print("\n")
	return nil
}

// text prints the document's lines. On a terminal, each span that marks a part of them is underlined in its label's colour.
func (p *prettyPrinter) text(d *sdk.Document) {
	var colours []uint8 // for each byte, 0 or one more than an index of labelColours
	if p.colour {
		colours = make([]uint8, len(d.Text))
		for _, l := range slices.Backward(d.Layers()) {
			if schema := layers.Schema(l.Spec()); schema.Kind == sdk.Spans && p.shows(l) {
				for s := range l.All() {
					copy(colours[s.Start:s.End], bytes.Repeat([]byte{uint8(1 + colourOf(s, schema))}, s.End-s.Start))
				}
			}
		}
	}
	at := 0
	for line := range strings.Lines(d.Text) {
		for start, last := at, at+len(strings.TrimRight(line, "\r\n")); start < last; {
			end, style := last, bold
			if p.colour {
				for end = start + 1; end < last && colours[end] == colours[start]; {
					end++
				}
				if colours[start] > 0 {
					style = bold + ";" + underline + ";" + labelColours[colours[start]-1]
				}
			}
			p.Print(p.paint(style, stream.Printable(d.Text[start:end])))
			start = end
		}
		p.Print("\n")
		at += len(line)
	}
}

func (p *prettyPrinter) shows(l *sdk.Layer) bool { return p.Layer == "" || p.Layer == l.Name() }

// colourOf returns the index of a span's colour: the place of its label among the schema's values, or any that stays the same.
func colourOf(s sdk.Span, schema *sdk.Schema) int {
	label := s.String(schema.Label)
	if listed := slices.Index(schema.Values[schema.Label], label); listed >= 0 {
		return listed % len(labelColours)
	}
	return int(crc32.ChecksumIEEE([]byte(label)) % uint32(len(labelColours)))
}

// styleOf colours a span's label, and dims evidence and the usual values, so that the eye finds what is unusual.
func styleOf(s sdk.Span, a sdk.Attribute, schema *sdk.Schema) string {
	isSet, _ := s.Bool(a.Name)
	switch values := schema.Values[a.Name]; {
	case a.Name == schema.Label:
		return labelColours[colourOf(s, schema)]
	case slices.Contains(schema.Evidence, a.Name), a.Type == sdk.Bool && !isSet, len(values) > 0 && values[0] == s.String(a.Name):
		return dim
	}
	return ""
}

// layer prints a table with a row for each span, and no column that would be empty.
func (p *prettyPrinter) layer(text string, l *sdk.Layer) {
	spec := l.Spec()
	if l.Len() == 0 {
		p.Print("\n", p.paint(cyan, stream.Printable(spec.Name)), p.paint(dim, "  none"), "\n")
		return
	}
	header := []string{stream.Printable(spec.Name), "text"}
	for _, a := range spec.Attributes {
		header = append(header, stream.Printable(a.Name))
	}
	for _, role := range spec.Roles {
		header = append(header, stream.Printable(role))
	}
	row := make([]string, 0, len(header))
	fill := func(s sdk.Span) {
		row = append(row[:0], fmt.Sprintf("  %d-%d", p.offsets[s.Start], p.offsets[s.End]), stream.Printable(s.Text()))
		for _, a := range spec.Attributes {
			if n, ok := s.Number(a.Name); ok && a.Type == sdk.Number && 0.01 < n && n < 1 {
				row = append(row, strconv.FormatFloat(n, 'f', 2, 64))
			} else {
				row = append(row, stream.Printable(display.AttributeText(s, a)))
			}
		}
		for _, role := range spec.Roles {
			row = append(row, stream.Printable(display.LinksText(text, s, role, true)))
		}
	}
	widths := make([]int, len(header))
	for s := range l.All() {
		fill(s)
		for c, cell := range row {
			if cell != "" {
				widths[c] = max(widths[c], min(uniseg.StringWidth(cell), maxPadding), uniseg.StringWidth(header[c]))
			}
		}
	}
	p.Print("\n")
	styles := slices.Repeat([]string{dim}, len(header))
	styles[0] = cyan
	p.row(header, widths, styles)
	clear(styles)
	styles[0] = dim
	schema := layers.Schema(spec)
	for s := range l.All() {
		fill(s)
		for i, a := range spec.Attributes {
			styles[2+i] = styleOf(s, a, schema)
		}
		p.row(row, widths, styles)
	}
}

func (p *prettyPrinter) row(cells []string, widths []int, styles []string) {
	padding := 0
	for c, cell := range cells {
		if widths[c] == 0 {
			continue
		}
		if cell != "" {
			p.Print(strings.Repeat(" ", padding), p.paint(styles[c], cell))
			padding = 0
		}
		padding += max(widths[c]-uniseg.StringWidth(cell), 0) + 2
	}
	p.Print("\n")
	p.Spill()
}
