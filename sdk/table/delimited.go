package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxRowBytes = 32 << 20
	maxColumns  = 16384 // Excel's own
	sampleLines = 50
	sampleBytes = 256 << 10
)

var (
	errLongRow   = errors.New("the row runs on for over 32 MiB, and the limit for a document is 8 MiB; if it is not that long, a quote (\") is never closed")
	errWideRow   = errors.New("the row has over 16,384 cells")
	errOpenQuote = errors.New(`a cell that starts with a quote (") is not closed properly; put quotes around the whole cell, and double each one inside it`)
)

// A delimited reads CSV and its like. Package csv will not do: it either refuses the
// stray quotes that notes have, or lets an unclosed one swallow the rows below in silence.
type delimited struct {
	lines      *bufio.Scanner
	ahead      []string // lines that were read to find the separator
	line       int      // of the last one taken
	separator  string   // "" until it is found
	spaced     bool     // a space follows every separator
	name       string
	heading    func(string) bool
	transcoded bool
	undecoded  int
}

func newDelimited(text io.Reader, transcoded bool, name string, heading func(string) bool) *delimited {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 64<<10), maxRowBytes)
	lines.Split(splitLines())
	return &delimited{lines: lines, transcoded: transcoded, name: name, heading: heading}
}

// splitLines ends a line at LF, CRLF or CR, without waiting to see what follows a CR.
func splitLines() bufio.SplitFunc {
	afterCR, searched := false, 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		for i := max(start, searched); i < len(data); i++ {
			if data[i] == '\n' || data[i] == '\r' {
				afterCR, searched = data[i] == '\r', 0
				return i + 1, data[start:i], nil
			}
		}
		if searched = len(data); atEOF && len(data) > start {
			afterCR, searched = false, 0
			return len(data), bytes.Clone(data[start:]), nil
		}
		return 0, nil, nil
	}
}

func (d *delimited) nextLine() (line string, err error) {
	switch {
	case len(d.ahead) > 0:
		line, d.ahead = d.ahead[0], d.ahead[1:]
	case d.lines == nil:
		return "", io.EOF
	case d.lines.Err() == nil && d.lines.Scan() && d.lines.Err() == nil:
		line = d.lines.Text()
	case errors.Is(d.lines.Err(), bufio.ErrTooLong):
		return "", errLongRow
	case d.lines.Err() != nil:
		return "", d.lines.Err()
	default:
		return "", io.EOF
	}
	d.line++
	if d.transcoded {
		d.undecoded += strings.Count(line, "\uFFFD")
	} else if !utf8.ValidString(line) {
		return "", ErrEncoding
	}
	return line, nil
}

func (d *delimited) next() (Row, error) {
	if d.separator == "" {
		var example string
		d.separator, example = d.findSeparator()
		count := strings.Count(example, d.separator)
		d.spaced = count > 0 && count == strings.Count(example, d.separator+" ")
	}
	row := Row{Line: d.line + 1}
	rest, err := d.nextLine()
	// Joining files leaves their byte order marks at the start of lines.
	rest = strings.TrimPrefix(rest, "\uFEFF")
	for size, more := 0, true; more && err == nil; {
		var cell string
		if d.spaced && len(row.Cells) > 0 {
			rest = strings.TrimPrefix(rest, " ")
		}
		if strings.HasPrefix(strings.TrimLeft(rest, " "), `"`) {
			cell, rest, more, err = d.quoted(rest, maxRowBytes-size)
		} else {
			cell, rest, more = strings.Cut(rest, d.separator)
		}
		if size, row.Cells = size+len(cell), append(row.Cells, cell); len(row.Cells) > maxColumns {
			err = errWideRow
		}
	}
	if errors.Is(err, ErrEncoding) {
		row.Line = d.line
	}
	return row, err
}

// quoted cuts off a cell that starts with a quote, taking more lines until it ends.
func (d *delimited) quoted(line string, limit int) (cell, rest string, more bool, err error) {
	var text strings.Builder
	first := d.line
	rest = strings.TrimLeft(line, " ")[1:]
	for {
		part, after, closed := strings.Cut(rest, `"`)
		text.WriteString(part)
		if !closed {
			if rest, err = d.nextLine(); errors.Is(err, io.EOF) {
				err = errOpenQuote
			} else if text.Len() > limit {
				err = errLongRow
			}
			if err != nil {
				return "", "", false, err
			}
			text.WriteByte('\n')
			continue
		}
		if strings.HasPrefix(after, `"`) {
			text.WriteByte('"')
			rest = after[1:]
			continue
		}
		if rest, more = strings.CutPrefix(strings.TrimLeft(after, " "), d.separator); more || rest == "" {
			return text.String(), rest, more, nil
		}
		if d.line != first {
			return "", "", false, errOpenQuote
		}
		// The quote was a part of the text, as in: "痛い"と訴える
		cell, rest, more = strings.Cut(line, d.separator)
		return cell, rest, more, nil
	}
}

// separators are in the order that settles a tie. Text has tabs less often than commas.
var separators = []string{"\t", ",", ";", "|"}

// noSeparator leaves each line whole.
const noSeparator = "\n"

// findSeparator also returns the header or first line, if it has read one.
func (d *delimited) findSeparator() (separator, example string) {
	oneColumn := false
	for size := 0; len(d.ahead) < sampleLines && size < sampleBytes && d.lines.Scan() && d.lines.Err() == nil; {
		line := d.lines.Text()
		if named, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep="); ok && size == 0 && len(named) == 1 {
			d.line = len(d.ahead) + 1 // Excel's own way to say it
			return named, ""
		}
		d.ahead, size = append(d.ahead, line), size+len(line)+1
		if d.heading == nil {
			continue
		}
		best, widest := "", 0
		for _, separator := range separators {
			for _, row := range parseSample([]string{line}, separator) {
				if len(row.Cells) > widest && slices.ContainsFunc(row.Cells, d.heading) {
					best, widest = separator, len(row.Cells)
				}
			}
		}
		if widest > 1 {
			return best, line
		}
		// A lone heading may yet turn out to be a title.
		oneColumn = oneColumn || widest == 1
	}
	if oneColumn || len(d.ahead) == 0 {
		return noSeparator, ""
	}
	return vote(d.ahead, d.name), d.ahead[0]
}

// vote returns the separator that gives most rows of a sample the same number of cells.
func vote(sample []string, name string) string {
	best, bestRows, bestWidth := ",", 0, 0
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	if strings.HasSuffix(name, ".tsv") || !strings.HasSuffix(name, ".csv") && strings.Contains(strings.Join(sample, ""), "\t") {
		best = "\t"
	}
	for _, separator := range separators {
		rows := parseSample(sample, separator)
		counts := map[int]int{}
		for _, row := range rows {
			width := len(row.Cells)
			counts[width]++
			n := counts[width]
			if width > 1 && 2*n > len(rows) && (n > bestRows || n == bestRows && width > bestWidth && best != "\t") {
				best, bestRows, bestWidth = separator, n, width
			}
		}
	}
	return best
}

// parseSample returns the rows, other than empty lines, before the first fault.
func parseSample(sample []string, separator string) (rows []Row) {
	d := delimited{ahead: sample, separator: separator, transcoded: true}
	for {
		row, err := d.next()
		if err != nil {
			return rows
		}
		if len(row.Cells) > 1 || row.Cells[0] != "" {
			rows = append(rows, row)
		}
	}
}
