package format

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var (
	// MedNER-J, which succeeded MedEx/J, has C and CN for P and N.
	medexTag = regexp.MustCompile(`<(/?)(P|N|C|CN)(\s+value="[^"]*"\s*|\s[^<>]*=[^<>]*)?>`)
	// medexValue is the dictionary's label, as in 肺炎;icd=J189/lv=S/freq=100;肺炎.
	medexValue = regexp.MustCompile(`value="[^"]*;icd=([A-Z][^/;"]*)[^;"]*;([^"]*)"`)
	// medexMarkup is text that would read as a tag or an entity. All else stays as it is.
	medexMarkup   = regexp.MustCompile(`<[A-Za-z/!?]|&#?\w+;`)
	medexEntities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&quot;", `"`, "&amp;", "&")
)

func readMedEx(s *source) (decoder, error) {
	lines, err := s.lines()
	return eachLine(lines, parseMedEx), err
}

func parseMedEx(line string) (*sdk.Document, error) {
	var d draft
	findings := d.NewLayer(findingSpec)
	copied, start, open, attributes := 0, 0, "", ""
	for _, m := range medexTag.FindAllStringSubmatchIndex(line, -1) {
		d.add(medexEntities.Replace(line[copied:m[0]]))
		copied = m[1]
		switch closes, name := m[3] > m[2], line[m[4]:m[5]]; {
		case !closes && open == "":
			start, open, attributes = d.text.Len(), name, line[m[5]:m[1]]
		case !closes || name != open:
			return nil, errors.New("the P and N tags do not pair up; close each one before the next opens")
		case start == d.text.Len():
			return nil, errors.New("a P or N tag holds no text")
		default:
			finding := findings.Add(start, d.text.Len()).SetString("certainty", "positive")
			if open = ""; strings.HasSuffix(name, "N") {
				finding.SetString("certainty", "negative")
			}
			if value := medexValue.FindStringSubmatch(attributes); value != nil {
				finding.SetString("icd10", html.UnescapeString(value[1])).SetString("standard_name", html.UnescapeString(value[2]))
			}
		}
	}
	if open != "" {
		return nil, errors.New("a P or N tag is not closed on its line")
	}
	d.add(medexEntities.Replace(line[copied:]))
	return d.document()
}

func escapeMedEx(text string) string {
	return medexMarkup.ReplaceAllStringFunc(text, func(markup string) string { return html.EscapeString(markup[:1]) + markup[1:] })
}

func writeMedEx(out *output) (encoder, error) {
	return encoder{encode: func(d *sdk.Document) error {
		var tagged []sdk.Span
		if !out.warnIfFailed(d) {
			tagged = slices.DeleteFunc(slices.Collect(d.Layer("findings").All()), func(f sdk.Span) bool { return f.String("certainty") == "general" })
		}
		out.inline(d, tagged, func(text string) { out.print(escapeMedEx(text)) }, func(f sdk.Span) {
			name, value := "P", ""
			if f.String("certainty") == "negative" {
				name = "N"
			}
			if code := f.String("icd10"); code != "" {
				standard := f.String("standard_name")
				value = ` value="` + html.EscapeString(oneLine.Replace(cmp.Or(standard, f.Text())+";icd="+code+";"+standard)) + `"`
			}
			for line := range strings.Lines(f.Text()) {
				words := strings.TrimRight(line, "\r\n")
				if words != "" {
					out.print("<", name, value, ">", escapeMedEx(words), "</", name, ">")
				}
				out.print(line[len(words):])
			}
		})
		if !strings.HasSuffix(d.Text, "\n") {
			out.print("\n")
		}
		return nil
	}}, nil
}

// inline passes d's text, in order, to plain and marked. Tags cannot overlap, so it leaves out a span that would.
func (out *output) inline(d *sdk.Document, spans []sdk.Span, plain func(string), marked func(sdk.Span)) {
	slices.SortStableFunc(spans, func(a, b sdk.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	copied, dropped := 0, 0
	for _, span := range spans {
		if span.Start < copied || span.Start == span.End {
			dropped++
			continue
		}
		plain(d.Text[copied:span.Start])
		marked(span)
		copied = span.End
		out.spill()
	}
	plain(d.Text[copied:])
	if dropped > 0 {
		out.warn(d, fmt.Sprintf("spans left unmarked because they are empty or overlap another: %d", dropped))
	}
}
