package format

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// medtxtTags are MedTxt's inline tags other than d. They make the layer "entities".
var medtxtTags = []string{"a", "f", "c", "timex3", "t-test", "t-key", "t-val", "m-key", "m-val", "r", "cc", "p"}

// parseCertainty takes the names that corpora and people use. None is positive.
func parseCertainty(name string) (string, error) {
	switch table.Fold(name) {
	case "", "positive", "p", "+", "あり", "有", "陽性":
		return "positive", nil
	case "negative", "n", "なし", "無", "陰性":
		return "negative", nil
	case "suspected", "suspicious", "疑い":
		return "suspected", nil
	case "general", "一般":
		return "general", nil
	}
	return "", errors.New("the certainty must be positive, negative, suspected or general")
}

type medtxtReader struct {
	*source
	xml   *xml.Decoder
	limit io.LimitedReader
	count int
	empty bool // so far
	known bool // an element of MedTxt has been seen
}

func readMedTxt(s *source) (decoder, error) {
	text, err := s.text()
	r := &medtxtReader{source: s, limit: io.LimitedReader{R: text}, empty: true}
	r.xml = xml.NewDecoder(&r.limit)
	r.xml.CharsetReader = func(declared string, rest io.Reader) (io.Reader, error) {
		encoding, err := table.LookupEncoding(declared)
		if s.transcoded || err != nil || strings.HasPrefix(strings.ToLower(declared), "utf") {
			return rest, nil //nolint:nilerr // bytes that are not UTF-8 are refused later, by line
		}
		rest, s.transcoded = encoding.Decode(bufio.NewReader(rest))
		return rest, nil
	}
	return r.next, err
}

func (r *medtxtReader) line() int {
	line, _ := r.xml.InputPos()
	return line
}

func (r *medtxtReader) token() (xml.Token, error) {
	token, err := r.xml.Token()
	broken, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case r.limit.N == 0:
		return nil, r.errorAt(r.line(), ErrTooLong)
	case err == nil || errors.Is(err, io.EOF):
		return token, err
	case !isSyntax:
		return nil, r.readError(err)
	case strings.Contains(broken.Msg, "UTF-8"):
		return nil, r.errorAt(broken.Line, errEncoding)
	}
	// The library's message may quote the text.
	return nil, r.errorAt(broken.Line, errors.New("the XML is not well formed; close every tag, and write < as &lt; and & as &amp;"))
}

func (r *medtxtReader) next() (*sdk.Document, error) {
	for {
		r.limit.N = 8 * MaxDocumentBytes
		token, err := r.token()
		if errors.Is(err, io.EOF) && !r.known && !r.empty {
			return nil, fmt.Errorf("%s: this is not MedTxt XML, as it has no <articles>", r.name)
		} else if err != nil {
			return nil, err
		}
		text, isText := token.(xml.CharData)
		r.empty = r.empty && isText && blank(string(text))
		e, _ := token.(xml.StartElement)
		if r.known = r.known || strings.HasPrefix(e.Name.Local, "article"); e.Name.Local == "article" {
			return r.article(e)
		}
	}
}

func (r *medtxtReader) article(article xml.StartElement) (*sdk.Document, error) {
	var d draft
	r.count++
	d.ID = r.id(r.count)
	for _, a := range article.Attr {
		if a.Name.Local == "id" {
			d.ID = a.Value
		} else if a.Value != "" {
			d.Meta = append(d.Meta, sdk.Field{Name: a.Name.Local, Value: a.Value})
		}
	}
	d.NewLayer(findingSpec)
	type opened struct {
		layer *sdk.Layer // nil for a tag that makes no span
		index int
	}
	var open []opened
	for {
		token, err := r.token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.CharData:
			if err := r.check(string(token), r.line()); err != nil {
				return nil, err
			}
			d.add(string(token))
		case xml.StartElement:
			if len(open) == maxNames {
				return nil, r.errorAt(r.line(), fmt.Errorf("tags are nested over %d deep", maxNames))
			}
			l := r.openTag(&d, token)
			open = append(open, opened{l, l.Len() - 1})
		case xml.EndElement:
			if len(open) == 0 {
				done, err := d.document()
				if err != nil {
					return failed(d.ID, r.errorAt(r.line(), err)), nil
				}
				return done, nil
			}
			if tag := open[len(open)-1]; tag.layer != nil {
				tag.layer.Ranges()[tag.index].End = d.text.Len()
			}
			open = open[:len(open)-1]
		}
	}
}

// openTag starts a span, and returns its layer.
func (r *medtxtReader) openTag(d *draft, e xml.StartElement) *sdk.Layer {
	value := func(name string) string {
		if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return e.Attr[i].Value
		}
		return ""
	}
	at := d.text.Len()
	switch name := strings.ToLower(e.Name.Local); {
	case name == "d":
		certainty, err := parseCertainty(value("certainty"))
		if err != nil {
			d.Fail(r.errorAt(r.line(), err))
		}
		d.Layer("findings").Add(at, at).SetString("certainty", certainty)
		return d.Layer("findings")
	case slices.Contains(medtxtTags, name):
		if d.Layer("entities") == nil {
			d.NewLayer(sdk.LayerSpec{Name: "entities"})
		}
		d.Layer("entities").Add(at, at).SetString("tag", name).SetString("type", value("type")).SetString("state", value("state"))
		return d.Layer("entities")
	}
	r.in.note("tags left out because MedTxt has none of their name", 1, r.place(r.line()))
	return nil
}

// appendXML escapes an element's text. What XML cannot hold becomes U+FFFD, which keeps the offsets.
func appendXML(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '\r':
			dst = append(dst, "&#13;"...)
		case outsideXML(r):
			dst = append(dst, "\uFFFD"...)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func outsideXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// xmlAttribute returns a space, the name and the escaped value.
func xmlAttribute(name, value string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(value)) // a Builder cannot fail
	return " " + name + `="` + escaped.String() + `"`
}

func writeMedTxt(out *output) (encoder, error) {
	out.print(xml.Header, "<root>\n<metadata><name/><dataset/><language>ja</language><creator>kaiseki</creator><version>",
		string(appendXML(nil, out.Version)), "</version><release-date/><origin/></metadata>\n<articles>\n")
	plain := func(text string) { out.buffer = appendXML(out.buffer, text) }
	encode := func(d *sdk.Document) error {
		title := ""
		if i := slices.IndexFunc(d.Meta, func(f sdk.Field) bool { return f.Name == "title" }); i >= 0 {
			title = fieldText(d.Meta[i].Value)
		}
		var spans []sdk.Span
		if !out.warnIfFailed(d) {
			spans = slices.Collect(d.Layer("findings").All())
			for entity := range d.Layer("entities").All() {
				if slices.Contains(medtxtTags, entity.String("tag")) {
					spans = append(spans, entity)
				}
			}
		}
		if strings.ContainsFunc(d.Text, outsideXML) {
			out.warn(d, "control characters became U+FFFD, as XML cannot hold them")
		}
		out.print("<article", xmlAttribute("id", d.ID), xmlAttribute("title", title), ">")
		out.inline(d, spans, plain, func(span sdk.Span) {
			name := "d"
			if slices.Contains(medtxtTags, span.String("tag")) {
				name = span.String("tag")
			}
			out.print("<", name)
			for _, attribute := range []string{"certainty", "type", "state"} {
				if value := span.String(attribute); value != "" {
					out.print(xmlAttribute(attribute, cmp.Or(map[string]string{"suspected": "suspicious"}[value], value)))
				}
			}
			out.print(">")
			plain(span.Text())
			out.print("</", name, ">")
		})
		out.print("</article>\n")
		return nil
	}
	return encoder{encode, func() error {
		out.print("</articles>\n</root>\n")
		return nil
	}}, nil
}
