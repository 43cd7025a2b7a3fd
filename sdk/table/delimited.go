package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const (
	maxRowBytes = 4 * sdk.MaxDocumentBytes
	maxColumns  = 16384 // Excel's own
	sampleLines = 50
	sampleBytes = 256 << 10
)

var (
	errLongRow = fmt.Errorf("the row runs on for over %d MiB, and the limit for a document is %d MiB; if it is not that long, a quote (\") is never closed",
		maxRowBytes>>20, sdk.MaxDocumentBytes>>20)
	errWideRow   = errors.New("the row has over 16,384 cells")
	errOpenQuote = errors.New(`a cell that starts with a quote (") is not closed properly; put quotes around the whole cell, and double each one inside it`)
)

// ErrMarkup is wrapped by the error for a web page or an XML file, which some systems export under the name of a spreadsheet.
var ErrMarkup = errors.New("this is a web page (HTML) or an XML file, whatever its name says; open it in Excel and save it as xlsx or CSV")

var markupStart = regexp.MustCompile(`(?i)^\s*(?:<(?:!doctype|!--|\?xml|(?:html|head|body|meta|style|link|title|table|div|form|h[1-6]|workbook)\b)|MIME-Version:)`)

// A line is a line of text, and the line break that came before it.
type line struct{ text, before string }

// A delimited reads CSV and its like. Package csv will not do, as TestPackageCSVWouldChangeOrLoseNotes shows: it drops the
// CR of a line break in a cell, and either refuses the stray quotes that notes have or lets one swallow the rows below.
type delimited struct {
	lines      *bufio.Scanner
	before     string // the line break before the one that lines has just scanned
	ahead      []line // lines that were read to find the separator
	line       int    // of the last one taken
	separator  string // "" until it is found
	spaced     bool   // a space follows every separator
	name       string
	heading    func(string) bool
	transcoded bool
	undecoded  int
}

func newDelimited(text io.Reader, transcoded bool, name string, heading func(string) bool) *delimited {
	d := &delimited{lines: bufio.NewScanner(text), transcoded: transcoded, name: name, heading: heading}
	d.lines.Buffer(make([]byte, 64<<10), maxRowBytes)
	d.lines.Split(d.splitLines())
	return d
}

// splitLines ends a line at LF, CRLF or CR, without waiting to see what follows a CR.
func (d *delimited) splitLines() bufio.SplitFunc {
	afterCR, searched := false, 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		switch {
		case !afterCR:
			d.before = "\n"
		case len(data) > 0 && data[0] == '\n':
			start, d.before = 1, "\r\n"
		default:
			d.before = "\r"
		}
		for i := max(start, searched); i < len(data); i++ {
			if data[i] == '\n' || data[i] == '\r' {
				afterCR, searched = data[i] == '\r', 0
				return i + 1, data[start:i], nil
			}
		}
		if searched = len(data); atEOF && len(data) > start {
			afterCR, searched = false, 0
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}

func (d *delimited) nextLine() (next line, err error) {
	switch {
	case len(d.ahead) > 0:
		next, d.ahead = d.ahead[0], d.ahead[1:]
	case d.lines == nil:
		return next, io.EOF
	case d.lines.Err() == nil && d.lines.Scan() && d.lines.Err() == nil:
		next = line{d.lines.Text(), d.before}
	case errors.Is(d.lines.Err(), bufio.ErrTooLong):
		return next, errLongRow
	case d.lines.Err() != nil:
		return next, d.lines.Err()
	default:
		return next, io.EOF
	}
	d.line++
	if d.transcoded {
		d.undecoded += strings.Count(next.text, "\uFFFD")
	} else if !utf8.ValidString(next.text) {
		return line{}, ErrEncoding
	}
	return next, nil
}

func (d *delimited) next() (Row, error) {
	if d.separator == "" {
		var example string
		d.separator, example = d.findSeparator()
		if at := slices.IndexFunc(d.ahead, func(l line) bool { return strings.TrimSpace(l.text) != "" }); at >= 0 && markupStart.MatchString(d.ahead[at].text) {
			return Row{}, ErrMarkup
		}
		count := strings.Count(example, d.separator)
		d.spaced = count > 0 && count == strings.Count(example, d.separator+" ")
	}
	row := Row{Line: d.line + 1}
	first, err := d.nextLine()
	// Joining files leaves their byte order marks at the start of lines.
	rest := strings.TrimPrefix(first.text, "\uFEFF")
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
func (d *delimited) quoted(start string, limit int) (cell, rest string, more bool, err error) {
	var text strings.Builder
	first := d.line
	rest = strings.TrimLeft(start, " ")[1:]
	for {
		part, after, closed := strings.Cut(rest, `"`)
		text.WriteString(part)
		if !closed {
			next, err := d.nextLine()
			if errors.Is(err, io.EOF) {
				err = errOpenQuote
			} else if text.Len() > limit {
				err = errLongRow
			}
			if err != nil {
				return "", "", false, err
			}
			text.WriteString(next.before)
			rest = next.text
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
		cell, rest, more = strings.Cut(start, d.separator)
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
		text := d.lines.Text()
		if named, ok := strings.CutPrefix(strings.Trim(text, `"`), "sep="); ok && size == 0 && len(named) == 1 {
			d.line = len(d.ahead) + 1 // Excel's own way to say it
			return named, ""
		}
		d.ahead, size = append(d.ahead, line{text, d.before}), size+len(text)+1
		if d.heading == nil {
			continue
		}
		best, widest := "", 0
		for _, separator := range separators {
			for _, row := range parseSample([]line{{text: text}}, separator) {
				if len(row.Cells) > widest && slices.ContainsFunc(row.Cells, d.heading) {
					best, widest = separator, len(row.Cells)
				}
			}
		}
		if widest > 1 {
			return best, text
		}
		// A lone heading may yet turn out to be a title.
		oneColumn = oneColumn || widest == 1
	}
	if oneColumn || len(d.ahead) == 0 {
		return noSeparator, ""
	}
	return vote(d.ahead, d.name), d.ahead[0].text
}

// vote returns the separator that gives most rows of a sample the same number of cells.
func vote(sample []line, name string) string {
	best, bestRows, bestWidth := ",", 0, 0
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	if strings.HasSuffix(name, ".tsv") || !strings.HasSuffix(name, ".csv") && slices.ContainsFunc(sample, func(l line) bool { return strings.Contains(l.text, "\t") }) {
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
func parseSample(sample []line, separator string) (rows []Row) {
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
