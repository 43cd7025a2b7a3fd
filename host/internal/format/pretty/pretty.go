// Package pretty writes documents for a terminal.
package pretty

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// maxPadding keeps one long cell from pushing a whole column off the screen.
const maxPadding = 40

const (
	bold = "1"
	dim  = "2"
	red  = "31"
	cyan = "36"
)

type prettyPrinter struct {
	*stream.Output
	colour  bool
	offsets offset.Runes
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
	for line := range strings.Lines(d.Text) {
		p.Print(p.paint(bold, stream.Printable(strings.TrimRight(line, "\r\n"))), "\n")
	}
	if d.Error != "" {
		p.Print(p.paint(red, "error: "+stream.Printable(d.Error)), "\n")
	}
	p.offsets = p.offsets.In(p.Offsets, d.Text)
	for _, l := range d.Layers() {
		if p.Layer == "" || p.Layer == l.Spec().Name {
			p.layer(d.Text, l)
		}
	}
	p.Print("\n")
	return nil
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
	p.row(header, widths, cyan, dim)
	for s := range l.All() {
		fill(s)
		p.row(row, widths, dim, "")
	}
}

func (p *prettyPrinter) row(cells []string, widths []int, firstStyle, style string) {
	padding := 0
	for c, cell := range cells {
		if widths[c] == 0 {
			continue
		}
		if cell != "" {
			p.Print(strings.Repeat(" ", padding), p.paint(firstStyle, cell))
			padding = 0
		}
		padding += max(widths[c]-uniseg.StringWidth(cell), 0) + 2
		firstStyle = style
	}
	p.Print("\n")
	p.Spill()
}
