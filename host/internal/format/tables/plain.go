package tables

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Plain table is rows that are no documents, such as counts.
type Plain struct {
	// Name names the sheet of a workbook.
	Name    string
	Columns []string
	// Rows hold a string or an int for each column.
	Rows [][]any
}

// PlainFormats names the formats that WritePlain writes.
var PlainFormats = []string{"csv", "tsv", "xlsx", "jsonl", "pretty"}

// PlainFormat returns the format that the options choose for a plain table: that of To or of the path's
// extension, or else pretty on a terminal and csv anywhere else.
func PlainFormat(o stream.WriteOptions) (string, error) {
	name := strings.ToLower(o.To)
	switch extension := strings.TrimPrefix(stream.Extension(o.Path), "."); {
	case name != "":
	case extension == "json" || extension == "ndjson":
		name = "jsonl"
	case extension != "" && extension != "txt":
		name = extension
	case o.Terminal:
		name = "pretty"
	}
	if name = cmp.Or(name, "csv"); !slices.Contains(PlainFormats, name) {
		return "", stream.Usagef("this table cannot be written as %s; --to takes %s", name, strings.Join(PlainFormats, ", "))
	}
	return name, nil
}

// WritePlain writes a table in the format that [PlainFormat] chooses. No cell can run as a formula in a spreadsheet.
func WritePlain(w io.Writer, o stream.WriteOptions, t Plain) error {
	name, err := PlainFormat(o)
	if err != nil {
		return err
	}
	out, err := stream.NewOutput(w, &stream.Format{Name: name, Write: func(out *stream.Output) (stream.Encoder, error) {
		return stream.Encoder{Finish: func() error { return t.write(out, name) }}, nil
	}}, o)
	if err != nil {
		return err
	}
	return out.Close()
}

func (t Plain) write(out *stream.Output, format string) error {
	switch format {
	case "jsonl":
		t.writeJSON(out)
		return nil
	case "pretty":
		t.writeAligned(out)
		return nil
	}
	w, err := newRowWriter(out, format, t.Name)
	if err != nil {
		return err
	}
	w.Row(TextCells(t.Columns...))
	for _, row := range t.Rows {
		cells := make([]Cell, len(row))
		for i, value := range row {
			if n, ok := value.(int); ok {
				cells[i] = IntCell(n)
			} else {
				cells[i] = TextCell(fmt.Sprint(value))
			}
		}
		w.Row(cells)
		out.Spill()
	}
	return w.Close()
}

func (t Plain) writeJSON(out *stream.Output) {
	for _, row := range t.Rows {
		separator := "{"
		for i, value := range row {
			out.Buffer = jsonl.AppendField(append(out.Buffer, separator...), sdk.Field{Name: t.Columns[i], Value: value})
			separator = ","
		}
		out.Print("}\n")
		out.Spill()
	}
}

// writeAligned puts text to the left of its column, and numbers to the right.
func (t Plain) writeAligned(out *stream.Output) {
	const widest = 40 // one long cell must not push the other columns off the screen
	lines := [][]string{make([]string, len(t.Columns))}
	for i, name := range t.Columns {
		lines[0][i] = stream.Printable(name)
	}
	numeric, widths := make([]bool, len(t.Columns)), make([]int, len(t.Columns))
	for _, row := range t.Rows {
		line := make([]string, len(row))
		for i, value := range row {
			line[i] = stream.Printable(fmt.Sprint(value))
			_, numeric[i] = value.(int)
		}
		lines = append(lines, line)
	}
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], min(uniseg.StringWidth(cell), widest))
		}
	}
	for _, line := range lines {
		for i, cell := range line {
			if padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell))); numeric[i] {
				line[i] = padding + cell
			} else {
				line[i] = cell + padding
			}
		}
		out.Print(strings.TrimRight(strings.Join(line, "  "), " "), "\n")
		out.Spill()
	}
}
