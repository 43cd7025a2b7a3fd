// Package markup reads and writes corpora that mark spans of a text: brat, MedEx/J and MedTxt.
package markup

import (
	"cmp"
	"errors"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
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

// ReadMedEx reads MedEx/J's inline tags.
func ReadMedEx(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	return stream.EachLine(lines, parseMedEx), err
}

func parseMedEx(line string) (*sdk.Document, error) {
	var d corpus.Draft
	findings := d.NewLayer(corpus.FindingSpec)
	copied, start, open, attributes := 0, 0, "", ""
	for _, m := range medexTag.FindAllStringSubmatchIndex(line, -1) {
		d.Add(medexEntities.Replace(line[copied:m[0]]))
		copied = m[1]
		switch closes, name := m[3] > m[2], line[m[4]:m[5]]; {
		case !closes && open == "":
			start, open, attributes = d.Text.Len(), name, line[m[5]:m[1]]
		case !closes || name != open:
			return nil, errors.New("the P and N tags do not pair up; close each one before the next opens")
		case start == d.Text.Len():
			return nil, errors.New("a P or N tag holds no text")
		default:
			finding := findings.Add(start, d.Text.Len()).SetString("certainty", "positive")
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
	d.Add(medexEntities.Replace(line[copied:]))
	return d.Finish()
}

func escapeMedEx(text string) string {
	return medexMarkup.ReplaceAllStringFunc(text, func(markup string) string { return html.EscapeString(markup[:1]) + markup[1:] })
}

// WriteMedEx writes MedEx/J's inline tags.
func WriteMedEx(out *stream.Output) (stream.Encoder, error) {
	return stream.Encoder{Encode: func(d *sdk.Document) error {
		var tagged []sdk.Span
		if !out.WarnIfFailed(d) {
			tagged = slices.DeleteFunc(slices.Collect(d.Layer("findings").All()), func(f sdk.Span) bool { return f.String("certainty") == "general" })
		}
		display.Inline(out, d, tagged, func(text string) { out.Print(escapeMedEx(text)) }, func(f sdk.Span) {
			name, value := "P", ""
			if f.String("certainty") == "negative" {
				name = "N"
			}
			if code := f.String("icd10"); code != "" {
				standard := f.String("standard_name")
				value = ` value="` + html.EscapeString(stream.OneLine.Replace(cmp.Or(standard, f.Text())+";icd="+code+";"+standard)) + `"`
			}
			for line := range strings.Lines(f.Text()) {
				words := strings.TrimRight(line, "\r\n")
				if words != "" {
					out.Print("<", name, value, ">", escapeMedEx(words), "</", name, ">")
				}
				out.Print(line[len(words):])
			}
		})
		if !strings.HasSuffix(d.Text, "\n") {
			out.Print("\n")
		}
		return nil
	}}, nil
}
