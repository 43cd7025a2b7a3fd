package format

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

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
	*output
	colour  bool
	offsets runeOffsets
}

func writePretty(out *output) (encoder, error) {
	p := &prettyPrinter{output: out, colour: out.Terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
	return encoder{encode: p.document}, nil
}

func (p *prettyPrinter) paint(style, text string) string {
	if !p.colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *prettyPrinter) document(d *sdk.Document) error {
	p.print(p.paint(dim, "# "+printable(d.ID)))
	for _, f := range d.Meta {
		p.print(p.paint(dim, printable("  "+f.Name+"="+fieldText(f.Value))))
	}
	p.print("\n")
	for line := range strings.Lines(d.Text) {
		p.print(p.paint(bold, printable(strings.TrimRight(line, "\r\n"))), "\n")
	}
	if d.Error != "" {
		p.print(p.paint(red, "error: "+printable(d.Error)), "\n")
	}
	p.offsets = p.offsets.of(d.Text)
	for _, l := range d.Layers() {
		if p.Layer == "" || p.Layer == l.Spec().Name {
			p.layer(d.Text, l)
		}
	}
	p.print("\n")
	return nil
}

// layer prints a table with a row for each span, and no column that would be empty.
func (p *prettyPrinter) layer(text string, l *sdk.Layer) {
	spec := l.Spec()
	if l.Len() == 0 {
		p.print("\n", p.paint(cyan, printable(spec.Name)), p.paint(dim, "  none"), "\n")
		return
	}
	header := []string{printable(spec.Name), "text"}
	for _, a := range spec.Attributes {
		header = append(header, printable(a.Name))
	}
	for _, role := range spec.Roles {
		header = append(header, printable(role))
	}
	row := make([]string, 0, len(header))
	fill := func(s sdk.Span) {
		row = append(row[:0], fmt.Sprintf("  %d-%d", p.offsets[s.Start], p.offsets[s.End]), printable(s.Text()))
		for _, a := range spec.Attributes {
			if n, ok := s.Number(a.Name); ok && a.Type == sdk.Number && 0.01 < n && n < 1 {
				row = append(row, strconv.FormatFloat(n, 'f', 2, 64))
			} else {
				row = append(row, printable(attributeText(s, a)))
			}
		}
		for _, role := range spec.Roles {
			row = append(row, printable(linksText(text, s, role, true)))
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
	p.print("\n")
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
			p.print(strings.Repeat(" ", padding), p.paint(firstStyle, cell))
			padding = 0
		}
		padding += max(widths[c]-uniseg.StringWidth(cell), 0) + 2
		firstStyle = style
	}
	p.print("\n")
	p.spill()
}

func linksText(text string, s sdk.Span, role string, scores bool) string {
	var targets []string
	for _, link := range s.Links() {
		if link.Role != role {
			continue
		}
		target := text[link.Start:link.End]
		if link.Scored && scores {
			target += fmt.Sprintf(" (%.2f)", link.Score)
		}
		targets = append(targets, target)
	}
	return strings.Join(targets, listSeparator)
}

// printable spells out the characters that could steer a terminal or reorder a line.
func printable(text string) string {
	steers := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	if !strings.ContainsFunc(text, steers) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if steers(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

const listSeparator = "; "

// attributeText returns an attribute of any type as text, or "" if it is absent.
func attributeText(s sdk.Span, a sdk.Attribute) string {
	switch a.Type {
	case sdk.String:
		return s.String(a.Name)
	case sdk.List:
		return strings.Join(s.List(a.Name), listSeparator)
	}
	n, ok := s.Number(a.Name)
	switch {
	case !ok:
		return ""
	case a.Type == sdk.Bool:
		return strconv.FormatBool(n != 0)
	}
	return string(appendNumber(nil, n))
}

// fieldText returns a meta value as text.
func fieldText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case topLevel:
		return fieldText(metaValue(jsonValue(v.RawMessage)))
	case json.RawMessage:
		if string(v) == "null" {
			return ""
		}
		return string(v)
	}
	return fmt.Sprint(value)
}
