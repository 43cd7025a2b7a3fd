package measure

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A figure is a number as it is written.
type figure struct {
	sdk.Range
	value float64
	// unit is the one that follows the figure or, in a series, the next that is written. It may be "".
	unit string
	// over says that a slash comes before the figure, as in 120/80 or 7/10.
	over bool
}

// A series is figures that are written together: 38.4→36.9℃, 120~130/80.
type series struct {
	figures []figure
	// end is past the last unit.
	end int
}

var (
	// 39度2分 and 37,5℃ are ways to write a temperature.
	degreesAndTenths = regexp.MustCompile(`^([34]\d)(?:度(\d)分?|[,、・](\d) ?(?:°|度))`)
	// With no unit, a comma is a decimal point only in what could be a temperature and ends its phrase.
	decimalComma = regexp.MustCompile(`^((?:3[5-9]|4[01]),\d)(?:[ぁ-ん 。、\n)→]|$)`)
	// Commas part thousands only where the whole reads so: 12,300 but not P70,120/80.
	number = regexp.MustCompile(`^(?:(\d{1,3}(?:,\d{3})+)(?:[^\d/.]|/\D|\.\D|\.?$)|(\d+(?:\.\d+)?)(万)?)`)
	rough  = regexp.MustCompile(`^ ?(?:台|代|点|前後|程度|[くぐ]らい|位)`)
	joiner = regexp.MustCompile(`^ ?(/|[~―ー-]>?|[→⇒➡]|=>|から) ?\d`)
)

// longestFigure is more characters than any one number has.
const longestFigure = 16

// readSeries reads the series that starts with a digit at an offset.
func readSeries(n *note.Note, at int) series {
	var s series
	for over := false; ; {
		f, end := readFigure(n, at)
		f.over, s.end = over, end
		s.figures = append(s.figures, f)
		m := joiner.FindStringSubmatch(n.After(end, 6))
		if m == nil {
			break
		}
		at, over = end+len(m[0])-1, m[1] == "/"
		if m[1] == "-" && f.value > 80 {
			// A range rises, so 126-70 is a blood pressure.
			next, _ := readFigure(n, at)
			over = next.value < f.value-20
		}
	}
	for i := len(s.figures) - 2; i >= 0; i-- {
		if s.figures[i].unit == "" {
			s.figures[i].unit = s.figures[i+1].unit
		}
	}
	return s
}

// readFigure reads a number and its unit, and returns where they end.
func readFigure(n *note.Note, at int) (f figure, end int) {
	ahead := n.After(at, longestFigure)
	if m := degreesAndTenths.FindStringSubmatch(ahead); m != nil && n.TypeAt(at+len(m[0])) != text.Digit {
		f.value, _ = strconv.ParseFloat(m[1]+"."+m[2]+m[3], 64)
		f.Range, f.unit = sdk.Range{Start: at, End: at + len(m[0])}, "℃"
		return f, f.End
	}
	if m := decimalComma.FindStringSubmatch(ahead); m != nil {
		f.value, _ = strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64)
		f.Range = sdk.Range{Start: at, End: at + len(m[1])}
		return f, f.End
	}
	m := number.FindStringSubmatch(ahead)
	digits := strings.ReplaceAll(m[1], ",", "") + m[2]
	if m[3] != "" {
		digits += "e4"
	}
	f.value, _ = strconv.ParseFloat(digits, 64)
	f.Range = sdk.Range{Start: at, End: at + len(m[1]) + len(m[2]) + len(m[3])}
	end = f.End + len(rough.FindString(n.After(f.End, 4)))
	f.unit, end = readUnit(n, end)
	return f, end + len(rough.FindString(n.After(end, 4)))
}

// readUnit reads the unit at an offset, if there is one, and returns where it ends.
func readUnit(n *note.Note, at int) (unit string, end int) {
	start := at
	if strings.HasPrefix(n.Text[at:], " ") {
		start++
	}
	unit, length := tables().units.Longest(n.Text[start:])
	_, label := tables().labels.Longest(n.Text[start:])
	end = start + length
	// The m of MMT is no unit, nor is the 本 of 本日 after a space.
	inWord := n.TypeBefore(end) == text.Letter && n.TypeAt(end) == text.Letter && length == 1 ||
		start > at && n.TypeAt(start) == text.Kanji && n.TypeAt(end) == text.Kanji
	if length == 0 || label > length || inWord {
		return "", at
	}
	return unit, end
}
