package table

import (
	"cmp"
	"encoding/xml"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

// A numberFormat is a cell's format, as far as it changes what a number means or how an id reads.
type numberFormat struct {
	date bool
	// numbers holds the sections for numbers, and text the one for text.
	numbers []section
	text    section
}

// A section is what a format has between two semicolons.
type section []nfp.Token

// builtinFormats are those that a workbook names by number alone, other than dates.
var builtinFormats = map[int]string{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 37: "#,##0", 38: "#,##0"}

func (w *workbook) loadFormats(part string) error {
	known := map[int]numberFormat{}
	for id, code := range builtinFormats {
		known[id] = parseFormat(code)
	}
	list := ""
	return w.eachElement(part, func(e xml.StartElement, stream *xmlStream) error {
		id, _ := strconv.Atoi(attribute(e, "numFmtId"))
		switch {
		case stream.depth == 2:
			list = e.Name.Local
		case list == "numFmts":
			known[id] = parseFormat(attribute(e, "formatCode"))
		case list == "cellXfs" && e.Name.Local == "xf":
			format, ok := known[id]
			if !ok {
				// The built-in dates and times; 27 to 36 and 50 to 58 are those of East Asia.
				format.date = 14 <= id && id <= 22 || 27 <= id && id <= 36 || id == 45 || id == 47 || 50 <= id && id <= 58
			}
			w.formats = append(w.formats, format)
		}
		return nil
	})
}

var formatLiterals = regexp.MustCompile(`\\.|"[^"]*"`)

func parseFormat(code string) (f numberFormat) {
	if len(code) > 1024 { // Excel allows 255 characters
		return f
	}
	// The library takes a digit inside quotes for a placeholder, but not one after a backslash.
	code = formatLiterals.ReplaceAllStringFunc(code, func(literal string) string {
		if literal[0] != '"' {
			return literal
		}
		return strings.Join(slices.Insert(strings.Split(literal[1:len(literal)-1], ""), 0, ""), `\`)
	})
	parser := nfp.NumberFormatParser()
	for _, parsed := range parser.Parse(strings.ReplaceAll(code, "G/標準", "General")) {
		s := section(parsed.Items)
		f.date = f.date || s.has(nfp.TokenTypeDateTimes) && !s.has(nfp.TokenTypeElapsedDateTimes)
		if s.has(nfp.TokenTypeTextPlaceHolder) {
			f.text = s
		} else {
			f.numbers = append(f.numbers, s)
		}
	}
	return f
}

func (s section) has(types ...string) bool {
	return slices.ContainsFunc(s, func(t nfp.Token) bool { return slices.Contains(types, t.TType) })
}

// sectionFor returns the section that shows a number which is not negative, or nil.
func (f numberFormat) sectionFor(number float64) section {
	for _, s := range f.numbers {
		at := slices.IndexFunc(s, func(t nfp.Token) bool { return t.TType == nfp.TokenTypeCondition && len(t.Parts) == 2 })
		if at < 0 {
			return s
		}
		bound, _ := strconv.ParseFloat(s[at].Parts[1].Token.TValue, 64)
		// An operator such as <= holds the sign of each outcome that it allows.
		if strings.Contains(s[at].Parts[0].Token.TValue, "<=>"[cmp.Compare(number, bound)+1:][:1]) {
			return s
		}
	}
	return nil
}

// show returns a value as the section shows it, without padding. For a section with placeholders of digits,
// the value is a whole number. isCode says that those are two or more zeros and nothing else, as in 000-0000.
func (s section) show(value string) (shown string, isCode bool) {
	if s == nil || s.has(nfp.TokenTypePercent, nfp.TokenTypeExponential, nfp.TokenTypeFraction, nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes) {
		return value, false
	}
	var pieces []string
	var places []int // the pieces that are digits before the decimal point
	zeros, decimals := 0, false
	for _, t := range s {
		switch t.TType {
		case nfp.TokenTypeLiteral:
			pieces = append(pieces, t.TValue)
		case nfp.TokenTypeGeneral, nfp.TokenTypeTextPlaceHolder:
			pieces = append(pieces, value)
		case nfp.TokenTypeDecimalPoint:
			pieces, decimals = append(pieces, t.TValue), true
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			for _, placeholder := range t.TValue {
				piece := strings.Trim(string(placeholder), "#?")
				if !decimals {
					places, zeros = append(places, len(pieces)), zeros+len(piece)
				}
				pieces = append(pieces, piece)
			}
		}
	}
	grouped := s.has(nfp.TokenTypeThousandsSeparator)
	// Digits fill the places from the right, and the first place takes all that are left.
	for i := range len(value) {
		if len(places) == 0 {
			break
		}
		digit := value[len(value)-1-i:][:1]
		if grouped && i > 0 && i%3 == 0 {
			digit += ","
		}
		if i < len(places) {
			pieces[places[len(places)-1-i]] = digit
		} else {
			pieces[places[0]] = digit + pieces[places[0]]
		}
	}
	return strings.TrimSpace(strings.Join(pieces, "")), zeros > 1 && !grouped && !decimals
}

// number reads a cell whose number is spelt as source.
func (w *workbook) number(source string, number float64, format numberFormat) cell {
	const lastDay = 2957003 // the end of the year 9999, counted from 1904
	if format.date && 0 <= number && number < lastDay {
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if w.date1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		} else if number < 61 {
			epoch = epoch.AddDate(0, 0, 1) // Excel takes 1900 for a leap year
		}
		t := time.Unix(epoch.Unix()+int64(math.Round(number*86400)), 0).UTC()
		if number < 1 {
			return cell{text: t.Format(time.TimeOnly), kind: Date}
		}
		return cell{text: dateText(t), kind: Date}
	}
	if strings.Trim(source, "0123456789") != "" {
		// Excel shows 15 digits, and stores 36.6 as 36.600000000000001.
		if shown, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64); err == nil {
			number = shown
		}
		source = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if number < 0 || number != math.Trunc(number) {
		return cell{text: source, kind: Number}
	}
	shown, isCode := format.sectionFor(number).show(source)
	if isCode && shown != source {
		return cell{text: shown}
	}
	return cell{source, Number, shown}
}

func dateText(t time.Time) string { return strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00") }
